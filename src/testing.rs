//! What the unit tests share.

use std::collections::BTreeMap;
use std::fmt::Debug;

use proptest::test_runner::{Config, RngSeed};

use crate::dice::Dice;

/// The same cases on every run, so that a failure repeats.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(36), failure_persistence: None, ..Config::default() }
}

/// No chance in either differs from the other's by more than `tolerance`.
#[track_caller]
pub fn assert_alike<T: Ord + Debug>(
    ours: &BTreeMap<T, f64>,
    theirs: &BTreeMap<T, f64>,
    tolerance: f64,
) {
    for result in ours.keys().chain(theirs.keys()) {
        let our_chance = ours.get(result).unwrap_or(&0.0);
        let their_chance = theirs.get(result).unwrap_or(&0.0);
        let difference = (our_chance - their_chance).abs();
        assert!(difference <= tolerance, "{result:?}: {our_chance} is not {their_chance}");
    }
}

/// Runs `throw` on every sequence of faces that it can draw, and adds up the chance of each result.
/// A sequence less likely than `least_chance` is not followed further.
pub fn exact_chances<T: Ord>(
    least_chance: f64,
    throw: impl Fn(&mut dyn Dice) -> T,
) -> BTreeMap<T, f64> {
    let mut chances = BTreeMap::new();
    let mut sequence = Vec::new();
    loop {
        let mut dice = SequencedDice { sequence, drawn: 0, chance: 1.0, least_chance, filler: 0 };
        let result = throw(&mut dice);
        *chances.entry(result).or_default() += dice.chance;

        // Count up, as an odometer does: the last die that can show more goes on to its next face.
        sequence = dice.sequence;
        while sequence.last().is_some_and(|die| die.face == die.sides) {
            sequence.pop();
        }
        match sequence.last_mut() {
            Some(die) => die.face += 1,
            None => return chances,
        }
    }
}

/// Dice that show a given sequence of faces, and then lengthen it with 1s.
struct SequencedDice {
    sequence: Vec<SequencedDie>,
    /// How many of the sequence have been drawn.
    drawn: usize,
    /// The chance that fair dice would have shown the same so far.
    chance: f64,
    least_chance: f64,
    /// Counts the dice that are drawn once the sequence is too unlikely to follow.
    filler: u32,
}

struct SequencedDie {
    face: u32,
    sides: u32,
}

impl Dice for SequencedDice {
    fn roll(&mut self, sides: u32) -> u32 {
        let chance = self.chance / f64::from(sides);
        if chance < self.least_chance {
            // Faces that go round in turn end any chain of rerolls, and the same way each time.
            self.filler += 1;
            return self.filler % sides + 1;
        }

        if self.drawn == self.sequence.len() {
            self.sequence.push(SequencedDie { face: 1, sides });
        }
        let face = self.sequence[self.drawn].face;
        self.drawn += 1;
        self.chance = chance;
        face
    }
}
