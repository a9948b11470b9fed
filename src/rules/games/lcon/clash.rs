//! One die and a statistic, and who wins when two meet.

use std::cmp::Ordering;

use super::said::Said;
use crate::dice::Pool;
use crate::rules::game::prelude::*;

const CHECK_DIE: u32 = 10;
/// Loaded dice could tie for ever. Past this, the reactive side holds.
const MOST_TIE_BREAKS: usize = 20;

vocabulary! {
    /// A clash's outcome is the active side's.
    pub enum Outcome {
        WonWithACrit = "Won with a crit",
        Won,
        Lost,
        LostToACrit = "Lost to a crit",
        Passed,
        Failed,
    }
}

/// A clash brings its stance's die. With none it is a check, which has no crits.
fn stance(modifiers: &[Modifier]) -> Option<u32> {
    modifiers.iter().find_map(|modifier| match modifier.amount {
        Amount::Die(sides) => Some(sides),
        _ => None,
    })
}

/// Advantage is a second die, however many reasons there are for it.
fn advantage(modifiers: &[Modifier]) -> i8 {
    Modifier::net(modifiers).advantage.signum() as i8
}

fn showing(die: impl Into<Value>, shown: i64, modifiers: &[Modifier]) -> Throw {
    let is_crit = shown > 0 && stance(modifiers).is_some_and(|sides| shown == i64::from(sides));
    Throw {
        is_crit,
        sources: super::SPEC.sources(modifiers),
        ..Throw::add_up(die, shown, modifiers)
    }
}

pub fn throw(modifiers: &[Modifier], dice: &mut dyn Dice) -> Throw {
    match stance(modifiers).unwrap_or(CHECK_DIE) {
        0 => showing(Said::NoDie, 0, modifiers),
        sides => {
            let die = Pool::plain(1, sides, advantage(modifiers), dice);
            showing(die.working(), die.total(), modifiers)
        }
    }
}

pub fn chances(modifiers: &[Modifier]) -> Result<Chances, DiceError> {
    let faces = match stance(modifiers).unwrap_or(CHECK_DIE) {
        0 => Spread::certain(0),
        sides => Spread::plain(1, sides, advantage(modifiers))?,
    };
    let way = |(face, chance)| {
        let throw = showing("", face, modifiers);
        let total = Spread::from_iter([(throw.total, chance)]);
        (throw, total)
    };
    Ok(Chances(faces.iter().map(way).collect()))
}

/// A lone crit wins. Otherwise it goes by the totals, then the statistics, then d10s.
pub fn decide(active: &Throw, reactive: &Throw, dice: &mut dyn Dice) -> Grade {
    let (mut how, mut pairs) = (None, Vec::new());
    let mut order = (active.is_crit, active.total).cmp(&(reactive.is_crit, reactive.total));
    if order.is_eq() {
        order = active.statistic.cmp(&reactive.statistic);
        how = Some(Said::HigherStatistic);
    }
    for _ in 0..MOST_TIE_BREAKS {
        if order.is_ne() {
            break;
        }
        let (ours, theirs) = (dice.roll(CHECK_DIE), dice.roll(CHECK_DIE));
        pairs.push(Said::Versus { ours, theirs });
        order = ours.cmp(&theirs);
    }
    let outcome = match order {
        Ordering::Greater if active.is_crit => Outcome::WonWithACrit,
        Ordering::Greater => Outcome::Won,
        _ if reactive.is_crit => Outcome::LostToACrit,
        _ => Outcome::Lost,
    };
    let how = if pairs.is_empty() { how } else { Some(Said::TieBreak(pairs.into())) };
    Grade { how: how.into(), ..Grade::between(active, reactive, outcome.term()) }
}

pub fn unopposed(throw: &Throw) -> Grade {
    Grade::waived(
        throw.total,
        if throw.is_crit { Outcome::WonWithACrit } else { Outcome::Won }.term(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Loaded, Mods};
    use crate::rules::games::lcon::affliction::Stance;
    use crate::rules::model::Term;

    /// Each side is its die, its statistic and its face. Any further faces break ties.
    fn clash(
        active: (u32, i32, u32),
        reactive: (u32, i32, u32),
        ties: &[u32],
    ) -> (i64, i64, String) {
        let mut dice = Loaded([active.2, reactive.2].iter().chain(ties).copied().collect());
        let [active, reactive] = [active, reactive].map(|(sides, stat, _)| {
            let die = Modifier { amount: Amount::Die(sides), ..Stance::Neutral.die(true) };
            throw(&[die, Modifier::statistic(Term::fixed("stat"), stat)], &mut dice)
        });
        let grade = decide(&active, &reactive, &mut dice);
        assert!(dice.0.is_empty());
        (active.total, reactive.total, grade.outcome.to_string())
    }

    #[test]
    fn the_rulebooks_sword_is_blocked() {
        assert_eq!(clash((12, 11, 10), (20, 9, 17), &[]), (21, 26, "Lost".to_owned()));
    }

    #[test]
    fn crits_then_totals_then_statistics_then_d10s() {
        for (active, reactive, ties, outcome) in [
            ((12, 0, 12), (20, 9, 19), &[][..], "Won with a crit"),
            ((20, 9, 12), (12, 0, 12), &[], "Lost to a crit"),
            ((12, 0, 12), (20, 0, 20), &[], "Lost to a crit"),
            ((12, 3, 12), (12, 2, 12), &[], "Won with a crit"),
            ((12, 9, 3), (12, 1, 11), &[], "Won"),
            ((12, 1, 11), (12, 9, 3), &[], "Lost"),
            ((12, 2, 5), (12, 2, 5), &[4, 4, 7, 6], "Won"),
            ((12, 2, 12), (12, 2, 12), &[1, 2], "Lost to a crit"),
            ((12, 2, 5), (12, 2, 5), &[3; 40], "Lost"),
        ] {
            assert_eq!(clash(active, reactive, ties).2, outcome, "{active:?} {reactive:?}");
        }
    }

    #[test]
    fn a_check_has_no_crit_and_advantage_is_one_more_die() {
        let advantage = Modifier::mods(Modifier::GM, Mods::advantage(3));
        let check = throw(&[advantage], &mut Loaded([4, 10].into()));
        assert_eq!(
            (&crate::report::markdown(check.working)[..], check.is_crit),
            ("1d10 a1 (~~4~~, 10)", false)
        );
    }
}
