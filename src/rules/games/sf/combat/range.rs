//! Range bands.
//!
//! On a map, the band between two characters is measured. Without one, each pair is so many of
//! the book's *increments* apart: 0 is Adjacent or nearer, and each further increment is a band.

use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;

pub const METRES_A_SQUARE: i32 = 2;

vocabulary! {
    /// Nearest first.
    pub enum Band { Touch, Immediate, Adjacent, Close, Short, Medium, Long, VeryLong = "Very Long" }
}

const BANDS_BY_INCREMENT: [Band; 6] =
    [Band::Adjacent, Band::Close, Band::Short, Band::Medium, Band::Long, Band::VeryLong];

pub const MOST_INCREMENTS: i32 = BANDS_BY_INCREMENT.len() as i32 - 1;

impl Band {
    /// Where the band ends.
    pub fn metres(self) -> i32 {
        match self {
            Self::Touch => 0,
            Self::Immediate => 1,
            Self::Adjacent => 2,
            Self::Close => 5,
            Self::Short => 10,
            Self::Medium => 20,
            Self::Long => 40,
            Self::VeryLong => 80,
        }
    }

    /// `None` past Very Long.
    pub fn of_metres(metres: i32) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|band| band.metres() >= metres)
    }

    pub fn of_increments(increments: i32) -> Self {
        BANDS_BY_INCREMENT[increments.clamp(0, MOST_INCREMENTS) as usize]
    }
}

pub fn names_of_the_increments() -> Vec<Term> {
    BANDS_BY_INCREMENT.map(Band::term).into()
}

/// The band at which one character sees another, or why they cannot.
pub fn between(situation: &Situation, id: ActorId, other: ActorId) -> Result<Band> {
    let here = situation.place_of(id)?;
    let there = situation.place_of(other)?;
    let (Some(map), Some(here), Some(there)) = (&situation.map, here, there) else {
        return Ok(Band::of_increments(increments_between(situation, id, other)));
    };

    let name = situation.name_of(other);
    if !map.in_sight(here, there) {
        return Err(Refusal::OutOfSight { name, from: here.square, to: there.square });
    }
    let metres = here.distance(there) * METRES_A_SQUARE;
    Band::of_metres(metres).ok_or_else(|| Refusal::because(Said::PastAllRange { name, metres }))
}

pub fn increments_between(situation: &Situation, id: ActorId, other: ActorId) -> i32 {
    situation.range_band_between(id, other, &situation.spec().range_bands)
}

/// A target, and how far off they are. These are ordered by the band.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct TargetAtRange {
    pub band: Band,
    target: ActorId,
}

impl TargetAtRange {
    /// The refusal of a weapon or an ability that cannot reach so far.
    pub fn out_of_range(&self, situation: &Situation, item: &Term) -> Refusal {
        Refusal::because(Said::OutOfRange {
            name: situation.name_of(self.target),
            band: self.band.term(),
            weapon: item.clone(),
        })
    }
}

pub fn farthest(
    situation: &Situation,
    id: ActorId,
    targets: &[ActorId],
) -> Result<Option<TargetAtRange>> {
    let mut ranges = Vec::new();
    for &target in targets {
        ranges.push(TargetAtRange { band: between(situation, id, target)?, target });
    }
    Ok(ranges.into_iter().max())
}

/// Without a map: the changes that put the mover `new_gap` increments from `landmark`, and at a
/// likely distance from everyone else. No distance changes by more than the length of the move.
pub fn reposition(
    situation: &Situation,
    mover: ActorId,
    landmark: ActorId,
    new_gap: i32,
) -> Vec<Change> {
    let length = (new_gap - increments_between(situation, mover, landmark)).abs();

    let mut changes = Vec::new();
    for (other, _) in situation.cast.everyone_ever().filter(|(other, _)| *other != mover) {
        let before = increments_between(situation, mover, other);
        let from_the_landmark = increments_between(situation, landmark, other);
        let after = if other == landmark {
            new_gap
        } else if from_the_landmark != new_gap {
            // Each band doubles the last, so two legs are about as long as the longer of them.
            from_the_landmark.max(new_gap)
        } else if situation.cast.are_allies(mover, other) {
            // An ally at the same distance has come the same way.
            0
        } else {
            before.min(new_gap)
        };

        if after != before {
            changes.push(Change::Gap(other, (after - before).clamp(-length, length)));
        }
    }
    changes
}
