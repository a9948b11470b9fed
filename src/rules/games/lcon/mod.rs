//! L-Con (Legend Continuum): checks against the world, and clashes against each other.
//!
//! Every roll is one die and a statistic. The GM's rolls are hidden unless a table says otherwise.
//! Its one kind of conflict is `combat`. `docs/l-con.md` says which rules are the book's, and
//! which are our defaults.

mod ability;
mod affliction;
mod boon;
mod clash;
mod combat;
mod damage;
mod gear;
mod outcome;
mod pools;
mod roll;
pub mod said;
mod settings;
mod stance;
mod statistic;

use self::affliction::Affliction;
use self::boon::Boon;
use self::combat::LconCombat;
use self::gear::DamageType;
use self::outcome::LconOutcome;
use self::said::Said;
use self::settings::{DODGE_STAT, HIDDEN_GM_ROLLS, PSIONIC_STAT, RANGED_STAT, RESIST_STAT, TIME};
use self::stance::{ClashSide, Stance};
use self::statistic::{ResourcePool, Statistic};
use crate::rules::game::prelude::*;

pub struct LCon;

pub static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec {
    glossary: glossary(),
    roll_names: RollNames::new(["check", "Clash", "Clash", "team check", "Passed", "Failed"]),
    stats: statistic::sheet(),
    lexicon: ability::lexicon(),
    reserved_names: [combat::verbs(), Statistic::terms(), vec![gear::BASIC]].concat(),
    lasting_tracks: [pools::lasting_marks(), ResourcePool::terms()].concat(),
    settings: vec![
        Arc::new(TIME),
        Arc::new(HIDDEN_GM_ROLLS),
        Arc::new(TURNS),
        Arc::new(RANGED_STAT),
        Arc::new(PSIONIC_STAT),
        Arc::new(DODGE_STAT),
        Arc::new(RESIST_STAT),
    ],
    outcomes: LconOutcome::VARIANTS.iter().map(|outcome| outcome.spec()).collect(),
    difficulty: Difficulty::Number(FixedOrSetting::Setting(TIME)),
    world_roll_name: Some(Term::fixed("Time")),
    gm_rolls: FixedOrSetting::Setting(HIDDEN_GM_ROLLS),
    every_roll_is_an_action: true,
    mods_advice: Some(Said::ModsAdvice.into()),
    ..Spec::new("L-Con")
});

fn glossary() -> Vec<Term> {
    let effects = [Affliction::terms(), Boon::terms(), Stance::terms()].concat();
    [combat::verbs(), effects, DamageType::terms()].concat()
}

impl Game for LCon {
    fn spec(&self) -> &Spec {
        &SPEC
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![&LconCombat]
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

    fn leaves_to_the_gm(&self, reading: &AbilityReading, clause: &Clause) -> bool {
        if clause.is_unread() {
            !ability::follows_a_blow(reading, clause)
        } else {
            ability::needs_a_moment(reading, clause)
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
        let mut modifiers = roll::statistic_modifiers(sheet, condition, statistic);
        modifiers.extend(combat::passive_modifiers_outside_the_turns(sheet, condition, statistic));
        modifiers
    }

    fn opposed_modifiers(&self, condition: &Condition, opposition: Opposition) -> Vec<Modifier> {
        let side = if opposition.is_active { ClashSide::Active } else { ClashSide::Reactive };
        vec![Stance::of(condition).die(side)]
    }

    fn throw(&self, request: &RollRequest, _: &Settings, dice: &mut dyn Dice) -> Throw {
        roll::throw(&request.modifiers, dice)
    }

    fn chances(&self, request: &RollRequest, _: RolledAgainst, _: &Settings) -> Result<Chances> {
        Ok(roll::chances(&request.modifiers)?)
    }

    /// A tied check passes.
    fn grade_against_number(&self, throw: &Throw, number: i64, _: &Settings) -> Grade {
        let outcome = if throw.total >= number { LconOutcome::Passed } else { LconOutcome::Failed };
        Grade::new(number, outcome.term())
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        _: &Settings,
        dice: &mut dyn Dice,
    ) -> Grade {
        clash::grade(throw, answer, dice)
    }

    fn grade_unopposed(&self, throw: &Throw, _: &Settings) -> Grade {
        clash::grade_unopposed(throw)
    }
}
