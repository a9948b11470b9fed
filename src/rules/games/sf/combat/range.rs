//! Range bands: measured on the map, or else kept for each pair of characters.

use strum::VariantArray;

use crate::rules::games::sf::said::Said;
use crate::rules::model::{
    ActorId, Change, Conflict, Phrase, Refusal, Section, Term, Value, Vocabulary, vocabulary,
};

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
pub fn between(conflict: &Conflict, a: ActorId, b: ActorId) -> Result<Band, Refusal> {
    let (Some(map), Some(here), Some(there)) =
        (&conflict.map, conflict.place_of(a)?, conflict.place_of(b)?)
    else {
        return Ok(Band::of_step(step(conflict, a, b)));
    };
    let (name, metres) = (conflict.cast[b].name(), here.steps(there) * METRES_A_SQUARE);
    if !map.in_sight(here, there) {
        return Err(Refusal::OutOfSight(name.clone(), here.square, there.square));
    }
    Band::of_metres(metres)
        .ok_or_else(|| Refusal::because(Said::PastAllRange(name.clone(), metres)))
}

/// A team starts together, and apart from the others.
pub fn step(conflict: &Conflict, a: ActorId, b: ActorId) -> i32 {
    let cast = &conflict.cast;
    let moved = |mover: ActorId, other| cast[mover].condition.gaps.get(&other).map_or(0, |by| *by);
    let start = if cast[a].team == cast[b].team { 0 } else { conflict.range };
    (start + moved(a, b) + moved(b, a)).clamp(0, FARTHEST)
}

/// Puts the mover at `to` steps from `other`. Each band doubles the last, so from there anyone else
/// is about as far as the longer of the two legs. No distance changes by more than the move.
pub fn reposition(conflict: &Conflict, mover: ActorId, other: ActorId, to: i32) -> Vec<Change> {
    let moved = (to - step(conflict, mover, other)).abs();
    let everyone = conflict.cast.everyone_ever().filter(|(id, _)| *id != mover);
    let changes = everyone.filter_map(|(third, _)| {
        let (now, leg) = (step(conflict, mover, third), step(conflict, other, third));
        let next = match leg == to {
            _ if third == other => to,
            // An ally at the same distance has come the same way.
            true if conflict.cast.allies(mover, third) => 0,
            true => now.min(to),
            false => leg.max(to),
        };
        (next != now).then_some(Change::Gap(third, (next - now).clamp(-moved, moved)))
    });
    changes.collect()
}

/// Who stands together, and how far apart the groups are.
pub fn panel(conflict: &Conflict) -> Section {
    const MOST_IN_FULL: usize = 5;
    let mut groups: Vec<Vec<ActorId>> = Vec::new();
    for (id, _) in conflict.cast.present().filter(|(id, _)| conflict.is_able(*id)) {
        match groups.iter_mut().find(|group| step(conflict, group[0], id) == 0) {
            Some(group) => group.push(id),
            None => groups.push(vec![id]),
        }
    }
    let called = |group: &[ActorId]| {
        Phrase::Group(conflict.cast[group[0]].name().clone(), group.len() > 1).into()
    };
    let together = groups.iter().filter(|group| group.len() > 1);
    let together = together.map(|group| Phrase::Together(conflict.cast.names(group).into()));
    let apart = groups.iter().enumerate().skip(1).map(|(at, group)| {
        let mut others: Vec<_> =
            groups[..at].iter().map(|other| (step(conflict, group[0], other[0]), other)).collect();
        others.sort_unstable();
        let cut = others.drain(others.len().min(MOST_IN_FULL)..).next();
        let ranges = others
            .iter()
            .map(|(step, other)| Phrase::RangeTo(Band::of_step(*step).term(), called(other)));
        Phrase::Apart(
            called(group),
            Value::all(ranges),
            cut.map(|(step, _)| Band::of_step(step).term()),
        )
    });
    Section::wide(Phrase::Ranges, together.chain(apart))
}
