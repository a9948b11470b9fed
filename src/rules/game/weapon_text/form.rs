//! What one game's weapons can have. Every spelling in a form is folded.

use std::ops::RangeInclusive;

use crate::rules::game::lexeme::{Lexeme, Punctuation};
use crate::rules::model::fact::Result;
use crate::rules::model::spec::{StatSpec, Term};
use crate::text::{Typed, fold};

/// A game's words, numbers and dice. It fills in only the kinds that it has.
#[derive(Debug, Default)]
pub struct WeaponForm {
    pub words: Vec<WordField>,
    /// `2 Minor` or `reload 2`. The start of a count's name will do, and its name alone means 1.
    pub counts: Vec<StatSpec>,
    pub numbers: Vec<NumberField>,
    pub named_numbers: Vec<NamedNumberField>,
    pub dice: Option<DiceField>,
    pub formulas: Vec<FormulaField>,
    pub labels: Vec<LabelField>,
    pub exclusive_groups: Vec<ExclusiveGroup>,

    pub punctuation: Punctuation,
    /// Text that is replaced before a part is read: what is typed, and what is meant.
    pub respellings: &'static [(&'static str, &'static str)],
    /// Words that mean nothing among properties, though a label alone can have them in its name.
    pub padding: &'static [&'static str],
    /// Words that mean nothing anywhere.
    pub ignored_words: &'static [&'static str],
}

/// `melee` or `Agility`: a word that a weapon has or has not.
#[derive(Debug)]
pub struct WordField {
    pub term: Term,
    /// Besides the term's own spelling.
    pub synonyms: &'static [&'static str],
    /// It stands for the word only where no number follows: `P` is Power, and `p1` is Piercing.
    pub abbreviation: Option<&'static str>,
}

/// `MC 17` or `-1 accuracy`: a number that needs both its value and a whole name.
#[derive(Debug)]
pub struct NumberField {
    pub spec: StatSpec,
    pub spellings: &'static [&'static str],
}

/// `Fire affinity +2`: a number under any name that ends in a certain word.
#[derive(Debug)]
pub struct NamedNumberField {
    pub last_word: &'static str,
    /// What the number is stored under, given the name before `last_word`.
    pub key: fn(&Term) -> Term,
    pub range: RangeInclusive<i32>,
}

/// `2d6+1d4+1`: plain dice, which are stored as numbers. The first dice are `count` and `sides`.
/// Any that are added to those are stored as a count under their size, such as `d4`.
#[derive(Debug)]
pub struct DiceField {
    pub count: StatSpec,
    pub sides: StatSpec,
    pub bonus: StatSpec,
}

/// `damage 2d6kh1 + 2`: a value that is all the rest of its part, and is stored as it was typed.
#[derive(Debug)]
pub struct FormulaField {
    pub name: Term,
    /// For a value that is a plain whole number.
    pub range: RangeInclusive<i32>,
    /// Whether any other value will do.
    pub accepts: fn(&str) -> bool,
}

/// `Element: Fire`: a name of the players' own, which is stored as a word after `prefix`.
#[derive(Debug)]
pub struct LabelField {
    /// What a refusal calls it.
    pub what: &'static str,
    pub prefix: &'static str,
    /// The word that is typed before the name.
    pub heading: &'static str,
    /// One of the form's words that also marks the name beside it, as in `Fire spell`.
    pub marked_by: Option<Term>,
    /// For a label that can have nearly any name when it has a part to itself.
    pub read_name_alone: Option<NameReader>,
}

/// Gives the name that some words stand for, or `None` if they say that there is none.
pub type NameReader = fn(&[Lexeme]) -> Result<Option<Term>>;

/// Words and numbers of which a weapon can have only one.
#[derive(Debug)]
pub struct ExclusiveGroup {
    /// What a refusal calls it.
    pub what: &'static str,
    pub members: Vec<Term>,
}

impl WordField {
    pub fn new(term: Term) -> Self {
        Self { term, synonyms: &[], abbreviation: None }
    }

    /// A term of several words is typed as one.
    fn is_spelled_by(&self, lexeme: &Lexeme) -> bool {
        let spelling = fold(self.term.as_str()).replace(' ', "");
        lexeme.is(&spelling) || lexeme.is_any_of(self.synonyms)
    }

    fn is_abbreviated_by(&self, lexeme: &Lexeme) -> bool {
        self.abbreviation.is_some_and(|abbreviation| lexeme.is(&fold(abbreviation)))
    }
}

impl WeaponForm {
    pub(super) fn word_spelled(&self, lexeme: &Lexeme) -> Option<&Term> {
        let field = self.words.iter().find(|field| field.is_spelled_by(lexeme))?;
        Some(&field.term)
    }

    pub(super) fn word_abbreviated(&self, lexeme: &Lexeme) -> Option<&Term> {
        let field = self.words.iter().find(|field| field.is_abbreviated_by(lexeme))?;
        Some(&field.term)
    }

    pub(super) fn count_called(&self, lexeme: &Lexeme) -> Option<&StatSpec> {
        let name = StatSpec::find(&self.counts, &Typed::from(lexeme.word()?)).ok()?;
        self.counts.iter().find(|spec| spec.name == *name)
    }

    pub(super) fn number_or_count_called(&self, lexeme: &Lexeme) -> Option<&StatSpec> {
        match self.numbers.iter().find(|field| lexeme.is_any_of(field.spellings)) {
            Some(field) => Some(&field.spec),
            None => self.count_called(lexeme),
        }
    }

    pub(super) fn named_number_ending_in(&self, lexeme: &Lexeme) -> Option<&NamedNumberField> {
        self.named_numbers.iter().find(|field| lexeme.is(field.last_word))
    }

    pub(super) fn label_headed_by(&self, lexeme: &Lexeme) -> Option<&LabelField> {
        self.labels.iter().find(|field| lexeme.is(field.heading))
    }

    pub(super) fn label_marked_by(&self, word: &Term) -> Option<&LabelField> {
        self.labels.iter().find(|field| field.marked_by.as_ref() == Some(word))
    }

    /// Whether a lexeme is a word that means nothing to the form, and so can be part of a name.
    /// `d` is kept for dice.
    pub(super) fn is_free_word(&self, lexeme: &Lexeme) -> bool {
        lexeme.word().is_some()
            && !lexeme.is("d")
            && self.word_spelled(lexeme).is_none()
            && self.number_or_count_called(lexeme).is_none()
            && self.named_number_ending_in(lexeme).is_none()
            && self.label_headed_by(lexeme).is_none()
    }
}
