//! Each table's stack of steps that can be taken back.

use super::tx::queue;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, UserId};

impl Tx<'_> {
    /// Keeps `most` steps, or as many of this one's size as fit in `bytes`.
    pub async fn push_step(
        &mut self,
        channel: ChannelId,
        step: &impl Serialize,
        most: u32,
        bytes: usize,
    ) -> Result<()> {
        let step = encode(step)?;
        let fit = u32::try_from(bytes / step.len().max(1)).unwrap_or(most).min(most);
        // In this order the new step takes the oldest one's pages.
        self.trim_steps(channel, fit.saturating_sub(1)).await?;
        queue!(
            self,
            "INSERT INTO undo (channel, format, step) VALUES (?, ?, ?)",
            channel.sql(),
            FORMAT,
            step
        )
        .await
    }

    /// Forgets all but the newest `keep` steps.
    pub async fn trim_steps(&mut self, channel: ChannelId, keep: u32) -> Result<()> {
        queue!(
            self,
            "DELETE FROM undo WHERE channel = ? AND id <=
             (SELECT id FROM undo WHERE channel = +? ORDER BY id DESC LIMIT 1 OFFSET ?)",
            channel.sql(),
            channel.sql(),
            keep
        )
        .await
    }

    pub async fn last_step<T: DeserializeOwned>(
        &mut self,
        channel: ChannelId,
    ) -> Result<Option<T>> {
        let query = sqlx::query_as::<_, (i64, String)>(
            "SELECT format, step FROM undo WHERE channel = ? ORDER BY id DESC LIMIT 1",
        );
        query
            .bind(channel.sql())
            .fetch_optional(self.connection().await?)
            .await?
            .map(decode)
            .transpose()
    }

    /// Newest first.
    pub async fn steps<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Vec<T>> {
        let query = sqlx::query_as::<_, (i64, String)>(
            "SELECT format, step FROM undo WHERE channel = ? ORDER BY id DESC",
        );
        query
            .bind(channel.sql())
            .fetch_all(self.connection().await?)
            .await?
            .into_iter()
            .map(decode)
            .collect()
    }

    /// Rewrites each step that names `user`. If it still does, it goes, with all before it.
    pub async fn rewrite_steps<T: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        user: UserId,
        rewrite: impl Fn(&mut T),
    ) -> Result<()> {
        let query = sqlx::query_as::<_, (i64, i64, Vec<u8>)>(
            "SELECT id, format, step FROM undo WHERE channel = ? AND instr(step, ?) ORDER BY id DESC",
        );
        let query = query.bind(channel.sql()).bind(user.sql());
        for (id, format, json) in query.fetch_all(self.connection().await?).await? {
            let step = decode((format, json)).and_then(|mut step| {
                rewrite(&mut step);
                encode(&step)
            });
            let Some(step) = step.ok().filter(|step| !step.contains(&user.0.to_string())) else {
                return queue!(
                    self,
                    "DELETE FROM undo WHERE channel = ? AND id <= ?",
                    channel.sql(),
                    id
                )
                .await;
            };
            queue!(self, "UPDATE undo SET step = ? WHERE id = ?", step, id).await?;
        }
        Ok(())
    }

    pub async fn drop_last_step(&mut self, channel: ChannelId) -> Result<()> {
        let query =
            sqlx::query("DELETE FROM undo WHERE id = (SELECT max(id) FROM undo WHERE channel = ?)");
        query.bind(channel.sql()).execute(self.connection().await?).await?;
        Ok(())
    }
}
