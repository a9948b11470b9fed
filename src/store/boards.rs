//! Each conflict's pinned message.

use std::collections::BTreeSet;

use sqlx::query;

use super::{Result, Tx};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, MessageId, ServerId, Ticket};

#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub server: ServerId,
    pub channel: ChannelId,
    pub conflict: Ticket,
    pub message: Option<MessageId>,
    pub digest: Option<i64>,
    /// An earlier try may have posted it, after this message.
    pub tried_after: Option<MessageId>,
}

impl Tx<'_> {
    pub fn open_board(&mut self, channel: ChannelId, conflict: Ticket) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO boards (channel, conflict) VALUES (?, ?)";
        self.run(query(sql).bind(channel).bind(conflict))
    }

    /// Puts off the boards that are due until `retry`, which holds if the bot dies on the way.
    pub fn take_due_boards(
        &mut self,
        now: PlayTime,
        retry: PlayTime,
        most: u32,
    ) -> Result<Vec<Board>> {
        // One whose table has been deleted by hand is found to have no conflict, and is closed.
        let sql = "UPDATE boards SET play_due = ? WHERE (channel, conflict) IN
                (SELECT channel, conflict FROM boards WHERE play_due <= ? ORDER BY play_due LIMIT ?)
             RETURNING coalesce((SELECT server FROM tables WHERE tables.channel = boards.channel), 0),
                channel, conflict, message, digest, tried_after";
        let board = |(server, channel, conflict, message, digest, tried_after)| Board {
            server,
            channel,
            conflict,
            message,
            digest,
            tried_after,
        };
        Ok(self.rows(query(sql).bind(retry).bind(now).bind(most))?.into_iter().map(board).collect())
    }

    /// It is next `due` then, unless a post since it was `taken` has made it due sooner.
    pub fn save_board(
        &mut self,
        board: &Board,
        taken: PlayTime,
        due: Option<PlayTime>,
    ) -> Result<()> {
        let sql = "UPDATE boards SET message = ?1, digest = ?2, play_due = coalesce(?3, nullif(play_due, ?4)), tried_after = iif(?3 IS NULL, ?7, tried_after) WHERE channel = ?5 AND conflict = ?6";
        let Board { message, digest, channel, conflict, tried_after, .. } = board;
        self.run(
            query(sql)
                .bind(message)
                .bind(digest)
                .bind(due)
                .bind(taken)
                .bind(channel)
                .bind(conflict)
                .bind(tried_after),
        )
    }

    /// Stored before it is sent, so that after a crash the bot knows to look for it.
    pub fn note_a_try(&mut self, board: &Board) -> Result<()> {
        let sql = "UPDATE boards SET tried_after = coalesce(tried_after, (SELECT message FROM deliveries
                WHERE channel = boards.channel AND message IS NOT NULL ORDER BY post DESC LIMIT 1), 0)
             WHERE channel = ? AND conflict = ?";
        self.run(query(sql).bind(board.channel).bind(board.conflict))
    }

    pub fn close_board(&mut self, board: &Board) -> Result<()> {
        let sql = "DELETE FROM boards WHERE channel = ? AND conflict = ?";
        self.run(query(sql).bind(board.channel).bind(board.conflict))
    }

    /// One that has yet to be posted is due `first`. The time always changes, so that `save_board` sees it.
    pub fn outdate_boards(
        &mut self,
        channels: &BTreeSet<ChannelId>,
        due: PlayTime,
        first: PlayTime,
    ) -> Result<()> {
        let sql = "UPDATE boards SET play_due = min(coalesce(play_due - 1, ?1), iif(message ISNULL, ?3, ?1))
             WHERE channel = ?2";
        channels
            .iter()
            .try_for_each(|channel| self.run(query(sql).bind(due).bind(channel).bind(first)))
    }
}
