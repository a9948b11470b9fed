//! The parser's rules for dice: a group, what follows it, a mix in braces, and modifiers.
//!
//! Most of the care here is because `d6` can be a die or six steps of Disadvantage. Where a player
//! may have meant the other thing, a [`Doubt`] is noted.

use winnow::Parser;
use winnow::ascii::{Caseless, space0};
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::error::EmptyError;

use super::parser::{Enclosure, NotationParser};
use super::tokens;
use crate::dice::group::{DiceGroup, DiceOperation, DiceSelection, Die, FaceTest};
use crate::dice::notation::{Expression, Mix};
use crate::dice::{DiceError, Doubt, MOST_DICE, MOST_SIDES, Mods, Operand};

/// One modifier, with how it was spelt.
#[derive(Clone, Copy)]
pub struct SpeltModifier<'a> {
    mods: Mods,
    spelling: &'a str,
}

impl<'a> NotationParser<'a> {
    /// Reads `3d6` or `d20`, if that is next.
    pub fn take_count_and_die(&mut self) -> Result<Option<DiceGroup>, DiceError> {
        let count = opt(terminated(tokens::count, self.gap_before_a_die()));
        let Some((count, (die, spelling))) = self.cursor.take((count, tokens::die.with_taken()))
        else {
            return Ok(None);
        };
        if die == Die::Sided(0) && spelling.ends_with("00") {
            return Err(DiceError::DoubleZero);
        }
        Ok(Some(DiceGroup::new(count.unwrap_or(1), die)))
    }

    /// Reads the die of `(Level)d6` or `(Level)weapon.die`, if one is next. `groups_before` is how
    /// many groups there were when the bracket opened.
    pub fn take_die_after_bracket(
        &mut self,
        groups_before: usize,
    ) -> Result<Option<Die>, DiceError> {
        let after_bracket = self.cursor;
        if let Some(Operand::Dice(text)) = self.take_name()?
            && let Ok(die) = tokens::die.parse(&text)
        {
            return Ok(Some(die));
        }
        self.cursor = after_bracket;
        if self.cursor.take_unspaced(tokens::opening_of_a_size).is_some() {
            return self.die_of_a_reckoned_size().map(Some);
        }

        // Where there are dice for it to act on, a small `d` is Disadvantage. After dice within the
        // bracket, as in `(3d6+2)d2`, that is any which is too small for a usual die.
        let bracket_has_dice = self.groups.len() > groups_before;
        let fewest_sides = if bracket_has_dice {
            4
        } else if groups_before > 0 {
            2
        } else {
            1
        };
        let die = tokens::die.verify(|die| match *die {
            Die::Sided(sides) => sides >= fewest_sides,
            Die::Fate => true,
        });
        let gap = self.gap_before_a_die();
        Ok(self.cursor.take_unspaced(preceded(gap, die)))
    }

    /// What follows the `d(` of `2d(Might + 4)`.
    pub fn die_of_a_reckoned_size(&mut self) -> Result<Die, DiceError> {
        const ANY_SIZE: i64 = 6;

        let sides = self.reckoned_number()?.unwrap_or(ANY_SIZE);
        u32::try_from(sides).map(Die::Sided).map_err(|_| DiceError::Sides)
    }

    /// Reads `>= Skill` or `< (Skill - 2)`, if that is next in a game's formula.
    fn take_reckoned_test(&mut self) -> Result<Option<FaceTest>, DiceError> {
        let start = self.cursor;
        if self.names.is_some()
            && let Some(relation) = self.cursor.take(tokens::face_relation)
        {
            if self.cursor.skip('(') {
                return Ok(Some(FaceTest {
                    relation,
                    target: self.reckoned_number()?.unwrap_or(0),
                }));
            }
            if let Some(Operand::Number { value, .. }) = self.take_name()? {
                return Ok(Some(FaceTest { relation, target: value }));
            }
        }
        self.cursor = start;
        Ok(None)
    }

    /// Only a roll's first dice can stand apart from their count. After other dice, the `d6` of
    /// `2 d6` is their Disadvantage.
    fn gap_before_a_die(&self) -> impl Parser<&'a str, &'a str, EmptyError> + use<'a> {
        let is_first = self.groups.is_empty();
        space0.verify(move |gap: &str| is_first || gap.is_empty())
    }

    /// Adds a group whose count and die have been read, and reads the rest of it.
    pub fn dice(&mut self, group: DiceGroup) -> Result<Expression, DiceError> {
        if group.count > MOST_DICE {
            return Err(DiceError::TooManyDice);
        }
        if let Die::Sided(sides) = group.die
            && !(1..=MOST_SIDES).contains(&sides)
        {
            return Err(DiceError::Sides);
        }
        if matches!(group.die, Die::Sided(66 | 666)) {
            self.note_doubt(Doubt::TensAndUnits);
        }

        let index = self.groups.len();
        self.groups.push(group);
        self.rest_of_group(index)?;
        Ok(Expression::Dice(index))
    }

    /// Reads a group's operations, its test of success and its modifiers, in any order.
    pub fn rest_of_group(&mut self, index: usize) -> Result<(), DiceError> {
        let mut test_is_reckoned = false;
        loop {
            let group = &mut self.groups[index];
            if let Some(operation) = self.cursor.take(tokens::operation) {
                group.operations.push(operation);
                if matches!(operation, DiceOperation::Clamp(_)) && group.count != 1 {
                    self.note_doubt(Doubt::LimitsEachDie);
                }
            } else if group.success_test.is_none()
                && let Some(test) = self.cursor.take(tokens::face_test)
            {
                group.success_test = Some(test);
                self.note_doubt(Doubt::Counts);
            } else if group.success_test.is_none()
                && let Some(test) = self.take_reckoned_test()?
            {
                self.groups[index].success_test = Some(test);
                test_is_reckoned = true;
            } else if let Some(modifier) = self.take_modifier() {
                self.apply_modifier(modifier)?;
            } else {
                break;
            }
        }

        // A number that no face can pass is a slip only if it was typed.
        if !test_is_reckoned && self.groups[index].can_never_succeed() {
            return Err(DiceError::NoFacePasses);
        }
        Ok(())
    }

    /// What follows `{`.
    pub fn mix(&mut self) -> Result<Expression, DiceError> {
        let first_index = self.groups.len();
        let values = self.list_until('}')?;
        let indices = first_index..self.groups.len();
        let groups = &mut self.groups[indices.clone()];

        let is_each_one_group = values.into_iter().eq(indices.clone().map(Expression::Dice));
        if !is_each_one_group || groups.iter().any(|group| group.success_test.is_some()) {
            return Err(DiceError::MixOfSums);
        }

        let mut selections = Vec::new();
        while let Some(selection) = self.cursor.take(tokens::selection) {
            selections.push(selection);
        }
        let success_test = self.cursor.take(tokens::face_test);
        for group in groups.iter_mut() {
            group.success_test = success_test;
        }

        if could_be_a_choice_of_totals(groups, &selections) {
            self.note_doubt(Doubt::KeepsSingleDice);
        }
        if success_test.is_some() {
            self.note_doubt(Doubt::Counts);
        }
        self.mixes.push(Mix { groups: indices, selections });
        Ok(Expression::Mix(self.mixes.len() - 1))
    }

    /// Reads one modifier, if one is next. A comma, a plus or `with` may come before it.
    pub fn take_modifier(&mut self) -> Option<SpeltModifier<'a>> {
        if let Some(after_plus) = self.cursor.rest().strip_prefix('+')
            && self.name_at_start_of(after_plus).is_some()
        {
            return None;
        }

        let is_in_a_list = self.enclosures.last() == Some(&Enclosure::List);
        let comma = ','.verify(|_| !is_in_a_list).void();
        // After a plus, `d4` is a die.
        let plus = ('+', space0, not(tokens::die_other_than_d1)).void();
        let joint = opt(alt((comma, plus, Caseless("with ").void())));

        let modifier = preceded((joint, space0), tokens::modifier.with_taken());
        let (mods, spelling) = self.cursor.take(modifier)?;
        Some(SpeltModifier { mods, spelling })
    }

    /// Advantage goes to the latest dice, and anything else to the total.
    pub fn apply_modifier(&mut self, modifier: SpeltModifier) -> Result<(), DiceError> {
        let mods = modifier.mods;
        if mods.advantage != 0 {
            self.groups.last_mut().ok_or(DiceError::NoDice)?.add_advantage(mods.advantage);
        }
        self.mods = self.mods + Mods { advantage: 0, ..mods };

        for doubt in self.doubts_about(modifier) {
            self.note_doubt(doubt);
        }
        Ok(())
    }

    /// For a modifier that has just been applied.
    fn doubts_about(&self, SpeltModifier { mods, spelling }: SpeltModifier) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        let Some(latest) = self.groups.last() else { return doubts };

        // To some other bots, `4d6b3` keeps the best three.
        let is_b_and_a_digit = spelling.len() == 2 && spelling.starts_with(['b', 'B']);
        let could_be_kept = (1..latest.count).contains(&mods.bonus.unsigned_abs());
        if is_b_and_a_digit && latest.count > 3 && could_be_kept {
            doubts.push(Doubt::Bonus);
        }
        if mods.advantage == 0 {
            return doubts;
        }

        if latest.count == 2 && latest.die == Die::Sided(20) {
            doubts.push(Doubt::TwoTwenties);
        }
        let is_spelt_out = tokens::advantage_word.parse_peek(spelling).is_ok();
        if mods.advantage < 0 && !is_spelt_out {
            let steps = mods.advantage.unsigned_abs();
            doubts.push(Doubt::Disadvantage { steps, could_be_dropped: steps < latest.count });
        }
        let first_has_no_advantage = self.groups.first().is_some_and(|first| first.advantage == 0);
        if first_has_no_advantage && self.enclosures.is_empty() {
            doubts.push(Doubt::LaterDice);
        }
        doubts
    }
}

/// `{3d6, 2d8}kh1` keeps one die, though it looks as if it kept the better total.
fn could_be_a_choice_of_totals(groups: &[DiceGroup], selections: &[DiceSelection]) -> bool {
    let selects_one = selections.iter().any(|selection| {
        matches!(selection, DiceSelection::Keep(_, 1) | DiceSelection::Drop(_, 1))
    });
    selects_one && groups.len() > 1 && groups.iter().any(|group| group.count > 1)
}
