//! Game files: each server's own, and those that come with the bot.
//!
//! `games` has the newest version of each game that the server has added. `game_files` has the text
//! of every version that one of those games, or one of the server's conflicts, uses.
//! `bundled_games` has every text that a bundled game has had, once for all the servers.

use sqlx::{FromRow, query};

use super::{Result, Tx};
use crate::ids::{ChannelId, GameVersion, ServerId, UserId};
use crate::rules::game::Games;
use crate::rules::model::spec::{GameFile, GameId};
use crate::text::fold;

/// What would be left without its rules if a game were removed.
#[derive(Default, PartialEq, FromRow)]
pub struct GameUses {
    /// Those that are not over.
    pub conflicts: u32,
    pub characters: u32,
    pub encounters: u32,
    /// The channels, threads and campaigns' homes that are set to the game. `None` is the whole
    /// server.
    #[sqlx(skip)]
    pub settings: Vec<Option<ChannelId>>,
}

impl Tx<'_> {
    /// The text of one version.
    pub fn game_file(&mut self, server: ServerId, version: GameVersion) -> Result<Option<String>> {
        let sql = "SELECT text FROM bundled_games WHERE version = ?2
             UNION ALL SELECT text FROM game_files WHERE server = ?1 AND version = ?2
             LIMIT 1";
        self.value(query(sql).bind(server).bind(version))
    }

    /// Every version whose text a server keeps.
    pub fn game_versions(&mut self, server: ServerId) -> Result<Vec<GameVersion>> {
        self.column(query("SELECT version FROM game_files WHERE server = ?").bind(server))
    }

    /// The newest version of each of the server's own games.
    pub(super) fn added_games(&mut self, server: ServerId) -> Result<Vec<GameVersion>> {
        self.column(query("SELECT version FROM games WHERE server = ?").bind(server))
    }

    /// The folded name of each of the server's own games, with who added it.
    pub fn game_adders(&mut self, server: ServerId) -> Result<Vec<(String, UserId)>> {
        self.rows(query("SELECT folded, adder FROM games WHERE server = ?").bind(server))
    }

    pub fn keep_bundled_game(&mut self, file: &GameFile) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO bundled_games (version, text) VALUES (?, ?)";
        self.run(query(sql).bind(file.version).bind(&*file.text))
    }

    fn keep_game_file(&mut self, server: ServerId, file: &GameFile) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO game_files (server, version, text) VALUES (?, ?, ?)";
        self.run(query(sql).bind(server).bind(file.version).bind(&*file.text))
    }

    /// Adds or replaces a game, given its file and who adds it. Given neither, it deletes the game.
    pub fn set_game(
        &mut self,
        server: ServerId,
        id: &GameId,
        addition: Option<(&GameFile, UserId)>,
    ) -> Result<()> {
        let folded = fold(id.0.as_str());
        let delete = "DELETE FROM games WHERE server = ? AND folded = ?";
        self.run(query(delete).bind(server).bind(&folded))?;

        if let Some((file, adder)) = addition {
            self.keep_game_file(server, file)?;
            let insert = "INSERT INTO games (server, folded, version, adder) VALUES (?, ?, ?, ?)";
            self.run(query(insert).bind(server).bind(&folded).bind(file.version).bind(adder))?;
        }
        self.delete_unused_game_files(server)
    }

    /// Keeps a game's next version, in place of any that was waiting. Nobody plays it yet.
    pub fn keep_waiting_version(
        &mut self,
        server: ServerId,
        id: &GameId,
        file: &GameFile,
    ) -> Result<()> {
        self.keep_game_file(server, file)?;
        let sql = "UPDATE games SET waiting_version = ? WHERE server = ? AND folded = ?";
        self.run(query(sql).bind(file.version).bind(server).bind(fold(id.0.as_str())))?;
        self.delete_unused_game_files(server)
    }

    /// The folded name of the game for which this version is waiting.
    pub fn game_awaiting(
        &mut self,
        server: ServerId,
        version: GameVersion,
    ) -> Result<Option<String>> {
        let sql = "SELECT folded FROM games WHERE server = ? AND waiting_version = ?";
        self.value(query(sql).bind(server).bind(version))
    }

    /// Makes a waiting version its game's newest.
    pub fn adopt_waiting_version(&mut self, server: ServerId, version: GameVersion) -> Result<()> {
        let sql = "UPDATE games SET version = waiting_version, waiting_version = NULL
             WHERE server = ? AND waiting_version = ?";
        self.run(query(sql).bind(server).bind(version))?;
        self.delete_unused_game_files(server)
    }

    /// Deletes a game, and every setting that names it.
    pub fn remove_game(&mut self, server: ServerId, id: &GameId) -> Result<()> {
        let sql = "DELETE FROM settings WHERE server = ? AND name = ? AND value = ?";
        self.run(query(sql).bind(server).bind(Games::SETTING).bind(id.0.as_str()))?;
        self.set_game(server, id, None)
    }

    fn delete_unused_game_files(&mut self, server: ServerId) -> Result<()> {
        let sql = "DELETE FROM game_files
             WHERE server = ?1
                 AND version NOT IN (SELECT version FROM games WHERE server = ?1)
                 AND version NOT IN (SELECT coalesce(waiting_version, 0) FROM games WHERE server = ?1)
                 AND version NOT IN (
                     SELECT coalesce(record ->> '$.state.conflict.version', 0) FROM tables
                     WHERE server = ?1 AND json_valid(record)
                 )";
        self.run(query(sql).bind(server))
    }

    pub fn uses_of_a_game(&mut self, server: ServerId, id: &GameId) -> Result<GameUses> {
        // The phase of a conflict is an object only once it is over.
        let sql = "SELECT
                 (SELECT count(*) FROM tables
                  WHERE server = ?1 AND json_valid(record)
                      AND record ->> '$.state.conflict.game_id' = ?2
                      AND json_type(record, '$.state.conflict.phase') IS NOT 'object') AS conflicts,
                 (SELECT count(*) FROM characters
                  WHERE server = ?1 AND json_valid(sheet) AND sheet ->> '$.system' = ?2) AS characters,
                 (SELECT count(*) FROM encounters
                  WHERE server = ?1 AND json_valid(encounter)
                      AND encounter ->> '$.game_id' = ?2) AS encounters";
        let counts = self.one(query(sql).bind(server).bind(id.0.as_str()))?;
        Ok(GameUses { settings: self.places_set_to_a_game(server, id)?, ..counts })
    }

    fn places_set_to_a_game(
        &mut self,
        server: ServerId,
        id: &GameId,
    ) -> Result<Vec<Option<ChannelId>>> {
        // A thread with a GM keeps what it inherited, whatever its channel has been set to since.
        let sql = "SELECT nullif(channel, 0) FROM settings
             WHERE server = ?1 AND name = ?2 AND value = ?3
             UNION
             SELECT channel FROM tables
             WHERE server = ?1 AND json_valid(record)
                 AND record -> 'inherited' ->> ?2 = ?3
                 AND json_array_length(record, '$.gms') > 0";
        self.column(query(sql).bind(server).bind(Games::SETTING).bind(id.0.as_str()))
    }
}
