//! A turn's actions and answers as facts: one at a time as they happen, or all of them so far.

use super::landings::{actual_landings, waiting_landings};
use super::performance::{
    add_choices, add_consequences, name_counted_uses_once, name_those_who_gain_by_a_failure,
    performance_of_action, performance_of_answer, told_action, verdict_on_action,
    verdict_on_exchange,
};
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, Verb};
use crate::rules::model::character::{ActorId, Change, Condition, Effect, Impact};
use crate::rules::model::fact::{
    CharacterTurn, DeclarationKind, Entry, Fact, Notice, Performance, Phrase, Progress, ToldAction,
    Value,
};
use crate::rules::model::state::{
    Cause, Conflict, DeclaredAction, Exchange, ExchangeIndex, Reaction, Seat,
};

/// Logs a declaration. `place` gives the entry its place in a turn, if it has one.
pub fn tell_declared(
    situation: &Situation,
    id: ActorId,
    manner: DeclarationKind,
    action: &Action,
    place: impl Fn(Entry) -> Entry,
    context: &mut Context,
) {
    let told = ToldAction {
        numbers: action.numbers(situation.rules.spec, situation.has_secret_numbers(id)),
        words: None,
        ..told_action(situation, id, action)
    };
    let actor = &situation.cast[id];
    let fact = Fact::Declared { who: actor.named(), kind: manner, action: Box::new(told) };
    context.log(place(Entry::new(fact).about(&actor.sheet)));
}

/// Logs one of the turn's actions, now that it has been done. If its roll is then changed by a
/// choice it is logged again, and the later entry takes the earlier one's place on its line.
pub fn tell_acted(situation: &Situation, action_index: usize, context: &mut Context) {
    let declared = &situation.turn.actions[action_index];
    if is_a_silent_trigger(situation, declared) {
        return;
    }
    let mut performance = without_words(performance_of_action(situation, declared));
    performance.verdict = verdict_on_action(situation, declared);
    add_consequences(situation, &mut performance, |cause| {
        is_told_with_the_action(cause, declared) && !is_of_a_judged_exchange(cause, declared)
    });
    add_choices(situation, &mut performance, &declared.chosen);
    name_those_who_gain_by_a_failure(situation, &mut performance);
    name_counted_uses_once(&mut performance);
    if let Some(action) = &mut performance.action {
        action.course.extend(silent_cause_of(situation, action_index));
    }
    if declared.exchanges.iter().any(Exchange::is_open) {
        performance.progress = Progress::Unanswered;
    }

    let entry = Entry::new(Fact::Acted(Box::new(performance)))
        .about(&situation.cast[declared.actor].sheet)
        .with_roll(declared.roll.as_ref(), declared.grade.as_ref());
    let in_the_actors_turn = turn_stamper(situation, declared.actor, declared.ticket);
    context.log(in_the_actors_turn(entry));
}

/// Whether what happens before an action's roll is told among its results.
pub fn has_a_sure_part_to_tell(declared: &DeclaredAction) -> bool {
    let plan = &declared.action.plan;
    plan.tells_all_its_changes && !plan.before_the_roll.is_empty()
}

fn is_told_with_the_action(cause: Cause, declared: &DeclaredAction) -> bool {
    match cause {
        Cause::Sure(action) => action == declared.ticket && has_a_sure_part_to_tell(declared),
        Cause::OnTheWay { action, target, .. } => action == declared.ticket && target.is_none(),
        _ => cause.action() == Some(declared.ticket),
    }
}

fn is_told_with_the_answer(cause: Cause, attack: Ticket, answerer: ActorId) -> bool {
    match cause {
        Cause::Exchange { action, target }
        | Cause::OnTheWay { action, target: Some(target), .. } => {
            action == attack && target == answerer
        }
        _ => false,
    }
}

/// Such a line is told with its answer.
fn is_of_a_judged_exchange(cause: Cause, attack: &DeclaredAction) -> bool {
    let mut judged = attack.exchanges.iter().filter(|exchange| exchange.grade.is_some());
    judged.any(|exchange| is_told_with_the_answer(cause, attack.ticket, exchange.target))
}

/// A trigger with no roll has no line if it changes nothing, or only what a turn refills. What it
/// sets off has lines of its own.
fn is_a_silent_trigger(situation: &Situation, declared: &DeclaredAction) -> bool {
    if !declared.action.plan.is_a_trigger || declared.action.rolls() {
        return false;
    }
    let is_its_own = |cause| is_told_with_the_action(cause, declared);
    let mut landings = actual_landings(situation, is_its_own);
    landings.extend(waiting_landings(situation, is_its_own));

    let is_no_news = |change: &Change| match change {
        Change::Move(track, by) => *by == 0 || situation.spec().refilled_tracks.contains(track),
        _ => false,
    };
    landings.iter().all(|landing| !landing.is_out && landing.changes.iter().all(is_no_news))
}

/// ` (Parting blow)`, for an action that a trigger with no line has just set off.
fn silent_cause_of(situation: &Situation, action_index: usize) -> Option<Value> {
    let [.., previous, declared] = &situation.turn.actions[..=action_index] else { return None };
    let sets_it_off = |Impact(id, change): &&Impact| {
        *id == declared.actor
            && matches!(change, Change::SetOff(action) if action.verb == declared.action.verb)
    };
    let landed = situation.ledger.landed_impacts(|cause| cause.action() == Some(previous.ticket));

    let is_its_cause = declared.reaction == Some(Reaction::SetOff)
        && !declared.action.plan.is_a_trigger
        && landed.iter().any(sets_it_off)
        && is_a_silent_trigger(situation, previous);
    if is_its_cause { Some(Phrase::Aimed(previous.action.verb.term()).into()) } else { None }
}

/// Logs one target's answer, in the attacker's turn.
pub fn tell_answered(situation: &Situation, exchange_at: ExchangeIndex, context: &mut Context) {
    let attack = &situation.turn.actions[exchange_at.action];
    let exchange = situation.turn.exchange(exchange_at);
    let mut answer = without_words(performance_of_answer(situation, attack, exchange));
    answer.verdict = verdict_on_exchange(situation, attack, exchange);
    add_consequences(situation, &mut answer, |cause| {
        is_told_with_the_answer(cause, attack.ticket, exchange.target)
    });
    add_choices(situation, &mut answer, &exchange.chosen);
    name_those_who_gain_by_a_failure(situation, &mut answer);

    let has_consequences = !answer.landed.is_empty() || !answer.waiting.is_empty();
    let is_opposed = exchange.grade.as_ref().is_some_and(|grade| grade.opposed.is_some());
    let verdict_says_it_all = situation.is_individual() && is_opposed;
    if !has_consequences && !verdict_says_it_all {
        answer.after.push(Phrase::NothingComesOfIt.into());
    }

    let entry = Entry::new(answer_as_a_fact(situation, attack, answer))
        .about(&situation.cast[exchange.target].sheet)
        .with_roll(exchange.roll.as_ref(), exchange.grade.as_ref());
    let in_the_attackers_turn = turn_stamper(situation, attack.actor, attack.ticket);
    context.log(in_the_attackers_turn(entry));
}

/// Logs the end of an effect that was tied to another. Where its giver has just done the same again,
/// it must not read as the end of the new one.
pub fn tell_of_an_effects_end(
    situation: &Situation,
    effect: Effect,
    bearers: &[ActorId],
    context: &mut Context,
) {
    let giver = effect.giving.as_ref().and_then(|giving| situation.cast.id_of(giving.giver));
    let is_done_again = giver.is_some_and(|giver| {
        let mut effects = situation.cast[giver].condition.effects.iter();
        effects.any(|other| {
            other.source == effect.source
                && other.giving != effect.giving
                && other.kind != effect.kind
        })
    });
    let earlier_source = is_done_again.then(|| effect.source.clone());
    let names = bearers.iter().map(|&id| Phrase::Bold(situation.name_of(id).into()));
    context.say(Notice::EffectEnds { names: Value::list(names), effect, earlier_source });
}

/// Returns what gives an entry its place in a character's turn, with one of their actions.
pub fn turn_stamper(
    conflict: &Conflict,
    id: ActorId,
    action: Ticket,
) -> impl Fn(Entry) -> Entry + Copy + use<> {
    let declared = conflict.turn.actions.iter().find(|declared| declared.ticket == action);
    stamper(conflict, id, action, declared.and_then(|declared| declared.reaction))
}

/// The same, for an action at any time that has yet to be entered in the turn.
pub fn stamper_apart(
    conflict: &Conflict,
    id: ActorId,
    action: Ticket,
) -> impl Fn(Entry) -> Entry + Copy + use<> {
    stamper(conflict, id, action, Some(Reaction::AtWill))
}

fn stamper(
    conflict: &Conflict,
    id: ActorId,
    action: Ticket,
    reaction: Option<Reaction>,
) -> impl Fn(Entry) -> Entry + Copy + use<> {
    let actor = &conflict.cast[id];
    let is_apart = matches!(reaction, Some(Reaction::AtWill | Reaction::SetOff));
    let turn = CharacterTurn {
        turn: conflict.turn.ticket,
        who: actor.sheet.id,
        is_the_gms: actor.seat() == Seat::Gm,
        action_apart: if is_apart { Some(action) } else { None },
    };
    move |mut entry| {
        entry.action = Some(action);
        entry.is_set_off = reaction == Some(Reaction::SetOff);
        entry.posting.turn = Some(turn);
        entry
    }
}

/// The log has the description already, as a speech of its own.
fn without_words(mut performance: Performance) -> Performance {
    if let Some(action) = &mut performance.action {
        action.words = None;
    }
    performance
}

fn answer_as_a_fact(situation: &Situation, attack: &DeclaredAction, answer: Performance) -> Fact {
    let attacker = situation.cast[attack.actor].named();
    Fact::Answered { defence: Box::new(answer), attacker, attack_verb: attack.action.verb.clone() }
}

/// All of the turn so far, as a summary retells it.
pub(super) fn story_of_the_turn(situation: &Situation) -> Vec<Fact> {
    let mut story = Vec::new();
    for declared in actions_in_order(situation) {
        story.push(Fact::Acted(Box::new(performance_of_action(situation, declared))));
        for exchange in &declared.exchanges {
            let answer = performance_of_answer(situation, declared, exchange);
            story.push(answer_as_a_fact(situation, declared, answer));
        }
        if situation.is_individual() {
            let landed = actual_landings(situation, |cause| {
                let is_on_the_way =
                    matches!(cause, Cause::OnTheWay { action, .. } if action == declared.ticket);
                is_on_the_way || is_told_with_the_action(cause, declared)
            });
            if !landed.is_empty() {
                story.push(Fact::Landed(landed));
            }
        }
    }

    story.extend(lost_turns(situation));
    for (id, verb) in &situation.turn.stopped {
        let name = situation.name_of(*id);
        story.push(Phrase::CameToNothing { name, verb: verb.clone() }.into());
    }
    story
}

/// A fact for each character whose condition has cost them all of this turn.
pub fn lost_turns(situation: &Situation) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (id, actor) in situation.cast.present() {
        if has_lost_the_turn(situation, id) {
            let mut causes = actor.condition.effects.clone();
            causes.retain(|effect| costs_actions(situation, effect));
            let name = actor.name().clone();
            facts.push(Phrase::LosesTheTurn { name, effects: causes.into() }.into());
        }
    }
    facts
}

fn has_lost_the_turn(situation: &Situation, id: ActorId) -> bool {
    let is_up = situation.is_underway() && situation.is_up(id);
    let has_acted = situation.turn.actions_of(id).next().is_some();
    is_up && situation.is_able(id) && situation.actions_left(id) == 0 && !has_acted
}

fn costs_actions(situation: &Situation, effect: &Effect) -> bool {
    let with_it_alone = Condition { effects: vec![effect.clone()], ..Condition::default() };
    situation.mode.actions_lost(&with_it_alone) > 0
}

/// The turn's actions, in the order in which they are retold.
fn actions_in_order<'a>(situation: &'a Situation) -> Vec<&'a DeclaredAction> {
    let turn = &situation.turn;
    let mut actions: Vec<&DeclaredAction> = turn.actions.iter().collect();
    actions.retain(|declared| !is_a_silent_trigger(situation, declared));
    // A pass after another action says nothing.
    actions.retain(|declared| {
        declared.action.verb != Verb::PASS || turn.actions_of(declared.actor).count() == 1
    });

    if situation.is_individual() {
        // An action that was set off goes with the one that set it off.
        actions.sort_by_key(|declared| declared.cause.unwrap_or(declared.ticket));
    } else {
        // Each character's actions stay together: any that interrupted them, the free, the rest.
        actions.sort_by_key(|declared| {
            let group = turn.position(|other| told_with(other) == told_with(declared));
            let is_their_own = declared.reaction.is_none();
            let has_a_cost = declared.action.cost > 0;
            (group, is_their_own, has_a_cost)
        });
    }
    actions
}

/// Among whose actions an action is told.
fn told_with(declared: &DeclaredAction) -> ActorId {
    match declared.reaction {
        Some(Reaction::Interrupting(interrupted)) => interrupted,
        _ => declared.actor,
    }
}
