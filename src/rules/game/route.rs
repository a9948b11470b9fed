//! From where a move is meant to go, to the squares that it passes through and what they cost.

use crate::rules::model::{
    ActorId, Change, Conflict, Destination, Gait, Ground, Heading, Phrase, Refusal, Square, Value,
};

pub fn require_free(ground: &Ground<'_>, square: Square) -> Result<(), Refusal> {
    if ground.is_free(square) { Ok(()) } else { Err(Refusal::Taken(square)) }
}

/// In squares, from where the mover stands.
pub fn price(ground: &Ground<'_>, stops: &[Square]) -> Result<i32, Refusal> {
    stops.iter().try_for_each(|&stop| ground.map.check(stop).map(drop))?;
    ground
        .cost(ground.start.square, stops)
        .or_else(|stop| require_free(ground, stop).and(Err(Refusal::NoWay(stop))))
}

impl Conflict {
    /// The squares to visit, and the last of them. `toward` and `away from` go as far as they can.
    pub fn stops(
        &self,
        ground: &Ground<'_>,
        heading: &Heading,
        allowance: i32,
    ) -> Result<(Vec<Square>, Square), Refusal> {
        let from = heading.via.last().map_or(ground.start.square, |last| *last);
        let left = allowance - ground.cost(ground.start.square, &heading.via).unwrap_or(0);
        let there = |other| self.place_of(other).map(|place| place.unwrap_or(ground.start));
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
        &self,
        id: ActorId,
        heading: &Heading,
        gait: Gait,
        allowance: i32,
    ) -> Result<(Vec<Change>, Value), Refusal> {
        let name = |other: ActorId| self.cast[other].name().clone();
        let ground = match (self.ground(id, gait)?, heading.to) {
            (_, Destination::Toward(other) | Destination::Away(other)) if other == id => {
                return Err(Refusal::Themselves);
            }
            (Some(ground), _) => ground,
            (None, _) if !heading.via.is_empty() => return Err(Refusal::NoMap),
            (None, Destination::Toward(other)) => {
                return Ok((Vec::new(), Phrase::Toward(name(other)).into()));
            }
            (None, Destination::Away(other)) => {
                return Ok((Vec::new(), Phrase::AwayFrom(name(other)).into()));
            }
            (None, _) => return Err(Refusal::WhereWithoutAMap),
        };
        let (start, (stops, end)) = (ground.start.square, self.stops(&ground, heading, allowance)?);
        match price(&ground, &stops)? {
            0 => Err(Refusal::NoProgress(start)),
            cost if cost > allowance => Err(Refusal::TooFar(end, cost, allowance)),
            _ => {
                require_free(&ground, end)?;
                Ok((
                    vec![Change::Place(Some(ground.start.at(end)))],
                    Phrase::FromTo(start, end).into(),
                ))
            }
        }
    }

    /// Refuses a target who is behind a wall, or more than `reach` squares away.
    pub fn require_reach(&self, id: ActorId, target: ActorId, reach: i32) -> Result<(), Refusal> {
        let (Some(map), Some(here), Some(there)) =
            (&self.map, self.place_of(id)?, self.place_of(target)?)
        else {
            return Ok(());
        };
        let name = self.cast[target].name().clone();
        match here.steps(there) {
            steps if steps > reach => Err(Refusal::OutOfReach(name, steps, reach)),
            _ if !map.in_sight(here, there) => {
                Err(Refusal::OutOfSight(name, here.square, there.square))
            }
            _ => Ok(()),
        }
    }
}
