//! Commands, and all that follows from them.

pub mod calls;
pub mod cast;
mod command;
pub mod gm;
pub mod odds;
pub mod orders;
pub mod prose;
pub mod scene;
pub mod turn;
pub mod view;

pub use calls::Attempt;
pub use calls::free_roll::{FreeRoll, Thrower};
pub use calls::summons::Summons;
pub use cast::life::Start;
pub use command::{Command, Move, Ruling, Stepped, step};
pub use gm::correct::Correction;
pub use gm::replay::{Played, Source};
pub use odds::of_a_roll::Opponent;
