//! Playing for those who are not there.

pub mod absence;
pub mod attendance;
pub mod fallback;
pub mod new_orders;

// Former names, which other modules still import.
pub use new_orders as ordering;
