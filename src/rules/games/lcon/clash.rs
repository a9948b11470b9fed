//! Who wins a clash, which is L-Con's opposed roll.

use std::cmp::Ordering;

use super::outcome::LconOutcome;
use super::said::Said;
use crate::rules::game::prelude::*;

const TIE_BREAK_DIE: u32 = 10;
/// Loaded dice could tie for ever. Past this, the reactive side holds.
const MOST_TIE_BREAKS: usize = 20;

/// A lone crit wins. Otherwise it goes by the totals, then the statistics, then d10s.
pub fn grade(active: &Throw, reactive: &Throw, dice: &mut dyn Dice) -> Grade {
    let by_the_rolls =
        active.is_crit.cmp(&reactive.is_crit).then(active.total.cmp(&reactive.total));
    let Victor { is_the_active_side, how } = if by_the_rolls == Ordering::Equal {
        break_a_tie(active, reactive, dice)
    } else {
        Victor { is_the_active_side: by_the_rolls.is_gt(), how: None }
    };

    let outcome = if is_the_active_side {
        win_with(active)
    } else if reactive.is_crit {
        LconOutcome::LostToACrit
    } else {
        LconOutcome::Lost
    };
    Grade { how: how.into(), ..Grade::between(active, reactive, outcome.term()) }
}

pub fn grade_unopposed(active: &Throw) -> Grade {
    Grade::waived(active.total, win_with(active).term())
}

fn win_with(throw: &Throw) -> LconOutcome {
    if throw.is_crit { LconOutcome::WonWithACrit } else { LconOutcome::Won }
}

/// Who won a clash.
struct Victor {
    is_the_active_side: bool,
    /// How a tie was broken, if there was one.
    how: Option<Said>,
}

fn break_a_tie(active: &Throw, reactive: &Throw, dice: &mut dyn Dice) -> Victor {
    if active.statistic != reactive.statistic {
        let is_the_active_side = active.statistic > reactive.statistic;
        return Victor { is_the_active_side, how: Some(Said::HigherStatistic) };
    }

    let mut pairs = Vec::new();
    let mut is_the_active_side = false;
    for _ in 0..MOST_TIE_BREAKS {
        let active_face = dice.roll(TIE_BREAK_DIE);
        let reactive_face = dice.roll(TIE_BREAK_DIE);
        pairs.push(Said::Versus { active_face, reactive_face });
        if active_face != reactive_face {
            is_the_active_side = active_face > reactive_face;
            break;
        }
    }
    Victor { is_the_active_side, how: Some(Said::TieBreak(pairs.into())) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::LoadedDice;
    use crate::rules::games::lcon::roll;

    /// A die of so many sides that shows `face`, plus a statistic.
    fn thrown(sides: u32, face: u32, statistic: i32) -> Throw {
        let source = Term::fixed("test");
        let modifiers = [
            Modifier {
                source: source.clone(),
                amount: ModifierAmount::Die(sides),
                origin: Origin::Rules,
            },
            Modifier::statistic(source, statistic),
        ];
        roll::throw(&modifiers, &mut LoadedDice([face].into()))
    }

    fn d12(face: u32, statistic: i32) -> Throw {
        thrown(12, face, statistic)
    }

    fn d20(face: u32, statistic: i32) -> Throw {
        thrown(20, face, statistic)
    }

    /// Checks that the clash used all of the `tie_breaks`.
    fn outcome(active: Throw, reactive: Throw, tie_breaks: &[u32]) -> String {
        let mut dice = LoadedDice(tie_breaks.iter().copied().collect());
        let grade = grade(&active, &reactive, &mut dice);
        assert!(dice.0.is_empty());
        grade.outcome.to_string()
    }

    #[test]
    fn the_rulebooks_sword_is_blocked() {
        let sword = d12(10, 11);
        let shield = d20(17, 9);
        assert_eq!([sword.total, shield.total], [21, 26]);
        assert_eq!(outcome(sword, shield, &[]), "Lost");
    }

    #[test]
    fn a_lone_crit_beats_a_higher_total() {
        assert_eq!(outcome(d12(12, 0), d20(19, 9), &[]), "Won with a crit");
        assert_eq!(outcome(d20(12, 9), d12(12, 0), &[]), "Lost to a crit");
    }

    #[test]
    fn two_crits_go_by_their_totals() {
        assert_eq!(outcome(d12(12, 0), d20(20, 0), &[]), "Lost to a crit");
        assert_eq!(outcome(d12(12, 3), d12(12, 2), &[]), "Won with a crit");
    }

    #[test]
    fn a_tie_goes_to_the_higher_statistic() {
        assert_eq!(outcome(d12(3, 9), d12(11, 1), &[]), "Won");
        assert_eq!(outcome(d12(11, 1), d12(3, 9), &[]), "Lost");
    }

    #[test]
    fn a_tie_of_statistics_too_goes_to_d10s_but_not_for_ever() {
        assert_eq!(outcome(d12(5, 2), d12(5, 2), &[4, 4, 7, 6]), "Won");
        assert_eq!(outcome(d12(12, 2), d12(12, 2), &[1, 2]), "Lost to a crit");
        assert_eq!(outcome(d12(5, 2), d12(5, 2), &[3; 40]), "Lost");
    }
}
