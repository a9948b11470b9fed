//! Saved sheets.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{CharacterId, ServerId, UserId};
use crate::rules::Sheet;
use crate::text::Typed;

/// Enough of a character to find it by name.
#[derive(Clone, Debug)]
pub struct Listed {
    pub id: CharacterId,
    pub owner: UserId,
    pub name: Typed,
    pub npc: bool,
}

fn listed((id, owner, name, npc): (u64, i64, String, bool)) -> Listed {
    Listed { id: CharacterId(id), owner: UserId(owner.cast_unsigned()), name: name.into(), npc }
}

fn sheet((id, format, json): (u64, i64, String)) -> Result<Sheet> {
    Ok(Sheet { id: Some(CharacterId(id)), ..decode((format, json))? })
}

impl Tx<'_> {
    pub async fn characters_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<Listed>> {
        let query = sqlx::query_as(
            "SELECT id, owner, name, npc FROM characters WHERE server = ? AND owner = ?
             ORDER BY npc, name COLLATE NOCASE",
        );
        let rows =
            query.bind(server.sql()).bind(owner.sql()).fetch_all(self.connection().await?).await?;
        Ok(rows.into_iter().map(listed).collect())
    }

    /// Everyone else's NPCs, or their player characters.
    pub async fn characters_of_others(
        &mut self,
        server: ServerId,
        user: UserId,
        npcs: bool,
    ) -> Result<Vec<Listed>> {
        let query = sqlx::query_as(
            "SELECT id, owner, name, npc FROM characters WHERE server = ? AND owner != ? AND npc = ?
             ORDER BY name COLLATE NOCASE",
        );
        let rows = query
            .bind(server.sql())
            .bind(user.sql())
            .bind(npcs)
            .fetch_all(self.connection().await?)
            .await?;
        Ok(rows.into_iter().map(listed).collect())
    }

    pub async fn character(&mut self, id: CharacterId) -> Result<Option<Sheet>> {
        let query = sqlx::query_as("SELECT id, format, sheet FROM characters WHERE id = ?");
        query.bind(id.sql()).fetch_optional(self.reading().await?).await?.map(sheet).transpose()
    }

    pub async fn sheets_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<Sheet>> {
        let query = sqlx::query_as(
            "SELECT id, format, sheet FROM characters WHERE server = ? AND owner = ? ORDER BY id",
        );
        query
            .bind(server.sql())
            .bind(owner.sql())
            .fetch_all(self.connection().await?)
            .await?
            .into_iter()
            .map(sheet)
            .collect()
    }

    pub async fn active_character(
        &mut self,
        server: ServerId,
        owner: UserId,
    ) -> Result<Option<Sheet>> {
        let query = sqlx::query_as(
            "SELECT id, format, sheet FROM characters
             WHERE server = +? AND owner = +? AND chosen IS NOT NULL ORDER BY chosen DESC LIMIT 1",
        );
        let row = query
            .bind(server.sql())
            .bind(owner.sql())
            .fetch_optional(self.reading().await?)
            .await?;
        row.map(sheet).transpose()
    }

    pub async fn add_character(&mut self, server: ServerId, sheet: &Sheet) -> Result<CharacterId> {
        let query = sqlx::query(
            "INSERT INTO characters (server, owner, name, npc, format, sheet) VALUES (?, ?, ?, ?, ?, ?)",
        );
        let query = query.bind(server.sql()).bind(sheet.owner.sql()).bind(sheet.name.as_str());
        let done = query
            .bind(sheet.npc)
            .bind(FORMAT)
            .bind(encode(sheet)?)
            .execute(self.connection().await?)
            .await?;
        Ok(CharacterId(done.last_insert_rowid().cast_unsigned()))
    }

    pub async fn save_character(&mut self, id: CharacterId, sheet: &Sheet) -> Result<()> {
        let query = sqlx::query(
            "UPDATE characters SET name = ?, npc = ?, format = ?, sheet = ? WHERE id = ?",
        );
        let query = query
            .bind(sheet.name.as_str())
            .bind(sheet.npc)
            .bind(FORMAT)
            .bind(encode(sheet)?)
            .bind(id.sql());
        query.execute(self.connection().await?).await?;
        Ok(())
    }

    pub async fn choose_character(&mut self, id: CharacterId) -> Result<()> {
        let query = sqlx::query(
            "UPDATE characters AS this SET chosen = 1 + (
                 SELECT coalesce(max(chosen), 0) FROM characters
                 WHERE server = this.server AND owner = this.owner
             ) WHERE id = ?",
        );
        query.bind(id.sql()).execute(self.connection().await?).await?;
        Ok(())
    }

    pub async fn delete_character(&mut self, id: CharacterId) -> Result<()> {
        sqlx::query("DELETE FROM characters WHERE id = ?")
            .bind(id.sql())
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }

    pub async fn orders<T: DeserializeOwned>(&mut self, id: CharacterId) -> Result<Option<T>> {
        sqlx::query_as::<_, (i64, String)>("SELECT format, orders FROM orders WHERE character = ?")
            .bind(id.sql())
            .fetch_optional(self.connection().await?)
            .await?
            .map(decode)
            .transpose()
    }

    /// A character who has been deleted meanwhile keeps none.
    pub async fn save_orders(&mut self, id: CharacterId, orders: &impl Serialize) -> Result<()> {
        let query = sqlx::query(
            "INSERT OR REPLACE INTO orders (character, format, orders) SELECT id, ?, ? FROM characters WHERE id = ?",
        );
        query
            .bind(FORMAT)
            .bind(encode(orders)?)
            .bind(id.sql())
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }
}
