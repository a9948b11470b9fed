//! L-Con (Legend Continuum): checks against the world, clashes against each other, hidden GM rolls.

mod ability;
mod affliction;
mod boon;
mod clash;
mod combat;
mod gear;
mod pools;
pub mod said;
mod statistic;

use self::affliction::Stance;
use self::clash::Outcome;
use self::statistic::Statistic;
use crate::rules::game::prelude::*;
use crate::rules::model;
use said::Said;
use statistic::ByStatistic;

pub static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    let outcome = |&it: &Outcome| {
        let is_a_crit = matches!(it, Outcome::WonWithACrit | Outcome::LostToACrit);
        let is_failure = matches!(it, Outcome::Failed | Outcome::Lost | Outcome::LostToACrit);
        model::Outcome {
            remark: is_a_crit.then(|| Said::CritBonus.into()),
            is_critical: it == Outcome::WonWithACrit,
            is_notable: is_a_crit,
            ..model::Outcome::new(it, is_failure)
        }
    };
    let effects = [affliction::Affliction::terms(), boon::Boon::terms(), Stance::terms()].concat();
    Spec {
        glossary: [combat::verbs(), effects, gear::DamageType::terms()].concat(),
        words: Words::new(["check", "Clash", "Clash", "team check", "Passed", "Failed"]),
        stats: statistic::sheet(),
        lexicon: ability::lexicon(),
        reserved: [combat::verbs(), Statistic::terms(), vec![gear::BASIC]].concat(),
        harms: pools::marks().chain(statistic::Pool::terms()).collect(),
        settings: vec![
            Arc::new(TIME),
            Arc::new(GM_ROLLS),
            Arc::new(TURNS),
            Arc::new(RANGED_STAT),
            Arc::new(PSIONIC_STAT),
            Arc::new(DODGE_STAT),
            Arc::new(RESIST_STAT),
        ],
        outcomes: Outcome::VARIANTS.iter().map(outcome).collect(),
        difficulty: Difficulty::Number(Chosen::By(TIME)),
        world: Some(Term::fixed("Time")),
        gm_rolls: Chosen::By(GM_ROLLS),
        every_roll_is_an_action: true,
        mods_advice: Some(Said::ModsAdvice.into()),
        ..Spec::new("L-Con")
    }
});

pub struct LCon;

impl Game for LCon {
    fn spec(&self) -> &Spec {
        &SPEC
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![&combat::Combat]
    }

    fn manual(&self) -> Value {
        Value::Finished(include_str!("../../../../docs/l-con.md").to_owned())
    }

    fn read_weapon(&self, typed: &Typed) -> Result<Weapon> {
        gear::parse(typed)
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        gear::Gear::from(weapon).told()
    }

    fn describe_ability(&self, ability: &Ability) -> Result<Value> {
        ability::describe(ability)
    }

    fn leaves_to_the_gm(&self, reading: &Reading, clause: &Clause) -> bool {
        match clause.is_unread() {
            true => !ability::follows_a_blow(reading, clause),
            false => ability::needs_a_moment(reading, clause),
        }
    }

    fn rest(&self, harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
        pools::rest(harm, amount);
    }

    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        statistic: &Term,
        _: &Settings,
    ) -> Vec<Modifier> {
        let mut modifiers = affliction::statistic(sheet, condition, statistic);
        modifiers.extend(combat::standing_modifiers(sheet, condition, statistic));
        modifiers
    }

    fn opposed_modifiers(&self, condition: &Condition, opposition: Opposition) -> Vec<Modifier> {
        vec![Stance::of(condition).die(opposition.is_active)]
    }

    fn throw(&self, request: &RollRequest, _: &Settings, dice: &mut dyn Dice) -> Throw {
        clash::throw(&request.modifiers, dice)
    }

    fn chances(&self, request: &RollRequest, _: Facing, _: &Settings) -> Result<Chances> {
        Ok(clash::chances(&request.modifiers)?)
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, _: &Settings) -> Grade {
        let outcome = if throw.total >= number { Outcome::Passed } else { Outcome::Failed };
        Grade::new(number, outcome.term())
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        _: &Settings,
        dice: &mut dyn Dice,
    ) -> Grade {
        clash::decide(throw, answer, dice)
    }

    fn grade_unopposed(&self, throw: &Throw, _: &Settings) -> Grade {
        clash::unopposed(throw)
    }
}

pub const TIME: Setting<Between<0, 99>> = Setting { name: "time", default: Between(0) };

const GM_ROLLS: Setting<Visibility> = Setting { default: Visibility::Hidden, ..model::GM_ROLLS };

const RANGED_STAT: Setting<ByStatistic> =
    Setting { name: "ranged-stat", default: ByStatistic(Statistic::Perception) };
const PSIONIC_STAT: Setting<ByStatistic> =
    Setting { name: "psionic-stat", default: ByStatistic(Statistic::Willpower) };
const DODGE_STAT: Setting<ByStatistic> =
    Setting { name: "dodge-stat", default: ByStatistic(Statistic::Dexterity) };
const RESIST_STAT: Setting<ByStatistic> =
    Setting { name: "resist-stat", default: ByStatistic(Statistic::Willpower) };
