//! Boards: the pinned message that shows where each conflict stands.
//!
//! A board's `play_due` is when it is next to be brought up to date, or NULL while it is not
//! behind.

use std::collections::BTreeSet;

use sqlx::{FromRow, query};

use super::{Result, Tx};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, MessageId, ServerId, Ticket};

#[derive(Clone, Copy, Debug, FromRow)]
pub struct Board {
    pub server: ServerId,
    pub channel: ChannelId,
    pub conflict: Ticket,
    /// `None` until the board has been posted.
    pub message: Option<MessageId>,
    /// A hash of what its message shows.
    pub digest: Option<i64>,
    /// An earlier try may have posted the board, somewhere after this message.
    pub tried_after: Option<MessageId>,
}

impl Tx<'_> {
    pub fn open_board(&mut self, channel: ChannelId, conflict: Ticket) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO boards (channel, conflict) VALUES (?, ?)";
        self.run(query(sql).bind(channel).bind(conflict))
    }

    pub fn close_board(&mut self, board: &Board) -> Result<()> {
        let sql = "DELETE FROM boards WHERE channel = ? AND conflict = ?";
        self.run(query(sql).bind(board.channel).bind(board.conflict))
    }

    /// Makes these channels' boards due by `due`, and any that has yet to be posted by
    /// `due_if_unposted`.
    pub fn outdate_boards(
        &mut self,
        channels: &BTreeSet<ChannelId>,
        due: PlayTime,
        due_if_unposted: PlayTime,
    ) -> Result<()> {
        // The `- 1` makes sure that the time changes, which is how `save_board` knows of this.
        let sql = "UPDATE boards
             SET play_due = min(coalesce(play_due - 1, ?1), iif(message IS NULL, ?2, ?1))
             WHERE channel = ?3";
        for channel in channels {
            self.run(query(sql).bind(due).bind(due_if_unposted).bind(channel))?;
        }
        Ok(())
    }

    /// Returns the boards that are due, and puts each off until `retry_at`, in case the bot dies
    /// before it is saved.
    pub fn take_due_boards(
        &mut self,
        now: PlayTime,
        retry_at: PlayTime,
        most: u32,
    ) -> Result<Vec<Board>> {
        // A board whose table has been deleted by hand gets server 0. The caller then finds that it
        // has no conflict, and closes it.
        let sql = "UPDATE boards SET play_due = ?
             WHERE (channel, conflict) IN (
                 SELECT channel, conflict FROM boards WHERE play_due <= ? ORDER BY play_due LIMIT ?
             )
             RETURNING channel, conflict, message, digest, tried_after,
                 coalesce((SELECT server FROM tables WHERE tables.channel = boards.channel), 0) AS server";
        self.rows(query(sql).bind(retry_at).bind(now).bind(most))
    }

    /// Called before a board is posted, so that after a crash the bot knows to look for it.
    pub fn note_try_to_post(&mut self, board: &Board) -> Result<()> {
        let sql = "UPDATE boards
             SET tried_after = coalesce(
                 tried_after,
                 (SELECT message FROM deliveries
                  WHERE channel = boards.channel AND message IS NOT NULL ORDER BY post DESC LIMIT 1),
                 0
             )
             WHERE channel = ? AND conflict = ?";
        self.run(query(sql).bind(board.channel).bind(board.conflict))
    }

    /// Stores what became of a board that was taken with `retry_at`.
    ///
    /// With `due_again`, the board is tried again then, and any note of an earlier try is kept.
    /// Without, it is up to date, unless it has been outdated since it was taken.
    pub fn save_board(
        &mut self,
        board: &Board,
        retry_at: PlayTime,
        due_again: Option<PlayTime>,
    ) -> Result<()> {
        let Board { channel, conflict, message, digest, tried_after, .. } = *board;
        let sql = "UPDATE boards SET message = ?, digest = ? WHERE channel = ? AND conflict = ?";
        self.run(query(sql).bind(message).bind(digest).bind(channel).bind(conflict))?;

        if let Some(due) = due_again {
            let sql = "UPDATE boards SET play_due = ? WHERE channel = ? AND conflict = ?";
            return self.run(query(sql).bind(due).bind(channel).bind(conflict));
        }
        let sql = "UPDATE boards SET play_due = nullif(play_due, ?), tried_after = ?
             WHERE channel = ? AND conflict = ?";
        self.run(query(sql).bind(retry_at).bind(tried_after).bind(channel).bind(conflict))
    }
}
