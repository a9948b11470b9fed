//! Each channel's record, and the interactions already acted on.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

use super::{Away, Bytes, FORMAT, Link, Result, Set, StoreError, Tx, decode, encode};
use crate::ids::{ChannelId, InteractionId, ServerId};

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
    /// This channel's, or that of the one which this thread belongs to.
    pub link: Option<Link>,
    /// The interaction has been acted on before.
    pub is_a_repeat: bool,
}

impl<T> Loaded<T> {
    pub fn whole(self) -> Result<Self> {
        if self.is_damaged { Err(StoreError::DamagedTable) } else { Ok(self) }
    }
}

impl Tx<'_> {
    fn record(&mut self, channel: ChannelId) -> Result<Option<(i64, Bytes)>> {
        self.row(query("SELECT format, record FROM tables WHERE channel = ?").bind(channel))
    }

    pub fn table<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Option<T>> {
        self.record(channel)?.map(decode).transpose()
    }

    /// Returns its size in bytes.
    pub fn save_table(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        record: &impl Serialize,
    ) -> Result<usize> {
        let record = encode(record)?;
        let size = record.len();
        let sql = "INSERT INTO tables (channel, server, format, record) VALUES (?, ?, ?, ?)
             ON CONFLICT (channel) DO UPDATE SET format = excluded.format, record = excluded.record";
        self.run(query(sql).bind(channel).bind(server).bind(FORMAT).bind(record))?;
        Ok(size)
    }

    /// All that a command needs before it is decided.
    pub fn load<T: DeserializeOwned>(
        &mut self,
        address: Address,
        id: Option<InteractionId>,
        now: Timestamp,
    ) -> Result<Loaded<T>> {
        let Address { server, parent, channel } = address;
        let stored = self.record(channel)?;
        let (size, record) = (stored.as_ref().map_or(0, |it| it.1.0.len()), stored.map(decode));
        let root = parent.unwrap_or(channel);
        let link = self.link_of(root)?;
        let home = link.as_ref().map_or(root, |link| link.campaign.home);
        let repeat: Option<InteractionId> =
            self.value(query("SELECT id FROM interactions WHERE id = ?").bind(id))?;
        Ok(Loaded {
            size,
            is_damaged: matches!(record, Some(Err(_))),
            record: record.and_then(Result::ok),
            link,
            settings: self.settings(server, [home, root, channel].into())?,
            away: self.away(server, now)?,
            games: self.column(query("SELECT version FROM games WHERE server = ?").bind(server))?,
            is_a_repeat: repeat.is_some(),
        })
    }

    pub fn note_interaction(&mut self, id: InteractionId, now: Timestamp) -> Result<()> {
        let sql = "INSERT INTO interactions (id, at) VALUES (?, ?)";
        self.run(query(sql).bind(id).bind(now.as_second()))
    }

    /// Ids rise with time, so this reads only the rows that it deletes.
    pub fn forget_interactions(&mut self, before: Timestamp) -> Result<()> {
        let sql = "DELETE FROM interactions
             WHERE id < (SELECT id FROM interactions WHERE at >= ? ORDER BY id LIMIT 1)";
        self.run(query(sql).bind(before.as_second()))
    }
}
