use crate::rules::model::{Impact, Ruled, Term, Throw, Value, apply, stored};

#[apply(stored!)]
#[derive(Default)]
pub struct Grade {
    pub against: i64,
    pub outcome: Term,
    /// The other side's total, when it is their roll that this judges.
    pub opposed: Option<i64>,
    /// The other side chose not to roll, so the outcome may be better than the numbers give.
    pub waived: bool,
    /// Only the GM may know `against`, or for an opposed roll, either number or how it was settled.
    pub is_hidden: bool,
    /// What else went into it, such as a tie-break.
    pub how: Value,
    /// The damage, in a game that rolls for it.
    pub damage: Option<i32>,
    /// All that follows from it, in a game that rolls for that.
    pub impacts: Vec<Impact>,
    /// Its outcome does not go by `against`.
    pub is_absolute: bool,
    /// The numbers on its target's sheet that the table can work out from it.
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub shows: Vec<Term>,
}

impl Grade {
    /// With the GM's latest outcome in place of the dice's, if there is one.
    pub fn overruled<'a>(self, rulings: impl IntoIterator<Item = &'a Ruled>) -> Self {
        let Some(Ruled(_, outcome)) = rulings.into_iter().max() else { return self };
        // What was said of the dice's outcome goes with it. Any damage was worked out for the GM's.
        let is_outdated =
            *outcome != self.outcome && self.damage.is_none() && self.impacts.is_empty();
        let how = if is_outdated { Value::default() } else { self.how };
        Self { outcome: outcome.clone(), how, ..self }
    }

    pub fn new(against: i64, outcome: Term) -> Self {
        Self { against, outcome, ..Self::default() }
    }

    /// The outcome of a total that the other side chose not to oppose.
    pub fn waived(total: i64, outcome: Term) -> Self {
        Self { opposed: Some(total), waived: true, ..Self::new(0, outcome) }
    }

    /// The active side's outcome in an opposed roll.
    pub fn between(active: &Throw, reactive: &Throw, outcome: Term) -> Self {
        let is_hidden = active.is_hidden || reactive.is_hidden;
        Self { opposed: Some(active.total), is_hidden, ..Self::new(reactive.total, outcome) }
    }
}
