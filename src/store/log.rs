//! Each table's log. Entries are marked when undone, never removed.

use std::ops::Range;

use futures_util::TryStreamExt;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::query::QueryScalar;
use sqlx::sqlite::SqliteArguments;
use sqlx::{QueryBuilder, Sqlite};

use super::tx::queue;
use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{
    CampaignId, ChannelId, LogNumber, MessageId, PostNumber, RollNumber, Ticket, UserId,
};
use crate::rules::model::{Entry, Notice, Validity};
use crate::text::Typed;

const MOST_BYTES: usize = 12_000_000;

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogFilter {
    /// Only entries older than this.
    pub before: Option<LogNumber>,
    pub conflict: Option<Ticket>,
    pub round: Option<u32>,
    /// A whole name.
    pub character: Option<Typed>,
    /// Only what this user sent, or their characters did.
    #[serde(skip)]
    pub user: Option<UserId>,
    /// Only what the posts from the first of these to the second tell.
    #[serde(skip)]
    pub posts: Option<(PostNumber, PostNumber)>,
    /// All of a campaign's log but for these channels, in place of one table's. `before` and `after`
    /// are then places in it.
    #[serde(skip)]
    pub campaign: Option<(CampaignId, Vec<ChannelId>)>,
    /// The oldest entries after this, in place of the newest.
    #[serde(skip)]
    pub after: Option<LogNumber>,
}

pub struct Logged {
    pub number: LogNumber,
    /// In the log that was read, which may be a campaign's.
    pub place: LogNumber,
    pub stamp: Stamp,
    pub validity: Validity,
    pub entry: Entry,
    /// The message that told it, once that has been posted.
    pub message: Option<MessageId>,
    pub post: Option<PostNumber>,
}

#[derive(Clone)]
pub struct PastConflict {
    pub ticket: Ticket,
    pub name: Typed,
    pub system: String,
}

/// The condition that picks a table's log, or a campaign's.
fn within(query: &mut QueryBuilder<Sqlite>, channel: ChannelId, filter: &LogFilter) -> Result<()> {
    match &filter.campaign {
        None => query.push("channel = ").push_bind(channel.sql()),
        Some((id, closed)) => {
            query.push("campaign = ").push_bind(id.sql());
            query
                .push(" AND +channel NOT IN (SELECT value FROM json_each(")
                .push_bind(encode(closed)?)
                .push("))")
        }
    };
    Ok(())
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
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(place), 0) + 1 FROM log WHERE campaign = +?) * ?)",
            stamp.channel.sql(),
            number.sql(),
            conflict.map(Ticket::sql),
            round,
            stamp.user.sql(),
            stamp.at.as_second(),
            FORMAT,
            entry,
            post.map(PostNumber::sql), campaign, campaign, campaign.map(|_| 1)
        )
        .await
    }

    /// With where and when it was made.
    pub async fn entry(&mut self, channel: ChannelId, number: LogNumber) -> Result<Option<Logged>> {
        let filter = LogFilter {
            after: Some(LogNumber(number.0.saturating_sub(1))),
            ..LogFilter::default()
        };
        Ok(self.entries(channel, &filter, 1).await?.0.pop().filter(|it| it.number == number))
    }

    /// Newest first unless the filter says, and whether those are all: it stops at `most`, or at more than a file holds.
    pub async fn entries(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
        most: u32,
    ) -> Result<(Vec<Logged>, bool)> {
        type Columns = (
            u64,
            Option<u64>,
            Option<u32>,
            i64,
            i64,
            u8,
            i64,
            Vec<u8>,
            Option<i64>,
            Option<u64>,
            i64,
            Option<u64>,
            Option<u64>,
        );
        let mut query = QueryBuilder::new(
            "SELECT number, conflict, round, user, at, undone, format, entry, message, post, channel, campaign, place FROM log ",
        );
        // The planner would otherwise go back through the whole log, to save sorting a few rows.
        query.push(if filter.posts.is_some() { "INDEXED BY log_by_post" } else { "" });
        query.push(" LEFT JOIN deliveries USING (channel, post) WHERE ");
        let order = if filter.campaign.is_some() { "place" } else { "number" };
        within(&mut query, channel, filter)?;
        query
            .push(format_args!(" AND {order} < "))
            .push_bind(filter.before.map_or(i64::MAX, LogNumber::sql));
        query
            .push(format_args!(" AND {order} > "))
            .push_bind(filter.after.map_or(0, LogNumber::sql));
        if let Some(conflict) = filter.conflict {
            query.push(" AND conflict = ").push_bind(conflict.sql());
        }
        if let Some((first, last)) = filter.posts {
            query
                .push(" AND post BETWEEN ")
                .push_bind(first.sql())
                .push(" AND ")
                .push_bind(last.sql());
        }
        if let Some(round) = filter.round {
            query.push(" AND round = ").push_bind(round);
        }
        if let Some(name) = &filter.character {
            // Whoever has had that name, under any name.
            query
                .push(" AND json_valid(entry) AND (entry ->> 'character' = ")
                .push_bind(name.as_str());
            query.push(" OR entry -> 'who' IN (SELECT entry -> 'who' FROM log WHERE ");
            within(&mut query, channel, filter)?;
            query
                .push(" AND json_valid(entry) AND entry ->> 'character' = ")
                .push_bind(name.as_str())
                .push("))");
        }
        if let Some(user) = filter.user {
            query
                .push(" AND ")
                .push_bind(user.sql())
                .push(" IN (user, iif(json_valid(entry), entry ->> 'owner', NULL))");
        }
        let way = if filter.after.is_some() { "ASC" } else { "DESC" };
        query.push(format_args!(" ORDER BY {order} {way} LIMIT ")).push_bind(most + 1);
        let logged = |(
            number,
            conflict,
            round,
            user,
            at,
            undone,
            format,
            json,
            message,
            post,
            channel,
            campaign,
            place,
        ): Columns| {
            let (during, at) =
                (conflict.map(Ticket).zip(round), Timestamp::from_second(at).unwrap_or_default());
            Logged {
                number: LogNumber(number),
                place: LogNumber(place.filter(|_| filter.campaign.is_some()).unwrap_or(number)),
                stamp: Stamp {
                    channel: ChannelId::from_sql(channel),
                    campaign: campaign.map(CampaignId),
                    during,
                    user: UserId::from_sql(user),
                    at,
                },
                validity: match undone {
                    0 => Validity::Stands,
                    1 => Validity::Undone,
                    _ => Validity::Corrected,
                },
                post: post.map(PostNumber),
                entry: decode((format, json)).unwrap_or_else(|_| Entry::new(Notice::Damaged)),
                message: message.map(MessageId::from_sql),
            }
        };
        let mut rows = query.build_query_as::<Columns>().fetch(self.connection().await?);
        let (mut found, mut bytes) = (Vec::new(), 0);
        while let Some(row) = rows.try_next().await? {
            bytes += row.7.len();
            if found.len() == most as usize || bytes > MOST_BYTES {
                return Ok((found, false));
            }
            found.push(logged(row));
        }
        Ok((found, true))
    }

    /// Every character whom an entry is about.
    pub async fn names_in_log(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
    ) -> Result<Vec<String>> {
        let mut query =
            QueryBuilder::new("SELECT DISTINCT entry ->> 'character' AS name FROM log WHERE ");
        within(&mut query, channel, filter)?;
        query.push(" AND json_valid(entry) AND name IS NOT NULL");
        Ok(query.build_query_scalar().fetch_all(self.connection().await?).await?)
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
        let entry = encode(entry)?;
        queue!(
            self,
            "UPDATE log SET entry = ? WHERE channel = ? AND number = ?",
            entry,
            channel.sql(),
            number.sql()
        )
        .await
    }

    /// The entries from `since` on that still stand and tell these rolls, or what they did to a target
    /// who made none.
    pub async fn tellings(
        &mut self,
        channel: ChannelId,
        since: LogNumber,
        rolls: &[RollNumber],
    ) -> Result<Vec<LogNumber>> {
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
        let query = sqlx::query_scalar(
        "UPDATE log SET undone = 1 WHERE channel = ? AND number >= ? AND number < ?
         RETURNING iif(json_valid(entry) AND coalesce(entry -> 'roll', entry -> 'action') NOTNULL, post, NULL)",
    );
        self.posts(query.bind(channel.sql()).bind(numbers.start.sql()).bind(numbers.end.sql()))
            .await
    }
}
