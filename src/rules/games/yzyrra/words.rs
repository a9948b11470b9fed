//! Typed text as words and numbers. Skills and effects take any name, so the words keep their case.

use unicode_normalization::UnicodeNormalization;
use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, preceded, repeat, separated, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};
use winnow::{Parser, Result as Parsed};

use crate::rules::game::prelude::*;
use crate::text::plain_sign;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    Number(i32),
    /// A number that was given its sign.
    Signed(i32),
    Star,
}

impl Token {
    pub fn number(&self) -> Option<i32> {
        if let Self::Number(n) | Self::Signed(n) = *self { Some(n) } else { None }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// Whether it is any of these folded words.
    pub fn is(&self, words: &[&str]) -> bool {
        self.word().is_some_and(|word| words.contains(&fold(word).as_str()))
    }
}

/// Each part between commas, with its tokens if it can be read. A minus must touch its digits.
pub fn parts(typed: &Typed) -> impl Iterator<Item = (Typed, Option<Vec<Token>>)> {
    let parts = typed.as_str().split([',', ';', '\n', '|', '/', '·', '，']).map(Typed::from);
    parts.filter(|part| !part.as_str().is_empty()).map(|part| {
        let text: String = part.as_str().trim_end_matches('.').nfc().map(plain_sign).collect();
        let tokens = preceded(gap, repeat(0.., terminated(token, gap))).parse(&text).ok();
        (part, tokens)
    })
}

fn gap(input: &mut &str) -> Parsed<(), EmptyError> {
    take_while(0.., |c: char| c.is_whitespace() || ":=()[]\"“”".contains(c))
        .void()
        .parse_next(input)
}

fn token(input: &mut &str) -> Parsed<Token, EmptyError> {
    let digits = || digit1.map(|digits: &str| digits.parse().unwrap_or(i32::MAX));
    let letters = || take_while(1.., char::is_alphabetic);
    let word = separated::<_, _, (), _, _, _, _>(1.., letters(), one_of(['-', '\'', '’'])).take();
    alt((
        word.map(|word: &str| Token::Word(word.to_owned())),
        '*'.value(Token::Star),
        digits().map(Token::Number),
        preceded(('+', space0), digits()).map(Token::Signed),
        preceded('-', digits()).map(|size| Token::Signed(-size)),
    ))
    .parse_next(input)
}

/// A name of the players' own, with a capital.
pub fn name<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Result<Term> {
    let text = tokens.into_iter().filter_map(Token::word).collect::<Vec<_>>().join(" ");
    let mut letters = text.chars();
    let capital: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    Ok(Term::named(&Name::new(&capital.into())?))
}
