//! Who is away from a server.

use super::Address;
use jiff::Timestamp;
use serde::de::IgnoredAny;

use super::{Result, Tx};
use crate::ids::{ServerId, UserId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Away {
    pub user: UserId,
    pub until: Option<Timestamp>,
    pub cover: Option<UserId>,
    /// The GM who said so, at whose tables alone it holds.
    pub gm: Option<UserId>,
}

impl Tx<'_> {
    pub async fn away(&mut self, server: ServerId, now: Timestamp) -> Result<Vec<Away>> {
        Ok(self.load::<IgnoredAny>(Address { server, ..Address::default() }, None, now).await?.away)
    }

    pub async fn go_away(&mut self, server: ServerId, away: Away) -> Result<()> {
        let query = sqlx::query(
            "INSERT OR REPLACE INTO away (server, user, until, cover, gm) VALUES (?, ?, ?, ?, ?)",
        );
        query
            .bind(server.sql())
            .bind(away.user.sql())
            .bind(away.until.map(Timestamp::as_second))
            .bind(away.cover.map(UserId::sql))
            .bind(away.gm.map_or(0, UserId::sql))
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    /// A GM ends only the absence that they marked.
    pub async fn come_back(
        &mut self,
        server: ServerId,
        user: UserId,
        gm: Option<UserId>,
    ) -> Result<()> {
        sqlx::query("DELETE FROM away WHERE server = ? AND user = ? AND gm = coalesce(?, gm)")
            .bind(server.sql())
            .bind(user.sql())
            .bind(gm.map(UserId::sql))
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }
}
