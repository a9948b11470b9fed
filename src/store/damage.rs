//! Finding the rows that cannot be read, and clearing a table whose record is one.

use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;
use sqlx::{AssertSqlSafe, SqliteConnection};

use super::{FORMAT, Result, Tx, decode};
use crate::ids::{ChannelId, LogNumber, PostNumber, RollNumber, UserId};
use crate::rules::model::{Encounter, Entry, Orders, Sheet};

/// Whether a value of this format can be read.
#[derive(Clone, Copy)]
pub struct Readable(fn(i64, &[u8]) -> bool);

impl Readable {
    const TEXT: Self = Self(|_, bytes| str::from_utf8(bytes).is_ok());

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

/// Names each value that cannot be read, in whichever of the tables this schema has.
pub(super) async fn search(
    connection: &mut SqliteConnection,
    types: &Types,
) -> sqlx::Result<Vec<String>> {
    let (mut found, own) = (Vec::new(), FORMAT.to_string());
    let tables: Vec<String> =
        sqlx::query_scalar("SELECT name FROM sqlite_schema").fetch_all(&mut *connection).await?;
    let columns = [
        ("tables", "channel", "format", "record", types.record),
        ("undo", "channel id", "format", "step", types.step),
        ("outbox", "channel number", "format", "post", types.post),
        ("imports", "server owner", "format", "plan", types.import),
        ("log", "channel number", "format", "entry", Readable::json::<Entry>()),
        ("characters", "id", "format", "sheet", Readable::json::<Sheet>()),
        ("orders", "character", "format", "orders", Readable::json::<Orders>()),
        ("encounters", "rowid", "format", "encounter", Readable::json::<Encounter>()),
        ("waits", "channel", &own, "users", Readable::json::<Vec<UserId>>()),
        ("characters", "id", &own, "name", Readable::TEXT),
        ("encounters", "rowid", &own, "name", Readable::TEXT),
        ("conflicts", "channel ticket", &own, "name || system", Readable::TEXT),
        ("settings", "server channel", &own, "name || value", Readable::TEXT),
    ];
    for (table, key, format, column, Readable(can_read)) in columns {
        if tables.iter().all(|name| name != table) {
            continue;
        }
        let key: Vec<String> = key.split(' ').map(|part| format!("'{part} ' || {part}")).collect();
        let query = format!("SELECT {}, {format}, {column} FROM {table}", key.join(" || ', ' || "));
        let mut rows = sqlx::query_as::<_, (String, i64, Vec<u8>)>(AssertSqlSafe(query))
            .fetch(&mut *connection);
        while let Some((key, format, bytes)) = rows.try_next().await? {
            found.extend((!can_read(format, &bytes)).then(|| format!("{table} ({key}): {column}")));
        }
    }
    Ok(found)
}

impl Tx<'_> {
    /// The last numbers that a table has given out, by everything but its record.
    pub async fn last_numbers(
        &mut self,
        channel: ChannelId,
    ) -> Result<(LogNumber, PostNumber, RollNumber)> {
        let query = sqlx::query_as::<_, (Option<u64>, Option<u64>, Option<u64>)>(
            "SELECT (SELECT max(number) FROM log WHERE channel = ?1),
                (SELECT max(post) FROM (SELECT max(post) AS post FROM deliveries WHERE channel = ?1
                    UNION SELECT max(number) FROM outbox WHERE channel = ?1)),
                (SELECT max(roll) FROM (
                    SELECT iif(json_valid(entry), entry ->> '$.roll.number', NULL) AS roll FROM log
                    WHERE channel = ?1 AND typeof(roll) = 'integer' ORDER BY number DESC LIMIT 1000))",
        );
        let (entry, post, roll) =
            query.bind(channel.sql()).fetch_one(self.connection().await?).await?;
        let [entry, post, roll] = [entry, post, roll].map(Option::unwrap_or_default);
        Ok((LogNumber(entry), PostNumber(post), RollNumber(roll)))
    }
}
