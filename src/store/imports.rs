//! The one import of characters that each user may have previewed and not yet confirmed.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

use super::json::{StoredJson, encode};
use super::{FORMAT, Result, Tx};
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
    /// Replaces any import that the owner had waiting on this server.
    pub fn keep_import(&mut self, key: ImportKey, plan: &impl Serialize) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO imports (server, owner, channel, ticket, format, plan)
             VALUES (?, ?, ?, ?, ?, ?)";
        let insert = query(sql)
            .bind(key.server)
            .bind(key.owner)
            .bind(key.channel)
            .bind(key.ticket)
            .bind(FORMAT)
            .bind(encode(plan)?);
        self.run(insert)
    }

    /// Deletes the import, and returns its plan.
    pub fn take_import<T: DeserializeOwned>(&mut self, key: ImportKey) -> Result<Option<T>> {
        let sql =
            "DELETE FROM imports WHERE server = ? AND owner = ? AND channel = ? AND ticket = ?
             RETURNING format, plan AS json";
        let delete = query(sql).bind(key.server).bind(key.owner).bind(key.channel).bind(key.ticket);
        self.row(delete)?.map(StoredJson::decode).transpose()
    }
}
