//! The syntax tree of a roll.

use super::{DiceError, Mods};
use crate::text::Typed;

#[derive(Clone, Debug, PartialEq)]
pub struct Notation {
    pub(super) repeats: u32,
    pub(super) expr: Expr,
    /// Each group of dice, in the order written.
    pub(super) groups: Vec<Group>,
    /// What applies to the total. Advantage is kept with its dice.
    pub(super) mods: Mods,
    /// The first `dN` that was read as Disadvantage.
    pub(super) disadvantage: Option<u32>,
    pub label: Option<Typed>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i64),
    Statistic { name: Typed, value: i64 },
    Dice(usize),
    Negative(Box<Expr>),
    Brackets(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub count: u32,
    pub die: Die,
    pub advantage: i32,
    pub steps: Vec<Step>,
    pub successes: Option<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Die {
    Sided(u32),
    Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Keep(End, u32),
    Drop(End, u32),
    Explode,
    RerollOnce(Test),
    Reroll(Test),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test(pub Comparison, pub i64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    AtLeast,
    AtMost,
    Above,
    Below,
    Equal,
}

impl Test {
    pub fn passes(self, face: i64) -> bool {
        match self.0 {
            Comparison::AtLeast => face >= self.1,
            Comparison::AtMost => face <= self.1,
            Comparison::Above => face > self.1,
            Comparison::Below => face < self.1,
            Comparison::Equal => face == self.1,
        }
    }
}

impl Die {
    pub fn faces(self) -> std::ops::RangeInclusive<i64> {
        match self {
            Self::Sided(sides) => 1..=sides.into(),
            Self::Fate => -1..=1,
        }
    }
}

impl Notation {
    /// Adds modifiers from outside the expression. Advantage goes to the first dice.
    pub fn modify(&mut self, mods: Mods) -> Result<(), DiceError> {
        if mods.advantage != 0 {
            let first = self.groups.first_mut().ok_or(DiceError::NoDice)?;
            first.advantage = first.advantage.saturating_add(mods.advantage);
        }
        self.mods = self.mods + Mods { advantage: 0, ..mods };
        Ok(())
    }

    /// Adds a named number to the total.
    pub fn add(&mut self, name: Typed, value: i64) {
        let statistic = Box::new(Expr::Statistic { name, value });
        self.expr = Expr::Binary(Box::new(self.expr.clone()), Operator::Add, statistic);
    }

    /// Limits net Advantage and Disadvantage, and says whether that changed anything.
    pub fn cap_advantage(&mut self, cap: i32) -> bool {
        let over = self.groups.iter().any(|group| !(-cap..=cap).contains(&group.advantage));
        for group in &mut self.groups {
            group.advantage = group.advantage.clamp(-cap, cap);
        }
        over
    }
}

impl Group {
    pub fn plain(count: u8, sides: u32, advantage: i8) -> Self {
        let (count, die, advantage) = (count.into(), Die::Sided(sides), advantage.into());
        Self { count, die, advantage, steps: Vec::new(), successes: None }
    }

    pub fn thrown(&self) -> u32 {
        self.count.saturating_add(self.advantage.unsigned_abs())
    }

    pub fn total(&self, kept: impl Iterator<Item = i64>) -> i64 {
        kept.map(|face| self.successes.map_or(face, |test| test.passes(face).into())).sum()
    }
}

impl End {
    pub fn other(self) -> Self {
        if self == Self::Highest { Self::Lowest } else { Self::Highest }
    }
}
