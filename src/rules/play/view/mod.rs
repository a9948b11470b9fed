//! A conflict as it is shown.

pub mod changes;
pub mod glance;
pub mod story;
pub mod summary;
pub mod tokens;
