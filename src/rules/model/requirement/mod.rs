//! Something that holds or does not: the `if` of a standing order, what an ability needs, and any
//! condition in a game file.

mod typed;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::dice::DiceError;
use crate::rules::model::*;
use crate::text::{Typed, same};

/// An order's are stored. All others are read from their text again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Requirement {
    /// The attack that is being answered is of this kind.
    Attack(Term),
    /// One of the character's own tracks is at most this.
    AtMost(Term, i32),
    AtLeast(Term, i32),
    /// Someone has a status, or does not. Of a target who is not yet known, neither holds.
    #[serde(skip)]
    Status {
        whom: Whom,
        name: Term,
        is_borne: bool,
    },
    /// The character has just won with this defence. That is an event, and so never simply holds.
    #[serde(skip)]
    Wins(Term),
    /// Words that the bot cannot read. They hold while the character has a note in the same words.
    #[serde(skip)]
    Unread(Typed),
    #[serde(skip)]
    DefenceSucceeds,
    #[serde(skip)]
    Compare(Box<Comparison>),
    #[serde(skip)]
    Not(Box<Self>),
    #[serde(skip)]
    All(Vec<Self>),
    #[serde(skip)]
    Any(Vec<Self>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Formula,
    pub sign: Sign,
    pub right: Formula,
}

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

/// What a requirement or a formula can ask about.
pub trait Circumstances {
    fn value(&self, quantity: &Quantity) -> Result<i64, DiceError>;

    /// `None` for a target who is not yet known.
    fn condition_of(&self, whom: Whom) -> Option<&Condition>;

    /// `None` for a target who is not yet known.
    fn bears(&self, whom: Whom, status: &Term) -> Option<bool>;

    fn attack_is(&self, _kind: &Term) -> bool {
        false
    }
}

impl Requirement {
    /// It fails only where a formula does, as by dividing by zero.
    pub fn holds(&self, circumstances: &dyn Circumstances) -> Result<bool, DiceError> {
        let own = circumstances.condition_of(Whom::User);
        let track = |name| own.and_then(|condition| condition.tracks.get(name));
        Ok(match self {
            Self::Attack(kind) => circumstances.attack_is(kind),
            Self::AtMost(name, bound) => track(name).is_some_and(|value| value <= bound),
            Self::AtLeast(name, bound) => track(name).is_some_and(|value| value >= bound),
            Self::Status { whom, name, is_borne } => {
                circumstances.bears(*whom, name) == Some(*is_borne)
            }
            Self::Wins(_) => false,
            Self::Unread(words) => own.is_some_and(|condition| has_note(condition, words)),
            Self::DefenceSucceeds => circumstances.value(&Quantity::DefenceSuccess)? != 0,
            Self::Compare(comparison) => {
                let left = comparison.left.number(circumstances)?;
                let right = comparison.right.number(circumstances)?;
                comparison.sign.allows(left.cmp(&right))
            }
            Self::Not(inner) => !inner.holds(circumstances)?,
            Self::All(parts) => !is_any(parts, false, circumstances)?,
            Self::Any(parts) => is_any(parts, true, circumstances)?,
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
            Self::DefenceSucceeds => vec![Quantity::DefenceSuccess],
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

    pub fn told(&self) -> Value {
        let each = |parts: &[Self]| Value::all(parts.iter().map(Self::told));
        let gloss = match self {
            Self::Attack(kind) => Gloss::AttackIs(kind.clone()),
            Self::AtMost(track, bound) => {
                Gloss::Bound { track: track.clone(), is_low: true, bound: *bound }
            }
            Self::AtLeast(track, bound) => {
                Gloss::Bound { track: track.clone(), is_low: false, bound: *bound }
            }
            Self::Status { whom, name, is_borne } => Gloss::Has {
                is_the_target: *whom == Whom::Target,
                is: *is_borne,
                status: name.clone(),
            },
            Self::Wins(defence) => Gloss::Wins(defence.clone()),
            Self::Unread(words) => return Phrase::Quoted(words.as_str().into()).into(),
            Self::DefenceSucceeds => Gloss::DefenceSucceeds,
            Self::Compare(comparison) => Gloss::Compares {
                left: comparison.left.text.clone(),
                sign: comparison.sign.into(),
                right: comparison.right.text.clone(),
            },
            Self::Not(inner) => Gloss::Not(inner.told()),
            Self::All(parts) => return each(parts),
            Self::Any(parts) => return Phrase::OneOf(each(parts)).into(),
        };
        gloss.into()
    }
}

/// Whether some part comes out as `wanted`. Those after it are not worked out, so that
/// `Might != 0 and 1 / Might > 0` is safe.
fn is_any(
    parts: &[Requirement],
    wanted: bool,
    circumstances: &dyn Circumstances,
) -> Result<bool, DiceError> {
    for part in parts {
        if part.holds(circumstances)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_note(condition: &Condition, words: &Typed) -> bool {
    condition.effects.iter().any(|effect| match &effect.what {
        What::Note(note) => same(note.text.as_str(), words.as_str()),
        _ => false,
    })
}

impl Sign {
    fn allows(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::More => ordering.is_gt(),
        }
    }
}

/// How a character and their target are doing, which is all that an order or an ability asks about.
pub struct Conditions<'a> {
    pub lexicon: &'a Lexicon,
    pub own: &'a Condition,
    pub target: Option<&'a Condition>,
    /// Of the attack that is being answered, if one is.
    pub attack_kinds: &'a [Term],
}

impl<'a> Conditions<'a> {
    pub fn new(spec: &'a Spec, own: &'a Condition, target: Option<&'a Condition>) -> Self {
        Self { lexicon: &spec.lexicon, own, target, attack_kinds: &[] }
    }

    pub fn meet(&self, requirement: &Requirement) -> bool {
        requirement.holds(self) == Ok(true)
    }
}

impl Circumstances for Conditions<'_> {
    /// Tracks are the only numbers that a condition has.
    fn value(&self, quantity: &Quantity) -> Result<i64, DiceError> {
        let Quantity::Number { whom, name } = quantity else { return Ok(0) };
        let track = self.condition_of(*whom).and_then(|condition| condition.tracks.get(name));
        Ok(track.copied().unwrap_or(0).into())
    }

    fn condition_of(&self, whom: Whom) -> Option<&Condition> {
        if whom == Whom::Target { self.target } else { Some(self.own) }
    }

    fn bears(&self, whom: Whom, status: &Term) -> Option<bool> {
        Some(self.lexicon.holds(self.condition_of(whom)?, status))
    }

    fn attack_is(&self, kind: &Term) -> bool {
        self.attack_kinds.contains(kind)
    }
}
