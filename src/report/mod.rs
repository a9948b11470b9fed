//! Facts into words. It gives Markdown, in which users' text is escaped, or plain text for the
//! places that show none.
//!
//! Each sentence is a line of a page in `wording/`, under the name of an enum's variant. The rules
//! and the games declare their own enums, and the table's are in `messages`. `writer` fills a line
//! in, and the other files put lines together: `story` for a turn, `summary` for its end, `fact`
//! for one entry in full.

mod action;
mod action_line;
mod effect;
mod fact;
mod game_file;
pub mod html;
mod landing;
pub mod messages;
mod odds;
mod orders;
mod passage;
mod performance;
mod performance_result;
mod story;
mod summary;
mod template;
#[cfg(test)]
mod tests;
mod throw;
mod validity;
mod value;
mod wording;
mod writer;

pub use effect::label;
pub use fact::fact;
pub use game_file::odds_of_each_roll;
pub use odds::{Chart, charts};
pub use orders::orders;
pub use passage::{Medium, Passage};
pub use story::{story, story_in};
pub use summary::{Panel, SummaryText, panel, picture, summary};
pub use wording::about_setting;
pub use writer::{markdown, plain};
