//! CSV as a spreadsheet saves it: a row for each character, and a column for each statistic.

mod guard;
mod header;
mod read;
mod records;
mod write;

pub use self::read::read;
pub use self::write::write;
