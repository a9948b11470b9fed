//! Playing for those who are not there.

pub mod absence;
pub mod attendance;
pub mod fallback;
pub mod ordering;
