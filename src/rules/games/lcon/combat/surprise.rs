//! Being unaware of an attack, which leaves a target able only to Resist.

use crate::rules::game::prelude::*;

vocabulary! {
    enum Surprise { Unaware }
}

/// The status, for an ability to give.
pub fn unaware_status() -> Status {
    Status::harm(Surprise::Unaware, Lasts::Until(Until::NextTurn))
}

/// Those whom the GM names as surprised are Unaware until their first turn.
pub fn impacts(cast: &Cast, opening: &Opening) -> Result<Vec<Impact>> {
    let Some(surprised) = &opening.surprised else { return Ok(Vec::new()) };

    let mut impacts = Vec::new();
    for id in cast.find_characters(surprised)? {
        impacts.push(Impact(id, Change::Gain(Effect::named(Surprise::Unaware, Until::NextTurn))));
    }
    Ok(impacts)
}

/// A target is also unaware of any attack by someone who is Hidden.
pub fn is_unaware_of(situation: &Situation, target: ActorId, attack: &DeclaredAction) -> bool {
    situation.cast[target].condition.has_plain_status(Surprise::Unaware)
        || situation.is_undetected(attack.actor)
}
