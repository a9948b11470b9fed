//! Commands, and all that follows from them.
//!
//! [`step`] is the only way in. It plays a [`Command`] on a copy of the state, so a refusal changes
//! nothing. This folder knows a game only through its traits.
//!
//! | Module | Its job |
//! |---|---|
//! | [`cast`] | Opening and ending a conflict; who is in it, with which sheet, and where |
//! | [`turn`] | A turn, from the first declaration to the last effect |
//! | [`orders`] | Playing for people: standing orders, deadlines and absences |
//! | [`gm`] | The GM's rulings, adjustments and corrections |
//! | [`calls`] | Rolls outside the turns |
//! | [`scene`] | Play between conflicts |
//! | [`prose`] | What characters say, and the rolls inside it |
//! | [`odds`] | The chances of a roll or an action |
//! | [`view`] | Summaries, and the facts that tell a turn |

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
pub use calls::gm_calls::CallRequest;
pub use cast::lifecycle::StartOptions;
pub use command::{Command, Move, Ruling, Stepped, step};
pub use gm::correct::Correction;
pub use gm::replay::{KeptStep, StepSource};
pub use odds::of_a_roll::Opponent;
