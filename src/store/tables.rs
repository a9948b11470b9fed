//! Each channel's record, and the interactions already acted on.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, InteractionId, ServerId};

impl Tx<'_> {
    pub async fn table<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Option<T>> {
        let query = sqlx::query_as("SELECT format, record FROM tables WHERE channel = ?");
        query.bind(channel.sql()).fetch_optional(&mut *self.0).await?.map(decode).transpose()
    }

    pub async fn save_table(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        record: &impl Serialize,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO tables (channel, server, format, record) VALUES (?, ?, ?, ?)
             ON CONFLICT (channel) DO UPDATE SET format = excluded.format, record = excluded.record",
        );
        let query = query.bind(channel.sql()).bind(server.sql()).bind(FORMAT).bind(encode(record)?);
        query.execute(&mut *self.0).await?;
        Ok(())
    }

    /// Records an interaction, and says whether it is new.
    pub async fn first_sight(&mut self, id: InteractionId, now: Timestamp) -> Result<bool> {
        let query = sqlx::query("INSERT OR IGNORE INTO interactions (id, at) VALUES (?, ?)");
        let done = query.bind(id.sql()).bind(now.as_second()).execute(&mut *self.0).await?;
        Ok(done.rows_affected() == 1)
    }

    /// Ids rise with time, so this reads only the rows that it deletes.
    pub async fn forget_interactions(&mut self, before: Timestamp) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM interactions
             WHERE id < (SELECT id FROM interactions WHERE at >= ? ORDER BY id LIMIT 1)",
        );
        query.bind(before.as_second()).execute(&mut *self.0).await?;
        Ok(())
    }
}
