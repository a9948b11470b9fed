//! Saved sheets.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

use super::{Bytes, FORMAT, Result, Tx, decode, encode};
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
fn listed((id, owner, name, npc): (CharacterId, UserId, Bytes, bool)) -> Listed {
    Listed { id, owner, name: name.lossy().into(), npc }
}

fn sheet((id, format, json): (CharacterId, i64, Bytes)) -> Result<Sheet> {
    Ok(Sheet { id: Identity::Saved(id), ..decode((format, json))? })
}

impl Tx<'_> {
    pub fn characters_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<Listed>> {
        let sql = "SELECT id, owner, name, npc FROM characters WHERE server = ? AND owner = ?
             ORDER BY npc, name COLLATE NOCASE";
        let rows = self.rows(query(sql).bind(server).bind(owner))?;
        Ok(rows.into_iter().map(listed).collect())
    }

    /// The newest player characters of those whom their owners last played in these channels.
    pub fn characters_played_in(&mut self, channels: [ChannelId; 2]) -> Result<Vec<Listed>> {
        const MOST: u32 = 300;
        let sql = "SELECT DISTINCT id, owner, name, npc FROM last_played
             JOIN characters ON id = character AND owner = user
             WHERE channel IN (?, ?) AND NOT npc ORDER BY id DESC LIMIT ?";
        let rows = self.rows(query(sql).bind(channels[0]).bind(channels[1]).bind(MOST))?;
        Ok(rows.into_iter().rev().map(listed).collect())
    }

    /// Those of them that are player characters on this server.
    pub fn characters_among(
        &mut self,
        server: ServerId,
        ids: &[CharacterId],
    ) -> Result<Vec<Listed>> {
        let sql = "SELECT id, owner, name, npc FROM characters
             WHERE id IN (SELECT value FROM json_each(?)) AND +server = ? AND NOT npc ORDER BY folded, id";
        Ok(self
            .rows(query(sql).bind(encode(&ids)?).bind(server))?
            .into_iter()
            .map(listed)
            .collect())
    }

    /// Those of them who have not been deleted.
    pub fn characters_kept(&mut self, ids: &[CharacterId]) -> Result<Vec<CharacterId>> {
        let sql = "SELECT id FROM characters WHERE id IN (SELECT value FROM json_each(?))";
        self.column(query(sql).bind(encode(&ids)?))
    }

    /// Fills in the folded names that a migration has left out.
    pub(super) fn fold_names(&mut self) -> Result<()> {
        let sql = "SELECT id, owner, name, npc FROM characters WHERE folded IS NULL";
        for Listed { id, name, .. } in self.rows(query(sql))?.into_iter().map(listed) {
            self.run(
                query("UPDATE characters SET folded = ? WHERE id = ?")
                    .bind(fold(name.as_str()))
                    .bind(id),
            )?;
        }
        Ok(())
    }

    pub fn character(&mut self, id: CharacterId) -> Result<Option<Sheet>> {
        let sql = "SELECT id, format, sheet FROM characters WHERE id = ?";
        self.row(query(sql).bind(id))?.map(sheet).transpose()
    }

    pub fn sheets_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<Sheet>> {
        let sql =
            "SELECT id, format, sheet FROM characters WHERE server = ? AND owner = ? ORDER BY id";
        self.rows(query(sql).bind(server).bind(owner))?.into_iter().map(sheet).collect()
    }

    pub fn active_character(&mut self, server: ServerId, owner: UserId) -> Result<Option<Sheet>> {
        let sql = "SELECT id, format, sheet FROM characters
             WHERE server = ? AND owner = ? AND chosen IS NOT NULL ORDER BY chosen DESC LIMIT 1";
        self.row(query(sql).bind(server).bind(owner))?.map(sheet).transpose()
    }

    /// Whom a player last played in a channel, if that character is still theirs.
    pub fn last_played(&mut self, channel: ChannelId, user: UserId) -> Result<Option<Sheet>> {
        let sql = "SELECT id, format, sheet FROM last_played JOIN characters ON id = character AND owner = user WHERE channel = ? AND user = ?";
        self.row(query(sql).bind(channel).bind(user))?.map(sheet).transpose()
    }

    pub fn note_played(&mut self, channel: ChannelId, user: UserId, id: CharacterId) -> Result<()> {
        let sql = "INSERT INTO last_played (channel, user, character) SELECT ?, ?, id FROM characters WHERE id = ?
         ON CONFLICT DO UPDATE SET character = excluded.character WHERE character != excluded.character";
        self.run(query(sql).bind(channel).bind(user).bind(id))
    }

    /// It keeps its id, by which tables and tracks know it. Its orders stay with `copy`.
    pub fn hand_over(&mut self, id: CharacterId, sheet: &Sheet, copy: CharacterId) -> Result<()> {
        self.save_character(id, sheet)?;
        let sql = "UPDATE orders SET character = ? WHERE character = ?";
        self.run(query(sql).bind(copy).bind(id))?;
        self.run(query("DELETE FROM last_played WHERE character = ?").bind(id))?;
        let sql = "UPDATE characters SET chosen = (SELECT chosen FROM characters WHERE id = ?) WHERE id = ?";
        self.run(query(sql).bind(id).bind(copy))?;
        let sql = "UPDATE characters SET owner = ?, chosen = NULL WHERE id = ?";
        self.run(query(sql).bind(sheet.owner).bind(id))
    }

    pub fn add_character(&mut self, server: ServerId, sheet: &Sheet) -> Result<CharacterId> {
        let sql = "INSERT INTO characters (server, owner, name, folded, npc, format, sheet)
             VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id";
        let name = sheet.name.as_str();
        self.one(
            query(sql)
                .bind(server)
                .bind(sheet.owner)
                .bind(name)
                .bind(fold(name))
                .bind(sheet.npc)
                .bind(FORMAT)
                .bind(encode(sheet)?),
        )
        .map(|(id,)| id)
    }

    pub fn save_character(&mut self, id: CharacterId, sheet: &Sheet) -> Result<()> {
        let sql = "UPDATE characters SET name = ?, folded = ?, npc = ?, format = ?, sheet = ? WHERE id = ?";
        let name = sheet.name.as_str();
        self.run(
            query(sql)
                .bind(name)
                .bind(fold(name))
                .bind(sheet.npc)
                .bind(FORMAT)
                .bind(encode(sheet)?)
                .bind(id),
        )
    }

    pub fn choose_character(&mut self, id: CharacterId) -> Result<()> {
        let sql = "UPDATE characters AS this SET chosen = 1 + (
                 SELECT coalesce(max(chosen), 0) FROM characters
                 WHERE server = this.server AND owner = this.owner
             ) WHERE id = ?";
        self.run(query(sql).bind(id))
    }

    pub fn delete_character(&mut self, id: CharacterId) -> Result<()> {
        self.run(query("DELETE FROM characters WHERE id = ?").bind(id))
    }

    pub fn orders<T: DeserializeOwned>(&mut self, id: CharacterId) -> Result<Option<T>> {
        let sql = "SELECT format, orders FROM orders WHERE character = ?";
        self.row::<(i64, String)>(query(sql).bind(id))?.map(decode).transpose()
    }

    /// A character who has been deleted meanwhile keeps none.
    pub fn save_orders(&mut self, id: CharacterId, orders: &impl Serialize) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO orders (character, format, orders) SELECT id, ?, ? FROM characters WHERE id = ?";
        self.run(query(sql).bind(FORMAT).bind(encode(orders)?).bind(id))
    }
}
