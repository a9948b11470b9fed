//! What each outcome does in a Social Conflict.

use super::{Act, Aim, Status, Track};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::outcome::Outcome;

fn withdrawn() -> Effect {
    let what = What::Named(Status::Withdrawn.term());
    Effect::new(what, Act::Manoeuvre.term(), Until::NextTurn)
}

/// What an action does to anyone, whatever its targets answer.
pub fn unopposed(now: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
    let Some(outcome) = Outcome::of(declared.grade.as_ref()) else { return Vec::new() };
    let DeclaredAction { actor, action, .. } = declared;
    let mut impacts = Vec::new();
    if !action.verb.is(Act::Offensive) {
        for &ally in &action.targets {
            impacts.extend(aim(action).and_then(|aim| manoeuvre(ally, aim, outcome)));
            impacts.extend(spell(now, declared, ally, outcome.degrees()));
        }
    } else if matches!(outcome, Outcome::PartialSuccess | Outcome::Failure) {
        // Hoist by your own petard: once, however many the targets.
        return vec![shift(*actor, Track::Decorum, -1)];
    }
    impacts.extend(outcome.aftermath(*actor));
    impacts
}

/// An ability takes hold on any success that the target does not recover from.
fn spell(now: &Situation, declared: &DeclaredAction, on: ActorId, force: i32) -> Vec<Impact> {
    let Action { plan, targets, .. } = &declared.action;
    match force {
        ..=0 => Vec::new(),
        _ if targets.first() == Some(&on) => now.deliver_all(plan, &[on]),
        _ => now.deliver(on, plan.bestows.clone()),
    }
}

fn aim(action: &Action) -> Option<Aim> {
    action.aim.as_ref()?.read()
}

fn shift(actor: ActorId, track: Track, by: i32) -> Impact {
    Impact(actor, Change::Move(track.term(), by))
}

fn manoeuvre(ally: ActorId, aim: Aim, outcome: Outcome) -> Option<Impact> {
    let (by, source) = (outcome.degrees(), Act::Manoeuvre.term());
    let change = match aim {
        _ if by == 0 => return None,
        Aim::NextAction => Change::Gain(Effect::on_next_action(by, source)),
        Aim::Defences => {
            let what = What::Mods(Mods::advantage(by), Rolls::Defences);
            Change::Gain(Effect::new(what, source, Until::NextTurn))
        }
        Aim::RestoreDecorum => Change::Restore(Track::Decorum.term(), by),
        Aim::Withdraw => Change::Gain(withdrawn()),
        Aim::Recover | Aim::RaiseStanding | Aim::LowerStanding | Aim::LowerDecorum => return None,
    };
    Some(Impact(ally, change))
}

/// One Offensive Action against one target, with that target's defence.
pub fn between(now: &Situation, declared: &DeclaredAction, exchange: &Exchange) -> Vec<Impact> {
    let Some(outcome) = Outcome::of(declared.grade.as_ref()) else { return Vec::new() };
    let (attacker, defender) = (declared.actor, exchange.target);
    let mut force = outcome.degrees();
    let mut impacts = Vec::new();
    if let (Some(answer), Some(aim)) =
        (Outcome::of(exchange.grade.as_ref()), exchange.defence().and_then(aim))
    {
        let by = answer.degrees().min(1);
        if aim == Aim::Recover {
            force = (force - by).max(0);
        }
        impacts.extend(barb(defender, attacker, aim, by));
        if answer == Outcome::GreatSuccess {
            impacts.push(shift(defender, Track::Decorum, 1));
        }
        impacts.extend(answer.aftermath(defender));
    }
    let attack = aim(&declared.action).and_then(|aim| barb(attacker, defender, aim, force));
    attack.into_iter().chain(spell(now, declared, defender, force)).chain(impacts).collect()
}

fn barb(from: ActorId, to: ActorId, aim: Aim, by: i32) -> Option<Impact> {
    match aim {
        _ if by == 0 => None,
        Aim::RaiseStanding => Some(shift(from, Track::Standing, by)),
        Aim::LowerStanding => Some(shift(to, Track::Standing, -by)),
        Aim::LowerDecorum => Some(shift(to, Track::Decorum, -by)),
        Aim::Recover | Aim::NextAction | Aim::Defences | Aim::RestoreDecorum | Aim::Withdraw => {
            None
        }
    }
}
