//! The thirteen afflictions, and what they do to stances and rolls.

use super::SPEC;
use super::statistic::{Pool, Statistic};
use crate::rules::game::prelude::*;

vocabulary! {
    pub enum Affliction {
        Incapacitated, Wounded, Poisoned, Burned, Feeble, Immobilised, Enraged, Scared, Blind,
        Staggered, Dazed, Exhausted, Confused,
    }
}

vocabulary! {
    pub enum Stance { Focused, Wary, Neutral }
}

impl Affliction {
    /// The pool whose maximum it lowers.
    pub fn lowers(self) -> Option<Pool> {
        match self {
            Self::Wounded => Some(Pool::Stamina),
            Self::Poisoned => Some(Pool::Strength),
            Self::Burned => Some(Pool::Spirit),
            _ => None,
        }
    }

    /// These outlast a conflict, so they are counted as tracks.
    pub fn is_lasting(self) -> bool {
        self == Self::Incapacitated || self.lowers().is_some()
    }

    /// With the duration that the book gives it.
    pub fn lasts(self) -> Lasts {
        match self {
            Self::Exhausted => Lasts::Until(Until::EndOfNextTurn),
            Self::Confused => Lasts::Until(Until::Removed),
            _ if self.is_lasting() => Lasts::Counted,
            _ => Lasts::ARound,
        }
    }

    pub fn inflict(self, now: &Situation) -> Change {
        Change::Gain(Effect::named(
            self,
            if let Lasts::Until(until) = self.lasts() { until } else { now.after(1) },
        ))
    }
}

/// What outlasts a conflict is counted on a track.
pub fn giving(effect: Effect) -> Vec<Change> {
    if effect.name() == Some(Shared::Dead) {
        return vec![Change::Move(Shared::Dead.term(), 1)];
    }
    let Some(lasting) = effect.name::<Affliction>().filter(|it| it.is_lasting()) else {
        return vec![Change::Gain(effect)];
    };
    let damage = lasting.lowers().map(|pool| Change::Move(pool.term(), -1));
    [Change::Move(lasting.term(), 1)].into_iter().chain(damage).collect()
}

impl Stance {
    /// Of Enraged and Scared, the later holds.
    pub fn forced(condition: &Condition) -> Option<Self> {
        condition.effects.iter().rev().find_map(|effect| match effect.name()? {
            Affliction::Enraged => Some(Self::Focused),
            Affliction::Scared => Some(Self::Wary),
            _ => None,
        })
    }

    pub fn of(condition: &Condition) -> Self {
        Self::forced(condition)
            .or(condition.effects.iter().find_map(Effect::name))
            .unwrap_or(Self::Neutral)
    }

    pub fn die(self, is_active: bool) -> Modifier {
        let sides = match (self, is_active) {
            (Self::Neutral, _) => 12,
            (Self::Focused, true) | (Self::Wary, false) => 20,
            (Self::Focused, false) | (Self::Wary, true) => 0,
        };
        Modifier { source: self.term(), amount: Amount::Die(sides), origin: Origin::Rules }
    }

    pub fn take(self, condition: &Condition) -> Vec<Change> {
        let mut changes = condition
            .shed(|what| matches!(what, What::Named(name) if name.read::<Self>().is_some()));
        changes.extend(
            (self != Self::Neutral).then(|| Change::Gain(Effect::named(self, Until::Removed))),
        );
        changes
    }
}

/// A statistic, with the advantage or disadvantage that goes with it.
pub fn statistic(sheet: &Sheet, condition: &Condition, name: &Term) -> Vec<Modifier> {
    let hindrance = name.read().map(|stat| match stat {
        Statistic::Dexterity => Affliction::Staggered,
        Statistic::Perception => Affliction::Blind,
        Statistic::Willpower => Affliction::Dazed,
    });
    let hindrance = hindrance
        .filter(|&it| condition.has(it))
        .map(|it| Modifier::mods(it.term(), Mods::advantage(-1)));

    let value = SPEC.added(sheet, condition, name);
    [value].into_iter().chain(hindrance).collect()
}
