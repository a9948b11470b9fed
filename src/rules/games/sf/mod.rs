//! Crossroads SF: 3d6, five outcomes, and turns taken by teams.

mod ability;
mod combat;
mod order;
mod outcome;
mod passive;
pub mod said;
mod skill_roll;
mod social;
mod statistic;

use self::outcome::{Bands, Outcome};
use crate::rules::game::prelude::*;
use crate::rules::model;
use said::Said;

pub static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    let outcome = |&it: &Outcome| {
        let assistance = Mods::advantage(if it == Outcome::Failure { -1 } else { it.degrees() });
        model::Outcome {
            assistance: Some(assistance),
            is_critical: it == Outcome::GreatSuccess,
            is_notable: !matches!(it, Outcome::Success | Outcome::Failure),
            ..model::Outcome::new(it, it.degrees() == 0)
        }
    };
    Spec {
        glossary: [social::glossary(), combat::glossary()].concat(),
        words: Words::new([
            "roll",
            "Opposed Action",
            "Opposed Roll",
            "Group Action",
            "Success",
            "Failure",
        ]),
        stats: statistic::sheet(),
        lexicon: ability::lexicon(),
        gm_rolls: Chosen::By(GM_ROLLS),
        reserved: [vec![combat::weapon::UNARMED], social::Aim::terms()].concat(),
        harms: [combat::wounds::tracks(), vec![Shared::Dead.term()]].concat(),
        settings: settings(),
        outcomes: Outcome::VARIANTS.iter().map(outcome).collect(),
        difficulty: Difficulty::Number(Chosen::By(DIFFICULTY)),
        advantage_cap: Some(ADVANTAGE_CAP),
        writes_mods_in_letters: true,
        reasons: vec![
            ("Inelegant Solution".into(), Some(Mods::advantage(-1))),
            ("size".into(), None),
        ],
        ..Spec::new("Crossroads SF")
    }
});

pub struct CrossroadsSf;

impl Game for CrossroadsSf {
    fn spec(&self) -> &Spec {
        &SPEC
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![&social::SocialConflict, &combat::Combat]
    }

    fn manual(&self) -> Value {
        Value::Finished(include_str!("../../../../docs/crossroads-sf.md").to_owned())
    }

    fn read_weapon(&self, typed: &Typed) -> Result<model::Weapon> {
        combat::weapon::parse(typed)
    }

    fn describe_weapon(&self, weapon: &model::Weapon) -> Value {
        combat::weapon::Weapon::from(weapon).told()
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value> {
        ability::describe(ability)
    }

    fn leaves_to_the_gm(&self, reading: &Reading, clause: &Clause) -> bool {
        passive::standing(reading, clause).is_none()
    }

    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
        _: &Settings,
    ) -> Vec<Modifier> {
        passive::added_on_the_side(vec![SPEC.added(sheet, condition, statistic)], sheet, condition)
    }

    fn rest(&self, harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
        combat::wounds::rest(harm, amount);
    }

    fn throw(&self, request: &RollRequest, settings: &Settings, dice: &mut dyn Dice) -> Throw {
        skill_roll::throw(&request.modifiers, settings, dice)
    }

    fn chances(&self, request: &RollRequest, _: Facing, settings: &Settings) -> Result<Chances> {
        Ok(skill_roll::chances(&request.modifiers, settings)?)
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, settings: &Settings) -> Grade {
        skill_roll::grade(throw.total, Some(number), settings)
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        settings: &Settings,
        _: &mut dyn Dice,
    ) -> Grade {
        let grade = skill_roll::grade(throw.total, Some(answer.total), settings);
        Grade::between(throw, answer, grade.outcome)
    }

    fn grade_unopposed(&self, throw: &Throw, settings: &Settings) -> Grade {
        skill_roll::waived(throw.total, settings)
    }

    fn grade_group(&self, outcomes: &[&Term]) -> GroupGrade {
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
        GroupGrade { outcome: outcome.term(), how: Said::Tally(sum).into() }
    }
}

pub const DIFFICULTY: Setting<Between<0, 99>> =
    Setting { name: "difficulty", default: Between(10) };

pub const OUTCOME_BANDS: Setting<Bands> =
    Setting { name: "outcome-bands", default: Bands([6, 2, 0, -2]) };

pub const ADVANTAGE_CAP: Setting<Between<0, 20>> =
    Setting { name: "advantage-cap", default: Between(3) };

pub const STARTING_STANDING: Setting<Between<0, 99>> =
    Setting { name: "starting-standing", default: Between(2) };

pub const STARTING_DECORUM: Setting<Between<1, 99>> =
    Setting { name: "starting-decorum", default: Between(2) };

pub const EFFECTS: Setting<Timing> = Setting { name: "effects", default: Timing::EndOfTurn };

pub const REPETITION: Setting<Switch> = Setting { name: "repetition", default: Switch::On };

fn settings() -> Vec<Arc<dyn AnySetting>> {
    vec![
        Arc::new(DIFFICULTY),
        Arc::new(OUTCOME_BANDS),
        Arc::new(ADVANTAGE_CAP),
        Arc::new(STARTING_STANDING),
        Arc::new(STARTING_DECORUM),
        Arc::new(EFFECTS),
        Arc::new(REPETITION),
        Arc::new(GM_ROLLS),
    ]
}
