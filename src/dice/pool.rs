//! One group of dice, thrown. Dropped dice stay in it.

use super::notation::{Die, End, Group, Step, Test};
use super::{Dice, DiceError, MOST_DICE};

#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    pub(super) group: Group,
    pub(super) faces: Vec<Face>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Face {
    pub value: i64,
    pub kept: bool,
    pub exploded: bool,
    /// What the die showed, if it counts for something else.
    pub shown: Option<i64>,
    /// How many highest faces have been compounded into it.
    pub compounded: u32,
}

/// Every die of a roll comes through here, which halts every loop.
pub(super) struct Budget<'a> {
    dice: &'a mut dyn Dice,
    left: u32,
}

impl<'a> Budget<'a> {
    pub fn new(dice: &'a mut dyn Dice) -> Self {
        Self { dice, left: MOST_DICE }
    }

    fn throw(&mut self, die: Die) -> Result<Face, DiceError> {
        self.left = self.left.checked_sub(1).ok_or(DiceError::TooManyDice)?;
        Ok(Face::throw(die, self.dice))
    }
}

impl Face {
    fn throw(die: Die, dice: &mut dyn Dice) -> Self {
        let value = match die {
            Die::Sided(sides) => dice.roll(sides).into(),
            Die::Fate => i64::from(dice.roll(3)) - 2,
        };
        Self { value, kept: true, exploded: false, shown: None, compounded: 0 }
    }
}

impl Pool {
    /// Plain dice, with one more thrown and dropped for each step of Advantage or Disadvantage.
    pub fn plain(count: u8, sides: u32, advantage: i8, dice: &mut dyn Dice) -> Self {
        let group = Group::plain(count, sides, advantage);
        let faces = (0..group.thrown()).map(|_| Face::throw(group.die, dice)).collect();
        Self::with_advantage(group, faces)
    }

    pub(super) fn throw(group: &Group, budget: &mut Budget<'_>) -> Result<Self, DiceError> {
        let faces = (0..group.thrown()).map(|_| budget.throw(group.die));
        let mut pool = Self::with_advantage(group.clone(), faces.collect::<Result<_, _>>()?);
        for step in &group.steps {
            match *step {
                Step::Drop(..) | Step::Keep(..) => {
                    Self::keep(std::slice::from_mut(&mut pool), *step)
                }
                Step::Explode => pool.explode(false, budget)?,
                Step::Compound => pool.explode(true, budget)?,
                Step::Limit(end, bound) => {
                    for face in pool
                        .faces
                        .iter_mut()
                        .filter(|it| it.kept && end.of(it.value, bound) != bound)
                    {
                        face.shown.get_or_insert(std::mem::replace(&mut face.value, bound));
                    }
                }
                Step::RerollOnce(test) => pool.reroll(test, false, budget)?,
                Step::Reroll(test) => pool.reroll(test, true, budget)?,
            }
        }
        Ok(pool)
    }

    pub fn total(&self) -> i64 {
        self.group.total(self.kept())
    }

    fn with_advantage(group: Group, faces: Vec<Face>) -> Self {
        let end = if group.advantage > 0 { End::Lowest } else { End::Highest };
        let extra = group.advantage.unsigned_abs();
        let mut pool = Self { group, faces };
        Self::keep(std::slice::from_mut(&mut pool), Step::Drop(end, extra));
        pool
    }

    fn kept(&self) -> impl Iterator<Item = i64> {
        self.faces.iter().filter(|face| face.kept).map(|face| face.value)
    }

    /// Keeps or drops among all the dice of these pools.
    pub(super) fn keep(pools: &mut [Self], step: Step) {
        let mut kept = Vec::from_iter(
            pools.iter_mut().flat_map(|it| &mut it.faces).filter(|it| it.kept).rev(),
        );
        let (end, count) = step.drops(kept.len());
        kept.sort_by_key(|face| if end == End::Lowest { face.value } else { -face.value });
        kept.into_iter().take(count).for_each(|face| face.kept = false);
    }

    fn explode(&mut self, compounds: bool, budget: &mut Budget<'_>) -> Result<(), DiceError> {
        let (lowest, highest) = self.group.die.faces().into_inner();
        if lowest == highest {
            return Err(DiceError::Endless);
        }
        for mut face in std::mem::take(&mut self.faces) {
            let mut compounded = 0;
            while face.kept && !face.exploded && face.value == highest {
                match compounds {
                    true => compounded += 1,
                    false => self.faces.push(Face { exploded: true, ..face }),
                }
                face = budget.throw(self.group.die)?;
            }
            if compounded > 0 {
                face = Face {
                    value: face.value + highest * i64::from(compounded),
                    shown: Some(face.value),
                    exploded: true,
                    compounded,
                    ..face
                };
            }
            self.faces.push(face);
        }
        Ok(())
    }

    fn reroll(
        &mut self,
        test: Test,
        again: bool,
        budget: &mut Budget<'_>,
    ) -> Result<(), DiceError> {
        if again && self.group.die.faces().all(|face| test.passes(face)) {
            return Err(DiceError::Endless);
        }
        for mut face in std::mem::take(&mut self.faces) {
            while face.kept && test.passes(face.value) {
                self.faces.push(Face { kept: false, ..face });
                face = budget.throw(self.group.die)?;
                if !again {
                    break;
                }
            }
            self.faces.push(face);
        }
        Ok(())
    }
}
