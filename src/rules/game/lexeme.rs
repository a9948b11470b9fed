//! Typed text, cut into parts and then into words and numbers.
//!
//! Words keep their case, because some are names of the players' own.

use unicode_normalization::UnicodeNormalization;
use winnow::Parser;
use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, preceded, repeat, separated, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};

use crate::rules::model::fact::Result;
use crate::rules::model::spec::Term;
use crate::text::{Name, Typed, fold, plain_sign};

/// A word, a number or a star.
#[derive(Clone, Debug, PartialEq)]
pub enum Lexeme {
    Word(String),
    Unsigned(i32),
    /// A number that was typed with its `+` or `-`.
    Signed(i32),
    Star,
}

/// What the marks between words and numbers mean in one game's text.
#[derive(Debug)]
pub struct Punctuation {
    /// Each of these ends a part.
    pub separators: &'static [char],
    /// Each of these is as good as a space.
    pub gaps: &'static str,
    /// Where numbers have no signs, a dash belongs to the word beside it, and `reload-2` is 2.
    pub has_signed_numbers: bool,
}

impl Default for Punctuation {
    fn default() -> Self {
        Self { separators: &[',', ';'], gaps: ":=[]().", has_signed_numbers: false }
    }
}

impl Lexeme {
    pub fn number(&self) -> Option<i32> {
        match self {
            Self::Unsigned(number) | Self::Signed(number) => Some(*number),
            Self::Word(_) | Self::Star => None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn is(&self, folded_word: &str) -> bool {
        self.is_any_of(&[folded_word])
    }

    pub fn is_any_of(&self, folded_words: &[&str]) -> bool {
        self.word().is_some_and(|word| folded_words.contains(&fold(word).as_str()))
    }
}

impl Punctuation {
    /// What stands between the separators, where anything does.
    pub fn parts(&self, text: &str) -> Vec<Typed> {
        let parts = text.split(self.separators).map(Typed::from);
        parts.filter(|part| !part.as_str().is_empty()).collect()
    }

    /// `None` if the part has anything but lexemes and gaps in it.
    pub fn lexemes(&self, part: &str) -> Option<Vec<Lexeme>> {
        let text: String = part.trim_end_matches('.').nfc().map(plain_sign).collect();
        let gap = || take_while(0.., |c: char| c.is_whitespace() || self.gaps.contains(c));
        let lexeme = if self.has_signed_numbers { lexeme_with_signs } else { lexeme_without_signs };
        preceded(gap(), repeat(0.., terminated(lexeme, gap()))).parse(text.as_str()).ok()
    }
}

/// Some words as a name of the players' own, with a capital.
pub fn capitalised_name<'a>(words: impl IntoIterator<Item = &'a Lexeme>) -> Result<Term> {
    let words: Vec<&str> = words.into_iter().filter_map(Lexeme::word).collect();
    let text = words.join(" ");

    let mut letters = text.chars();
    let mut name = String::new();
    if let Some(initial) = letters.next() {
        name.extend(initial.to_uppercase());
    }
    name.extend(letters);
    Ok(Term::named(&Name::new(&name.into())?))
}

type Parsed<T> = winnow::Result<T, EmptyError>;

/// A minus must touch its digits: in `AGI - 2` the dash may be only a separator.
fn lexeme_with_signs(input: &mut &str) -> Parsed<Lexeme> {
    let letters = take_while(1.., char::is_alphabetic);
    let word = separated(1.., letters, one_of(['-', '\'', '’'])).map(|()| ()).take();
    alt((
        word.map(|word: &str| Lexeme::Word(word.to_owned())),
        digits.map(Lexeme::Unsigned),
        preceded(('+', space0), digits).map(Lexeme::Signed),
        preceded('-', digits).map(|size| Lexeme::Signed(-size)),
        '*'.value(Lexeme::Star),
    ))
    .parse_next(input)
}

fn lexeme_without_signs(input: &mut &str) -> Parsed<Lexeme> {
    let word = take_while(1.., |c: char| c.is_alphabetic() || c == '-' || c == '_');
    alt((word.map(|word: &str| Lexeme::Word(word.to_owned())), digits.map(Lexeme::Unsigned)))
        .parse_next(input)
}

/// A number that is too large to hold is read as the largest, and so is refused as out of range.
fn digits(input: &mut &str) -> Parsed<i32> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(i32::MAX)).parse_next(input)
}
