//! The outbox's other half: posts that have changed since they were sent.

use super::tx::queue;
use super::{Result, Tx};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, MessageId, PostNumber};

#[derive(Clone, Copy, Debug)]
pub struct OwedEdit {
    pub channel: ChannelId,
    pub post: PostNumber,
    /// `None` if there was nowhere to post it.
    pub message: Option<MessageId>,
    pub failures: u32,
    version: i64,
}

impl Tx<'_> {
    pub async fn owe_edit(
        &mut self,
        channel: ChannelId,
        post: PostNumber,
        due: PlayTime,
    ) -> Result<()> {
        queue!(
            self,
            "INSERT INTO edits (channel, post, play_due) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET version = version + 1",
            channel.sql(),
            post.sql(),
            due.0
        )
        .await
    }

    /// Those that have failed are tried again too, since someone is there.
    pub async fn hasten_edits(&mut self, channel: ChannelId, due: PlayTime) -> Result<()> {
        queue!(
            self,
            "UPDATE edits SET play_due = min(play_due, ?) WHERE channel = +?",
            due.0,
            channel.sql()
        )
        .await
    }

    /// Each channel's in order. An edit waits until its post has been delivered.
    pub async fn due_edits(&mut self, now: PlayTime) -> Result<Vec<OwedEdit>> {
        let query = sqlx::query_as::<_, (i64, i64, Option<i64>, u32, i64)>(
            "SELECT channel, post, message, failures, version FROM edits CROSS JOIN deliveries USING (channel, post)
             WHERE play_due <= ? ORDER BY channel, post",
        );
        let rows = query.bind(now.0).fetch_all(self.connection().await?).await?.into_iter();
        let edit =
            |(channel, post, message, failures, version): (_, _, Option<_>, _, _)| OwedEdit {
                channel: ChannelId::from_sql(channel),
                post: PostNumber::from_sql(post),
                message: message.map(MessageId::from_sql),
                failures,
                version,
            };
        Ok(rows.map(edit).collect())
    }

    /// If the post has changed again meanwhile, it stays owed, and is due `next`.
    pub async fn finish_edit(&mut self, edit: &OwedEdit, next: PlayTime) -> Result<()> {
        let (channel, post) = (edit.channel.sql(), edit.post.sql());
        queue!(
            self,
            "DELETE FROM edits WHERE channel = ? AND post = ? AND version = ?",
            channel,
            post,
            edit.version
        )
        .await?;
        self.put_off_edit(edit, 0, next).await
    }

    pub async fn put_off_edit(
        &mut self,
        edit: &OwedEdit,
        failures: u32,
        due: PlayTime,
    ) -> Result<()> {
        queue!(
            self,
            "UPDATE edits SET failures = ?, play_due = ? WHERE channel = ? AND post = ?",
            failures,
            due.0,
            edit.channel.sql(),
            edit.post.sql()
        )
        .await
    }

    /// So that the post can be owed again.
    pub async fn forget_delivery(&mut self, channel: ChannelId, post: PostNumber) -> Result<()> {
        queue!(
            self,
            "DELETE FROM deliveries WHERE channel = ? AND post = ?",
            channel.sql(),
            post.sql()
        )
        .await
    }
}
