//! From format 2 to format 3. Two things change:
//!
//! - A file game's throw has its roll and its values by name. Format 2 kept them as numbered
//!   pairs, in the throw's `given` and in modifiers of their own.
//! - A filed action is a routine of one step. Format 2 kept those in a list of their own.

mod filed_actions;
mod keys;

use serde_json::{Value, json};
use sqlx::{FromRow, query};

use self::keys::OldKeys;
use super::json::{change_at, set, take};
use crate::game_file::FileGame;
use crate::ids::GameVersion;
use crate::rules::game::Game;
use crate::rules::model::roll::Throw;
use crate::rules::model::spec::Difficulty;
use crate::store::{Result, Tx};

/// The game files that one server keeps.
#[derive(Default)]
pub struct ServerGames(Vec<StoredGame>);

struct StoredGame {
    game: FileGame,
    /// It is the newest version of one of the server's own games.
    is_current: bool,
}

#[derive(FromRow)]
struct GameRow {
    text: Vec<u8>,
    is_current: bool,
}

impl Tx<'_> {
    pub(super) fn games_for_the_upgrade(&mut self, channel: i64) -> Result<ServerGames> {
        let sql =
            "SELECT text, (server, version) IN (SELECT server, version FROM games) AS is_current
             FROM game_files WHERE server = (SELECT server FROM tables WHERE channel = ?1)
             UNION ALL
             SELECT text, FALSE FROM bundled_games WHERE version = (
                 SELECT record ->> '$.state.conflict.version' FROM tables
                 WHERE channel = ?1 AND json_valid(record)
             )";
        let mut games = Vec::new();
        for GameRow { text, is_current } in self.rows(query(sql).bind(channel))? {
            if let Ok(game) = FileGame::read(&text) {
                games.push(StoredGame { game, is_current });
            }
        }
        Ok(ServerGames(games))
    }
}

impl ServerGames {
    fn of_conflict(&self, conflict: &Value) -> Option<&FileGame> {
        let version = GameVersion(conflict["version"].as_u64()?);
        let mut games = self.0.iter().map(|stored| &stored.game);
        games.find(|game| Game::spec(*game).version() == Some(version))
    }

    /// The version by which a roll outside the turns is judged: a running conflict's, or the
    /// newest.
    fn called(&self, name: &Value, conflict: &Value) -> Option<&FileGame> {
        let is_over = conflict["phase"].is_object();
        if conflict["game_id"] == *name && !is_over {
            return self.of_conflict(conflict);
        }
        let mut current =
            self.0.iter().filter(|stored| stored.is_current).map(|stored| &stored.game);
        current.find(|game| name == Game::spec(*game).id.0.as_str())
    }
}

/// Whether an SQL table has throws that are still to be judged. The log's are only told.
pub fn holds_throws(table: &str) -> bool {
    matches!(table, "tables" | "undo")
}

pub fn upgrade(table: &str, value: &mut Value, games: &ServerGames) {
    if holds_throws(table) {
        for key in ["state", "before"] {
            change_at(value, key, &mut |state| upgrade_state(state, games));
        }
    }
}

fn upgrade_state(state: &mut Value, games: &ServerGames) {
    change_at(state, "conflict", &mut filed_actions::turn_into_routines);

    let conflict = &state["conflict"];
    let conflict = json!({ "game_id": conflict["game_id"], "version": conflict["version"], "phase": conflict["phase"] });

    let game = games.of_conflict(&conflict);
    for path in ["conflict.turn.actions.*.roll", "conflict.turn.actions.*.exchanges.*.roll"] {
        change_at(state, path, &mut |roll| {
            upgrade_roll(roll, &OldKeys::of(game, &conflict["game_id"]))
        });
    }

    change_at(state, "calls.*", &mut |call| {
        let name = call["asked"][0]["party"]["sheet"]["system"].clone();
        let game = games.called(&name, &conflict);
        change_at(call, "kind.Opposed.throw", &mut |throw| {
            upgrade_throw(throw, &OldKeys::of(game, &name))
        });
        if let Some(game) = game {
            change_at(call, "kind.Called", &mut |called| upgrade_called_roll(called, game));
        }
    });
}

fn upgrade_roll(roll: &mut Value, keys: &OldKeys) {
    if let Some(Value::Array(modifiers)) = roll.get_mut("modifiers") {
        modifiers.retain(|modifier| modifier["amount"].get("Given").is_none());
    }
    change_at(roll, "throw", &mut |throw| upgrade_throw(throw, keys));
}

fn upgrade_throw(throw: &mut Value, keys: &OldKeys) {
    let Ok(given) = serde_json::from_value::<Vec<(u16, i64)>>(take(throw, "given")) else { return };
    set(throw, "kind", json!(keys.kind(&given)));
    set(throw, "values", json!(keys.values(&given)));
}

/// Where each roller has their own number, format 2 stored a blank sheet's to mean that.
fn upgrade_called_roll(called: &mut Value, game: &FileGame) {
    let is_the_rollers_own = matches!(Game::spec(game).difficulty, Difficulty::RollersOwn);
    if is_the_rollers_own && called["against"] == game.own_difficulty(&Throw::default()) {
        take(called, "against");
    }
}
