//! An action or a defence, from what was typed to what will be done.
//!
//! 1. A command's options arrive as an [`ActionInput`].
//! 2. The game lists what is [`LegalAction`] for the character, and the input is matched against
//!    that.
//! 3. A choice that is still open is no error. The rules return a [`Question`], the table keeps
//!    the input as a draft, and the command is tried again with the answer.
//! 4. What comes out is an [`Action`], whose [`Plan`] the game fills in.

mod heading;
mod input;
mod legal;
mod offer;
mod plan;
mod question;
mod resolved;
mod target_rule;
mod targets;
mod trigger;
mod verb;

pub use heading::{Destination, Heading};
pub use input::ActionInput;
pub use legal::{LegalAction, OptionUse, Spend, WhenToAsk, WithChoice};
pub use offer::{Chosen, Offer, OpenOffer, Revision};
pub use plan::{Branch, Plan};
pub use question::{ActionOption, Choice, Question};
pub use resolved::{Action, ActionNature};
pub use target_rule::TargetRule;
pub use targets::{Targetability, Targets};
pub use trigger::{Cue, Trigger};
pub use verb::Verb;
