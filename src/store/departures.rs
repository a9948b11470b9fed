//! Servers that the bot has been removed from, and channels that are gone.

use jiff::Timestamp;
use sqlx::AssertSqlSafe;

use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId};

const BY_CHANNEL: [&str; 11] = [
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
const BY_SERVER: [&str; 10] = [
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
    pub async fn servers(&mut self) -> Result<Vec<ServerId>> {
        let query =
            sqlx::query_scalar("SELECT server FROM tables UNION SELECT server FROM departures");
        self.ids(query, ServerId::from_sql).await
    }

    pub async fn channels(&mut self, server: ServerId) -> Result<Vec<ChannelId>> {
        let query =
            sqlx::query_scalar("SELECT channel FROM tables WHERE server = ?").bind(server.sql());
        self.ids(query, ChannelId::from_sql).await
    }

    /// One that is already noted keeps its time.
    pub async fn note_departures(&mut self, servers: &[ServerId], at: Timestamp) -> Result<()> {
        let query = sqlx::query(
            "INSERT OR IGNORE INTO departures (server, at) SELECT value, ? FROM json_each(?)",
        );
        query
            .bind(at.as_second())
            .bind(super::encode(&servers)?)
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    pub async fn cancel_departures(&mut self, servers: &[ServerId]) -> Result<()> {
        let query =
            sqlx::query("DELETE FROM departures WHERE server IN (SELECT value FROM json_each(?))");
        query.bind(super::encode(&servers)?).execute(self.connection().await?).await?;
        Ok(())
    }

    pub async fn departed_before(&mut self, time: Timestamp) -> Result<Vec<ServerId>> {
        let query = sqlx::query_scalar("SELECT server FROM departures WHERE at <= ?")
            .bind(time.as_second());
        self.ids(query, ServerId::from_sql).await
    }

    pub async fn erase_channel(&mut self, channel: ChannelId) -> Result<()> {
        self.erase(&BY_CHANNEL, "channel", channel.sql()).await
    }

    /// What is left once its channels have been erased.
    pub async fn erase_server(&mut self, server: ServerId) -> Result<()> {
        self.erase(&BY_SERVER, "server", server.sql()).await
    }

    async fn erase(
        &mut self,
        tables: &[&'static str],
        column: &'static str,
        id: i64,
    ) -> Result<()> {
        for table in tables {
            let query =
                sqlx::query(AssertSqlSafe(format!("DELETE FROM {table} WHERE {column} = ?")));
            query.bind(id).persistent(false).execute(self.connection().await?).await?;
        }
        Ok(())
    }
}
