//! Waiting: for an ally to act first, or with an action held for a trigger.

use super::choices::choices_for;
use super::hand_back::lost_targets;
use super::instant::go_off;
use super::perform::perform;
use super::proceed::{finish_unrolled, land_the_sure, next_action};
use super::resolve::{find_means, resolve_action};
use super::sight::give_away_any_lurker;
use crate::rules::game::prelude::*;
use crate::rules::play::view::changes::changes_since;

/// Before or after the part of an action that needs no roll, such as its movement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Before,
    After,
}

/// The legal action that an input names. "Ready Action" asks for the trigger, then the action.
pub fn choose_action<'a>(
    now: &Situation,
    id: ActorId,
    legal: &'a [Legal],
    input: &ActionInput,
) -> Result<&'a Legal> {
    let mut chosen = Legal::find(legal, input.action.as_ref())?;
    if chosen.verb == Verb::ABILITY && chosen.bar.is_none() {
        let ask = || Question::one_of(Field::With, Phrase::WhichAbility, chosen.means_choices());
        let with = input.with.as_ref().ok_or_else(ask)?;
        chosen = Legal::find(legal, Some(&find_means(chosen, with)?.as_str().into()))?;
    }
    if let Some(why) = chosen.bar.clone() {
        return Err(Refusal::Barred { name: now.name_of(id), verb: chosen.verb.clone(), why });
    }
    if chosen.verb != Verb::READY {
        return Ok(chosen);
    }
    if input.when.is_none() {
        let triggers = choices_for(chosen, Field::When, id, now);
        return Err(Question::one_of(Field::When, Phrase::WhatTrigger, triggers));
    }
    let holdable = legal.iter().filter(|legal| legal.can_be_held);
    let verbs = holdable.flat_map(|legal| choices_for(legal, Field::Action, id, now));
    Err(Question::one_of(Field::Action, Phrase::WhatToHold, verbs.collect()))
}

/// Two who wait for each other would wait for ever.
pub fn check_waiting(now: &Situation, id: ActorId, action: &Action) -> Result {
    let awaited =
        |it: &Action| it.targets.first().copied().filter(|_| it.nature == Nature::Waiting);
    let pending = |id| now.turn.actions_of(id).filter(|it| it.stage != Stage::Done);
    let onward = |id: &ActorId| pending(*id).find_map(|it| awaited(&it.action));
    let mut chain = std::iter::successors(awaited(action), onward).take(now.turn.actions.len() + 1);
    if chain.any(|it| it == id) { Err(Refusal::WaitsInACircle(now.name_of(id))) } else { Ok(()) }
}

pub fn has_waited(now: &Situation, id: ActorId) -> bool {
    now.turn.actions_of(id).any(|declared| declared.action.nature == Nature::Waiting)
}

/// Its target may yet be brought back, so it is not judged until the wait is over.
pub fn is_behind_a_wait(now: &Situation, declared: &DeclaredAction) -> bool {
    next_action(now, declared.actor)
        .is_some_and(|next| next.action.nature == Nature::Waiting && next.ticket != declared.ticket)
}

/// Whether an action must wait for an ally to finish, or for an answer.
pub fn is_held_up(now: &Situation, declared: &DeclaredAction) -> bool {
    let is_busy = |&ally: &ActorId| {
        now.turn.awaits(ally) || now.turn.actions_of(ally).any(DeclaredAction::is_open)
    };
    let is_unanswered = |it: &DeclaredAction| it.stage == Stage::Done && it.is_open();
    (declared.action.nature == Nature::Waiting && declared.action.targets.iter().any(is_busy))
        || (now.is_individual() && now.turn.actions_of(declared.actor).any(is_unanswered))
        || is_interrupted(now, declared.actor)
        || follows_an_ally(now, declared)
}

/// Whether it moves to a square that someone who declared earlier has yet to leave.
fn follows_an_ally(now: &Situation, declared: &DeclaredAction) -> bool {
    let Some(to) = declared.action.plan.destination() else { return false };
    let mut earlier = now.turn.actions.iter().take_while(|it| it.ticket != declared.ticket);
    earlier.any(|it| {
        let is_leaving = it.actor != declared.actor
            && it.stage == Stage::Declared
            && it.action.plan.destination().is_some();
        is_leaving
            && !has_waited(now, it.actor)
            && now.cast[it.actor].condition.place.is_some_and(|from| from.steps(to) == 0)
    })
}

pub fn is_interrupted(now: &Situation, id: ActorId) -> bool {
    let interrupting = Some(Reaction::Interrupting(id));
    now.turn.actions.iter().any(|it| it.reaction == interrupting && it.is_open())
}

pub fn end_wait(now: &mut Situation, id: ActorId, wait: &Action, cx: &mut Context) {
    for &ally in &wait.targets {
        let theirs: Vec<_> = now.turn.actions_of(ally).map(|declared| declared.ticket).collect();
        let before = now.cast.clone();
        now.land(|cause| cause.action().is_some_and(|declared| theirs.contains(&declared)));
        let lines = changes_since(now, &before);
        let [name, ally] = [id, ally].map(|id| now.name_of(id));
        cx.say(Notice::Waited { name, ally, changes: lines.into() });
    }
}

/// Checks what cannot change before the trigger comes, which distances can.
pub fn when_fired(now: &Situation, id: ActorId, action: &Action) -> Result<Action> {
    let mut trial = Action { targets: Vec::new(), heading: None, ..action.clone() };
    now.mode.plan_action(now, id, &mut trial)?;
    Ok(trial)
}

/// Fires the held actions that an action sets off, and says whether there were any.
pub fn fire_triggers(now: &mut Situation, at: usize, when: When, cx: &mut Context) -> bool {
    let (cause, mut fired) = (now.turn.actions[at].clone(), false);
    let mut next = 0;
    while let Some(held) = now.held.get(next).filter(|_| now.is_able(cause.actor)) {
        let is_due = is_set_off(now, held, &cause, when);
        match is_due.then(|| aimed(now, held, Some(cause.actor))) {
            Some(Err(why)) if when == When::After => {
                // To say so of an NPC would give its trigger away.
                if !now.cast[held.actor].sheet.npc {
                    cx.say(Notice::StaysHeld { name: now.name_of(held.actor), why: why.into() });
                }
                next += 1;
            }
            Some(Ok(action)) => {
                let holder = now.held.remove(next).actor;
                fire(now, holder, action, Some(&cause), cx);
                fired = true;
            }
            _ => next += 1,
        }
    }
    fired
}

fn is_set_off(now: &Situation, held: &Held, declared: &DeclaredAction, when: When) -> bool {
    let Some(Trigger::Seen { who, cue, at_me }) = held.action.trigger else { return false };
    let (cues, mover) = (&declared.action.plan.cues, declared.actor);
    let is_them = who.map_or(!now.cast.allies(held.actor, mover), |named| named == mover);
    let happens = match cue {
        Cue::ComesInRange => {
            when == When::After
                && cues.contains(&Cue::Moves)
                && now.mode.range(now, held.actor, &held.action, mover) == Distance::Within
        }
        cue => cues.contains(&cue),
    };
    // One that answers an attack on its holder is their defence, and no interruption.
    let is_a_defence = declared.action.targets.contains(&held.actor)
        && now
            .mode
            .forced_defence(now, held.actor, declared)
            .is_some_and(|defence| defence.was_held);
    let is_seen = now.cast.allies(held.actor, mover) || !now.is_undetected(mover);
    is_them
        && is_seen
        && happens
        && !is_a_defence
        && mover != held.actor
        && (!at_me || declared.action.targets.contains(&held.actor))
}

/// The held action as it would be done now. One with no target takes whoever set it off.
fn aimed(now: &Situation, held: &Held, at: Option<ActorId>) -> Result<Action> {
    let mut action = Action { cost: 1, ..held.action.clone() };
    action.was_held = action.trigger.take().is_some();
    let name = now.name_of(held.actor);
    let is_hostile = Invocation::of(now, held.actor, &action)
        .is_some_and(|it| it.reading.is_only_for_opponents());
    if action.targets.is_empty() && (action.nature.is_an_attack() || is_hostile) {
        action.targets.push(at.ok_or(Refusal::TriggerNeedsTarget(name.clone()))?);
    }
    if let Some(why) = out_of_turn(now, held.actor)
        .into_iter()
        .find(|it| it.verb == action.verb)
        .and_then(|it| it.bar)
    {
        return Err(Refusal::Barred { name, verb: action.verb, why });
    }
    let mut declared = DeclaredAction::new(now.turn.ticket, held.actor, action);
    if let Some(&gone) = lost_targets(now, &declared).first() {
        let (name, verb) = (now.name_of(gone), declared.action.verb);
        return Err(Refusal::BadTarget { name, verb, why: Phrase::IsNotOpenToIt.into() });
    }
    now.mode.plan_action(now, held.actor, &mut declared.action)?;
    Ok(declared.action)
}

/// What a character could do now, whatever their own turn has used up.
fn out_of_turn(now: &Situation, id: ActorId) -> Vec<Legal> {
    let mut trial = now.trial();
    trial.turn.actions.retain(|it| it.actor != id);
    now.mode.legal_actions(&trial, id)
}

/// Nothing is left to choose, so it is rolled at once and nobody waits for its holder.
fn fire(
    now: &mut Situation,
    actor: ActorId,
    action: Action,
    by: Option<&DeclaredAction>,
    cx: &mut Context,
) {
    give_away_any_lurker(now, actor, &action, cx);
    let (name, at) = (now.name_of(actor), now.turn.actions.len());
    let notice = match by {
        Some(other) => Notice::Interrupts { name, other: now.name_of(other.actor) },
        None => Notice::Fired { name, was_held: action.was_held },
    };
    cx.say_of(&now.cast[actor].sheet, notice);
    let rolls = action.rolls();
    now.turn.actions.push(DeclaredAction {
        reaction: Some(by.map_or(Reaction::Fired, |it| Reaction::Interrupting(it.actor))),
        cause: by.map(|declared| declared.ticket),
        ..DeclaredAction::new(cx.ticket(), actor, action)
    });
    land_the_sure(now, at);
    if rolls {
        perform(now, at, cx);
    } else {
        finish_unrolled(now, at, cx);
    }
}

/// `/gm trigger`
pub fn fire_by_hand(
    now: &mut Situation,
    id: ActorId,
    at: Option<&Typed>,
    cx: &mut Context,
) -> Result {
    let at = at.map(|typed| now.cast.find(typed)).transpose()?;
    let name = now.cast[id].name();
    if !now.is_able(id) {
        return Err(Refusal::OutOfAction(name.clone()));
    }
    let action = now
        .held_by(id)
        .cloned()
        .or_else(|| now.mode.opportunity_action(now, id, at).filter(|_| now.is_underway()));
    let mut held =
        Held { actor: id, action: action.ok_or_else(|| Refusal::NothingHeld(name.clone()))? };
    if let Some(at) = at {
        held.action.targets = vec![at];
    }
    let named = if let Some(Trigger::Seen { who, .. }) = held.action.trigger { who } else { None };
    let opponents = Vec::from_iter(now.opponents(id).allowed());
    let only_one = opponents.first().copied().filter(|_| opponents.len() == 1);
    let action = aimed(now, &held, named.or(only_one))?;
    now.held.retain(|held| held.actor != id);
    fire(now, id, action, None, cx);
    Ok(())
}

/// `/gm trigger` with an ability. One that could be declared is done as it would be, but takes no action.
pub fn fire_ability(
    now: &mut Situation,
    id: ActorId,
    name: &Typed,
    at: Option<&Typed>,
    cx: &mut Context,
) -> Result {
    now.require_underway()?;
    let it = pick("ability of theirs", name, Invocation::all(now, id), |it| it.name.as_str())?;
    let (name, target) = (it.name.clone(), at.map(|typed| now.cast.find(typed)).transpose()?);
    if !it.can_pay(&[]) {
        return Err(Refusal::Barred {
            name: now.name_of(id),
            verb: Verb::Ability(name),
            why: Gloss::CannotPay { price: it.price(), score: now.score(id) }.into(),
        });
    }
    let is_it = |it: &Legal| {
        it.verb != Verb::ABILITY
            && it.targets.is_some()
            && it.means.iter().any(|it| it.name == name)
    };
    let legal = out_of_turn(now, id)
        .into_iter()
        .find(is_it)
        .filter(|legal| legal.bar.is_none() && now.is_able(id));
    let Some(legal) = legal else {
        go_off(now, id, &name, target, true, cx);
        return Ok(());
    };
    let (with, spend) = (Some(name.as_str().into()), it.reading.has_x().then_some(1));
    let input =
        ActionInput { with, target: at.cloned(), spend, by_gm: true, ..ActionInput::default() };
    let action = resolve_action(&legal, &input, id, now).map_err(|why| match why {
        Refusal::Missing(_) => Refusal::TriggerNeedsTarget(now.name_of(id)),
        other => other,
    })?;
    fire(now, id, aimed(now, &Held { actor: id, action }, None)?, None, cx);
    Ok(())
}
