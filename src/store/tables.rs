//! Each table's record, and the interactions that have already been acted on.
//!
//! A command loads its table's current record, and never reads history.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

use super::json::{StoredJson, encode};
use super::{Absence, CampaignLink, FORMAT, Result, StoreError, StoredSetting, Tx};
use crate::ids::{ChannelId, GameVersion, InteractionId, ServerId};

/// Where a table is.
#[derive(Clone, Copy, Default)]
pub struct TableAddress {
    pub server: ServerId,
    /// The channel that this thread belongs to.
    pub parent: Option<ChannelId>,
    pub channel: ChannelId,
}

/// All that a command needs from the store before it is decided. `T` is the type of a table's
/// record.
pub struct LoadedTable<T> {
    pub record: Option<T>,
    /// There is a record, and it cannot be read.
    pub is_damaged: bool,
    /// Of the stored record, in bytes.
    pub size: usize,
    /// What is set for the server, the campaign's home, the parent and the channel.
    pub settings: Vec<StoredSetting>,
    pub away: Vec<Absence>,
    /// The games that the server has added.
    pub games: Vec<GameVersion>,
    /// The campaign of this channel, or of the one that this thread belongs to.
    pub link: Option<CampaignLink>,
    /// The interaction has been acted on before.
    pub is_a_repeat: bool,
}

impl<T> LoadedTable<T> {
    /// Fails if the record is damaged.
    pub fn whole(self) -> Result<Self> {
        if self.is_damaged { Err(StoreError::DamagedTable) } else { Ok(self) }
    }
}

impl Tx<'_> {
    pub fn load<T: DeserializeOwned>(
        &mut self,
        address: TableAddress,
        interaction: Option<InteractionId>,
        now: Timestamp,
    ) -> Result<LoadedTable<T>> {
        let TableAddress { server, parent, channel } = address;

        let stored = self.stored_record(channel)?;
        let has_a_record = stored.is_some();
        let size = stored.as_ref().map_or(0, |stored| stored.json.len());
        let record = stored.and_then(|stored| stored.decode().ok());

        let root = parent.unwrap_or(channel);
        let link = self.link_of(root)?;
        let home = link.as_ref().map_or(root, |link| link.campaign.home);

        let is_a_repeat = match interaction {
            Some(id) => self.has_acted_on(id)?,
            None => false,
        };
        Ok(LoadedTable {
            is_damaged: has_a_record && record.is_none(),
            record,
            size,
            settings: self.settings(server, [home, root, channel].into())?,
            away: self.absences(server, now)?,
            games: self.added_games(server)?,
            link,
            is_a_repeat,
        })
    }

    /// A table's record alone.
    pub fn table<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Option<T>> {
        self.stored_record(channel)?.map(StoredJson::decode).transpose()
    }

    fn stored_record(&mut self, channel: ChannelId) -> Result<Option<StoredJson>> {
        self.row(query("SELECT format, record AS json FROM tables WHERE channel = ?").bind(channel))
    }

    /// Returns the record's size in bytes.
    pub fn save_table(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        record: &impl Serialize,
    ) -> Result<usize> {
        let json = encode(record)?;
        let size = json.len();
        let sql = "INSERT INTO tables (channel, server, format, record) VALUES (?, ?, ?, ?)
             ON CONFLICT (channel) DO UPDATE SET format = excluded.format, record = excluded.record";
        self.run(query(sql).bind(channel).bind(server).bind(FORMAT).bind(json))?;
        Ok(size)
    }

    /// Notes that an interaction has been acted on, since Discord may deliver one twice.
    pub fn note_interaction(&mut self, id: InteractionId, now: Timestamp) -> Result<()> {
        let sql = "INSERT INTO interactions (id, at) VALUES (?, ?)";
        self.run(query(sql).bind(id).bind(now.as_second()))
    }

    fn has_acted_on(&mut self, id: InteractionId) -> Result<bool> {
        self.one_value(query("SELECT EXISTS (SELECT 1 FROM interactions WHERE id = ?)").bind(id))
    }

    pub fn forget_interactions(&mut self, before: Timestamp) -> Result<()> {
        // Ids rise with time, so this reads only the rows that it deletes.
        let sql = "DELETE FROM interactions
             WHERE id < (SELECT id FROM interactions WHERE at >= ? ORDER BY id LIMIT 1)";
        self.run(query(sql).bind(before.as_second()))
    }
}
