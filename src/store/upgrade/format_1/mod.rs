//! From format 1 to format 2, in which characters are known by ids and not by their names.

mod people;
mod rows;
mod state;
#[cfg(test)]
mod tests;

use sqlx::query;

pub use self::people::People;
pub use self::rows::upgrade;
use crate::store::{Result, Tx};

impl Tx<'_> {
    /// Those whom a row may name, by the first part of its key. Of namesakes, those whose owners
    /// have played in the channel come first.
    pub(super) fn people(&mut self, key: &str, id: i64) -> Result<People> {
        let sql = match key {
            "channel" => {
                "SELECT (SELECT record FROM tables WHERE channel = ?1),
                   (SELECT json_group_array(json_object('id', id, 'name', name, 'owner', owner))
                    FROM (SELECT * FROM characters WHERE server = (SELECT server FROM tables WHERE channel = ?1)
                          ORDER BY owner NOT IN (SELECT user FROM log WHERE channel = ?1), npc, id))"
            }
            "character" => {
                "SELECT (SELECT json_object('gms', json_array(owner)) FROM characters WHERE id = ?), '[]'"
            }
            _ => return Ok(People::default()),
        };
        let (record, saved): (Option<Vec<u8>>, Vec<u8>) = self.one(query(sql).bind(id))?;
        let [record, saved] = [record.unwrap_or_default(), saved]
            .map(|it| serde_json::from_slice(&it).unwrap_or_default());
        Ok(People::of(&record, &saved))
    }
}
