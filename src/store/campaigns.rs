//! Campaigns, their channels and their tracks.

use sqlx::query;

use super::{Author, Bytes, FORMAT, Result, Tx, decode, encode};
use crate::ids::{CampaignId, ChannelId, ServerId};
use crate::rules::model::{Campaign, Counter};

/// The campaign that a channel is part of.
pub struct Link {
    pub campaign: Campaign,
    /// Who made it so.
    pub author: Author,
}

/// One that cannot be read is passed over, and `crossroads check` names it.
fn campaign((id, format, json): (CampaignId, i64, Bytes)) -> Option<Campaign> {
    Some(Campaign { id, ..decode((format, json)).ok()? })
}

impl Tx<'_> {
    pub fn add_campaign(&mut self, server: ServerId, it: &Campaign) -> Result<CampaignId> {
        let sql = "INSERT INTO campaigns (server, format, campaign) VALUES (?, ?, ?) RETURNING id";
        self.one(query(sql).bind(server).bind(FORMAT).bind(encode(it)?)).map(|(id,)| id)
    }

    pub fn save_campaign(&mut self, it: &Campaign) -> Result<()> {
        let sql = "UPDATE campaigns SET format = ?, campaign = ? WHERE id = ?";
        self.run(query(sql).bind(FORMAT).bind(encode(it)?).bind(it.id))
    }

    pub fn close_campaign(&mut self, id: CampaignId, is_over: bool) -> Result<()> {
        self.run(query("UPDATE campaigns SET is_over = ? WHERE id = ?").bind(is_over).bind(id))
    }

    /// Each with whether it is over, newest first.
    pub fn campaigns_on(&mut self, server: ServerId) -> Result<Vec<(Campaign, bool)>> {
        let sql =
            "SELECT id, format, campaign, is_over FROM campaigns WHERE server = ? ORDER BY id DESC";
        let rows = self.rows(query(sql).bind(server))?.into_iter();
        Ok(rows
            .filter_map(|(id, format, json, is_over)| {
                Some((campaign((id, format, json))?, is_over))
            })
            .collect())
    }

    /// The one that is played in a channel.
    pub(super) fn link_of(&mut self, channel: ChannelId) -> Result<Option<Link>> {
        let sql = "SELECT id, format, campaigns.campaign, author FROM links CROSS JOIN campaigns
             ON id = links.campaign WHERE channel = ? AND NOT is_over";
        let Some((id, format, json, author)) = self.row(query(sql).bind(channel))? else {
            return Ok(None);
        };
        let author = Author::from_column(author);
        Ok(campaign((id, format, json)).map(|campaign| Link { campaign, author }))
    }

    /// The one that is played in a channel, and then those that were, newest first.
    pub fn campaigns_in(&mut self, channel: ChannelId) -> Result<Vec<Campaign>> {
        let sql =
            "SELECT id, format, campaigns.campaign FROM links JOIN campaigns ON id = links.campaign
             WHERE channel = ? ORDER BY is_over, id DESC";
        let rows = self.rows(query(sql).bind(channel))?;
        Ok(rows.into_iter().filter_map(campaign).collect())
    }

    pub fn link_channel(
        &mut self,
        channel: ChannelId,
        id: CampaignId,
        author: Author,
    ) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO links (channel, campaign, author) VALUES (?, ?, ?)";
        self.run(query(sql).bind(channel).bind(id).bind(author.to_column()))
    }

    pub fn unlink_channel(&mut self, channel: ChannelId, id: CampaignId) -> Result<()> {
        let sql = "DELETE FROM links WHERE channel = ? AND campaign = ?";
        self.run(query(sql).bind(channel).bind(id))
    }

    pub fn channels_of(&mut self, id: CampaignId) -> Result<Vec<ChannelId>> {
        self.column(query("SELECT channel FROM links WHERE campaign = ?").bind(id))
    }

    pub fn tracks(&mut self, id: CampaignId) -> Result<Vec<Counter>> {
        let sql = "SELECT format, tracks FROM campaigns WHERE id = ?";
        decode(self.one::<(i64, Bytes)>(query(sql).bind(id))?)
    }

    pub fn save_tracks(&mut self, id: CampaignId, tracks: &[Counter]) -> Result<()> {
        self.run(
            query("UPDATE campaigns SET tracks = ? WHERE id = ?").bind(encode(&tracks)?).bind(id),
        )
    }
}
