//! Finding and erasing what is stored about one user, on every server.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::tx::queue;
use super::{Result, Tx, decode, encode};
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
    pub async fn belongings(&mut self, user: UserId) -> Result<Belongings> {
        let query = sqlx::query_as::<_, (i64, i64)>(
            "SELECT server, channel FROM tables WHERE instr(record, ?1) OR channel IN (
                SELECT channel FROM log WHERE user = ?1 OR instr(entry, ?1)
                UNION SELECT channel FROM bundles WHERE instr(users, ?1)
                UNION SELECT channel FROM undo WHERE instr(step, ?1)
                UNION SELECT channel FROM outbox WHERE instr(post, ?1)
                UNION SELECT channel FROM waits WHERE instr(users, ?1)
            )",
        );
        let rows = query.bind(user.sql()).fetch_all(self.connection().await?).await?.into_iter();
        let tables: Vec<_> = rows
            .map(|(server, channel)| (ServerId::from_sql(server), ChannelId::from_sql(channel)))
            .collect();

        let query = sqlx::query_scalar(
            "SELECT server FROM characters WHERE instr(sheet, ?1) OR owner = ?1 UNION SELECT server FROM encounters WHERE owner = ?1
             UNION SELECT server FROM portraits WHERE owner = ?1
             UNION SELECT server FROM campaigns WHERE instr(campaign, ?1)
             UNION SELECT server FROM imports WHERE owner = ?1 UNION SELECT server FROM away WHERE ?1 IN (user, cover, gm)
             UNION SELECT server FROM settings WHERE author = ?1 UNION SELECT server FROM games WHERE adder = ?1",
        );
        let servers = self.ids(query.bind(user.sql()), ServerId::from_sql).await?.into_iter();
        let servers = servers.chain(tables.iter().map(|(server, _)| *server)).collect();

        let query =
            sqlx::query_scalar("SELECT id FROM characters WHERE owner = ?").bind(user.sql());
        let characters = self.ids(query, CharacterId::from_sql).await?;
        Ok(Belongings { servers, tables, characters })
    }

    /// The bytes of a user's sheets, their orders and their encounters on one server.
    pub async fn bytes_of(&mut self, server: ServerId, user: UserId) -> Result<usize> {
        let query = sqlx::query_scalar::<_, u64>(
            "SELECT CAST((SELECT total(octet_length(sheet)) + total(octet_length(orders)) FROM characters
                    LEFT JOIN orders ON character = id WHERE server = ?1 AND owner = ?2)
                + (SELECT total(octet_length(encounter)) FROM encounters WHERE server = ?1 AND owner = ?2) AS INTEGER)",
        );
        Ok(query.bind(server.sql()).bind(user.sql()).fetch_one(self.connection().await?).await?
            as usize)
    }

    /// Takes a user off a stretch of a table's log, and says where the next starts, if one does.
    pub async fn rewrite_log(
        &mut self,
        channel: ChannelId,
        user: UserId,
        from: LogNumber,
    ) -> Result<Option<LogNumber>> {
        let next = LogNumber(from.0 + STRETCH);
        let opened = self.unbundle(channel, from..=next).await?;
        // A bundle that could not be opened cannot be rewritten.
        queue!(self, "DELETE FROM bundles WHERE channel = ? AND last_number >= ? AND first_number <= ? AND instr(users, ?)", channel.sql(), from.sql(), next.sql(), user.sql()).await?;
        let query = sqlx::query_as::<_, (u64, bool, i64, Vec<u8>)>(
            "SELECT number, user = ?2, format, entry FROM log
             WHERE channel = ?1 AND number >= ?3 AND number < ?4 AND (user = ?2 OR instr(entry, ?2))",
        );
        let query = query.bind(channel.sql()).bind(user.sql()).bind(from.sql()).bind(next.sql());
        for (number, is_their_command, format, json) in
            query.fetch_all(self.connection().await?).await?
        {
            let mut entry = decode((format, json)).unwrap_or_else(|_| Entry::new(Notice::Damaged));
            entry.forget(user, is_their_command, without_words_of(user, &entry)?.1);
            let (entry, _) = without_words_of(user, &entry)?;
            let query = sqlx::query(
                "UPDATE log SET user = iif(user = ?, 0, user), format = ?, entry = ? WHERE channel = ? AND number = ?",
            );
            let query = query.bind(user.sql()).bind(super::FORMAT).bind(encode(&entry)?);
            query
                .bind(channel.sql())
                .bind(LogNumber(number).sql())
                .execute(self.connection().await?)
                .await?;
        }
        self.bundle(channel, opened).await?;

        let query = sqlx::query_scalar(
            "SELECT number FROM log WHERE channel = ?1 AND number >= ?2
             UNION ALL SELECT max(first_number, ?2) FROM bundles WHERE channel = ?1 AND last_number >= ?2 AND instr(users, ?3)
             ORDER BY 1 LIMIT 1");
        Ok(self
            .ids(query.bind(channel.sql()).bind(next.sql()).bind(user.sql()), LogNumber::from_sql)
            .await?
            .pop())
    }

    /// What cannot be read cannot be rewritten, so where it names the user it goes whole.
    pub async fn erase_from_damaged(&mut self, channel: ChannelId, user: UserId) -> Result<()> {
        for statement in [
            "UPDATE tables SET record = '' WHERE channel = ?1 AND instr(record, ?2)",
            "DELETE FROM undo WHERE channel = ?1 AND id <= (SELECT max(id) FROM undo WHERE channel = ?1 AND instr(step, ?2))",
            "DELETE FROM outbox WHERE channel = ?1 AND instr(post, ?2)",
            "DELETE FROM waits WHERE channel = ?1 AND instr(users, ?2)",
        ] {
            sqlx::query(statement)
                .bind(channel.sql())
                .bind(user.sql())
                .execute(self.connection().await?)
                .await?;
        }
        Ok(())
    }

    /// A post that cannot be read is dropped.
    pub async fn rewrite_outbox<P: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        forget: impl Fn(&mut P),
    ) -> Result<()> {
        let query = sqlx::query_as::<_, (i64, i64, Vec<u8>)>(
            "SELECT number, format, post FROM outbox WHERE channel = ?",
        );
        for (number, format, json) in
            query.bind(channel.sql()).fetch_all(self.connection().await?).await?
        {
            let Ok(mut post) = decode((format, json)) else {
                queue!(
                    self,
                    "DELETE FROM outbox WHERE channel = ? AND number = ?",
                    channel.sql(),
                    number
                )
                .await?;
                continue;
            };
            forget(&mut post);
            let query = sqlx::query(
                "UPDATE outbox SET format = ?, post = ? WHERE channel = ? AND number = ?",
            );
            query
                .bind(super::FORMAT)
                .bind(encode(&post)?)
                .bind(channel.sql())
                .bind(number)
                .execute(self.connection().await?)
                .await?;
        }
        Ok(())
    }

    /// Takes a user and their characters out of a server's campaigns, and a GM's notes off others' sheets.
    pub async fn erase_from_campaigns(
        &mut self,
        server: ServerId,
        user: UserId,
        theirs: &[CharacterId],
    ) -> Result<()> {
        for (mut campaign, _) in self.campaigns_on(server).await? {
            campaign.forget(user);
            self.save_campaign(&campaign).await?;
            let mut tracks = self.tracks(campaign.id).await.unwrap_or_default();
            if tracks.extract_if(.., |it| it.holder.is_some_and(|it| theirs.contains(&it))).count()
                > 0
            {
                self.save_tracks(campaign.id, &tracks).await?;
            }
        }
        let query = sqlx::query_scalar(
            "SELECT id FROM characters WHERE server = ?1 AND owner != ?2 AND instr(sheet, ?2)",
        );
        for id in self.ids(query.bind(server.sql()).bind(user.sql()), CharacterId::from_sql).await?
        {
            if let Ok(Some(sheet)) = self.character(id).await {
                self.save_character(id, &without_words_of(user, &sheet)?.0).await?;
            }
        }
        Ok(())
    }

    /// All that is theirs and belongs to no table.
    pub async fn erase_user(&mut self, user: UserId) -> Result<()> {
        for statement in [
            "DELETE FROM characters WHERE owner = ?",
            "DELETE FROM encounters WHERE owner = ?",
            "DELETE FROM imports WHERE owner = ?",
            "DELETE FROM portraits WHERE owner = ?",
            "UPDATE settings SET author = -1 WHERE author = ?",
            "DELETE FROM away WHERE ? IN (user, gm)",
            "UPDATE games SET adder = 0 WHERE adder = ?",
            "UPDATE away SET cover = NULL WHERE cover = ?",
        ] {
            sqlx::query(statement).bind(user.sql()).execute(self.connection().await?).await?;
        }
        Ok(())
    }
}
