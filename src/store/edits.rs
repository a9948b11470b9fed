//! Posts that have changed since they were sent, and whose messages are owed an edit.
//!
//! A row only names the post, which is told afresh from the log as the edit is sent. So many
//! changes make one edit.

use sqlx::{FromRow, query};

use super::{Result, Tx};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, MessageId, PostNumber};

#[derive(Clone, Copy, Debug, FromRow)]
pub struct OwedEdit {
    pub channel: ChannelId,
    pub post: PostNumber,
    /// `None` if there was nowhere to send the post.
    pub message: Option<MessageId>,
    pub failures: u32,
    /// Counts the post's changes, so that one which comes during an edit is not taken for sent.
    version: i64,
}

impl Tx<'_> {
    /// An edit that is already owed keeps its time.
    pub fn owe_edit(&mut self, channel: ChannelId, post: PostNumber, due: PlayTime) -> Result<()> {
        let sql = "INSERT INTO edits (channel, post, play_due) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET version = version + 1";
        self.run(query(sql).bind(channel).bind(post).bind(due))
    }

    /// Makes all of a channel's edits due by then. Those that have failed are tried again too,
    /// since someone is playing there.
    pub fn hasten_edits(&mut self, channel: ChannelId, due: PlayTime) -> Result<()> {
        let sql = "UPDATE edits SET play_due = min(play_due, ?) WHERE channel = ?";
        self.run(query(sql).bind(due).bind(channel))
    }

    /// Each channel's are in order. An edit is not due until its post has been delivered.
    pub fn due_edits(&mut self, now: PlayTime) -> Result<Vec<OwedEdit>> {
        // `CROSS JOIN` makes the planner begin with the few edits, and not the many deliveries.
        let sql = "SELECT channel, post, message, failures, version
             FROM edits CROSS JOIN deliveries USING (channel, post)
             WHERE play_due <= ? ORDER BY channel, post";
        self.rows(query(sql).bind(now))
    }

    /// If the post has changed again meanwhile, the edit stays owed, and is due at `next_due`.
    pub fn finish_edit(&mut self, edit: &OwedEdit, next_due: PlayTime) -> Result<()> {
        let sql = "DELETE FROM edits WHERE channel = ? AND post = ? AND version = ?";
        self.run(query(sql).bind(edit.channel).bind(edit.post).bind(edit.version))?;
        self.put_off_edit(edit, 0, next_due)
    }

    pub fn put_off_edit(&mut self, edit: &OwedEdit, failures: u32, due: PlayTime) -> Result<()> {
        let sql = "UPDATE edits SET failures = ?, play_due = ? WHERE channel = ? AND post = ?";
        self.run(query(sql).bind(failures).bind(due).bind(edit.channel).bind(edit.post))
    }
}
