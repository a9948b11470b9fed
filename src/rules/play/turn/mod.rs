//! A turn, from the first declaration to the last effect.

pub mod ahead;
pub mod aim;
pub mod choices;
pub mod declare;
pub mod defend;
pub mod each;
pub mod early;
pub mod flow;
pub mod hand_back;
pub mod instant;
pub mod onward;
pub mod order;
pub mod passive;
pub mod perform;
pub mod proceed;
pub mod reorder;
pub mod resolve;
pub mod routine;
pub mod sight;
pub mod waiting;
