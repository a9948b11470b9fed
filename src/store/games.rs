//! A server's game files.

use super::{Result, Tx};
use crate::ids::{GameVersion, ServerId, UserId};
use crate::rules::model::{GameFile, GameId};
use crate::text::fold;

impl Tx<'_> {
    pub fn game_file(&mut self, server: ServerId, version: GameVersion) -> Result<Option<String>> {
        let sql = "SELECT text FROM game_files WHERE server = ? AND version = ?";
        self.value(sql, (server, version))
    }

    /// Every version whose text a server keeps.
    pub fn game_versions(&mut self, server: ServerId) -> Result<Vec<GameVersion>> {
        self.column("SELECT version FROM game_files WHERE server = ?", [server])
    }

    pub fn keep_game_file(&mut self, server: ServerId, file: &GameFile) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO game_files (server, version, text) VALUES (?, ?, ?)";
        self.run(sql, (server, file.version, &*file.text))
    }

    /// The server's own games, each with who added it.
    pub fn game_adders(&mut self, server: ServerId) -> Result<Vec<(String, UserId)>> {
        let sql = "SELECT folded, adder FROM games WHERE server = ?";
        self.rows(sql, [server])
    }

    /// With no file it removes the game. Versions that nothing uses any longer go.
    pub fn set_game(
        &mut self,
        server: ServerId,
        id: &GameId,
        new: Option<(&GameFile, UserId)>,
    ) -> Result<()> {
        let name = fold(id.0.as_str());
        let sql = "DELETE FROM games WHERE server = ? AND folded = ?";
        self.run(sql, (server, &name))?;
        if let Some((file, adder)) = new {
            self.keep_game_file(server, file)?;
            let sql = "INSERT INTO games (server, folded, version, adder) VALUES (?, ?, ?, ?)";
            self.run(sql, (server, name, file.version, adder))?;
        }
        let sql = "DELETE FROM game_files WHERE server = ?1 AND version NOT IN (SELECT version FROM games WHERE server = ?1)
             AND version NOT IN (SELECT coalesce(record ->> '$.state.conflict.version', 0) FROM tables
                WHERE server = ?1 AND json_valid(record))";
        self.run(sql, [server])
    }

    /// How many conflicts that are not over, and how many saved characters.
    pub fn uses_of_a_game(&mut self, server: ServerId, id: &GameId) -> Result<(u32, u32)> {
        let sql = "SELECT (SELECT count(*) FROM tables WHERE server = ?1 AND json_valid(record) AND record ->> '$.state.conflict.game_id' = ?2
                    AND json_type(record, '$.state.conflict.phase') IS NOT 'object'),
                (SELECT count(*) FROM characters WHERE server = ?1 AND json_valid(sheet) AND sheet ->> '$.system' = ?2)";
        self.one(sql, (server, id.0.as_str()))
    }
}
