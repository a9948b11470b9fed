//! Each GM's saved encounters.

use sqlx::query;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ServerId, UserId};
use crate::rules::model::Encounter;

impl Tx<'_> {
    pub fn encounter_names(&mut self, server: ServerId, owner: UserId) -> Result<Vec<String>> {
        let sql = "SELECT name FROM encounters WHERE server = ? AND owner = ? ORDER BY name";
        self.column(query(sql).bind(server).bind(owner))
    }

    pub fn encounter(&mut self, server: ServerId, owner: UserId, name: &str) -> Result<Encounter> {
        let sql =
            "SELECT format, encounter FROM encounters WHERE server = ? AND owner = ? AND name = ?";
        decode(self.one::<(i64, String)>(query(sql).bind(server).bind(owner).bind(name))?)
    }

    pub fn add_encounter(
        &mut self,
        server: ServerId,
        owner: UserId,
        encounter: &Encounter,
    ) -> Result<()> {
        let sql = "INSERT INTO encounters (server, owner, name, format, encounter) VALUES (?, ?, ?, ?, ?)";
        self.run(
            query(sql)
                .bind(server)
                .bind(owner)
                .bind(encounter.name.as_str())
                .bind(FORMAT)
                .bind(encode(encounter)?),
        )
    }

    pub fn delete_encounter(&mut self, server: ServerId, owner: UserId, name: &str) -> Result<()> {
        let sql = "DELETE FROM encounters WHERE server = ? AND owner = ? AND name = ?";
        self.run(query(sql).bind(server).bind(owner).bind(name))
    }
}
