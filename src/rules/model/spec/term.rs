//! A game's own words, in the one form that the engine stores.
//!
//! A game written in Rust declares its words as enums, with [`vocabulary!`]. It hands them to the
//! engine as [`Term`]s, and turns them back with [`Term::read`].

use std::borrow::Cow;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::rules::model::fact::Result;
use crate::text::{Escaped, Name, PickError, Typed, is_a_typo_for, pick_word};

/// One of a game's own words: an action, an aim, a statistic, a track or an outcome.
/// It is displayed with its Markdown escaped, since it may be a user's.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display,
)]
#[display("{}", Escaped(_0))]
pub struct Term(Cow<'static, str>);

impl Term {
    /// A word that is written in the code.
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

    /// The word of vocabulary `V` that is spelled this way, if there is one.
    pub fn read<V: Vocabulary>(&self) -> Option<V> {
        V::VARIANTS.iter().copied().find(|&word| self.is(word))
    }

    pub fn is(&self, word: impl Vocabulary) -> bool {
        self.as_str() == word.into()
    }

    /// Picks a term by its abbreviation (`S`, `[S]`), or else by its name. `spellings` has each
    /// term with its abbreviation, and `noun` is what an error calls them.
    pub fn find<'a>(
        noun: &'static str,
        typed: &Typed,
        spellings: impl IntoIterator<Item = (&'a Self, Option<&'a str>)>,
    ) -> Result<&'a Self, PickError> {
        let unbracketed = Typed::from(typed.as_str().replace(['[', ']'], ""));
        let mut terms = Vec::new();
        for (term, abbreviation) in spellings {
            if abbreviation.is_some_and(|short| short.eq_ignore_ascii_case(unbracketed.as_str())) {
                return Ok(term);
            }
            terms.push(term);
        }

        let by_name = |name| pick_word(noun, name, terms.iter().copied(), |term| term.as_str());
        by_name(typed).or_else(|_| by_name(&unbracketed))
    }

    /// As [`Self::find`]. But if `any_name_will_do`, a name that is neither known nor a typo for a
    /// known one becomes a new term.
    pub fn find_or_coin<'a>(
        noun: &'static str,
        typed: &Typed,
        mut spellings: impl Iterator<Item = (&'a Self, Option<&'a str>)> + Clone,
        any_name_will_do: bool,
    ) -> Result<Self> {
        let miss = match Self::find(noun, typed, spellings.clone()) {
            Ok(term) => return Ok(term.clone()),
            Err(miss) => miss,
        };
        if !any_name_will_do || miss.is_ambiguous() {
            return Err(miss.into());
        }
        let is_a_typo = spellings.any(|(term, _)| is_a_typo_for(typed.as_str(), term.as_str()));
        if is_a_typo {
            return Err(miss.into());
        }
        Ok(Self::named(&Name::new(typed)?))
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

    /// Every word, in the order of the enum.
    fn terms() -> Vec<Term> {
        Self::VARIANTS.iter().map(|word| word.term()).collect()
    }
}

impl<V: Copy + Into<&'static str> + VariantArray> Vocabulary for V {}

/// Declares a [`Vocabulary`]. A word is spelled as its variant, unless `= "spelling"` follows it.
macro_rules! vocabulary {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {
            $($(#[$doc:meta])* $word:ident $(= $spelling:literal)?),+ $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(strum::IntoStaticStr, strum::VariantArray, strum::Display)]
        $vis enum $name {
            $($(#[$doc])* $(#[strum(serialize = $spelling)])? $word),+
        }

        impl From<$name> for $crate::rules::model::spec::Term {
            fn from(word: $name) -> Self {
                Self::fixed(word.into())
            }
        }

        impl From<$name> for $crate::rules::model::fact::Value {
            fn from(word: $name) -> Self {
                Self::Word(word.into())
            }
        }
    };
}
pub(crate) use vocabulary;
