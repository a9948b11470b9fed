//! Who is away from a server.

use jiff::Timestamp;
use sqlx::{FromRow, query};

use super::{Result, Tx};
use crate::ids::{ServerId, UserId};

/// One member's absence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Absence {
    pub user: UserId,
    pub until: Option<Timestamp>,
    /// Who plays for them meanwhile.
    pub cover: Option<UserId>,
    /// The GM who marked them away, at whose tables alone it holds. `None` if they said so
    /// themselves.
    pub gm: Option<UserId>,
}

#[derive(FromRow)]
struct AwayRow {
    user: UserId,
    /// In Unix seconds.
    until: Option<i64>,
    cover: Option<UserId>,
    gm: Option<UserId>,
}

impl From<AwayRow> for Absence {
    fn from(row: AwayRow) -> Self {
        let until = row.until.and_then(|second| Timestamp::from_second(second).ok());
        Self { user: row.user, until, cover: row.cover, gm: row.gm }
    }
}

impl Tx<'_> {
    /// The absences that have not run out.
    pub fn absences(&mut self, server: ServerId, now: Timestamp) -> Result<Vec<Absence>> {
        let sql = "SELECT user, until, cover, nullif(gm, 0) AS gm FROM away
             WHERE server = ? AND (until IS NULL OR until > ?)";
        let rows: Vec<AwayRow> = self.rows(query(sql).bind(server).bind(now.as_second()))?;
        Ok(rows.into_iter().map(Absence::from).collect())
    }

    pub fn go_away(&mut self, server: ServerId, away: Absence) -> Result<()> {
        let until = away.until.map(Timestamp::as_second);
        // `gm` is part of the key, so it is 0 in place of NULL.
        let sql = "INSERT OR REPLACE INTO away (server, user, until, cover, gm)
             VALUES (?, ?, ?, ?, coalesce(?, 0))";
        self.run(query(sql).bind(server).bind(away.user).bind(until).bind(away.cover).bind(away.gm))
    }

    /// Ends the absence that `gm` marked, or with no GM all of a member's absences.
    pub fn come_back(&mut self, server: ServerId, user: UserId, gm: Option<UserId>) -> Result<()> {
        let sql = "DELETE FROM away WHERE server = ? AND user = ? AND gm = coalesce(?, gm)";
        self.run(query(sql).bind(server).bind(user).bind(gm))
    }
}
