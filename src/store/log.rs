//! Writing each table's log. Entries are marked when undone, never removed.

use std::ops::Range;

use jiff::Timestamp;

use sqlx::Sqlite;
use sqlx::query::QueryScalar;
use sqlx::sqlite::SqliteArguments;

use super::tx::queue;
use super::{FORMAT, Result, Tx, encode};
use crate::ids::{CampaignId, ChannelId, LogNumber, PostNumber, RollNumber, Ticket, UserId};
use crate::rules::model::Entry;
use crate::text::Typed;

/// Where and when an entry was made, and on whose command.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub channel: ChannelId,
    /// The conflict that was on and its round, or else the scene and 0.
    pub during: Option<(Ticket, u32)>,
    pub campaign: Option<CampaignId>,
    pub user: UserId,
    pub at: Timestamp,
}

#[derive(Clone)]
pub struct PastConflict {
    pub ticket: Ticket,
    pub name: Typed,
    pub system: String,
}

impl Tx<'_> {
    pub async fn log(
        &mut self,
        stamp: Stamp,
        number: LogNumber,
        post: Option<PostNumber>,
        entry: &Entry,
    ) -> Result<()> {
        let campaign = stamp.campaign.map(CampaignId::sql);
        let (entry, (conflict, round)) = (encode(entry)?, stamp.during.unzip());
        queue!(
            self,
            "INSERT INTO log (channel, number, conflict, round, user, at, format, entry, post, campaign, place)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? * (1 + coalesce(
                (SELECT max(it) FROM (SELECT max(place) AS it FROM log WHERE campaign = +?
                    UNION ALL SELECT max(last_place) FROM bundles WHERE campaign = +?)), 0)))",
            stamp.channel.sql(),
            number.sql(),
            conflict.map(Ticket::sql),
            round,
            stamp.user.sql(),
            stamp.at.as_second(),
            FORMAT,
            entry,
            post.map(PostNumber::sql),
            campaign,
            campaign.map(|_| 1),
            campaign,
            campaign
        )
        .await
    }

    /// A scene counts as one too.
    pub async fn note_conflict(&mut self, channel: ChannelId, it: PastConflict) -> Result<()> {
        queue!(
            self,
            "INSERT OR IGNORE INTO conflicts (channel, ticket, name, system) VALUES (?, ?, ?, ?)",
            channel.sql(),
            it.ticket.sql(),
            it.name.as_str().to_owned(),
            it.system
        )
        .await
    }

    /// Oldest first.
    pub async fn conflicts(&mut self, channel: ChannelId) -> Result<Vec<PastConflict>> {
        let query = sqlx::query_as::<_, (u64, String, String)>(
            "SELECT ticket, name, system FROM conflicts WHERE channel = ? ORDER BY ticket",
        );
        let rows = query.bind(channel.sql()).fetch_all(self.connection().await?).await?.into_iter();
        Ok(rows
            .map(|(ticket, name, system)| PastConflict {
                ticket: Ticket(ticket),
                name: name.into(),
                system,
            })
            .collect())
    }

    pub async fn rewrite_entry(
        &mut self,
        channel: ChannelId,
        number: LogNumber,
        entry: &Entry,
    ) -> Result<()> {
        let (entry, opened) = (encode(entry)?, self.unbundle(channel, number..=number).await?);
        queue!(
            self,
            "UPDATE log SET entry = ? WHERE channel = ? AND number = ?",
            entry,
            channel.sql(),
            number.sql()
        )
        .await?;
        self.bundle(channel, opened).await
    }

    /// The entries from `since` on that still stand and tell these rolls, or what they did to a target
    /// who made none.
    pub async fn tellings(
        &mut self,
        channel: ChannelId,
        since: LogNumber,
        rolls: &[RollNumber],
    ) -> Result<Vec<LogNumber>> {
        self.unbundle(channel, since..=*LogNumber::ALL.end()).await?;
        let query = sqlx::query_scalar(
        "WITH recent AS (SELECT number, entry ->> '$.roll.number' AS roll, entry ->> 'action' AS action,
                 entry -> '$.fact.Answered' NOTNULL AS answers FROM log
                 WHERE channel = ? AND number >= ? AND undone = 0 AND json_valid(entry)),
             rolls AS (SELECT * FROM recent WHERE roll IN (SELECT value FROM json_each(?)))
             SELECT number FROM rolls UNION
             SELECT number FROM recent WHERE roll ISNULL AND answers AND action IN (SELECT action FROM rolls WHERE NOT answers)",
    );
        self.ids(
            query.bind(channel.sql()).bind(since.sql()).bind(encode(&rolls)?),
            LogNumber::from_sql,
        )
        .await
    }

    /// Marks entries as corrected, or takes that back. Returns the posts that tell them.
    pub async fn mark_corrected(
        &mut self,
        channel: ChannelId,
        numbers: &[LogNumber],
        are: bool,
    ) -> Result<Vec<PostNumber>> {
        if let Some((&first, &last)) = numbers.iter().min().zip(numbers.iter().max()) {
            self.unbundle(channel, first..=last).await?;
        }
        let query = sqlx::query_scalar(
            "UPDATE log SET undone = iif(?, 2, 0) WHERE channel = ? AND number IN (SELECT value FROM json_each(?)) RETURNING post",
        );
        self.posts(query.bind(are).bind(channel.sql()).bind(encode(&numbers)?)).await
    }

    async fn posts(
        &mut self,
        query: QueryScalar<'_, Sqlite, Option<u64>, SqliteArguments>,
    ) -> Result<Vec<PostNumber>> {
        Ok(query
            .fetch_all(self.connection().await?)
            .await?
            .into_iter()
            .flatten()
            .map(PostNumber)
            .collect())
    }

    /// Returns the posts that tell a roll or an action among them.
    pub async fn mark_undone(
        &mut self,
        channel: ChannelId,
        numbers: Range<LogNumber>,
    ) -> Result<Vec<PostNumber>> {
        self.unbundle(channel, numbers.start..=numbers.end).await?;
        let query = sqlx::query_scalar(
        "UPDATE log SET undone = 1 WHERE channel = ? AND number >= ? AND number < ?
         RETURNING iif(json_valid(entry) AND coalesce(entry -> 'roll', entry -> 'action') NOTNULL, post, NULL)",
    );
        self.posts(query.bind(channel.sql()).bind(numbers.start.sql()).bind(numbers.end.sql()))
            .await
    }
}
