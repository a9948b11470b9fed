//! Crossroads: The Yzyrra Chronicles: 2d10 with Doubles, 5 AP a turn, and flanking.
//!
//! The rulebook calls a roll a strain. `first_roll` throws one, `outcome` grades it, and `combat`
//! runs the turns. `docs/yzyrra.md` has the rules as they are played here.

mod ability;
mod actions;
mod attack;
mod bloom;
mod chances;
mod combat;
mod entry;
mod equipment;
mod first_roll;
mod flanking;
mod outcome;
mod overload;
mod plan;
mod rating;
pub mod said;
mod setback;
mod settings;
mod sheet_text;
mod statistic;
mod strain;
mod weapon_text;

use self::actions::YzyrraAction;
use self::bloom::Bloom;
use self::combat::{YzyrraCombat, YzyrraTrack};
use self::equipment::{Equipment, UNARMED};
use self::outcome::StrainOutcome;
use self::said::Said;
use self::settings::{CRITICAL_DAMAGE, EVASION_BASE, TARGET_NUMBER};
use crate::rules::game::prelude::*;

pub struct Yzyrra;

pub static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec {
    glossary: glossary(),
    roll_names: RollNames::new([
        "strain",
        "Contested strain",
        "Contest",
        "group strain",
        "Success",
        "Failure",
    ]),
    stats: statistic::specs(),
    lexicon: ability::lexicon(),
    gm_rolls: FixedOrSetting::Setting(GM_ROLLS),
    takes_any_skill: true,
    reserved_names: reserved_names(),
    lasting_tracks: vec![YzyrraTrack::Damage.term(), SharedStatus::Dead.term()],
    settings: vec![
        Arc::new(TARGET_NUMBER),
        Arc::new(EVASION_BASE),
        Arc::new(CRITICAL_DAMAGE),
        Arc::new(TURNS),
        Arc::new(GM_ROLLS),
    ],
    outcomes: StrainOutcome::VARIANTS.iter().map(|outcome| outcome.for_the_spec()).collect(),
    difficulty: Difficulty::Number(FixedOrSetting::Setting(TARGET_NUMBER)),
    // Double Bloom is looked for first, because its name has the other's in it.
    modifier_reasons: vec![
        (Bloom::Double.term(), Some(Bloom::Double.mods())),
        (Bloom::Single.term(), Some(Bloom::Single.mods())),
    ],
    renames_advantage: true,
    mods_advice: Some(Said::ModsAdvice.into()),
    lookalike_dice: Some((Term::fixed("2d10"), Said::TypedDice.into())),
    every_roll_is_an_action: true,
    trained_help: Some(Modifier::mods(Bloom::Double.term(), Bloom::Double.mods())),
    ..Spec::new("Yzyrra")
});

fn glossary() -> Vec<Term> {
    let others = ["Doubles", "Overload", "Heat", "Reckless", "Stun", "Accuracy", "Evasion"];
    [YzyrraAction::terms(), Bloom::terms(), others.map(Term::fixed).to_vec()].concat()
}

fn reserved_names() -> Vec<Term> {
    let mut names = YzyrraAction::terms();
    names.extend([UNARMED, Verb::PASS.term(), Verb::ABILITY.term()]);
    names
}

impl Game for Yzyrra {
    fn spec(&self) -> &Spec {
        &SPEC
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![&YzyrraCombat]
    }

    fn manual(&self) -> Value {
        Value::Finished(include_str!("../../../../docs/yzyrra.md").to_owned())
    }

    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result {
        sheet_text::read(typed, stats)
    }

    fn skills(&self, stats: &Stats) -> Vec<Term> {
        entry::skills(stats).map(|skill| skill.name).collect()
    }

    fn read_weapon(&self, typed: &Typed) -> Result<Weapon> {
        weapon_text::parse(typed)
    }

    fn describe_stats(&self, sheet: &Sheet) -> Value {
        entry::describe(&sheet.stats)
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        Equipment::from(weapon).told()
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value> {
        ability::describe(ability)
    }

    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
        settings: &Settings,
    ) -> Vec<Modifier> {
        let mut modifiers = strain::skill_modifiers(sheet, condition, statistic, settings);
        modifiers.extend(Bloom::held_against_everyone(condition));
        modifiers
    }

    fn opposed_modifiers(&self, condition: &Condition, opposition: Opposition) -> Vec<Modifier> {
        match opposition.opponent {
            Some(opponent) => Bloom::held_against(condition, opponent),
            None => Vec::new(),
        }
    }

    fn throw(&self, request: &RollRequest, _: &Settings, dice: &mut dyn Dice) -> Throw {
        first_roll::throw(&request.modifiers, dice)
    }

    fn chances(
        &self,
        request: &RollRequest,
        facing: RolledAgainst,
        _: &Settings,
    ) -> Result<Chances> {
        Ok(chances::of_a_strain(&request.modifiers, facing))
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, _: &Settings) -> Grade {
        let outcome =
            if throw.total >= number { StrainOutcome::Success } else { StrainOutcome::Failure };
        outcome::with_criticals(throw, Grade::new(number, outcome.term()))
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        _: &Settings,
        _: &mut dyn Dice,
    ) -> Grade {
        outcome::grade_contest(throw, answer)
    }

    fn grade_unopposed(&self, throw: &Throw, _: &Settings) -> Grade {
        outcome::with_criticals(throw, Grade::waived(throw.total, StrainOutcome::Success.term()))
    }
}
