//! Where the faces come from.

use serde::{Deserialize, Serialize};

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

/// Shows the faces it was given, in order, and is fair once they run out.
#[cfg(any(test, feature = "practice"))]
#[derive(Default)]
pub struct Loaded(pub std::collections::VecDeque<u32>);

#[cfg(any(test, feature = "practice"))]
impl Dice for Loaded {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0.pop_front().map_or_else(|| Random.roll(sides), |face| face.clamp(1, sides.max(1)))
    }
}

/// A die that has been thrown: its size, and the face that it shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptDie(pub u32, pub u32);

/// Shows kept dice again, each for a die of its own size, and then takes new ones from `fresh`.
pub struct Tape<'a> {
    used: Vec<KeptDie>,
    waiting: Vec<KeptDie>,
    fresh: &'a mut dyn Dice,
}

impl<'a> Tape<'a> {
    pub fn new(kept: Vec<KeptDie>, fresh: &'a mut dyn Dice) -> Self {
        Self { used: Vec::new(), waiting: kept, fresh }
    }

    /// The dice that were thrown, and the kept ones that were not wanted.
    pub fn finish(self) -> [Vec<KeptDie>; 2] {
        [self.used, self.waiting]
    }
}

impl Dice for Tape<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        let die = match self.waiting.iter().position(|kept| kept.0 == sides) {
            Some(at) => self.waiting.remove(at),
            None => KeptDie(sides, self.fresh.roll(sides)),
        };
        self.used.push(die);
        die.1
    }
}
