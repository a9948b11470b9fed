//! Each channel's record, and the interactions already acted on.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::FromRow;

use super::tx::queue;
use super::{Away, FORMAT, Result, Set, StoreError, Tx, campaigns, decode, encode};
use crate::ids::{ChannelId, InteractionId, ServerId};
use crate::rules::model::Campaign;

#[derive(Clone, Copy, Default)]
pub struct Address {
    pub server: ServerId,
    /// The channel that this thread belongs to.
    pub parent: Option<ChannelId>,
    pub channel: ChannelId,
}

pub struct Loaded<T> {
    pub record: Option<T>,
    /// There is a record, and it cannot be read.
    pub is_damaged: bool,
    /// In bytes.
    pub size: usize,
    /// What is set for the server (no channel), the parent and the channel.
    pub settings: Vec<Set>,
    pub away: Vec<Away>,
    /// The server's own.
    pub games: Vec<crate::ids::GameVersion>,
    /// The one that is played in this channel, or in this thread's.
    pub campaign: Option<Campaign>,
    /// The interaction has been acted on before.
    pub is_a_repeat: bool,
}

impl<T> Loaded<T> {
    pub fn whole(self) -> Result<Self> {
        if self.is_damaged { Err(StoreError::DamagedTable) } else { Ok(self) }
    }
}

impl Tx<'_> {
    pub async fn table<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Option<T>> {
        let query = sqlx::query_as::<_, (i64, Vec<u8>)>(
            "SELECT format, record FROM tables WHERE channel = ?",
        );
        query
            .bind(channel.sql())
            .fetch_optional(self.connection().await?)
            .await?
            .map(decode)
            .transpose()
    }

    /// Returns its size in bytes.
    pub async fn save_table(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        record: &impl Serialize,
    ) -> Result<usize> {
        let record = encode(record)?;
        let size = record.len();
        queue!(self, "INSERT INTO tables (channel, server, format, record) VALUES (?, ?, ?, ?)
             ON CONFLICT (channel) DO UPDATE SET format = excluded.format, record = excluded.record", channel.sql(), server.sql(), FORMAT, record).await?;
        Ok(size)
    }

    /// All that a command needs before it is decided, in one trip.
    pub async fn load<T: DeserializeOwned>(
        &mut self,
        address: Address,
        id: Option<InteractionId>,
        now: Timestamp,
    ) -> Result<Loaded<T>> {
        let (server, channel) = (address.server.sql(), address.channel.sql());
        queue!(
            self,
            "SELECT tables.format, record, campaigns.id, campaigns.format, campaigns.campaign,
                (SELECT json_group_array(json_array(nullif(channel, 0), name, nullif(value, ''), author)) FROM settings WHERE settings.server = ? AND channel IN (0, ?, ?, iif(json_valid(campaign), campaign ->> 'home', 0))),
                (SELECT json_group_array(json_array(user, until, cover, nullif(gm, 0))) FROM away WHERE away.server = ? AND (until IS NULL OR until > ?)),
                (SELECT json_group_array(version) FROM games WHERE games.server = ?),
                EXISTS (SELECT 1 FROM interactions WHERE id = ?)
             FROM (SELECT 1) LEFT JOIN tables ON channel = +?
             LEFT JOIN campaigns ON campaigns.id = (SELECT id FROM links CROSS JOIN campaigns ON id = links.campaign WHERE channel = +? AND NOT is_over)",
            server,
            address.parent.map(ChannelId::sql),
            channel,
            server,
            now.as_second(),
            server,
            id.map(InteractionId::sql), channel, address.parent.map_or(channel, ChannelId::sql))
        .await?;
        let row = self.row().await?;
        type Json<'a> = Option<&'a [u8]>;
        let (format, record, id, its_format, campaign, settings, away, games, is_a_repeat): (
            Option<i64>,
            Json,
            Option<u64>,
            Option<i64>,
            Json,
            _,
            _,
            _,
            _,
        ) = FromRow::from_row(&row)?;
        let away = serde_json::from_str::<Vec<(_, Option<i64>, _, _)>>(away)?.into_iter();
        let until = |second| Timestamp::from_second(second).ok();
        let (size, record) = (record.map_or(0, <[u8]>::len), format.zip(record).map(decode));
        Ok(Loaded {
            size,
            campaign: id
                .zip(its_format)
                .zip(campaign)
                .and_then(|((id, format), json)| campaigns::campaign((id, format, json))),
            is_damaged: matches!(record, Some(Err(_))),
            record: record.and_then(Result::ok),
            settings: serde_json::from_str(&String::from_utf8_lossy(settings))?,
            away: away
                .map(|(user, second, cover, gm)| Away {
                    user,
                    until: second.and_then(until),
                    cover,
                    gm,
                })
                .collect(),
            games: serde_json::from_str(games)?,
            is_a_repeat,
        })
    }

    pub async fn note_interaction(&mut self, id: InteractionId, now: Timestamp) -> Result<()> {
        queue!(self, "INSERT INTO interactions (id, at) VALUES (?, ?)", id.sql(), now.as_second())
            .await
    }

    /// Ids rise with time, so this reads only the rows that it deletes.
    pub async fn forget_interactions(&mut self, before: Timestamp) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM interactions
             WHERE id < (SELECT id FROM interactions WHERE at >= ? ORDER BY id LIMIT 1)",
        );
        query.bind(before.as_second()).execute(self.connection().await?).await?;
        Ok(())
    }
}
