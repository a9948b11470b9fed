//! When each saved sheet was healed.
//!
//! Wounds add up in any order, but a healing takes only what is there. So a wound from before a
//! healing cannot be taken back: nobody can say how much of it is left.

use sqlx::{FromRow, query};

use super::{Result, Tx};
use crate::ids::{ChannelId, CharacterId, HealingId, Ticket};

/// Far more than come within reach of an undo.
const MOST_KEPT_FOR_A_CHARACTER: u32 = 200;

/// Where a healing happened.
#[derive(Clone, Copy, PartialEq, FromRow)]
pub struct Healing {
    pub channel: ChannelId,
    /// The conflict that the character was in there, if any.
    pub conflict: Option<Ticket>,
}

impl Tx<'_> {
    pub fn note_healing(&mut self, character: CharacterId, healing: Healing) -> Result<()> {
        let forget_the_oldest = "DELETE FROM healings WHERE character = ?1 AND id <=
             (SELECT id FROM healings WHERE character = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)";
        self.run(query(forget_the_oldest).bind(character).bind(MOST_KEPT_FOR_A_CHARACTER))?;

        let insert = "INSERT INTO healings (character, channel, conflict) VALUES (?, ?, ?)";
        self.run(query(insert).bind(character).bind(healing.channel).bind(healing.conflict))
    }

    /// The newest healing of anyone, or 0.
    pub fn last_healing(&mut self) -> Result<HealingId> {
        self.one_value(query("SELECT coalesce(max(id), 0) FROM healings"))
    }

    pub fn healings_after(
        &mut self,
        character: CharacterId,
        last: HealingId,
    ) -> Result<Vec<Healing>> {
        let sql = "SELECT channel, conflict FROM healings WHERE character = ? AND id > ?";
        self.rows(query(sql).bind(character).bind(last))
    }

    /// For a healing that has been undone.
    pub fn drop_last_healing(&mut self, character: CharacterId, channel: ChannelId) -> Result<()> {
        let sql = "DELETE FROM healings WHERE id =
             (SELECT max(id) FROM healings WHERE character = ? AND channel = ?)";
        self.run(query(sql).bind(character).bind(channel))
    }
}
