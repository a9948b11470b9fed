//! The syntax tree of a roll.

use std::ops::Range;

use super::{DiceError, Doubt, Mods};
use crate::text::Typed;

#[derive(Clone, Debug, PartialEq)]
pub struct Notation {
    pub(super) repeats: u32,
    pub(super) expr: Expr,
    /// Each group of dice, in the order written.
    pub(super) groups: Vec<Group>,
    /// What applies to the total. Advantage is kept with its dice.
    pub(super) mods: Mods,
    pub(super) mixes: Vec<Mix>,
    /// The rolls after a `;`. Whatever is added from outside is for the first alone.
    pub(super) others: Vec<Self>,
    pub doubts: Vec<Doubt>,
    pub label: Option<Typed>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i64),
    Statistic {
        name: Typed,
        value: i64,
    },
    Dice(usize),
    Mix(usize),
    /// `max(…)` or `min(…)`
    Pick(End, Vec<Expr>),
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
pub struct Mix {
    pub groups: Range<usize>,
    pub keeps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub count: u32,
    /// The bracket that gives its count.
    pub counted_by: Option<Expr>,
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
    /// It explodes, and what follows is added to the same die.
    Compound,
    /// No die counts for more, or for less, than this.
    Limit(End, i64),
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
    pub(super) fn each(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.others)
    }

    pub fn has_dice(&self) -> bool {
        !self.groups.is_empty()
    }

    /// How many of its results are the first roll's.
    pub fn repeats(&self) -> usize {
        self.repeats as usize
    }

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
        let mut was_over = false;
        for group in
            self.groups.iter_mut().chain(self.others.iter_mut().flat_map(|it| &mut it.groups))
        {
            was_over |= !(-cap..=cap).contains(&group.advantage);
            group.advantage = group.advantage.clamp(-cap, cap);
        }
        was_over
    }
}

impl Group {
    pub fn plain(count: u8, sides: u32, advantage: i8) -> Self {
        let (count, die, advantage) = (count.into(), Die::Sided(sides), advantage.into());
        Self { count, counted_by: None, die, advantage, steps: Vec::new(), successes: None }
    }

    /// With what its bracket came to. Below 0, that is no dice.
    pub fn counting(&self, count: i64) -> Self {
        Self { count: count.clamp(0, u32::MAX.into()) as u32, ..self.clone() }
    }

    pub fn can_succeed(&self) -> bool {
        let changes_faces =
            self.steps.iter().any(|it| matches!(it, Step::Compound | Step::Limit(..)));
        self.successes
            .is_none_or(|test| changes_faces || self.die.faces().any(|face| test.passes(face)))
    }

    pub fn thrown(&self) -> u32 {
        self.count.saturating_add(self.advantage.unsigned_abs())
    }

    pub fn total(&self, kept: impl Iterator<Item = i64>) -> i64 {
        kept.map(|face| self.successes.map_or(face, |test| test.passes(face).into())).sum()
    }
}

impl End {
    /// Whichever of two lies further toward it.
    pub fn of(self, a: i64, b: i64) -> i64 {
        if self == Self::Highest { a.max(b) } else { a.min(b) }
    }

    pub fn other(self) -> Self {
        if self == Self::Highest { Self::Lowest } else { Self::Highest }
    }
}

impl Step {
    pub fn compares(&self) -> bool {
        matches!(self, Self::Keep(..) | Self::Drop(..))
    }

    /// How many of `held` dice it drops, and from which end.
    pub fn drops(self, held: usize) -> (End, usize) {
        match self {
            Self::Drop(end, count) => (end, held.min(count as usize)),
            Self::Keep(end, count) => (end.other(), held.saturating_sub(count as usize)),
            _ => (End::Lowest, 0),
        }
    }
}
