//! Syntax tree → the exact chance of each total.

use std::collections::BTreeMap;

use super::notation::{Die, End, Expr, Group, Mix, Operator, Step};
use super::spread::Effort;
use super::{DiceError, MOST_DICE, Notation, Spread};

/// The chance of each set of kept faces, which are in rising order.
type Hands = BTreeMap<Vec<i64>, f64>;

/// A hand costs about this many totals to handle.
const HAND: usize = 8;

impl Notation {
    /// For one repeat.
    pub fn spread(&self) -> Result<Spread, DiceError> {
        if !self.others.is_empty() {
            return Err(DiceError::Several);
        }
        Ok(self.spread_of(&self.expr, &mut Effort::new())?.adjusted(0, self.mods))
    }

    fn spread_of_dice(&self, group: &Group, effort: &mut Effort) -> Result<Spread, DiceError> {
        let Some(count) = &group.counted_by else { return group.spread(effort) };
        let mut all = Spread::default();
        for (count, chance) in self.spread_of(count, effort)?.iter() {
            all.extend(
                group
                    .counting(count)
                    .spread(effort)?
                    .iter()
                    .map(|(total, onward)| (total, chance * onward)),
            );
        }
        Ok(all)
    }

    fn spread_of_a_mix(&self, mix: &Mix, effort: &mut Effort) -> Result<Spread, DiceError> {
        let (groups, mut hands) = (&self.groups[mix.groups.clone()], certain(Vec::new()));
        for group in groups {
            let counts = group
                .counted_by
                .as_ref()
                .map_or(Ok(Spread::certain(group.count.into())), |it| self.spread_of(it, effort))?;
            let mut theirs = Hands::new();
            for (count, chance) in counts.iter() {
                for (hand, onward) in group.counting(count).hands(effort)? {
                    *theirs.entry(hand).or_default() += chance * onward;
                }
            }
            hands = joined(&hands, &theirs, effort)?;
        }
        Ok(groups[0].totals(&groups[0].follow(hands, &mix.keeps, effort)?))
    }

    fn spread_of(&self, expr: &Expr, effort: &mut Effort) -> Result<Spread, DiceError> {
        let (left, operator, right) = match expr {
            Expr::Number(value) | Expr::Statistic { value, .. } => {
                return Ok(Spread::certain(*value));
            }
            Expr::Dice(index) => return self.spread_of_dice(&self.groups[*index], effort),
            Expr::Mix(index) => return self.spread_of_a_mix(&self.mixes[*index], effort),
            Expr::Pick(end, values) => {
                let start = Spread::certain(end.other().of(i64::MIN, i64::MAX));
                return values.iter().try_fold(start, |so_far, it| {
                    so_far.combine(&self.spread_of(it, effort)?, effort, |a, b| Ok(end.of(a, b)))
                });
            }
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
    /// What one die comes to for as long as each goes its own way, and the steps that compare them.
    fn one_die(&self, effort: &mut Effort) -> Result<(Hands, Vec<Step>), DiceError> {
        if self.thrown() > MOST_DICE {
            return Err(DiceError::TooManyDice);
        }
        // A hand does not say which of its faces have exploded already.
        if self.steps.iter().filter(|step| matches!(step, Step::Explode | Step::Compound)).count()
            > 1
        {
            return Err(DiceError::TooInvolved);
        }
        let best = if self.advantage > 0 { End::Highest } else { End::Lowest };
        let advantage = (self.advantage != 0).then_some(Step::Keep(best, self.count));
        let steps: Vec<Step> = advantage.into_iter().chain(self.steps.iter().cloned()).collect();

        let (alone, together) =
            steps.split_at(steps.iter().take_while(|step| !step.compares()).count());
        Ok((self.follow(fresh(self.die, |_| true), alone, effort)?, together.to_vec()))
    }

    fn spread(&self, effort: &mut Effort) -> Result<Spread, DiceError> {
        if self.advantage != 0 || self.steps.iter().any(Step::compares) {
            return Ok(self.totals(&self.hands(effort)?));
        }
        effort.spend(self.die.faces().count())?;
        let one = self.totals(&self.one_die(effort)?.0);
        let add = |sum: Spread, _| sum.combine(&one, effort, |a, b| Operator::Add.apply(a, b));
        (0..self.thrown()).try_fold(Spread::certain(0), add)
    }

    fn hands(&self, effort: &mut Effort) -> Result<Hands, DiceError> {
        let ((one, together), mut hands) = (self.one_die(effort)?, certain(Vec::new()));
        for _ in 0..self.thrown() {
            hands = joined(&hands, &one, effort)?;
            // What would not be kept of some of the dice will not be kept of them all.
            if let Some(Step::Keep(..)) = together.first() {
                hands = self.follow(hands, &together[..1], effort)?;
            }
        }
        self.follow(hands, &together, effort)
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
        let (replaced, by): (usize, Hands) = match *step {
            Step::Drop(..) | Step::Keep(..) => {
                match step.drops(held) {
                    (End::Lowest, count) => drop(hand.drain(..count)),
                    (End::Highest, count) => hand.truncate(held - count),
                }
                return Ok(certain(hand));
            }
            Step::Limit(end, bound) => {
                return Ok(certain(
                    hand.into_iter().map(|face| end.other().of(face, bound)).collect(),
                ));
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
    fn throws_again(&self, die: Die, face: i64) -> bool {
        match self {
            Self::Explode | Self::Compound => face == *die.faces().end(),
            Self::RerollOnce(test) | Self::Reroll(test) => test.passes(face),
            Self::Keep(..) | Self::Drop(..) | Self::Limit(..) => false,
        }
    }
}

/// What stands in the end where a face was that is thrown again.
fn replacement(step: &Step, die: Die) -> Result<Hands, DiceError> {
    let last =
        fresh(die, |face| matches!(step, Step::RerollOnce(_)) || !step.throws_again(die, face));
    match step {
        _ if last.is_empty() => Err(DiceError::Endless),
        Step::Compound => {
            let mut sums = Hands::new();
            for (chain, chance) in replacement(&Step::Explode, die)? {
                *sums.entry(vec![chain.iter().sum()]).or_default() += chance;
            }
            Ok(sums)
        }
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
        Notation::plain(text).unwrap()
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
            "(4-1)d4",
            "(d4-2)d6kh1",
            "{2d4, d6}kh2",
            "{d4, 2d4kl1, (1+1)d4}dl1>=3",
            "2d4!!kh1",
            "2d4!!>=5",
            "3d4min2",
            "2d6max4ro4",
            "max(d4, d6-1, 2)",
            "min(2d4, 5)",
            "d6-3 min 1",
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
            ("d6; d8", DiceError::Several),
            ("d6rr<7", DiceError::Endless),
            ("6/(d2-1)", DiceError::DivisionByZero),
        ] {
            let spread = Notation::plain(text).and_then(|it| it.spread());
            assert_eq!(spread.unwrap_err().to_string(), why.to_string(), "{text}");
        }
        assert!((notation("100d6").spread().unwrap().mean() - 350.0).abs() < 1e-9);
    }
}
