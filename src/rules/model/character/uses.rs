//! Things that can be done only so many times.
//!
//! The uses that are spent are an effect on their user, as in "Rage used 1/3". So they are told,
//! undone and given back just as any effect ends.

use super::{Change, Condition, Effect, EffectKind, RestLength, Until};
use crate::rules::model::spec::Term;

const USED: Term = Term::fixed("used");

/// How often something can be done, and what gives those uses back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uses {
    pub most: i32,
    pub period: Period,
}

/// What gives back uses, or refills a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Turn,
    Round,
    Conflict,
    /// A rest that is at least this long.
    Rest(RestLength),
}

impl Uses {
    pub fn left(self, name: &Term, condition: &Condition) -> i32 {
        self.most - condition.times_used(name)
    }

    /// The changes by which a character spends so many of them.
    pub fn spend(self, count: i32, name: &Term, condition: &Condition) -> Vec<Change> {
        let until = match self.period {
            Period::Turn => Until::EndOfTurn,
            Period::Round => Until::NextTurn,
            Period::Conflict => Until::Removed,
            Period::Rest(length) => Until::Rest(length),
        };
        let done = (condition.times_used(name) + count).clamp(0, self.most.max(0));
        let mut changes = condition.changes_to_lose_if(|kind| times_in(kind, name).is_some());
        if done > 0 {
            let item = Some(name.clone());
            let kind = EffectKind::Progress { task: USED, item, done, needed: self.most };
            changes.push(Change::Gain(Effect::new(kind, name.clone(), until)));
        }
        changes
    }
}

impl Condition {
    pub fn times_used(&self, name: &Term) -> i32 {
        self.effects.iter().filter_map(|effect| times_in(&effect.kind, name)).sum()
    }
}

impl Effect {
    /// What it counts the uses of, if that is what it does.
    pub fn thing_used(&self) -> Option<&Term> {
        match &self.kind {
            EffectKind::Progress { task, item, .. } if *task == USED => item.as_ref(),
            _ => None,
        }
    }

    /// Whether it counts the uses of something of this name.
    pub fn counts_uses_of(&self, name: &Term) -> bool {
        times_in(&self.kind, name).is_some()
    }
}

fn times_in(kind: &EffectKind, name: &Term) -> Option<i32> {
    match kind {
        EffectKind::Progress { task, item: Some(item), done, .. }
            if *task == USED && item == name =>
        {
            Some(*done)
        }
        _ => None,
    }
}
