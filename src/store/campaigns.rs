//! Campaigns, their channels and their tracks.
//!
//! A campaign is one row, which `links` ties to its channels. A campaign that cannot be read is
//! passed over, and `crossroads check` names it.

use sqlx::{FromRow, query};

use super::json::{StoredJson, encode};
use super::{Authority, FORMAT, Result, Tx};
use crate::ids::{CampaignId, ChannelId, ServerId, UserId};
use crate::rules::model::state::{Campaign, CampaignTrack};

/// The campaign that a channel is part of.
pub struct CampaignLink {
    pub campaign: Campaign,
    /// Who made the channel part of it.
    pub author: Authority,
}

#[derive(FromRow)]
struct CampaignRow {
    id: CampaignId,
    is_over: bool,
    #[sqlx(flatten)]
    stored: StoredJson,
}

impl CampaignRow {
    fn into_campaign(self) -> Option<Campaign> {
        let campaign = self.stored.decode().ok()?;
        Some(Campaign { id: self.id, ..campaign })
    }
}

#[derive(FromRow)]
struct LinkRow {
    #[sqlx(flatten)]
    campaign: CampaignRow,
    author: UserId,
}

pub struct ListedCampaign {
    pub campaign: Campaign,
    pub is_over: bool,
}

impl Tx<'_> {
    pub fn add_campaign(&mut self, server: ServerId, campaign: &Campaign) -> Result<CampaignId> {
        let sql = "INSERT INTO campaigns (server, format, campaign) VALUES (?, ?, ?) RETURNING id";
        self.one_value(query(sql).bind(server).bind(FORMAT).bind(encode(campaign)?))
    }

    pub fn save_campaign(&mut self, campaign: &Campaign) -> Result<()> {
        let sql = "UPDATE campaigns SET format = ?, campaign = ? WHERE id = ?";
        self.run(query(sql).bind(FORMAT).bind(encode(campaign)?).bind(campaign.id))
    }

    pub fn end_campaign(&mut self, id: CampaignId) -> Result<()> {
        self.run(query("UPDATE campaigns SET is_over = TRUE WHERE id = ?").bind(id))
    }

    pub fn reopen_campaign(&mut self, id: CampaignId) -> Result<()> {
        self.run(query("UPDATE campaigns SET is_over = FALSE WHERE id = ?").bind(id))
    }

    /// A server's campaigns, newest first.
    pub fn campaigns_on(&mut self, server: ServerId) -> Result<Vec<ListedCampaign>> {
        let sql = "SELECT id, is_over, format, campaign AS json FROM campaigns
             WHERE server = ? ORDER BY id DESC";
        let mut campaigns = Vec::new();
        for row in self.rows::<CampaignRow>(query(sql).bind(server))? {
            let is_over = row.is_over;
            if let Some(campaign) = row.into_campaign() {
                campaigns.push(ListedCampaign { campaign, is_over });
            }
        }
        Ok(campaigns)
    }

    /// The campaign that is being played in a channel.
    pub(super) fn link_of(&mut self, channel: ChannelId) -> Result<Option<CampaignLink>> {
        // `CROSS JOIN` makes the planner begin with the channel's links.
        let sql = "SELECT id, is_over, format, campaigns.campaign AS json, author
             FROM links CROSS JOIN campaigns ON id = links.campaign
             WHERE channel = ? AND NOT is_over";
        let Some(row) = self.row::<LinkRow>(query(sql).bind(channel))? else { return Ok(None) };
        let author = Authority::from_column(row.author);
        Ok(row.campaign.into_campaign().map(|campaign| CampaignLink { campaign, author }))
    }

    /// The campaign that is being played in a channel, and then those that were, newest first.
    pub fn campaigns_in(&mut self, channel: ChannelId) -> Result<Vec<Campaign>> {
        let sql = "SELECT id, is_over, format, campaigns.campaign AS json
             FROM links JOIN campaigns ON id = links.campaign
             WHERE channel = ? ORDER BY is_over, id DESC";
        let rows = self.rows(query(sql).bind(channel))?;
        Ok(rows.into_iter().filter_map(CampaignRow::into_campaign).collect())
    }

    pub fn link_channel(
        &mut self,
        channel: ChannelId,
        id: CampaignId,
        author: Authority,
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

    pub fn tracks(&mut self, id: CampaignId) -> Result<Vec<CampaignTrack>> {
        let sql = "SELECT format, tracks AS json FROM campaigns WHERE id = ?";
        self.one::<StoredJson>(query(sql).bind(id))?.decode()
    }

    pub fn save_tracks(&mut self, id: CampaignId, tracks: &[CampaignTrack]) -> Result<()> {
        let sql = "UPDATE campaigns SET tracks = ? WHERE id = ?";
        self.run(query(sql).bind(encode(&tracks)?).bind(id))
    }
}
