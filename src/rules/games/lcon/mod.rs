//! L-Con (Legend Continuum): checks against the world, clashes against each other, hidden GM rolls.

mod ability;
mod affliction;
mod boon;
mod clash;
mod combat;
mod gear;
mod pools;
pub mod said;
mod settings;
mod statistic;

use self::affliction::Stance;
use self::clash::Outcome;
use self::statistic::Statistic;
use crate::dice::{Dice, DiceError};
use crate::rules::game::{Game, Kit, Mode, Words};
use crate::rules::model::{
    Ability, AnySetting, Chances, Condition, Facing, Grade, Modifier, Refusal, Remark, Settings,
    Sheet, StatSpec, TURNS, Term, Throw, Value, Verb, Vocabulary, Weapon,
};
use crate::text::Typed;
use said::Said;
use settings::{GM_ROLLS, TIME, Visibility};

pub struct LCon;

impl Game for LCon {
    fn name(&self) -> &'static str {
        "L-Con"
    }

    fn manual(&self) -> &'static str {
        include_str!("../../../../docs/l-con.md")
    }

    fn stats(&self) -> &'static [StatSpec] {
        &statistic::SHEET
    }

    fn settings(&self) -> Vec<&'static dyn AnySetting> {
        vec![&TIME, &GM_ROLLS, &TURNS]
    }

    fn conflicts(&self) -> &'static [&'static dyn Mode] {
        &[&combat::Combat]
    }

    fn words(&self) -> Words {
        Words { contest: "Clash", answer: "Clash", group: "team check", roll: "check" }
    }

    fn hides_gm_rolls(&self, settings: &Settings) -> bool {
        settings.get(&GM_ROLLS) == Visibility::Hidden
    }

    fn throw(&self, modifiers: &[Modifier], _: &Settings, dice: &mut dyn Dice) -> Throw {
        clash::throw(modifiers, dice)
    }

    /// `against` stands in for the scene's Time.
    fn world(&self, against: Option<i64>, settings: &Settings) -> Option<Vec<Modifier>> {
        let time =
            against.and_then(|time| i32::try_from(time).ok()).unwrap_or(settings.get(&TIME).0);
        Some(vec![Modifier::statistic(Term::fixed("Time"), time)])
    }

    fn chances(
        &self,
        modifiers: &[Modifier],
        _: Facing,
        _: &Settings,
    ) -> Result<Chances, DiceError> {
        clash::chances(modifiers)
    }

    fn glossary(&self) -> Vec<Term> {
        [
            combat::verbs(),
            affliction::Affliction::terms(),
            boon::Boon::terms(),
            Stance::terms(),
            gear::DamageType::terms(),
        ]
        .concat()
    }

    fn grade(&self, total: i64, against: Option<i64>, _: &Settings) -> Grade {
        let against = against.unwrap_or(0);
        Grade::new(against, if total >= against { Outcome::Passed } else { Outcome::Failed }.term())
    }

    fn statistic(&self, sheet: &Sheet, condition: &Condition, name: &Term) -> Vec<Modifier> {
        [
            affliction::statistic(sheet, condition, name),
            combat::standing_modifiers(sheet, condition, name),
        ]
        .concat()
    }

    fn contest_modifiers(&self, condition: &Condition, is_active: bool) -> Vec<Modifier> {
        vec![Stance::of(condition).die(is_active)]
    }

    fn contest(
        &self,
        active: &Throw,
        reactive: &Throw,
        _: &Settings,
        dice: &mut dyn Dice,
    ) -> Grade {
        clash::decide(active, reactive, dice)
    }

    fn grade_waived(&self, total: i64, _: &Settings) -> Grade {
        Grade { opposed: Some(total), waived: true, ..Grade::new(0, Outcome::Won.term()) }
    }

    fn outcomes(&self) -> Vec<Term> {
        Outcome::terms()
    }

    fn is_failure(&self, outcome: &Term) -> bool {
        matches!(outcome.read(), Some(Outcome::Failed | Outcome::Lost | Outcome::LostToACrit))
    }

    fn contest_remark(&self, outcome: &Term) -> Option<Remark> {
        let is_a_crit =
            matches!(outcome.read(), Some(Outcome::WonWithACrit | Outcome::LostToACrit));
        is_a_crit.then(|| Said::CritBonus.into())
    }

    fn group_outcome(&self, outcomes: &[&Term]) -> (Term, Remark) {
        let passed = outcomes.iter().filter(|outcome| outcome.is(Outcome::Passed)).count();
        let outcome = if 2 * passed >= outcomes.len() { Outcome::Passed } else { Outcome::Failed };
        (outcome.term(), Said::Passing(passed, outcomes.len()).into())
    }

    fn kit(&self) -> Option<&'static dyn Kit> {
        Some(&Self)
    }
}

impl Kit for LCon {
    fn weapon(&self, typed: &Typed) -> Result<Weapon, Refusal> {
        gear::parse(typed)
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        gear::Gear::from(weapon).told()
    }

    fn describe_ability(&self, stored: &Ability) -> Result<Value, Refusal> {
        Ok(ability::Ability::read(Verb::ABILITY.term(), stored)?.told())
    }

    fn reserved_names(&self) -> Vec<Term> {
        [combat::verbs(), Statistic::terms(), vec![gear::BASIC]].concat()
    }

    fn harms(&self) -> Vec<Term> {
        pools::marks().chain(statistic::Pool::terms()).collect()
    }

    fn rest(&self, sheet: &mut Sheet, amount: Option<u32>) {
        pools::rest(&mut sheet.harm, amount);
    }
}
