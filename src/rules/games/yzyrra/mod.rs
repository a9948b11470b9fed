//! Crossroads: The Yzyrra Chronicles: 2d10 with Doubles, 5 AP a turn, and flanking.

mod actions;
mod attack;
mod combat;
mod first_roll;
mod flanking;
pub mod said;
mod settings;
mod sheet_text;
mod statistic;
mod weapon;
mod weapon_text;
mod words;

use self::first_roll::{Bloom, Outcome};
use self::weapon::Gear;
use crate::dice::{Dice, DiceError, Mods};
use crate::rules::game::{Game, Kit, Mode, Words};
use crate::rules::model::{
    Ability, AnySetting, Chances, Condition, Facing, Grade, Modifier, Refusal, Remark, Settings,
    Sheet, StatSpec, Stats, TURNS, Term, Throw, Value, Verb, Vocabulary, Weapon,
};
use crate::text::Typed;
use said::Said;
use settings::{CRITICAL_DAMAGE, EVASION_BASE, TARGET_NUMBER};

pub struct Yzyrra;

impl Game for Yzyrra {
    fn name(&self) -> &'static str {
        "Yzyrra"
    }

    fn manual(&self) -> &'static str {
        include_str!("../../../../docs/yzyrra.md")
    }

    fn stats(&self) -> &'static [StatSpec] {
        &statistic::SHEET
    }

    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result<(), Refusal> {
        sheet_text::read(typed, stats)
    }

    fn spell_stat(&self, name: &Term) -> String {
        sheet_text::spell(name)
    }

    fn skills(&self, stats: &Stats) -> Option<Vec<Term>> {
        Some(statistic::skills(stats).map(|skill| skill.name).collect())
    }

    fn describe_stats(&self, stats: &Stats) -> Vec<Value> {
        statistic::describe(stats)
    }

    fn settings(&self) -> Vec<&'static dyn AnySetting> {
        vec![&TARGET_NUMBER, &EVASION_BASE, &CRITICAL_DAMAGE, &TURNS]
    }

    fn conflicts(&self) -> &'static [&'static dyn Mode] {
        &[&combat::Combat]
    }

    fn words(&self) -> Words {
        Words {
            roll: "strain",
            contest: "Contested strain",
            answer: "Contest",
            group: "group strain",
        }
    }

    fn throw(&self, modifiers: &[Modifier], _: &Settings, dice: &mut dyn Dice) -> Throw {
        first_roll::throw(modifiers, dice)
    }

    fn chances(
        &self,
        modifiers: &[Modifier],
        facing: Facing,
        _: &Settings,
    ) -> Result<Chances, DiceError> {
        Ok(first_roll::chances(modifiers, facing))
    }

    fn glossary(&self) -> Vec<Term> {
        let words = ["Doubles", "Overload", "Heat", "Reckless", "Stun", "Accuracy", "Evasion"]
            .map(Term::fixed);
        [actions::Act::terms(), Bloom::terms(), words.into()].concat()
    }

    fn grade(&self, total: i64, against: Option<i64>, settings: &Settings) -> Grade {
        let against = against.unwrap_or(settings.get(&TARGET_NUMBER).0.into());
        Grade::new(
            against,
            if total >= against { Outcome::Success } else { Outcome::Failure }.term(),
        )
    }

    fn criticals(&self, throw: &Throw, grade: Grade) -> Grade {
        first_roll::criticals(throw, grade)
    }

    fn grade_waived(&self, total: i64, _: &Settings) -> Grade {
        Grade { opposed: Some(total), waived: true, ..Grade::new(0, Outcome::Success.term()) }
    }

    fn statistic(&self, sheet: &Sheet, condition: &Condition, name: &Term) -> Vec<Modifier> {
        statistic::modifiers(sheet, condition, name)
            .into_iter()
            .chain(Bloom::held(condition))
            .collect()
    }

    fn contest(&self, active: &Throw, reactive: &Throw, _: &Settings, _: &mut dyn Dice) -> Grade {
        first_roll::contest(active, reactive)
    }

    fn outcomes(&self) -> Vec<Term> {
        Outcome::terms()
    }

    fn spell_modifier(&self, modifier: &Modifier) -> Value {
        first_roll::spell(modifier)
    }

    fn reasons(&self) -> Vec<(Term, Option<Mods>)> {
        [Bloom::Double, Bloom::Single].map(|bloom| (bloom.term(), Some(bloom.mods()))).into()
    }

    fn reasons_suit_any_dice(&self) -> bool {
        false
    }

    fn is_failure(&self, outcome: &Term) -> bool {
        matches!(outcome.read(), Some(Outcome::Failure | Outcome::CriticalFailure | Outcome::Miss))
    }

    fn sure_help(
        &self,
        helper: &Sheet,
        ally: &Sheet,
        skill: &Term,
    ) -> Option<Result<Modifier, Refusal>> {
        let untrained = [helper, ally]
            .into_iter()
            .find(|sheet| statistic::skill(&sheet.stats, skill).is_none());
        Some(match untrained {
            Some(sheet) => {
                Err(Refusal::Untrained(Bloom::Double.term(), sheet.name.clone(), skill.clone()))
            }
            None => Ok(Modifier::mods(Bloom::Double.term(), Bloom::Double.mods())),
        })
    }

    fn group_outcome(&self, outcomes: &[&Term]) -> (Term, Remark) {
        let passed = outcomes.iter().filter(|outcome| !self.is_failure(outcome)).count();
        let outcome =
            if 2 * passed >= outcomes.len() { Outcome::Success } else { Outcome::Failure };
        (outcome.term(), Said::Succeeding(passed, outcomes.len()).into())
    }

    fn kit(&self) -> Option<&'static dyn Kit> {
        Some(&Self)
    }
}

impl Kit for Yzyrra {
    fn weapon(&self, typed: &Typed) -> Result<Weapon, Refusal> {
        weapon_text::parse(typed)
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        Gear::from(weapon).told()
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value, Refusal> {
        Ok(Said::Ability(actions::price(ability)?, ability.text.as_str().into()).into())
    }

    fn reserved_names(&self) -> Vec<Term> {
        [actions::Act::terms(), vec![weapon::UNARMED, Verb::PASS.term(), Verb::ABILITY.term()]]
            .concat()
    }

    fn harms(&self) -> Vec<Term> {
        vec![combat::Track::Damage.term()]
    }

    fn rest(&self, sheet: &mut Sheet, amount: Option<u32>) {
        sheet.harm.retain(|_, lost| {
            *lost = lost.saturating_sub_unsigned(amount.unwrap_or(u32::MAX));
            *lost > 0
        });
    }
}
