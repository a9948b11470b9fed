//! Choosing a character's next action from their fallback orders, or from a routine's step.

use super::completion::complete;
use crate::rules::game::{Distance, Situation};
use crate::rules::model::action::{ActionInput, ActionNature, LegalAction, OptionUse};
use crate::rules::model::character::{ActorId, Change};
use crate::rules::play::turn::declarations::{priced_actions, read_action};
use crate::rules::play::turn::inputs::resolve_action;
use crate::rules::play::turn::target_rules::distance;

/// The first order that can be carried out, or else a move that brings one of them nearer.
pub fn choose_fallback(
    situation: &Situation,
    id: ActorId,
    orders: &[ActionInput],
) -> Option<ActionInput> {
    let direct = orders.iter().find_map(|order| workable(situation, id, order.clone()));
    if direct.is_some() {
        return direct;
    }
    orders
        .iter()
        .flat_map(|order| approaches(situation, id, order))
        .find_map(|approach| workable(situation, id, approach))
}

/// The input with its open choices made, if it can be declared now.
fn workable(situation: &Situation, id: ActorId, input: ActionInput) -> Option<ActionInput> {
    let (input, action) = complete(input, &|input| read_action(situation, id, input))?;
    // What costs nothing is done only once, or it would be done for ever.
    let was_done = situation.turn.actions_of(id).any(|done| done.action.verb == action.verb);
    // Movement that is paid for from a track runs out by itself.
    let is_paid_movement = action.heading.is_some()
        && action.plan.before_the_roll.iter().any(|change| matches!(change, Change::Move(..)));
    if action.cost == 0 && was_done && !is_paid_movement { None } else { Some(input) }
}

/// The ways to close in on the target of an attack that cannot reach them, best first.
fn approaches(situation: &Situation, id: ActorId, order: &ActionInput) -> Vec<ActionInput> {
    let legal_actions = priced_actions(situation, id);
    let attack = match LegalAction::find(&legal_actions, order.action.as_ref()) {
        Ok(legal) if legal.nature.is_rolled_against_a_target() => legal,
        _ => return Vec::new(),
    };
    let Some(target) = target_out_of_reach(situation, id, attack, order) else { return Vec::new() };
    let toward_the_target = |legal: &LegalAction, base: ActionInput| ActionInput {
        action: Some(legal.verb.as_str().into()),
        target: None,
        targets: situation.cast.identities(&[target]),
        ..base
    };

    // Where no attack could follow a move, a charge, which is both, does better.
    let leaves_no_time_to_move = attack.cost >= situation.actions_left(id);
    let mut charges = Vec::new();
    let mut moves = Vec::new();
    for legal in legal_actions.iter().filter(|legal| legal.why_barred.is_none()) {
        let is_a_charge =
            legal.nature.is_rolled_against_a_target() && legal.heading != OptionUse::Unwanted;
        let is_a_move =
            legal.nature == ActionNature::Unrolled && legal.heading == OptionUse::Required;
        if is_a_charge && leaves_no_time_to_move {
            charges.push(toward_the_target(legal, order.clone()));
        } else if is_a_move {
            moves.push(toward_the_target(legal, ActionInput::default().unattended()));
        }
    }
    [charges, moves].concat()
}

/// An order's target, if the attack cannot reach them. One that names nobody goes by the nearest.
fn target_out_of_reach(
    situation: &Situation,
    id: ActorId,
    attack: &LegalAction,
    order: &ActionInput,
) -> Option<ActorId> {
    let possible = attack.targets.as_ref()?;
    let mut order = order.clone();
    if order.targets.is_empty() && order.target.is_none() {
        let objects_last =
            |&other: &ActorId| (situation.cast[other].is_an_object, distance(situation, id, other));
        let nearest = possible.allowed().min_by_key(objects_last);
        order.targets = situation.cast.identities(nearest.as_slice());
    }

    let (_, action) = complete(order, &|input| resolve_action(attack, input, id, situation))?;
    let target = *action.targets.first()?;
    match situation.mode.range(situation, id, &action, target) {
        Distance::Beyond => Some(target),
        Distance::Within | Distance::Stretched => None,
    }
}
