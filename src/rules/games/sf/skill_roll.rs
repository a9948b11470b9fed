//! The Skill Roll: 3d6, a statistic and modifiers, graded by its margin.

use super::outcome::SkillOutcome;
use super::said::Said;
use super::settings::{ADVANTAGE_CAP, DIFFICULTY, OUTCOME_BANDS};
use crate::dice::DicePool;
use crate::rules::game::prelude::*;

pub fn throw(modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw {
    let advantage = capped_advantage(modifiers, settings);
    let pool = DicePool::plain(3, 6, advantage, dice);
    let mut throw = Throw::add_up(pool.working(), pool.total(), modifiers);

    // This game writes flat modifiers as `b2` and `n1`, and its `n` takes no total below 0.
    let flat = Modifier::flat(modifiers);
    let statistics =
        modifiers.iter().filter(|modifier| matches!(modifier.amount, ModifierAmount::Statistic(_)));
    let sum = Phrase::Sum {
        dice: pool.working().into(),
        statistics: Value::list(statistics),
        flat: flat.if_any().into(),
    };
    throw.working = sum.into();
    throw.total = flat.adjust(pool.total() + throw.statistic);

    let was_capped = i32::from(advantage) != Modifier::sum_of_mods(modifiers).advantage;
    if was_capped {
        let cap = advantage.unsigned_abs();
        throw.sources = Said::Capped { sources: throw.sources, cap }.into();
    }
    throw
}

pub fn chances(modifiers: &[Modifier], settings: &Settings) -> Result<Chances, DiceError> {
    let dice = Spread::plain(3, 6, capped_advantage(modifiers, settings))?;
    let totals =
        dice.adjusted(Modifier::sum_of_statistics(modifiers).into(), Modifier::flat(modifiers));
    Ok(Chances::of_totals(totals))
}

fn capped_advantage(modifiers: &[Modifier], settings: &Settings) -> i8 {
    let NumberInRange(cap) = settings.get(&ADVANTAGE_CAP);
    let advantage = Modifier::sum_of_mods(modifiers).advantage.clamp(-cap, cap);
    i8::try_from(advantage).unwrap_or(0)
}

/// The number that a roll is set against, where nothing else is.
pub fn difficulty(settings: &Settings) -> i64 {
    let NumberInRange(difficulty) = settings.get(&DIFFICULTY);
    difficulty.into()
}

/// With no number to go `against`, a total faces the table's difficulty.
pub fn grade(total: i64, against: Option<i64>, settings: &Settings) -> Grade {
    let against = against.unwrap_or(difficulty(settings));
    let margin = total.saturating_sub(against);
    Grade::new(against, settings.get(&OUTCOME_BANDS).outcome(margin).term())
}

/// A roll that nobody opposes is at least a Success, or anyone would waive their answer to a low
/// total.
pub fn grade_unopposed(total: i64, settings: &Settings) -> Grade {
    let is_great = grade(total, None, settings).outcome.is(SkillOutcome::GreatSuccess);
    let outcome = if is_great { SkillOutcome::GreatSuccess } else { SkillOutcome::Success };
    Grade::waived(total, outcome.term())
}

pub fn grade_group_action(outcomes: &[&Term]) -> GroupGrade {
    let mut tally = 0;
    for outcome in outcomes {
        tally += match outcome.read() {
            Some(SkillOutcome::GreatSuccess) => 2,
            Some(SkillOutcome::Success) => 1,
            Some(SkillOutcome::Failure) => -1,
            _ => 0,
        };
    }

    let outcome = match tally {
        1.. => SkillOutcome::Success,
        0 => SkillOutcome::PartialSuccess,
        ..0 => SkillOutcome::Failure,
    };
    GroupGrade { outcome: outcome.term(), how: Said::Tally(tally).into() }
}

/// The book's `a1`, `a2` and so on.
pub fn advantage(steps: i32, source: impl Into<Term>) -> Modifier {
    Modifier::mods(source.into(), Mods::advantage(steps))
}

/// The book's `d1`, `d2` and so on.
pub fn disadvantage(steps: i32, source: impl Into<Term>) -> Modifier {
    advantage(-steps, source)
}

/// About what statistics and Advantage add to the average total, in quarters of a point.
/// A step of Advantage is worth about 1.75 on 3d6.
pub fn average_worth(modifiers: &[Modifier]) -> i64 {
    let statistics = i64::from(Modifier::sum_of_statistics(modifiers));
    let advantage = i64::from(Modifier::sum_of_mods(modifiers).advantage);
    4 * statistics + 7 * advantage
}
