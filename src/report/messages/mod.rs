//! What a table can say, beside what the rules do. The words for each are in `report/wording`.

pub mod news;
