//! A character, and the cast that they are in.
//!
//! - A [`Sheet`] is a character as they are kept between conflicts. An [`SheetEdit`] changes a
//!   saved one.
//! - An [`Actor`] is a character in a conflict, with the conflict's own copy of the sheet.
//! - A [`Condition`] is how an actor is doing: their tracks, their [`Effect`]s and their place.
//! - A [`Change`] is something that can happen to a condition. An [`Impact`] is a change with the
//!   actor on whom it falls.
//! - The [`Cast`] is everyone who is, or has been, in a conflict, and their teams.
//! - [`Orders`] say what a character does without their player being asked.

mod actor;
mod amount_to_throw;
mod avatar;
mod cast;
mod change;
mod condition;
mod damage;
mod edit;
mod effect;
mod groups;
mod names;
mod orders;
mod saved_rolls;
mod sheet;
mod team;
mod uses;

pub use actor::{Actor, ActorId, PastAction};
pub use amount_to_throw::AmountToThrow;
pub use avatar::Avatar;
pub use cast::{Cast, MOST_ACTORS, MOST_TEAMS};
pub use change::{Change, Impact};
pub use condition::Condition;
pub use damage::Damage;
pub use edit::SheetEdit;
pub use effect::{AffectedRolls, Effect, EffectKind, Giving, ImpliedEffect, RestLength, Until};
pub use groups::{ALL_NPCS, means_everyone};
pub use orders::{OrderBook, OrderHolder, OrderKind, Orders, StandingOrder};
pub use saved_rolls::SavedRolls;
pub use sheet::{Sheet, Weapon};
pub use team::{Team, TeamId};
pub use uses::{Period, Uses};
