//! A game's own roll, in the form that all games share.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Term;
use crate::dice::Mods;
use crate::ids::RollNumber;
use crate::text::Minus;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub source: Term,
    pub amount: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amount {
    Statistic(i32),
    Mods(Mods),
}

impl Modifier {
    pub const STATED: Term = Term::fixed("stated");
    pub const GM: Term = Term::fixed("GM");

    pub fn statistic(source: Term, value: i32) -> Self {
        Self { source, amount: Amount::Statistic(value) }
    }

    pub fn mods(source: Term, mods: Mods) -> Self {
        Self { source, amount: Amount::Mods(mods) }
    }

    /// Nothing, if there are no mods.
    pub fn any(source: Term, mods: Mods) -> Option<Self> {
        (!mods.is_none()).then(|| Self::mods(source, mods))
    }

    pub fn net(modifiers: &[Self]) -> Mods {
        let mods = modifiers.iter().filter_map(|modifier| match modifier.amount {
            Amount::Mods(mods) => Some(mods),
            Amount::Statistic(_) => None,
        });
        mods.sum()
    }
}

/// Dice and modifiers, worked out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Throw {
    pub working: String,
    pub total: i64,
    /// Where each of the mods came from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sources: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roll {
    pub number: RollNumber,
    /// In the order thrown, so that a correction can use the same dice.
    pub faces: Vec<u32>,
    pub modifiers: Vec<Modifier>,
    pub throw: Throw,
    /// The outcome that the GM has put in place of the dice's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruled: Option<Term>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub against: i64,
    pub outcome: Term,
}

/// `3d6 (5, 4, 2) + Knowledge (2) = **13** against 10: **Success**`
pub struct Shown<'a>(pub &'a Throw, pub Option<&'a Grade>);

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(throw, grade) = self;
        write!(f, "{} = **{}**", throw.working, Minus(throw.total))?;
        if let Some(Grade { against, outcome }) = grade {
            write!(f, " against {}: **{outcome}**", Minus(*against))?;
        }
        if !throw.sources.is_empty() {
            write!(f, "\nModifiers: {}", throw.sources)?;
        }
        Ok(())
    }
}
