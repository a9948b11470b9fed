//! Campaigns, their channels and their tracks.

use super::tx::queue;
use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{CampaignId, ChannelId, ServerId};
use crate::rules::model::{Campaign, Counter};

/// One that cannot be read is passed over, and `crossroads check` names it.
pub(super) fn campaign((id, format, json): (u64, i64, impl AsRef<[u8]>)) -> Option<Campaign> {
    Some(Campaign { id: CampaignId(id), ..decode((format, json)).ok()? })
}

impl Tx<'_> {
    pub async fn add_campaign(&mut self, server: ServerId, it: &Campaign) -> Result<CampaignId> {
        let query =
            sqlx::query("INSERT INTO campaigns (server, format, campaign) VALUES (?, ?, ?)");
        let added = query
            .bind(server.sql())
            .bind(FORMAT)
            .bind(encode(it)?)
            .execute(self.connection().await?)
            .await?;
        Ok(CampaignId::from_sql(added.last_insert_rowid()))
    }

    pub async fn save_campaign(&mut self, it: &Campaign) -> Result<()> {
        let json = encode(it)?;
        queue!(
            self,
            "UPDATE campaigns SET format = ?, campaign = ? WHERE id = ?",
            FORMAT,
            json,
            it.id.sql()
        )
        .await
    }

    pub async fn close_campaign(&mut self, id: CampaignId, is_over: bool) -> Result<()> {
        queue!(self, "UPDATE campaigns SET is_over = ? WHERE id = ?", is_over, id.sql()).await
    }

    /// Each with whether it is over, newest first.
    pub async fn campaigns_on(&mut self, server: ServerId) -> Result<Vec<(Campaign, bool)>> {
        let query = sqlx::query_as::<_, (u64, i64, Vec<u8>, bool)>(
            "SELECT id, format, campaign, is_over FROM campaigns WHERE server = ? ORDER BY id DESC",
        );
        let rows = query.bind(server.sql()).fetch_all(self.connection().await?).await?.into_iter();
        Ok(rows
            .filter_map(|(id, format, json, is_over)| {
                Some((campaign((id, format, json))?, is_over))
            })
            .collect())
    }

    /// The one that is played in a channel, and then those that were, newest first.
    pub async fn campaigns_in(&mut self, channel: ChannelId) -> Result<Vec<Campaign>> {
        let query = sqlx::query_as::<_, (u64, i64, Vec<u8>)>(
            "SELECT id, format, campaigns.campaign FROM links JOIN campaigns ON id = links.campaign
             WHERE channel = ? ORDER BY is_over, id DESC",
        );
        let rows = query.bind(channel.sql()).fetch_all(self.connection().await?).await?;
        Ok(rows.into_iter().filter_map(campaign).collect())
    }

    pub async fn link_channel(&mut self, channel: ChannelId, id: CampaignId) -> Result<()> {
        queue!(
            self,
            "INSERT OR IGNORE INTO links (channel, campaign) VALUES (?, ?)",
            channel.sql(),
            id.sql()
        )
        .await
    }

    pub async fn unlink_channel(&mut self, channel: ChannelId, id: CampaignId) -> Result<()> {
        queue!(
            self,
            "DELETE FROM links WHERE channel = ? AND campaign = ?",
            channel.sql(),
            id.sql()
        )
        .await
    }

    pub async fn channels_of(&mut self, id: CampaignId) -> Result<Vec<ChannelId>> {
        let query =
            sqlx::query_scalar("SELECT channel FROM links WHERE campaign = ?").bind(id.sql());
        self.ids(query, ChannelId::from_sql).await
    }

    pub async fn tracks(&mut self, id: CampaignId) -> Result<Vec<Counter>> {
        let query = sqlx::query_as::<_, (i64, Vec<u8>)>(
            "SELECT format, tracks FROM campaigns WHERE id = ?",
        );
        decode(query.bind(id.sql()).fetch_one(self.connection().await?).await?)
    }

    pub async fn save_tracks(&mut self, id: CampaignId, tracks: &[Counter]) -> Result<()> {
        let json = encode(&tracks)?;
        queue!(self, "UPDATE campaigns SET tracks = ? WHERE id = ?", json, id.sql()).await
    }
}
