//! What is constant about a game.

mod settings;
mod stats;
mod system;
mod term;

pub use settings::*;
pub use stats::*;
pub use system::*;
pub use term::*;
