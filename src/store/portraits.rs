//! Uploaded pictures, which the bot keeps since Discord's own links to them expire.

use sqlx::query;

use super::{Result, Tx};
use crate::ids::{PortraitId, ServerId, UserId};

/// How many of a user's portraits are kept though no saved sheet or encounter has them. A
/// conflict's own NPCs may wear those, or an undo may bring them back.
const MOST_UNUSED: u32 = 60;

impl Tx<'_> {
    pub fn add_portrait(
        &mut self,
        server: ServerId,
        owner: UserId,
        jpeg: &[u8],
    ) -> Result<PortraitId> {
        self.delete_oldest_unused_portraits(server, owner)?;
        let sql = "INSERT INTO portraits (server, owner, picture) VALUES (?, ?, ?) RETURNING id";
        self.one_value(query(sql).bind(server).bind(owner).bind(jpeg))
    }

    fn delete_oldest_unused_portraits(&mut self, server: ServerId, owner: UserId) -> Result<()> {
        let sql = "DELETE FROM portraits WHERE id IN (
                 SELECT id FROM portraits AS portrait
                 WHERE server = ?1 AND owner = ?2
                     AND NOT EXISTS (
                         SELECT 1 FROM characters WHERE server = ?1 AND owner = ?2
                             AND instr(sheet, 'portrait-' || portrait.id || '.')
                     )
                     AND NOT EXISTS (
                         SELECT 1 FROM encounters WHERE server = ?1 AND owner = ?2
                             AND instr(encounter, 'portrait-' || portrait.id || '.')
                     )
                 ORDER BY id DESC LIMIT -1 OFFSET ?3
             )";
        self.run(query(sql).bind(server).bind(owner).bind(MOST_UNUSED))
    }

    /// A JPEG.
    pub fn portrait(&mut self, id: PortraitId) -> Result<Option<Vec<u8>>> {
        self.value(query("SELECT picture FROM portraits WHERE id = ?").bind(id))
    }

    /// Each of an owner's portraits, as its id and its JPEG.
    pub fn portraits_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<(u64, Vec<u8>)>> {
        let sql = "SELECT id, picture FROM portraits WHERE server = ? AND owner = ?";
        self.rows(query(sql).bind(server).bind(owner))
    }

    pub fn portrait_ids_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<PortraitId>> {
        let sql = "SELECT id FROM portraits WHERE server = ? AND owner = ?";
        self.column(query(sql).bind(server).bind(owner))
    }

    pub fn picture_bytes_of(&mut self, server: ServerId, owner: UserId) -> Result<i64> {
        let sql = "SELECT coalesce(sum(length(picture)), 0) FROM portraits
             WHERE server = ? AND owner = ?";
        self.one_value(query(sql).bind(server).bind(owner))
    }

    pub fn picture_bytes_on(&mut self, server: ServerId) -> Result<i64> {
        let sql = "SELECT coalesce(sum(length(picture)), 0) FROM portraits WHERE server = ?";
        self.one_value(query(sql).bind(server))
    }

    /// Sheets and posts that name these portraits are shown without one.
    pub fn delete_portraits_of(&mut self, server: ServerId, owner: UserId) -> Result<()> {
        let sql = "DELETE FROM portraits WHERE server = ? AND owner = ?";
        self.run(query(sql).bind(server).bind(owner))
    }
}
