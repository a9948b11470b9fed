//! Where the faces come from.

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

/// Replays earlier faces, then takes new ones from `fresh`, and remembers them all.
pub struct Tape<'a> {
    faces: Vec<u32>,
    played: usize,
    fresh: &'a mut dyn Dice,
}

impl<'a> Tape<'a> {
    pub fn new(faces: Vec<u32>, fresh: &'a mut dyn Dice) -> Self {
        Self { faces, played: 0, fresh }
    }

    pub fn into_faces(self) -> Vec<u32> {
        self.faces
    }
}

impl Dice for Tape<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        if self.played == self.faces.len() {
            self.faces.push(self.fresh.roll(sides));
        }
        self.played += 1;
        self.faces[self.played - 1].min(sides)
    }
}
