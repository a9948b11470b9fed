//! Each conflict's pinned message.

use std::collections::BTreeSet;

use super::tx::queue;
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
    pub async fn open_board(&mut self, channel: ChannelId, conflict: Ticket) -> Result<()> {
        sqlx::query("INSERT OR IGNORE INTO boards (channel, conflict) VALUES (?, ?)")
            .bind(channel.sql())
            .bind(conflict.sql())
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    /// Puts off the boards that are due until `retry`, which holds if the bot dies on the way.
    pub async fn take_due_boards(
        &mut self,
        now: PlayTime,
        retry: PlayTime,
        most: u32,
    ) -> Result<Vec<Board>> {
        let query = sqlx::query_as::<_, (i64, i64, u64, Option<i64>, Option<i64>, Option<i64>)>(
            "UPDATE boards SET play_due = ? WHERE (channel, conflict) IN (SELECT channel, conflict FROM boards WHERE play_due <= ? ORDER BY play_due LIMIT ?) RETURNING (SELECT server FROM tables WHERE tables.channel = boards.channel), channel, conflict, message, digest, tried_after",
        );
        let rows = query
            .bind(retry.0)
            .bind(now.0)
            .bind(most)
            .fetch_all(self.connection().await?)
            .await?
            .into_iter();
        Ok(rows
            .map(|(server, channel, conflict, message, digest, tried_after)| Board {
                server: ServerId::from_sql(server),
                channel: ChannelId::from_sql(channel),
                conflict: Ticket(conflict),
                message: message.map(MessageId::from_sql),
                digest,
                tried_after: tried_after.map(MessageId::from_sql),
            })
            .collect())
    }

    /// It is next `due` then, unless a post since it was `taken` has made it due sooner.
    pub async fn save_board(
        &mut self,
        board: &Board,
        taken: PlayTime,
        due: Option<PlayTime>,
    ) -> Result<()> {
        let query = sqlx::query(
            "UPDATE boards SET message = ?1, digest = ?2, play_due = coalesce(?3, nullif(play_due, ?4)), tried_after = iif(?3 IS NULL, ?7, tried_after) WHERE channel = ?5 AND conflict = ?6",
        );
        query
            .bind(board.message.map(MessageId::sql))
            .bind(board.digest)
            .bind(due.map(|at| at.0))
            .bind(taken.0)
            .bind(board.channel.sql())
            .bind(board.conflict.sql())
            .bind(board.tried_after.map(MessageId::sql))
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    /// Stored before it is sent, so that after a crash the bot knows to look for it.
    pub async fn note_a_try(&mut self, board: &Board) -> Result<()> {
        queue!(
            self,
            "UPDATE boards SET tried_after = coalesce(tried_after, (SELECT message FROM deliveries
                WHERE channel = boards.channel AND message IS NOT NULL ORDER BY post DESC LIMIT 1), 0)
             WHERE channel = ? AND conflict = ?",
            board.channel.sql(),
            board.conflict.sql()
        )
        .await
    }

    pub async fn close_board(&mut self, board: &Board) -> Result<()> {
        sqlx::query("DELETE FROM boards WHERE channel = ? AND conflict = ?")
            .bind(board.channel.sql())
            .bind(board.conflict.sql())
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    /// One that has yet to be posted is due `first`. The time always changes, so that `save_board` sees it.
    pub async fn outdate_boards(
        &mut self,
        channels: &BTreeSet<ChannelId>,
        due: PlayTime,
        first: PlayTime,
    ) -> Result<()> {
        let query = sqlx::query(
            "UPDATE boards SET play_due = min(coalesce(play_due - 1, ?1), iif(message ISNULL, ?3, ?1))
             WHERE channel IN (SELECT value FROM json_each(?2))",
        );
        query
            .bind(due.0)
            .bind(super::encode(channels)?)
            .bind(first.0)
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }
}
