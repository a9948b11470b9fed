//! Each table's stack of steps that can be taken back.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::ChannelId;

impl Tx<'_> {
    pub async fn push_step(&mut self, channel: ChannelId, step: &impl Serialize) -> Result<()> {
        let query = sqlx::query("INSERT INTO undo (channel, format, step) VALUES (?, ?, ?)");
        query.bind(channel.sql()).bind(FORMAT).bind(encode(step)?).execute(&mut *self.0).await?;
        Ok(())
    }

    /// Forgets all but the newest `keep` steps.
    pub async fn trim_steps(&mut self, channel: ChannelId, keep: u32) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM undo WHERE id IN
             (SELECT id FROM undo WHERE channel = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        );
        query.bind(channel.sql()).bind(keep).execute(&mut *self.0).await?;
        Ok(())
    }

    pub async fn last_step<T: DeserializeOwned>(
        &mut self,
        channel: ChannelId,
    ) -> Result<Option<T>> {
        let query = sqlx::query_as(
            "SELECT format, step FROM undo WHERE channel = ? ORDER BY id DESC LIMIT 1",
        );
        query.bind(channel.sql()).fetch_optional(&mut *self.0).await?.map(decode).transpose()
    }

    pub async fn drop_last_step(&mut self, channel: ChannelId) -> Result<()> {
        let query =
            sqlx::query("DELETE FROM undo WHERE id = (SELECT max(id) FROM undo WHERE channel = ?)");
        query.bind(channel.sql()).execute(&mut *self.0).await?;
        Ok(())
    }
}
