//! Syntax tree → result.

use super::notation::{Expr, Notation, Operator};
use super::pool::Budget;
use super::{Dice, DiceError, Pool};

/// One repeat of a roll.
#[derive(Debug)]
pub struct Rolled<'a> {
    pub(super) notation: &'a Notation,
    pub(super) pools: Vec<Pool>,
    pub total: i64,
}

impl Rolled<'_> {
    /// Each die that was thrown, with whether it was kept.
    pub fn faces(&self) -> Vec<(i64, bool)> {
        self.pools.iter().flat_map(|it| &it.faces).map(|it| (it.value, it.kept)).collect()
    }
}

impl Notation {
    pub fn roll(&self, dice: &mut dyn Dice) -> Result<Vec<Rolled<'_>>, DiceError> {
        let mut budget = Budget::new(dice);
        let each = self.each().flat_map(|it| std::iter::repeat_n(it, it.repeats()));
        each.map(|it| it.roll_once(&mut budget)).collect()
    }

    /// How many dice it throws when their faces come up in turn. Only explosions, rerolls and
    /// counts that are themselves rolled can make a real throw differ.
    pub fn usual_dice(&self) -> usize {
        let mut dice = InTurn { thrown: 0 };
        // One that fails has still thrown what it had by then.
        self.roll(&mut dice).ok();
        dice.thrown as usize
    }

    fn roll_once(&self, budget: &mut Budget) -> Result<Rolled<'_>, DiceError> {
        let mut pools = Vec::new();
        for group in &self.groups {
            let count = group
                .counted_by
                .as_ref()
                .map_or(Ok(group.count.into()), |it| self.total(it, &pools))?;
            pools.push(Pool::throw(&group.counting(count), budget)?);
            if let Some(mix) = self.mixes.iter().find(|it| it.groups.end == pools.len()) {
                mix.keeps.iter().for_each(|&step| Pool::keep(&mut pools[mix.groups.clone()], step));
            }
        }
        let total = self.mods.adjust(self.total(&self.expr, &pools)?);
        Ok(Rolled { notation: self, pools, total })
    }

    fn total(&self, expr: &Expr, pools: &[Pool]) -> Result<i64, DiceError> {
        let total = |expr| self.total(expr, pools);
        match expr {
            Expr::Number(value) => Ok(*value),
            Expr::Statistic { value, .. } => Ok(*value),
            Expr::Dice(index) => Ok(pools[*index].total()),
            Expr::Mix(index) => {
                Ok(pools[self.mixes[*index].groups.clone()].iter().map(Pool::total).sum())
            }
            Expr::Pick(end, values) => {
                values.iter().try_fold(end.other().of(i64::MIN, i64::MAX), |so_far, it| {
                    Ok(end.of(so_far, total(it)?))
                })
            }
            Expr::Brackets(inner) => total(inner),
            Expr::Negative(inner) => Operator::Subtract.apply(0, total(inner)?),
            Expr::Binary(left, operator, right) => operator.apply(total(left)?, total(right)?),
        }
    }
}

impl Operator {
    pub(super) fn apply(self, left: i64, right: i64) -> Result<i64, DiceError> {
        let checked = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide if right == 0 => return Err(DiceError::DivisionByZero),
            Self::Divide => divide_down(left, right),
        };
        checked.ok_or(DiceError::Overflow)
    }
}

fn divide_down(left: i64, right: i64) -> Option<i64> {
    let toward_zero = left.checked_div(right)?;
    Some(toward_zero - i64::from(left % right != 0 && (left < 0) != (right < 0)))
}

/// Dice whose faces come up in turn.
struct InTurn {
    thrown: u32,
}

impl Dice for InTurn {
    fn roll(&mut self, sides: u32) -> u32 {
        let face = self.thrown % sides.max(1) + 1;
        self.thrown += 1;
        face
    }
}
