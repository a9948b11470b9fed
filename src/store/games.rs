//! A server's game files.

use sqlx::query;

use super::{Result, Tx};
use crate::ids::{ChannelId, GameVersion, ServerId, UserId};
use crate::rules::game::Games;
use crate::rules::model::{GameFile, GameId};
use crate::text::fold;

/// What would be left without its rules if a game were removed.
#[derive(Default, PartialEq)]
pub struct GameUses {
    /// Those that are not over.
    pub conflicts: u32,
    pub characters: u32,
    pub encounters: u32,
    /// The channels, threads and campaigns' homes that are set to it. `None` is the whole server.
    pub settings: Vec<Option<ChannelId>>,
}

impl Tx<'_> {
    pub fn game_file(&mut self, server: ServerId, version: GameVersion) -> Result<Option<String>> {
        let sql = "SELECT text FROM game_files WHERE server = ? AND version = ?";
        self.value(query(sql).bind(server).bind(version))
    }

    /// Every version whose text a server keeps.
    pub fn game_versions(&mut self, server: ServerId) -> Result<Vec<GameVersion>> {
        self.column(query("SELECT version FROM game_files WHERE server = ?").bind(server))
    }

    pub fn keep_game_file(&mut self, server: ServerId, file: &GameFile) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO game_files (server, version, text) VALUES (?, ?, ?)";
        self.run(query(sql).bind(server).bind(file.version).bind(&*file.text))
    }

    /// The server's own games, each with who added it.
    pub fn game_adders(&mut self, server: ServerId) -> Result<Vec<(String, UserId)>> {
        let sql = "SELECT folded, adder FROM games WHERE server = ?";
        self.rows(query(sql).bind(server))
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
        self.run(query(sql).bind(server).bind(&name))?;
        if let Some((file, adder)) = new {
            self.keep_game_file(server, file)?;
            let sql = "INSERT INTO games (server, folded, version, adder) VALUES (?, ?, ?, ?)";
            self.run(query(sql).bind(server).bind(name).bind(file.version).bind(adder))?;
        }
        let sql = "DELETE FROM game_files WHERE server = ?1 AND version NOT IN (SELECT version FROM games WHERE server = ?1)
             AND version NOT IN (SELECT coalesce(record ->> '$.state.conflict.version', 0) FROM tables
                WHERE server = ?1 AND json_valid(record))";
        self.run(query(sql).bind(server))
    }

    pub fn uses_of_a_game(&mut self, server: ServerId, id: &GameId) -> Result<GameUses> {
        let name = id.0.as_str();
        let sql = "SELECT (SELECT count(*) FROM tables WHERE server = ?1 AND json_valid(record) AND record ->> '$.state.conflict.game_id' = ?2
                    AND json_type(record, '$.state.conflict.phase') IS NOT 'object'),
                (SELECT count(*) FROM characters WHERE server = ?1 AND json_valid(sheet) AND sheet ->> '$.system' = ?2),
                (SELECT count(*) FROM encounters WHERE server = ?1 AND json_valid(encounter) AND encounter ->> '$.game_id' = ?2)";
        let (conflicts, characters, encounters) = self.one(query(sql).bind(server).bind(name))?;
        // A thread with a GM keeps what it inherited, whatever its channel has been set to since.
        let sql =
            "SELECT nullif(channel, 0) FROM settings WHERE server = ?1 AND name = ?3 AND value = ?2
             UNION SELECT channel FROM tables WHERE server = ?1 AND json_valid(record)
                AND record -> 'inherited' ->> ?3 = ?2 AND json_array_length(record, '$.gms') > 0";
        let settings = self.column(query(sql).bind(server).bind(name).bind(Games::SETTING))?;
        Ok(GameUses { conflicts, characters, encounters, settings })
    }

    /// With every setting that names it.
    pub fn remove_game(&mut self, server: ServerId, id: &GameId) -> Result<()> {
        let sql = "DELETE FROM settings WHERE server = ? AND name = ? AND value = ?";
        self.run(query(sql).bind(server).bind(Games::SETTING).bind(id.0.as_str()))?;
        self.set_game(server, id, None)
    }
}
