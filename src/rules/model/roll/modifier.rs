//! What goes into a roll besides luck.

use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::is_default;
use crate::rules::model::spec::Term;

/// One thing that goes into a roll, with where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    /// What users are told that it is for: a statistic, an effect, a reason.
    pub source: Term,
    pub amount: ModifierAmount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Origin,
}

/// What a modifier gives its roll.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ModifierAmount {
    /// The value of the statistic that the roll is made with.
    Statistic(i32),
    /// Advantage, a bonus or piercing.
    Mods(Mods),
    /// The sides of the die to throw, where a game has several. With 0 sides there is none.
    Die(u32),
}

/// Who put a modifier on this roll. An effect is the rules', whoever gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    Rules,
    /// The player, without saying why.
    Stated,
    /// The GM, for this roll alone.
    Ruling,
}

impl Modifier {
    /// The source of mods for which the player gave no reason.
    pub const STATED: Term = Term::fixed("stated");
    pub const GM: Term = Term::fixed("GM");

    pub fn statistic(source: Term, value: i32) -> Self {
        Self { source, amount: ModifierAmount::Statistic(value), origin: Origin::Rules }
    }

    pub fn mods(source: Term, mods: Mods) -> Self {
        Self { source, amount: ModifierAmount::Mods(mods), origin: Origin::Rules }
    }

    /// As [`Self::mods`], but `None` if the mods come to nothing.
    pub fn mods_if_any(source: Term, mods: Mods) -> Option<Self> {
        if mods.is_none() { None } else { Some(Self::mods(source, mods)) }
    }

    /// A player's mods with no reason given, unless they come to nothing.
    pub fn unexplained(mods: Mods) -> Option<Self> {
        Some(Self { origin: Origin::Stated, ..Self::mods_if_any(Self::STATED, mods)? })
    }

    /// The GM's mods, unless they come to nothing.
    pub fn ruling(mods: Mods) -> Option<Self> {
        Some(Self { origin: Origin::Ruling, ..Self::mods_if_any(Self::GM, mods)? })
    }

    pub fn is_a_statistic(&self) -> bool {
        matches!(self.amount, ModifierAmount::Statistic(_))
    }

    pub fn is_mods(&self) -> bool {
        matches!(self.amount, ModifierAmount::Mods(_))
    }

    /// The sum of the statistics among these.
    pub fn sum_of_statistics(modifiers: &[Self]) -> i32 {
        let values = modifiers.iter().filter_map(|modifier| match modifier.amount {
            ModifierAmount::Statistic(value) => Some(value),
            ModifierAmount::Mods(_) | ModifierAmount::Die(_) => None,
        });
        values.sum()
    }

    /// The sum of the mods among these.
    pub fn sum_of_mods(modifiers: &[Self]) -> Mods {
        let mods = modifiers.iter().filter_map(|modifier| match modifier.amount {
            ModifierAmount::Mods(mods) => Some(mods),
            ModifierAmount::Statistic(_) | ModifierAmount::Die(_) => None,
        });
        mods.sum()
    }

    /// The sum of the mods that apply to the total, and not to the dice.
    pub fn flat(modifiers: &[Self]) -> Mods {
        Mods { advantage: 0, ..Self::sum_of_mods(modifiers) }
    }
}

/// In the dice notation's words. `Spec::spell_modifier` gives it in a game's own.
impl From<&Modifier> for Value {
    fn from(modifier: &Modifier) -> Self {
        let source = modifier.source.clone();
        let phrase = match modifier.amount {
            ModifierAmount::Statistic(value) => Phrase::Statistic { source, value },
            ModifierAmount::Mods(mods) => Phrase::Mods { mods: mods.to_string().into(), source },
            ModifierAmount::Die(0) => Phrase::Die { sides: None, source },
            ModifierAmount::Die(sides) => Phrase::Die { sides: Some(sides), source },
        };
        phrase.into()
    }
}
