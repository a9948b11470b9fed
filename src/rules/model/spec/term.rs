use std::borrow::Cow;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::rules::model::Result;
use crate::text::{Escaped, Miss, Name, Typed, is_a_slip_for, pick_word};

/// One of a game's own words (an action, aim, statistic, track or outcome) in the neutral form
/// that the engine stores and shows. Each game turns it back into its own enum.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display,
)]
#[display("{}", Escaped(_0))]
pub struct Term(Cow<'static, str>);

impl Term {
    pub const fn fixed(word: &'static str) -> Self {
        Self(Cow::Borrowed(word))
    }

    /// A word of the players' own, such as a weapon's name.
    pub fn named(name: &Name) -> Self {
        Self::from(name.as_str())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Picks by abbreviation (`S`, `[S]`) or else by name.
    pub fn find<'a>(
        what: &'static str,
        typed: &Typed,
        terms: impl IntoIterator<Item = (&'a Self, Option<&'a str>)>,
    ) -> Result<&'a Self, Miss> {
        let terms: Vec<_> = terms.into_iter().collect();
        let bare = Typed::from(typed.as_str().replace(['[', ']'], ""));
        let abbreviates = |short: &str| short.eq_ignore_ascii_case(bare.as_str());
        let by_name = || terms.iter().map(|(term, _)| *term);
        match terms.iter().find(|(_, short)| short.is_some_and(abbreviates)) {
            Some((term, _)) => Ok(term),
            None => pick_word(what, typed, by_name(), |term| term.as_str())
                .or_else(|_| pick_word(what, &bare, by_name(), |term| term.as_str())),
        }
    }

    pub fn read<V: Vocabulary>(&self) -> Option<V> {
        V::VARIANTS.iter().copied().find(|&word| self.is(word))
    }

    pub fn is(&self, word: impl Vocabulary) -> bool {
        self.as_str() == word.into()
    }

    /// Where any name will do, one that is neither known nor a slip for one stands for itself.
    pub fn find_or_coin<'a>(
        what: &'static str,
        typed: &Typed,
        terms: impl Iterator<Item = (&'a Self, Option<&'a str>)> + Clone,
        any_will_do: bool,
    ) -> Result<Self> {
        let is_a_slip =
            || terms.clone().any(|(term, _)| is_a_slip_for(typed.as_str(), term.as_str()));
        match Self::find(what, typed, terms.clone()) {
            Err(miss) if any_will_do && !miss.is_ambiguous() && !is_a_slip() => {
                Ok(Self::named(&Name::new(typed)?))
            }
            found => Ok(found?.clone()),
        }
    }
}

impl<T: AsRef<str>> From<T> for Term {
    fn from(word: T) -> Self {
        Self(Cow::Owned(word.as_ref().to_owned()))
    }
}

impl From<&Self> for Term {
    fn from(word: &Self) -> Self {
        word.clone()
    }
}

/// An enum of a game's words. Their spelling is stored, so it must not change.
pub trait Vocabulary: Copy + Into<&'static str> + VariantArray {
    fn term(self) -> Term {
        Term::fixed(self.into())
    }

    fn terms() -> Vec<Term> {
        Self::VARIANTS.iter().map(|word| word.term()).collect()
    }
}

impl<V: Copy + Into<&'static str> + VariantArray> Vocabulary for V {}

/// Declares a [`Vocabulary`]. A word is spelled as its variant unless it says otherwise.
macro_rules! vocabulary {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$doc:meta])* $word:ident $(= $spelling:literal)?),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(strum::IntoStaticStr, strum::VariantArray, strum::Display)]
                $vis enum $name { $($(#[$doc])* $(#[strum(serialize = $spelling)])? $word),+ }

        impl From<$name> for $crate::rules::model::Term {
            fn from(word: $name) -> Self {
                Self::fixed(word.into())
            }
        }

        impl From<$name> for $crate::rules::model::Value {
            fn from(word: $name) -> Self {
                Self::Word(word.into())
            }
        }

    };
}
pub(crate) use vocabulary;
