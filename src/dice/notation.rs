//! The syntax tree of a roll.

use std::ops::Range;

use super::group::{DiceGroup, DiceOperation, DiceSelection, End};
use super::{DiceError, Doubt, Mods};
use crate::text::Typed;

/// A roll that has been read, such as `2x 4d6kh3 + Brawn b1; d20 # Attack`.
///
/// The dice are listed apart from the arithmetic, which refers to them by index. So they are thrown
/// in the order written, and a modifier can reach them without a walk of the tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Notation {
    pub(super) repeats: u32,
    pub(super) expression: Expression,
    /// In the order written. The dice that give a group's count come before that group.
    pub(super) groups: Vec<DiceGroup>,
    pub(super) mixes: Vec<Mix>,
    /// The modifiers of the total. Advantage is kept with its dice instead.
    pub(super) mods: Mods,
    /// The rolls after a `;`. Whatever is added from outside goes to the first roll alone.
    pub(super) later_rolls: Vec<Self>,
    pub doubts: Vec<Doubt>,
    pub label: Option<Typed>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(i64),
    Statistic {
        name: Typed,
        value: i64,
    },
    /// An index into the notation's `groups`.
    Dice(usize),
    /// An index into the notation's `mixes`.
    Mix(usize),
    /// `max(…)` or `min(…)`
    Pick(End, Vec<Expression>),
    Negative(Box<Expression>),
    Brackets(Box<Expression>),
    Binary(Box<Expression>, Operator, Box<Expression>),
}

/// Groups of dice in braces, which are kept or dropped among one another: `{2d6, 2d8}kh2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    /// Indices into the notation's `groups`. There is at least one.
    pub groups: Range<usize>,
    pub selections: Vec<DiceSelection>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Notation {
    /// The first roll, and then those after a `;`.
    pub(super) fn rolls(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.later_rolls)
    }

    pub fn has_dice(&self) -> bool {
        !self.groups.is_empty()
    }

    /// Whether it is one group with a fixed number of dice, so that their order cannot matter.
    pub fn is_one_hand(&self) -> bool {
        let [group] = self.groups.as_slice() else { return false };
        let throws_no_more = |operation: &DiceOperation| {
            matches!(operation, DiceOperation::Select(_) | DiceOperation::Clamp(_))
        };
        self.repeats == 1
            && self.later_rolls.is_empty()
            && group.operations.iter().all(throws_no_more)
    }

    /// How many times the first roll is made.
    pub fn repeats(&self) -> usize {
        self.repeats as usize
    }

    /// Adds modifiers from outside the expression. Advantage goes to the first dice.
    pub fn modify(&mut self, mods: Mods) -> Result<(), DiceError> {
        if mods.advantage != 0 {
            self.groups.first_mut().ok_or(DiceError::NoDice)?.add_advantage(mods.advantage);
        }
        self.mods = self.mods + Mods { advantage: 0, ..mods };
        Ok(())
    }

    /// Adds a named number to the total.
    pub fn add_statistic(&mut self, name: Typed, value: i64) {
        let statistic = Expression::Statistic { name, value };
        self.expression = Expression::binary(self.expression.clone(), Operator::Add, statistic);
    }

    /// Limits net Advantage and Disadvantage, and says whether that changed anything.
    pub fn cap_advantage(&mut self, cap: i32) -> bool {
        let later_groups = self.later_rolls.iter_mut().flat_map(|roll| &mut roll.groups);
        let mut was_over = false;
        for group in self.groups.iter_mut().chain(later_groups) {
            let capped = group.advantage.clamp(-cap, cap);
            was_over |= capped != group.advantage;
            group.advantage = capped;
        }
        was_over
    }
}

impl Expression {
    pub fn binary(left: Self, operator: Operator, right: Self) -> Self {
        Self::Binary(Box::new(left), operator, Box::new(right))
    }

    pub fn has_dice(&self) -> bool {
        match self {
            Self::Number(_) | Self::Statistic { .. } => false,
            Self::Dice(_) | Self::Mix(_) => true,
            Self::Pick(_, choices) => choices.iter().any(Self::has_dice),
            Self::Negative(inner) | Self::Brackets(inner) => inner.has_dice(),
            Self::Binary(left, _, right) => left.has_dice() || right.has_dice(),
        }
    }

    pub fn without_brackets(&self) -> &Self {
        match self {
            Self::Brackets(inner) => inner.without_brackets(),
            _ => self,
        }
    }
}

impl Operator {
    pub fn apply(self, left: i64, right: i64) -> Result<i64, DiceError> {
        let result = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide if right == 0 => return Err(DiceError::DivisionByZero),
            Self::Divide => divide_rounding_down(left, right),
        };
        result.ok_or(DiceError::Overflow)
    }
}

fn divide_rounding_down(dividend: i64, divisor: i64) -> Option<i64> {
    let toward_zero = dividend.checked_div(divisor)?;
    let is_negative = (dividend < 0) != (divisor < 0);
    let is_exact = dividend % divisor == 0;
    Some(if is_negative && !is_exact { toward_zero - 1 } else { toward_zero })
}
