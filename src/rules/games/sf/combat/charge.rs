//! Charging.

use super::movement::{Way, allowance, by_bands, impossible};
use super::range::{Band, METRES_A_SQUARE};
use super::weapon::Weapon;
use super::{Act, range};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;

/// A Move in a straight line that ends within reach of the target.
pub fn charge(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &now.cast[id];
    let Some(&target) = action.targets.first() else {
        return Err(Refusal::NoTargets(action.verb.clone()));
    };
    let (weapon, name) = (Weapon::of(actor, action.with.as_ref()), now.cast[target].name());
    let chosen = match action.heading.as_ref().map(|it| (it.to, it.via.is_empty())) {
        None => None,
        Some((Destination::Toward(other), true)) if other == target => None,
        Some((Destination::Square(square), true)) if now.map.is_some() => Some(square),
        Some(_) => return impossible(Said::ChargeGoesStraight),
    };
    if range::between(now, id, target).is_ok_and(|band| band <= Band::Adjacent) {
        return impossible(Said::AlreadyAdjacent(name.clone()));
    }
    let (Some(ground), Some(there)) = (now.ground(id, Gait::Ordinary)?, now.place_of(target)?)
    else {
        let heading = Heading { to: Destination::Toward(target), via: Vec::new() };
        let Way { changes, .. } = by_bands(now, id, Act::Charge, &heading)?;
        let step = range::step(now, id, target);
        if weapon.bands_past(Band::of_step(step - 1)).is_none() {
            return impossible(Said::ChargeClosesOneBand {
                name: name.clone(),
                band: Band::of_step(step).term(),
            });
        }
        (action.plan.sure, action.plan.cues) = (changes, vec![Cue::Moves, Cue::Charges]);
        return Ok(());
    };
    let (start, allowance) = (ground.start, allowance(actor, Act::Charge));
    let ends = ground.map.squares().filter(|&end| {
        end != start.square && chosen.is_none_or(|chosen| chosen == end) && ground.is_free(end)
    });
    let ends = ends.filter_map(|end| {
        let past =
            weapon.bands_past(Band::of_metres(start.at(end).steps(there) * METRES_A_SQUARE)?)?;
        let metres = ground.straight(end).filter(|_| ground.map.in_sight(start.at(end), there))?
            * METRES_A_SQUARE;
        let is_too_far = metres > allowance;
        Some((is_too_far, if is_too_far { 0 } else { past }, metres, end.spread(start.square), end))
    });
    let Some((is_too_far, _, metres, _, end)) = ends.min() else {
        return impossible(Said::NoLineToCharge { from: start.square, name: name.clone() });
    };
    if is_too_far {
        return impossible(Said::ChargeTooFar { end, metres, allowance });
    }
    (action.plan.sure, action.plan.cues) =
        (vec![Change::Place(Some(start.at(end)))], vec![Cue::Moves, Cue::Charges]);
    action.plan.told = Said::Way { from: start.square, to: end, metres, allowance }.into();
    Ok(())
}
