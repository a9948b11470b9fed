//! What is constant about a game.
//!
//! The engine knows no game. All that it needs of one is either data, which is here, or a question
//! of the two traits in `rules::game`. Games keep no state of their own.
//!
//! - A [`Spec`] describes a game as a whole, and a [`ModeSpec`] one of its kinds of conflict.
//! - A [`Term`] is one of a game's own words, as the engine stores it.
//! - A [`StatSpec`] describes one number of a sheet, and [`Stats`] are one sheet's values.
//! - A [`Setting`] is a rule that a table may choose, and [`Settings`] are one table's choices.

mod entry_spec;
mod game_file;
mod game_spec;
mod mode_spec;
mod outcome;
mod ready_made;
mod settings;
mod stat_spec;
mod stats;
mod term;

pub use entry_spec::{EntryKind, EntrySpec};
pub use game_file::{GameFile, SheetNames};
pub use game_spec::{Difficulty, GameId, RollNames, Spec};
pub use mode_spec::{ModeId, ModeSpec, Pace};
pub use outcome::Outcome;
pub use ready_made::{ReadyMade, ReadyMadeCharacter, ReadyMadeEncounter, ReadyMadeNpc};
pub use settings::{
    APPROVE_ACTIONS, APPROVE_JOINS, AUTO_END_TURN, AnySetting, DETAIL, Detail, FixedOrSetting,
    GM_ROLLS, NumberInRange, Setting, SettingValue, Settings, Switch, TURNS, Timing, TurnSharing,
    Visibility, takes_one_of,
};
pub use stat_spec::{STATISTIC_RANGE, StatSpec};
pub use stats::Stats;
pub(crate) use term::vocabulary;
pub use term::{Term, Vocabulary};
