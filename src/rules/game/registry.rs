//! The games that a table can play, and the setting that chooses among them.

use std::sync::Arc;

use super::Game;
use crate::rules::model::fact::{Refusal, Remark, Result};
use crate::rules::model::spec::{AnySetting, GameId, Settings, takes_one_of};
use crate::rules::model::state::Conflict;
use crate::text::{PickError, Typed, pick_word};

/// The games on offer at a table. There is always at least one, and the first is the default.
#[derive(Clone)]
pub struct Games {
    offered: Arc<Vec<Arc<dyn Game>>>,
    /// The version of a file game that the table's latest conflict began with.
    kept: Option<Arc<dyn Game>>,
    /// The newest version of a game, while a running conflict has an earlier one on offer.
    displaced: Option<Arc<dyn Game>>,
}

impl Games {
    /// The setting that says which is played.
    pub const SETTING: &str = "system";

    pub fn new(default_game: Arc<dyn Game>) -> Self {
        Self { offered: Arc::new(vec![default_game]), kept: None, displaced: None }
    }

    pub fn with(self, game: impl Game + 'static) -> Self {
        self.offering(Arc::new(game))
    }

    /// Adds a game, in place of any that has its name.
    pub fn offering(mut self, game: Arc<dyn Game>) -> Self {
        let offered = Arc::make_mut(&mut self.offered);
        match offered.iter_mut().find(|other| other.spec().id == game.spec().id) {
            Some(namesake) => *namesake = game,
            None => offered.push(game),
        }
        self
    }

    /// Keeps an earlier version of a game, for the conflict that began with it.
    pub fn keeping(self, game: Arc<dyn Game>) -> Self {
        Self { kept: Some(game), ..self }
    }

    /// Offers an earlier version of a game, for as long as the conflict that began with it runs.
    pub fn playing(self, game: Arc<dyn Game>) -> Self {
        let displaced =
            self.offered.iter().find(|other| other.spec().id == game.spec().id).cloned();
        Self { displaced, ..self.offering(game) }
    }

    /// Whichever version is being played at this table.
    pub fn newest(&self, id: &GameId) -> Result<&dyn Game> {
        match self.displaced.as_deref() {
            Some(displaced) if displaced.spec().id == *id => Ok(displaced),
            _ => self.get(id),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &dyn Game> {
        self.offered.iter().map(Arc::as_ref)
    }

    pub fn get(&self, id: &GameId) -> Result<&dyn Game> {
        self.all().find(|game| game.spec().id == *id).ok_or_else(|| Refusal::NoSuchGame(id.clone()))
    }

    /// The game that a conflict is played by, in the version that it began with.
    pub(super) fn played_in(&self, conflict: &Conflict) -> Result<&dyn Game> {
        match self.kept.as_deref() {
            Some(kept) if kept.spec().version() == conflict.version => Ok(kept),
            _ => self.get(&conflict.game_id),
        }
    }

    pub fn find(&self, typed: &Typed) -> Result<GameId, PickError> {
        let ids = self.all().map(|game| &game.spec().id);
        pick_word("game", typed, ids, |GameId(name)| name.as_str()).cloned()
    }

    /// The game that the settings name, or else the default.
    pub fn chosen(&self, settings: &Settings) -> &dyn Game {
        if let Some(name) = settings.0.get(Self::SETTING)
            && let Ok(game) = self.get(&GameId(name.into()))
        {
            return game;
        }
        self.offered[0].as_ref()
    }
}

impl AnySetting for Games {
    fn name(&self) -> &'static str {
        Self::SETTING
    }

    fn value(&self, settings: &Settings) -> String {
        setting_value(&self.chosen(settings).spec().id)
    }

    fn choices(&self) -> Vec<String> {
        self.all().map(|game| setting_value(&game.spec().id)).collect()
    }

    fn check(&self, typed: &Typed) -> Result<String, Remark> {
        match self.find(typed) {
            Ok(id) => Ok(setting_value(&id)),
            Err(_) => Err(takes_one_of(self.choices())),
        }
    }
}

fn setting_value(GameId(name): &GameId) -> String {
    name.as_str().to_owned()
}
