//! The pictures that the bot draws, and the portraits that users upload.
//!
//! A post stores a map or a chart as data, not as a picture. It is drawn on a blocking thread when
//! the post is sent, after the commit.

mod canvas;
pub mod chart;
mod decoding;
pub mod map;
pub mod portrait;
