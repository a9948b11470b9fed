//! An index of who owes something where, and of when each table next needs the bot.

use super::tx::queue;
use serde::{Deserialize, Serialize};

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
    pub async fn set_wait(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        wait: &Wait,
    ) -> Result<()> {
        if *wait == Wait::default() {
            return self.clear_wait(channel).await;
        }
        let users = encode(&wait.users)?;
        queue!(self, "INSERT INTO waits (channel, server, users, play_alarm) VALUES (?, ?, ?, ?)
             ON CONFLICT (channel) DO UPDATE SET users = excluded.users, play_alarm = excluded.play_alarm", channel.sql(), server.sql(), users, wait.alarm.map(|at| at.0)).await
    }

    pub async fn clear_wait(&mut self, channel: ChannelId) -> Result<()> {
        queue!(self, "DELETE FROM waits WHERE channel = ?", channel.sql()).await
    }

    /// The tables that wait for any of these people.
    pub async fn waiting_for(
        &mut self,
        server: ServerId,
        users: &[UserId],
    ) -> Result<Vec<ChannelId>> {
        let query = sqlx::query_scalar(
            "SELECT channel FROM waits WHERE server = ? AND EXISTS (SELECT 1 FROM json_each(iif(json_valid(users), users, '[]')) WHERE value IN (SELECT value FROM json_each(?))) ORDER BY channel",
        );
        self.ids(query.bind(server.sql()).bind(encode(&users)?), ChannelId::from_sql).await
    }

    pub async fn set_alarm(&mut self, channel: ChannelId, at: PlayTime) -> Result<()> {
        sqlx::query("UPDATE waits SET play_alarm = ? WHERE channel = ?")
            .bind(at.0)
            .bind(channel.sql())
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    pub async fn next_alarm(&mut self) -> Result<Option<(PlayTime, ServerId, ChannelId)>> {
        let query = sqlx::query_as(
            "SELECT play_alarm, server, channel FROM waits WHERE play_alarm IS NOT NULL ORDER BY play_alarm LIMIT 1",
        );
        Ok(query.fetch_optional(self.connection().await?).await?.map(|(at, server, channel)| {
            (PlayTime(at), ServerId::from_sql(server), ChannelId::from_sql(channel))
        }))
    }

    pub async fn heartbeat(&mut self) -> Result<Option<Heartbeat>> {
        Ok(sqlx::query_as("SELECT at, lost FROM heartbeat")
            .fetch_optional(self.connection().await?)
            .await?
            .map(|(at, lost)| Heartbeat { at, lost }))
    }

    pub async fn beat(&mut self, Heartbeat { at, lost }: Heartbeat) -> Result<()> {
        sqlx::query("INSERT OR REPLACE INTO heartbeat (id, at, lost) VALUES (1, ?, ?)")
            .bind(at)
            .bind(lost)
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }
}
