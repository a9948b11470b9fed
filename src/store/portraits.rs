//! Uploaded pictures, since Discord's own links to them expire.

use super::{Result, Tx};
use crate::ids::{PortraitId, ServerId, UserId};

/// Of one user's that are on no saved sheet: a conflict's own NPCs may wear them, or an undo bring them back.
const MOST_SPARE: u32 = 60;

impl Tx<'_> {
    pub async fn add_portrait(
        &mut self,
        server: ServerId,
        owner: UserId,
        jpeg: &[u8],
    ) -> Result<PortraitId> {
        let query = sqlx::query(
            "DELETE FROM portraits WHERE id IN (SELECT id FROM portraits AS it WHERE server = ?1 AND owner = ?2
             AND NOT EXISTS (SELECT 1 FROM characters WHERE server = ?1 AND instr(sheet, 'portrait-' || it.id || '.') AND owner = ?2)
             AND NOT EXISTS (SELECT 1 FROM encounters WHERE server = ?1 AND instr(encounter, 'portrait-' || it.id || '.') AND owner = ?2)
             ORDER BY id DESC LIMIT -1 OFFSET ?3)",
        );
        query
            .bind(server.sql())
            .bind(owner.sql())
            .bind(MOST_SPARE)
            .execute(self.connection().await?)
            .await?;
        let query = sqlx::query("INSERT INTO portraits (server, owner, picture) VALUES (?, ?, ?)");
        let added = query
            .bind(server.sql())
            .bind(owner.sql())
            .bind(jpeg)
            .execute(self.connection().await?)
            .await?;
        Ok(PortraitId::from_sql(added.last_insert_rowid()))
    }

    pub async fn portrait(&mut self, id: PortraitId) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT picture FROM portraits WHERE id = ?");
        Ok(query.bind(id.sql()).fetch_optional(self.connection().await?).await?)
    }

    pub async fn portraits_of(
        &mut self,
        server: ServerId,
        owner: UserId,
    ) -> Result<Vec<(u64, Vec<u8>)>> {
        let query =
            sqlx::query_as("SELECT id, picture FROM portraits WHERE server = ? AND owner = ?");
        Ok(query.bind(server.sql()).bind(owner.sql()).fetch_all(self.connection().await?).await?)
    }
}
