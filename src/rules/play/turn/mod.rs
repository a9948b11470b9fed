//! A turn, from the first declaration to the last effect.

pub mod ahead;
pub mod choices;
pub mod declare;
pub mod defend;
pub mod early;
pub mod flow;
pub mod hand_back;
pub mod instant;
pub mod onward;
pub mod order;
pub mod perform;
pub mod proceed;
pub mod resolve;
pub mod sight;
pub mod waiting;
