//! How a throw went.

use super::{RuledOutcome, Throw};
use crate::rules::model::character::Impact;
use crate::rules::model::fact::Value;
use crate::rules::model::spec::Term;
use crate::rules::model::{apply, stored};

/// The judgement of a throw: its outcome, and what it was set against.
#[apply(stored!)]
#[derive(Default)]
pub struct Grade {
    /// The number to reach, or the defender's total in an opposed roll.
    pub against: i64,
    /// The name of one of the game's outcomes. In an opposed roll, it is the active side's.
    pub outcome: Term,
    /// In an opposed roll, the active side's total.
    pub opposed: Option<i64>,
    /// The defender chose not to roll, so the outcome may be better than the numbers give.
    pub waived: bool,
    /// Only the GM may know `against`, or for an opposed roll, either number or how it was settled.
    pub is_hidden: bool,
    /// What else went into the outcome, such as a tie-break.
    pub how: Value,
    /// The damage, in a game that rolls for it.
    pub damage: Option<i32>,
    /// All that follows from the outcome, in a game that rolls for that.
    pub impacts: Vec<Impact>,
    /// The outcome does not go by `against`, which is therefore not told.
    pub is_absolute: bool,
    /// Its roll can have no other outcome, which is therefore not told.
    pub is_the_only_outcome: bool,
    /// Where the defence was a save: what that was rolled against.
    pub number_to_save: Value,
    /// The total of the helper's open roll that gave the outcome, if it was not the leader's.
    pub best_of_the_group: Option<i64>,
    /// The numbers on the target's sheet that the table can work out from this grade.
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub revealed_stats: Vec<Term>,
    /// Its game has worked in the GM's rulings, and knew better than the engine whose each was.
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub is_overruled_already: bool,
}

impl Grade {
    pub fn new(against: i64, outcome: Term) -> Self {
        Self { against, outcome, ..Self::default() }
    }

    /// The active side's outcome in an opposed roll.
    pub fn between(active: &Throw, reactive: &Throw, outcome: Term) -> Self {
        let is_hidden = active.is_hidden || reactive.is_hidden;
        Self { opposed: Some(active.total), is_hidden, ..Self::new(reactive.total, outcome) }
    }

    /// The outcome of a total that the other side chose not to oppose.
    pub fn waived(total: i64, outcome: Term) -> Self {
        Self { opposed: Some(total), waived: true, ..Self::new(0, outcome) }
    }

    /// With the GM's latest outcome in place of the dice's, if the GM has given any.
    pub fn overruled<'a>(mut self, rulings: impl IntoIterator<Item = &'a RuledOutcome>) -> Self {
        let Some(RuledOutcome(_, ruled_outcome)) = rulings.into_iter().max() else { return self };

        // `how` explains the dice's outcome, and goes with it. But if there is damage or there are
        // impacts, it explains those, which were worked out for the GM's outcome.
        let has_consequences = self.damage.is_some() || !self.impacts.is_empty();
        if *ruled_outcome != self.outcome && !has_consequences {
            self.how = Value::default();
        }
        self.outcome = ruled_outcome.clone();
        self
    }
}
