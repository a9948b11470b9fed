//! A character: their sheet, their condition, their orders, and the cast that they are in.

mod cast;
mod condition;
mod groups;
mod orders;
mod saved_rolls;
mod sheet;

pub use cast::*;
pub use condition::*;
pub use groups::*;
pub use orders::*;
pub use saved_rolls::*;
pub use sheet::*;
