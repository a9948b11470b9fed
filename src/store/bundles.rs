//! Bundles: a log's older entries, compressed a few dozen to a row.
//!
//! Together they take a tenth of the room, and need no keys of their own. Unpacked, a bundle is
//! text with a line for each entry. Beside the packed bytes are the ranges of its entries, posts
//! and conflicts, for reading, and the ids of its users, for erasing. To change an entry, its
//! bundle is opened into rows of `log` again.

use std::ops::RangeInclusive;

use serde::Deserialize;
use sqlx::{AssertSqlSafe, FromRow, query};

use super::json::decode;
use super::packing::{Packed, pack, unpack};
use super::upgrade::upgraded_bundled_entry;
use super::{FORMAT, Result, Tx};
use crate::ids::{CampaignId, ChannelId, LogNumber, PostNumber, Ticket};
use crate::rules::model::fact::Entry;

/// A table's entries are bundled each time that it has logged this many more.
const ENTRIES_BETWEEN_BUNDLES: u64 = 48;
const MOST_ENTRIES_IN_A_BUNDLE: u32 = 200;

/// Makes a line of a row of `log`: its [`EntryColumns`] as a JSON array, a tab, and the entry's
/// JSON.
pub const LINE_SQL: &str =
    "json_array(number, conflict, round, user, at, undone, format, post, campaign, place)
    || char(9) || replace(entry, char(10), ' ')";

/// One entry of a bundle.
pub struct BundleLine<'a> {
    pub columns: EntryColumns,
    pub json: &'a [u8],
}

impl BundleLine<'_> {
    /// One of an older format is sound if the upgrade would make it readable.
    fn is_sound(&self) -> bool {
        match self.columns.format {
            1..FORMAT => upgraded_bundled_entry(self.json).is_some(),
            format => decode::<Entry>(format, self.json).is_ok(),
        }
    }
}

/// The columns that stood beside an entry in `log`. They are read from an array, so their order is
/// stored.
#[derive(Deserialize)]
pub struct EntryColumns {
    pub number: LogNumber,
    pub conflict: Option<Ticket>,
    pub round: Option<u32>,
    /// Signed, as SQLite wrote it.
    pub user: i64,
    /// In Unix seconds.
    pub at: i64,
    /// 0 if it stands, 1 if it was undone, 2 if it was corrected, and 3 if a later choice changed it.
    pub undone: u8,
    pub format: i64,
    pub post: Option<PostNumber>,
    pub campaign: Option<CampaignId>,
    /// In its campaign's log.
    pub place: Option<LogNumber>,
}

/// The lines of an unpacked bundle. One whose columns cannot be read is passed over.
pub fn read_lines(text: &[u8]) -> impl Iterator<Item = BundleLine<'_>> {
    split_lines(text).filter_map(|(columns, json)| {
        let columns = serde_json::from_slice(columns).ok()?;
        Some(BundleLine { columns, json })
    })
}

/// What each line has before its tab, and after it.
fn split_lines(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    text.split(|&byte| byte == b'\n').filter_map(|line| {
        let mut halves = line.splitn(2, |&byte| byte == b'\t');
        Some((halves.next()?, halves.next()?))
    })
}

/// A line's [`EntryColumns`], with [`FORMAT`] as their `format`.
fn in_todays_format(columns: &[u8]) -> Option<serde_json::Value> {
    const PLACE_OF_THE_FORMAT: usize = 6;
    let mut columns: serde_json::Value = serde_json::from_slice(columns).ok()?;
    *columns.get_mut(PLACE_OF_THE_FORMAT)? = FORMAT.into();
    Some(columns)
}

/// Stands in for a bundle that cannot be unpacked: one entry at `place`, which cannot be read.
pub fn line_for_a_damaged_bundle(place: i64) -> Vec<u8> {
    format!("[{place},null,null,0,0,0,0,null,null,{place}]\t").into_bytes()
}

/// Rows of `log` that are about to become a bundle.
#[derive(FromRow)]
struct NewBundle {
    entries: u32,
    campaign: Option<CampaignId>,
    first_number: LogNumber,
    last_number: LogNumber,
    first_place: Option<LogNumber>,
    last_place: Option<LogNumber>,
    first_post: Option<PostNumber>,
    last_post: Option<PostNumber>,
    first_conflict: Option<Ticket>,
    last_conflict: Option<Ticket>,
    /// A JSON array of those whom the entries are about, each a name and an identity.
    characters: Vec<u8>,
    lines: Vec<u8>,
}

#[derive(FromRow)]
struct StoredBundle {
    id: i64,
    channel: ChannelId,
    first_number: LogNumber,
    last_number: LogNumber,
    packed: Vec<u8>,
}

impl Tx<'_> {
    /// For a command that has logged the entries after `before`, up to `last`.
    pub fn bundle_if_due(
        &mut self,
        channel: ChannelId,
        before: LogNumber,
        last: LogNumber,
    ) -> Result<()> {
        let is_due = before.0 / ENTRIES_BETWEEN_BUNDLES < last.0 / ENTRIES_BETWEEN_BUNDLES;
        if is_due {
            self.bundle(channel, LogNumber(0)..=last)?;
        }
        Ok(())
    }

    /// For a database whose log has never been bundled.
    pub(super) fn bundle_everything(&mut self) -> Result<()> {
        for channel in self.column(query("SELECT DISTINCT channel FROM log"))? {
            self.bundle(channel, LogNumber::ALL)?;
        }
        Ok(())
    }

    /// Moves these entries from `log` into bundles. One that the upgrade set aside stays where it
    /// is.
    pub(super) fn bundle(
        &mut self,
        channel: ChannelId,
        numbers: RangeInclusive<LogNumber>,
    ) -> Result<()> {
        loop {
            let bundles = self.next_bundles(channel, &numbers)?;
            let Some(last_bundled) = bundles.iter().map(|bundle| bundle.last_number).max() else {
                return Ok(());
            };
            for bundle in &bundles {
                self.insert_bundle(channel, bundle)?;
            }
            let sql = "DELETE FROM log WHERE channel = ? AND number BETWEEN ? AND ? AND format = ?";
            self.run(
                query(sql).bind(channel).bind(numbers.start()).bind(last_bundled).bind(FORMAT),
            )?;

            let entries: u32 = bundles.iter().map(|bundle| bundle.entries).sum();
            if entries < MOST_ENTRIES_IN_A_BUNDLE {
                return Ok(());
            }
        }
    }

    /// The oldest of these entries that are still in `log`, as one bundle for each campaign among
    /// them.
    fn next_bundles(
        &mut self,
        channel: ChannelId,
        numbers: &RangeInclusive<LogNumber>,
    ) -> Result<Vec<NewBundle>> {
        let sql = format!(
            "SELECT count(*) AS entries, campaign,
                 min(number) AS first_number, max(number) AS last_number,
                 min(place) AS first_place, max(place) AS last_place,
                 min(post) AS first_post, max(post) AS last_post,
                 min(conflict) AS first_conflict, max(conflict) AS last_conflict,
                 json_group_array(DISTINCT json(
                     iif(json_valid(entry), json_extract(entry, '$.character', '$.who'), NULL)
                 )) AS characters,
                 group_concat({LINE_SQL}, char(10)) AS lines
             FROM (
                 SELECT * FROM log
                 WHERE channel = ? AND number BETWEEN ? AND ? AND format = {FORMAT}
                 ORDER BY number LIMIT {MOST_ENTRIES_IN_A_BUNDLE}
             )
             GROUP BY campaign"
        );
        self.rows(query(AssertSqlSafe(sql)).bind(channel).bind(numbers.start()).bind(numbers.end()))
    }

    fn insert_bundle(&mut self, channel: ChannelId, bundle: &NewBundle) -> Result<()> {
        let Packed { users, bytes } = pack(&bundle.lines)?;
        let sql = "INSERT INTO bundles (
                 channel, campaign, first_number, last_number, first_place, last_place,
                 first_post, last_post, first_conflict, last_conflict, users, characters, packed
             ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS TEXT), ?)";
        let insert = query(sql)
            .bind(channel)
            .bind(bundle.campaign)
            .bind(bundle.first_number)
            .bind(bundle.last_number)
            .bind(bundle.first_place)
            .bind(bundle.last_place)
            .bind(bundle.first_post)
            .bind(bundle.last_post)
            .bind(bundle.first_conflict)
            .bind(bundle.last_conflict)
            .bind(users)
            .bind(&bundle.characters)
            .bind(bytes);
        self.run(insert)
    }

    /// Puts back into `log` every bundle that has one of these entries. Returns `numbers`, widened
    /// to all that those bundles held.
    pub(super) fn unbundle(
        &mut self,
        channel: ChannelId,
        numbers: RangeInclusive<LogNumber>,
    ) -> Result<RangeInclusive<LogNumber>> {
        let (mut first, mut last) = numbers.into_inner();
        let sql = "SELECT id, channel, first_number, last_number, packed
             FROM bundles INDEXED BY bundles_backward
             WHERE channel = ? AND last_number >= ? AND first_number <= ?";
        let bundles: Vec<StoredBundle> =
            self.rows(query(sql).bind(channel).bind(first).bind(last))?;

        for bundle in bundles {
            // A damaged bundle would be of no more use as rows.
            let Ok(text) = unpack(&bundle.packed) else { continue };
            self.run(query("DELETE FROM bundles WHERE id = ?").bind(bundle.id))?;
            self.insert_lines_into_log(channel, &text)?;
            first = first.min(bundle.first_number);
            last = last.max(bundle.last_number);
        }
        Ok(first..=last)
    }

    /// The reverse of [`LINE_SQL`].
    fn insert_lines_into_log(&mut self, channel: ChannelId, text: &[u8]) -> Result<()> {
        let sql = "INSERT INTO log (
                 channel, number, conflict, round, user, at, undone, format, post, campaign, place, entry
             )
             SELECT channel, array ->> 0, array ->> 1, array ->> 2, array ->> 3, array ->> 4,
                 array ->> 5, array ->> 6, array ->> 7, array ->> 8, array ->> 9, entry
             FROM (SELECT ? AS channel, CAST(? AS TEXT) AS array, CAST(? AS TEXT) AS entry)";
        for (columns, json) in split_lines(text) {
            self.run(query(sql).bind(channel).bind(columns).bind(json))?;
        }
        Ok(())
    }

    /// Brings every bundled entry to today's format. One that `upgrade` cannot read stays as it is.
    pub(super) fn rewrite_bundles(
        &mut self,
        upgrade: impl Fn(&[u8]) -> Option<String>,
    ) -> Result<()> {
        for id in self.column::<i64>(query("SELECT id FROM bundles"))? {
            let packed: Vec<u8> =
                self.one_value(query("SELECT packed FROM bundles WHERE id = ?").bind(id))?;
            let Ok(text) = unpack(&packed) else { continue };
            let mut lines = Vec::new();
            for (columns, json) in split_lines(&text) {
                lines.push(match in_todays_format(columns).zip(upgrade(json)) {
                    Some((columns, json)) => format!("{columns}\t{json}").into_bytes(),
                    None => [columns, json].join(&b'\t'),
                });
            }
            let Packed { bytes, .. } = pack(&lines.join(&b'\n'))?;
            self.run(query("UPDATE bundles SET packed = ? WHERE id = ?").bind(bytes).bind(id))?;
        }
        Ok(())
    }

    /// Names each bundle, or entry in one, that cannot be read.
    pub(super) fn damaged_bundles(&mut self) -> Result<Vec<String>> {
        let sql = "SELECT id, channel, first_number, last_number, packed FROM bundles";
        let mut damaged = Vec::new();
        for bundle in self.stream::<StoredBundle>(query(sql))? {
            damaged.extend(bundle?.damage());
        }
        Ok(damaged)
    }
}

impl StoredBundle {
    fn damage(&self) -> Vec<String> {
        let channel = self.channel.0;
        let Ok(text) = unpack(&self.packed) else {
            let numbers = format!("{} to {}", self.first_number.0, self.last_number.0);
            return vec![format!("bundles (channel {channel}, numbers {numbers}): packed")];
        };
        read_lines(&text)
            .filter(|line| !line.is_sound())
            .map(|line| format!("log (channel {channel}, number {}): entry", line.columns.number.0))
            .collect()
    }
}
