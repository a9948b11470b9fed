//! Writing each table's log. Entries are marked when undone, never removed.

use std::ops::Range;

use jiff::Timestamp;
use sqlx::query;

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
    pub fn log(
        &mut self,
        stamp: Stamp,
        number: LogNumber,
        post: Option<PostNumber>,
        entry: &Entry,
    ) -> Result<()> {
        let Stamp { channel, user, campaign, .. } = stamp;
        let (at, entry, (conflict, round)) =
            (stamp.at.as_second(), encode(entry)?, stamp.during.unzip());
        let sql = "INSERT INTO log (channel, number, conflict, round, user, at, format, entry, post, campaign, place)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, iif(?10 ISNULL, NULL, 1 + max(
                coalesce((SELECT max(place) FROM log WHERE campaign = ?10), 0),
                coalesce((SELECT max(last_place) FROM bundles WHERE campaign = ?10), 0))))";
        self.run(
            query(sql)
                .bind(channel)
                .bind(number)
                .bind(conflict)
                .bind(round)
                .bind(user)
                .bind(at)
                .bind(FORMAT)
                .bind(entry)
                .bind(post)
                .bind(campaign),
        )
    }

    /// A scene counts as one too.
    pub fn note_conflict(&mut self, channel: ChannelId, it: PastConflict) -> Result<()> {
        let sql =
            "INSERT OR IGNORE INTO conflicts (channel, ticket, name, system) VALUES (?, ?, ?, ?)";
        self.run(query(sql).bind(channel).bind(it.ticket).bind(it.name.as_str()).bind(it.system))
    }

    /// Oldest first.
    pub fn conflicts(&mut self, channel: ChannelId) -> Result<Vec<PastConflict>> {
        let sql = "SELECT ticket, name, system FROM conflicts WHERE channel = ? ORDER BY ticket";
        let conflict = |(ticket, name, system): (_, String, _)| PastConflict {
            ticket,
            name: name.into(),
            system,
        };
        Ok(self.rows(query(sql).bind(channel))?.into_iter().map(conflict).collect())
    }

    pub fn rewrite_entry(
        &mut self,
        channel: ChannelId,
        number: LogNumber,
        entry: &Entry,
    ) -> Result<()> {
        let (entry, opened) = (encode(entry)?, self.unbundle(channel, number..=number)?);
        let sql = "UPDATE log SET entry = ? WHERE channel = ? AND number = ?";
        self.run(query(sql).bind(entry).bind(channel).bind(number))?;
        self.bundle(channel, opened)
    }

    /// The entries from `since` on that still stand and tell these rolls, or what they did to a target
    /// who made none.
    pub fn tellings(
        &mut self,
        channel: ChannelId,
        since: LogNumber,
        rolls: &[RollNumber],
    ) -> Result<Vec<LogNumber>> {
        self.unbundle(channel, since..=*LogNumber::ALL.end())?;
        let sql = "WITH recent AS (SELECT number, entry ->> '$.roll.number' AS roll, entry ->> 'action' AS action,
                 entry -> '$.fact.Answered' NOTNULL AS answers FROM log
                 WHERE channel = ? AND number >= ? AND undone = 0 AND json_valid(entry)),
             rolls AS (SELECT * FROM recent WHERE roll IN (SELECT value FROM json_each(?)))
             SELECT number FROM rolls UNION
             SELECT number FROM recent WHERE roll ISNULL AND answers AND action IN (SELECT action FROM rolls WHERE NOT answers)";
        self.column(query(sql).bind(channel).bind(since).bind(encode(&rolls)?))
    }

    /// Marks entries as corrected, or takes that back. Returns the posts that tell them.
    pub fn mark_corrected(
        &mut self,
        channel: ChannelId,
        numbers: &[LogNumber],
        are: bool,
    ) -> Result<Vec<PostNumber>> {
        if let Some((&first, &last)) = numbers.iter().min().zip(numbers.iter().max()) {
            self.unbundle(channel, first..=last)?;
        }
        let sql = "UPDATE log SET undone = iif(?, 2, 0)
             WHERE channel = ? AND number IN (SELECT value FROM json_each(?)) RETURNING post";
        let posts: Vec<Option<_>> =
            self.column(query(sql).bind(are).bind(channel).bind(encode(&numbers)?))?;
        Ok(posts.into_iter().flatten().collect())
    }

    /// Returns the posts that tell a roll or an action among them.
    pub fn mark_undone(
        &mut self,
        channel: ChannelId,
        numbers: Range<LogNumber>,
    ) -> Result<Vec<PostNumber>> {
        self.unbundle(channel, numbers.start..=numbers.end)?;
        let sql =
        "UPDATE log SET undone = 1 WHERE channel = ? AND number >= ? AND number < ?
         RETURNING iif(json_valid(entry) AND coalesce(entry -> 'roll', entry -> 'action') NOTNULL, post, NULL)";
        let posts: Vec<Option<_>> =
            self.column(query(sql).bind(channel).bind(numbers.start).bind(numbers.end))?;
        Ok(posts.into_iter().flatten().collect())
    }
}
