//! Rewriting a database of format 1, once, in one transaction. Nothing else knows the old shapes.

mod json;
mod people;
mod rows;
mod state;
#[cfg(test)]
mod tests;

use serde_json::Value;
use sqlx::{AssertSqlSafe, query};

use self::people::People;
use super::damage::{JsonColumn, Types};
use super::{FORMAT, Result, StoreError, Tx};

/// Rows in memory at once. A record can take a megabyte.
const PAGE: usize = 50;

/// What a value of format 1 becomes. `None` if it is not JSON.
pub(super) fn rewritten(table: &str, json: &[u8], people: &People) -> Option<String> {
    let mut value: Value = serde_json::from_slice(json).ok()?;
    rows::upgrade(table, &mut value, people);
    Some(value.to_string())
}

impl Tx<'_> {
    /// A row that cannot be read is left as it was, and named. A kill leaves them all as they were.
    pub fn upgrade(&mut self, types: &Types) -> Result<()> {
        match self.one::<(i64,)>(query("PRAGMA user_version"))?.0 {
            FORMAT => return Ok(()),
            newer @ FORMAT.. => return Err(StoreError::Format(newer)),
            _ => self.fold_names()?,
        }
        // Names become ids by a table's record as it was, so the records go last.
        for column in types.columns().iter().rev() {
            self.upgrade_column(column)?;
        }
        self.bundle_everything()?;
        self.run(query(AssertSqlSafe(format!("PRAGMA user_version = {FORMAT}"))))
    }

    fn upgrade_column(
        &mut self,
        JsonColumn { table, key, name, readable }: &JsonColumn,
    ) -> Result<()> {
        let [first, last] = [key.first(), key.last()].map(|part| part.copied().unwrap_or_default());
        let select = format!(
            "SELECT {first}, {last}, {name} FROM {table} WHERE format = 1 AND ({first}, {last}) > (?, ?)
             ORDER BY {first}, {last} LIMIT {PAGE}"
        );
        let update = format!(
            "UPDATE {table} SET format = {FORMAT}, {name} = ? WHERE {first} = ? AND {last} = ?"
        );
        let (mut at, mut people) = ((i64::MIN, i64::MIN), People::default());
        loop {
            let page = self.rows::<(i64, i64, Vec<u8>)>(
                query(AssertSqlSafe(select.as_str())).bind(at.0).bind(at.1),
            )?;
            if page.is_empty() {
                return Ok(());
            }
            if at.0 == i64::MIN {
                tracing::info!(table, "upgrading what is stored to format {FORMAT}");
            }

            for (a, b, json) in page {
                if a != at.0 {
                    people = self.people(first, a)?;
                }
                at = (a, b);
                match rewritten(table, &json, &people)
                    .filter(|new| readable.reads(FORMAT, new.as_bytes()))
                {
                    Some(new) => {
                        self.run(query(AssertSqlSafe(update.as_str())).bind(new).bind(a).bind(b))?
                    }
                    None => {
                        tracing::error!(table, key = ?at, "a row cannot be read, and is set aside")
                    }
                }
            }
        }
    }

    /// Those whom a row may name, by the first part of its key. Of namesakes, those whose owners
    /// have played in the channel come first.
    fn people(&mut self, key: &str, id: i64) -> Result<People> {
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
