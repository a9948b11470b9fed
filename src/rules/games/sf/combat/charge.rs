//! The Charge: a Move in a straight line that ends in a melee attack.

use super::actions::CombatAction;
use super::range::{self, Band, METRES_A_SQUARE};
use super::weapon::SfWeapon;
use super::{attack, movement};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;

pub fn plan(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &situation.cast[id];
    let Some(&target) = action.targets.first() else {
        return Err(Refusal::NoTargets(action.verb.clone()));
    };
    let charge = Charge {
        situation,
        charger: id,
        target,
        weapon: SfWeapon::of(actor, action.with.as_ref()),
        chosen_end: chosen_end(situation, action.heading.as_ref(), target)?,
    };
    if range::between(situation, id, target).is_ok_and(|band| band <= Band::Adjacent) {
        return Err(Refusal::because(Said::AlreadyAdjacent(situation.name_of(target))));
    }

    let ground = situation.ground(id, Gait::Ordinary)?;
    let target_place = situation.place_of(target)?;
    action.plan = match (ground, target_place) {
        (Some(ground), Some(target_place)) => charge.plan_on_the_map(&ground, target_place)?,
        _ => charge.plan_by_bands()?,
    };
    action.plan.cues = vec![Cue::Moves, Cue::Charges];
    attack::plan_use_of_the_weapon(actor, action)
}

/// A Charge goes straight at its target, so all that `to` can choose is the square it ends on.
fn chosen_end(
    situation: &Situation,
    heading: Option<&Heading>,
    target: ActorId,
) -> Result<Option<Square>> {
    let Some(heading) = heading else { return Ok(None) };
    let is_direct = heading.via.is_empty();
    match heading.to {
        Destination::Toward(other) if is_direct && other == target => Ok(None),
        Destination::Square(square) if is_direct && situation.map.is_some() => Ok(Some(square)),
        _ => Err(Refusal::because(Said::ChargeGoesStraight)),
    }
}

/// A Charge whose way has yet to be found.
struct Charge<'a> {
    situation: &'a Situation<'a>,
    charger: ActorId,
    target: ActorId,
    weapon: SfWeapon,
    chosen_end: Option<Square>,
}

/// A square from which a Charge could strike its target.
struct ChargeEnd {
    square: Square,
    /// The length of the Charge.
    metres: i32,
    /// How far the weapon must stretch from there.
    bands_past_its_range: i32,
}

impl Charge<'_> {
    /// Without a map, a Charge closes one increment, as a Move does.
    fn plan_by_bands(&self) -> Result<Plan> {
        let Self { situation, charger, target, .. } = *self;
        let heading = Heading { to: Destination::Toward(target), via: Vec::new() };
        let journey =
            movement::journey_by_bands(situation, charger, CombatAction::Charge, &heading)?;

        let increments = range::increments_between(situation, charger, target);
        if self.weapon.bands_past(Band::of_increments(increments - 1)).is_none() {
            let name = situation.name_of(target);
            let band = Band::of_increments(increments).term();
            return Err(Refusal::because(Said::ChargeClosesOneBand { name, band }));
        }
        Ok(Plan { before_the_roll: journey.changes, ..Plan::default() })
    }

    fn plan_on_the_map(&self, ground: &Ground, target_place: Place) -> Result<Plan> {
        let start = ground.start.square;
        let allowance =
            movement::allowance(&self.situation.cast[self.charger], CombatAction::Charge);
        let mut ends = Vec::new();
        for square in ground.map.squares() {
            ends.extend(self.ending_on(square, ground, target_place));
        }

        // The best end is where the weapon stretches least, and then the nearest and straightest.
        let nearness =
            |end: &ChargeEnd| (end.metres, end.square.squared_distance(start), end.square);
        let within_allowance = ends.iter().filter(|end| end.metres <= allowance);
        let best = within_allowance.min_by_key(|end| (end.bands_past_its_range, nearness(end)));
        if let Some(&ChargeEnd { square, metres, .. }) = best {
            return Ok(Plan {
                before_the_roll: vec![movement::move_to(ground, square)],
                told: Said::Way { from: start, to: square, metres, allowance }.into(),
                ..Plan::default()
            });
        }

        let why_not = match ends.into_iter().min_by_key(nearness) {
            Some(end) => Said::ChargeTooFar { end: end.square, metres: end.metres, allowance },
            None => Said::NoLineToCharge { from: start, name: self.situation.name_of(self.target) },
        };
        Err(Refusal::because(why_not))
    }

    /// `None` unless the square is free, in a straight line, and in sight and reach of the target.
    fn ending_on(&self, square: Square, ground: &Ground, target_place: Place) -> Option<ChargeEnd> {
        let is_allowed = self.chosen_end.is_none_or(|chosen| chosen == square);
        if square == ground.start.square || !is_allowed || !ground.is_free(square) {
            return None;
        }

        let place = ground.start.at(square);
        let band = Band::of_metres(place.distance(target_place) * METRES_A_SQUARE)?;
        let bands_past_its_range = self.weapon.bands_past(band)?;
        let metres = ground.straight_cost(square)? * METRES_A_SQUARE;
        if !ground.map.in_sight(place, target_place) {
            return None;
        }
        Some(ChargeEnd { square, metres, bands_past_its_range })
    }
}
