//! When the bot was last known to be up. A start goes on with play time from there.

use sqlx::{FromRow, query};

use super::{Result, Tx};

#[derive(Clone, Copy, FromRow)]
pub struct Heartbeat {
    /// In Unix seconds.
    pub at: i64,
    /// How many seconds play time then lagged behind the wall's.
    pub lost: i64,
}

impl Tx<'_> {
    /// `None` for a bot that has never run.
    pub fn heartbeat(&mut self) -> Result<Option<Heartbeat>> {
        self.row(query("SELECT at, lost FROM heartbeat"))
    }

    /// Stores a heartbeat in place of the last.
    pub fn save_heartbeat(&mut self, heartbeat: Heartbeat) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO heartbeat (id, at, lost) VALUES (1, ?, ?)";
        self.run(query(sql).bind(heartbeat.at).bind(heartbeat.lost))
    }
}
