use serde::{Deserialize, Serialize};

use crate::rules::model::{Chosen, Term, Timing};

/// A kind of conflict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, Default)]
pub enum ModeId {
    #[strum(serialize = "Social Conflict")]
    Social,
    #[default]
    Combat,
}

#[derive(Default)]
pub struct ModeSpec {
    pub id: ModeId,
    pub pace: Pace,
    /// The numbers that the GM can adjust.
    pub tracks: Vec<Term>,
    pub actions_a_turn: u8,
    /// Some cost nothing, so a turn of one action can still have several.
    pub has_free_actions: bool,
    /// To get an effect twice is to have it once.
    pub has_single_effects: bool,
    /// Everyone shares one turn each round.
    pub is_in_any_order: bool,
    /// Whether a turn is so many Action Points, and not so many actions.
    pub counts_points: bool,
    /// When what an action does to others lands.
    pub timing: Chosen<Timing>,
    /// The actions that get a button when a turn starts.
    pub buttons: Vec<Term>,
    /// What a standing order can tell attacks apart by.
    pub kinds_of_attack: Vec<Term>,
    /// The range bands by which distance is kept without a map, nearest first.
    pub bands: Vec<Term>,
    /// Where an ability's range is in metres, and a square is more than one.
    pub metres_a_square: Option<i32>,
    /// What is added to the roll for a place in the order, where there is one.
    pub initiative: Option<Term>,
    /// The effect that is used up to move a turn one place back.
    pub postponing: Option<Term>,
    /// The effects that put a star on a token. The first is its name.
    pub marks: Vec<Term>,
    /// Those that mean nothing in any other kind of conflict.
    pub statuses: Vec<Term>,
    /// Whether a goal can be a score to reach.
    pub is_scored: bool,
    /// What a Breakdown in Communication turns this into.
    pub escalates_to: Option<ModeId>,
}

/// How turns are taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Pace {
    /// A team declares, and then everyone rolls.
    Teams,
    /// Actions are performed as they are declared, and an attack is rolled once it is answered.
    #[default]
    Individual,
}

impl ModeSpec {
    pub fn new(id: ModeId, pace: Pace, actions_a_turn: u8, tracks: Vec<Term>) -> Self {
        Self { id, pace, tracks, actions_a_turn, ..Self::default() }
    }
}
