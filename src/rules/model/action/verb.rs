//! What kind of action something is.

use serde::{Deserialize, Serialize};

use crate::rules::model::spec::{Term, Vocabulary, vocabulary};

/// What kind of action something is: Attack, Pass, the use of an ability. Two verbs can be spelled
/// alike and still be different things, as when an ability is called "Pass".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[display("{}", self.term())]
pub enum Verb {
    BuiltIn(BuiltIn),
    /// An ability on the actor's sheet.
    Ability(Term),
    /// One of the game's own actions.
    #[serde(untagged)]
    Own(Term),
}

vocabulary! {
    /// A verb that the engine itself handles, in any game that offers it.
    #[derive(Serialize, Deserialize)]
    pub enum BuiltIn {
        /// Does nothing, or nothing more, in a turn.
        Pass,
        /// Makes no defence.
        Waive,
        /// Leads to another action, with a trigger.
        Ready = "Ready Action",
        /// Leads to the ability that `with` names.
        Ability,
        /// Takes up one of the game's stances.
        Stance,
        /// Does something that is made up on the spot, perhaps with an ability's text as `with`.
        Improvise,
    }
}

impl Verb {
    pub const PASS: Self = Self::BuiltIn(BuiltIn::Pass);
    /// What a game that is asked about it calls a roll outside the turns. Nobody declares it.
    pub const CHECK: Self = Self::Own(Term::fixed("Roll outside the turns"));
    pub const WAIVE: Self = Self::BuiltIn(BuiltIn::Waive);
    pub const READY: Self = Self::BuiltIn(BuiltIn::Ready);
    pub const ABILITY: Self = Self::BuiltIn(BuiltIn::Ability);
    pub const STANCE: Self = Self::BuiltIn(BuiltIn::Stance);
    pub const IMPROVISE: Self = Self::BuiltIn(BuiltIn::Improvise);

    pub fn as_str(&self) -> &str {
        match self {
            Self::BuiltIn(verb) => verb.into(),
            Self::Ability(name) | Self::Own(name) => name.as_str(),
        }
    }

    pub fn term(&self) -> Term {
        self.as_str().into()
    }

    /// Which of the game's own actions it is. No ability is one, whatever it is called.
    pub fn read<V: Vocabulary>(&self) -> Option<V> {
        if let Self::Own(term) = self { term.read() } else { None }
    }

    /// Whether it is this action of the game's own.
    pub fn is(&self, word: impl Vocabulary) -> bool {
        matches!(self, Self::Own(term) if term.is(word))
    }

    /// Whether it is an ability of the sheet's, or one that is improvised.
    pub fn is_an_ability(&self) -> bool {
        matches!(self, Self::Ability(_) | Self::BuiltIn(BuiltIn::Improvise))
    }

    /// The name of the ability that it is, if it is one.
    pub fn ability(&self) -> Option<&Term> {
        if let Self::Ability(name) = self { Some(name) } else { None }
    }
}

impl From<Term> for Verb {
    fn from(term: Term) -> Self {
        Self::Own(term)
    }
}

impl Default for Verb {
    fn default() -> Self {
        Self::PASS
    }
}
