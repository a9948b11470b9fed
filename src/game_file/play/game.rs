//! A file game's answers about sheets and rolls.

use super::scope::Scope;
use super::shown_sheet::shown_sheet;
use super::subject::Subject;
use super::{FileGame, abilities, chances, grade, request, sheets, throw, tracks};
use crate::game_file::manual;
use crate::rules::game::Article;
use crate::rules::game::prelude::*;
use crate::rules::model::action::Choice;

impl Game for FileGame {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![self]
    }

    fn manual(&self) -> Value {
        manual::page(&self.ruleset).into()
    }

    fn topics(&self) -> Vec<Choice> {
        manual::topics(&self.ruleset)
    }

    fn look_up(&self, name: &str) -> Vec<Article> {
        manual::look_up(&self.ruleset, name)
    }

    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result {
        *stats = sheets::read_stats(&self.ruleset, &self.spec, typed, stats)?;
        Ok(())
    }

    fn show_sheet(
        &self,
        sheet: &Sheet,
        tracks_in_play: Option<&BTreeMap<Term, i32>>,
    ) -> ShownSheet {
        shown_sheet(&self.ruleset, &self.spec, sheet, tracks_in_play)
    }

    fn entry_called(&self, name: &str) -> Option<Term> {
        let entry = self.ruleset.catalogue.find(name).filter(|feature| !feature.is_an_effect())?;
        Some(entry.name.clone())
    }

    fn rest(&self, harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
        tracks::rest(&self.ruleset, harm, amount);
    }

    fn skills(&self, stats: &Stats) -> Vec<Term> {
        sheets::skills(&self.ruleset, stats)
    }

    fn read_weapon(&self, typed: &Typed) -> Result<Weapon> {
        if self.ruleset.weapon_fields.is_empty() {
            return Err(Refusal::NoGear(self.spec.id.clone()));
        }
        self.ruleset.read_weapon(typed)
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        self.ruleset.describe_weapon(weapon)
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value> {
        Ok(abilities::describe(&self.ruleset, &self.spec, ability))
    }

    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
        _: &Settings,
    ) -> Vec<Modifier> {
        vec![request::added(statistic, &Subject::new(&self.ruleset, sheet, condition))]
    }

    fn request(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: Option<&Term>,
        _: &Settings,
    ) -> RollRequest {
        request::usual(&Scope::new(Subject::new(&self.ruleset, sheet, condition)), statistic)
    }

    fn throw(&self, request: &RollRequest, _: &Settings, dice: &mut dyn Dice) -> Throw {
        throw::throw(&self.ruleset, request, dice)
    }

    fn chances(&self, request: &RollRequest, _: RolledAgainst, _: &Settings) -> Result<Chances> {
        chances::chances(&self.ruleset, request)
    }

    fn own_difficulty(&self, throw: &Throw) -> i64 {
        grade::own_difficulty(&self.ruleset, throw)
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, _: &Settings) -> Grade {
        grade::against_number(&self.ruleset, throw, number)
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        _: &Settings,
        _: &mut dyn Dice,
    ) -> Grade {
        grade::against_throw(&self.ruleset, throw, answer)
    }

    fn grade_unopposed(&self, throw: &Throw, _: &Settings) -> Grade {
        grade::unopposed(&self.ruleset, throw)
    }
}
