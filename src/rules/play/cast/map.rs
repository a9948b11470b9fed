//! The conflict's map: making it and standing on it.

use std::collections::HashSet;

use crate::rules::game::prelude::*;
use crate::rules::play::view::tokens::map_view;

pub fn create_map(now: &mut Situation, width: i32, height: i32, cx: &mut Context) -> Result {
    let old = now.map.replace(Map::new(width, height)?);
    let lifted = now.cast.everyone_ever().map(|(id, _)| Impact(id, Change::Place(None)));
    now.impose(Vec::from_iter(lifted), cx);
    place_newcomers(now, cx);
    cx.say(Notice::NewMap(old.is_some(), width, height));
    show_map(now, cx)
}

pub fn paint(now: &mut Situation, squares: &Typed, terrain: Terrain, cx: &mut Context) -> Result {
    let map = now.map.as_mut().ok_or(Refusal::NoMap)?;
    let mut painted = HashSet::new();
    for (first, last) in Square::parse_ranges(squares)? {
        painted.extend(map.check(first)?.rectangle(map.check(last)?));
    }
    painted.iter().for_each(|&square| map.paint(square, terrain));
    cx.say(Notice::Painted(painted.len(), word(terrain), squares.clone()));
    let caught =
        now.placed().filter(|(_, place)| place.squares().any(|square| painted.contains(&square)));
    let caught = Value::all(caught.map(|(id, _)| now.cast[id].name()));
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
        return Err(Refusal::Occupied(place.square, now.name_of(other)));
    }
    let ground = map.terrain(place.square).filter(|terrain| *terrain != Terrain::Open);
    cx.say_of(&actor.sheet, Notice::Placed(actor.name().clone(), place.square, ground.map(word)));
    now.impose(vec![Impact(id, Change::Place(Some(place)))], cx);
    show_map(now, cx)
}

fn show_map(now: &Situation, cx: &mut Context) -> Result {
    cx.show(Event::Map(map_view(now, true).ok_or(Refusal::NoMap)?));
    Ok(())
}

/// Puts whoever has no square on the free one nearest their team's edge.
pub fn place_newcomers(now: &mut Situation, cx: &mut Context) {
    let Some(map) = now.map.clone() else { return };
    let (right, bottom) = (map.width - 1, map.height - 1);
    // In halves of the map, across and down.
    let edges = [(0, 1), (2, 1), (1, 0), (1, 2), (0, 0), (2, 2), (2, 0), (0, 2)];
    for id in now.cast.present().map(|(id, _)| id).collect::<Vec<_>>() {
        let actor = &now.cast[id];
        let others: HashSet<Square> =
            now.placed().filter(|(other, _)| *other != id).flat_map(|(_, p)| p.squares()).collect();
        if actor
            .condition
            .place
            .is_some_and(|place| place.squares().all(|square| !others.contains(&square)))
        {
            continue;
        }
        let is_free =
            |square| map.terrain(square) == Some(Terrain::Open) && !others.contains(&square);
        let (column, row) = edges[actor.team.number() % edges.len()];
        let places = map.squares().map(|square| Place { square, size: actor.sheet.size() });
        let place = places
            .filter(|place| place.squares().all(is_free))
            .min_by_key(|p| p.square.spread(Square(column * right / 2, row * bottom / 2)));
        now.impose(vec![Impact(id, Change::Place(place))], cx);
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
