//! What goes out: posts, prompts, refusals, boards and files.

pub mod board;
pub mod book;
pub mod edition;
pub mod logged_post;
pub mod pages;
pub mod post;
pub mod prompt;
pub mod retelling;
pub mod transcript;

pub use self::logged_post as reading;
