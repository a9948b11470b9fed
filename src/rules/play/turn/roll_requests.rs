//! Asking for the roll of an action or a defence, with all of its modifiers.

use crate::rules::game::Situation;
use crate::rules::model::action::Action;
use crate::rules::model::character::{ActorId, AffectedRolls};
use crate::rules::model::roll::{Modifier, RollRequest};
use crate::rules::model::state::{DeclaredAction, ExchangeIndex};

/// The roll for a declared action, with what the GM has added since it was declared.
pub fn declared_request(situation: &Situation, declared: &DeclaredAction) -> RollRequest {
    let DeclaredAction { actor, action, .. } = declared;
    let mut request = situation.mode.action_request(situation, *actor, action);
    add_the_engines_part(&mut request, situation, *actor, action, None);
    request.modifiers.extend_from_slice(&declared.modifiers);
    request
}

/// The roll for a defence, with what the GM has granted.
pub fn defence_request(
    situation: &Situation,
    exchange_at: ExchangeIndex,
    defence: &Action,
) -> RollRequest {
    let attack = &situation.turn.actions[exchange_at.action];
    let exchange = situation.turn.exchange(exchange_at);
    let mut request = situation.mode.defence_request(situation, exchange.target, defence, attack);
    add_the_engines_part(&mut request, situation, exchange.target, defence, Some(attack));
    request.modifiers.extend(Modifier::ruling(exchange.granted));
    request
}

/// Adds what the roller's effects, the plan and the player give a roll, in any game. With an
/// `attack`, the action is a defence against that.
fn add_the_engines_part(
    request: &mut RollRequest,
    situation: &Situation,
    roller: ActorId,
    action: &Action,
    attack: Option<&DeclaredAction>,
) {
    let is_the_next_action = attack.is_none() || situation.rules.spec.every_roll_is_an_action;
    let condition = &situation.cast[roller].condition;
    let from_effects = condition.modifiers(
        &request.modifiers,
        AffectedRolls::of(action, attack),
        is_the_next_action,
    );
    request.modifiers.extend(from_effects);
    request.modifiers.extend_from_slice(&action.plan.modifiers);
    request.modifiers.extend_from_slice(&action.stated);
    request.against = action.against;
}
