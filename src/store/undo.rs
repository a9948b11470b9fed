//! Each table's stack of steps that can be taken back.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::packing::{Packed, pack, unpack};
use super::tx::queue;
use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, UserId};

type Row = (i64, Vec<u8>, Option<Vec<u8>>);

/// The upgrade leaves its steps unpacked, since they are soon forgotten.
fn read<T: DeserializeOwned>((format, json, packed): Row) -> Result<T> {
    decode((format, packed.map_or(Ok(json), |it| unpack(&it))?))
}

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
        let Packed { users, bytes } = pack(step.as_bytes())?;
        // In this order the new step takes the oldest one's pages.
        self.trim_steps(channel, fit.saturating_sub(1)).await?;
        queue!(
            self,
            "INSERT INTO undo (channel, format, step, packed) VALUES (?, ?, ?, ?)",
            channel.sql(),
            FORMAT,
            users,
            bytes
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
        let query = sqlx::query_as::<_, Row>(
            "SELECT format, step, packed FROM undo WHERE channel = ? ORDER BY id DESC LIMIT 1",
        );
        query
            .bind(channel.sql())
            .fetch_optional(self.connection().await?)
            .await?
            .map(read)
            .transpose()
    }

    /// Newest first.
    pub async fn steps<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Vec<T>> {
        let query = sqlx::query_as::<_, Row>(
            "SELECT format, step, packed FROM undo WHERE channel = ? ORDER BY id DESC",
        );
        query
            .bind(channel.sql())
            .fetch_all(self.connection().await?)
            .await?
            .into_iter()
            .map(read)
            .collect()
    }

    /// Rewrites each step that names `user`. If it still does, it goes, with all before it.
    pub async fn rewrite_steps<T: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        user: UserId,
        rewrite: impl Fn(&mut T),
    ) -> Result<()> {
        let query = sqlx::query_as::<_, (i64, i64, Vec<u8>, Option<Vec<u8>>)>(
            "SELECT id, format, step, packed FROM undo WHERE channel = ? AND instr(step, ?) ORDER BY id DESC",
        );
        let query = query.bind(channel.sql()).bind(user.sql());
        for (id, format, json, packed) in query.fetch_all(self.connection().await?).await? {
            let step = read((format, json, packed)).and_then(|mut step| {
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
            let Packed { users, bytes } = pack(step.as_bytes())?;
            queue!(self, "UPDATE undo SET step = ?, packed = ? WHERE id = ?", users, bytes, id)
                .await?;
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
