//! Crossroads SF: Skill Rolls of 3d6, five outcomes, and turns taken by teams.
//!
//! It has two kinds of conflict, `social` and `combat`. They share the Skill Roll, the turn order
//! and passive abilities. `docs/crossroads-sf.md` says which rules are the book's, and which are
//! our defaults.

mod ability;
mod combat;
mod fraction;
mod order;
mod outcome;
mod passive;
pub mod said;
mod settings;
mod skill_roll;
mod social;
mod statistic;

use self::combat::{SfCombat, weapon, wounds};
use self::outcome::SkillOutcome;
use self::settings::{ADVANTAGE_CAP, DIFFICULTY};
use self::social::{SocialAim, SocialConflict};
use crate::rules::game::prelude::*;

pub struct CrossroadsSf;

pub static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec {
    glossary: [social::glossary(), combat::glossary()].concat(),
    roll_names: RollNames::new([
        "roll",
        "Opposed Action",
        "Opposed Roll",
        "Group Action",
        "Success",
        "Failure",
    ]),
    stats: statistic::sheet(),
    lexicon: ability::lexicon(),
    gm_rolls: FixedOrSetting::Setting(GM_ROLLS),
    reserved_names: [vec![weapon::UNARMED], SocialAim::terms()].concat(),
    lasting_tracks: [wounds::tracks(), vec![SharedStatus::Dead.term()]].concat(),
    settings: settings::all(),
    outcomes: SkillOutcome::VARIANTS.iter().map(|outcome| outcome.spec()).collect(),
    difficulty: Difficulty::Number(FixedOrSetting::Setting(DIFFICULTY)),
    advantage_cap: Some(ADVANTAGE_CAP),
    writes_mods_in_letters: true,
    modifier_reasons: vec![
        ("Inelegant Solution".into(), Some(Mods::advantage(-1))),
        ("size".into(), None),
    ],
    ..Spec::new("Crossroads SF")
});

impl Game for CrossroadsSf {
    fn spec(&self) -> &Spec {
        &SPEC
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![&SocialConflict, &SfCombat]
    }

    fn manual(&self) -> Value {
        Value::Finished(include_str!("../../../../docs/crossroads-sf.md").to_owned())
    }

    fn read_weapon(&self, typed: &Typed) -> Result<Weapon> {
        weapon::parse(typed)
    }

    fn describe_weapon(&self, stored: &Weapon) -> Value {
        weapon::SfWeapon::from(stored).told()
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value> {
        ability::describe(ability)
    }

    fn leaves_to_the_gm(&self, reading: &AbilityReading, clause: &Clause) -> bool {
        passive::constant_effect(reading, clause).is_none()
    }

    fn rest(&self, harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
        wounds::rest(harm, amount);
    }

    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
        _: &Settings,
    ) -> Vec<Modifier> {
        let mut modifiers = vec![SPEC.stat_modifier(sheet, condition, statistic)];
        passive::add_to_roll_outside_the_turns(&mut modifiers, sheet, condition);
        modifiers
    }

    fn throw(&self, request: &RollRequest, settings: &Settings, dice: &mut dyn Dice) -> Throw {
        skill_roll::throw(&request.modifiers, settings, dice)
    }

    fn chances(
        &self,
        request: &RollRequest,
        _: RolledAgainst,
        settings: &Settings,
    ) -> Result<Chances> {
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
        skill_roll::grade_unopposed(throw.total, settings)
    }

    fn grade_group(&self, outcomes: &[&Term]) -> GroupGrade {
        skill_roll::grade_group_action(outcomes)
    }
}
