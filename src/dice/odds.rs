//! Syntax tree → the exact chance of each total.

use std::collections::BTreeMap;

use super::spread::Effort;
use super::tree::{Die, End, Expr, Group, Operator, Step};
use super::{DiceError, MOST_DICE, Notation, Spread};

/// The chance of each set of kept faces, which are in rising order.
type Hands = BTreeMap<Vec<i64>, f64>;

/// A hand costs about this many totals to handle.
const HAND: usize = 8;

impl Notation {
    /// For one repeat.
    pub fn spread(&self) -> Result<Spread, DiceError> {
        Ok(self.spread_of(&self.expr, &mut Effort::new())?.adjusted(0, self.mods))
    }

    fn spread_of(&self, expr: &Expr, effort: &mut Effort) -> Result<Spread, DiceError> {
        let (left, operator, right) = match expr {
            Expr::Number(value) | Expr::Statistic { value, .. } => {
                return Ok(Spread::certain(*value));
            }
            Expr::Dice(index) => return self.groups[*index].spread(effort),
            Expr::Brackets(inner) => return self.spread_of(inner, effort),
            Expr::Negative(inner) => (Spread::certain(0), Operator::Subtract, inner),
            Expr::Binary(left, operator, right) => {
                (self.spread_of(left, effort)?, *operator, right)
            }
        };
        left.combine(&self.spread_of(right, effort)?, effort, |a, b| operator.apply(a, b))
    }
}

impl Spread {
    /// The totals of [`Pool::plain`](super::Pool::plain).
    pub fn plain(count: u8, sides: u32, advantage: i8) -> Result<Self, DiceError> {
        Group::plain(count, sides, advantage).spread(&mut Effort::new())
    }
}

impl Group {
    fn spread(&self, effort: &mut Effort) -> Result<Spread, DiceError> {
        if self.thrown() > MOST_DICE {
            return Err(DiceError::TooManyDice);
        }
        // A hand does not say which of its faces have exploded already.
        if self.steps.iter().filter(|step| matches!(step, Step::Explode)).count() > 1 {
            return Err(DiceError::TooInvolved);
        }
        let best = if self.advantage > 0 { End::Highest } else { End::Lowest };
        let advantage = (self.advantage != 0).then_some(Step::Keep(best, self.count));
        let steps: Vec<Step> = advantage.into_iter().chain(self.steps.iter().cloned()).collect();

        // Until dice are compared, each goes its own way.
        let (alone, together) =
            steps.split_at(steps.iter().take_while(|step| !step.compares()).count());
        let one = self.follow(fresh(self.die, |_| true), alone, effort)?;
        let Some(first) = together.first() else {
            let one = self.totals(&one);
            let add = |sum: Spread, _| sum.combine(&one, effort, |a, b| Operator::Add.apply(a, b));
            return (0..self.thrown()).try_fold(Spread::certain(0), add);
        };
        let mut hands = certain(Vec::new());
        for _ in 0..self.thrown() {
            hands = joined(&hands, &one, effort)?;
            // What would not be kept of some of the dice will not be kept of them all.
            if let Step::Keep(..) = first {
                hands = self.follow(hands, &together[..1], effort)?;
            }
        }
        Ok(self.totals(&self.follow(hands, together, effort)?))
    }

    fn totals(&self, hands: &Hands) -> Spread {
        hands.iter().map(|(hand, chance)| (self.total(hand.iter().copied()), *chance)).collect()
    }

    fn follow(
        &self,
        hands: Hands,
        steps: &[Step],
        effort: &mut Effort,
    ) -> Result<Hands, DiceError> {
        steps.iter().try_fold(hands, |hands, step| {
            let mut after = Hands::new();
            for (hand, chance) in hands {
                for (hand, onward) in self.take(step, hand, effort)? {
                    *after.entry(hand).or_default() += chance * onward;
                }
            }
            Ok(after)
        })
    }

    /// What one step can make of one hand.
    fn take(
        &self,
        step: &Step,
        mut hand: Vec<i64>,
        effort: &mut Effort,
    ) -> Result<Hands, DiceError> {
        effort.spend(HAND)?;
        let (die, held) = (self.die, hand.len());
        let mut without = |end, count: usize| {
            match end {
                End::Lowest => drop(hand.drain(..count.min(held))),
                End::Highest => hand.truncate(held.saturating_sub(count)),
            }
            Ok(certain(std::mem::take(&mut hand)))
        };
        let (replaced, by): (usize, Hands) = match *step {
            Step::Drop(end, count) => return without(end, count as usize),
            Step::Keep(end, count) => {
                return without(end.other(), held.saturating_sub(count as usize));
            }
            _ if !hand.iter().any(|&face| step.throws_again(die, face)) => {
                return Ok(certain(hand));
            }
            _ => (
                hand.extract_if(.., |face| step.throws_again(die, *face)).count(),
                replacement(step, die)?,
            ),
        };
        (0..replaced).try_fold(certain(hand), |hands, _| joined(&hands, &by, effort))
    }
}

impl Step {
    fn compares(&self) -> bool {
        matches!(self, Self::Keep(..) | Self::Drop(..))
    }

    fn throws_again(&self, die: Die, face: i64) -> bool {
        match self {
            Self::Explode => face == *die.faces().end(),
            Self::RerollOnce(test) | Self::Reroll(test) => test.passes(face),
            Self::Keep(..) | Self::Drop(..) => false,
        }
    }
}

/// What stands in the end where a face was that is thrown again.
fn replacement(step: &Step, die: Die) -> Result<Hands, DiceError> {
    let last =
        fresh(die, |face| matches!(step, Step::RerollOnce(_)) || !step.throws_again(die, face));
    match step {
        _ if last.is_empty() => Err(DiceError::Endless),
        Step::Explode => {
            let again = 1.0 / die.faces().count() as f64;
            let reached = std::iter::successors(Some(1.0), |chance| Some(chance * again));
            let chains = reached.take_while(|chance| *chance > Spread::NEGLIGIBLE).zip(1..);
            let ends = |(reached, length): (f64, usize)| {
                last.iter().map(move |(end, chance)| {
                    (
                        [end.clone(), vec![*die.faces().end(); length]].concat(),
                        reached * (1.0 - again) * chance,
                    )
                })
            };
            Ok(chains.flat_map(ends).collect())
        }
        _ => Ok(last),
    }
}

fn certain(hand: Vec<i64>) -> Hands {
    [(hand, 1.0)].into()
}

/// One die, thrown until it shows an `allowed` face.
fn fresh(die: Die, allowed: impl Fn(i64) -> bool) -> Hands {
    let faces: Vec<i64> = die.faces().filter(|&face| allowed(face)).collect();
    faces.iter().map(|&face| (vec![face], 1.0 / faces.len() as f64)).collect()
}

fn joined(left: &Hands, right: &Hands, effort: &mut Effort) -> Result<Hands, DiceError> {
    let longest = left.keys().map(Vec::len).max().unwrap_or(0);
    effort.spend(left.len() * right.len() * (HAND + longest / 4))?;
    let mut hands = Hands::new();
    for ((a, p), (b, q)) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
        let mut hand = [&a[..], b].concat();
        hand.sort_unstable();
        *hands.entry(hand).or_default() += p * q;
    }
    Ok(hands)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_alike, enumerate};

    fn notation(text: &str) -> Notation {
        Notation::parse(&text.into(), &|_| Err(String::new())).unwrap()
    }

    #[test]
    fn the_odds_are_those_of_rolling_every_face() {
        for text in [
            "3d6+2",
            "3d6 a2",
            "3d6 d1 n5",
            "4d6kh3",
            "4d4dl1",
            "5d4kh4kl2",
            "4d4dh1dl1",
            "2d6kh9",
            "2d6dl5",
            "d20 dis",
            "4dF",
            "-d4*(d6-3)/2",
            "4d6>=5",
            "3d4ro1kh2",
            "3d4kh2ro1",
            "2d6rr1",
            "2d6!",
            "2d4!kh2",
            "3d4kl2!",
            "d4ro4!",
            "2d6!>=5",
            "2d4! a1",
            "d%/d3",
        ] {
            let notation = notation(text);
            let rolled = enumerate(1e-9, |dice| notation.roll(dice).unwrap()[0].total);
            assert_alike(&notation.spread().expect(text).iter().collect(), &rolled, 1e-6);
        }
    }

    #[test]
    fn what_has_no_exact_answer_within_reach_is_refused() {
        for (text, why) in [
            ("100d100", DiceError::TooInvolved),
            ("1000d10000", DiceError::TooInvolved),
            ("40d20dl1", DiceError::TooInvolved),
            ("d10000*d10000", DiceError::TooInvolved),
            ("9999999d6", DiceError::TooManyDice),
            ("d1!", DiceError::Endless),
            ("d6rr<7", DiceError::Endless),
            ("6/(d2-1)", DiceError::DivisionByZero),
        ] {
            let spread =
                Notation::parse(&text.into(), &|_| Err(String::new())).and_then(|it| it.spread());
            assert_eq!(spread.unwrap_err().to_string(), why.to_string(), "{text}");
        }
        assert!((notation("100d6").spread().unwrap().mean() - 350.0).abs() < 1e-9);
    }
}
