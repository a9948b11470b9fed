//! How much each member has stored today, by the clock of UTC.

use jiff::Timestamp;
use sqlx::query;

use super::{Result, Tx};
use crate::ids::UserId;

fn day_of(now: Timestamp) -> i64 {
    now.as_second().div_euclid(24 * 3600)
}

impl Tx<'_> {
    /// Of the whole database, with what this transaction has done to it.
    pub fn bytes_in_use(&mut self) -> Result<i64> {
        let mut pragma = |sql: &'static str| self.one::<(i64,)>(query(sql)).map(|(value,)| value);
        let pages = pragma("PRAGMA page_count")? - pragma("PRAGMA freelist_count")?;
        Ok(pages * pragma("PRAGMA page_size")?)
    }

    pub fn stored_today(&mut self, user: UserId, now: Timestamp) -> Result<i64> {
        let sql = "SELECT bytes FROM daily_storage WHERE day = ? AND member = ?";
        Ok(self.value(query(sql).bind(day_of(now)).bind(user.fingerprint()))?.unwrap_or(0))
    }

    pub fn set_stored_today(&mut self, user: UserId, now: Timestamp, bytes: i64) -> Result<()> {
        self.run(query("DELETE FROM daily_storage WHERE day < ?").bind(day_of(now)))?;
        let sql = "INSERT OR REPLACE INTO daily_storage (day, member, bytes) VALUES (?, ?, ?)";
        self.run(query(sql).bind(day_of(now)).bind(user.fingerprint()).bind(bytes))
    }
}
