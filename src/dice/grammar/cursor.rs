//! A place in the text that is being read, and the refusals that point at it.

use winnow::Parser;
use winnow::ascii::space0;
use winnow::combinator::{opt, preceded};
use winnow::error::EmptyError;

use crate::dice::DiceError;

/// A copy marks a place to come back to.
#[derive(Clone, Copy)]
pub struct TextCursor<'a> {
    text: &'a str,
    /// The end of `text`, which has yet to be read.
    rest: &'a str,
}

impl<'a> TextCursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// Reads a token, after any spaces. If the token is not next, the cursor stays where it is.
    pub fn take<T>(&mut self, token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        self.take_unspaced(preceded(space0, token))
    }

    /// As [`TextCursor::take`], but it passes over no spaces.
    pub fn take_unspaced<T>(&mut self, token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(token).parse_next(&mut self.rest).ok().flatten()
    }

    /// Passes over a mark, and says whether it was there.
    pub fn skip(&mut self, mark: char) -> bool {
        self.take(mark).is_some()
    }

    /// Passes over a word that was found at the start of [`TextCursor::rest`].
    pub fn skip_word(&mut self, word: &str) {
        self.rest = self.rest().strip_prefix(word).unwrap_or(self.rest);
    }

    pub fn is_next<T>(&self, mut token: impl Parser<&'a str, T, EmptyError>) -> bool {
        token.parse_peek(self.rest()).is_ok()
    }

    /// What has yet to be read, without the spaces before it.
    pub fn rest(&self) -> &'a str {
        self.rest.trim_start()
    }

    /// All that comes before [`TextCursor::rest`].
    pub fn already_read(&self) -> &'a str {
        self.text.strip_suffix(self.rest()).unwrap_or_default()
    }

    pub fn next_word(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// The place of the next word, in characters from 1.
    pub fn position(&self) -> usize {
        self.already_read().chars().count() + 1
    }

    pub fn expect_end(&self) -> Result<(), DiceError> {
        if self.is_at_end() { Ok(()) } else { Err(self.refusal("")) }
    }

    /// Says that the next word cannot be read, or that the text stops short.
    pub fn refusal(&self, advice: &'static str) -> DiceError {
        let position = self.position();
        match self.next_word() {
            Some(word) => {
                DiceError::Unreadable { position, found: word.into(), advice: advice.into() }
            }
            None => DiceError::Unfinished { position, advice },
        }
    }
}
