//! The data, and questions about it. It knows no game.

mod action;
mod character;
mod fact;
mod map;
mod roll;
mod spec;
mod state;

pub use action::*;
pub use character::*;
pub use fact::*;
pub use map::*;
pub use roll::*;
pub use spec::*;
pub use state::*;
