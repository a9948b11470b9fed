//! Finding and erasing what is stored about one user, on every server.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Result, Tx, decode, encode};
use crate::ids::{ChannelId, CharacterId, LogNumber, ServerId, UserId};
use crate::rules::Entry;

/// Where a user has left anything.
#[derive(Debug, Default)]
pub struct Belongings {
    pub servers: BTreeSet<ServerId>,
    pub tables: Vec<(ServerId, ChannelId)>,
    pub characters: Vec<CharacterId>,
}

impl Tx<'_> {
    /// It reads the whole database, since an index of users would cost every command a write.
    pub async fn belongings(&mut self, user: UserId) -> Result<Belongings> {
        let query = sqlx::query_as::<_, (i64, i64)>(
            "SELECT server, channel FROM tables WHERE instr(record, ?1) OR channel IN (
                SELECT channel FROM log WHERE user = ?1 OR instr(entry, ?1)
                UNION SELECT channel FROM undo WHERE instr(step, ?1)
                UNION SELECT channel FROM outbox WHERE instr(post, ?1)
            )",
        );
        let rows = query.bind(user.sql()).fetch_all(self.connection().await?).await?.into_iter();
        let tables: Vec<_> = rows
            .map(|(server, channel)| (ServerId::from_sql(server), ChannelId::from_sql(channel)))
            .collect();

        let query = sqlx::query_scalar(
            "SELECT server FROM characters WHERE owner = ?1 UNION SELECT server FROM encounters WHERE owner = ?1
             UNION SELECT server FROM imports WHERE owner = ?1 UNION SELECT server FROM away WHERE ?1 IN (user, cover)
             UNION SELECT server FROM settings WHERE author = ?1",
        );
        let servers = self.ids(query.bind(user.sql()), ServerId::from_sql).await?.into_iter();
        let servers = servers.chain(tables.iter().map(|(server, _)| *server)).collect();

        let query =
            sqlx::query_scalar("SELECT id FROM characters WHERE owner = ?").bind(user.sql());
        let characters = self.ids(query, CharacterId::from_sql).await?;
        Ok(Belongings { servers, tables, characters })
    }

    /// Takes a user off a table's log entries. `forget` hears whether the command was theirs.
    pub async fn rewrite_log(
        &mut self,
        channel: ChannelId,
        user: UserId,
        forget: impl Fn(&mut Entry, bool),
    ) -> Result<()> {
        let query = sqlx::query_as::<_, (u64, bool, i64, String)>(
            "SELECT number, user = ?2, format, entry FROM log WHERE channel = ?1 AND (user = ?2 OR instr(entry, ?2))",
        );
        for (number, is_their_command, format, json) in
            query.bind(channel.sql()).bind(user.sql()).fetch_all(self.connection().await?).await?
        {
            let mut entry = decode((format, json))?;
            forget(&mut entry, is_their_command);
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
        Ok(())
    }

    pub async fn rewrite_outbox<P: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        forget: impl Fn(&mut P),
    ) -> Result<()> {
        let query = sqlx::query_as::<_, (i64, i64, String)>(
            "SELECT number, format, post FROM outbox WHERE channel = ?",
        );
        for (number, format, json) in
            query.bind(channel.sql()).fetch_all(self.connection().await?).await?
        {
            let mut post = decode((format, json))?;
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

    /// All that is theirs and belongs to no table.
    pub async fn erase_user(&mut self, user: UserId) -> Result<()> {
        for statement in [
            "DELETE FROM characters WHERE owner = ?",
            "DELETE FROM encounters WHERE owner = ?",
            "DELETE FROM imports WHERE owner = ?",
            "UPDATE settings SET author = -1 WHERE author = ?",
            "DELETE FROM away WHERE user = ?",
            "UPDATE away SET cover = NULL WHERE cover = ?",
        ] {
            sqlx::query(statement).bind(user.sql()).execute(self.connection().await?).await?;
        }
        Ok(())
    }
}
