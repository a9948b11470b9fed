//! Characters who have been given away, each with the copy that their giver kept.

use sqlx::{FromRow, query};

use super::{Result, Tx};
use crate::ids::{CampaignId, CharacterId, GiftId, ServerId};

#[derive(Clone, Copy, FromRow)]
pub struct Gift {
    /// Where the gift was made. That campaign's tables go on with the new owner, and others with
    /// the copy.
    pub campaign: CampaignId,
    pub character: CharacterId,
    pub copy: CharacterId,
}

#[derive(FromRow)]
struct GiftRow {
    id: GiftId,
    #[sqlx(flatten)]
    gift: Gift,
}

impl Tx<'_> {
    pub fn note_gift(&mut self, server: ServerId, gift: Gift) -> Result<()> {
        let sql = "INSERT INTO gifts (server, campaign, character, copy) VALUES (?, ?, ?, ?)";
        self.run(query(sql).bind(server).bind(gift.campaign).bind(gift.character).bind(gift.copy))
    }

    /// Oldest first.
    pub fn gifts_after(&mut self, server: ServerId, last: GiftId) -> Result<Vec<(GiftId, Gift)>> {
        let sql = "SELECT id, campaign, character, copy FROM gifts
             WHERE server = ? AND id > ? ORDER BY id";
        let rows: Vec<GiftRow> = self.rows(query(sql).bind(server).bind(last))?;
        Ok(rows.into_iter().map(|row| (row.id, row.gift)).collect())
    }
}
