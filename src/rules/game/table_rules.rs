//! One game with one table's settings, and the rolls that need no conflict.

use super::{Game, Mode};
use crate::dice::Dice;
use crate::rules::model::action::WithChoice;
use crate::rules::model::character::{Condition, Sheet};
use crate::rules::model::fact::{Refusal, Result, Value};
use crate::rules::model::roll::{Chances, Grade, Modifier, RollRequest, RolledAgainst, Throw};
use crate::rules::model::spec::{Difficulty, ModeId, Outcome, Settings, Spec, Term, Visibility};

/// One game, as a table plays it.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub game: &'a dyn Game,
    pub spec: &'a Spec,
    pub settings: &'a Settings,
}

impl<'a> Rules<'a> {
    /// One of the game's kinds of conflict, or with no `id` its default.
    pub fn mode(self, id: Option<ModeId>) -> Result<&'a dyn Mode> {
        let mut modes = self.game.modes().into_iter();
        let mode = match id {
            Some(id) => modes.find(|mode| mode.spec().id == id),
            None => modes.next(),
        };
        mode.ok_or_else(|| Refusal::Unsupported { game: self.spec.id.clone(), is_assisting: false })
    }

    pub fn hides_gm_rolls(self) -> bool {
        self.settings.chosen(&self.spec.gm_rolls) == Visibility::Hidden
    }

    /// Refuses a sheet that is for another game.
    pub fn require_same_game(self, sheet: &Sheet) -> Result {
        if sheet.system == self.spec.id {
            return Ok(());
        }
        Err(Refusal::OtherGame {
            name: sheet.name.clone(),
            theirs: sheet.system.clone(),
            ours: self.spec.id.clone(),
        })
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
        let name = self.spec.world_roll_name.clone()?;
        let added = i32::try_from(self.difficulty(stated)?).unwrap_or_default();
        Some(RollRequest::usual(vec![Modifier::statistic(name, added)]))
    }

    pub fn throw_for_the_world(self, stated: Option<i64>, dice: &mut dyn Dice) -> Option<Throw> {
        let throw = self.game.throw(&self.world_request(stated)?, self.settings, dice);
        Some(Throw { is_hidden: self.hides_gm_rolls(), ..throw })
    }

    /// Grades a throw against the world's if there is one, or else against a number.
    pub fn judge(self, throw: &Throw, stated: Option<i64>, world: Option<&Throw>) -> Grade {
        let against = |number| self.game.grade_against_number(throw, number, self.settings);
        if let Some(world) = world {
            return Grade { is_hidden: world.is_hidden, ..against(world.total) };
        }
        if let Some(difficulty) = self.difficulty(stated) {
            return Grade { is_hidden: false, ..against(difficulty) };
        }

        // A number from the roller's sheet is as secret as their throw.
        let is_from_the_sheet = matches!(self.spec.difficulty, Difficulty::RollersOwn);
        let number = stated.unwrap_or_else(|| self.game.own_difficulty(throw));
        Grade { is_hidden: is_from_the_sheet && throw.is_hidden, ..against(number) }
    }

    pub fn chances(self, request: &RollRequest, facing: RolledAgainst) -> Result<Chances> {
        self.game.chances(request, facing, self.settings)
    }

    /// The chances of a roll against a number, or against the world's roll where there is one.
    pub fn odds_against(self, roll: &Chances, stated: Option<i64>) -> Result<Vec<(Outcome, f64)>> {
        let world_chances = match self.world_request(stated) {
            Some(request) => Some(self.chances(&request, RolledAgainst::Roll)?),
            None => None,
        };
        Ok(roll.of_each_outcome(world_chances.as_ref(), self.spec, |throw, world, _| {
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

    /// The number that a statistic or a skill adds to a roll.
    pub(super) fn added_by(self, sheet: &Sheet, condition: &Condition, statistic: &Term) -> i32 {
        Modifier::sum_of_statistics(&self.statistic_modifiers(sheet, condition, statistic))
    }

    /// The statistics and skills that a character can add to a roll, and what each would add.
    pub fn means(self, sheet: &Sheet, condition: &Condition) -> Vec<WithChoice> {
        let added = |name: &Term| Value::signed(self.added_by(sheet, condition, name));
        let mut means = Vec::new();
        for stat in self.spec.rolled_stats() {
            let note = added(&stat.name);
            means.push(WithChoice {
                name: stat.name.clone(),
                abbreviation: stat.abbreviation.clone(),
                note,
            });
        }
        for skill in self.game.skills(&sheet.stats) {
            let note = added(&skill);
            means.push(WithChoice::new(skill, note));
        }
        means
    }
}
