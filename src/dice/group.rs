//! A group of like dice as it is written, with all that is to be done to them.

use std::ops::RangeInclusive;

use super::notation::Expression;

/// `4d6ro1kh3 a1`, or `(Level)d10>=8`. Once it is thrown, it is a `DicePool`.
#[derive(Clone, Debug, PartialEq)]
pub struct DiceGroup {
    /// 0 while `counted_by` has yet to be worked out.
    pub count: u32,
    /// The bracket that gives the count, as in `(Level)d6`.
    pub counted_by: Option<Expression>,
    pub die: Die,
    /// So many more dice are thrown and then dropped, before any operation. Below 0, it is
    /// Disadvantage.
    pub advantage: i32,
    pub operations: Vec<DiceOperation>,
    /// With this, the total is the number of dice that pass.
    pub success_test: Option<FaceTest>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Die {
    Sided(u32),
    /// It shows −1, 0 or 1.
    Fate,
}

/// Something that is done to a group's dice once they have been thrown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiceOperation {
    Select(DiceSelection),
    /// A die that shows its highest face adds another die.
    Explode,
    /// A die explodes, and what follows is added to that same die.
    Compound,
    Clamp(Clamp),
    RerollOnce(FaceTest),
    /// A die is thrown again for as long as it passes the test.
    Reroll(FaceTest),
}

/// Keeps or drops so many dice at one end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiceSelection {
    Keep(End, u32),
    Drop(End, u32),
}

/// One end of some numbers that are in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Highest,
    Lowest,
}

/// The least or the most that a die, or a total, counts for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clamp {
    Min(i64),
    Max(i64),
}

/// `>=8`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceTest {
    pub relation: FaceRelation,
    pub target: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaceRelation {
    AtLeast,
    AtMost,
    Above,
    Below,
    Equal,
}

impl DiceGroup {
    pub fn new(count: u32, die: Die) -> Self {
        Self {
            count,
            counted_by: None,
            die,
            advantage: 0,
            operations: Vec::new(),
            success_test: None,
        }
    }

    /// Ordinary dice, with nothing but Advantage or Disadvantage.
    pub fn plain(count: u8, sides: u32, advantage: i8) -> Self {
        Self { advantage: advantage.into(), ..Self::new(count.into(), Die::Sided(sides)) }
    }

    /// The same group with the count that its bracket came to. Below 0, that is no dice.
    pub fn with_count(&self, count: i64) -> Self {
        Self { count: count.clamp(0, u32::MAX.into()) as u32, ..self.clone() }
    }

    pub fn add_advantage(&mut self, steps: i32) {
        self.advantage = self.advantage.saturating_add(steps);
    }

    /// The end from which the extra dice of Advantage or Disadvantage are dropped.
    pub fn end_dropped_for_advantage(&self) -> End {
        if self.advantage > 0 { End::Lowest } else { End::Highest }
    }

    /// Before any is rerolled or explodes.
    pub fn dice_thrown(&self) -> u32 {
        self.count.saturating_add(self.advantage.unsigned_abs())
    }

    /// Whether it counts successes by a test that none of its dice could pass.
    pub fn can_never_succeed(&self) -> bool {
        let Some(test) = self.success_test else { return false };
        let can_show_other_numbers = self.operations.iter().any(|operation| {
            matches!(operation, DiceOperation::Compound | DiceOperation::Clamp(_))
        });
        !can_show_other_numbers && !self.die.faces().any(|face| test.passes(face))
    }

    pub fn total(&self, kept_faces: impl Iterator<Item = i64>) -> i64 {
        match self.success_test {
            Some(test) => kept_faces.filter(|&face| test.passes(face)).count() as i64,
            None => kept_faces.sum(),
        }
    }
}

impl Die {
    pub fn faces(self) -> RangeInclusive<i64> {
        match self {
            Self::Sided(sides) => 1..=sides.into(),
            Self::Fate => -1..=1,
        }
    }

    pub fn highest_face(self) -> i64 {
        *self.faces().end()
    }
}

impl DiceSelection {
    pub fn dropped_end(self) -> End {
        match self {
            Self::Keep(end, _) => end.opposite(),
            Self::Drop(end, _) => end,
        }
    }

    /// How many dice are dropped, out of `held`.
    pub fn dropped_count(self, held: usize) -> usize {
        match self {
            Self::Keep(_, count) => held.saturating_sub(count as usize),
            Self::Drop(_, count) => held.min(count as usize),
        }
    }
}

impl End {
    /// Whichever of two numbers lies further toward this end.
    pub fn pick(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Highest => left.max(right),
            Self::Lowest => left.min(right),
        }
    }

    /// Any other number is picked over this one, so picking among several starts from it.
    pub fn worst_pick(self) -> i64 {
        match self {
            Self::Highest => i64::MIN,
            Self::Lowest => i64::MAX,
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Highest => Self::Lowest,
            Self::Lowest => Self::Highest,
        }
    }
}

impl Clamp {
    pub fn apply(self, face: i64) -> i64 {
        match self {
            Self::Min(least) => face.max(least),
            Self::Max(most) => face.min(most),
        }
    }
}

impl FaceTest {
    pub fn passes(self, face: i64) -> bool {
        match self.relation {
            FaceRelation::AtLeast => face >= self.target,
            FaceRelation::AtMost => face <= self.target,
            FaceRelation::Above => face > self.target,
            FaceRelation::Below => face < self.target,
            FaceRelation::Equal => face == self.target,
        }
    }
}
