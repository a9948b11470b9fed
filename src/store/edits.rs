//! The outbox's other half: posts that have changed since they were sent.

use sqlx::query;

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
    pub fn owe_edit(&mut self, channel: ChannelId, post: PostNumber, due: PlayTime) -> Result<()> {
        let sql = "INSERT INTO edits (channel, post, play_due) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET version = version + 1";
        self.run(query(sql).bind(channel).bind(post).bind(due))
    }

    /// Those that have failed are tried again too, since someone is there.
    pub fn hasten_edits(&mut self, channel: ChannelId, due: PlayTime) -> Result<()> {
        let sql = "UPDATE edits SET play_due = min(play_due, ?) WHERE channel = ?";
        self.run(query(sql).bind(due).bind(channel))
    }

    /// Each channel's in order. An edit waits until its post has been delivered.
    pub fn due_edits(&mut self, now: PlayTime) -> Result<Vec<OwedEdit>> {
        let sql = "SELECT channel, post, message, failures, version FROM edits CROSS JOIN deliveries USING (channel, post)
             WHERE play_due <= ? ORDER BY channel, post";
        let edit = |(channel, post, message, failures, version)| OwedEdit {
            channel,
            post,
            message,
            failures,
            version,
        };
        Ok(self.rows(query(sql).bind(now))?.into_iter().map(edit).collect())
    }

    /// If the post has changed again meanwhile, it stays owed, and is due `next`.
    pub fn finish_edit(&mut self, edit: &OwedEdit, next: PlayTime) -> Result<()> {
        let sql = "DELETE FROM edits WHERE channel = ? AND post = ? AND version = ?";
        self.run(query(sql).bind(edit.channel).bind(edit.post).bind(edit.version))?;
        self.put_off_edit(edit, 0, next)
    }

    pub fn put_off_edit(&mut self, edit: &OwedEdit, failures: u32, due: PlayTime) -> Result<()> {
        let sql = "UPDATE edits SET failures = ?, play_due = ? WHERE channel = ? AND post = ?";
        self.run(query(sql).bind(failures).bind(due).bind(edit.channel).bind(edit.post))
    }

    /// So that the post can be owed again.
    pub fn forget_delivery(&mut self, channel: ChannelId, post: PostNumber) -> Result<()> {
        let sql = "DELETE FROM deliveries WHERE channel = ? AND post = ?";
        self.run(query(sql).bind(channel).bind(post))
    }
}
