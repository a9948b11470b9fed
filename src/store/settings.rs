//! Settings, for a server (no channel) or for one channel or thread.

use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId};

impl Tx<'_> {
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
        query
            .bind(server.sql())
            .bind(place(channel))
            .bind(name)
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }
}

fn place(channel: Option<ChannelId>) -> i64 {
    channel.map_or(0, ChannelId::sql)
}
