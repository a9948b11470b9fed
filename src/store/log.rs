//! Writing each table's log. Entries are marked when they are undone or corrected, and never
//! removed.
//!
//! An entry has a number in its table's log. In a campaign it also has a place in the campaign's
//! one log, by which recaps and exports read.

use std::ops::Range;

use jiff::Timestamp;
use sqlx::{FromRow, query};

use super::json::encode;
use super::{FORMAT, Result, Tx};
use crate::ids::{CampaignId, ChannelId, LogNumber, PostNumber, Ticket, UserId};
use crate::rules::model::fact::{Entry, Validity};
use crate::text::Typed;

/// Where and when an entry was made, and on whose command.
#[derive(Clone, Copy, Debug)]
pub struct EntryStamp {
    pub channel: ChannelId,
    /// The conflict that was on and its round, or else the scene and 0.
    pub during: Option<(Ticket, u32)>,
    pub campaign: Option<CampaignId>,
    pub user: UserId,
    pub at: Timestamp,
}

/// A conflict or a scene that a table has had, by which its entries can be found.
#[derive(Clone, FromRow)]
pub struct PastConflict {
    pub ticket: Ticket,
    #[sqlx(try_from = "String")]
    pub name: Typed,
    pub system: String,
}

impl Tx<'_> {
    pub fn log(
        &mut self,
        stamp: EntryStamp,
        number: LogNumber,
        post: Option<PostNumber>,
        entry: &Entry,
    ) -> Result<()> {
        let (conflict, round) = stamp.during.unzip();
        let sql = "INSERT INTO log (
                 channel, number, conflict, round, user, at, format, entry, post, campaign, place
             ) VALUES (
                 ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10,
                 iif(?10 IS NULL, NULL, 1 + max(
                     coalesce((SELECT max(place) FROM log WHERE campaign = ?10), 0),
                     coalesce((SELECT max(last_place) FROM bundles WHERE campaign = ?10), 0)
                 ))
             )";
        let insert = query(sql)
            .bind(stamp.channel)
            .bind(number)
            .bind(conflict)
            .bind(round)
            .bind(stamp.user)
            .bind(stamp.at.as_second())
            .bind(FORMAT)
            .bind(encode(entry)?)
            .bind(post)
            .bind(stamp.campaign);
        self.run(insert)
    }

    pub fn note_conflict(&mut self, channel: ChannelId, conflict: PastConflict) -> Result<()> {
        let PastConflict { ticket, name, system } = conflict;
        let sql =
            "INSERT OR IGNORE INTO conflicts (channel, ticket, name, system) VALUES (?, ?, ?, ?)";
        self.run(query(sql).bind(channel).bind(ticket).bind(name.as_str()).bind(system))
    }

    /// Oldest first.
    pub fn conflicts(&mut self, channel: ChannelId) -> Result<Vec<PastConflict>> {
        let sql = "SELECT ticket, name, system FROM conflicts WHERE channel = ? ORDER BY ticket";
        self.rows(query(sql).bind(channel))
    }

    pub fn rewrite_entry(
        &mut self,
        channel: ChannelId,
        number: LogNumber,
        entry: &Entry,
    ) -> Result<()> {
        let json = encode(entry)?;
        let unbundled = self.unbundle(channel, number..=number)?;
        let sql = "UPDATE log SET entry = ? WHERE channel = ? AND number = ?";
        self.run(query(sql).bind(json).bind(channel).bind(number))?;
        self.bundle(channel, unbundled)
    }

    /// Returns the posts that tell those entries.
    pub fn mark_corrected(
        &mut self,
        channel: ChannelId,
        numbers: &[LogNumber],
        validity: Validity,
    ) -> Result<Vec<PostNumber>> {
        self.set_validity(channel, numbers, validity)
    }

    /// For a correction that is undone. Returns the posts that tell those entries.
    pub fn unmark_corrected(
        &mut self,
        channel: ChannelId,
        numbers: &[LogNumber],
    ) -> Result<Vec<PostNumber>> {
        self.set_validity(channel, numbers, Validity::Stands)
    }

    fn set_validity(
        &mut self,
        channel: ChannelId,
        numbers: &[LogNumber],
        validity: Validity,
    ) -> Result<Vec<PostNumber>> {
        let Some(&first) = numbers.iter().min() else { return Ok(Vec::new()) };
        let last = numbers.iter().copied().max().unwrap_or(first);
        self.unbundle(channel, first..=last)?;

        let mark: u8 = match validity {
            Validity::Stands => 0,
            Validity::Undone => 1,
            Validity::Corrected => 2,
            Validity::Superseded => 3,
        };
        let sql = "UPDATE log SET undone = ?
             WHERE channel = ? AND number IN (SELECT value FROM json_each(?))
             RETURNING post";
        let posts: Vec<Option<PostNumber>> =
            self.column(query(sql).bind(mark).bind(channel).bind(encode(&numbers)?))?;
        Ok(posts.into_iter().flatten().collect())
    }

    /// Returns the posts that tell a roll or an action among these entries.
    pub fn mark_undone(
        &mut self,
        channel: ChannelId,
        numbers: Range<LogNumber>,
    ) -> Result<Vec<PostNumber>> {
        self.unbundle(channel, numbers.start..=numbers.end)?;

        let sql = "UPDATE log SET undone = 1
             WHERE channel = ? AND number >= ? AND number < ?
             RETURNING iif(
                 json_valid(entry) AND coalesce(entry -> 'roll', entry -> 'action') IS NOT NULL,
                 post,
                 NULL
             )";
        let posts: Vec<Option<PostNumber>> =
            self.column(query(sql).bind(channel).bind(numbers.start).bind(numbers.end))?;
        Ok(posts.into_iter().flatten().collect())
    }
}
