//! The one import that each user may have waiting for their word.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, ServerId, Ticket, UserId};

/// Whose import it is, and which button confirms it.
#[derive(Clone, Copy)]
pub struct ImportKey {
    pub server: ServerId,
    pub owner: UserId,
    pub channel: ChannelId,
    pub ticket: Ticket,
}

impl Tx<'_> {
    pub async fn keep_import(&mut self, key: ImportKey, plan: &impl Serialize) -> Result<()> {
        let query = sqlx::query(
            "INSERT OR REPLACE INTO imports (server, owner, channel, ticket, format, plan) VALUES (?, ?, ?, ?, ?, ?)",
        );
        let query = query
            .bind(key.server.sql())
            .bind(key.owner.sql())
            .bind(key.channel.sql())
            .bind(key.ticket.sql());
        query.bind(FORMAT).bind(encode(plan)?).execute(self.connection().await?).await?;
        Ok(())
    }

    pub async fn take_import<T: DeserializeOwned>(&mut self, key: ImportKey) -> Result<Option<T>> {
        let query = sqlx::query_as::<_, (i64, String)>(
            "DELETE FROM imports WHERE server = ? AND owner = ? AND channel = ? AND ticket = ? RETURNING format, plan",
        );
        let query = query
            .bind(key.server.sql())
            .bind(key.owner.sql())
            .bind(key.channel.sql())
            .bind(key.ticket.sql());
        query.fetch_all(self.connection().await?).await?.pop().map(decode).transpose()
    }
}
