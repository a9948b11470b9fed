//! Asking for a roll.

use serde::{Deserialize, Serialize};

use crate::rules::model::*;
use crate::text::Typed;

/// All that decides a roll but the dice. A game throws it, or gives its chances, from this alone.
#[derive(Clone, Debug, Default)]
pub struct RollRequest {
    pub kind: RollKind,
    /// The roller's numbers that its dice and its outcomes name.
    pub values: RollValues,
    /// The same of each target, in the action's order.
    pub targets: Vec<RollValues>,
    pub modifiers: Vec<Modifier>,
    /// The number to reach, if someone has stated one.
    pub against: Option<i64>,
}

/// Which of its game's rolls it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RollKind {
    /// The one that `/roll` makes, which in many games is the only one.
    #[default]
    Usual,
    Named(Term),
    /// For a place in the order, in a game that has a roll of its own for that.
    Initiative,
    /// The dice in the changes of this action, which has no roll to succeed or fail.
    Amounts(Term),
    /// Dice that a player has typed for an action.
    Typed(Typed),
}

/// What some names were worth at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RollValues(Vec<(Quantity, RollValue)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[serde(untagged)]
pub enum RollValue {
    Number(i64),
    /// A weapon's.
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

    /// It takes the place of any value that the quantity had.
    pub fn set(&mut self, quantity: Quantity, value: RollValue) {
        self.0.retain(|(other, _)| *other != quantity);
        self.0.push((quantity, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Quantity, &RollValue)> {
        self.0.iter().map(|(quantity, value)| (quantity, value))
    }
}
