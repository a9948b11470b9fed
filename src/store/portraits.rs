//! Uploaded pictures, since Discord's own links to them expire.

use sqlx::query;

use super::{Result, Tx};
use crate::ids::{PortraitId, ServerId, UserId};

/// Of one user's that are on no saved sheet: a conflict's own NPCs may wear them, or an undo bring them back.
const MOST_SPARE: u32 = 60;

impl Tx<'_> {
    pub fn add_portrait(
        &mut self,
        server: ServerId,
        owner: UserId,
        jpeg: &[u8],
    ) -> Result<PortraitId> {
        let sql = "DELETE FROM portraits WHERE id IN (SELECT id FROM portraits AS it WHERE server = ?1 AND owner = ?2
             AND NOT EXISTS (SELECT 1 FROM characters WHERE server = ?1 AND instr(sheet, 'portrait-' || it.id || '.') AND owner = ?2)
             AND NOT EXISTS (SELECT 1 FROM encounters WHERE server = ?1 AND instr(encounter, 'portrait-' || it.id || '.') AND owner = ?2)
             ORDER BY id DESC LIMIT -1 OFFSET ?3)";
        self.run(query(sql).bind(server).bind(owner).bind(MOST_SPARE))?;
        let sql = "INSERT INTO portraits (server, owner, picture) VALUES (?, ?, ?) RETURNING id";
        self.one(query(sql).bind(server).bind(owner).bind(jpeg)).map(|(id,)| id)
    }

    pub fn portrait(&mut self, id: PortraitId) -> Result<Option<Vec<u8>>> {
        self.value(query("SELECT picture FROM portraits WHERE id = ?").bind(id))
    }

    pub fn portraits_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<(u64, Vec<u8>)>> {
        let sql = "SELECT id, picture FROM portraits WHERE server = ? AND owner = ?";
        self.rows(query(sql).bind(server).bind(owner))
    }

    pub fn picture_bytes_of(&mut self, server: ServerId, owner: UserId) -> Result<i64> {
        let sql = "SELECT coalesce(sum(length(picture)), 0) FROM portraits WHERE server = ? AND owner = ?";
        self.one(query(sql).bind(server).bind(owner)).map(|(bytes,)| bytes)
    }

    pub fn picture_bytes_on(&mut self, server: ServerId) -> Result<i64> {
        let sql = "SELECT coalesce(sum(length(picture)), 0) FROM portraits WHERE server = ?";
        self.one(query(sql).bind(server)).map(|(bytes,)| bytes)
    }

    /// Sheets and posts that name them go without.
    pub fn delete_portraits_of(&mut self, server: ServerId, owner: UserId) -> Result<()> {
        self.run(
            query("DELETE FROM portraits WHERE server = ? AND owner = ?").bind(server).bind(owner),
        )
    }

    pub fn portrait_ids_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<PortraitId>> {
        self.column(
            query("SELECT id FROM portraits WHERE server = ? AND owner = ?")
                .bind(server)
                .bind(owner),
        )
    }
}
