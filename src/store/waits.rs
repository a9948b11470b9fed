//! An index of whom each table is waiting for, and of when it next needs the bot.

use serde::{Deserialize, Serialize};
use sqlx::query;

use super::json::encode;
use super::{Result, Tx};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, ServerId, UserId};

/// What one table is waiting for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    /// Those who owe something there.
    pub users: Vec<UserId>,
    /// The earliest of its timers.
    pub alarm: Option<PlayTime>,
}

/// The next time at which the bot must visit a table.
#[derive(sqlx::FromRow)]
pub struct Alarm {
    pub at: PlayTime,
    pub server: ServerId,
    pub channel: ChannelId,
}

impl Tx<'_> {
    pub fn set_wait(&mut self, server: ServerId, channel: ChannelId, wait: &Wait) -> Result<()> {
        if *wait == Wait::default() {
            return self.clear_wait(channel);
        }
        let sql = "INSERT INTO waits (channel, server, users, play_alarm) VALUES (?, ?, ?, ?)
             ON CONFLICT (channel) DO UPDATE
                 SET users = excluded.users, play_alarm = excluded.play_alarm";
        self.run(query(sql).bind(channel).bind(server).bind(encode(&wait.users)?).bind(wait.alarm))
    }

    pub fn clear_wait(&mut self, channel: ChannelId) -> Result<()> {
        self.run(query("DELETE FROM waits WHERE channel = ?").bind(channel))
    }

    /// The tables that wait for any of these people. One whose list is damaged waits for nobody.
    pub fn waiting_for(&mut self, server: ServerId, users: &[UserId]) -> Result<Vec<ChannelId>> {
        let sql = "SELECT channel FROM waits
             WHERE server = ? AND EXISTS (
                 SELECT 1 FROM json_each(iif(json_valid(users), users, '[]'))
                 WHERE value IN (SELECT value FROM json_each(?))
             )
             ORDER BY channel";
        self.column(query(sql).bind(server).bind(encode(&users)?))
    }

    pub fn set_alarm(&mut self, channel: ChannelId, alarm: PlayTime) -> Result<()> {
        let sql = "UPDATE waits SET play_alarm = ? WHERE channel = ?";
        self.run(query(sql).bind(alarm).bind(channel))
    }

    /// The earliest of all.
    pub fn next_alarm(&mut self) -> Result<Option<Alarm>> {
        let sql = "SELECT play_alarm AS at, server, channel FROM waits
             WHERE play_alarm IS NOT NULL ORDER BY play_alarm LIMIT 1";
        self.row(query(sql))
    }
}
