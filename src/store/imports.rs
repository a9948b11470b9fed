//! The one import that each user may have waiting for their word.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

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
    pub fn keep_import(&mut self, key: ImportKey, plan: &impl Serialize) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO imports (server, owner, channel, ticket, format, plan) VALUES (?, ?, ?, ?, ?, ?)";
        self.run(
            query(sql)
                .bind(key.server)
                .bind(key.owner)
                .bind(key.channel)
                .bind(key.ticket)
                .bind(FORMAT)
                .bind(encode(plan)?),
        )
    }

    pub fn take_import<T: DeserializeOwned>(&mut self, key: ImportKey) -> Result<Option<T>> {
        let sql = "DELETE FROM imports WHERE server = ? AND owner = ? AND channel = ? AND ticket = ? RETURNING format, plan";
        self.row::<(i64, String)>(
            query(sql).bind(key.server).bind(key.owner).bind(key.channel).bind(key.ticket),
        )?
        .map(decode)
        .transpose()
    }
}
