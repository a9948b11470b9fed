//! The questions that the engine asks a game about its sheets and its rolls.

use std::collections::BTreeMap;

use super::{Article, Mode, ShownSheet};
use crate::dice::Dice;
use crate::rules::model::ability::{Ability, AbilityReading, Clause};
use crate::rules::model::action::Choice;
use crate::rules::model::character::{ActorId, Condition, Sheet, Weapon};
use crate::rules::model::fact::{Phrase, Refusal, Remark, Result, Value};
use crate::rules::model::roll::{Chances, Grade, Modifier, RollRequest, RolledAgainst, Throw};
use crate::rules::model::spec::{Settings, Spec, Stats, Term};
use crate::text::Typed;

/// A game's sheets and rolls. What is constant about it is in its [`Spec`].
pub trait Game: Send + Sync {
    fn spec(&self) -> &Spec;

    /// Its kinds of conflict. The first is the default.
    fn modes(&self) -> Vec<&dyn Mode>;

    /// Its page of the manual, which `/help` serves by its `##` headings.
    fn manual(&self) -> Value {
        Value::default()
    }

    /// The names that `/help` can look up beyond that page, each with what it is.
    fn topics(&self) -> Vec<Choice> {
        Vec::new()
    }

    /// An article for each thing that has this name.
    fn look_up(&self, _name: &str) -> Vec<Article> {
        Vec::new()
    }

    /// Changes the statistics that `typed` names, and leaves the rest.
    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result {
        let changed = Stats::parse(typed, &self.spec().stats)?;
        stats.0.extend(changed.0);
        Ok(())
    }

    /// Whatever a sheet's numbers hold beyond the game's fixed statistics, for showing the sheet.
    fn describe_stats(&self, _: &Sheet) -> Value {
        Value::default()
    }

    /// A sheet's numbers and weapons. `tracks_in_play` are those of a character who is in a conflict.
    fn show_sheet(
        &self,
        sheet: &Sheet,
        _tracks_in_play: Option<&BTreeMap<Term, i32>>,
    ) -> ShownSheet {
        ShownSheet::as_it_is_stated(self, sheet)
    }

    /// What a sheet can add to a roll beyond the game's fixed statistics.
    fn skills(&self, _: &Stats) -> Vec<Term> {
        Vec::new()
    }

    /// The entry that a sheet can take by this name, in a game that has entries.
    fn entry_called(&self, _name: &str) -> Option<Term> {
        None
    }

    fn read_weapon(&self, _: &Typed) -> Result<Weapon> {
        Err(Refusal::NoGear(self.spec().id.clone()))
    }

    /// In words that `read_weapon` takes.
    fn describe_weapon(&self, _: &Weapon) -> Value {
        Value::default()
    }

    /// Which parts of an ability the bot applies and which are the GM's, or why it cannot be kept.
    fn describe_ability(&self, _: &Ability) -> Result<Value> {
        Err(Refusal::NoGear(self.spec().id.clone()))
    }

    /// Whether the game has no way to play this part of a passive ability by itself.
    fn leaves_to_the_gm(&self, _: &AbilityReading, _: &Clause) -> bool {
        false
    }

    /// Takes lasting harm off a sheet: so much of it, or all.
    fn rest(&self, harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
        for left in harm.values_mut() {
            *left = left.saturating_sub_unsigned(amount.unwrap_or(u32::MAX));
        }
        harm.retain(|_, left| *left > 0);
    }

    /// All that adding a statistic brings to a roll.
    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
        _: &Settings,
    ) -> Vec<Modifier> {
        vec![self.spec().stat_modifier(sheet, condition, statistic)]
    }

    /// A character's roll outside the turns, with a statistic or without.
    fn request(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: Option<&Term>,
        settings: &Settings,
    ) -> RollRequest {
        let Some(statistic) = statistic else { return RollRequest::default() };
        RollRequest::usual(self.statistic_modifiers(sheet, condition, statistic, settings))
    }

    /// What a roll gets from being one side of an opposed roll outside the turns.
    fn opposed_modifiers(&self, _: &Condition, _: Opposition) -> Vec<Modifier> {
        Vec::new()
    }

    /// Makes the game's own roll.
    fn throw(&self, request: &RollRequest, settings: &Settings, dice: &mut dyn Dice) -> Throw;

    /// Every way in which `throw` can fall.
    fn chances(
        &self,
        request: &RollRequest,
        facing: RolledAgainst,
        settings: &Settings,
    ) -> Result<Chances>;

    /// The number that a throw is set against, where nobody states one and the game's
    /// [`Difficulty`] is no number.
    fn own_difficulty(&self, _: &Throw) -> i64 {
        0
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, settings: &Settings) -> Grade;

    /// The outcome for whoever began an opposed roll. `dice` are for breaking a tie.
    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        settings: &Settings,
        dice: &mut dyn Dice,
    ) -> Grade;

    /// The outcome of a throw that the other side saw, and chose not to oppose.
    fn grade_unopposed(&self, throw: &Throw, settings: &Settings) -> Grade;

    /// The outcome of a group's rolls. Half must succeed, unless a game says otherwise.
    fn grade_group(&self, outcomes: &[&Term]) -> GroupGrade {
        let spec = self.spec();
        let passed = outcomes.iter().filter(|outcome| !spec.is_failure(outcome)).count();
        let [success, failure] = &spec.roll_names.verdicts;
        let outcome = if 2 * passed >= outcomes.len() { success } else { failure };
        let how = Phrase::Passing { passed, all: outcomes.len() };
        GroupGrade { outcome: outcome.clone(), how: how.into() }
    }
}

/// One side's part in an opposed roll outside the turns.
#[derive(Clone, Copy)]
pub struct Opposition {
    /// This side begins it, and the other answers.
    pub is_active: bool,
    /// The other side, if they are in the table's conflict.
    pub opponent: Option<ActorId>,
}

/// How a group's rolls went together.
pub struct GroupGrade {
    pub outcome: Term,
    /// How the single outcomes come to that.
    pub how: Remark,
}
