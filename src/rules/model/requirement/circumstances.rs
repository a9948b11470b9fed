//! What a requirement or a formula is checked against.

use super::Requirement;
use crate::dice::DiceError;
use crate::rules::model::ability::{Lexicon, Whom};
use crate::rules::model::character::Condition;
use crate::rules::model::fact::Result;
use crate::rules::model::formula::Quantity;
use crate::rules::model::spec::{Spec, Term};

/// Answers all that a requirement or a formula can ask.
pub trait Circumstances {
    fn value(&self, quantity: &Quantity) -> Result<i64, DiceError>;

    /// `None` for a target who is not yet known.
    fn condition_of(&self, whom: Whom) -> Option<&Condition>;

    /// Whether a character has a status. `None` for a target who is not yet known.
    fn bears(&self, whom: Whom, status: &Term) -> Option<bool>;

    /// Whether an attack is being answered, and is of this kind.
    fn attack_is(&self, _kind: &Term) -> bool {
        false
    }
}

/// The circumstances of a standing order or an ability, which ask only how a character and their
/// target are doing.
pub struct CharacterCircumstances<'a> {
    pub lexicon: &'a Lexicon,
    pub own: &'a Condition,
    pub target: Option<&'a Condition>,
    /// The kinds of the attack that is being answered, if one is.
    pub attack_kinds: &'a [Term],
}

impl<'a> CharacterCircumstances<'a> {
    pub fn new(spec: &'a Spec, own: &'a Condition, target: Option<&'a Condition>) -> Self {
        Self { lexicon: &spec.lexicon, own, target, attack_kinds: &[] }
    }

    /// A requirement that cannot be worked out is not met.
    pub fn satisfy(&self, requirement: &Requirement) -> bool {
        requirement.holds(self) == Ok(true)
    }
}

impl Circumstances for CharacterCircumstances<'_> {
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
