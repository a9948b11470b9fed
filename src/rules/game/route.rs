//! From where a move is meant to go, to the squares that it passes through and what they cost.

use super::prelude::*;

pub fn require_free(ground: &Ground, square: Square) -> Result {
    if ground.is_free(square) { Ok(()) } else { Err(Refusal::Taken(square)) }
}

/// In squares, from where the mover stands.
pub fn price(ground: &Ground, stops: &[Square]) -> Result<i32> {
    stops.iter().try_for_each(|&stop| ground.map.check(stop).map(drop))?;
    ground
        .cost(ground.start.square, stops)
        .or_else(|stop| require_free(ground, stop).and(Err(Refusal::NoWay(stop))))
}

/// The squares to visit, and the last of them. `toward` and `away from` go as far as they can.
pub fn stops_on_the_way(
    now: &Situation,
    ground: &Ground,
    heading: &Heading,
    allowance: i32,
) -> Result<(Vec<Square>, Square)> {
    let from = heading.via.last().map_or(ground.start.square, |last| *last);
    let left = allowance - ground.cost(ground.start.square, &heading.via).unwrap_or(0);
    let there = |other| now.place_of(other).map(|place| place.unwrap_or(ground.start));
    let end = match heading.to {
        Destination::Square(square) => Some((square, 0)),
        Destination::Toward(other) => ground.toward(from, there(other)?, left),
        Destination::Away(other) => ground.away(from, there(other)?, left),
        Destination::Metres(_) => return Err(Refusal::WhereOnTheMap),
    };
    let end = end.map_or(from, |(square, _)| square);
    Ok(([&heading.via[..], &[end]].concat(), end))
}

/// A plain move of up to so many squares: what it changes, and in words. Without a map it is
/// only words, and distance is the GM's to judge.
pub fn plain_move(
    now: &Situation,
    id: ActorId,
    heading: &Heading,
    gait: Gait,
    allowance: i32,
) -> Result<(Vec<Change>, Value)> {
    let told = |way: Phrase| Ok((Vec::new(), way.into()));
    let ground = match (now.ground(id, gait)?, heading.to) {
        (_, Destination::Toward(other) | Destination::Away(other)) if other == id => {
            return Err(Refusal::Themselves);
        }
        (Some(ground), _) => ground,
        (None, _) if !heading.via.is_empty() => return Err(Refusal::NoMap),
        (None, Destination::Toward(it)) => return told(Phrase::Toward(now.name_of(it))),
        (None, Destination::Away(it)) => return told(Phrase::AwayFrom(now.name_of(it))),
        (None, _) => return Err(Refusal::WhereWithoutAMap),
    };
    let start = ground.start.square;
    let (stops, end) = stops_on_the_way(now, &ground, heading, allowance)?;
    match price(&ground, &stops)? {
        0 => Err(Refusal::NoProgress(start)),
        cost if cost > allowance => Err(Refusal::TooFar { end, cost, allowance }),
        _ => {
            require_free(&ground, end)?;
            Ok((
                vec![Change::Place(Some(ground.start.at(end)))],
                Phrase::FromTo { from: start, to: end }.into(),
            ))
        }
    }
}
