//! Saved characters: their sheets, their standing orders, and whom each player is playing.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{FromRow, query};

use super::json::{StoredJson, encode};
use super::values::LossyText;
use super::{FORMAT, Result, Tx};
use crate::ids::{ChannelId, CharacterId, Identity, ServerId, UserId};
use crate::rules::model::character::Sheet;
use crate::text::{Typed, fold};

/// Enough of a character to find them by name.
#[derive(Clone, Debug, FromRow)]
pub struct ListedCharacter {
    pub id: CharacterId,
    pub owner: UserId,
    #[sqlx(try_from = "LossyText")]
    pub name: Typed,
    pub npc: bool,
}

#[derive(FromRow)]
struct SheetRow {
    id: CharacterId,
    #[sqlx(flatten)]
    stored: StoredJson,
}

impl SheetRow {
    fn into_sheet(self) -> Result<Sheet> {
        Ok(Sheet { id: Identity::Saved(self.id), ..self.stored.decode()? })
    }
}

impl Tx<'_> {
    pub fn character(&mut self, id: CharacterId) -> Result<Option<Sheet>> {
        let sql = "SELECT id, format, sheet AS json FROM characters WHERE id = ?";
        self.row(query(sql).bind(id))?.map(SheetRow::into_sheet).transpose()
    }

    pub fn sheets_of(&mut self, server: ServerId, owner: UserId) -> Result<Vec<Sheet>> {
        let sql = "SELECT id, format, sheet AS json FROM characters
             WHERE server = ? AND owner = ? ORDER BY id";
        let rows = self.rows(query(sql).bind(server).bind(owner))?;
        rows.into_iter().map(SheetRow::into_sheet).collect()
    }

    pub fn add_character(&mut self, server: ServerId, sheet: &Sheet) -> Result<CharacterId> {
        let name = sheet.name.as_str();
        let sql = "INSERT INTO characters (server, owner, name, folded, npc, format, sheet)
             VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id";
        let insert = query(sql)
            .bind(server)
            .bind(sheet.owner)
            .bind(name)
            .bind(fold(name))
            .bind(sheet.npc)
            .bind(FORMAT)
            .bind(encode(sheet)?);
        self.one_value(insert)
    }

    pub fn save_character(&mut self, id: CharacterId, sheet: &Sheet) -> Result<()> {
        let name = sheet.name.as_str();
        let sql = "UPDATE characters SET name = ?, folded = ?, npc = ?, format = ?, sheet = ?
             WHERE id = ?";
        let update = query(sql)
            .bind(name)
            .bind(fold(name))
            .bind(sheet.npc)
            .bind(FORMAT)
            .bind(encode(sheet)?)
            .bind(id);
        self.run(update)
    }

    pub fn delete_character(&mut self, id: CharacterId) -> Result<()> {
        self.run(query("DELETE FROM characters WHERE id = ?").bind(id))
    }

    /// Gives a character to the owner that `sheet` names. The character keeps their id, by which
    /// tables and tracks know them. The giver's `copy` takes over their orders, and their place as
    /// the giver's active character.
    pub fn hand_over(&mut self, id: CharacterId, sheet: &Sheet, copy: CharacterId) -> Result<()> {
        self.save_character(id, sheet)?;
        self.run(query("UPDATE orders SET character = ? WHERE character = ?").bind(copy).bind(id))?;
        self.run(query("DELETE FROM last_played WHERE character = ?").bind(id))?;

        let choose_the_copy = "UPDATE characters
             SET chosen = (SELECT chosen FROM characters WHERE id = ?) WHERE id = ?";
        self.run(query(choose_the_copy).bind(id).bind(copy))?;

        let change_the_owner = "UPDATE characters SET owner = ?, chosen = NULL WHERE id = ?";
        self.run(query(change_the_owner).bind(sheet.owner).bind(id))
    }

    /// An owner's player characters and then their NPCs, each by name.
    pub fn characters_of(
        &mut self,
        server: ServerId,
        owner: UserId,
    ) -> Result<Vec<ListedCharacter>> {
        let sql = "SELECT id, owner, name, npc FROM characters
             WHERE server = ? AND owner = ? ORDER BY npc, name COLLATE NOCASE";
        self.rows(query(sql).bind(server).bind(owner))
    }

    /// The player characters whom their owners last played in either channel, oldest first. Of very
    /// many, it gives the newest.
    pub fn characters_played_in(
        &mut self,
        channels: [ChannelId; 2],
    ) -> Result<Vec<ListedCharacter>> {
        const MOST: u32 = 300;
        let sql = "SELECT DISTINCT id, owner, name, npc
             FROM last_played JOIN characters ON id = character AND owner = user
             WHERE channel IN (?, ?) AND NOT npc ORDER BY id DESC LIMIT ?";
        let mut characters =
            self.rows(query(sql).bind(channels[0]).bind(channels[1]).bind(MOST))?;
        characters.reverse();
        Ok(characters)
    }

    /// Those of `ids` who are player characters on this server, by name.
    pub fn characters_among(
        &mut self,
        server: ServerId,
        ids: &[CharacterId],
    ) -> Result<Vec<ListedCharacter>> {
        // The `+` keeps the planner from going through all of the server's characters.
        let sql = "SELECT id, owner, name, npc FROM characters
             WHERE id IN (SELECT value FROM json_each(?)) AND +server = ? AND NOT npc
             ORDER BY folded, id";
        self.rows(query(sql).bind(encode(&ids)?).bind(server))
    }

    /// Those of `ids` who have not been deleted.
    pub fn characters_kept(&mut self, ids: &[CharacterId]) -> Result<Vec<CharacterId>> {
        let sql = "SELECT id FROM characters WHERE id IN (SELECT value FROM json_each(?))";
        self.column(query(sql).bind(encode(&ids)?))
    }

    /// Fills in the folded names that a migration has left out.
    pub(super) fn fold_names(&mut self) -> Result<()> {
        let select = "SELECT id, owner, name, npc FROM characters WHERE folded IS NULL";
        let update = "UPDATE characters SET folded = ? WHERE id = ?";
        for ListedCharacter { id, name, .. } in self.rows(query(select))? {
            self.run(query(update).bind(fold(name.as_str())).bind(id))?;
        }
        Ok(())
    }

    /// Makes this its owner's active character.
    pub fn choose_character(&mut self, id: CharacterId) -> Result<()> {
        let sql = "UPDATE characters AS this SET chosen = 1 + (
                 SELECT coalesce(max(chosen), 0) FROM characters
                 WHERE server = this.server AND owner = this.owner
             ) WHERE id = ?";
        self.run(query(sql).bind(id))
    }

    /// The character whom an owner chose last.
    pub fn active_character(&mut self, server: ServerId, owner: UserId) -> Result<Option<Sheet>> {
        let sql = "SELECT id, format, sheet AS json FROM characters
             WHERE server = ? AND owner = ? AND chosen IS NOT NULL ORDER BY chosen DESC LIMIT 1";
        self.row(query(sql).bind(server).bind(owner))?.map(SheetRow::into_sheet).transpose()
    }

    /// Whom a player last played in a channel, if that character is still theirs.
    pub fn last_played(&mut self, channel: ChannelId, user: UserId) -> Result<Option<Sheet>> {
        let sql = "SELECT id, format, sheet AS json
             FROM last_played JOIN characters ON id = character AND owner = user
             WHERE channel = ? AND user = ?";
        self.row(query(sql).bind(channel).bind(user))?.map(SheetRow::into_sheet).transpose()
    }

    /// Does nothing if the character has been deleted.
    pub fn note_played(&mut self, channel: ChannelId, user: UserId, id: CharacterId) -> Result<()> {
        let sql = "INSERT INTO last_played (channel, user, character)
             SELECT ?, ?, id FROM characters WHERE id = ?
             ON CONFLICT DO UPDATE SET character = excluded.character
                 WHERE character != excluded.character";
        self.run(query(sql).bind(channel).bind(user).bind(id))
    }

    /// The standing orders that a character takes into their next conflict.
    pub fn orders<T: DeserializeOwned>(&mut self, id: CharacterId) -> Result<Option<T>> {
        let sql = "SELECT format, orders AS json FROM orders WHERE character = ?";
        self.row(query(sql).bind(id))?.map(StoredJson::decode).transpose()
    }

    /// Does nothing if the character has been deleted.
    pub fn save_orders(&mut self, id: CharacterId, orders: &impl Serialize) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO orders (character, format, orders)
             SELECT id, ?, ? FROM characters WHERE id = ?";
        self.run(query(sql).bind(FORMAT).bind(encode(orders)?).bind(id))
    }
}
