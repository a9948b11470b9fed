//! The conflict's map: making it, painting it, and giving each character a place of their own on
//! it.

use std::collections::HashSet;

use crate::rules::game::{Context, Situation};
use crate::rules::model::character::{ActorId, Change, Impact, TeamId};
use crate::rules::model::fact::{Event, Notice, Phrase, Refusal, Result, Value};
use crate::rules::model::map::{Map, Place, Square, Terrain};
use crate::rules::model::state::Conflict;
use crate::rules::play::view::tokens::{MapExtent, map_picture};
use crate::text::Typed;

/// Starts a blank map, on which everyone is placed afresh.
pub fn create_map(
    situation: &mut Situation,
    width: i32,
    height: i32,
    context: &mut Context,
) -> Result {
    let replaces = situation.map.is_some();
    situation.map = Some(Map::new(width, height)?);
    let lifted = situation.cast.ids().map(|id| Impact(id, Change::Place(None))).collect();
    situation.impose(lifted, context);
    place_newcomers(situation, context);
    context.say(Notice::NewMap { replaces, width, height });
    show_map(situation, context)
}

pub fn paint(
    situation: &mut Situation,
    squares: &Typed,
    terrain: Terrain,
    context: &mut Context,
) -> Result {
    let map = situation.map.as_mut().ok_or(Refusal::NoMap)?;
    let mut painted = HashSet::new();
    for (first, last) in Square::parse_ranges(squares)? {
        painted.extend(map.check(first)?.rectangle(map.check(last)?));
    }
    for &square in &painted {
        map.paint(square, terrain);
    }
    let count = painted.len();
    context.say(Notice::Painted {
        count,
        terrain: terrain_name(terrain),
        squares: squares.clone(),
    });

    if matches!(terrain, Terrain::Wall | Terrain::Gap) {
        let names = names_of_those_seen_on(situation, &painted);
        if !names.is_nothing() {
            context.say(Notice::PaintedOver(names));
        }
    }
    show_map(situation, context)
}

fn names_of_those_seen_on(situation: &Situation, squares: &HashSet<Square>) -> Value {
    let seen_there = situation.placed().filter(|&(id, place)| {
        !situation.has_secret_place(id) && place.squares().any(|square| squares.contains(&square))
    });
    Value::list(seen_there.map(|(id, _)| situation.cast[id].name()))
}

/// Puts a character on a square. Without a `size`, their token keeps the one that it has.
pub fn place_token(
    situation: &mut Situation,
    id: ActorId,
    square: &Typed,
    size: Option<i32>,
    context: &mut Context,
) -> Result {
    let map = situation.map.as_ref().ok_or(Refusal::NoMap)?;
    let actor = &situation.cast[id];
    let present_size = actor.condition.place.map_or(actor.sheet.size(), |place| place.size);
    let size = size.unwrap_or(present_size).clamp(1, 2);
    let place = Place { square: Square::parse(square.as_str())?, size };
    for square in place.squares() {
        map.check(square)?;
    }
    if let Some(other) = someone_else_at(situation, id, place) {
        return Err(Refusal::Occupied { square: place.square, name: situation.name_of(other) });
    }

    let special_terrain = map.terrain(place.square).filter(|terrain| *terrain != Terrain::Open);
    let is_secret = situation.has_secret_place(id);
    let notice = Notice::Placed {
        name: actor.name().clone(),
        square: Value::secret_if(is_secret, place.square),
        terrain: Value::secret_if(is_secret, special_terrain.map(terrain_name)),
    };
    context.say_of(&actor.sheet, notice);
    situation.impose(vec![Impact(id, Change::Place(Some(place)))], context);
    show_map(situation, context)
}

fn show_map(situation: &Situation, context: &mut Context) -> Result {
    let picture = map_picture(situation, MapExtent::Whole).ok_or(Refusal::NoMap)?;
    context.show(Event::Map(picture));
    Ok(())
}

fn terrain_name(terrain: Terrain) -> Phrase {
    match terrain {
        Terrain::Open => Phrase::OpenGround,
        Terrain::Difficult => Phrase::DifficultGround,
        Terrain::Wall => Phrase::Wall,
        Terrain::Gap => Phrase::Gap,
    }
}

/// Puts whoever has no place of their own on the free one nearest their team's edge.
pub fn place_newcomers(situation: &mut Situation, context: &mut Context) {
    let present: Vec<ActorId> = situation.cast.present().map(|(id, _)| id).collect();
    for id in present {
        let Some(map) = &situation.map else { return };
        let actor = &situation.cast[id];
        let is_their_own = |place| someone_else_at(situation, id, place).is_none();
        if actor.condition.place.is_some_and(is_their_own) {
            continue;
        }
        let edge = Place { square: starting_square(map, actor.team), size: actor.sheet.size() };
        let place = nearest_free_place(situation, id, edge);
        situation.impose(vec![Impact(id, Change::Place(place))], context);
    }
}

/// Teams take the middles of the edges, in pairs that face each other, and then the corners.
fn starting_square(map: &Map, team: TeamId) -> Square {
    let right = map.width - 1;
    let bottom = map.height - 1;
    let squares = [
        Square(0, bottom / 2),
        Square(right, bottom / 2),
        Square(right / 2, 0),
        Square(right / 2, bottom),
        Square(0, 0),
        Square(right, bottom),
        Square(right, 0),
        Square(0, bottom),
    ];
    squares[team.number() % squares.len()]
}

/// Has someone step aside wherever two share a square. That happens when a move is taken back, and
/// returns its mover to a square that has been filled since.
pub fn separate_tokens(situation: &mut Situation, context: &mut Context) {
    let mut filled = HashSet::new();
    let none_is_shared = situation
        .placed()
        .flat_map(|(_, place)| place.squares())
        .all(|square| filled.insert(square));
    if none_is_shared {
        return;
    }

    // Whoever has moved there in this turn keeps the square, so they are looked at last.
    let movers = movers_this_turn(situation);
    let mut placed: Vec<(ActorId, Place)> = situation.placed().collect();
    placed.sort_by_key(|(id, _)| movers.contains(id));
    for (id, place) in placed {
        if someone_else_at(situation, id, place).is_some()
            && let Some(aside) = nearest_free_place(situation, id, place)
        {
            let square = Value::secret_if(situation.has_secret_place(id), aside.square);
            context.say(Notice::StepsAside { name: situation.name_of(id), square });
            situation.impose(vec![Impact(id, Change::Place(Some(aside)))], context);
        }
    }
}

fn movers_this_turn(conflict: &Conflict) -> Vec<ActorId> {
    let mut movers = Vec::new();
    for Impact(id, change) in conflict.ledger.landed_impacts(|_| true) {
        if matches!(change, Change::Place(_)) {
            movers.push(*id);
        }
    }
    movers
}

/// The first character besides `id` whose token overlaps that place.
fn someone_else_at(conflict: &Conflict, id: ActorId, place: Place) -> Option<ActorId> {
    let (other, _) =
        conflict.placed().find(|&(other, theirs)| other != id && theirs.distance(place) == 0)?;
    Some(other)
}

/// A place of the same size as `near`, wholly on open ground where nobody else stands.
fn nearest_free_place(conflict: &Conflict, id: ActorId, near: Place) -> Option<Place> {
    let map = conflict.map.as_ref()?;
    let others = conflict.placed().filter(|&(other, _)| other != id);
    let taken: HashSet<Square> = others.flat_map(|(_, place)| place.squares()).collect();
    let is_free = |square| map.terrain(square) == Some(Terrain::Open) && !taken.contains(&square);
    map.squares()
        .map(|square| near.at(square))
        .filter(|place| place.squares().all(is_free))
        .min_by_key(|place| place.square.squared_distance(near.square))
}
