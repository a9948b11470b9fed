//! Choosing an absent character's next action from their fallbacks.

use super::absence::complete;
use crate::rules::game::prelude::*;
use crate::rules::play::turn::aim::distance;
use crate::rules::play::turn::declare::{affordable, read_action};
use crate::rules::play::turn::resolve::resolve_action;

/// The first that can be carried out, or else a move that brings one of them nearer.
pub fn fallback(now: &Situation, id: ActorId, orders: &[ActionInput]) -> Option<ActionInput> {
    // What costs nothing would otherwise be done for ever.
    let is_new = |it: &Action| {
        it.cost > 0 || now.turn.actions_of(id).all(|done| done.action.verb != it.verb)
    };
    let works = |input: &ActionInput| {
        let (input, action) = complete(input.clone(), &|it| read_action(now, id, it))?;
        is_new(&action).then_some(input)
    };
    orders
        .iter()
        .find_map(works)
        .or_else(|| orders.iter().flat_map(|it| approaches(now, id, it)).find_map(|it| works(&it)))
}

/// The ways to close in on the target of an attack that cannot reach them, best first.
fn approaches(now: &Situation, id: ActorId, order: &ActionInput) -> Vec<ActionInput> {
    let all = affordable(now, id);
    let Some((attack, target)) = out_of_reach(now, id, &all, order) else { return Vec::new() };
    let open = || all.iter().filter(|it| it.bar.is_none());
    // Where no attack could follow a move, one action that is both does better.
    let is_too_dear = attack.cost >= now.actions_left(id);
    let charges =
        open().filter(|it| is_too_dear && it.nature.is_an_attack() && it.heading != Need::Unwanted);
    let moves = open().filter(|it| it.nature == Nature::Unrolled && it.heading == Need::Required);
    let toward = |it: &Legal| {
        let base = if it.nature.is_an_attack() {
            order.clone()
        } else {
            ActionInput::default().unattended()
        };
        ActionInput {
            action: Some(it.verb.as_str().into()),
            target: None,
            targets: now.cast.identities(&[target]),
            ..base
        }
    };
    charges.chain(moves).map(toward).collect()
}

/// Without a named target, it goes by the nearest.
fn out_of_reach<'a>(
    now: &Situation,
    id: ActorId,
    all: &'a [Legal],
    order: &ActionInput,
) -> Option<(&'a Legal, ActorId)> {
    let attack =
        Legal::find(all, order.action.as_ref()).ok().filter(|it| it.nature.is_an_attack())?;
    let distance = |&other: &ActorId| (now.cast[other].is_an_object, distance(now, id, other));
    let nearest = Vec::from_iter(attack.targets.as_ref()?.allowed().min_by_key(distance));
    let targets = if order.targets.is_empty() && order.target.is_none() {
        now.cast.identities(&nearest)
    } else {
        order.targets.clone()
    };
    let (_, action) = complete(ActionInput { targets, ..order.clone() }, &|it| {
        resolve_action(attack, it, id, now)
    })?;
    let &target = action.targets.first()?;
    (now.mode.range(now, id, &action, target) == Distance::Beyond).then_some((attack, target))
}
