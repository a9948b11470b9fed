//! Crossroads SF: 3d6, five outcomes, and turns taken by teams.

mod ability;
mod combat;
mod order;
mod outcome;
pub mod said;
mod settings;
mod skill_roll;
mod social;
mod statistic;

use self::outcome::Outcome;
use crate::dice::{Dice, DiceError, Mods, Notation};
use crate::rules::game::{Game, Kit, Mode, Words};
use crate::rules::model::{
    Ability, AnySetting, Chances, Facing, GameId, Grade, Modifier, Phrase, Refusal, Remark,
    Settings, Sheet, StatSpec, Term, Throw, Value, Vocabulary, Weapon,
};
use crate::text::Typed;
use said::Said;
use settings::{ADVANTAGE_CAP, DIFFICULTY, OUTCOME_BANDS};

pub struct CrossroadsSf;

impl Game for CrossroadsSf {
    fn name(&self) -> &'static str {
        "Crossroads SF"
    }

    fn manual(&self) -> &'static str {
        include_str!("../../../../docs/crossroads-sf.md")
    }

    fn stats(&self) -> &'static [StatSpec] {
        &statistic::SHEET
    }

    fn settings(&self) -> Vec<&'static dyn AnySetting> {
        settings::all()
    }

    fn conflicts(&self) -> &'static [&'static dyn Mode] {
        &[&social::SocialConflict, &combat::Combat]
    }

    fn throw(&self, modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw {
        skill_roll::throw(modifiers, settings, dice)
    }

    fn chances(
        &self,
        modifiers: &[Modifier],
        _: Facing,
        settings: &Settings,
    ) -> Result<Chances, DiceError> {
        skill_roll::chances(modifiers, settings)
    }

    fn glossary(&self) -> Vec<Term> {
        [social::glossary(), combat::glossary()].concat()
    }

    fn grade(&self, total: i64, against: Option<i64>, settings: &Settings) -> Grade {
        let against = against.unwrap_or(settings.get(&DIFFICULTY).0.into());
        let outcome = settings.get(&OUTCOME_BANDS).outcome(total.saturating_sub(against));
        Grade::new(against, outcome.term())
    }

    /// Waiving must never beat rolling, or anyone would waive a low total.
    fn grade_waived(&self, total: i64, settings: &Settings) -> Grade {
        let grade = self.grade(total, None, settings);
        let outcome = if grade.outcome.is(Outcome::GreatSuccess) {
            grade.outcome
        } else {
            Outcome::Success.term()
        };
        Grade { outcome, opposed: Some(total), waived: true, ..grade }
    }

    fn restrict(&self, notation: &mut Notation, settings: &Settings) -> Option<Value> {
        let cap = settings.get(&ADVANTAGE_CAP).0;
        notation.cap_advantage(cap).then(|| Phrase::AdvantageCapped(cap).into())
    }

    fn outcomes(&self) -> Vec<Term> {
        Outcome::terms()
    }

    fn reasons(&self) -> Vec<(Term, Option<Mods>)> {
        vec![
            (Term::fixed("Inelegant Solution"), Some(Mods::advantage(-1))),
            (Term::fixed("size"), None),
        ]
    }

    fn is_failure(&self, outcome: &Term) -> bool {
        outcome.read::<Outcome>().is_some_and(|outcome| outcome.degrees() == 0)
    }

    fn assistance(&self, outcome: &Term) -> Option<Mods> {
        Some(Mods::advantage(match outcome.read() {
            Some(Outcome::Failure) => -1,
            other => other.map_or(0, Outcome::degrees),
        }))
    }

    fn group_outcome(&self, outcomes: &[&Term]) -> (Term, Remark) {
        let worth = |outcome: &&Term| match outcome.read() {
            Some(Outcome::GreatSuccess) => 2,
            Some(Outcome::Success) => 1,
            Some(Outcome::Failure) => -1,
            _ => 0,
        };
        let sum: i32 = outcomes.iter().map(worth).sum();
        let outcome = match sum {
            1.. => Outcome::Success,
            0 => Outcome::PartialSuccess,
            ..0 => Outcome::Failure,
        };
        (outcome.term(), Said::Tally(sum).into())
    }

    fn words(&self) -> Words {
        Words {
            roll: "roll",
            contest: "Opposed Action",
            answer: "Opposed Roll",
            group: "Group Action",
        }
    }

    fn kit(&self) -> Option<&'static dyn Kit> {
        Some(&Self)
    }
}

impl Kit for CrossroadsSf {
    fn weapon(&self, typed: &Typed) -> Result<Weapon, Refusal> {
        combat::weapon::parse(typed)
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        combat::weapon::Weapon::from(weapon).told()
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value, Refusal> {
        ability::describe(ability, GameId::of(&Self))
    }

    fn reserved_names(&self) -> Vec<Term> {
        [vec![combat::weapon::UNARMED], social::aims()].concat()
    }

    fn harms(&self) -> Vec<Term> {
        combat::wounds::tracks()
    }

    fn rest(&self, sheet: &mut Sheet, amount: Option<u32>) {
        combat::wounds::rest(&mut sheet.harm, amount);
    }
}
