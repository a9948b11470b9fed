//! A character: their sheet, their condition, their orders, and the cast that they are in.

mod actor;
mod avatar;
mod cast;
mod change;
mod condition;
mod damage;
mod edit;
mod effect;
mod groups;
mod orders;
mod saved_rolls;
mod sheet;
mod team;

pub use actor::{Actor, ActorId, Past};
pub use avatar::Avatar;
pub use cast::{Cast, MOST_ACTORS, MOST_TEAMS};
pub use change::{Change, Impact};
pub use condition::Condition;
pub use damage::Damage;
pub use edit::Edit;
pub use effect::{Effect, Implied, Rolls, Until, What};
pub use groups::{ALL_NPCS, means_everyone};
pub use orders::{Duty, Holder, OrderBook, Orders, StandingOrder};
pub use saved_rolls::SavedRolls;
pub use sheet::{Sheet, Weapon};
pub use team::{Team, TeamId};
