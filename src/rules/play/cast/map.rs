//! The conflict's map: making it and standing on it.

use std::collections::HashSet;

use crate::rules::game::prelude::*;
use crate::rules::play::view::tokens::map_view;

pub fn create_map(now: &mut Situation, width: i32, height: i32, cx: &mut Context) -> Result {
    let old = now.map.replace(Map::new(width, height)?);
    let lifted = now.cast.everyone_ever().map(|(id, _)| Impact(id, Change::Place(None)));
    now.impose(Vec::from_iter(lifted), cx);
    place_newcomers(now, cx);
    cx.say(Notice::NewMap { replaces: old.is_some(), width, height });
    show_map(now, cx)
}

pub fn paint(now: &mut Situation, squares: &Typed, terrain: Terrain, cx: &mut Context) -> Result {
    let map = now.map.as_mut().ok_or(Refusal::NoMap)?;
    let mut painted = HashSet::new();
    for (first, last) in Square::parse_ranges(squares)? {
        painted.extend(map.check(first)?.rectangle(map.check(last)?));
    }
    painted.iter().for_each(|&square| map.paint(square, terrain));
    cx.say(Notice::Painted {
        count: painted.len(),
        terrain: word(terrain),
        squares: squares.clone(),
    });
    let caught =
        now.placed().filter(|(_, place)| place.squares().any(|square| painted.contains(&square)));
    let caught = Value::all(
        caught.filter(|(id, _)| !now.is_concealed(*id)).map(|(id, _)| now.cast[id].name()),
    );
    if !caught.is_nothing() && matches!(terrain, Terrain::Wall | Terrain::Gap) {
        cx.say(Notice::PaintedOver(caught));
    }
    show_map(now, cx)
}

pub fn place_token(
    now: &mut Situation,
    id: ActorId,
    at: &Typed,
    size: Option<i32>,
    cx: &mut Context,
) -> Result {
    let (map, actor) = (now.map.as_ref().ok_or(Refusal::NoMap)?, &now.cast[id]);
    let size = size
        .or(actor.condition.place.map(|place| place.size))
        .unwrap_or(actor.sheet.size())
        .clamp(1, 2);
    let place = Place { square: Square::parse(at.as_str())?, size };
    place.squares().try_for_each(|square| map.check(square).map(drop))?;
    if let Some((other, _)) =
        now.placed().find(|(other, theirs)| *other != id && theirs.steps(place) == 0)
    {
        return Err(Refusal::Occupied { square: place.square, name: now.name_of(other) });
    }
    let ground = map.terrain(place.square).filter(|terrain| *terrain != Terrain::Open);
    let secret = |value: Value| Value::secret_if(now.is_concealed(id), value);
    cx.say_of(
        &actor.sheet,
        Notice::Placed {
            name: actor.name().clone(),
            square: secret(place.square.into()),
            terrain: secret(ground.map(word).into()),
        },
    );
    now.impose(vec![Impact(id, Change::Place(Some(place)))], cx);
    show_map(now, cx)
}

fn show_map(now: &Situation, cx: &mut Context) -> Result {
    cx.show(Event::Map(map_view(now, true).ok_or(Refusal::NoMap)?));
    Ok(())
}

/// Puts whoever has no square on the free one nearest their team's edge.
pub fn place_newcomers(now: &mut Situation, cx: &mut Context) {
    let Some((right, bottom)) = now.map.as_ref().map(|map| (map.width - 1, map.height - 1)) else {
        return;
    };
    // In halves of the map, across and down.
    let edges = [(0, 1), (2, 1), (1, 0), (1, 2), (0, 0), (2, 2), (2, 0), (0, 2)];
    for id in now.cast.present().map(|(id, _)| id).collect::<Vec<_>>() {
        let actor = &now.cast[id];
        let is_free =
            |place| now.placed().all(|(other, theirs)| other == id || theirs.steps(place) > 0);
        if !actor.condition.place.is_some_and(is_free) {
            let (column, row) = edges[actor.team.number() % edges.len()];
            let edge = Place {
                square: Square(column * right / 2, row * bottom / 2),
                size: actor.sheet.size(),
            };
            now.impose(vec![Impact(id, Change::Place(free_place(now, id, edge)))], cx);
        }
    }
}

fn word(terrain: Terrain) -> Phrase {
    match terrain {
        Terrain::Open => Phrase::OpenGround,
        Terrain::Difficult => Phrase::DifficultGround,
        Terrain::Wall => Phrase::Wall,
        Terrain::Gap => Phrase::Gap,
    }
}

/// A move that is taken back may return someone to a square that has been filled since.
pub fn step_aside(now: &mut Situation, cx: &mut Context) {
    let mut seen = HashSet::new();
    if now.placed().flat_map(|(_, place)| place.squares()).all(|square| seen.insert(square)) {
        return;
    }
    let moves = now
        .ledger
        .impacts(true, |_| true)
        .into_iter()
        .filter(|it| matches!(it.1, Change::Place(_)));
    let moved = Vec::from_iter(moves.map(|it| it.0));
    let mut all = Vec::from_iter(now.placed());
    all.sort_by_key(|(id, _)| moved.contains(id));
    for (id, place) in all {
        let is_shared = now.placed().any(|(other, theirs)| other != id && theirs.steps(place) == 0);
        if let Some(aside) = is_shared.then(|| free_place(now, id, place)).flatten() {
            cx.say(Notice::StepsAside {
                name: now.name_of(id),
                square: Value::secret_if(now.is_concealed(id), aside.square),
            });
            now.impose(vec![Impact(id, Change::Place(Some(aside)))], cx);
        }
    }
}

/// The nearest to `near` on open ground.
fn free_place(now: &Situation, id: ActorId, near: Place) -> Option<Place> {
    let (map, others) = (now.map.as_ref()?, now.placed().filter(|(other, _)| *other != id));
    let others: HashSet<Square> = others.flat_map(|(_, place)| place.squares()).collect();
    let is_free = |square| map.terrain(square) == Some(Terrain::Open) && !others.contains(&square);
    map.squares()
        .map(|it| near.at(it))
        .filter(|it| it.squares().all(is_free))
        .min_by_key(|it| it.square.spread(near.square))
}
