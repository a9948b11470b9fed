//! The Skill Roll: 3d6, a statistic and modifiers.

use super::outcome::Outcome;
use super::said::Said;
use super::{ADVANTAGE_CAP, DIFFICULTY, OUTCOME_BANDS};
use crate::dice::Pool;
use crate::rules::game::prelude::*;

fn advantage(modifiers: &[Modifier], settings: &Settings) -> i8 {
    let cap = settings.get(&ADVANTAGE_CAP).0;
    i8::try_from(Modifier::net(modifiers).advantage.clamp(-cap, cap)).unwrap_or(0)
}

pub fn throw(modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw {
    let advantage = advantage(modifiers, settings);
    let pool = Pool::plain(3, 6, advantage, dice);
    let mut throw = Throw::add_up(pool.working(), pool.total(), modifiers);
    // The game has its own notation for these, and its `n` stops at 0.
    let (flat, statistics) = (
        Modifier::flat(modifiers),
        modifiers.iter().filter(|it| matches!(it.amount, Amount::Statistic(_))),
    );
    throw.working = Phrase::Sum {
        dice: pool.working().into(),
        statistics: Value::all(statistics),
        flat: flat.if_any().into(),
    }
    .into();
    throw.total = flat.adjust(pool.total() + throw.statistic);
    if i32::from(advantage) != Modifier::net(modifiers).advantage {
        throw.sources =
            Said::Capped { sources: throw.sources, cap: advantage.unsigned_abs() }.into();
    }
    throw
}

pub fn chances(modifiers: &[Modifier], settings: &Settings) -> Result<Chances, DiceError> {
    let dice = Spread::plain(3, 6, advantage(modifiers, settings))?;
    Ok(Chances::of_totals(
        dice.adjusted(Modifier::statistics(modifiers).into(), Modifier::flat(modifiers)),
    ))
}

pub fn grade(total: i64, against: Option<i64>, settings: &Settings) -> Grade {
    let against = against.unwrap_or(settings.get(&DIFFICULTY).0.into());
    Grade::new(against, settings.get(&OUTCOME_BANDS).outcome(total.saturating_sub(against)).term())
}

/// Waiving must never beat rolling, or anyone would waive a low total.
pub fn waived(total: i64, settings: &Settings) -> Grade {
    let is_great = grade(total, None, settings).outcome.is(Outcome::GreatSuccess);
    Grade::waived(total, if is_great { Outcome::GreatSuccess } else { Outcome::Success }.term())
}
