//! Each character's actions in order, as far as they go without anyone's answer.

use super::declare::{affordable, too_costly};
use super::hand_back::{hand_back_for, withdraw};
use super::perform::{perform, post_parts};
use super::waiting::{When, end_wait, fire_triggers, is_held_up};
use crate::rules::game::prelude::*;
use crate::rules::play::view::story::{in_turn, tell_acted};

pub fn lock_declarations(now: &mut Situation, cx: &mut Context) {
    if !now.is_individual() && !now.turn.locked && now.turn.undeclared.is_empty() {
        now.turn.locked = true;
        if now.turn.actions.iter().any(|declared| declared.action.verb != Verb::PASS) {
            cx.say(Fact::aside(Notice::Locked));
        }
    }
}

/// Takes one action one stage further, and says whether there was one to take.
pub fn proceed(now: &mut Situation, cx: &mut Context) -> bool {
    let can_go = |declared: &DeclaredAction| {
        matches!(declared.stage, Stage::Declared | Stage::Begun)
            && next_action(now, declared.actor).is_some_and(|next| next.ticket == declared.ticket)
            && (now.is_individual() || (now.turn.locked && !now.turn.awaits(declared.actor)))
            && !is_held_up(now, declared)
    };
    let Some(at) = now.turn.position(can_go) else { return false };
    match now.turn.actions[at].stage {
        Stage::Declared => set_out(now, at, cx),
        _ => arrive(now, at, cx),
    }
    true
}

/// In a team's turn, what costs nothing, such as a stance, comes first.
pub fn next_action(now: &Conflict, actor: ActorId) -> Option<&DeclaredAction> {
    now.turn
        .actions_of(actor)
        .filter(|declared| declared.stage != Stage::Done)
        .min_by_key(|declared| declared.action.cost > 0 && !now.is_individual())
}

/// Checks the action again, lets it be interrupted, and does the part that needs no roll.
fn set_out(now: &mut Situation, at: usize, cx: &mut Context) {
    let DeclaredAction { actor, mut action, .. } = now.turn.actions[at].clone();
    if let Some(why) = bar_on(now, at) {
        return hand_back_for(now, at, &why, cx);
    }
    if action.trigger.is_none() && action.verb != Verb::PASS {
        let cost = action.cost;
        if let Err(why) = now.mode.plan_action(now, actor, &mut action) {
            return hand_back_for(now, at, &why, cx);
        }
        now.turn.actions[at].action = Action { cost, ..action };
    }
    if !fire_triggers(now, at, When::Before, cx) {
        land_the_sure(now, at);
    }
}

/// Why an action that was queued could not be declared now, after those before it.
fn bar_on(now: &Situation, at: usize) -> Option<Refusal> {
    let DeclaredAction { actor, action, .. } = &now.turn.actions[at];
    if !now.is_individual() || action.verb == Verb::PASS {
        return None;
    }
    let mut then = now.trial();
    withdraw(&mut then, *actor);
    let left = then.actions_left(*actor);
    let why = affordable(&then, *actor).into_iter().find(|legal| legal.verb == action.verb)?.bar;
    let (name, verb) = (now.name_of(*actor), action.verb.clone());
    let is_too_dear = action.cost > left && action.trigger.is_none();
    let barred = why.map(|why| Refusal::Barred { name, verb, why });
    barred.or_else(|| is_too_dear.then(|| too_costly(now, action, left)))
}

pub fn land_the_sure(now: &mut Situation, at: usize) {
    let declared = &mut now.turn.actions[at];
    let (cause, actor) = (Cause::Sure(declared.ticket), declared.actor);
    declared.stage = Stage::Begun;
    let sure = Impact::all(actor, declared.action.plan.sure.clone());
    now.land_now(cause, sure);
}

fn arrive(now: &mut Situation, at: usize, cx: &mut Context) {
    if !now.turn.actions[at].action.rolls() {
        finish_unrolled(now, at, cx);
        fire_triggers(now, at, When::After, cx);
    } else if let Some(why) = obstacle(now, at) {
        stop_action(now, at, why, cx);
    } else if !fire_triggers(now, at, When::After, cx) {
        match now.is_individual() {
            true => perform(now, at, cx),
            false => now.turn.actions[at].stage = Stage::Due(cx.ticket()),
        }
    }
}

/// An interruption may have taken the target out of reach.
pub fn obstacle(now: &Situation, at: usize) -> Option<Phrase> {
    let DeclaredAction { actor, action, .. } = &now.turn.actions[at];
    let &target = action.targets.first().filter(|_| action.nature == Nature::Contested)?;
    let is_beyond = now.mode.range(now, *actor, action, target) == Distance::Beyond;
    is_beyond.then(|| Phrase::OutOfReach(now.name_of(target)))
}

/// The action is spent, and its actor stays wherever they had got to.
pub fn stop_action(now: &mut Situation, at: usize, why: Phrase, cx: &mut Context) {
    let DeclaredAction { ticket, actor, action, .. } = now.turn.actions.remove(at);
    if action.verb != Verb::PASS {
        let stopped = Entry::new(Notice::Stopped {
            name: now.name_of(actor),
            verb: action.verb.clone(),
            why,
        });
        cx.log(in_turn(now, actor, ticket)(stopped));
        now.turn.stopped.push((actor, action.verb));
    }
}

pub fn finish_unrolled(now: &mut Situation, at: usize, cx: &mut Context) {
    now.turn.actions[at].stage = Stage::Done;
    let DeclaredAction { ticket, actor, action, .. } = now.turn.actions[at].clone();
    if action.trigger.is_some() {
        now.held.push(Held { actor, action });
    } else if action.nature == Nature::Waiting {
        end_wait(now, actor, &action, cx);
    } else if action.verb != Verb::PASS {
        post_parts(now, at, None, cx);
        // Its declaration, just above, may have said all there is to say.
        if !(now.is_individual()
            && cx.is_new(ticket)
            && action.plan.bestows.is_empty()
            && action.plan.also.is_empty()
            && [true, false].iter().all(|&landed| {
                now.ledger.impacts(landed, |it| it == Cause::Waiting(ticket)).is_empty()
            }))
        {
            tell_acted(now, at, cx);
        }
    }
}

/// The roll for an action, or for a defence against `attack`, with all that the rules, effects, its
/// plan and its player give it.
pub fn request_for(
    situation: &Situation,
    id: ActorId,
    action: &Action,
    attack: Option<&DeclaredAction>,
) -> RollRequest {
    let mut request = match attack {
        Some(attack) => situation.mode.defence_request(situation, id, action, attack),
        None => situation.mode.action_request(situation, id, action),
    };
    let is_the_next_action = attack.is_none() || situation.rules.spec.every_roll_is_an_action;
    let condition = &situation.cast[id].condition;
    let from_effects =
        condition.modifiers(&request.modifiers, Rolls::of(action, attack), is_the_next_action);
    request.modifiers.extend(from_effects);
    request.modifiers.extend_from_slice(&action.plan.modifiers);
    request.modifiers.extend_from_slice(&action.stated);
    request.against = action.against;
    request
}

/// With what the GM has added since it was declared.
pub fn declared_request(situation: &Situation, declared: &DeclaredAction) -> RollRequest {
    let mut request = request_for(situation, declared.actor, &declared.action, None);
    request.modifiers.extend_from_slice(&declared.modifiers);
    request
}
