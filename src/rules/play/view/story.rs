//! A turn's actions and answers as facts: one at a time as they happen, or all of them so far.

use super::landings::actual_landings;
use super::performance::{
    add_consequences, performance_of_action, performance_of_answer, told_action, verdict_on_action,
    verdict_on_exchange,
};
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, Verb};
use crate::rules::model::character::{ActorId, Condition, Effect};
use crate::rules::model::fact::{
    CharacterTurn, DeclarationKind, Entry, Fact, Performance, Phrase, Progress, ToldAction,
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

/// Logs one of the turn's actions, now that it has been done.
pub fn tell_acted(situation: &Situation, action_index: usize, context: &mut Context) {
    let declared = &situation.turn.actions[action_index];
    let mut performance = without_words(performance_of_action(situation, declared));
    performance.verdict = verdict_on_action(situation, declared);
    add_consequences(situation, &mut performance, |cause| cause.action() == Some(declared.ticket));
    if declared.exchanges.iter().any(Exchange::is_open) {
        performance.progress = Progress::Unanswered;
    }

    let entry = Entry::new(Fact::Acted(Box::new(performance)))
        .about(&situation.cast[declared.actor].sheet)
        .with_roll(declared.roll.as_ref(), declared.grade.as_ref());
    let in_the_actors_turn = turn_stamper(situation, declared.actor, declared.ticket);
    context.log(in_the_actors_turn(entry));
}

/// Logs one target's answer, in the attacker's turn.
pub fn tell_answered(situation: &Situation, exchange_at: ExchangeIndex, context: &mut Context) {
    let attack = &situation.turn.actions[exchange_at.action];
    let exchange = situation.turn.exchange(exchange_at);
    let mut answer = without_words(performance_of_answer(situation, attack, exchange));
    answer.verdict = verdict_on_exchange(situation, attack, exchange);
    let this_exchange = Cause::Exchange { action: attack.ticket, target: exchange.target };
    add_consequences(situation, &mut answer, |cause| cause == this_exchange);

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

/// Returns what gives an entry its place in a character's turn, with one of their actions.
pub fn turn_stamper(
    conflict: &Conflict,
    id: ActorId,
    action: Ticket,
) -> impl Fn(Entry) -> Entry + Copy + use<> {
    let actor = &conflict.cast[id];
    let is_the_gms = actor.seat() == Seat::Gm;
    let turn = CharacterTurn { turn: conflict.turn.ticket, who: actor.sheet.id, is_the_gms };
    move |mut entry| {
        entry.action = Some(action);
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
            let landed =
                actual_landings(situation, |cause| cause.action() == Some(declared.ticket));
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
fn actions_in_order(conflict: &Conflict) -> Vec<&DeclaredAction> {
    let turn = &conflict.turn;
    let mut actions: Vec<&DeclaredAction> = turn.actions.iter().collect();
    // A pass after another action says nothing.
    actions.retain(|declared| {
        declared.action.verb != Verb::PASS || turn.actions_of(declared.actor).count() == 1
    });

    if conflict.is_individual() {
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
