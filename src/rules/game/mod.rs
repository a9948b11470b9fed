//! What a game must provide, and what it is given to work with.
//!
//! A game is a value in the [`Games`] registry. What is constant about it is its `Spec`, and the
//! rest is two traits: [`Game`] for its sheets and rolls, and a [`Mode`] for each kind of conflict.
//! Games keep no state of their own. They read a [`Situation`], and throw dice through a
//! [`Context`].

mod article;
mod context;
mod delivery;
mod extra_damage;
mod find_rolled;
mod game_trait;
mod improvising;
mod initiative;
mod invocation;
pub mod lexeme;
mod mode;
pub mod prelude;
mod ready_made_sheets;
mod registry;
mod repeats;
mod route;
mod sheet_display;
mod sheet_entries;
mod sheet_items;
mod situation;
mod table_games;
mod table_rules;
mod throwing;
mod victory;
pub mod weapon_text;

pub use article::Article;
pub use context::{Context, FirstPlaying, OldTelling, Traces};
pub use extra_damage::use_extra_damage;
pub use find_rolled::UntrainedSkills;
pub use game_trait::{Game, GroupGrade, Opposition};
pub use initiative::{initiative, roll_initiative};
pub use invocation::{Invocation, require_at_most_targets};
pub use mode::{Distance, Mode, Occurrence, PriceOfAFall};
pub use ready_made_sheets::{ready_made_npc, ready_made_sheet};
pub use registry::Games;
pub use repeats::remove_repeats;
pub use route::{PlainMove, plain_move, require_free, route_cost, stops_on_the_way};
pub use sheet_display::{ShownSheet, sheet_card, sheet_changes};
pub use sheet_entries::{entries_of, entry_meant, give_entry, nearest_entry, remove_entry};
pub use sheet_items::{set_ability, set_weapon};
pub use situation::Situation;
pub use table_games::TableGames;
pub use table_rules::Rules;
pub use throwing::MOST_DICE_AT_ONCE;
pub use victory::{
    defeat_of_the_players, elimination_stakes, eliminations, is_out_of_rounds, is_unopposed,
    last_side_standing, once_all_are_back, teams_in_action, verdict,
};
