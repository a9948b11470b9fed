//! What goes out: posts and their prompts, edits, boards, and the log as files.
//!
//! A `post` is made from log entries by `retelling`, ends with a `prompt` and its `controls`, is cut
//! to size by `pages`, and is handed over through the `outbox`. `edits` and `board` keep what has been
//! posted up to date. `transcript` and `book` are the files.

pub mod board;
pub mod book;
mod chunks;
pub mod controls;
mod discord_markup;
pub mod edition;
pub mod edits;
pub mod logged_post;
pub mod outbox;
pub mod pages;
pub mod post;
pub mod prompt;
pub mod retelling;
pub mod transcript;
