//! Each table's log. Entries are marked when undone, never removed.

use std::ops::Range;

use jiff::Timestamp;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, LogNumber, PostNumber, Ticket, UserId};
use crate::rules::Entry;

/// Where and when an entry was made, and on whose command.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub channel: ChannelId,
    /// The conflict that was on, and its round.
    pub during: Option<(Ticket, u32)>,
    pub user: UserId,
    pub at: Timestamp,
}

impl Tx<'_> {
    pub async fn log(
        &mut self,
        stamp: Stamp,
        number: LogNumber,
        post: PostNumber,
        entry: &Entry,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO log (channel, number, conflict, round, user, at, format, entry, post)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(stamp.channel.sql())
        .bind(number.sql())
        .bind(stamp.during.map(|(conflict, _)| conflict.sql()))
        .bind(stamp.during.map(|(_, round)| round))
        .bind(stamp.user.sql())
        .bind(stamp.at.as_second())
        .bind(FORMAT)
        .bind(encode(entry)?)
        .bind(post.sql())
        .execute(&mut *self.0)
        .await?;
        Ok(())
    }

    /// An entry, with the conflict that it was made in.
    pub async fn entry(
        &mut self,
        channel: ChannelId,
        number: LogNumber,
    ) -> Result<Option<(Entry, Option<Ticket>)>> {
        let query = sqlx::query_as::<_, (i64, String, Option<u64>)>(
            "SELECT format, entry, conflict FROM log WHERE channel = ? AND number = ?",
        );
        let row = query.bind(channel.sql()).bind(number.sql()).fetch_optional(&mut *self.0).await?;
        row.map(|(format, json, conflict)| Ok((decode((format, json))?, conflict.map(Ticket))))
            .transpose()
    }

    pub async fn mark_undone(
        &mut self,
        channel: ChannelId,
        numbers: Range<LogNumber>,
    ) -> Result<()> {
        let query = sqlx::query(
            "UPDATE log SET undone = 1 WHERE channel = ? AND number >= ? AND number < ?",
        );
        let query = query.bind(channel.sql()).bind(numbers.start.sql()).bind(numbers.end.sql());
        query.execute(&mut *self.0).await?;
        Ok(())
    }
}
