//! A conflict as it is shown: the facts of its turns, its summaries and its map.
//!
//! Nothing here is words. These are values for `report` to word, with their secrets marked.
//!
//! A turn is told by `story`, one `performance` at a time, each with its `landings`. The whole conflict
//! is a `summary`, or in a brief channel a `glance`, with a `standing` for each character.

pub mod changes;
pub mod glance;
pub mod landings;
mod performance;
mod ranges;
mod standing;
pub mod story;
pub mod summary;
mod token_labels;
pub mod tokens;
