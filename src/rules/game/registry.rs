//! The games that a table can play, and each with the table's settings.

use std::borrow::Cow;
use std::collections::HashSet;

use super::prelude::*;
use crate::text::Miss;

/// The first is the default.
#[derive(Clone)]
pub struct Games {
    all: Arc<Vec<Arc<dyn Game>>>,
    /// The version that a table's latest conflict began with.
    kept: Option<Arc<dyn Game>>,
}

/// A table's games and its house rules.
#[derive(Clone, Copy)]
pub struct House<'a> {
    pub games: &'a Games,
    pub settings: &'a Settings,
}

/// One game, as a table plays it.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub game: &'a dyn Game,
    pub spec: &'a Spec,
    pub settings: &'a Settings,
}

impl Games {
    /// The setting that says which is played.
    pub const SETTING: &str = "system";

    pub fn new(usual: Arc<dyn Game>) -> Self {
        Self { all: Arc::new(vec![usual]), kept: None }
    }

    pub fn with(self, game: impl Game + 'static) -> Self {
        self.offering(Arc::new(game))
    }

    /// It takes the place of any of its name.
    pub fn offering(mut self, game: Arc<dyn Game>) -> Self {
        let all = Arc::make_mut(&mut self.all);
        match all.iter_mut().find(|it| it.spec().id == game.spec().id) {
            Some(old) => *old = game,
            None => all.push(game),
        }
        self
    }

    pub fn keeping(self, game: Arc<dyn Game>) -> Self {
        Self { kept: Some(game), ..self }
    }

    pub fn all(&self) -> impl Iterator<Item = &dyn Game> {
        self.all.iter().map(|game| &**game)
    }

    pub fn get(&self, id: &GameId) -> Result<&dyn Game> {
        self.all().find(|game| game.spec().id == *id).ok_or_else(|| Refusal::NoSuchGame(id.clone()))
    }

    pub fn find(&self, typed: &Typed) -> Result<GameId, Miss> {
        pick_word("game", typed, self.all().map(|game| &game.spec().id), |id| id.0.as_str())
            .cloned()
    }

    pub fn chosen(&self, settings: &Settings) -> &dyn Game {
        let named =
            settings.0.get(Self::SETTING).and_then(|name| self.get(&GameId(name.into())).ok());
        named.unwrap_or(&*self.all[0])
    }
}

impl AnySetting for Games {
    fn name(&self) -> &'static str {
        Self::SETTING
    }

    fn value(&self, settings: &Settings) -> String {
        self.chosen(settings).spec().id.0.as_str().to_owned()
    }

    fn choices(&self) -> Vec<String> {
        self.all().map(|game| game.spec().id.0.as_str().to_owned()).collect()
    }

    fn check(&self, typed: &Typed) -> Result<String, Remark> {
        self.find(typed)
            .map(|id| id.0.as_str().to_owned())
            .map_err(|_| takes_one_of(self.choices()))
    }
}

impl<'a> House<'a> {
    pub fn rules(self, id: &GameId) -> Result<Rules<'a>> {
        let game = self.games.get(id)?;
        Ok(Rules { game, spec: game.spec(), settings: self.settings })
    }

    pub fn situation(self, conflict: &'a Conflict) -> Result<Situation<'a>> {
        self.to_change(Cow::Borrowed(conflict))
    }

    pub fn to_change(self, conflict: Cow<'a, Conflict>) -> Result<Situation<'a>> {
        let kept = self.games.kept.as_deref().filter(|it| it.spec().version() == conflict.version);
        let kept = kept.map(|game| Ok(Rules { game, spec: game.spec(), settings: self.settings }));
        let rules = kept.unwrap_or_else(|| self.rules(&conflict.game_id))?;
        let mode = rules.mode(Some(conflict.mode_id))?;
        Ok(Situation { conflict, rules, mode, settings: self.settings })
    }

    /// Whether the rolls made from a sheet are for the GM's eyes only.
    pub fn hides(self, sheet: &Sheet) -> bool {
        sheet.npc && self.hides_gm_rolls(&sheet.system)
    }

    pub fn hides_gm_rolls(self, game: &GameId) -> bool {
        self.rules(game).map_or(true, Rules::hides_gm_rolls)
    }
}

impl<'a> Rules<'a> {
    pub fn mode(self, id: Option<ModeId>) -> Result<&'a dyn Mode> {
        let mode =
            self.game.modes().into_iter().find(|mode| id.is_none_or(|id| mode.spec().id == id));
        mode.ok_or_else(|| Refusal::Unsupported { game: self.spec.id.clone(), is_assisting: false })
    }

    pub fn hides_gm_rolls(self) -> bool {
        self.settings.chosen(&self.spec.gm_rolls) == Visibility::Hidden
    }

    pub fn require(self, sheet: &Sheet) -> Result {
        let other = || Refusal::OtherGame {
            name: sheet.name.clone(),
            theirs: sheet.system.clone(),
            ours: self.spec.id.clone(),
        };
        if sheet.system == self.spec.id { Ok(()) } else { Err(other()) }
    }

    /// The number that a plain roll must reach: the one that is stated, or else the game's.
    /// `None` where that differs from roller to roller, or there is none.
    pub fn difficulty(self, stated: Option<i64>) -> Option<i64> {
        match &self.spec.difficulty {
            Difficulty::Number(usual) => {
                Some(stated.unwrap_or(self.settings.chosen(usual).0.into()))
            }
            Difficulty::RollersOwn => stated,
            Difficulty::None => None,
        }
    }

    /// The world's own roll, in a game where a plain roll faces one and not a number.
    pub fn world_request(self, stated: Option<i64>) -> Option<RollRequest> {
        let name = self.spec.world.clone()?;
        let added = i32::try_from(self.difficulty(stated)?).unwrap_or_default();
        Some(RollRequest::usual(vec![Modifier::statistic(name, added)]))
    }

    pub fn throw_for_the_world(self, stated: Option<i64>, dice: &mut dyn Dice) -> Option<Throw> {
        let throw = self.game.throw(&self.world_request(stated)?, self.settings, dice);
        Some(Throw { is_hidden: self.hides_gm_rolls(), ..throw })
    }

    /// Judges a throw against the world's if there is one, or else a number.
    pub fn judge(self, throw: &Throw, stated: Option<i64>, world: Option<&Throw>) -> Grade {
        let (number, is_hidden) = match (world, self.difficulty(stated)) {
            (Some(world), _) => (world.total, world.is_hidden),
            (None, Some(number)) => (number, false),
            (None, None) => {
                let is_from_the_sheet = matches!(self.spec.difficulty, Difficulty::RollersOwn);
                let own = stated.unwrap_or_else(|| self.game.own_difficulty(throw));
                (own, is_from_the_sheet && throw.is_hidden)
            }
        };
        Grade { is_hidden, ..self.game.grade_against_number(throw, number, self.settings) }
    }

    pub fn chances(self, request: &RollRequest, facing: Facing) -> Result<Chances> {
        self.game.chances(request, facing, self.settings)
    }

    /// The chances of a roll against a number, or against the world's roll where there is one.
    pub fn odds_against(self, roll: &Chances, stated: Option<i64>) -> Result<Vec<(Outcome, f64)>> {
        let world = self.world_request(stated);
        let world = world.map(|request| self.chances(&request, Facing::Roll)).transpose()?;
        Ok(roll.judged(world.as_ref(), self.spec, |throw, world, _| {
            Some(self.judge(throw, stated, world))
        }))
    }

    pub fn request(
        self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: Option<&Term>,
    ) -> RollRequest {
        self.game.request(sheet, condition, statistic, self.settings)
    }

    pub fn statistic_modifiers(
        self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
    ) -> Vec<Modifier> {
        self.game.statistic_modifiers(sheet, condition, statistic, self.settings)
    }

    /// What a character can add to a roll, and what each would add.
    pub fn means(self, sheet: &Sheet, condition: &Condition) -> Vec<Means> {
        let fixed = self.spec.rolled().map(|it| (it.name.clone(), it.short.clone()));
        let all =
            fixed.chain(self.game.skills(&sheet.stats).into_iter().map(|skill| (skill, None)));
        let added =
            |name: &Term| Modifier::statistics(&self.statistic_modifiers(sheet, condition, name));
        all.map(|(name, short)| Means { note: Value::signed(added(&name)), name, short }).collect()
    }

    /// A statistic, or a skill on one of the sheets. With `untrained`, any skill if the game allows.
    pub fn find_rolled(self, sheets: &[&Sheet], typed: &Typed, untrained: bool) -> Result<Term> {
        let mut skills = Vec::from_iter(sheets.iter().flat_map(|it| self.game.skills(&it.stats)));
        let mut seen = HashSet::new();
        skills.retain(|skill| seen.insert(fold(skill.as_str())));
        let fixed = self.spec.rolled().map(StatSpec::spellings);
        let known = fixed.chain(skills.iter().map(|skill| (skill, None)));
        let find = |typed: &Typed| {
            Term::find_or_coin(
                "statistic",
                typed,
                known.clone(),
                untrained && self.spec.takes_any_skill,
            )
        };
        let text = fold(typed.as_str());
        let is_whole = Term::find("statistic", typed, known.clone()).is_ok();
        let Some(at) =
            typed.as_str().find(|c: char| c.is_ascii_digit() || "(+-−".contains(c)).filter(|&at| {
                at > 0 && !is_whole && text.ends_with(|c: char| c.is_ascii_digit() || c == ')')
            })
        else {
            return find(typed);
        };
        // It is typed as a sheet shows it, with its rank or its mark.
        let (name, rest) = (find(&typed.as_str()[..at].into())?, fold(&typed.as_str()[at..]));
        let rank = |sheet: &&Sheet| {
            Modifier::statistics(&self.statistic_modifiers(sheet, &Condition::default(), &name))
        };
        let number = rest.split(['(', ')']).find_map(|it| it.replace(' ', "").parse::<i32>().ok());
        let mark =
            rest.find('(').map(|at| &rest[at..]).filter(|it| it.contains(char::is_alphabetic));
        let is_a_mark = |mark: &str| {
            let mut read = Stats::default();
            self.game.read_stats(&[name.as_str(), "1", mark].join(" ").into(), &mut read).is_ok()
                && self.game.skills(&read).contains(&name)
        };
        match number {
            Some(number) if sheets.is_empty() || sheets.iter().any(|it| rank(it) != number) => {
                Err(Refusal::RankOrMods {
                    name,
                    mods: Value::Finished(
                        [if number < 0 { "" } else { "+" }, &number.to_string()].concat(),
                    ),
                })
            }
            _ if mark.map_or(number.is_some(), is_a_mark) => Ok(name),
            _ => find(typed),
        }
    }
}
