//! Rolls a notation: throws its dice in the order written, and works out the total.

use super::notation::{Expression, Notation, Operator};
use super::pool::{DiceBudget, DicePool};
use super::source::CyclingDice;
use super::{Dice, DiceError};

/// One repeat of one roll.
#[derive(Debug)]
pub struct RolledNotation<'a> {
    pub(super) notation: &'a Notation,
    /// One for each of the notation's groups.
    pub(super) pools: Vec<DicePool>,
    pub total: i64,
}

/// What a die that was thrown counts for.
pub struct RolledFace {
    pub value: i64,
    pub is_kept: bool,
}

impl RolledNotation<'_> {
    pub fn faces(&self) -> Vec<RolledFace> {
        let dice = self.pools.iter().flat_map(|pool| &pool.dice);
        dice.map(|die| RolledFace { value: die.value, is_kept: die.is_kept }).collect()
    }
}

impl Notation {
    /// Gives a result for each repeat of each roll, so there is at least one.
    pub fn roll(&self, dice: &mut dyn Dice) -> Result<Vec<RolledNotation<'_>>, DiceError> {
        let mut budget = DiceBudget::new(dice);
        let mut results = Vec::new();
        for roll in self.rolls() {
            for _ in 0..roll.repeats {
                results.push(roll.roll_once(&mut budget)?);
            }
        }
        Ok(results)
    }

    /// How many dice it throws when their faces come up in turn. Only explosions, rerolls and
    /// counts that are themselves rolled can make a real throw differ.
    pub fn usual_dice(&self) -> usize {
        let mut dice = CyclingDice::default();
        // If the roll fails, the dice that it had thrown by then still count.
        self.roll(&mut dice).ok();
        dice.thrown as usize
    }

    fn roll_once(&self, budget: &mut DiceBudget) -> Result<RolledNotation<'_>, DiceError> {
        let mut pools = Vec::new();
        for group in &self.groups {
            let count = match &group.counted_by {
                Some(bracket) => self.value_of(bracket, &pools)?,
                None => group.count.into(),
            };
            pools.push(DicePool::throw(&group.with_count(count), budget)?);

            // A mix is settled as soon as its last group is thrown, since it may give a later
            // count.
            if let Some(mix) = self.mixes.iter().find(|mix| mix.groups.end == pools.len()) {
                for &selection in &mix.selections {
                    DicePool::select_among(&mut pools[mix.groups.clone()], selection);
                }
            }
        }

        let total = self.mods.adjust(self.value_of(&self.expression, &pools)?);
        Ok(RolledNotation { notation: self, pools, total })
    }

    /// All the dice in `expression` must be among `pools`.
    pub(super) fn value_of(
        &self,
        expression: &Expression,
        pools: &[DicePool],
    ) -> Result<i64, DiceError> {
        match expression {
            Expression::Number(value) | Expression::Statistic { value, .. } => Ok(*value),
            Expression::Dice(index) => Ok(pools[*index].total()),
            Expression::Mix(index) => {
                let mixed = &pools[self.mixes[*index].groups.clone()];
                Ok(mixed.iter().map(DicePool::total).sum())
            }
            Expression::Pick(end, choices) => {
                let mut picked = end.worst_pick();
                for choice in choices {
                    picked = end.pick(picked, self.value_of(choice, pools)?);
                }
                Ok(picked)
            }
            Expression::Brackets(inner) => self.value_of(inner, pools),
            Expression::Negative(inner) => {
                Operator::Subtract.apply(0, self.value_of(inner, pools)?)
            }
            Expression::Binary(left, operator, right) => {
                operator.apply(self.value_of(left, pools)?, self.value_of(right, pools)?)
            }
        }
    }
}
