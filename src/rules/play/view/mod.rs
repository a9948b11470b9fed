//! A conflict as it is shown: the facts of its turns, its summaries and its map.
//!
//! Nothing here is words. These are values for `report` to word, with their secrets marked.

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
