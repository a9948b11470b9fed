//! Abilities that go off without being declared.
//!
//! An Instant ability goes off as its conditions come true, and not again while they stay true.
//! `Actor::instant_conditions_met` keeps how many times over they held at the last look.

use std::collections::BTreeMap;

use super::ability_dice::throw_all_amounts;
use crate::rules::game::{Context, Invocation, Situation};
use crate::rules::model::ability::{SharedStatus, Whom};
use crate::rules::model::action::Plan;
use crate::rules::model::character::{ActorId, Impact};
use crate::rules::model::fact::{Notice, Phrase, Value};
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::Term;
use crate::rules::model::state::Conflict;
use crate::rules::play::gm::ruling::owe_the_unread;
use crate::rules::play::view::changes::changes_since;
use crate::rules::play::view::landings::tell_the_blows;

/// For one ability. Two could otherwise set each other off for ever.
const MOST_TIMES_IN_A_TURN: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetOffBy {
    ItsConditions,
    TheGm,
}

/// Sets off each Instant ability whose conditions have just come true, and any that those set off.
pub fn set_off_instants(situation: &mut Situation, context: &mut Context) {
    if situation.rules.spec.lexicon.instant.is_none() {
        return;
    }
    while situation.cast.ids().any(|id| set_off_an_instant_of(situation, id, context)) {}
}

/// Says whether any of a character's had just come true.
fn set_off_an_instant_of(situation: &mut Situation, id: ActorId, context: &mut Context) -> bool {
    if situation.cast[id].sheet.abilities.is_empty() {
        return false;
    }
    let occasions_by_ability: Vec<(Term, Vec<Option<ActorId>>)> = Invocation::all(situation, id)
        .filter(|ability| ability.reading.goes_off() && can_go_off(situation, *ability))
        .map(|ability| (ability.name.clone(), occasions(situation, ability)))
        .collect();

    let mut met = BTreeMap::new();
    for (name, occasions) in occasions_by_ability {
        let times_met_before =
            situation.cast[id].instant_conditions_met.get(&name).copied().unwrap_or(0);
        if let Some(&beaten_attacker) = occasions.get(times_met_before) {
            situation.cast[id].instant_conditions_met.insert(name.clone(), times_met_before + 1);
            if times_gone_off(situation, id, &name) < MOST_TIMES_IN_A_TURN {
                situation.turn.gone_off.push((id, name.clone()));
                go_off(situation, id, &name, beaten_attacker, SetOffBy::ItsConditions, context);
            }
            return true;
        }
        if !occasions.is_empty() {
            met.insert(name, occasions.len());
        }
    }

    // Conditions that have stopped holding can come true again.
    situation.cast[id].instant_conditions_met = met;
    false
}

fn times_gone_off(conflict: &Conflict, id: ActorId, name: &Term) -> usize {
    conflict.turn.gone_off.iter().filter(|(user, ability)| *user == id && ability == name).count()
}

/// An Instant takes no action, so one that waits for its user to fall is not stopped by their fall.
fn can_go_off(situation: &Situation, ability: Invocation) -> bool {
    let is_the_users_fall = |requirement: &Requirement| match requirement {
        Requirement::Status { whom: Whom::User, name: status, is_borne: true } => {
            situation.rules.spec.lexicon.fallen.as_ref() == Some(status)
                || status.is(SharedStatus::OutOfAction)
        }
        Requirement::AtMost(track, 0) => situation.spec().tracks.first() == Some(track),
        _ => false,
    };
    let waits_for_the_fall = ability.reading.prerequisites.iter().any(is_the_users_fall);
    let user = &situation.cast[ability.user];
    situation.is_able(ability.user)
        || (waits_for_the_fall && user.present && !user.condition.is_dead())
}

/// One item for each time over that an ability's conditions now hold. For an ability that follows
/// a won defence, it is the attacker who was beaten.
fn occasions(situation: &Situation, ability: Invocation) -> Vec<Option<ActorId>> {
    let other_conditions_hold = |attacker: Option<ActorId>| {
        ability.unmet(attacker).iter().all(|unmet| matches!(unmet, Requirement::Wins(_)))
    };
    let Some(winning_verb) = ability.reading.follows_a_win() else {
        let holds = other_conditions_hold(None) && ability.can_pay(&[]);
        return if holds { vec![None] } else { Vec::new() };
    };

    let mut beaten_attackers = Vec::new();
    for (_, attack, exchange) in situation.turn.exchanges() {
        let (Some(defence), Some(grade)) = (exchange.defence(), &exchange.grade) else { continue };
        if exchange.target == ability.user
            && defence.verb.term() == *winning_verb
            && situation.rules.spec.is_failure(&grade.outcome)
            && other_conditions_hold(Some(attack.actor))
        {
            beaten_attackers.push(Some(attack.actor));
        }
    }
    beaten_attackers
}

/// Pays for an ability and applies it, with no roll. Nothing happens if it cannot be paid for.
pub fn go_off(
    situation: &mut Situation,
    id: ActorId,
    name: &Term,
    target: Option<ActorId>,
    set_off_by: SetOffBy,
    context: &mut Context,
) {
    let ability =
        Invocation::all(situation, id).find(|ability| ability.name == name && ability.can_pay(&[]));
    let Some(ability) = ability else { return };
    let mut plan = plan_without_a_roll(ability, target, set_off_by);
    let mut impacts = Impact::all_on(id, ability.payment());

    let by_hand = set_off_by == SetOffBy::TheGm;
    let notice = Notice::GoesOff { name: situation.name_of(id), ability: name.clone(), by_hand };
    context.say_of(&situation.cast[id].sheet, notice);
    throw_all_amounts(situation, &mut plan, context);
    impacts.extend(situation.deliver_all(&plan, &[target.unwrap_or(id)]));
    impose_and_tell(situation, id, impacts, context);
}

/// With no target, whatever needs one is left to the GM to place.
fn plan_without_a_roll(ability: Invocation, target: Option<ActorId>, set_off_by: SetOffBy) -> Plan {
    let is_a_gift =
        set_off_by == SetOffBy::TheGm && target.is_some() && !ability.reading.is_hostile();
    let is_opposed = !is_a_gift;
    let mut plan = Plan::default();
    ability.share_out(&mut plan, is_opposed);

    if target.is_none() {
        let unplaced = ability.reading.clauses.iter().filter(|clause| {
            clause.is_unread() || clause.whom == Some(Whom::Target) || clause.is_hostile()
        });
        plan.for_targets = unplaced.map(|clause| ability.left_to_the_gm(clause)).collect();
    }
    plan
}

fn impose_and_tell(
    situation: &mut Situation,
    user: ActorId,
    impacts: Vec<Impact>,
    context: &mut Context,
) {
    let cast_before = situation.cast.clone();
    let unread =
        Value::list(impacts.iter().filter_map(|Impact(_, change)| change.unread().cloned()));
    owe_the_unread(situation, user, &impacts, context);
    tell_the_blows(situation, &impacts, context);
    situation.impose(impacts, context);

    let mut lines = changes_since(situation, &cast_before);
    if !unread.is_nothing() {
        lines.push(Phrase::LeftToTheGm(unread).into());
    }
    if !lines.is_empty() {
        context.say(Notice::Landed(lines.into()));
    }
}
