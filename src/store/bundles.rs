//! The log's older entries, a few dozen to a row. Together they compress to a tenth, and need no
//! keys of their own. To change one, its bundle is opened into `log` again.

use std::ops::RangeInclusive;

use serde::Deserialize;
use sqlx::{AssertSqlSafe, query};

use super::packing::{Packed, pack, unpack};
use super::{FORMAT, Result, Tx, decode};
use crate::ids::{ChannelId, LogNumber};
use crate::rules::model::Entry;

/// A table's entries are bundled each time that it has logged this many more.
const EVERY: u64 = 48;
const MOST_IN_ONE: u32 = 200;

/// A row of `log` as a line of a bundle: a [`Heading`], a tab, and the entry.
pub(super) const LINE: &str =
    "json_array(number, conflict, round, user, at, undone, format, post, campaign, place)
    || char(9) || replace(entry, char(10), ' ')";

#[derive(Deserialize)]
pub(super) struct Heading {
    pub number: u64,
    pub conflict: Option<u64>,
    pub round: Option<u32>,
    pub user: i64,
    pub at: i64,
    pub undone: u8,
    pub format: i64,
    pub post: Option<u64>,
    pub campaign: Option<u64>,
    pub place: Option<u64>,
}

/// Rows that are to be bundled: how many, the last, their campaign, their lines, their ends and their characters.
type Batch = (u32, LogNumber, Option<i64>, Vec<u8>, String, Vec<u8>);

pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (Heading, &[u8])> {
    text.split(|&byte| byte == b'\n').filter_map(|line| {
        let (heading, entry) = line.split_at(line.iter().position(|&byte| byte == b'\t')?);
        Some((serde_json::from_slice(heading).ok()?, &entry[1..]))
    })
}

impl Tx<'_> {
    /// For a command that has logged the entries after `before`, up to `last`.
    pub fn bundle_if_due(
        &mut self,
        channel: ChannelId,
        before: LogNumber,
        last: LogNumber,
    ) -> Result<()> {
        if before.0 / EVERY < last.0 / EVERY {
            self.bundle(channel, LogNumber(0)..=last)
        } else {
            Ok(())
        }
    }

    /// An entry that the upgrade set aside stays where it is.
    pub(super) fn bundle(
        &mut self,
        channel: ChannelId,
        numbers: RangeInclusive<LogNumber>,
    ) -> Result<()> {
        let select = format!(
            "SELECT count(*), max(number), campaign, CAST(group_concat({LINE}, char(10)) AS BLOB),
                json_array(min(number), max(number), min(place), max(place), min(post), max(post), min(conflict), max(conflict)),
                CAST(json_group_array(DISTINCT json(iif(json_valid(entry), json_extract(entry, '$.character', '$.who'), NULL))) AS BLOB)
             FROM (SELECT * FROM log WHERE channel = ? AND number BETWEEN ? AND ? AND format = {FORMAT} ORDER BY number LIMIT {MOST_IN_ONE})
             GROUP BY campaign"
        );
        let (first, last) = numbers.into_inner();
        loop {
            let found: Vec<Batch> = self
                .rows(query(AssertSqlSafe(select.as_str())).bind(channel).bind(first).bind(last))?;
            let Some(until) = found.iter().map(|it| it.1).max() else { return Ok(()) };
            let is_all = found.iter().map(|it| it.0).sum::<u32>() < MOST_IN_ONE;
            for (.., campaign, text, ends, characters) in found {
                let Packed { users, bytes } = pack(&text)?;
                let sql = "INSERT INTO bundles SELECT NULL, ?, ?, e ->> 0, e ->> 1, e ->> 2, e ->> 3, e ->> 4, e ->> 5, e ->> 6, e ->> 7,
                        ?, CAST(? AS TEXT), ? FROM (SELECT ? AS e)";
                self.run(
                    query(sql)
                        .bind(channel)
                        .bind(campaign)
                        .bind(users)
                        .bind(characters)
                        .bind(bytes)
                        .bind(ends),
                )?;
            }
            let sql = "DELETE FROM log WHERE channel = ? AND number BETWEEN ? AND ? AND format = ?";
            self.run(query(sql).bind(channel).bind(first).bind(until).bind(FORMAT))?;
            if is_all {
                return Ok(());
            }
        }
    }

    /// Puts back into `log` every bundle with one of these entries. Returns them, with all else that it held.
    pub(super) fn unbundle(
        &mut self,
        channel: ChannelId,
        mut numbers: RangeInclusive<LogNumber>,
    ) -> Result<RangeInclusive<LogNumber>> {
        let sql =
            "SELECT id, first_number, last_number, packed FROM bundles INDEXED BY bundles_backward
             WHERE channel = ? AND last_number >= ? AND first_number <= ?";
        for (id, first, last, packed) in self.rows::<(i64, LogNumber, LogNumber, Vec<u8>)>(
            query(sql).bind(channel).bind(numbers.start()).bind(numbers.end()),
        )? {
            // One that is damaged is of no more use as rows.
            let Ok(text) = unpack(&packed) else { continue };
            self.run(query("DELETE FROM bundles WHERE id = ?").bind(id))?;
            for line in text.split(|&byte| byte == b'\n') {
                let sql = "INSERT INTO log (channel, number, conflict, round, user, at, undone, format, post, campaign, place, entry)
                     SELECT ?, h ->> 0, h ->> 1, h ->> 2, h ->> 3, h ->> 4, h ->> 5, h ->> 6, h ->> 7, h ->> 8, h ->> 9, entry
                     FROM (SELECT CAST(substr(line, 1, tab - 1) AS TEXT) AS h, CAST(substr(line, tab + 1) AS TEXT) AS entry
                           FROM (SELECT line, instr(line, x'09') AS tab FROM (SELECT ? AS line)))";
                self.run(query(sql).bind(channel).bind(line))?;
            }
            numbers = first.min(*numbers.start())..=last.max(*numbers.end());
        }
        Ok(numbers)
    }

    /// For a database whose log has never been bundled.
    pub(super) fn bundle_everything(&mut self) -> Result<()> {
        for channel in self.column(query("SELECT DISTINCT channel FROM log"))? {
            self.bundle(channel, LogNumber::ALL)?;
        }
        Ok(())
    }

    /// Names each bundle, or entry in one, that cannot be read.
    pub(super) fn damaged_bundles(&mut self) -> Result<Vec<String>> {
        let sql = "SELECT channel, first_number, last_number, packed FROM bundles";
        let mut found = Vec::new();
        for row in self.stream(query(sql))? {
            let (channel, first, last, packed): (i64, i64, i64, Vec<u8>) = row?;
            let Ok(text) = unpack(&packed) else {
                found.push(format!(
                    "bundles (channel {channel}, numbers {first} to {last}): packed"
                ));
                continue;
            };
            let bad =
                lines(&text).filter(|(it, entry)| decode::<Entry>((it.format, entry)).is_err());
            found.extend(
                bad.map(|(it, _)| format!("log (channel {channel}, number {}): entry", it.number)),
            );
        }
        Ok(found)
    }
}
