//! Each GM's saved encounters.

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ServerId, UserId};
use crate::rules::model::Encounter;

impl Tx<'_> {
    pub async fn encounter_names(
        &mut self,
        server: ServerId,
        owner: UserId,
    ) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT name FROM encounters WHERE server = ? AND owner = ? ORDER BY name",
        );
        Ok(query.bind(server.sql()).bind(owner.sql()).fetch_all(self.connection().await?).await?)
    }

    pub async fn encounter(
        &mut self,
        server: ServerId,
        owner: UserId,
        name: &str,
    ) -> Result<Encounter> {
        let query = sqlx::query_as::<_, (i64, String)>(
            "SELECT format, encounter FROM encounters WHERE server = ? AND owner = ? AND name = ?",
        );
        decode(
            query
                .bind(server.sql())
                .bind(owner.sql())
                .bind(name)
                .fetch_one(self.connection().await?)
                .await?,
        )
    }

    pub async fn add_encounter(
        &mut self,
        server: ServerId,
        owner: UserId,
        encounter: &Encounter,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO encounters (server, owner, name, format, encounter) VALUES (?, ?, ?, ?, ?)",
        );
        let query = query.bind(server.sql()).bind(owner.sql()).bind(encounter.name.as_str());
        query.bind(FORMAT).bind(encode(encounter)?).execute(self.connection().await?).await?;
        Ok(())
    }

    pub async fn delete_encounter(
        &mut self,
        server: ServerId,
        owner: UserId,
        name: &str,
    ) -> Result<()> {
        let query =
            sqlx::query("DELETE FROM encounters WHERE server = ? AND owner = ? AND name = ?");
        query
            .bind(server.sql())
            .bind(owner.sql())
            .bind(name)
            .execute(self.connection().await?)
            .await?;
        Ok(())
    }
}
