//! Facts into words. It gives Markdown, in which users' text is escaped, or plain text for the
//! places that show none.

mod action_line;
mod fact;
mod game_file;
pub mod html;
pub mod messages;
mod odds;
mod orders;
mod performance_result;
mod story;
mod summary;
mod template;
#[cfg(test)]
mod tests;
mod value;
mod wording;
mod writer;

pub use fact::fact;
pub use game_file::odds_of_each_roll;
pub use odds::{Chart, charts};
pub use orders::orders;
pub use story::{Medium, Passage, story, story_in};
pub use summary::{Panel, SummaryText as Document, panel, picture, summary};
pub use value::label;
pub use wording::about_setting;
pub use writer::{markdown, plain};
