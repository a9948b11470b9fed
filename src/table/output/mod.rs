//! What goes out: posts, prompts, refusals, boards and files.

pub mod board;
pub mod book;
pub mod denial;
pub mod edition;
pub mod game_denial;
pub mod limit;
pub mod pages;
pub mod post;
pub mod prompt;
pub mod reading;
pub mod retelling;
pub mod transcript;
