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
mod words;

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
        manual: include_str!("../../../../docs/yzyrra.md").into(),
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
        difficulty: Chosen::By(TARGET_NUMBER),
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

    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result {
        sheet_text::read(typed, stats)
    }

    fn skills(&self, stats: &Stats) -> Vec<Term> {
        statistic::skills(stats).map(|skill| skill.name).collect()
    }

    fn read_weapon(&self, typed: &Typed) -> Result<Weapon> {
        weapon_text::parse(typed)
    }

    fn describe(&self, part: SheetPart) -> Result<Value> {
        Ok(match part {
            SheetPart::Stats(stats) => Phrase::Lines(statistic::describe(stats).into()).into(),
            SheetPart::Weapon(weapon) => Gear::from(weapon).told(),
            SheetPart::Ability(it) => Phrase::Joined {
                first: Phrase::Points(actions::price(it)?).into(),
                second: it.reading(&SPEC).told(&SPEC),
            }
            .into(),
        })
    }

    fn modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        from: Aspect,
        settings: &Settings,
    ) -> Vec<Modifier> {
        match from {
            Aspect::Statistic(name) => [
                statistic::modifiers(sheet, condition, name, settings),
                Bloom::held(condition, None),
            ]
            .concat(),
            Aspect::Side { other, .. } => {
                other.map(|it| Bloom::held(condition, Some(it))).unwrap_or_default()
            }
        }
    }

    fn throw(&self, modifiers: &[Modifier], _: &Settings, dice: &mut dyn Dice) -> Throw {
        first_roll::throw(modifiers, dice)
    }

    fn chances(&self, modifiers: &[Modifier], facing: Facing, _: &Settings) -> Result<Chances> {
        Ok(first_roll::chances(modifiers, facing))
    }

    fn grade(&self, throw: &Throw, against: Against, _: &Settings, _: &mut dyn Dice) -> Grade {
        match against {
            Against::Number(number) => {
                let outcome =
                    if throw.total >= number { Outcome::Success } else { Outcome::Failure };
                first_roll::criticals(throw, Grade::new(number, outcome.term()))
            }
            Against::Roll(other) => first_roll::contest(throw, other),
            Against::Waived => {
                first_roll::criticals(throw, Grade::waived(throw.total, Outcome::Success.term()))
            }
        }
    }
}

vocabulary! { pub enum CriticalDamage { Multiply = "multiply", Reroll = "reroll" } }

pub const TARGET_NUMBER: Setting<Between<0, 99>> =
    Setting { name: "target-number", default: Between(11) };

pub const EVASION_BASE: Setting<Between<0, 99>> =
    Setting { name: "evasion-base", default: Between(11) };

pub const CRITICAL_DAMAGE: Setting<CriticalDamage> =
    Setting { name: "critical-damage", default: CriticalDamage::Multiply };
