//! Text that people type, and how it is matched and shown.
//!
//! Messages are Markdown. Every type here that holds a user's text escapes it in `Display`, so it
//! cannot become markup by accident. `as_str` gives the raw text, for places that show no Markdown,
//! such as buttons and suggestions. Only what a character says or does keeps its Markdown.

mod authored;
mod english;
mod folding;
mod inline_rolls;
mod lists;
mod markdown;
mod name;
mod picking;
mod spoilers;
mod typed;
mod typos;

pub use authored::Authored;
pub use english::{Minus, counted, excerpt, listed, listed_or, plural, signed};
pub use folding::{fold, look_alike, plain_sign, same_name};
pub use inline_rolls::{inline_rolls, with_results};
pub use lists::{list_items, pick_many};
pub use markdown::{Escaped, in_a_code_block, is_a_direction_override, unmasked};
pub use name::Name;
pub use picking::{PickError, pick, pick_word};
pub use spoilers::{as_spoilers, excerpt_without_spoilers, quoted, spoilered_rolls};
pub use typed::{AbilityText, TextError, Typed};
pub use typos::{closest, is_a_typo_for};
