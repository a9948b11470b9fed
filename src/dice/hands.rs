//! The chance of each hand, and what the operations on dice do to those chances.
//!
//! A hand is the faces of the dice that are kept, in rising order. Keeping the highest of some dice
//! depends on all their faces, so its odds cannot be found from totals alone.

use std::collections::BTreeMap;

use super::group::{DiceGroup, DiceOperation, DiceSelection, Die, End, FaceTest};
use super::spread::Effort;
use super::{DiceError, Spread};

/// A hand costs about as much to handle as this many totals.
const EFFORT_OF_A_HAND: usize = 8;

/// The chance of each hand.
#[derive(Default)]
pub struct Hands {
    chances: BTreeMap<Vec<i64>, f64>,
}

impl Hands {
    pub fn of_no_dice() -> Self {
        Self::certain(Vec::new())
    }

    pub fn of_one_die(die: Die) -> Self {
        Self::equally_likely(die.faces())
    }

    fn certain(hand: Vec<i64>) -> Self {
        Self { chances: BTreeMap::from([(hand, 1.0)]) }
    }

    /// One die that shows any of these faces.
    fn equally_likely(faces: impl Iterator<Item = i64>) -> Self {
        let faces: Vec<i64> = faces.collect();
        let chance = 1.0 / faces.len() as f64;
        Self { chances: faces.into_iter().map(|face| (vec![face], chance)).collect() }
    }

    fn add_chance(&mut self, hand: Vec<i64>, chance: f64) {
        *self.chances.entry(hand).or_default() += chance;
    }

    /// Adds the hands that follow from one case, which itself has `chance_of_case`.
    pub fn add_case(&mut self, hands: Self, chance_of_case: f64) {
        for (hand, chance) in hands.chances {
            self.add_chance(hand, chance_of_case * chance);
        }
    }

    /// What the hands come to, as `group` totals its dice.
    pub fn totals(&self, group: &DiceGroup) -> Spread {
        let mut totals = Spread::default();
        for (hand, chance) in &self.chances {
            totals.add_chance(group.total(hand.iter().copied()), *chance);
        }
        totals
    }

    /// The hands of two independent sets of dice, put together.
    pub fn joined(&self, other: &Self, effort: &mut Effort) -> Result<Self, DiceError> {
        let longest = self.chances.keys().map(Vec::len).max().unwrap_or(0);
        let pairs = self.chances.len() * other.chances.len();
        effort.spend(pairs * (EFFORT_OF_A_HAND + longest / 4))?;

        let mut joined = Self::default();
        for (left, left_chance) in &self.chances {
            for (right, right_chance) in &other.chances {
                let mut hand = [left.as_slice(), right].concat();
                hand.sort_unstable();
                joined.add_chance(hand, left_chance * right_chance);
            }
        }
        Ok(joined)
    }

    /// Applies each operation in turn. Whatever is thrown again is a `die`.
    pub fn after(
        mut self,
        operations: &[DiceOperation],
        die: Die,
        effort: &mut Effort,
    ) -> Result<Self, DiceError> {
        for &operation in operations {
            let mut next = Self::default();
            for (hand, chance) in self.chances {
                next.add_case(operate_on(hand, operation, die, effort)?, chance);
            }
            self = next;
        }
        Ok(self)
    }
}

/// What one operation can make of one hand.
fn operate_on(
    hand: Vec<i64>,
    operation: DiceOperation,
    die: Die,
    effort: &mut Effort,
) -> Result<Hands, DiceError> {
    effort.spend(EFFORT_OF_A_HAND)?;

    let is_highest = |face| face == die.highest_face();
    match operation {
        DiceOperation::Select(selection) => Ok(Hands::certain(select(hand, selection))),
        DiceOperation::Clamp(clamp) => {
            Ok(Hands::certain(hand.into_iter().map(|face| clamp.apply(face)).collect()))
        }
        DiceOperation::Explode => replace_faces(hand, is_highest, || explosions(die), effort),
        DiceOperation::Compound => replace_faces(hand, is_highest, || compounds(die), effort),
        DiceOperation::RerollOnce(test) => {
            replace_faces(hand, |face| test.passes(face), || Ok(Hands::of_one_die(die)), effort)
        }
        DiceOperation::Reroll(test) => {
            replace_faces(hand, |face| test.passes(face), || rerolled_while(test, die), effort)
        }
    }
}

fn select(mut hand: Vec<i64>, selection: DiceSelection) -> Vec<i64> {
    let dropped_count = selection.dropped_count(hand.len());
    match selection.dropped_end() {
        End::Lowest => hand.split_off(dropped_count),
        End::Highest => {
            hand.truncate(hand.len() - dropped_count);
            hand
        }
    }
}

/// Takes each face that `is_thrown_again` out of a hand, and puts a `replacement` in its place.
fn replace_faces(
    mut hand: Vec<i64>,
    is_thrown_again: impl Fn(i64) -> bool,
    replacement: impl FnOnce() -> Result<Hands, DiceError>,
    effort: &mut Effort,
) -> Result<Hands, DiceError> {
    let held = hand.len();
    hand.retain(|&face| !is_thrown_again(face));
    let replaced_count = held - hand.len();

    let mut hands = Hands::certain(hand);
    if replaced_count > 0 {
        let replacement = replacement()?;
        for _ in 0..replaced_count {
            hands = hands.joined(&replacement, effort)?;
        }
    }
    Ok(hands)
}

fn rerolled_while(test: FaceTest, die: Die) -> Result<Hands, DiceError> {
    thrown_until(die, |face| !test.passes(face))
}

/// One die, thrown until it shows a face on which it `stops`.
fn thrown_until(die: Die, stops: impl Fn(i64) -> bool) -> Result<Hands, DiceError> {
    let hands = Hands::equally_likely(die.faces().filter(|&face| stops(face)));
    if hands.chances.is_empty() { Err(DiceError::Endless) } else { Ok(hands) }
}

/// What a highest face becomes by exploding: a run of highest faces, and then one other.
fn explosions(die: Die) -> Result<Hands, DiceError> {
    let highest = die.highest_face();
    let last_throws = thrown_until(die, |face| face != highest)?;
    let chance_of_another = 1.0 / die.faces().count() as f64;

    let mut hands = Hands::default();
    let mut run = vec![highest];
    let mut chance_of_run = 1.0;
    while chance_of_run > Spread::NEGLIGIBLE {
        let chance_of_stopping_here = chance_of_run * (1.0 - chance_of_another);
        for (last, chance) in &last_throws.chances {
            hands.add_chance([last.as_slice(), &run].concat(), chance_of_stopping_here * chance);
        }
        run.push(highest);
        chance_of_run *= chance_of_another;
    }
    Ok(hands)
}

/// What a highest face becomes by compounding: one die that is worth a whole explosion.
fn compounds(die: Die) -> Result<Hands, DiceError> {
    let mut hands = Hands::default();
    for (explosion, chance) in explosions(die)?.chances {
        hands.add_chance(vec![explosion.iter().sum()], chance);
    }
    Ok(hands)
}
