//! An index of who owes something where, and of when each table next needs the bot.

use serde::{Deserialize, Serialize};
use sqlx::query;

use super::{Result, Tx, encode};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, ServerId, UserId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub users: Vec<UserId>,
    pub alarm: Option<PlayTime>,
}

/// When the bot was last known to be up, and how far play time then lagged the wall's.
#[derive(Clone, Copy)]
pub struct Heartbeat {
    pub at: i64,
    pub lost: i64,
}

impl Tx<'_> {
    pub fn set_wait(&mut self, server: ServerId, channel: ChannelId, wait: &Wait) -> Result<()> {
        if *wait == Wait::default() {
            return self.clear_wait(channel);
        }
        let users = encode(&wait.users)?;
        let sql = "INSERT INTO waits (channel, server, users, play_alarm) VALUES (?, ?, ?, ?)
             ON CONFLICT (channel) DO UPDATE SET users = excluded.users, play_alarm = excluded.play_alarm";
        self.run(query(sql).bind(channel).bind(server).bind(users).bind(wait.alarm))
    }

    pub fn clear_wait(&mut self, channel: ChannelId) -> Result<()> {
        self.run(query("DELETE FROM waits WHERE channel = ?").bind(channel))
    }

    /// The tables that wait for any of these people.
    pub fn waiting_for(&mut self, server: ServerId, users: &[UserId]) -> Result<Vec<ChannelId>> {
        let sql = "SELECT channel FROM waits WHERE server = ? AND EXISTS (SELECT 1 FROM json_each(iif(json_valid(users), users, '[]')) WHERE value IN (SELECT value FROM json_each(?))) ORDER BY channel";
        self.column(query(sql).bind(server).bind(encode(&users)?))
    }

    pub fn set_alarm(&mut self, channel: ChannelId, at: PlayTime) -> Result<()> {
        let sql = "UPDATE waits SET play_alarm = ? WHERE channel = ?";
        self.run(query(sql).bind(at).bind(channel))
    }

    pub fn next_alarm(&mut self) -> Result<Option<(PlayTime, ServerId, ChannelId)>> {
        let sql = "SELECT play_alarm, server, channel FROM waits WHERE play_alarm IS NOT NULL ORDER BY play_alarm LIMIT 1";
        self.row(query(sql))
    }

    pub fn heartbeat(&mut self) -> Result<Option<Heartbeat>> {
        Ok(self
            .row(query("SELECT at, lost FROM heartbeat"))?
            .map(|(at, lost)| Heartbeat { at, lost }))
    }

    pub fn beat(&mut self, Heartbeat { at, lost }: Heartbeat) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO heartbeat (id, at, lost) VALUES (1, ?, ?)";
        self.run(query(sql).bind(at).bind(lost))
    }
}
