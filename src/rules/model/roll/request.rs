//! Asking a game for a roll. Rolls in and out of a conflict are asked for in the same way.

use serde::{Deserialize, Serialize};

use super::Modifier;
use crate::dice::in_plain_notation;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::formula::Quantity;
use crate::rules::model::spec::Term;
use crate::text::Typed;

/// All that decides a roll but the dice. A game throws it, or gives its chances, from this alone.
#[derive(Clone, Debug, Default)]
pub struct RollRequest {
    pub kind: RollKind,
    /// The roller's numbers that the roll's dice and outcomes name.
    pub values: RollValues,
    /// The same of each target, in the action's order.
    pub targets: Vec<RollValues>,
    pub modifiers: Vec<Modifier>,
    /// The number to reach, if someone has stated one.
    pub against: Option<i64>,
    /// Dice that effects add, each with its sign and its source.
    pub more_dice: Vec<(Term, String)>,
    /// For [`RollKind::Amounts`]: the entry or the effect that the action comes from.
    pub source: Option<Term>,
}

/// Which of its game's rolls a roll is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RollKind {
    /// The one that `/roll` makes, which in many games is the only one.
    #[default]
    Usual,
    /// Another, by the name that its game file gives it.
    Named(Term),
    /// For a place in the order, in a game that has a roll of its own for that.
    Initiative,
    /// The dice in the changes of this action, which has no roll to succeed or fail.
    Amounts(Term),
    /// Dice that a player has typed for an action.
    Typed(Typed),
}

/// What the names in a roll's formulas were worth at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RollValues(Vec<(Quantity, RollValue)>);

/// What one name was worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[serde(untagged)]
pub enum RollValue {
    Number(i64),
    /// A weapon's dice, such as `2d6`.
    Dice(String),
}

impl RollRequest {
    pub fn usual(modifiers: Vec<Modifier>) -> Self {
        Self { modifiers, ..Self::default() }
    }
}

impl RollValue {
    /// Dice count for nothing until they are thrown.
    pub fn number(&self) -> i64 {
        match self {
            Self::Number(number) => *number,
            Self::Dice(_) => 0,
        }
    }
}

impl RollValues {
    pub fn get(&self, wanted: &Quantity) -> Option<&RollValue> {
        self.iter().find(|(quantity, _)| *quantity == wanted).map(|(_, value)| value)
    }

    /// Replaces any value that the quantity had.
    pub fn set(&mut self, quantity: Quantity, value: RollValue) {
        self.0.retain(|(other, _)| *other != quantity);
        self.0.push((quantity, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Quantity, &RollValue)> {
        self.0.iter().map(|(quantity, value)| (quantity, value))
    }
}

impl RollRequest {
    /// `+1d4 (Bless)`, for each of its `more_dice`.
    pub fn more_dice_told(&self) -> Vec<Value> {
        let mut told = Vec::new();
        for (source, dice) in &self.more_dice {
            let dice = dice.trim_start_matches('+');
            let plain = in_plain_notation(dice).unwrap_or_else(|| dice.to_owned());
            let signed =
                if plain.starts_with(['−', '-']) { plain } else { ["+", &plain].concat() };
            told.push(Phrase::Mods { mods: (&signed).into(), source: source.clone() }.into());
        }
        told
    }
}
