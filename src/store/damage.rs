//! Finding the rows that cannot be read, and clearing a table whose record is one.

use serde::de::DeserializeOwned;
use sqlx::{AssertSqlSafe, query};

use super::packing::unpack;
use super::upgrade::rewritten;
use super::{Bytes, FORMAT, LogFilter, Result, Tx, decode};
use crate::ids::{ChannelId, LogNumber, PostNumber, RollNumber, UserId};
use crate::rules::model::{Campaign, Counter, Encounter, Entry, Orders, Sheet};

/// Whether a value of this format can be read.
#[derive(Clone, Copy)]
pub struct Readable(fn(i64, &[u8]) -> bool);

impl Readable {
    const TEXT: Self = Self(|_, bytes| str::from_utf8(bytes).is_ok());

    pub(super) fn reads(self, format: i64, bytes: &[u8]) -> bool {
        self.0(format, bytes)
    }

    pub const fn json<T: DeserializeOwned>() -> Self {
        Self(|format, json| decode::<T>((format, json)).is_ok())
    }
}

/// The stored values whose types belong to the layer above.
pub struct Types {
    pub record: Readable,
    pub step: Readable,
    pub post: Readable,
    pub import: Readable,
}

/// A column of JSON, which has `format` beside it.
pub(super) struct JsonColumn {
    pub table: &'static str,
    pub key: &'static [&'static str],
    pub name: &'static str,
    pub readable: Readable,
}

impl Types {
    pub(super) fn columns(&self) -> [JsonColumn; 10] {
        let column = |table, key, name, readable| JsonColumn { table, key, name, readable };
        [
            column("tables", &["channel"], "record", self.record),
            column("undo", &["channel", "id"], "step", self.step),
            column("outbox", &["channel", "number"], "post", self.post),
            column("imports", &["server", "owner"], "plan", self.import),
            column("log", &["channel", "number"], "entry", Readable::json::<Entry>()),
            column("characters", &["id"], "sheet", Readable::json::<Sheet>()),
            column("campaigns", &["id"], "campaign", Readable::json::<Campaign>()),
            column("campaigns", &["id"], "tracks", Readable::json::<Vec<Counter>>()),
            column("orders", &["character"], "orders", Readable::json::<Orders>()),
            column("encounters", &["rowid"], "encounter", Readable::json::<Encounter>()),
        ]
    }
}

impl Tx<'_> {
    /// Names each value that cannot be read, in whichever of the tables this schema has.
    pub(super) fn damaged_rows(&mut self, types: &Types) -> Result<Vec<String>> {
        let (mut found, own) = (Vec::new(), FORMAT.to_string());
        let tables = self.names_in_schema()?;
        let is_packed = tables.iter().any(|name| name == "bundles");
        let json = types.columns().map(|it| (it.table, it.key, "format", it.name, it.readable));
        let others: [(_, &[&str], &str, _, _); 5] = [
            ("waits", &["channel"], &own, "users", Readable::json::<Vec<UserId>>()),
            ("characters", &["id"], &own, "name", Readable::TEXT),
            ("encounters", &["rowid"], &own, "name", Readable::TEXT),
            ("conflicts", &["channel", "ticket"], &own, "name || system", Readable::TEXT),
            ("settings", &["server", "channel"], &own, "name || value", Readable::TEXT),
        ];
        for (table, key, format, column, readable) in json.into_iter().chain(others) {
            if tables.iter().all(|name| name != table) {
                continue;
            }
            let key: Vec<String> = key.iter().map(|part| format!("'{part} ' || {part}")).collect();
            let packed = if table == "undo" && is_packed { "packed" } else { "NULL" };
            let sql = format!(
                "SELECT {}, {format}, {column}, {packed} FROM {table}",
                key.join(" || ', ' || ")
            );
            for row in self.stream(query(AssertSqlSafe(sql)))? {
                let (key, format, Bytes(bytes), packed): (String, i64, _, Option<Vec<u8>>) = row?;
                let bytes = packed.map_or(bytes, |it| unpack(&it).unwrap_or_default());
                let is_sound = match format {
                    1 => rewritten(table, &bytes, &Default::default())
                        .is_some_and(|new| readable.reads(FORMAT, new.as_bytes())),
                    _ => readable.reads(format, &bytes),
                };
                found.extend((!is_sound).then(|| format!("{table} ({key}): {column}")));
            }
        }
        if is_packed {
            found.extend(self.damaged_bundles()?);
        }
        Ok(found)
    }

    /// The last numbers that a table has given out, by everything but its record.
    pub fn last_numbers(
        &mut self,
        channel: ChannelId,
    ) -> Result<(LogNumber, PostNumber, RollNumber)> {
        let sql =
            "SELECT max(post) FROM (SELECT max(post) AS post FROM deliveries WHERE channel = ?1
             UNION SELECT max(number) FROM outbox WHERE channel = ?1)";
        let (post,): (Option<PostNumber>,) = self.one(query(sql).bind(channel))?;
        let (mut filter, mut last, mut roll) = (LogFilter::default(), None, None);
        while roll.is_none() {
            let (found, _) = self.unlinked_entries(channel, &filter, 1000)?;
            let Some(oldest) = found.last() else { break };
            (filter.before, last) =
                (Some(oldest.number), last.or(found.first().map(|it| it.number)));
            roll = found.iter().filter_map(|it| it.entry.number()).max();
        }
        Ok((last.unwrap_or_default(), post.unwrap_or_default(), roll.unwrap_or_default()))
    }
}
