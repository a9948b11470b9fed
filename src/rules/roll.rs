//! A game's own roll, in the form that all games share.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::{Refusal, System, Term};
use crate::dice::Mods;
use crate::ids::RollNumber;
use crate::text::{Minus, Typed, fold};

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

impl Display for Modifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.amount {
            Amount::Statistic(value) => write!(f, "{} ({})", self.source, Minus(value.into())),
            Amount::Mods(mods) => write!(f, "{mods} ({})", self.source),
        }
    }
}

impl Modifier {
    /// Reads a player's `mods`. A part between commas may name its reason: `inelegant`, `size a1`.
    pub fn stated(typed: Option<&Typed>, system: System) -> Result<Vec<Self>, Refusal> {
        let Some(typed) = typed else { return Ok(Vec::new()) };
        let (mut named, mut rest) = (Vec::new(), Vec::new());
        for part in typed.as_str().split([',', ';']) {
            let words = fold(part);
            let reason = system.reasons().into_iter().find_map(|(source, usual)| {
                let name = fold(source.as_str());
                let word = [name.as_str(), name.split(' ').next()?]
                    .into_iter()
                    .find(|word| words.contains(word))?;
                Some((words.replacen(word, " ", 1), source, usual))
            });
            let Some((others, source, usual)) = reason else {
                rest.push(part);
                continue;
            };
            let given = Mods::parse(&others.replace(['(', ')', ':'], " ").into())?;
            let mods = Some(given).filter(|mods| !mods.is_none()).or(usual);
            named.push(Self::mods(source.clone(), mods.ok_or(Refusal::ReasonNeedsMods(source))?));
        }
        named.extend(Self::any(Self::STATED, Mods::parse(&rest.join(",").into())?));
        Ok(named)
    }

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
    /// The other side's total, when it is their roll that this judges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opposed: Option<i64>,
    /// The other side chose not to roll, so the outcome may be better than the numbers give.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waived: bool,
}

impl Grade {
    /// A line for an outcome that belongs to the other side, led by a line break.
    pub fn of_the_opposed(&self, whose: impl Display) -> String {
        let Self { against, outcome, opposed, waived } = self;
        let against =
            if *waived { "unopposed".to_owned() } else { format!("against {}", Minus(*against)) };
        let line = |total| format!("\n{whose}: {} {against}, **{outcome}**", Minus(total));
        opposed.map(line).unwrap_or_default()
    }
}

/// `3d6 (5, 4, 2) + Knowledge (2) = **13** against 10: **Success**`
pub struct Shown<'a>(pub &'a Throw, pub Option<&'a Grade>);

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(throw, grade) = self;
        write!(f, "{} = **{}**", throw.working, Minus(throw.total))?;
        if let Some(Grade { against, outcome, opposed: None, .. }) = grade {
            write!(f, " against {}: **{outcome}**", Minus(*against))?;
        }
        if !throw.sources.is_empty() {
            write!(f, "\nModifiers: {}", throw.sources)?;
        }
        Ok(())
    }
}
