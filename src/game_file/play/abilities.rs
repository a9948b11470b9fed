//! The abilities on a sheet and the actions that are improvised, in a file game.
//!
//! They are written in the language that every game has, and none is rolled for. Their damage and
//! their effects reach a character through `damage`, as the file's own do.

use super::purses::{assign, fill};
use super::said::Said;
use super::scope::Scope;
use super::subject::{Bounds, Subject};
use crate::game_file::ruleset::{Assignment, Order, Purse, Ruleset};
use crate::rules::game::{Invocation, Situation};
use crate::rules::model::ability::{Ability, AbilityPace, AbilityReading, Clause, Whom};
use crate::rules::model::action::{Action, Cue, LegalAction, Spend, Verb};
use crate::rules::model::character::{Actor, ActorId, Change, Impact};
use crate::rules::model::fact::{Phrase, Refusal, Remark, Result, Value};
use crate::rules::model::spec::{Spec, Term};
use crate::rules::model::state::DeclaredAction;
use crate::text::same_name;

/// Adds a character's abilities to their actions, and then Improvise. An ability takes the place
/// of an action that has its name, unless all of it would be left to the GM.
pub fn offer(ruleset: &Ruleset, situation: &Situation, id: ActorId, legal: &mut Vec<LegalAction>) {
    for ability in Invocation::all(situation, id) {
        let is_its_namesake =
            |other: &LegalAction| same_name(other.verb.as_str(), ability.name.as_str());
        match legal.iter().position(is_its_namesake) {
            None => legal.push(as_a_legal_action(ruleset, ability)),
            Some(_) if ability.reading.clauses.iter().all(Clause::is_unread) => {}
            Some(index) => legal[index] = as_a_legal_action(ruleset, ability),
        }
    }
    // Its plan finds what it really costs.
    situation.offer_to_improvise(id, LegalAction::plain(Verb::IMPROVISE), legal);
}

fn as_a_legal_action(ruleset: &Ruleset, ability: Invocation) -> LegalAction {
    let Invocation { situation, user, name, reading, .. } = ability;
    let verb = Verb::Ability(name.clone());
    let cost = cost_in_actions(ruleset, reading.pace);
    let is_for_any_time = reading.pace == Some(AbilityPace::AnyTime);

    let was_declared = situation.turn.actions_of(user).any(|earlier| earlier.action.verb == verb);
    let why_barred = if cost == 0 && was_declared && reading.uses.is_none() {
        Some(Said::OnceATurn.into())
    } else {
        ability.why_barred(None, &[])
    };
    let targets = situation.anyone(user).several_if(reading.targets > Some(1));
    LegalAction {
        cost,
        is_for_any_time,
        why_barred,
        note: if reading.has_x() { Value::default() } else { ability.costs_told() },
        targets: if needs_no_target(reading) { None } else { Some(targets) },
        spend: if reading.has_x() { ability.spend() } else { Spend::Unwanted },
        can_be_held: cost > 0,
        ..LegalAction::plain(verb)
    }
}

fn needs_no_target(reading: &AbilityReading) -> bool {
    reading.is_only_for_its_own_side() && !reading.needs_a_status_of_its_target()
}

/// One that does not say takes as much as the first of the file's actions that takes anything.
fn cost_in_actions(ruleset: &Ruleset, pace: Option<AbilityPace>) -> u8 {
    match pace {
        Some(AbilityPace::Actions(count)) => count,
        Some(AbilityPace::AnyTime) => 0,
        Some(AbilityPace::Usual) | None => {
            let declared = ruleset.common.actions.iter().filter(|rule| rule.trigger.is_none());
            declared.map(|rule| rule.cost).find(|&cost| cost > 0).unwrap_or(1)
        }
    }
}

pub fn plan(ruleset: &Ruleset, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let declared = action.clone();
    let Some(ability) = Invocation::of(situation, id, &declared) else {
        if action.verb != Verb::IMPROVISE {
            return Err(Refusal::because(Said::AbilityGone));
        }
        action.cost = cost_in_actions(ruleset, None);
        return Ok(());
    };
    action.cost = cost_in_actions(ruleset, ability.reading.pace);
    ability.plan_without_a_roll(action)?;
    if ability.reading.is_hostile() && action.targets.iter().any(|&target| target != id) {
        action.plan.cues.push(Cue::Attacks);
    }
    Ok(())
}

/// With no target, what is left to the GM falls on its user.
pub fn impacts(situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
    let DeclaredAction { actor, action, .. } = declared;
    let targets = if action.targets.is_empty() { &[*actor] } else { &action.targets[..] };
    situation.deliver_all(&action.plan, targets)
}

/// One cost, from a row, a valued effect or a track.
pub fn payment(
    ruleset: &Ruleset,
    spec: &Spec,
    actor: &Actor,
    name: &Term,
    amount: i32,
    earlier: &[Change],
) -> Result<Vec<Change>, Remark> {
    let subject = Subject::of(ruleset, actor);
    let cost = i64::from(amount);
    let cannot_pay = |has| Said::CannotPay { cost, track: name.clone(), has }.into();

    if let Some(row) = ruleset.row(name) {
        let filling = fill(&subject, row, cost).map_err(Said::Fails)?;
        return Ok(filling.ok_or(Said::NoSlot { row: name.clone(), worth: cost })?.changes);
    }
    if ruleset.effect(name).is_some() {
        let has = subject.rank_of(name).into();
        if has < cost {
            return Err(cannot_pay(has));
        }
        let purse = Purse::Effect(name.clone());
        let changes = assign(&Scope::new(subject), Whom::User, &purse, Assignment::Subtract, cost);
        return Ok(changes.map_err(Said::Fails)?);
    }

    let Some((track, value)) = actor.condition.track_called(name) else {
        return Err(cannot_pay(0));
    };
    let has = i64::from(value + Change::net_move(earlier, track));
    if !spec.lexicon.burdens.contains(track) {
        return if has < cost {
            Err(cannot_pay(has))
        } else {
            Ok(vec![Change::Move(track.clone(), -amount)])
        };
    }
    let bounds = ruleset.track(track).and_then(|rule| subject.bounds(rule).ok());
    let Bounds { most, .. } = bounds.unwrap_or_default();
    if has + cost > most {
        return Err(Said::NoRoom { cost, track: track.clone(), room: most - has }.into());
    }
    Ok(vec![Change::Move(track.clone(), amount)])
}

/// What it takes of a turn, and then how its text was read.
pub fn describe(ruleset: &Ruleset, spec: &Spec, ability: &Ability) -> Value {
    let reading = ability.reading(spec);
    let pace = match cost_in_actions(ruleset, reading.pace) {
        _ if reading.pace == Some(AbilityPace::AnyTime) || ruleset.turns.order == Order::None => {
            Value::from(Said::AtAnyTime)
        }
        0 => Said::TakesNoAction.into(),
        cost if ruleset.turns.counts_points => Phrase::Points(cost).into(),
        cost => Phrase::Actions(cost).into(),
    };
    Phrase::Joined { first: pace, second: reading.told(spec) }.into()
}
