//! What goes out: posts, prompts, refusals, boards and files.

pub mod board;
pub mod book;
pub mod edition;
pub mod pages;
pub mod post;
pub mod prompt;
pub mod reading;
pub mod retelling;
pub mod transcript;
