//! What a file can ask about where characters stand. With no map, everyone is within a square of
//! their target, and nobody is next to anyone else.

use super::scope::Setting;
use crate::game_file::ruleset::Shape;
use crate::rules::game::Situation;
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::map::{Place, Square};
use crate::rules::model::state::Conflict;

pub fn distance(Setting { situation, own, target }: Setting) -> i64 {
    target.and_then(|target| squares_between(situation, own, target)).unwrap_or(1).into()
}

/// How many foes who can act are next to them.
pub fn threats(Setting { situation, own, .. }: Setting) -> i64 {
    count_next_to(situation, own, |other| !situation.cast.are_allies(own, other))
}

/// How many of their allies who can act are next to their target.
pub fn flankers(Setting { situation, own, target }: Setting) -> i64 {
    let is_an_ally = |other| other != own && situation.cast.are_allies(own, other);
    target.map_or(0, |target| count_next_to(situation, target, is_an_ally))
}

fn count_next_to(situation: &Situation, id: ActorId, counts: impl Fn(ActorId) -> bool) -> i64 {
    let can_act = |other| {
        situation.is_able(other)
            && situation.mode.actions_lost(&situation.cast[other].condition) == 0
    };
    let is_next = |other| {
        other != id && squares_between(situation, id, other).is_some_and(|squares| squares <= 1)
    };
    situation.cast.ids().filter(|&other| is_next(other) && counts(other) && can_act(other)).count()
        as i64
}

fn squares_between(conflict: &Conflict, id: ActorId, other: ActorId) -> Option<i32> {
    conflict.map.as_ref()?;
    Some(conflict.cast[id].condition.place?.distance(conflict.cast[other].condition.place?))
}

/// Whoever is in an area that is aimed at a square, and not behind a wall from where it starts.
pub fn caught(
    situation: &Situation,
    id: ActorId,
    shape: Shape,
    size: i32,
    aimed_at: Square,
) -> Result<Vec<ActorId>> {
    let map = situation.map.as_ref().ok_or(Refusal::NoMap)?;
    let maker = situation.place_of(id)?.ok_or(Refusal::NoMap)?;
    let centre = Place { square: map.check(aimed_at)?, size: 1 };
    let origin = if shape == Shape::Burst { centre } else { maker };
    let covers = |square: Square| match shape {
        Shape::Burst => aimed_at.distance(square) <= size,
        Shape::Cone | Shape::Line => {
            let (along, aside) = along_and_aside(maker.square, aimed_at, square);
            let half_width = if shape == Shape::Cone { along / 2.0 } else { 0.5 };
            along > 0.0 && aside <= half_width && maker.distance(Place { square, size: 1 }) <= size
        }
    };

    let mut caught = Vec::new();
    for (other, place) in situation.placed() {
        let is_spared = other == id && shape != Shape::Burst;
        if !is_spared
            && situation.stands(other)
            && place.squares().any(covers)
            && map.in_sight(origin, place)
        {
            caught.push(other);
        }
    }
    Ok(caught)
}

/// How far a square is along the line from `start` through `toward`, and how far to one side.
fn along_and_aside(start: Square, toward: Square, square: Square) -> (f64, f64) {
    let offset = |square: Square| {
        (f64::from(square.column() - start.column()), f64::from(square.row() - start.row()))
    };
    let (across, down) = offset(toward);
    let (x, y) = offset(square);
    let length = across.hypot(down).max(1.0);
    ((x * across + y * down) / length, (x * down - y * across).abs() / length)
}
