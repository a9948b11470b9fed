//! The description of a mode: one kind of conflict in one game, such as a Social Conflict.

use serde::{Deserialize, Serialize};

use super::{FixedOrSetting, Term, Timing};

/// All that is constant about one kind of conflict in one game.
#[derive(Default)]
pub struct ModeSpec {
    pub id: ModeId,
    /// The numbers that rise and fall for each character, such as Stamina. The GM can adjust them.
    pub tracks: Vec<Term>,
    /// Those of them that each turn or round fills again, and so are no news in a summary.
    pub refilled_tracks: Vec<Term>,

    // Turns.
    pub pace: Pace,
    /// There is no order: everyone shares one turn each round.
    pub is_in_any_order: bool,
    /// The statistic that is added to the roll for a place in the order.
    pub initiative_stat: Option<Term>,
    /// The effect that moves its bearer's turn one place back, and is used up in doing so.
    pub postponing_effect: Option<Term>,

    // Actions.
    pub actions_a_turn: u8,
    /// Users know `actions_a_turn`, and what actions cost, as Action Points.
    pub counts_action_points: bool,
    /// Some actions cost nothing, so a turn of one action can still have several.
    pub has_free_actions: bool,
    /// When an action's results land on other characters.
    pub timing: FixedOrSetting<Timing>,
    /// The actions that get a button when a turn starts.
    pub buttons: Vec<Term>,
    /// The first of those is no ordinary attack, which its weapon would be enough to name.
    pub lacks_an_ordinary_attack: bool,
    /// A character may have actions that the `buttons` leave out.
    pub has_further_actions: bool,
    /// Its actions work between fights too, as abilities do in any game.
    pub acts_between_fights: bool,
    /// Anything in it sets off an action, so that [`Occurrence`]s are worth asking about.
    ///
    /// [`Occurrence`]: crate::rules::game::Occurrence
    pub has_triggers: bool,
    /// The words by which a standing order can tell attacks apart, such as "ranged".
    pub kinds_of_attack: Vec<Term>,

    // Distance.
    /// The range bands by which distance is kept without a map, nearest first.
    pub range_bands: Vec<Term>,
    /// For a game whose abilities give their range in metres, and whose squares are more than one.
    pub metres_a_square: Option<i32>,

    // Effects.
    /// To get an effect twice is to have it once.
    pub has_single_effects: bool,
    /// The effects that put a star on a token. The first is what the map calls the star.
    pub starred_effects: Vec<Term>,
    /// The named effects that mean nothing in any other kind of conflict.
    pub statuses: Vec<Term>,

    // Endings.
    /// Teams have a score, so a goal can be a score to reach.
    pub is_scored: bool,
    /// It needs no opponents, and beating them does not end it.
    pub is_ended_by_the_gm: bool,
    /// The kind of conflict that a Breakdown in Communication turns this one into.
    pub escalates_to: Option<ModeId>,
}

impl ModeSpec {
    pub fn new(id: ModeId, pace: Pace, actions_a_turn: u8, tracks: Vec<Term>) -> Self {
        Self { id, pace, tracks, actions_a_turn, ..Self::default() }
    }
}

/// A kind of conflict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, Default)]
pub enum ModeId {
    #[strum(serialize = "Social Conflict")]
    Social,
    #[default]
    Combat,
}

/// How turns are taken. At any pace an action goes through the same stages.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Pace {
    /// A whole team declares, and then everyone in it rolls.
    Teams,
    /// Actions are performed as they are declared, and an attack is rolled once it is answered.
    #[default]
    Individual,
    /// Anyone acts whenever the story calls for it, and nobody is waited for.
    NoTurns,
}
