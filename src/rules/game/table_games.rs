//! A table's games together with its settings, from which come the rules of any sheet or conflict.

use std::borrow::Cow;

use super::{Game, Games, Rules, Situation};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Result;
use crate::rules::model::spec::{GameId, Settings};
use crate::rules::model::state::Conflict;

/// A table's games and its house rules.
#[derive(Clone, Copy)]
pub struct TableGames<'a> {
    pub games: &'a Games,
    pub settings: &'a Settings,
}

impl<'a> TableGames<'a> {
    pub fn rules(self, id: &GameId) -> Result<Rules<'a>> {
        Ok(self.rules_of(self.games.get(id)?))
    }

    fn rules_of(self, game: &'a dyn Game) -> Rules<'a> {
        Rules { game, spec: game.spec(), settings: self.settings }
    }

    pub fn situation(self, conflict: &'a Conflict) -> Result<Situation<'a>> {
        self.situation_owning(Cow::Borrowed(conflict))
    }

    /// A situation that can own its conflict, for a command that is to change that.
    pub fn situation_owning(self, conflict: Cow<'a, Conflict>) -> Result<Situation<'a>> {
        let rules = self.rules_of(self.games.played_in(&conflict)?);
        let mode = rules.mode(Some(conflict.mode_id))?;
        Ok(Situation { conflict, rules, mode, settings: self.settings })
    }

    /// Whether the rolls made from a sheet are for the GM's eyes only.
    pub fn hides(self, sheet: &Sheet) -> bool {
        sheet.npc && self.hides_gm_rolls(&sheet.system)
    }

    /// A game that is no longer on offer is taken to hide them, which leaks nothing.
    pub fn hides_gm_rolls(self, game: &GameId) -> bool {
        self.rules(game).map_or(true, Rules::hides_gm_rolls)
    }
}
