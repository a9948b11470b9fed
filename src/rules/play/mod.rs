//! Commands, and all that follows from them.

pub mod calls;
pub mod cast;
pub mod gm;
pub mod odds;
pub mod orders;
pub mod turn;
pub mod view;

pub use calls::Attempt;
pub use calls::free_roll::FreeRoll;
pub use calls::summons::Summons;

pub use gm::correct::Correction;
pub use odds::of_a_roll::Opponent;
