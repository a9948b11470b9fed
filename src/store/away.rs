//! Who is away from a server.

use jiff::Timestamp;
use sqlx::query;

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
    pub fn away(&mut self, server: ServerId, now: Timestamp) -> Result<Vec<Away>> {
        let sql = "SELECT user, until, cover, nullif(gm, 0) FROM away
             WHERE server = ? AND (until IS NULL OR until > ?)";
        let away = |(user, until, cover, gm): (_, Option<i64>, _, _)| {
            let until = until.and_then(|second| Timestamp::from_second(second).ok());
            Away { user, until, cover, gm }
        };
        Ok(self
            .rows(query(sql).bind(server).bind(now.as_second()))?
            .into_iter()
            .map(away)
            .collect())
    }

    pub fn go_away(&mut self, server: ServerId, away: Away) -> Result<()> {
        let sql =
            "INSERT OR REPLACE INTO away (server, user, until, cover, gm) VALUES (?, ?, ?, ?, ?)";
        let until = away.until.map(Timestamp::as_second);
        self.run(
            query(sql)
                .bind(server)
                .bind(away.user)
                .bind(until)
                .bind(away.cover)
                .bind(away.gm.unwrap_or_default()),
        )
    }

    /// A GM ends only the absence that they marked.
    pub fn come_back(&mut self, server: ServerId, user: UserId, gm: Option<UserId>) -> Result<()> {
        let sql = "DELETE FROM away WHERE server = ? AND user = ? AND gm = coalesce(?, gm)";
        self.run(query(sql).bind(server).bind(user).bind(gm))
    }
}
