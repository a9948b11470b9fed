//! A server's game files.

use super::tx::queue;
use super::{Result, Tx};
use crate::ids::{GameVersion, ServerId, UserId};
use crate::rules::model::{GameFile, GameId};
use crate::text::fold;

impl Tx<'_> {
    pub async fn game_file(
        &mut self,
        server: ServerId,
        version: GameVersion,
    ) -> Result<Option<String>> {
        let query =
            sqlx::query_scalar("SELECT text FROM game_files WHERE server = ? AND version = ?");
        Ok(query
            .bind(server.sql())
            .bind(version.sql())
            .fetch_optional(self.connection().await?)
            .await?)
    }

    pub async fn keep_game_file(&mut self, server: ServerId, file: &GameFile) -> Result<()> {
        let text = file.text.to_string();
        queue!(
            self,
            "INSERT OR IGNORE INTO game_files (server, version, text) VALUES (?, ?, ?)",
            server.sql(),
            file.version.sql(),
            text
        )
        .await
    }

    /// The server's own games, each with who added it.
    pub async fn game_adders(&mut self, server: ServerId) -> Result<Vec<(String, UserId)>> {
        let query =
            sqlx::query_as::<_, (String, i64)>("SELECT folded, adder FROM games WHERE server = ?");
        let rows = query.bind(server.sql()).fetch_all(self.connection().await?).await?;
        Ok(rows.into_iter().map(|(name, adder)| (name, UserId::from_sql(adder))).collect())
    }

    /// With no file it removes the game. Versions that nothing uses any longer go.
    pub async fn set_game(
        &mut self,
        server: ServerId,
        id: &GameId,
        new: Option<(&GameFile, UserId)>,
    ) -> Result<()> {
        let (name, also) = (fold(id.0.as_str()), fold(id.0.as_str()));
        queue!(self, "DELETE FROM games WHERE server = ? AND folded = ?", server.sql(), name)
            .await?;
        if let Some((file, adder)) = new {
            self.keep_game_file(server, file).await?;
            queue!(
                self,
                "INSERT INTO games (server, folded, version, adder) VALUES (?, ?, ?, ?)",
                server.sql(),
                also,
                file.version.sql(),
                adder.sql()
            )
            .await?;
        }
        let query = sqlx::query(
            "DELETE FROM game_files WHERE server = ?1 AND version NOT IN (SELECT version FROM games WHERE server = ?1)
             AND NOT EXISTS (SELECT 1 FROM tables WHERE tables.server = ?1 AND instr(record, version))",
        );
        query.bind(server.sql()).execute(self.connection().await?).await?;
        Ok(())
    }

    /// How many conflicts that are not over, and how many saved characters.
    pub async fn uses_of_a_game(&mut self, server: ServerId, id: &GameId) -> Result<(u32, u32)> {
        let query = sqlx::query_as(
            "SELECT (SELECT count(*) FROM tables WHERE server = ?1 AND json_valid(record) AND record ->> '$.state.conflict.game_id' = ?2
                    AND json_type(record, '$.state.conflict.phase') IS NOT 'object'),
                (SELECT count(*) FROM characters WHERE server = ?1 AND json_valid(sheet) AND sheet ->> '$.system' = ?2)",
        );
        Ok(query.bind(server.sql()).bind(id.0.as_str()).fetch_one(self.connection().await?).await?)
    }
}
