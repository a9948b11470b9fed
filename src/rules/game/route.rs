//! From where a move is meant to go, to the squares that it passes through and what they cost.

use super::Situation;
use crate::rules::model::action::{Destination, Heading};
use crate::rules::model::character::{ActorId, Change};
use crate::rules::model::fact::{Phrase, Refusal, Result, Value};
use crate::rules::model::map::{Gait, Ground, Place, Square};
use crate::rules::model::state::{DeclaredAction, Stage};

/// What a plain move changes, how it is told, and how many squares it takes.
pub struct PlainMove {
    pub changes: Vec<Change>,
    pub told: Value,
    pub squares: i32,
}

/// A move of up to `allowance` squares. Without a map it is only told, and takes them all.
pub fn plain_move(
    situation: &Situation,
    id: ActorId,
    heading: &Heading,
    gait: Gait,
    allowance: i32,
) -> Result<PlainMove> {
    let ground = situation.ground(id, gait)?;
    if let Destination::Toward(other) | Destination::Away(other) = heading.to
        && other == id
    {
        return Err(Refusal::Themselves);
    }
    let Some(ground) = ground else {
        let told = move_without_a_map(situation, heading)?.into();
        return Ok(PlainMove { changes: Vec::new(), told, squares: allowance });
    };

    let start = ground.start.square;
    let (stops, end) = stops_on_the_way(situation, &ground, heading, allowance)?;
    let cost = route_cost(&ground, &stops)?;
    if cost == 0 {
        return Err(Refusal::NoProgress(start));
    }
    if cost > allowance {
        return Err(Refusal::TooFar { end, cost, allowance });
    }
    require_free(&ground, end)?;

    let arrival = Change::Place(Some(ground.start.at(end)));
    let told = Phrase::FromTo { from: start, to: end }.into();
    Ok(PlainMove { changes: vec![arrival], told, squares: cost })
}

fn move_without_a_map(situation: &Situation, heading: &Heading) -> Result<Phrase> {
    if !heading.via.is_empty() {
        return Err(Refusal::NoMap);
    }
    match heading.to {
        Destination::Toward(other) => Ok(Phrase::Toward(situation.name_of(other))),
        Destination::Away(other) => Ok(Phrase::AwayFrom(situation.name_of(other))),
        Destination::Square(_) | Destination::Metres(_) => Err(Refusal::WhereWithoutAMap),
    }
}

/// The squares to visit, and the last of them. `toward` and `away from` go as far as they can.
pub fn stops_on_the_way(
    situation: &Situation,
    ground: &Ground,
    heading: &Heading,
    allowance: i32,
) -> Result<(Vec<Square>, Square)> {
    let start = ground.start.square;
    let last_stop = heading.via.last().copied().unwrap_or(start);
    let allowance_left = allowance - ground.cost_via(start, &heading.via).unwrap_or(0);
    let place_of = |other| situation.place_of(other).map(|place| place.unwrap_or(ground.start));
    let or_stay = |best: Option<(Square, i32)>| best.map_or(last_stop, |(square, _)| square);

    let end = match heading.to {
        Destination::Square(square) => square,
        Destination::Toward(other) => {
            or_stay(ground.toward(last_stop, place_of(other)?, allowance_left))
        }
        Destination::Away(other) => {
            or_stay(ground.away(last_stop, place_of(other)?, allowance_left))
        }
        Destination::Metres(_) => return Err(Refusal::WhereOnTheMap),
    };

    let mut stops = heading.via.clone();
    stops.push(end);
    Ok((stops, end))
}

/// What a route costs in squares, from where the mover stands.
pub fn route_cost(ground: &Ground, stops: &[Square]) -> Result<i32> {
    for &stop in stops {
        ground.map.check(stop)?;
    }
    match ground.cost_via(ground.start.square, stops) {
        Ok(cost) => Ok(cost),
        Err(unreached) => {
            require_free(ground, unreached)?;
            Err(Refusal::NoWay(unreached))
        }
    }
}

pub fn require_free(ground: &Ground, square: Square) -> Result {
    if ground.is_free(square) { Ok(()) } else { Err(Refusal::Taken(square)) }
}

impl Situation<'_> {
    /// The map as it is for one character's move, if there is a map. Opponents block the way.
    /// A move cannot end on anyone, nor where another has declared to.
    pub fn ground(&self, mover: ActorId, gait: Gait) -> Result<Option<Ground<'_>>> {
        let start = self.place_of(mover)?;
        let Some((map, start)) = self.map.as_ref().zip(start) else { return Ok(None) };

        let mut blocking = Vec::new();
        let mut occupied = self.places_claimed_by_others(mover);
        for (other, place) in self.placed().filter(|(other, _)| *other != mover) {
            if !self.cast.are_allies(mover, other) && self.stands(other) {
                blocking.push(place);
            }
            if !self.is_about_to_leave(other) {
                occupied.push(place);
            }
        }

        let held = blocking.into_iter().flat_map(Place::squares).collect();
        let taken = occupied.into_iter().flat_map(Place::squares).collect();
        Ok(Some(Ground { map, start, gait, blocked: held, occupied: taken }))
    }

    /// Wherever the moves that others have declared, and have yet to make, could end.
    fn places_claimed_by_others(&self, mover: ActorId) -> Vec<Place> {
        let mut places = Vec::new();
        for declared in &self.turn.actions {
            if declared.actor == mover || declared.stage == Stage::Done {
                continue;
            }
            let plan = &declared.action.plan;
            let possible_changes = plan.branches.iter().flat_map(|branch| &branch.changes);
            for change in plan.before_the_roll.iter().chain(possible_changes) {
                if let Change::Place(Some(place)) = change {
                    places.push(*place);
                }
            }
        }
        places
    }

    /// Moves happen in the order declared, so a square that an ally is to leave will be free.
    fn is_about_to_leave(&self, id: ActorId) -> bool {
        let team_is_declaring = !self.is_individual() && !self.turn.locked;
        let is_a_move_to_come = |declared: &DeclaredAction| {
            declared.stage != Stage::Done && declared.action.plan.destination().is_some()
        };
        team_is_declaring && self.turn.actions_of(id).any(is_a_move_to_come)
    }
}
