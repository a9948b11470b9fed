//! Finding and erasing what is stored about one user, on every server.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use sqlx::query;

use super::{Bytes, Result, Tx, decode, encode};
use crate::ids::{ChannelId, CharacterId, LogNumber, ServerId, UserId};
use crate::rules::model::{Entry, Notice};

/// How many of a log's entries are rewritten in one transaction.
const STRETCH: u64 = 500;

/// Where a user has left anything.
#[derive(Debug, Default)]
pub struct Belongings {
    pub servers: BTreeSet<ServerId>,
    pub tables: Vec<(ServerId, ChannelId)>,
    pub characters: Vec<CharacterId>,
}

/// A value with a user's id and their words gone from every part of it, whatever its type, and
/// whether anyone else's words are in it.
pub fn without_words_of<T: Serialize + DeserializeOwned>(
    user: UserId,
    value: &T,
) -> Result<(T, bool)> {
    fn scrub(json: &mut serde_json::Value, user: u64) -> bool {
        let is_authored =
            json.get("by").is_some() && json.get("text").is_some_and(|it| it.is_string());
        match json {
            _ if is_authored && json["by"] == user => *json = json!({ "by": 0, "text": "" }),
            _ if is_authored => return json["by"] != 0,
            _ if *json == user => *json = 0.into(),
            serde_json::Value::Array(all) => {
                return all.iter_mut().filter_map(|it| scrub(it, user).then_some(())).count() > 0;
            }
            serde_json::Value::Object(all) => {
                return all.values_mut().filter_map(|it| scrub(it, user).then_some(())).count() > 0;
            }
            _ => {}
        }
        false
    }
    let mut json = serde_json::to_value(value)?;
    let quotes_another = scrub(&mut json, user.0);
    Ok((serde_json::from_str(&json.to_string())?, quotes_another))
}

impl Tx<'_> {
    /// It reads the whole database, since an index of users would cost every command a write.
    pub fn belongings(&mut self, user: UserId) -> Result<Belongings> {
        let sql = "SELECT server, channel FROM tables WHERE instr(record, ?1) OR channel IN (
                SELECT channel FROM log WHERE user = ?1 OR instr(entry, ?1)
                UNION SELECT channel FROM bundles WHERE instr(users, ?1)
                UNION SELECT channel FROM undo WHERE instr(step, ?1)
                UNION SELECT channel FROM outbox WHERE instr(post, ?1)
                UNION SELECT channel FROM waits WHERE instr(users, ?1)
            )";
        let tables: Vec<(ServerId, ChannelId)> = self.rows(query(sql).bind(user))?;
        let sql = "SELECT server FROM characters WHERE instr(sheet, ?1) OR owner = ?1 UNION SELECT server FROM encounters WHERE owner = ?1
             UNION SELECT server FROM portraits WHERE owner = ?1
             UNION SELECT server FROM campaigns WHERE instr(campaign, ?1) OR instr(tracks, ?1)
             UNION SELECT server FROM visits WHERE user = ?1
             UNION SELECT server FROM imports WHERE owner = ?1 UNION SELECT server FROM away WHERE ?1 IN (user, cover, gm)
             UNION SELECT server FROM settings WHERE author = ?1 UNION SELECT server FROM games WHERE adder = ?1";

        let servers = self.column(query(sql).bind(user))?.into_iter();
        let servers = servers.chain(tables.iter().map(|(server, _)| *server)).collect();

        let characters =
            self.column(query("SELECT id FROM characters WHERE owner = ?").bind(user))?;
        Ok(Belongings { servers, tables, characters })
    }

    /// The bytes of a user's sheets, their orders and their encounters on one server.
    pub fn bytes_of(&mut self, server: ServerId, user: UserId) -> Result<usize> {
        let sql = "SELECT CAST((SELECT total(octet_length(sheet)) + total(octet_length(orders)) FROM characters
                    LEFT JOIN orders ON character = id WHERE server = ?1 AND owner = ?2)
                + (SELECT total(octet_length(encounter)) FROM encounters WHERE server = ?1 AND owner = ?2) AS INTEGER)";
        let (bytes,): (u64,) = self.one(query(sql).bind(server).bind(user))?;
        Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
    }

    /// Takes a user off a stretch of a table's log, and says where the next starts, if one does.
    pub fn rewrite_log(
        &mut self,
        channel: ChannelId,
        user: UserId,
        from: LogNumber,
    ) -> Result<Option<LogNumber>> {
        let next = LogNumber(from.0 + STRETCH);
        let opened = self.unbundle(channel, from..=next)?;
        // A bundle that could not be opened cannot be rewritten.
        let sql = "DELETE FROM bundles WHERE channel = ? AND last_number >= ? AND first_number <= ? AND instr(users, ?)";
        self.run(query(sql).bind(channel).bind(from).bind(next).bind(user))?;
        let sql = "SELECT number, user = ?2, format, entry FROM log
             WHERE channel = ?1 AND number >= ?3 AND number < ?4 AND (user = ?2 OR instr(entry, ?2))";
        for (number, is_their_command, format, json) in self.rows::<(LogNumber, bool, i64, Bytes)>(
            query(sql).bind(channel).bind(user).bind(from).bind(next),
        )? {
            let mut entry = decode((format, json)).unwrap_or_else(|_| Entry::new(Notice::Damaged));
            entry.forget(user, is_their_command, without_words_of(user, &entry)?.1);
            let (entry, _) = without_words_of(user, &entry)?;
            let sql = "UPDATE log SET user = iif(user = ?, 0, user), format = ?, entry = ? WHERE channel = ? AND number = ?";
            self.run(
                query(sql)
                    .bind(user)
                    .bind(super::FORMAT)
                    .bind(encode(&entry)?)
                    .bind(channel)
                    .bind(number),
            )?;
        }
        self.bundle(channel, opened)?;
        let sql = "SELECT number FROM log WHERE channel = ?1 AND number >= ?2
             UNION ALL SELECT max(first_number, ?2) FROM bundles WHERE channel = ?1 AND last_number >= ?2 AND instr(users, ?3)
             ORDER BY 1 LIMIT 1";

        self.value(query(sql).bind(channel).bind(next).bind(user))
    }

    /// What cannot be read cannot be rewritten, so where it names the user it goes whole.
    pub fn erase_from_damaged(&mut self, channel: ChannelId, user: UserId) -> Result<()> {
        for statement in [
            "UPDATE tables SET record = '' WHERE channel = ?1 AND instr(record, ?2)",
            "DELETE FROM undo WHERE channel = ?1 AND id <= (SELECT max(id) FROM undo WHERE channel = ?1 AND instr(step, ?2))",
            "DELETE FROM outbox WHERE channel = ?1 AND instr(post, ?2)",
            "DELETE FROM waits WHERE channel = ?1 AND instr(users, ?2)",
        ] {
            self.run(query(statement).bind(channel).bind(user))?;
        }
        Ok(())
    }

    /// A post that cannot be read is dropped.
    pub fn rewrite_outbox<P: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        forget: impl Fn(&mut P),
    ) -> Result<()> {
        let sql = "SELECT number, format, post FROM outbox WHERE channel = ?";
        for (number, format, json) in self.rows::<(i64, i64, Bytes)>(query(sql).bind(channel))? {
            let Ok(mut post) = decode((format, json)) else {
                let sql = "DELETE FROM outbox WHERE channel = ? AND number = ?";
                self.run(query(sql).bind(channel).bind(number))?;
                continue;
            };
            forget(&mut post);
            let sql = "UPDATE outbox SET format = ?, post = ? WHERE channel = ? AND number = ?";
            self.run(
                query(sql).bind(super::FORMAT).bind(encode(&post)?).bind(channel).bind(number),
            )?;
        }
        Ok(())
    }

    /// Takes a user and their characters out of a server's campaigns, and a GM's notes off others' sheets.
    pub fn erase_from_campaigns(
        &mut self,
        server: ServerId,
        user: UserId,
        theirs: &[CharacterId],
    ) -> Result<()> {
        for (mut campaign, _) in self.campaigns_on(server)? {
            campaign.forget(user);
            self.save_campaign(&campaign)?;
            if let Ok(mut tracks) = self.tracks(campaign.id) {
                tracks.retain(|track| track.holder.is_none_or(|holder| !theirs.contains(&holder)));
                self.save_tracks(campaign.id, &without_words_of(user, &tracks)?.0)?;
            }
        }
        let sql =
            "SELECT id FROM characters WHERE server = ?1 AND owner != ?2 AND instr(sheet, ?2)";
        for id in self.column(query(sql).bind(server).bind(user))? {
            if let Ok(Some(sheet)) = self.character(id) {
                self.save_character(id, &without_words_of(user, &sheet)?.0)?;
            }
        }
        Ok(())
    }

    /// All that is theirs and belongs to no table.
    pub fn erase_user(&mut self, user: UserId) -> Result<()> {
        for statement in [
            "DELETE FROM characters WHERE owner = ?",
            "DELETE FROM encounters WHERE owner = ?",
            "DELETE FROM imports WHERE owner = ?",
            "DELETE FROM visits WHERE user = ?",
            "DELETE FROM portraits WHERE owner = ?",
            "UPDATE settings SET author = -1 WHERE author = ?",
            "UPDATE links SET author = -1 WHERE author = ?",
            "DELETE FROM away WHERE ? IN (user, gm)",
            "UPDATE games SET adder = 0 WHERE adder = ?",
            "UPDATE away SET cover = NULL WHERE cover = ?",
        ] {
            self.run(query(statement).bind(user))?;
        }
        Ok(())
    }
}
