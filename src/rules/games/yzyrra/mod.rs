//! Crossroads: The Yzyrra Chronicles: 2d10 with Doubles, 5 AP a turn, and flanking.

mod actions;
mod attack;
mod combat;
mod first_roll;
mod flanking;
pub mod said;
mod sheet_text;
mod statistic;
mod weapon;
mod weapon_text;

use self::first_roll::{Bloom, Outcome};
use self::weapon::Gear;
use crate::rules::game::prelude::*;
use crate::rules::model;
use said::Said;

pub static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    let outcome = |&it| model::Outcome {
        is_critical: it == Outcome::CriticalHit,
        is_notable: matches!(it, Outcome::CriticalHit | Outcome::CriticalFailure),
        ..model::Outcome::new(it, it > Outcome::Tie)
    };
    let words =
        ["Doubles", "Overload", "Heat", "Reckless", "Stun", "Accuracy", "Evasion"].map(Term::fixed);
    let reserved = vec![weapon::UNARMED, Verb::PASS.term(), Verb::ABILITY.term()];
    Spec {
        glossary: [actions::Act::terms(), Bloom::terms(), words.into()].concat(),
        words: Words::new([
            "strain",
            "Contested strain",
            "Contest",
            "group strain",
            "Success",
            "Failure",
        ]),
        stats: statistic::sheet(),
        lexicon: combat::lexicon(),
        gm_rolls: Chosen::By(GM_ROLLS),
        takes_any_skill: true,
        reserved: [actions::Act::terms(), reserved].concat(),
        harms: vec![combat::Track::Damage.term(), Shared::Dead.term()],
        settings: vec![
            Arc::new(TARGET_NUMBER),
            Arc::new(EVASION_BASE),
            Arc::new(CRITICAL_DAMAGE),
            Arc::new(TURNS),
            Arc::new(GM_ROLLS),
        ],
        outcomes: Outcome::VARIANTS.iter().map(outcome).collect(),
        difficulty: Difficulty::Number(Chosen::By(TARGET_NUMBER)),
        reasons: [Bloom::Double, Bloom::Single].map(|it| (it.term(), Some(it.mods()))).into(),
        renames_advantage: true,
        mods_advice: Some(Said::ModsAdvice.into()),
        typed_like_its_own: Some((Term::fixed("2d10"), Said::TypedDice.into())),
        every_roll_is_an_action: true,
        trained_help: Some(Modifier::mods(Bloom::Double.term(), Bloom::Double.mods())),
        ..Spec::new("Yzyrra")
    }
});

pub struct Yzyrra;

impl Game for Yzyrra {
    fn spec(&self) -> &Spec {
        &SPEC
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![&combat::Combat]
    }

    fn manual(&self) -> Value {
        Value::Finished(include_str!("../../../../docs/yzyrra.md").to_owned())
    }

    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result {
        sheet_text::read(typed, stats)
    }

    fn skills(&self, stats: &Stats) -> Vec<Term> {
        statistic::skills(stats).map(|skill| skill.name).collect()
    }

    fn read_weapon(&self, typed: &Typed) -> Result<Weapon> {
        weapon_text::parse(typed)
    }

    fn describe_stats(&self, stats: &Stats) -> Value {
        Phrase::Lines(statistic::describe(stats).into()).into()
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        Gear::from(weapon).told()
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value> {
        let price = Phrase::Points(actions::price(ability)?).into();
        let reading = ability.reading(&SPEC).told(&SPEC);
        Ok(Phrase::Joined { first: price, second: reading }.into())
    }

    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
        settings: &Settings,
    ) -> Vec<Modifier> {
        let mut modifiers = statistic::modifiers(sheet, condition, statistic, settings);
        modifiers.extend(Bloom::held(condition, None));
        modifiers
    }

    fn opposed_modifiers(&self, condition: &Condition, opposition: Opposition) -> Vec<Modifier> {
        match opposition.opponent {
            Some(opponent) => Bloom::held(condition, Some(opponent)),
            None => Vec::new(),
        }
    }

    fn throw(&self, request: &RollRequest, _: &Settings, dice: &mut dyn Dice) -> Throw {
        first_roll::throw(&request.modifiers, dice)
    }

    fn chances(&self, request: &RollRequest, facing: Facing, _: &Settings) -> Result<Chances> {
        Ok(first_roll::chances(&request.modifiers, facing))
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, _: &Settings) -> Grade {
        let outcome = if throw.total >= number { Outcome::Success } else { Outcome::Failure };
        first_roll::criticals(throw, Grade::new(number, outcome.term()))
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        _: &Settings,
        _: &mut dyn Dice,
    ) -> Grade {
        first_roll::contest(throw, answer)
    }

    fn grade_unopposed(&self, throw: &Throw, _: &Settings) -> Grade {
        first_roll::criticals(throw, Grade::waived(throw.total, Outcome::Success.term()))
    }
}

vocabulary! { pub enum CriticalDamage { Multiply = "multiply", Reroll = "reroll" } }

pub const TARGET_NUMBER: Setting<Between<0, 99>> =
    Setting { name: "target-number", default: Between(11) };

pub const EVASION_BASE: Setting<Between<0, 99>> =
    Setting { name: "evasion-base", default: Between(11) };

pub const CRITICAL_DAMAGE: Setting<CriticalDamage> =
    Setting { name: "critical-damage", default: CriticalDamage::Multiply };
