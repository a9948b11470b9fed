//! The exact chance of each total of a notation.
//!
//! Dice that go their own ways are added up one at a time, as spreads. Dice that are kept or
//! dropped among one another are followed as [`Hands`], which costs far more. [`Effort`] bounds
//! both.

use super::group::{DiceGroup, DiceOperation, DiceSelection};
use super::hands::Hands;
use super::notation::{Expression, Mix, Operator};
use super::spread::Effort;
use super::{DiceError, MOST_DICE, Notation, Spread};

impl Notation {
    /// For one repeat.
    pub fn spread(&self) -> Result<Spread, DiceError> {
        if !self.later_rolls.is_empty() {
            return Err(DiceError::Several);
        }
        let spread = self.spread_of(&self.expression, &mut Effort::new())?;
        Ok(spread.adjusted(0, self.mods))
    }

    fn spread_of(&self, expression: &Expression, effort: &mut Effort) -> Result<Spread, DiceError> {
        match expression {
            Expression::Number(value) | Expression::Statistic { value, .. } => {
                Ok(Spread::certain(*value))
            }
            Expression::Dice(index) => self.spread_of_group(&self.groups[*index], effort),
            Expression::Mix(index) => self.spread_of_mix(&self.mixes[*index], effort),
            Expression::Pick(end, choices) => {
                let mut picked = Spread::certain(end.worst_pick());
                for choice in choices {
                    let choice = self.spread_of(choice, effort)?;
                    picked = picked.combine(&choice, effort, |a, b| Ok(end.pick(a, b)))?;
                }
                Ok(picked)
            }
            Expression::Brackets(inner) => self.spread_of(inner, effort),
            Expression::Negative(inner) => {
                let inner = self.spread_of(inner, effort)?;
                Spread::certain(0).combine(&inner, effort, |a, b| Operator::Subtract.apply(a, b))
            }
            Expression::Binary(left, operator, right) => {
                let left = self.spread_of(left, effort)?;
                let right = self.spread_of(right, effort)?;
                left.combine(&right, effort, |a, b| operator.apply(a, b))
            }
        }
    }

    fn spread_of_group(&self, group: &DiceGroup, effort: &mut Effort) -> Result<Spread, DiceError> {
        let mut spread = Spread::default();
        for (count, chance_of_count) in self.spread_of_count(group, effort)?.iter() {
            for (total, chance) in group.with_count(count).spread(effort)?.iter() {
                spread.add_chance(total, chance_of_count * chance);
            }
        }
        Ok(spread)
    }

    fn spread_of_mix(&self, mix: &Mix, effort: &mut Effort) -> Result<Spread, DiceError> {
        let groups = &self.groups[mix.groups.clone()];
        let mut mixed = Hands::of_no_dice();
        for group in groups {
            let mut hands = Hands::default();
            for (count, chance_of_count) in self.spread_of_count(group, effort)?.iter() {
                hands.add_case(group.with_count(count).hands(effort)?, chance_of_count);
            }
            mixed = mixed.joined(&hands, effort)?;
        }

        // Any group can stand for them all: they share one test of success, and a selection throws
        // no die.
        let first = &groups[0];
        let selections: Vec<_> =
            mix.selections.iter().copied().map(DiceOperation::Select).collect();
        Ok(mixed.after(&selections, first.die, effort)?.totals(first))
    }

    /// How many dice a group has, which may itself be rolled.
    fn spread_of_count(&self, group: &DiceGroup, effort: &mut Effort) -> Result<Spread, DiceError> {
        match &group.counted_by {
            Some(bracket) => self.spread_of(bracket, effort),
            None => Ok(Spread::certain(group.count.into())),
        }
    }
}

impl Spread {
    /// The totals of [`DicePool::plain`](super::pool::DicePool::plain).
    pub fn plain(count: u8, sides: u32, advantage: i8) -> Result<Self, DiceError> {
        DiceGroup::plain(count, sides, advantage).spread(&mut Effort::new())
    }
}

impl DiceGroup {
    fn spread(&self, effort: &mut Effort) -> Result<Spread, DiceError> {
        if self.operations_with_advantage().iter().any(is_a_selection) {
            return Ok(self.hands(effort)?.totals(self));
        }

        effort.spend(self.die.faces().count())?;
        let one_die = self.one_die_after(&self.operations, effort)?.totals(self);
        let mut sum = Spread::certain(0);
        for _ in 0..self.dice_thrown() {
            sum = sum.combine(&one_die, effort, |a, b| Operator::Add.apply(a, b))?;
        }
        Ok(sum)
    }

    fn hands(&self, effort: &mut Effort) -> Result<Hands, DiceError> {
        // Until the first selection, each die goes its own way.
        let operations = self.operations_with_advantage();
        let first_selection =
            operations.iter().position(is_a_selection).unwrap_or(operations.len());
        let (on_each_die, on_all_dice) = operations.split_at(first_selection);
        let one_die = self.one_die_after(on_each_die, effort)?;

        let mut hands = Hands::of_no_dice();
        for _ in 0..self.dice_thrown() {
            hands = hands.joined(&one_die, effort)?;
            // A die that is not kept among some of the dice will not be kept among them all.
            // Dropping it at once leaves far fewer hands.
            if let Some(&keep @ DiceOperation::Select(DiceSelection::Keep(..))) =
                on_all_dice.first()
            {
                hands = hands.after(&[keep], self.die, effort)?;
            }
        }
        hands.after(on_all_dice, self.die, effort)
    }

    /// Advantage comes first, as the keeping of the best dice.
    fn operations_with_advantage(&self) -> Vec<DiceOperation> {
        let mut operations = self.operations.clone();
        if self.advantage != 0 {
            let kept_end = self.end_dropped_for_advantage().opposite();
            operations.insert(0, DiceOperation::Select(DiceSelection::Keep(kept_end, self.count)));
        }
        operations
    }

    /// The odds of every group start here, so this also refuses a group whose odds are out of
    /// reach.
    fn one_die_after(
        &self,
        operations: &[DiceOperation],
        effort: &mut Effort,
    ) -> Result<Hands, DiceError> {
        if self.dice_thrown() > MOST_DICE {
            return Err(DiceError::TooManyDice);
        }
        // A hand does not say which of its faces have exploded already.
        if self.operations.iter().filter(|operation| is_an_explosion(operation)).count() > 1 {
            return Err(DiceError::TooInvolved);
        }
        Hands::of_one_die(self.die).after(operations, self.die, effort)
    }
}

fn is_a_selection(operation: &DiceOperation) -> bool {
    matches!(operation, DiceOperation::Select(_))
}

fn is_an_explosion(operation: &DiceOperation) -> bool {
    matches!(operation, DiceOperation::Explode | DiceOperation::Compound)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_alike, exact_chances};

    fn notation(text: &str) -> Notation {
        Notation::parse_without_statistics(text).unwrap()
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
            let rolled = exact_chances(1e-9, |dice| notation.roll(dice).unwrap()[0].total);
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
            let spread =
                Notation::parse_without_statistics(text).and_then(|notation| notation.spread());
            assert_eq!(spread.unwrap_err().to_string(), why.to_string(), "{text}");
        }
        assert!((notation("100d6").spread().unwrap().mean() - 350.0).abs() < 1e-9);
    }
}
