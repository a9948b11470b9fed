//! From format 1 to format 2, in which characters are known by ids and not by their names.
//!
//! Users' words also gain their author, and the bot's own finished text is marked as such.

mod actions;
mod people;
mod rows;
mod state;
#[cfg(test)]
mod tests;

use serde_json::Value;
use sqlx::{FromRow, query};

pub use self::people::People;
pub use self::rows::upgrade;
use crate::store::{Result, Tx};

/// A table's record, and its server's saved characters. Of namesakes, those whose owners have
/// played in the channel come first.
const PEOPLE_OF_A_CHANNEL: &str = "
    SELECT (SELECT record FROM tables WHERE channel = ?1) AS record,
        (SELECT json_group_array(json_object('id', id, 'name', name, 'owner', owner))
         FROM (SELECT * FROM characters WHERE server = (SELECT server FROM tables WHERE channel = ?1)
               ORDER BY owner NOT IN (SELECT user FROM log WHERE channel = ?1), npc, id)
        ) AS saved_characters";

/// A record whose one GM is the character's owner, so that the words in its orders become theirs.
const PEOPLE_OF_A_CHARACTER: &str = "
    SELECT (SELECT json_object('gms', json_array(owner)) FROM characters WHERE id = ?) AS record,
        '[]' AS saved_characters";

/// Both are JSON.
#[derive(FromRow)]
struct PeopleRow {
    record: Option<Vec<u8>>,
    saved_characters: Vec<u8>,
}

impl Tx<'_> {
    /// Those whom a row may name, found by the first column of its key and that column's value.
    pub(super) fn people(&mut self, key_column: &str, key: i64) -> Result<People> {
        let sql = match key_column {
            "channel" => PEOPLE_OF_A_CHANNEL,
            "character" => PEOPLE_OF_A_CHARACTER,
            _ => return Ok(People::default()),
        };
        let row: PeopleRow = self.one(query(sql).bind(key))?;
        let record = parsed_or_null(&row.record.unwrap_or_default());
        Ok(People::of(&record, &parsed_or_null(&row.saved_characters)))
    }
}

fn parsed_or_null(json: &[u8]) -> Value {
    serde_json::from_slice(json).unwrap_or_default()
}
