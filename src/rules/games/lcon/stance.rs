//! Stances, which decide the die that each side rolls in a clash.

use super::affliction::Affliction;
use crate::rules::game::prelude::*;

vocabulary! {
    /// A character who has no stance among their effects is Neutral.
    pub enum Stance { Focused, Wary, Neutral }
}

#[derive(Clone, Copy)]
pub enum ClashSide {
    /// Acting in one's own turn.
    Active,
    /// Acting outside it.
    Reactive,
}

impl Stance {
    pub fn of(condition: &Condition) -> Self {
        let chosen = condition.effects.iter().find_map(Effect::name);
        Self::forced(condition).or(chosen).unwrap_or(Self::Neutral)
    }

    /// The stance that an affliction holds a character in. Of Enraged and Scared, the later holds.
    pub fn forced(condition: &Condition) -> Option<Self> {
        condition.effects.iter().rev().find_map(|effect| match effect.name()? {
            Affliction::Enraged => Some(Self::Focused),
            Affliction::Scared => Some(Self::Wary),
            _ => None,
        })
    }

    /// A die of 0 sides is the book's "no roll".
    pub fn die(self, side: ClashSide) -> Modifier {
        let sides = match (self, side) {
            (Self::Neutral, _) => 12,
            (Self::Focused, ClashSide::Active) | (Self::Wary, ClashSide::Reactive) => 20,
            (Self::Focused, ClashSide::Reactive) | (Self::Wary, ClashSide::Active) => 0,
        };
        Modifier { source: self.term(), amount: ModifierAmount::Die(sides), origin: Origin::Rules }
    }

    /// The changes that put a character in this stance, and out of any other.
    pub fn take(self, condition: &Condition) -> Vec<Change> {
        let is_a_stance = |effect: &EffectKind| matches!(effect, EffectKind::Named(name) if name.read::<Self>().is_some());

        let mut changes = condition.changes_to_lose_if(is_a_stance);
        if self != Self::Neutral {
            changes.push(Change::Gain(Effect::named(self, Until::Removed)));
        }
        changes
    }
}
