//! Syntax tree → result.

use super::pool::Budget;
use super::tree::{Expr, Notation, Operator};
use super::{Dice, DiceError, Pool};

/// One repeat of a roll.
#[derive(Debug)]
pub struct Rolled<'a> {
    pub(super) notation: &'a Notation,
    pub(super) pools: Vec<Pool>,
    pub total: i64,
}

impl Notation {
    pub fn roll(&self, dice: &mut dyn Dice) -> Result<Vec<Rolled<'_>>, DiceError> {
        let mut budget = Budget::new(dice);
        let once = |_| {
            let pools = self.groups.iter().map(|group| Pool::throw(group, &mut budget));
            let pools = pools.collect::<Result<Vec<_>, _>>()?;
            let total = self.mods.adjust(total(&self.expr, &pools)?);
            Ok(Rolled { notation: self, pools, total })
        };
        (0..self.repeats).map(once).collect()
    }
}

fn total(expr: &Expr, pools: &[Pool]) -> Result<i64, DiceError> {
    match expr {
        Expr::Number(value) | Expr::Statistic { value, .. } => Ok(*value),
        Expr::Dice(index) => Ok(pools[*index].total()),
        Expr::Brackets(inner) => total(inner, pools),
        Expr::Negative(inner) => Operator::Subtract.apply(0, total(inner, pools)?),
        Expr::Binary(left, operator, right) => {
            operator.apply(total(left, pools)?, total(right, pools)?)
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
