//! An action or defence: as it was typed, and once it is known to be legal.

mod heading;
mod input;
mod legal;
mod pick;
mod plan;
mod question;
mod resolved;
mod targets;
mod trigger;
mod verb;

pub use heading::{Destination, Heading};
pub use input::ActionInput;
pub use legal::{Asks, Legal, Means, Need, Spend};
pub use pick::Pick;
pub use plan::{Branch, Plan};
pub use question::{Choice, Field, Question};
pub use resolved::{Action, Nature};
pub use targets::{Access, Targets};
pub use trigger::{Cue, Trigger};
pub use verb::Verb;
