//! One group of dice, thrown. Dropped dice stay in it, so that the working can show them.

use super::group::{Clamp, DiceGroup, DiceOperation, DiceSelection, Die, End, FaceTest};
use super::{Dice, DiceError, MOST_DICE};

#[derive(Clone, Debug, PartialEq)]
pub struct DicePool {
    pub(super) group: DiceGroup,
    /// A reroll or an explosion comes straight after the die that caused it.
    pub(super) dice: Vec<ThrownDie>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ThrownDie {
    /// What it counts for.
    pub value: i64,
    pub is_kept: bool,
    pub has_exploded: bool,
    /// The face that it showed last, if it counts for something else.
    pub face_shown: Option<i64>,
    /// How many highest faces have been compounded into it.
    pub times_compounded: u32,
}

/// Every die of a roll is thrown through this, which ends any run of rerolls or explosions.
pub(super) struct DiceBudget<'a> {
    source: &'a mut dyn Dice,
    dice_left: u32,
}

impl DicePool {
    /// Plain dice, with one more thrown and dropped for each step of Advantage or Disadvantage.
    pub fn plain(count: u8, sides: u32, advantage: i8, source: &mut dyn Dice) -> Self {
        let group = DiceGroup::plain(count, sides, advantage);
        let dice = (0..group.dice_thrown()).map(|_| ThrownDie::throw(group.die, source)).collect();
        Self::after_advantage(group, dice)
    }

    pub(super) fn throw(group: &DiceGroup, budget: &mut DiceBudget<'_>) -> Result<Self, DiceError> {
        let mut dice = Vec::new();
        for _ in 0..group.dice_thrown() {
            dice.push(budget.throw(group.die)?);
        }

        let mut pool = Self::after_advantage(group.clone(), dice);
        for operation in &group.operations {
            match *operation {
                DiceOperation::Select(selection) => pool.select(selection),
                DiceOperation::Clamp(clamp) => pool.clamp(clamp),
                DiceOperation::Explode => pool.explode(budget)?,
                DiceOperation::Compound => pool.compound(budget)?,
                DiceOperation::RerollOnce(test) => pool.reroll_once(test, budget)?,
                DiceOperation::Reroll(test) => pool.reroll(test, budget)?,
            }
        }
        Ok(pool)
    }

    pub fn total(&self) -> i64 {
        self.group.total(self.dice.iter().filter(|die| die.is_kept).map(|die| die.value))
    }

    /// Drops the extra dice that were thrown for Advantage or Disadvantage.
    fn after_advantage(group: DiceGroup, dice: Vec<ThrownDie>) -> Self {
        let extra_dice =
            DiceSelection::Drop(group.end_dropped_for_advantage(), group.advantage.unsigned_abs());
        let mut pool = Self { group, dice };
        pool.select(extra_dice);
        pool
    }

    fn select(&mut self, selection: DiceSelection) {
        Self::select_among(std::slice::from_mut(self), selection);
    }

    /// Keeps or drops among all the dice of these pools. Of equal dice, the last is dropped first.
    pub(super) fn select_among(pools: &mut [Self], selection: DiceSelection) {
        let all_dice = pools.iter_mut().flat_map(|pool| &mut pool.dice);
        let mut kept: Vec<_> = all_dice.filter(|die| die.is_kept).rev().collect();
        match selection.dropped_end() {
            End::Lowest => kept.sort_by_key(|die| die.value),
            End::Highest => kept.sort_by_key(|die| -die.value),
        }

        let dropped_count = selection.dropped_count(kept.len());
        for die in kept.into_iter().take(dropped_count) {
            die.is_kept = false;
        }
    }

    fn clamp(&mut self, clamp: Clamp) {
        for die in &mut self.dice {
            let clamped = clamp.apply(die.value);
            if die.is_kept && clamped != die.value {
                die.face_shown.get_or_insert(die.value);
                die.value = clamped;
            }
        }
    }

    fn explode(&mut self, budget: &mut DiceBudget<'_>) -> Result<(), DiceError> {
        let exploding_face = self.exploding_face()?;
        for mut die in std::mem::take(&mut self.dice) {
            while die.explodes_on(exploding_face) {
                self.dice.push(ThrownDie { has_exploded: true, ..die });
                die = budget.throw(self.group.die)?;
            }
            self.dice.push(die);
        }
        Ok(())
    }

    fn compound(&mut self, budget: &mut DiceBudget<'_>) -> Result<(), DiceError> {
        let exploding_face = self.exploding_face()?;
        for die in &mut self.dice {
            let mut times_compounded = 0;
            while die.explodes_on(exploding_face) {
                times_compounded += 1;
                *die = budget.throw(self.group.die)?;
            }
            if times_compounded > 0 {
                die.face_shown = Some(die.value);
                die.value += exploding_face * i64::from(times_compounded);
                die.has_exploded = true;
                die.times_compounded = times_compounded;
            }
        }
        Ok(())
    }

    /// Fails for a die that has no other face.
    fn exploding_face(&self) -> Result<i64, DiceError> {
        let (lowest, highest) = self.group.die.faces().into_inner();
        if lowest == highest { Err(DiceError::Endless) } else { Ok(highest) }
    }

    fn reroll_once(
        &mut self,
        test: FaceTest,
        budget: &mut DiceBudget<'_>,
    ) -> Result<(), DiceError> {
        for mut die in std::mem::take(&mut self.dice) {
            if die.is_kept && test.passes(die.value) {
                self.dice.push(ThrownDie { is_kept: false, ..die });
                die = budget.throw(self.group.die)?;
            }
            self.dice.push(die);
        }
        Ok(())
    }

    fn reroll(&mut self, test: FaceTest, budget: &mut DiceBudget<'_>) -> Result<(), DiceError> {
        if self.group.die.faces().all(|face| test.passes(face)) {
            return Err(DiceError::Endless);
        }
        for mut die in std::mem::take(&mut self.dice) {
            while die.is_kept && test.passes(die.value) {
                self.dice.push(ThrownDie { is_kept: false, ..die });
                die = budget.throw(self.group.die)?;
            }
            self.dice.push(die);
        }
        Ok(())
    }
}

impl ThrownDie {
    fn throw(die: Die, source: &mut dyn Dice) -> Self {
        let value = match die {
            Die::Sided(sides) => source.roll(sides).into(),
            Die::Fate => i64::from(source.roll(3)) - 2,
        };
        Self { value, is_kept: true, has_exploded: false, face_shown: None, times_compounded: 0 }
    }

    fn explodes_on(&self, face: i64) -> bool {
        self.is_kept && !self.has_exploded && self.value == face
    }
}

impl<'a> DiceBudget<'a> {
    pub fn new(source: &'a mut dyn Dice) -> Self {
        Self { source, dice_left: MOST_DICE }
    }

    fn throw(&mut self, die: Die) -> Result<ThrownDie, DiceError> {
        self.dice_left = self.dice_left.checked_sub(1).ok_or(DiceError::TooManyDice)?;
        Ok(ThrownDie::throw(die, self.source))
    }
}
