//! What goes out: posts and their prompts, edits, boards, and the log as files.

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
