//! `/gm trigger`: the GM has a character act out of turn.

use super::held_actions::{fire, legal_out_of_turn, ready_to_fire};
use super::inputs::resolve_action;
use super::instant_abilities::{SetOffBy, go_off};
use crate::rules::game::{Context, Invocation, Situation};
use crate::rules::model::action::{Action, ActionInput, LegalAction, Trigger, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::Term;
use crate::rules::model::state::Held;
use crate::text::{Typed, pick};

/// Fires a character's held action, or else what their game does with an opportunity.
pub fn fire_by_hand(
    situation: &mut Situation,
    id: ActorId,
    target: Option<&Typed>,
    context: &mut Context,
) -> Result {
    let target = target.map(|typed| situation.cast.find(typed)).transpose()?;
    if !situation.is_able(id) {
        return Err(Refusal::OutOfAction(situation.name_of(id)));
    }
    let action = match situation.held_by(id) {
        Some(held) => Some(held.clone()),
        None if situation.is_underway() => situation.mode.opportunity_action(situation, id, target),
        None => None,
    };
    let Some(mut action) = action else { return Err(Refusal::NothingHeld(situation.name_of(id))) };
    if let Some(target) = target {
        action.targets = vec![target];
    }

    let default_target = obvious_target(situation, id, &action);
    let action = ready_to_fire(situation, &Held { actor: id, action }, default_target)?;
    situation.held.retain(|held| held.actor != id);
    fire(situation, id, action, None, context);
    Ok(())
}

/// Whoever the trigger names, or else the only opponent.
fn obvious_target(situation: &Situation, id: ActorId, action: &Action) -> Option<ActorId> {
    if let Some(Trigger::Seen { who: Some(named), .. }) = action.trigger {
        return Some(named);
    }
    let opponents: Vec<ActorId> = situation.opponents(id).allowed().collect();
    match opponents[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Fires an ability. One that could be declared at a target is done as it would be then, but takes
/// no action. Any other goes off with no roll.
pub fn fire_ability(
    situation: &mut Situation,
    id: ActorId,
    ability: &Typed,
    target: Option<&Typed>,
    context: &mut Context,
) -> Result {
    situation.require_underway()?;
    let abilities = Invocation::all(situation, id);
    let ability = pick("ability of theirs", ability, abilities, |ability| ability.name.as_str())?;
    let name = ability.name.clone();
    let target_id = target.map(|typed| situation.cast.find(typed)).transpose()?;
    if let Some(why) = ability.why_unaffordable(&[]) {
        return Err(Refusal::Barred {
            name: situation.name_of(id),
            verb: Verb::Ability(name),
            why,
        });
    }

    let Some(legal) = declarable_with(situation, id, &name) else {
        go_off(situation, id, &name, target_id, SetOffBy::TheGm, context);
        return Ok(());
    };
    let input = ActionInput {
        with: Some(name.as_str().into()),
        target: target.cloned(),
        spend: if ability.reading.has_x() { Some(1) } else { None },
        by_gm: true,
        ..ActionInput::default()
    };
    let action = match resolve_action(&legal, &input, id, situation) {
        Err(Refusal::Missing(_)) => return Err(Refusal::TriggerNeedsTarget(situation.name_of(id))),
        resolved => resolved?,
    };
    let action = ready_to_fire(situation, &Held { actor: id, action }, None)?;
    fire(situation, id, action, None, context);
    Ok(())
}

/// The action with a target that is done with this ability, if the character could do it now.
fn declarable_with(situation: &Situation, id: ActorId, ability: &Term) -> Option<LegalAction> {
    let uses_the_ability = |legal: &LegalAction| {
        legal.verb != Verb::ABILITY
            && legal.targets.is_some()
            && legal.with_choices.iter().any(|means| means.name == *ability)
    };
    let legal = legal_out_of_turn(situation, id).into_iter().find(uses_the_ability)?;
    if legal.why_barred.is_none() && situation.is_able(id) { Some(legal) } else { None }
}
