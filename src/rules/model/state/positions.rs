//! Where each character is: on the map, or else in range bands from each other.

use super::Conflict;
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::map::Place;
use crate::rules::model::spec::Term;

impl Conflict {
    /// Everyone present who is on the map.
    pub fn placed(&self) -> impl Iterator<Item = (ActorId, Place)> {
        self.cast.present().filter_map(|(id, actor)| Some((id, actor.condition.place?)))
    }

    /// Where a character stands. `None` without a map, and a refusal if they are not on it.
    pub fn place_of(&self, id: ActorId) -> Result<Option<Place>> {
        if self.map.is_none() {
            return Ok(None);
        }
        match self.cast[id].condition.place {
            Some(place) => Ok(Some(place)),
            None => Err(Refusal::Unplaced(self.name_of(id))),
        }
    }

    /// On a map, refuses a target who is more than `reach` squares away, or behind a wall.
    pub fn require_reach(&self, id: ActorId, target: ActorId, reach: i32) -> Result {
        let Some(map) = &self.map else { return Ok(()) };
        let Some(here) = self.place_of(id)? else { return Ok(()) };
        let Some(there) = self.place_of(target)? else { return Ok(()) };

        let name = self.name_of(target);
        let steps = here.distance(there);
        if steps > reach {
            return Err(Refusal::OutOfReach { name, steps, reach });
        }
        if !map.in_sight(here, there) {
            return Err(Refusal::OutOfSight { name, from: here.square, to: there.square });
        }
        Ok(())
    }

    /// Without a map, which of `bands` two characters are at from each other, counted from 0.
    pub fn range_band_between(&self, actor: ActorId, other: ActorId, bands: &[Term]) -> i32 {
        let farthest_band = bands.len().saturating_sub(1) as i32;
        self.bands_apart(actor, other).clamp(0, farthest_band)
    }

    /// The same, before it is held to the bands that there are. A team starts together.
    pub fn bands_apart(&self, actor: ActorId, other: ActorId) -> i32 {
        let are_teammates = self.cast[actor].team == self.cast[other].team;
        let at_the_start = if are_teammates { 0 } else { self.range };
        at_the_start + self.bands_moved(actor, other) + self.bands_moved(other, actor)
    }

    fn bands_moved(&self, mover: ActorId, away_from: ActorId) -> i32 {
        self.cast[mover].condition.gaps.get(&away_from).copied().unwrap_or(0)
    }
}
