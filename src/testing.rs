//! What the unit tests share.

use crate::dice::Dice;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;
use std::fmt::Debug;

/// The same cases on every run, so that a failure repeats.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(36), failure_persistence: None, ..Config::default() }
}

/// Runs `throw` on every sequence of faces that it can draw, and adds up the chance of each result.
/// A sequence less likely than `cut` is not followed further.
pub fn enumerate<T: Ord>(cut: f64, throw: impl Fn(&mut dyn Dice) -> T) -> BTreeMap<T, f64> {
    struct Odometer {
        wheels: Vec<(u32, u32)>,
        at: usize,
        chance: f64,
        cut: f64,
        spare: u32,
    }
    impl Dice for Odometer {
        fn roll(&mut self, sides: u32) -> u32 {
            if self.chance / f64::from(sides) < self.cut {
                // Faces that go round in turn end any chain, and the same way each time.
                self.spare += 1;
                return self.spare % sides + 1;
            }
            if self.at == self.wheels.len() {
                self.wheels.push((1, sides));
            }
            (self.at, self.chance) = (self.at + 1, self.chance / f64::from(sides));
            self.wheels[self.at - 1].0
        }
    }
    let (mut tally, mut wheels) = (BTreeMap::new(), Vec::new());
    loop {
        let mut dice = Odometer { wheels, at: 0, chance: 1.0, cut, spare: 0 };
        let result = throw(&mut dice);
        *tally.entry(result).or_default() += dice.chance;
        wheels = dice.wheels;
        while wheels.pop_if(|(face, sides)| face == sides).is_some() {}
        match wheels.last_mut() {
            Some((face, _)) => *face += 1,
            None => return tally,
        }
    }
}

/// No chance in either differs from the other's by more than `within`.
#[track_caller]
pub fn assert_alike<T: Ord + Debug>(
    ours: &BTreeMap<T, f64>,
    theirs: &BTreeMap<T, f64>,
    within: f64,
) {
    for key in ours.keys().chain(theirs.keys()) {
        let [a, b] = [ours, theirs].map(|it| it.get(key).unwrap_or(&0.0));
        assert!((a - b).abs() <= within, "{key:?}: {a} is not {b}");
    }
}
