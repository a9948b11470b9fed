//! Rewriting a database of format 1, once, in one transaction. Nothing else knows the old shapes.

mod json;
mod people;
mod rows;
mod state;
#[cfg(test)]
mod tests;

use serde_json::Value;
use sqlx::AssertSqlSafe;

use self::people::People;
use super::damage::{JsonColumn, Types};
use super::{FORMAT, Result, Store, StoreError, Tx};

/// Rows in memory at once. A record can take a megabyte.
const PAGE: usize = 50;

/// What a value of format 1 becomes. `None` if it is not JSON.
pub(super) fn rewritten(table: &str, json: &[u8], people: &People) -> Option<String> {
    let mut value: Value = serde_json::from_slice(json).ok()?;
    rows::upgrade(table, &mut value, people);
    Some(value.to_string())
}

impl Store {
    /// A row that cannot be read is left as it was, and named. A kill leaves them all as they were.
    pub async fn upgrade(&self, types: &Types) -> Result<()> {
        let mut writer = self.writer().await;
        let mut tx = writer.begin().await;
        let query = sqlx::query_scalar::<_, i64>("PRAGMA user_version");
        match query.fetch_one(tx.connection().await?).await? {
            FORMAT => return Ok(()),
            newer @ FORMAT.. => return Err(StoreError::Format(newer)),
            _ => tx.fold_names().await?,
        }
        // Names become ids by a table's record as it was, so the records go last.
        for column in types.columns().iter().rev() {
            tx.upgrade_column(column).await?;
        }
        tx.bundle_everything().await?;
        let done = sqlx::query(AssertSqlSafe(format!("PRAGMA user_version = {FORMAT}")));
        done.execute(tx.connection().await?).await?;
        tx.commit().await
    }
}

impl Tx<'_> {
    async fn upgrade_column(
        &mut self,
        JsonColumn { table, key, name, readable }: &JsonColumn,
    ) -> Result<()> {
        let [first, last] = [key.first(), key.last()].map(|part| part.copied().unwrap_or_default());
        let select = format!(
            "SELECT {first}, {last}, {name} FROM {table} WHERE format = 1 AND ({first}, {last}) > (?, ?)
             ORDER BY {first}, {last} LIMIT {PAGE}"
        );
        let update = format!(
            "UPDATE {table} SET format = {FORMAT}, {name} = new.value ->> 2 FROM json_each(?) AS new
             WHERE {table}.{first} = new.value ->> 0 AND {table}.{last} = new.value ->> 1"
        );
        let (mut at, mut people) = ((i64::MIN, i64::MIN), People::default());
        loop {
            let query = sqlx::query_as::<_, (i64, i64, Vec<u8>)>(AssertSqlSafe(select.as_str()));
            let page = query.bind(at.0).bind(at.1).fetch_all(self.connection().await?).await?;
            if page.is_empty() {
                return Ok(());
            }
            if at.0 == i64::MIN {
                tracing::info!(table, "upgrading what is stored to format {FORMAT}");
            }
            let mut rows = Vec::new();
            for (a, b, json) in page {
                if a != at.0 {
                    people = self.people(first, a).await?;
                }
                at = (a, b);
                match rewritten(table, &json, &people)
                    .filter(|new| readable.reads(FORMAT, new.as_bytes()))
                {
                    Some(new) => rows.push((a, b, new)),
                    None => {
                        tracing::error!(table, key = ?at, "a row cannot be read, and is set aside")
                    }
                }
            }
            let query = sqlx::query(AssertSqlSafe(update.as_str())).bind(super::encode(&rows)?);
            query.execute(self.connection().await?).await?;
        }
    }

    /// Those whom a row may name, by the first part of its key. Of namesakes, those whose owners
    /// have played in the channel come first.
    async fn people(&mut self, key: &str, id: i64) -> Result<People> {
        let query = match key {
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
        let query = sqlx::query_as::<_, (Option<Vec<u8>>, Vec<u8>)>(query).bind(id);
        let (record, saved) = query.fetch_one(self.connection().await?).await?;
        let [record, saved] = [record.unwrap_or_default(), saved]
            .map(|it| serde_json::from_slice(&it).unwrap_or_default());
        Ok(People::of(&record, &saved))
    }
}
