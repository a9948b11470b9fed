//! Finding and erasing what is stored about one user, on every server.
//!
//! `/privacy` searches the whole database on a reader, and then erases a little at a time, so that
//! other commands are served between. SQLite overwrites whatever is deleted (`secure_delete`).

use std::collections::BTreeSet;

use sqlx::{FromRow, query};

use super::json::{StoredJson, encode};
use super::scrubbing::quotes_anyone_but;
use super::{FORMAT, Result, Tx, without_words_of};
use crate::ids::{ChannelId, CharacterId, LogNumber, ServerId, UserId};
use crate::rules::model::fact::{Entry, Notice};
use crate::store::ListedCampaign;

/// How many of a log's entries are searched and rewritten in one transaction.
const ENTRIES_IN_A_STRETCH: u64 = 500;

/// Where a user has left anything.
#[derive(Debug, Default)]
pub struct Belongings {
    pub servers: BTreeSet<ServerId>,
    pub tables: Vec<(ServerId, ChannelId)>,
    pub characters: Vec<CharacterId>,
}

/// A row of `log` that names the user who is being erased.
#[derive(FromRow)]
struct EntryToErase {
    number: LogNumber,
    is_their_command: bool,
    #[sqlx(flatten)]
    stored: StoredJson,
}

impl Tx<'_> {
    /// This reads the whole database, since an index of users would cost every command a write.
    pub fn belongings(&mut self, user: UserId) -> Result<Belongings> {
        let tables = self.tables_that_name(user)?;
        let mut servers = self.servers_that_name(user)?;
        servers.extend(tables.iter().map(|&(server, _channel)| server));
        let characters =
            self.column(query("SELECT id FROM characters WHERE owner = ?").bind(user))?;
        Ok(Belongings { servers, tables, characters })
    }

    fn tables_that_name(&mut self, user: UserId) -> Result<Vec<(ServerId, ChannelId)>> {
        let sql = "SELECT server, channel FROM tables WHERE instr(record, ?1) OR channel IN (
                 SELECT channel FROM log WHERE user = ?1 OR instr(entry, ?1)
                 UNION SELECT channel FROM bundles WHERE instr(users, ?1)
                 UNION SELECT channel FROM undo WHERE instr(step, ?1)
                 UNION SELECT channel FROM outbox WHERE instr(post, ?1)
                 UNION SELECT channel FROM waits WHERE instr(users, ?1)
             )";
        self.rows(query(sql).bind(user))
    }

    /// The servers that name a user in something which belongs to no table.
    fn servers_that_name(&mut self, user: UserId) -> Result<BTreeSet<ServerId>> {
        let sql = "SELECT server FROM characters WHERE instr(sheet, ?1) OR owner = ?1
             UNION SELECT server FROM encounters WHERE owner = ?1
             UNION SELECT server FROM portraits WHERE owner = ?1
             UNION SELECT server FROM campaigns WHERE instr(campaign, ?1) OR instr(tracks, ?1)
             UNION SELECT server FROM visits WHERE user = ?1
             UNION SELECT server FROM imports WHERE owner = ?1
             UNION SELECT server FROM away WHERE ?1 IN (user, cover, gm)
             UNION SELECT server FROM settings WHERE author = ?1
             UNION SELECT server FROM games WHERE adder = ?1";
        let servers = self.column(query(sql).bind(user))?;
        Ok(servers.into_iter().collect())
    }

    /// The bytes of a user's sheets, their orders and their encounters on one server.
    pub fn bytes_of(&mut self, server: ServerId, user: UserId) -> Result<usize> {
        let sql = "SELECT CAST(
                 (SELECT total(octet_length(sheet)) + total(octet_length(orders))
                  FROM characters LEFT JOIN orders ON character = id
                  WHERE server = ?1 AND owner = ?2)
                 + (SELECT total(octet_length(encounter)) FROM encounters
                    WHERE server = ?1 AND owner = ?2)
             AS INTEGER)";
        let bytes: u64 = self.one_value(query(sql).bind(server).bind(user))?;
        Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
    }

    /// Erases a user from the stretch of a table's log that begins at `start`. Returns where the
    /// next stretch begins, if there is more of the log that may name them.
    pub fn erase_from_log(
        &mut self,
        channel: ChannelId,
        user: UserId,
        start: LogNumber,
    ) -> Result<Option<LogNumber>> {
        let end = LogNumber(start.0 + ENTRIES_IN_A_STRETCH);
        let unbundled = self.unbundle(channel, start..=end)?;

        // A bundle that is still there is damaged. It cannot be rewritten, so it goes whole.
        let delete_damaged = "DELETE FROM bundles
             WHERE channel = ? AND last_number >= ? AND first_number <= ? AND instr(users, ?)";
        self.run(query(delete_damaged).bind(channel).bind(start).bind(end).bind(user))?;

        let select = "SELECT number, user = ?2 AS is_their_command, format, entry AS json FROM log
             WHERE channel = ?1 AND number >= ?3 AND number < ?4 AND (user = ?2 OR instr(entry, ?2))";
        for row in self.rows(query(select).bind(channel).bind(user).bind(start).bind(end))? {
            self.erase_from_entry(channel, user, row)?;
        }
        self.bundle(channel, unbundled)?;

        let next_start = "SELECT number FROM log WHERE channel = ?1 AND number >= ?2
             UNION ALL
             SELECT max(first_number, ?2) FROM bundles
             WHERE channel = ?1 AND last_number >= ?2 AND instr(users, ?3)
             ORDER BY number LIMIT 1";
        self.value(query(next_start).bind(channel).bind(end).bind(user))
    }

    fn erase_from_entry(
        &mut self,
        channel: ChannelId,
        user: UserId,
        row: EntryToErase,
    ) -> Result<()> {
        let mut entry = row.stored.decode().unwrap_or_else(|_| Entry::new(Notice::Damaged));
        let quotes_another = quotes_anyone_but(user, &entry)?;
        entry.forget(user, row.is_their_command, quotes_another);
        let entry = without_words_of(user, &entry)?;

        let sql = "UPDATE log SET user = iif(user = ?, 0, user), format = ?, entry = ?
             WHERE channel = ? AND number = ?";
        self.run(
            query(sql).bind(user).bind(FORMAT).bind(encode(&entry)?).bind(channel).bind(row.number),
        )
    }

    /// For a table whose record cannot be read, and so cannot be rewritten. Whatever names the user
    /// there goes whole.
    pub fn erase_from_damaged(&mut self, channel: ChannelId, user: UserId) -> Result<()> {
        for sql in [
            "UPDATE tables SET record = '' WHERE channel = ?1 AND instr(record, ?2)",
            "DELETE FROM undo WHERE channel = ?1 AND id <=
                 (SELECT max(id) FROM undo WHERE channel = ?1 AND instr(step, ?2))",
            "DELETE FROM outbox WHERE channel = ?1 AND instr(post, ?2)",
            "DELETE FROM waits WHERE channel = ?1 AND instr(users, ?2)",
        ] {
            self.run(query(sql).bind(channel).bind(user))?;
        }
        Ok(())
    }

    /// Takes a user and their characters out of a server's campaigns, and their notes as a GM off
    /// other people's sheets.
    pub fn erase_from_campaigns(
        &mut self,
        server: ServerId,
        user: UserId,
        their_characters: &[CharacterId],
    ) -> Result<()> {
        for ListedCampaign { mut campaign, .. } in self.campaigns_on(server)? {
            campaign.forget(user);
            self.save_campaign(&campaign)?;

            let Ok(mut tracks) = self.tracks(campaign.id) else { continue };
            tracks.retain(|track| {
                track.holder.is_none_or(|holder| !their_characters.contains(&holder))
            });
            let tracks = without_words_of(user, &tracks)?;
            self.save_tracks(campaign.id, &tracks)?;
        }
        self.erase_from_others_sheets(server, user)
    }

    fn erase_from_others_sheets(&mut self, server: ServerId, user: UserId) -> Result<()> {
        let sql =
            "SELECT id FROM characters WHERE server = ?1 AND owner != ?2 AND instr(sheet, ?2)";
        for id in self.column(query(sql).bind(server).bind(user))? {
            let Ok(Some(sheet)) = self.character(id) else { continue };
            let sheet = without_words_of(user, &sheet)?;
            self.save_character(id, &sheet)?;
        }
        Ok(())
    }

    /// Erases all that is a user's and belongs to no table.
    pub fn erase_user(&mut self, user: UserId) -> Result<()> {
        for sql in [
            "DELETE FROM characters WHERE owner = ?",
            "DELETE FROM encounters WHERE owner = ?",
            "DELETE FROM imports WHERE owner = ?",
            "DELETE FROM visits WHERE user = ?",
            "DELETE FROM portraits WHERE owner = ?",
            "DELETE FROM away WHERE ? IN (user, gm)",
            "UPDATE away SET cover = NULL WHERE cover = ?",
            "UPDATE games SET adder = 0 WHERE adder = ?",
            // An author of 0 would mean Manage Server.
            "UPDATE settings SET author = -1 WHERE author = ?",
            "UPDATE links SET author = -1 WHERE author = ?",
        ] {
            self.run(query(sql).bind(user))?;
        }
        Ok(())
    }
}
