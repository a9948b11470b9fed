//! How many bytes each member has stored today, by the clock of UTC.
//!
//! A member is known here by their fingerprint, so that erasing them leaves no id behind and gives
//! them no fresh allowance.

use jiff::Timestamp;
use sqlx::query;

use super::{Result, Tx};
use crate::ids::UserId;

const SECONDS_IN_A_DAY: i64 = 24 * 3600;

fn day_of(time: Timestamp) -> i64 {
    time.as_second().div_euclid(SECONDS_IN_A_DAY)
}

impl Tx<'_> {
    /// The size of the whole database's contents, with what this transaction has done to them.
    pub fn bytes_in_use(&mut self) -> Result<i64> {
        let pages: i64 = self.one_value(query("PRAGMA page_count"))?;
        let free_pages: i64 = self.one_value(query("PRAGMA freelist_count"))?;
        let page_size: i64 = self.one_value(query("PRAGMA page_size"))?;
        Ok((pages - free_pages) * page_size)
    }

    pub fn stored_today(&mut self, user: UserId, now: Timestamp) -> Result<i64> {
        let sql = "SELECT bytes FROM daily_storage WHERE day = ? AND member = ?";
        let bytes = self.value(query(sql).bind(day_of(now)).bind(user.fingerprint()))?;
        Ok(bytes.unwrap_or(0))
    }

    /// Also forgets everyone's earlier days.
    pub fn set_stored_today(&mut self, user: UserId, now: Timestamp, bytes: i64) -> Result<()> {
        let today = day_of(now);
        self.run(query("DELETE FROM daily_storage WHERE day < ?").bind(today))?;
        let sql = "INSERT OR REPLACE INTO daily_storage (day, member, bytes) VALUES (?, ?, ?)";
        self.run(query(sql).bind(today).bind(user.fingerprint()).bind(bytes))
    }
}
