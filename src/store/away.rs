//! Who is away from a server.

use jiff::Timestamp;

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
        let query = sqlx::query_as::<_, (i64, Option<i64>, Option<i64>)>(
            "SELECT user, until, cover FROM away WHERE server = ? AND (until IS NULL OR until > ?)",
        );
        let rows = query.bind(server.sql()).bind(now.as_second()).fetch_all(&mut *self.0).await?;
        Ok(rows
            .into_iter()
            .map(|(user, until, cover)| Away {
                user: UserId::from_sql(user),
                until: until.and_then(|until| Timestamp::from_second(until).ok()),
                cover: cover.map(UserId::from_sql),
            })
            .collect())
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
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }

    pub async fn come_back(&mut self, server: ServerId, user: UserId) -> Result<()> {
        sqlx::query("DELETE FROM away WHERE server = ? AND user = ?")
            .bind(server.sql())
            .bind(user.sql())
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }
}
