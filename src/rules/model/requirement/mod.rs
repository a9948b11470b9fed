//! Something that holds or does not: the `if` of a standing order, what an ability needs, and any
//! condition in a game file.

mod circumstances;
mod typed;

pub use circumstances::{CharacterCircumstances, Circumstances};
use serde::{Deserialize, Serialize};

use super::ability::{AbilityPhrase, Whom};
use super::character::{Condition, EffectKind};
use super::fact::{Phrase, Result, Value};
use super::formula::{Formula, Quantity};
use super::spec::Term;
use crate::dice::DiceError;
use crate::text::{Typed, same_name};

/// Something that holds or does not.
///
/// Only the first three kinds are stored, since a standing order has no others. The requirements of
/// abilities and game files are read from their text again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Requirement {
    /// The attack that is being answered is of this kind.
    Attack(Term),
    /// One of the character's own tracks is at most this.
    AtMost(Term, i32),
    /// One of the character's own tracks is at least this.
    AtLeast(Term, i32),
    /// Someone has a status, or does not. Of a target who is not yet known, neither holds.
    #[serde(skip)]
    Status { whom: Whom, name: Term, is_borne: bool },
    /// The character has just won with this defence. That is an event, and so never simply holds.
    #[serde(skip)]
    Wins(Term),
    /// Words that the bot cannot read. They hold while the character has a note in the same words.
    #[serde(skip)]
    Unread(Typed),
    /// The quantity is not 0.
    #[serde(skip)]
    Is(Quantity),
    #[serde(skip)]
    Compare(Box<Comparison>),
    #[serde(skip)]
    Not(Box<Self>),
    #[serde(skip)]
    All(Vec<Self>),
    #[serde(skip)]
    Any(Vec<Self>),
}

/// Two formulas with a sign between them, such as `total >= 10`.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Formula,
    pub sign: Sign,
    pub right: Formula,
}

/// How the left of a comparison must stand to its right.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Sign {
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "≤")]
    AtMost,
    #[strum(serialize = "=")]
    Equal,
    #[strum(serialize = "≠")]
    Unequal,
    #[strum(serialize = "≥")]
    AtLeast,
    #[strum(serialize = ">")]
    More,
}

impl Requirement {
    /// Gives an error only where a formula does, as by dividing by zero.
    pub fn holds(&self, circumstances: &dyn Circumstances) -> Result<bool, DiceError> {
        let own_condition = circumstances.condition_of(Whom::User);
        let track = |name| own_condition.and_then(|condition| condition.tracks.get(name));
        Ok(match self {
            Self::Attack(kind) => circumstances.attack_is(kind),
            Self::AtMost(name, bound) => track(name).is_some_and(|value| value <= bound),
            Self::AtLeast(name, bound) => track(name).is_some_and(|value| value >= bound),
            Self::Status { whom, name, is_borne } => {
                circumstances.bears(*whom, name) == Some(*is_borne)
            }
            Self::Wins(_) => false,
            Self::Unread(words) => {
                own_condition.is_some_and(|condition| has_note(condition, words))
            }
            Self::Is(quantity) => circumstances.value(quantity)? != 0,
            Self::Compare(comparison) => comparison.holds(circumstances)?,
            Self::Not(inner) => !inner.holds(circumstances)?,
            Self::All(parts) => all_hold(parts, circumstances)?,
            Self::Any(parts) => any_holds(parts, circumstances)?,
        })
    }

    /// All that it looks up, from left to right.
    pub fn quantities(&self) -> Vec<Quantity> {
        match self {
            Self::Attack(_) | Self::Wins(_) | Self::Unread(_) => Vec::new(),
            Self::AtMost(name, _) | Self::AtLeast(name, _) => {
                vec![Quantity::Number { whom: Whom::User, name: name.clone() }]
            }
            Self::Status { whom, name, .. } => {
                vec![Quantity::Bears { whom: *whom, effect: name.clone() }]
            }
            Self::Is(quantity) => vec![quantity.clone()],
            Self::Compare(comparison) => {
                [&comparison.left.quantities[..], &comparison.right.quantities].concat()
            }
            Self::Not(inner) => inner.quantities(),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::quantities).collect()
            }
        }
    }

    pub fn asks_about_the_target(&self) -> bool {
        self.quantities().iter().any(Quantity::is_the_targets)
    }

    /// The requirement in words.
    pub fn told(&self) -> Value {
        let list_of = |parts: &[Self]| Value::list(parts.iter().map(Self::told));
        let gloss = match self {
            Self::Attack(kind) => AbilityPhrase::AttackIs(kind.clone()),
            Self::AtMost(track, bound) => {
                AbilityPhrase::Bound { track: track.clone(), is_low: true, bound: *bound }
            }
            Self::AtLeast(track, bound) => {
                AbilityPhrase::Bound { track: track.clone(), is_low: false, bound: *bound }
            }
            Self::Status { whom, name, is_borne } => AbilityPhrase::Has {
                is_the_target: *whom == Whom::Target,
                is: *is_borne,
                status: name.clone(),
            },
            Self::Wins(defence) => AbilityPhrase::Wins(defence.clone()),
            Self::Unread(words) => return Phrase::Quoted(words.as_str().into()).into(),
            // Only a game file has these, and it has words of its own for them.
            Self::Is(_) => return Value::default(),
            Self::Compare(comparison) => AbilityPhrase::Compares {
                left: comparison.left.text.clone(),
                sign: comparison.sign.into(),
                right: comparison.right.text.clone(),
            },
            Self::Not(inner) => AbilityPhrase::Not(inner.told()),
            Self::All(parts) => return list_of(parts),
            Self::Any(parts) => return Phrase::OneOf(list_of(parts)).into(),
        };
        gloss.into()
    }
}

/// Stops at the first part that fails, so that `Might != 0 and 1 / Might > 0` is safe.
fn all_hold(parts: &[Requirement], circumstances: &dyn Circumstances) -> Result<bool, DiceError> {
    for part in parts {
        if !part.holds(circumstances)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Stops at the first part that holds.
fn any_holds(parts: &[Requirement], circumstances: &dyn Circumstances) -> Result<bool, DiceError> {
    for part in parts {
        if part.holds(circumstances)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_note(condition: &Condition, words: &Typed) -> bool {
    condition.effects.iter().any(|effect| match &effect.kind {
        EffectKind::Note(note) => same_name(note.text.as_str(), words.as_str()),
        _ => false,
    })
}

impl Comparison {
    fn holds(&self, circumstances: &dyn Circumstances) -> Result<bool, DiceError> {
        let left = self.left.number(circumstances)?;
        let right = self.right.number(circumstances)?;
        Ok(match self.sign {
            Sign::Less => left < right,
            Sign::AtMost => left <= right,
            Sign::Equal => left == right,
            Sign::Unequal => left != right,
            Sign::AtLeast => left >= right,
            Sign::More => left > right,
        })
    }
}
