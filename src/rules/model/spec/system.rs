//! Handles on a game and on one of its kinds of conflict, which are stored by name.

use std::fmt::{self, Debug, Display};
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::rules::game::{Game, Mode};
use crate::rules::games::GAMES;
use crate::rules::model::{Grade, Refusal, SettingValue, Settings, Sheet, Stats, Term, Throw};
use crate::text::{Miss, Typed, pick_word, same};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum ModeId {
    #[strum(serialize = "Social Conflict")]
    Social,
    Combat,
}

/// A handle on a game, stored by name.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Typed", into = "Typed")]
pub struct GameId(&'static dyn Game);

impl GameId {
    pub const DEFAULT: Self = Self(GAMES[0]);

    pub fn of(game: &'static dyn Game) -> Self {
        Self(game)
    }

    /// Judges a total against the world's roll if there is one, or else a number.
    pub fn judge(
        self,
        throw: &Throw,
        against: Option<i64>,
        world: Option<&Throw>,
        settings: &Settings,
    ) -> Grade {
        let grade = self.grade(throw.total, world.map(|world| world.total).or(against), settings);
        Grade {
            is_hidden: world.is_some_and(|world| world.is_hidden),
            ..self.criticals(throw, grade)
        }
    }

    /// What can be added to a roll, each with its abbreviation.
    pub fn rolled(self, sheet: Option<&Sheet>) -> Vec<(Term, Option<&'static str>)> {
        let skills = sheet.and_then(|sheet| self.skills(&sheet.stats)).unwrap_or_default();
        let fixed = self
            .stats()
            .iter()
            .filter(|spec| spec.rolled)
            .map(|spec| (spec.name.clone(), spec.short));
        fixed.chain(skills.into_iter().map(|skill| (skill, None))).collect()
    }

    pub fn takes_any_skill(self) -> bool {
        self.skills(&Stats::default()).is_some()
    }

    /// With `untrained`, it may be a skill that none of the sheets has.
    pub fn find_rolled(
        self,
        sheets: &[&Sheet],
        typed: &Typed,
        untrained: bool,
    ) -> Result<Term, Refusal> {
        let mut known = self.rolled(None);
        for own in sheets.iter().flat_map(|sheet| self.rolled(Some(sheet))) {
            if !known.iter().any(|(name, _)| same(name.as_str(), own.0.as_str())) {
                known.push(own);
            }
        }
        Term::find_or_coin(
            "statistic",
            typed,
            known.iter().map(|(name, short)| (name, *short)),
            untrained && self.takes_any_skill(),
        )
    }

    pub fn kinds(self) -> impl Iterator<Item = ModeId> {
        self.0.conflicts().iter().map(|rules| rules.kind())
    }

    pub fn all() -> impl Iterator<Item = Self> {
        GAMES.iter().map(|&game| Self(game))
    }
}

impl TryFrom<Typed> for GameId {
    type Error = Miss;

    fn try_from(typed: Typed) -> Result<Self, Miss> {
        // Each stored sheet names its game exactly.
        if let Some(system) = Self::all().find(|system| system.name() == typed.as_str()) {
            return Ok(system);
        }
        pick_word("game", &typed, Self::all(), |system| system.name())
    }
}

impl From<GameId> for Typed {
    fn from(system: GameId) -> Self {
        system.name().into()
    }
}

impl Deref for GameId {
    type Target = dyn Game;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl PartialEq for GameId {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Debug for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl SettingValue for GameId {
    fn read(typed: &Typed) -> Option<Self> {
        typed.clone().try_into().ok()
    }

    fn choices() -> Vec<String> {
        Self::all().map(|system| system.to_string()).collect()
    }
}

/// A handle on one kind of conflict in one game, stored by their names.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "(GameId, ModeId)", into = "(GameId, ModeId)")]
pub struct Ruleset {
    pub system: GameId,
    rules: &'static dyn Mode,
}

impl Ruleset {
    pub fn new(system: GameId, kind: Option<ModeId>) -> Result<Self, Refusal> {
        let mut kinds = system.conflicts().iter();
        let rules = kinds.find(|rules| kind.is_none_or(|kind| rules.kind() == kind));
        rules.map(|&rules| Self { system, rules }).ok_or(Refusal::Unsupported(system, false))
    }
}

impl TryFrom<(GameId, ModeId)> for Ruleset {
    type Error = Refusal;

    fn try_from((system, kind): (GameId, ModeId)) -> Result<Self, Refusal> {
        Self::new(system, Some(kind))
    }
}

impl From<Ruleset> for (GameId, ModeId) {
    fn from(ruleset: Ruleset) -> Self {
        (ruleset.system, ruleset.kind())
    }
}

impl Deref for Ruleset {
    type Target = dyn Mode;

    fn deref(&self) -> &Self::Target {
        self.rules
    }
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        (self.system, self.kind()) == (other.system, other.kind())
    }
}

impl Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.system, self.kind())
    }
}
