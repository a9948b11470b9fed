//! Range bands: measured on the map, or else kept for each pair of characters.

use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;

pub const METRES_A_SQUARE: i32 = 2;

vocabulary! {
    pub enum Band { Touch, Immediate, Adjacent, Close, Short, Medium, Long, VeryLong = "Very Long" }
}

/// Without a map, everything up to Adjacent is one step.
const STEPS: [Band; 6] =
    [Band::Adjacent, Band::Close, Band::Short, Band::Medium, Band::Long, Band::VeryLong];
pub const FARTHEST: i32 = STEPS.len() as i32 - 1;

pub fn steps() -> Vec<Term> {
    STEPS.map(Band::term).into()
}

impl Band {
    pub fn metres(self) -> i32 {
        [0, 1, 2, 5, 10, 20, 40, 80][self as usize]
    }

    pub fn of_metres(metres: i32) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|band| band.metres() >= metres)
    }

    pub fn of_step(step: i32) -> Self {
        STEPS[step.clamp(0, FARTHEST) as usize]
    }
}

/// The band between two characters, if they can see each other at all.
pub fn between(now: &Situation, a: ActorId, b: ActorId) -> Result<Band> {
    let (Some(map), Some(here), Some(there)) = (&now.map, now.place_of(a)?, now.place_of(b)?)
    else {
        return Ok(Band::of_step(step(now, a, b)));
    };
    let (name, metres) = (now.cast[b].name(), here.steps(there) * METRES_A_SQUARE);
    if !map.in_sight(here, there) {
        return Err(Refusal::OutOfSight {
            name: name.clone(),
            from: here.square,
            to: there.square,
        });
    }
    Band::of_metres(metres)
        .ok_or_else(|| Refusal::because(Said::PastAllRange { name: name.clone(), metres }))
}

/// Puts the mover at `to` steps from `other`. Each band doubles the last, so from there anyone else
/// is about as far as the longer of the two legs. No distance changes by more than the move.
pub fn reposition(now: &Situation, mover: ActorId, other: ActorId, to: i32) -> Vec<Change> {
    let moved = (to - step(now, mover, other)).abs();
    let everyone = now.cast.everyone_ever().filter(|(id, _)| *id != mover);
    let changes = everyone.filter_map(|(third, _)| {
        let (gap, leg) = (step(now, mover, third), step(now, other, third));
        let next = match leg == to {
            _ if third == other => to,
            // An ally at the same distance has come the same way.
            true if now.cast.allies(mover, third) => 0,
            true => gap.min(to),
            false => leg.max(to),
        };
        (next != gap).then_some(Change::Gap(third, (next - gap).clamp(-moved, moved)))
    });
    changes.collect()
}

pub fn step(now: &Situation, a: ActorId, b: ActorId) -> i32 {
    now.gap(a, b, &now.spec().bands)
}
