//! Each GM's saved encounters.

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ServerId, UserId};
use crate::rules::model::Encounter;

impl Tx<'_> {
    pub fn encounter_names(&mut self, server: ServerId, owner: UserId) -> Result<Vec<String>> {
        let sql = "SELECT name FROM encounters WHERE server = ? AND owner = ? ORDER BY name";
        self.column(sql, (server, owner))
    }

    pub fn encounter(&mut self, server: ServerId, owner: UserId, name: &str) -> Result<Encounter> {
        let sql =
            "SELECT format, encounter FROM encounters WHERE server = ? AND owner = ? AND name = ?";
        decode(self.one::<(i64, String)>(sql, (server, owner, name))?)
    }

    pub fn add_encounter(
        &mut self,
        server: ServerId,
        owner: UserId,
        encounter: &Encounter,
    ) -> Result<()> {
        let sql = "INSERT INTO encounters (server, owner, name, format, encounter) VALUES (?, ?, ?, ?, ?)";
        self.run(sql, (server, owner, encounter.name.as_str(), FORMAT, encode(encounter)?))
    }

    pub fn delete_encounter(&mut self, server: ServerId, owner: UserId, name: &str) -> Result<()> {
        let sql = "DELETE FROM encounters WHERE server = ? AND owner = ? AND name = ?";
        self.run(sql, (server, owner, name))
    }
}
