//! Settings, for a server (no channel) or for one channel or thread.

use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId};

impl Tx<'_> {
    /// What is set for the server, for `channel` and for its `parent`.
    pub async fn settings(
        &mut self,
        server: ServerId,
        parent: Option<ChannelId>,
        channel: ChannelId,
    ) -> Result<Vec<(Option<ChannelId>, String, String)>> {
        let query = sqlx::query_as::<_, (i64, String, String)>(
            "SELECT channel, name, value FROM settings WHERE server = ? AND channel IN (0, ?, ?)",
        );
        let query = query.bind(server.sql()).bind(place(parent)).bind(channel.sql());
        let rows = query.fetch_all(&mut *self.0).await?.into_iter();
        Ok(rows
            .map(|(at, name, value)| {
                ((at != 0).then(|| ChannelId(at.cast_unsigned())), name, value)
            })
            .collect())
    }

    /// `None` takes the setting away.
    pub async fn set(
        &mut self,
        server: ServerId,
        channel: Option<ChannelId>,
        name: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let query = match value {
            Some(value) => sqlx::query(
                "INSERT OR REPLACE INTO settings (value, server, channel, name) VALUES (?, ?, ?, ?)",
            )
            .bind(value),
            None => sqlx::query("DELETE FROM settings WHERE server = ? AND channel = ? AND name = ?"),
        };
        query.bind(server.sql()).bind(place(channel)).bind(name).execute(&mut *self.0).await?;
        Ok(())
    }
}

fn place(channel: Option<ChannelId>) -> i64 {
    channel.map_or(0, ChannelId::sql)
}
