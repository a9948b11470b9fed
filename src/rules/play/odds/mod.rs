//! Exact chances, of a roll on the side or of an action.
//!
//! A game gives the chance of each throw, and its own judging code sorts the throws into outcomes.
//! A player's odds are worked out on a copy of the conflict that has no secret in it.

mod known;
pub mod of_a_roll;
pub mod of_an_action;
