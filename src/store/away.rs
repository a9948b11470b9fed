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
}

impl Tx<'_> {
    pub async fn away(&mut self, server: ServerId, now: Timestamp) -> Result<Vec<Away>> {
        Ok(self.load::<IgnoredAny>(Address { server, ..Address::default() }, None, now).await?.away)
    }

    pub async fn go_away(&mut self, server: ServerId, away: Away) -> Result<()> {
        let query = sqlx::query(
            "INSERT OR REPLACE INTO away (server, user, until, cover) VALUES (?, ?, ?, ?)",
        );
        query
            .bind(server.sql())
            .bind(away.user.sql())
            .bind(away.until.map(Timestamp::as_second))
            .bind(away.cover.map(UserId::sql))
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    pub async fn come_back(&mut self, server: ServerId, user: UserId) -> Result<()> {
        sqlx::query("DELETE FROM away WHERE server = ? AND user = ?")
            .bind(server.sql())
            .bind(user.sql())
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }
}
