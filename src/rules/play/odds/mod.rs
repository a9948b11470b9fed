//! Exact chances, of a roll on the side or of an action.

pub mod of_a_roll;
pub mod of_an_action;
