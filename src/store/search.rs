//! Reading a log, whose entries are in rows of `log` or in bundles.
//!
//! One query gives both kinds, in the order of reading. The ranges of bundles can overlap, so a
//! search keeps the nearest entries that it has met, and stops at the first row or bundle that
//! begins beyond them.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sqlx::{FromRow, QueryBuilder, query};

use super::bundles::{BundleLine, line_for_a_damaged_bundle, read_lines};
use super::json::decode;
use super::packing::unpack;
use super::{EntryStamp, LogFilter, Result, Tx};
use crate::ids::{ChannelId, Identity, LogNumber, MessageId, PostNumber, RollNumber, UserId};
use crate::rules::model::fact::{Entry, Notice, Validity};

/// The most JSON that one search returns, which is more than a file holds.
const MOST_BYTES: usize = 12_000_000;

/// An entry, with where it stands in the log.
pub struct LoggedEntry {
    pub number: LogNumber,
    /// In the log that was read, which may be a campaign's.
    pub place: LogNumber,
    pub stamp: EntryStamp,
    pub validity: Validity,
    pub entry: Entry,
    /// The message that told it, once that has been posted.
    pub message: Option<MessageId>,
    pub post: Option<PostNumber>,
}

pub struct LastNumbers {
    pub last_entry: LogNumber,
    pub last_post: PostNumber,
    pub last_roll: RollNumber,
}

pub struct FoundEntries {
    pub entries: Vec<LoggedEntry>,
    /// No more match the filter.
    pub is_all: bool,
}

impl Tx<'_> {
    /// Up to `most` entries, newest first unless the filter says otherwise.
    pub fn entries(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
        most: u32,
    ) -> Result<FoundEntries> {
        let FoundEntries { mut entries, is_all } =
            self.entries_without_messages(channel, filter, most)?;
        for logged in &mut entries {
            let Some(post) = logged.post else { continue };
            let delivery = self.delivery(logged.stamp.channel, post)?;
            logged.message = delivery.and_then(|delivery| delivery.message);
        }
        Ok(FoundEntries { entries, is_all })
    }

    /// Like [`entries`](Self::entries), without looking up the message of each.
    pub fn entries_without_messages(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
        most: u32,
    ) -> Result<FoundEntries> {
        let name_bearers = self.bearers_of_the_name(channel, filter)?;
        let mut search = LogSearch::new(filter, name_bearers, most);
        let mut sql = QueryBuilder::default();
        filter.push_query(&mut sql, channel)?;

        // The stream is left early, which must be done in a part.
        let mut part = self.part()?;
        for chunk in part.stream::<LogChunk>(sql.build())? {
            let chunk = chunk?;
            if search.is_beyond_reach(chunk.edge) {
                break;
            }
            search.read(chunk);
        }
        part.commit()?;

        let is_all = search.cutoff.is_none();
        let entries = search.kept.into_values().map(|kept| kept.logged).collect();
        Ok(FoundEntries { entries, is_all })
    }

    pub fn entry(&mut self, channel: ChannelId, number: LogNumber) -> Result<Option<LoggedEntry>> {
        let next = LogNumber(number.0.saturating_add(1));
        let filter = LogFilter { before: Some(next), ..LogFilter::default() };
        let entries = self.entries(channel, &filter, 1)?.entries;
        Ok(entries.into_iter().find(|logged| logged.number == number))
    }

    /// Each name that an entry is about, with whoever bore it.
    pub fn characters_in_log(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
    ) -> Result<Vec<(String, Option<Identity>)>> {
        let mut sql = QueryBuilder::default();
        sql.push("SELECT json_extract(entry, '$.character', '$.who') FROM log WHERE ");
        filter.push_scope(&mut sql, channel)?;
        sql.push(" AND json_valid(entry)");
        sql.push(" UNION SELECT CAST(value AS TEXT) FROM bundles, json_each(characters) WHERE ");
        filter.push_scope(&mut sql, channel)?;

        // An entry that is about nobody has no name, so its pair fails to parse and is left out.
        let pairs: Vec<Option<Vec<u8>>> = self.column(sql.build())?;
        Ok(pairs.iter().flatten().filter_map(|json| serde_json::from_slice(json).ok()).collect())
    }

    /// All who have had the name that the filter asks for, so that a search outlasts a renaming.
    fn bearers_of_the_name(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
    ) -> Result<Vec<Identity>> {
        let Some(wanted) = &filter.character else { return Ok(Vec::new()) };
        let mut bearers = Vec::new();
        for (name, identity) in self.characters_in_log(channel, filter)? {
            if name == wanted.as_str() {
                bearers.extend(identity);
            }
        }
        Ok(bearers)
    }

    /// The last numbers that a table has given out, for when its record cannot be read.
    pub fn last_numbers(&mut self, channel: ChannelId) -> Result<LastNumbers> {
        let newest = self.entries_without_messages(channel, &LogFilter::default(), 1)?.entries;
        let last_entry = newest.first().map(|logged| logged.number).unwrap_or_default();

        let sql = "SELECT coalesce(max(post), 0) FROM (
                 SELECT max(post) AS post FROM deliveries WHERE channel = ?1
                 UNION SELECT max(number) FROM outbox WHERE channel = ?1
             )";
        let last_post = self.one_value(query(sql).bind(channel))?;

        Ok(LastNumbers { last_entry, last_post, last_roll: self.last_logged_roll(channel)? })
    }

    /// Reads back through the log, a page at a time, until it meets a roll.
    fn last_logged_roll(&mut self, channel: ChannelId) -> Result<RollNumber> {
        const PAGE: u32 = 1000;
        let mut filter = LogFilter::default();
        loop {
            let page = self.entries_without_messages(channel, &filter, PAGE)?.entries;
            if let Some(roll) = page.iter().filter_map(|logged| logged.entry.roll_number()).max() {
                return Ok(roll);
            }
            let Some(oldest) = page.last() else { return Ok(RollNumber::default()) };
            filter.before = Some(oldest.number);
        }
    }
}

/// A bundle, or one row of `log` written as a bundle's line.
#[derive(FromRow)]
struct LogChunk {
    /// The place in it that the reading meets first.
    edge: i64,
    channel: ChannelId,
    is_packed: bool,
    text: Vec<u8>,
}

impl LogChunk {
    fn into_lines(self) -> Vec<u8> {
        if !self.is_packed {
            return self.text;
        }
        unpack(&self.text).unwrap_or_else(|_| line_for_a_damaged_bundle(self.edge))
    }
}

/// A search in progress. An entry's **distance** is a number that grows in the direction of
/// reading.
struct LogSearch<'a> {
    filter: &'a LogFilter,
    name_bearers: Vec<Identity>,
    most_entries: usize,
    /// By distance.
    kept: BTreeMap<i64, KeptEntry>,
    kept_bytes: usize,
    /// The distance of the nearest entry that there was no room for.
    cutoff: Option<i64>,
}

struct KeptEntry {
    logged: LoggedEntry,
    bytes: usize,
}

impl<'a> LogSearch<'a> {
    fn new(filter: &'a LogFilter, name_bearers: Vec<Identity>, most_entries: u32) -> Self {
        Self {
            filter,
            name_bearers,
            most_entries: most_entries as usize,
            kept: BTreeMap::new(),
            kept_bytes: 0,
            cutoff: None,
        }
    }

    fn distance(&self, place: i64) -> i64 {
        if self.filter.reads_forward() { place } else { -place }
    }

    fn is_beyond_reach(&self, place: i64) -> bool {
        self.cutoff.is_some_and(|cutoff| self.distance(place) >= cutoff)
    }

    fn read(&mut self, chunk: LogChunk) {
        let channel = chunk.channel;
        for line in read_lines(&chunk.into_lines()) {
            self.keep_if_wanted(channel, &line);
        }
        self.drop_what_does_not_fit();
    }

    fn keep_if_wanted(&mut self, channel: ChannelId, line: &BundleLine<'_>) {
        let place = self.filter.place_of(&line.columns);
        let signed_place = place.0.cast_signed();
        if !self.filter.admits_columns(&line.columns) || self.is_beyond_reach(signed_place) {
            return;
        }

        let logged = LoggedEntry::from_line(channel, place, line);
        if self.filter.admits_entry(&logged, &self.name_bearers) {
            let bytes = line.json.len();
            self.kept.insert(self.distance(signed_place), KeptEntry { logged, bytes });
            self.kept_bytes += bytes;
        }
    }

    fn drop_what_does_not_fit(&mut self) {
        while self.kept.len() > self.most_entries || self.kept_bytes > MOST_BYTES {
            let Some((distance, farthest)) = self.kept.pop_last() else { return };
            self.kept_bytes -= farthest.bytes;
            self.cutoff = Some(distance);
        }
    }
}

impl LoggedEntry {
    /// An entry that cannot be read becomes a notice that it is damaged.
    fn from_line(channel: ChannelId, place: LogNumber, line: &BundleLine<'_>) -> Self {
        let columns = &line.columns;
        let stamp = EntryStamp {
            channel,
            campaign: columns.campaign,
            during: columns.conflict.zip(columns.round),
            user: UserId(columns.user.cast_unsigned()),
            at: Timestamp::from_second(columns.at).unwrap_or_default(),
        };
        let validity = match columns.undone {
            0 => Validity::Stands,
            1 => Validity::Undone,
            2 => Validity::Corrected,
            _ => Validity::Superseded,
        };
        let entry =
            decode(columns.format, line.json).unwrap_or_else(|_| Entry::new(Notice::Damaged));
        Self {
            number: columns.number,
            place,
            stamp,
            validity,
            entry,
            message: None,
            post: columns.post,
        }
    }
}
