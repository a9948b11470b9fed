//! Where each character is: in the turn order, and on the field.

use crate::rules::model::*;

impl Conflict {
    pub fn order_of(&self, round: u32) -> &[Slot] {
        if round == 0 { &self.surprise } else { &self.order }
    }

    pub fn slots_at(&self, first: Moment, further: usize) -> &[Slot] {
        self.order_of(first.round).get(first.slot..=first.slot + further).unwrap_or_default()
    }

    /// The places in the order whose turn this is.
    pub fn slots(&self) -> &[Slot] {
        self.slots_at(self.turn.moment, self.turn.further)
    }

    pub fn is_up(&self, id: ActorId) -> bool {
        self.slots().iter().any(|slot| slot.holds(id, &self.cast))
    }

    pub fn who_is_up(&self) -> Value {
        if self.only_lurkers_are_up() {
            return Phrase::TheGm.into();
        }
        let known = self.slots().iter().filter(|&&slot| !self.cast.lurks(slot));
        Value::all(known.map(|slot| slot.name(&self.cast)))
    }

    pub fn only_lurkers_are_up(&self) -> bool {
        !self.slots().is_empty() && self.slots().iter().all(|&slot| self.cast.lurks(slot))
    }

    /// The point at which something that lasts `rounds` from now ends.
    pub fn after(&self, rounds: u32) -> Until {
        self.rounds_from(self.turn.moment.slot, rounds)
    }

    /// The same, for something that lands only as this turn ends.
    pub fn after_turn(&self, rounds: u32) -> Until {
        self.rounds_from(self.turn.moment.slot + self.turn.further + 1, rounds)
    }

    pub fn rounds_from(&self, slot: usize, rounds: u32) -> Until {
        let round = self.round();
        let slot = if round == 0 { 0 } else { slot };
        Until::Moment(Moment { round: round.max(1).saturating_add(rounds), slot })
    }
    pub fn placed(&self) -> impl Iterator<Item = (ActorId, Place)> {
        self.cast.present().filter_map(|(id, actor)| Some((id, actor.condition.place?)))
    }

    /// Where a character stands. `None` without a map.
    pub fn place_of(&self, id: ActorId) -> Result<Option<Place>> {
        let actor = &self.cast[id];
        let unplaced = || Refusal::Unplaced(self.name_of(id));
        self.map.as_ref().map(|_| actor.condition.place.ok_or_else(unplaced)).transpose()
    }
    /// Refuses a target who is behind a wall, or more than `reach` squares away.
    pub fn require_reach(&self, id: ActorId, target: ActorId, reach: i32) -> Result {
        let (Some(map), Some(here), Some(there)) =
            (&self.map, self.place_of(id)?, self.place_of(target)?)
        else {
            return Ok(());
        };
        let name = self.name_of(target);
        match here.steps(there) {
            steps if steps > reach => Err(Refusal::OutOfReach { name, steps, reach }),
            _ if !map.in_sight(here, there) => {
                Err(Refusal::OutOfSight { name, from: here.square, to: there.square })
            }
            _ => Ok(()),
        }
    }

    /// Without a map, how many of `bands` lie between two characters. A team starts together.
    pub fn gap(&self, a: ActorId, b: ActorId, bands: &[Term]) -> i32 {
        self.bands_apart(a, b).min(bands.len() as i32 - 1).max(0)
    }

    /// The same, before it is held to the bands that there are.
    pub fn bands_apart(&self, a: ActorId, b: ActorId) -> i32 {
        let moved =
            |mover: ActorId, other| self.cast[mover].condition.gaps.get(&other).map_or(0, |by| *by);
        let start = if self.cast[a].team == self.cast[b].team { 0 } else { self.range };
        start + moved(a, b) + moved(b, a)
    }
}
