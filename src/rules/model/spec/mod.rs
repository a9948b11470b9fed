//! What is constant about a game.

mod game_spec;
mod mode_spec;
mod outcome;
mod settings;
mod stat_spec;
mod stats;
mod term;

pub use game_spec::{Difficulty, GameFile, GameId, Spec, Words};
pub use mode_spec::{ModeId, ModeSpec, Pace};
pub use outcome::Outcome;
pub use settings::{
    APPROVE_ACTIONS, APPROVE_JOINS, AUTO_END_TURN, AnySetting, Between, Chosen, DETAIL, Detail,
    GM_ROLLS, Setting, SettingValue, Settings, Switch, TURNS, Timing, Turns, Visibility,
    takes_one_of,
};
pub use stat_spec::{STATISTIC, StatSpec};
pub use stats::Stats;
pub(crate) use term::vocabulary;
pub use term::{Term, Vocabulary};
