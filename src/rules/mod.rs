//! The rules engine: state + command + dice → new state + events, or a refusal.
//!
//! It does no I/O and reads no clock. What the games share is here, and each game has a folder.

mod action;
mod call;
mod condition;
mod conflict;
mod context;
mod debt;
mod effect_text;
mod event;
mod free_roll;
mod game;
mod gear_text;
mod goal;
mod grid;
mod heading;
mod initiative;
mod kept;
mod ledger;
mod legal;
mod odds;
mod orders;
mod proviso;
mod question;
mod refusal;
mod resolve;
mod roll;
mod roster;
mod route;
pub mod settings;
mod sheet;
mod state;
mod stats;
mod system;
mod term;
#[cfg(test)]
mod tests;
mod trigger;
mod turn;
mod veil;
mod view;

mod lcon;
mod sf;
mod yzyrra;

pub use action::{Action, ActionInput};
pub use call::{Attempt, Party, Summons};
pub use conflict::{Conflict, Correction, Encounter, Entrant, Opening, Pause};
pub use context::{Context, Counters, Thrown};
pub use debt::{Debt, Matter, Owed, Seat};
pub use event::{Entry, Event, Panel, Rolled, Summary};
pub use free_roll::{FreeRoll, Opponent};
pub use goal::{GoalInput, Scorer};
pub use grid::{MapView, Terrain, Token, column_name};
pub use legal::Legal;
pub use odds::{Chart, Odds};
pub use orders::{Duty, Holder, OrderBook, Orders, StandingOrder};
pub use question::{Choice, Field, Question};
pub use refusal::Refusal;
pub use roster::{Actor, ActorId};
pub use settings::Settings;
pub use sheet::{Ability, Avatar, Edit, Sheet};
pub use state::{State, Stepped};
pub use stats::Stats;
pub use system::{GameId, ModeId};
pub use term::Term;
pub(crate) use term::vocabulary;
pub use view::Audience;

/// Every game. The first is the default.
const GAMES: &[&dyn game::Game] = &[&sf::CrossroadsSf, &yzyrra::Yzyrra, &lcon::LCon];
