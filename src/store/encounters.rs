//! Each GM's saved encounters.

use sqlx::query;

use super::json::{StoredJson, encode};
use super::{FORMAT, Result, Tx};
use crate::ids::{ServerId, UserId};
use crate::rules::model::state::Encounter;

impl Tx<'_> {
    pub fn encounter_names(&mut self, server: ServerId, owner: UserId) -> Result<Vec<String>> {
        let sql = "SELECT name FROM encounters WHERE server = ? AND owner = ? ORDER BY name";
        self.column(query(sql).bind(server).bind(owner))
    }

    /// `name` must be one of [`encounter_names`](Self::encounter_names).
    pub fn encounter(&mut self, server: ServerId, owner: UserId, name: &str) -> Result<Encounter> {
        let sql = "SELECT format, encounter AS json FROM encounters
             WHERE server = ? AND owner = ? AND name = ?";
        self.one::<StoredJson>(query(sql).bind(server).bind(owner).bind(name))?.decode()
    }

    pub fn add_encounter(
        &mut self,
        server: ServerId,
        owner: UserId,
        encounter: &Encounter,
    ) -> Result<()> {
        let name = encounter.name.as_str();
        let json = encode(encounter)?;
        let sql = "INSERT INTO encounters (server, owner, name, format, encounter)
             VALUES (?, ?, ?, ?, ?)";
        self.run(query(sql).bind(server).bind(owner).bind(name).bind(FORMAT).bind(json))
    }

    pub fn delete_encounter(&mut self, server: ServerId, owner: UserId, name: &str) -> Result<()> {
        let sql = "DELETE FROM encounters WHERE server = ? AND owner = ? AND name = ?";
        self.run(query(sql).bind(server).bind(owner).bind(name))
    }
}
