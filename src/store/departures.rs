//! Servers that the bot has been removed from, and channels that are gone.

use jiff::Timestamp;
use sqlx::{AssertSqlSafe, Encode, Sqlite, Type, query};

use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId};

const BY_CHANNEL: &[&str] = &[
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
/// Orders go with their characters, and links with their campaigns.
const BY_SERVER: &[&str] = &[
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
    /// Every command that stores anything stores its table too.
    pub fn servers(&mut self) -> Result<Vec<ServerId>> {
        let sql = "SELECT server FROM tables UNION SELECT server FROM departures";
        self.column(query(sql))
    }

    pub fn channels(&mut self, server: ServerId) -> Result<Vec<ChannelId>> {
        self.column(query("SELECT channel FROM tables WHERE server = ?").bind(server))
    }

    /// One that is already noted keeps its time.
    pub fn note_departures(&mut self, servers: &[ServerId], at: Timestamp) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO departures (server, at) SELECT value, ? FROM json_each(?)";
        self.run(query(sql).bind(at.as_second()).bind(super::encode(&servers)?))
    }

    pub fn cancel_departures(&mut self, servers: &[ServerId]) -> Result<()> {
        let sql = "DELETE FROM departures WHERE server IN (SELECT value FROM json_each(?))";
        self.run(query(sql).bind(super::encode(&servers)?))
    }

    pub fn departed_before(&mut self, time: Timestamp) -> Result<Vec<ServerId>> {
        self.column(query("SELECT server FROM departures WHERE at <= ?").bind(time.as_second()))
    }

    pub fn erase_channel(&mut self, channel: ChannelId) -> Result<()> {
        self.erase(BY_CHANNEL, "channel", channel)
    }

    /// What is left once its channels have been erased.
    pub fn erase_server(&mut self, server: ServerId) -> Result<()> {
        self.erase(BY_SERVER, "server", server)
    }

    fn erase(
        &mut self,
        tables: &[&'static str],
        column: &'static str,
        id: impl Copy + for<'q> Encode<'q, Sqlite> + Type<Sqlite>,
    ) -> Result<()> {
        for table in tables {
            self.run(
                query(AssertSqlSafe(format!("DELETE FROM {table} WHERE {column} = ?"))).bind(id),
            )?;
        }
        Ok(())
    }
}
