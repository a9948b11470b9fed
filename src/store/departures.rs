//! Servers that the bot has been removed from, and the erasing of their data.

use jiff::Timestamp;
use sqlx::{AssertSqlSafe, query};

use super::json::encode;
use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId};

/// The SQL tables whose rows belong to a channel.
const KEPT_BY_CHANNEL: &[&str] = &[
    "places",
    "log",
    "bundles",
    "undo",
    "outbox",
    "edits",
    "last_played",
    "deliveries",
    "waits",
    "boards",
    "conflicts",
    "tables",
];

/// The SQL tables whose rows belong to a server. Orders and healings are deleted with their
/// characters, and links with their campaigns.
const KEPT_BY_SERVER: &[&str] = &[
    "visits",
    "gifts",
    "games",
    "game_files",
    "characters",
    "portraits",
    "campaigns",
    "settings",
    "away",
    "encounters",
    "imports",
    "departures",
];

impl Tx<'_> {
    /// Every server of which anything is stored, since a command that stores anything stores its
    /// table too.
    pub fn servers(&mut self) -> Result<Vec<ServerId>> {
        self.column(query("SELECT server FROM tables UNION SELECT server FROM departures"))
    }

    pub fn channels(&mut self, server: ServerId) -> Result<Vec<ChannelId>> {
        self.column(query("SELECT channel FROM tables WHERE server = ?").bind(server))
    }

    /// A departure that is already noted keeps its time.
    pub fn note_departures(&mut self, servers: &[ServerId], now: Timestamp) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO departures (server, at) SELECT value, ? FROM json_each(?)";
        self.run(query(sql).bind(now.as_second()).bind(encode(&servers)?))
    }

    pub fn cancel_departures(&mut self, servers: &[ServerId]) -> Result<()> {
        let sql = "DELETE FROM departures WHERE server IN (SELECT value FROM json_each(?))";
        self.run(query(sql).bind(encode(&servers)?))
    }

    pub fn departed_before(&mut self, time: Timestamp) -> Result<Vec<ServerId>> {
        self.column(query("SELECT server FROM departures WHERE at <= ?").bind(time.as_second()))
    }

    pub fn erase_channel(&mut self, channel: ChannelId) -> Result<()> {
        for sql_table in KEPT_BY_CHANNEL {
            let sql = format!("DELETE FROM {sql_table} WHERE channel = ?");
            self.run(query(AssertSqlSafe(sql)).bind(channel))?;
        }
        Ok(())
    }

    /// Erases what is left of a server once its channels have been erased.
    pub fn erase_server(&mut self, server: ServerId) -> Result<()> {
        for sql_table in KEPT_BY_SERVER {
            let sql = format!("DELETE FROM {sql_table} WHERE server = ?");
            self.run(query(AssertSqlSafe(sql)).bind(server))?;
        }
        Ok(())
    }
}
