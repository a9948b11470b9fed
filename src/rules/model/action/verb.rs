//! What kind of action something is.

use serde::{Deserialize, Serialize};

use crate::rules::model::*;

/// Two of these can be spelled alike and still be different things.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[display("{}", self.term())]
pub enum Verb {
    BuiltIn(BuiltIn),
    /// One on the actor's sheet.
    Ability(Term),
    /// One of the game's own.
    #[serde(untagged)]
    Own(Term),
}

vocabulary! {
    /// What the engine itself handles, in any game that offers it.
    #[derive(Serialize, Deserialize)]
    pub enum BuiltIn {
        Pass,
        Waive,
        /// Leads to another action, with a trigger.
        Ready = "Ready Action",
        /// Leads to the ability that `with` names.
        Ability,
        Stance,
    }
}

impl Verb {
    pub const PASS: Self = Self::BuiltIn(BuiltIn::Pass);
    pub const WAIVE: Self = Self::BuiltIn(BuiltIn::Waive);
    pub const READY: Self = Self::BuiltIn(BuiltIn::Ready);
    pub const ABILITY: Self = Self::BuiltIn(BuiltIn::Ability);
    pub const STANCE: Self = Self::BuiltIn(BuiltIn::Stance);

    pub fn as_str(&self) -> &str {
        match self {
            Self::BuiltIn(verb) => verb.into(),
            Self::Ability(name) | Self::Own(name) => name.as_str(),
        }
    }

    pub fn term(&self) -> Term {
        self.as_str().into()
    }

    pub fn read<V: Vocabulary>(&self) -> Option<V> {
        if let Self::Own(word) = self { word.read() } else { None }
    }

    pub fn is(&self, word: impl Vocabulary) -> bool {
        matches!(self, Self::Own(own) if own.is(word))
    }

    pub fn ability(&self) -> Option<&Term> {
        if let Self::Ability(name) = self { Some(name) } else { None }
    }
}

impl From<Term> for Verb {
    fn from(word: Term) -> Self {
        Self::Own(word)
    }
}

impl Default for Verb {
    fn default() -> Self {
        Self::PASS
    }
}
