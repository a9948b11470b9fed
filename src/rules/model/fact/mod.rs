//! What the rules have to say, and who may hear it.

mod audience;
mod entry;
mod refusal;
mod veil;

pub use audience::*;
pub use entry::*;
pub use refusal::*;
pub use veil::*;
