//! When each saved sheet was healed. Wounds add up in any order, but a healing takes what is there.

use sqlx::query;

use super::{Result, Tx};
use crate::ids::{ChannelId, CharacterId, HealingId, Ticket};

/// For each character. It is far more than come within reach of an undo.
const MOST_KEPT: u32 = 200;

#[derive(Clone, Copy, PartialEq)]
pub struct Healing {
    pub channel: ChannelId,
    /// The conflict there in which it came, if they were in one.
    pub conflict: Option<Ticket>,
}

impl Tx<'_> {
    pub fn note_healing(&mut self, character: CharacterId, healing: Healing) -> Result<()> {
        let sql = "DELETE FROM healings WHERE character = ?1 AND id <=
             (SELECT id FROM healings WHERE character = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)";
        self.run(query(sql).bind(character).bind(MOST_KEPT))?;
        let sql = "INSERT INTO healings (character, channel, conflict) VALUES (?, ?, ?)";
        self.run(query(sql).bind(character).bind(healing.channel).bind(healing.conflict))
    }

    /// Of anyone.
    pub fn last_healing(&mut self) -> Result<HealingId> {
        self.one(query("SELECT coalesce(max(id), 0) FROM healings")).map(|(id,)| id)
    }

    pub fn healings_after(
        &mut self,
        character: CharacterId,
        last: HealingId,
    ) -> Result<Vec<Healing>> {
        let sql = "SELECT channel, conflict FROM healings WHERE character = ? AND id > ?";
        let rows = self.rows(query(sql).bind(character).bind(last))?;
        Ok(rows.into_iter().map(|(channel, conflict)| Healing { channel, conflict }).collect())
    }

    /// For one that has been undone.
    pub fn drop_last_healing(&mut self, character: CharacterId, channel: ChannelId) -> Result<()> {
        let sql = "DELETE FROM healings WHERE id =
             (SELECT max(id) FROM healings WHERE character = ? AND channel = ?)";
        self.run(query(sql).bind(character).bind(channel))
    }
}
