//! Saved sheets.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::tx::queue;
use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, CharacterId, Identity, ServerId, UserId};
use crate::rules::model::Sheet;
use crate::text::{Typed, fold};

/// Enough of a character to find it by name.
#[derive(Clone, Debug)]
pub struct Listed {
    pub id: CharacterId,
    pub owner: UserId,
    pub name: Typed,
    pub npc: bool,
}

/// Names are read as bytes, so that a damaged one hides no other character.
fn listed((id, owner, name, npc): (u64, i64, Vec<u8>, bool)) -> Listed {
    let name = String::from_utf8_lossy(&name).into();
    Listed { id: CharacterId(id), owner: UserId::from_sql(owner), name, npc }
}

fn sheet((id, format, json): (u64, i64, String)) -> Result<Sheet> {
    Ok(Sheet { id: Identity::Saved(CharacterId(id)), ..decode((format, json))? })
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

    /// The first player characters whose names start so, a whole name before the others.
    pub async fn characters_starting(
        &mut self,
        server: ServerId,
        start: &str,
        most: u32,
    ) -> Result<Vec<Listed>> {
        let query = sqlx::query_as(
            "SELECT id, owner, name, npc FROM characters
             WHERE server = ?1 AND NOT npc AND folded >= ?2 AND folded < ?2 || char(1114111)
             ORDER BY folded, id LIMIT ?3",
        );
        let query = query.bind(server.sql()).bind(fold(start)).bind(most);
        Ok(query.fetch_all(self.connection().await?).await?.into_iter().map(listed).collect())
    }

    /// Those of them that are player characters on this server.
    pub async fn characters_among(
        &mut self,
        server: ServerId,
        ids: &[CharacterId],
    ) -> Result<Vec<Listed>> {
        let query = sqlx::query_as(
            "SELECT id, owner, name, npc FROM characters
             WHERE id IN (SELECT value FROM json_each(?)) AND +server = ? AND NOT npc ORDER BY folded, id",
        );
        let query = query.bind(encode(&ids)?).bind(server.sql());
        Ok(query.fetch_all(self.connection().await?).await?.into_iter().map(listed).collect())
    }

    /// Fills in the folded names that a migration has left out.
    pub(super) async fn fold_names(&mut self) -> Result<()> {
        let query =
            sqlx::query_as("SELECT id, owner, name, npc FROM characters WHERE folded IS NULL");
        for Listed { id, name, .. } in
            query.fetch_all(self.connection().await?).await?.into_iter().map(listed)
        {
            queue!(
                self,
                "UPDATE characters SET folded = ? WHERE id = ?",
                fold(name.as_str()),
                id.sql()
            )
            .await?;
        }
        Ok(())
    }

    pub async fn character(&mut self, id: CharacterId) -> Result<Option<Sheet>> {
        let query = sqlx::query_as("SELECT id, format, sheet FROM characters WHERE id = ?");
        query
            .bind(id.sql())
            .fetch_optional(self.reading(&["characters"]).await?)
            .await?
            .map(sheet)
            .transpose()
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
            .fetch_optional(self.reading(&["characters"]).await?)
            .await?;
        row.map(sheet).transpose()
    }

    /// Whom a player last played in a channel, if that character is still theirs.
    pub async fn last_played(&mut self, channel: ChannelId, user: UserId) -> Result<Option<Sheet>> {
        let query = sqlx::query_as(
            "SELECT id, format, sheet FROM last_played JOIN characters ON id = character AND owner = user WHERE channel = ? AND user = ?",
        );
        query
            .bind(channel.sql())
            .bind(user.sql())
            .fetch_optional(self.reading(&["characters", "last_played"]).await?)
            .await?
            .map(sheet)
            .transpose()
    }

    pub async fn note_played(
        &mut self,
        channel: ChannelId,
        user: UserId,
        id: CharacterId,
    ) -> Result<()> {
        queue!(
        self,
        "INSERT INTO last_played (channel, user, character) SELECT ?, ?, id FROM characters WHERE id = +?
         ON CONFLICT DO UPDATE SET character = excluded.character WHERE character != excluded.character",
        channel.sql(), user.sql(), id.sql()
    ).await
    }

    /// It keeps its id, by which tables and tracks know it. Its orders stay with `copy`.
    pub async fn hand_over(
        &mut self,
        id: CharacterId,
        sheet: &Sheet,
        copy: CharacterId,
    ) -> Result<()> {
        self.save_character(id, sheet).await?;
        queue!(self, "UPDATE orders SET character = ? WHERE character = ?", copy.sql(), id.sql())
            .await?;
        queue!(self, "DELETE FROM last_played WHERE character = ?", id.sql()).await?;
        queue!(self, "UPDATE characters SET chosen = (SELECT chosen FROM characters WHERE id = ?) WHERE id = ?", id.sql(), copy.sql()).await?;
        queue!(
            self,
            "UPDATE characters SET owner = ?, chosen = NULL WHERE id = ?",
            sheet.owner.sql(),
            id.sql()
        )
        .await
    }

    pub async fn add_character(&mut self, server: ServerId, sheet: &Sheet) -> Result<CharacterId> {
        let query = sqlx::query(
            "INSERT INTO characters (server, owner, name, folded, npc, format, sheet) VALUES (?, ?, ?, ?, ?, ?, ?)",
        );
        let query = query.bind(server.sql()).bind(sheet.owner.sql()).bind(sheet.name.as_str());
        let done = query
            .bind(fold(sheet.name.as_str()))
            .bind(sheet.npc)
            .bind(FORMAT)
            .bind(encode(sheet)?)
            .execute(self.connection().await?)
            .await?;
        Ok(CharacterId(done.last_insert_rowid().cast_unsigned()))
    }

    pub async fn save_character(&mut self, id: CharacterId, sheet: &Sheet) -> Result<()> {
        let query = sqlx::query(
            "UPDATE characters SET name = ?, folded = ?, npc = ?, format = ?, sheet = ? WHERE id = ?",
        );
        let query = query
            .bind(sheet.name.as_str())
            .bind(fold(sheet.name.as_str()))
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
