//! The eleven boons.
//!
//! The bot works out those that a map shows, and those that a passive ability gives for nothing.
//! They are implied effects, and are never stored. The GM has the last word: taking such a boon
//! away stores an effect that denies it, such as `not Supported`.

use super::ability;
use crate::rules::game::prelude::*;

/// How near to each other a Unified team keeps. A square is a metre.
const UNIFIED_WITHIN_METRES: i32 = 20;

vocabulary! {
    pub enum Boon {
        Unified, Rested, Fed, Hydrated, Elevated, Supported, Unbound, Hidden, Steady, Moving, Flying,
    }
}

impl Boon {
    /// The changes that give the boon outright, in place of any denial of it.
    pub fn give(self, condition: &Condition, until: Until) -> Vec<Change> {
        let replaced = [EffectKind::Named(self.denial()), EffectKind::Named(self.term())];
        let mut changes = condition.changes_to_lose_if(|effect| replaced.contains(effect));
        changes.push(Change::Gain(Effect::named(self, until)));
        changes
    }

    /// The name of the effect that denies the boon.
    fn denial(self) -> Term {
        Term::from(format!("not {self}"))
    }

    fn is_denied(self, condition: &Condition) -> bool {
        let denial = EffectKind::Named(self.denial());
        condition.effects.iter().any(|effect| effect.kind == denial)
    }

    fn as_an_effect(self) -> Effect {
        Effect::named(self, Until::Removed)
    }
}

/// The boons that a character in this condition has without having been given them.
pub fn implied(situation: &Situation, id: ActorId, condition: &Condition) -> Vec<ImpliedEffect> {
    if !situation.is_able(id) {
        return Vec::new();
    }

    let mut implied = Vec::new();
    for boon in worked_out(situation, id, condition) {
        if !condition.has_plain_status(boon) {
            let denial = Change::Gain(Effect::status(boon.denial(), Until::Removed));
            implied.push(ImpliedEffect { effect: boon.as_an_effect(), lifted_by: vec![denial] });
        }
    }
    implied
}

fn worked_out(situation: &Situation, id: ActorId, condition: &Condition) -> Vec<Boon> {
    let mut boons = Vec::new();
    if let (Some(map), Some(here)) = (&situation.map, condition.place) {
        boons = Vicinity { situation, map, id, here }.boons();
        boons.retain(|boon| !boon.is_denied(condition));
    }

    // An ability's conditions may be met by the map's boons, or by those of an earlier ability.
    let sheet = &situation.cast[id].sheet;
    for (name, _) in ability::passives(sheet) {
        let mut so_far = condition.clone();
        so_far.effects.extend(boons.iter().map(|boon| boon.as_an_effect()));

        let given = given_by(name, sheet, &so_far);
        boons.extend(given.into_iter().filter(|boon| !boon.is_denied(condition)));
    }
    boons
}

/// The boons that one passive ability gives, if it costs nothing and its conditions hold.
fn given_by(ability_name: &Term, sheet: &Sheet, condition: &Condition) -> Vec<Boon> {
    let mut in_force = ability::free_passives_in_force(sheet, condition).into_iter();
    let Some((_, reading)) = in_force.find(|(name, _)| *name == ability_name) else {
        return Vec::new();
    };

    let mut boons = Vec::new();
    for clause in &reading.clauses {
        if let ClauseKind::Give { status, .. } = &clause.kind {
            boons.extend(status.name.read::<Boon>());
        }
    }
    boons
}

/// The map around one character, who is taken to be `here`.
struct Vicinity<'a> {
    situation: &'a Situation<'a>,
    map: &'a Map,
    id: ActorId,
    here: Place,
}

impl Vicinity<'_> {
    fn boons(&self) -> Vec<Boon> {
        let mut boons = Vec::new();
        if self.is_unified() {
            boons.push(Boon::Unified);
        }
        if self.is_supported() {
            boons.push(Boon::Supported);
        }
        if self.is_unbound() {
            boons.push(Boon::Unbound);
        }
        boons
    }

    /// The team has at least two members, all of them conscious and near each other.
    fn is_unified(&self) -> bool {
        let team = self.team();
        let is_near_the_rest = |member| {
            team.iter().all(|&other| self.are_within(UNIFIED_WITHIN_METRES, member, other))
        };
        team.len() > 1
            && team.iter().all(|&member| self.situation.is_able(member) && is_near_the_rest(member))
    }

    /// A conscious teammate is adjacent.
    fn is_supported(&self) -> bool {
        self.team().into_iter().any(|mate| self.is_adjacent(mate) && self.situation.is_able(mate))
    }

    /// No unit and no wall is adjacent.
    fn is_unbound(&self) -> bool {
        let is_beside_a_unit =
            self.situation.cast.known_to_players().any(|(other, _)| self.is_adjacent(other));

        let Square(column, row) = self.here.square;
        let top_left = Square(column - 1, row - 1);
        let bottom_right = Square(column + self.here.size, row + self.here.size);
        let is_beside_a_wall = top_left
            .rectangle(bottom_right)
            .any(|square| self.map.terrain(square) == Some(Terrain::Wall));

        !is_beside_a_unit && !is_beside_a_wall
    }

    /// With the character themselves.
    fn team(&self) -> Vec<ActorId> {
        let cast = &self.situation.cast;
        let members = cast.known_to_players().filter(|(_, actor)| actor.team == cast[self.id].team);
        members.map(|(id, _)| id).collect()
    }

    fn is_adjacent(&self, other: ActorId) -> bool {
        other != self.id && self.are_within(1, self.id, other)
    }

    fn are_within(&self, metres: i32, first: ActorId, second: ActorId) -> bool {
        match (self.place_of(first), self.place_of(second)) {
            (Some(first), Some(second)) => first.distance(second) <= metres,
            _ => false,
        }
    }

    fn place_of(&self, id: ActorId) -> Option<Place> {
        if id == self.id { Some(self.here) } else { self.situation.cast[id].condition.place }
    }
}
