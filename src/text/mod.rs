//! Text that people type, and how it is matched and shown.
//!
//! Messages are Markdown. Every type here that holds a user's text
//! escapes it in `Display`, so it cannot become markup by accident. `as_str` gives the raw text,
//! for places that show no Markdown, such as buttons and suggestions.

mod markdown;
mod matching;
mod prose;
mod typed;

pub use markdown::{
    Escaped, Minus, counted, excerpt, is_an_override, listed, listed_or, plural, signed,
};
pub use matching::{
    Miss, closest, fold, is_a_slip_for, look_alike, pick, pick_many, pick_word, pieces, plain_sign,
    same,
};
pub use prose::{
    behind_bars, inline_rolls, opening, quoted, spoilered_rolls, unmasked, verbatim, with_results,
};
pub use typed::{Authored, Name, Prose, TextError, Typed};
