//! The Counter-Attack: a delayed attack that is turned on an attacker, as a defence.

use super::defence::DefenceKind;
use super::{attack, plan};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::said::Said;

/// A character's delayed attack as a Counter-Attack, or the reason why it cannot be one.
pub fn against(
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
) -> Result<Action, Remark> {
    let delayed = match situation.held_by(id) {
        Some(delayed) if attack::is_an_attack(delayed) => delayed,
        _ => return Err(Said::NothingDelayed.into()),
    };

    let mut counter = Action { targets: vec![attack.actor], trigger: None, ..delayed.clone() };
    if let Err(refusal) = plan::fill(situation, id, &mut counter) {
        return Err(Said::DelayedFails(refusal.into()).into());
    }

    // The verb becomes the defence's, so the old one must be kept elsewhere: in `with` if that is
    // free, and otherwise, if it names an ability, in `aim`.
    if counter.with.is_none() {
        counter.with = Some(counter.verb.term());
        counter.aim = None;
    } else {
        counter.aim = counter.verb.ability().cloned();
    }
    Ok(Action {
        verb: DefenceKind::CounterAttack.term().into(),
        targets: Vec::new(),
        nature: ActionNature::Rolled,
        was_held: true,
        ..counter
    })
}

/// Makes a Counter-Attack that a player has chosen into their delayed attack. What they state now
/// comes before what they stated when they delayed it, and the modifiers of both count.
pub fn plan(
    situation: &Situation,
    id: ActorId,
    chosen: &mut Action,
    attack: &DeclaredAction,
) -> Result {
    let mut counter = against(situation, id, attack).map_err(Refusal::because)?;
    counter.absorb = chosen.absorb.or(counter.absorb);
    counter.description = chosen.description.take().or(counter.description);
    counter.stat = chosen.stat.take().or(counter.stat);
    counter.stated.append(&mut chosen.stated);

    *chosen = counter;
    Ok(())
}
