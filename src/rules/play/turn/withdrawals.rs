//! Taking back what was declared, and handing back what can no longer be done.

use super::routine::rest_of_the_routine;
use super::waiting::{has_waited, is_behind_a_wait};
use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::drop_change_of;
use crate::rules::play::view::story::{in_turn, tell_declared};

/// Takes back what a character has yet to do, and all that it had used up.
pub fn withdraw(now: &mut Situation, actor: ActorId) {
    let Conflict { turn, ledger, .. } = &mut **now;
    for declared in turn.actions.extract_if(.., |it| it.actor == actor && it.can_be_withdrawn()) {
        ledger.post(Cause::Sure(declared.ticket), Vec::new());
    }
    drop_change_of(now, actor);
    now.replay();
}

/// The same for good. In a brief channel their lines would otherwise stand as if they had been done.
pub fn withdraw_openly(now: &mut Situation, actor: ActorId, cx: &mut Context) {
    for declared in now.turn.actions_of(actor) {
        if declared.stage != Stage::Done
            && declared.action.verb != Verb::PASS
            && now.settings.is_brief()
        {
            let place = in_turn(now, actor, declared.ticket);
            tell_declared(now, actor, Manner::Withdraws, &declared.action, place, cx);
        }
    }
    withdraw(now, actor);
}

/// Where actions are done as they are declared, it also takes back those since the last roll.
pub fn start_over(now: &mut Situation, actor: ActorId) {
    withdraw(now, actor);
    let is_individual = now.is_individual();
    let Conflict { turn, ledger, held, petitions, .. } = &mut **now;
    while let Some(done) = turn.actions.pop_if(|it| {
        is_individual && it.actor == actor && it.roll.is_none() && it.reaction.is_none()
    }) {
        for cause in [Cause::Sure, Cause::AtOnce, Cause::Waiting] {
            ledger.post(cause(done.ticket), Vec::new());
        }
        held.retain(|it| it.actor != actor || done.action.trigger.is_none());
        petitions.retain(|it| !matches!(it.plea, Plea::Unread(whose, _) if whose == actor && it.ticket > done.ticket));
    }
    now.replay();
}

pub fn hand_back(now: &mut Situation, actor: ActorId, changed_plan: bool, cx: &mut Context) {
    withdraw_openly(now, actor, cx);

    // Whoever waited to see how things went has no plan to change.
    let changed_plan = changed_plan && now.turn.locked && !has_waited(now, actor);
    now.turn.wait_for(actor, cx.ticket(), changed_plan);
}

pub fn hand_back_for(now: &mut Situation, declared: usize, why: &Refusal, cx: &mut Context) {
    let DeclaredAction { actor, ref action, .. } = now.turn.actions[declared];
    let sheet = &now.cast[actor].sheet;
    let why = now.secret_of(actor, why.clone());
    cx.say_of(
        sheet,
        Notice::HandedBack { name: sheet.name.clone(), verb: action.verb.clone(), why },
    );
    hand_back(now, actor, true, cx);
}

/// Drops targets who are gone, and hands back an action that has none left.
pub fn hand_back_the_impossible(now: &mut Situation, cx: &mut Context) {
    let is_due = |it: &&DeclaredAction| it.stage != Stage::Done && !is_behind_a_wait(now, it);
    let pending = now.turn.actions.iter().filter(is_due);
    let lost = pending.map(|declared| (declared.ticket, lost_targets(now, declared)));
    for (ticket, lost) in lost.filter(|(_, lost)| !lost.is_empty()).collect::<Vec<_>>() {
        let Some(declared) = now.turn.actions.iter_mut().find(|d| d.ticket == ticket) else {
            continue;
        };
        declared.action.targets.retain(|target| !lost.contains(target));
        declared.exchanges.retain(|it| !lost.contains(&it.target));
        let (id, none_left) = (declared.actor, declared.action.targets.is_empty());
        if none_left && let Some(routine) = rest_of_the_routine(now, id) {
            hand_back(now, id, now.turn.locked, cx);
            now.routines.push(routine);
            continue;
        }
        let (sheet, lost) = (&now.cast[id].sheet, now.cast.names(&lost).into());
        cx.say_of(
            sheet,
            Notice::LostTargets { name: sheet.name.clone(), lost, are_all: none_left },
        );
        if none_left {
            hand_back(now, id, now.turn.locked, cx);
        }
    }
}

pub fn lost_targets(now: &Situation, declared: &DeclaredAction) -> Vec<ActorId> {
    let mut lost = declared.action.targets.clone();
    // Where many actions wait at once, each is looked at after every step, and nearly always nothing has changed.
    if !now.is_individual() || now.spec().is_in_any_order {
        let has_changed_sides =
            |id| declared.action.nature.is_an_attack() && now.cast.allies(declared.actor, id);
        lost.retain(|&id| !now.is_able(id) || has_changed_sides(id) || now.is_undetected(id));
    }
    if !lost.is_empty() {
        let legal = now.mode.legal_actions(now, declared.actor);
        let targets =
            legal.iter().filter(|l| l.verb == declared.action.verb).flat_map(|l| &l.targets);
        let targets = Vec::from_iter(targets);
        lost.retain(|&id| {
            !now.cast[id].present || targets.iter().all(|it| it.bar(id, true).is_some())
        });
    }
    lost
}
