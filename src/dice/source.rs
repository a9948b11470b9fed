//! Where the faces of dice come from: chance, a script, or an earlier throw.

use serde::{Deserialize, Serialize};

/// A source of faces.
pub trait Dice: Send {
    /// A face from 1 to `sides`.
    fn roll(&mut self, sides: u32) -> u32;
}

/// Fair dice, from a cryptographic generator that the operating system seeds.
pub struct Random;

impl Dice for Random {
    fn roll(&mut self, sides: u32) -> u32 {
        rand::random_range(1..=sides.max(1))
    }
}

/// Every die shows 1. It is for trying whether an expression can be worked out.
pub struct Ones;

impl Dice for Ones {
    fn roll(&mut self, _: u32) -> u32 {
        1
    }
}

/// Every die shows its highest face.
pub struct HighestFaces;

impl Dice for HighestFaces {
    fn roll(&mut self, sides: u32) -> u32 {
        sides
    }
}

/// Faces come up in turn, from 1, so that the same roll always goes the same way.
#[derive(Default)]
pub struct CyclingDice {
    pub thrown: u32,
}

impl Dice for CyclingDice {
    fn roll(&mut self, sides: u32) -> u32 {
        let face = self.thrown % sides.max(1) + 1;
        self.thrown += 1;
        face
    }
}

/// Shows the faces it was given, in order, and is fair once they run out.
#[cfg(any(test, feature = "practice"))]
#[derive(Default)]
pub struct LoadedDice(pub std::collections::VecDeque<u32>);

#[cfg(any(test, feature = "practice"))]
impl Dice for LoadedDice {
    fn roll(&mut self, sides: u32) -> u32 {
        match self.0.pop_front() {
            Some(face) => face.clamp(1, sides.max(1)),
            None => Random.roll(sides),
        }
    }
}

/// A die that has been thrown: its number of sides, and then the face that it shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptDie(pub u32, pub u32);

impl KeptDie {
    fn sides(self) -> u32 {
        self.0
    }

    fn face(self) -> u32 {
        self.1
    }
}

/// Plays back the dice of an earlier throw, and records this one, so that a roll which is made
/// again falls the same way. A kept die stands only for one of its own size. Any other comes from
/// `fresh`.
pub struct Tape<'a> {
    thrown: Vec<KeptDie>,
    unused: Vec<KeptDie>,
    fresh: &'a mut dyn Dice,
}

impl<'a> Tape<'a> {
    pub fn new(kept: Vec<KeptDie>, fresh: &'a mut dyn Dice) -> Self {
        Self { thrown: Vec::new(), unused: kept, fresh }
    }

    /// The dice that were thrown, and then the kept ones that were not wanted.
    pub fn finish(self) -> [Vec<KeptDie>; 2] {
        [self.thrown, self.unused]
    }
}

impl Dice for Tape<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        let die = match self.unused.iter().position(|kept| kept.sides() == sides) {
            Some(index) => self.unused.remove(index),
            None => KeptDie(sides, self.fresh.roll(sides)),
        };
        self.thrown.push(die);
        die.face()
    }
}
