//! A turn's actions and answers as facts: one at a time as they happen, or all of them so far.

use std::collections::BTreeSet;

use super::changes::{landings, what_landed};
use crate::rules::game::prelude::*;

/// An NPC keeps its trigger to itself and, while it is Hidden, where it goes.
pub fn told(now: &Situation, id: ActorId, action: &Action) -> Told {
    let is_plain = action.nature.is_an_attack()
        && action.aim.is_none()
        && now.spec().buttons.first() == Some(&action.verb.term());
    let mut told = Told { is_plain, ..action.told(&now.cast) };
    let is_at_opponents =
        !action.targets.is_empty() && action.targets.iter().all(|&it| !now.cast.allies(id, it));
    if is_at_opponents
        && matches!(action.nature, Nature::Rolled | Nature::Unrolled)
        && action.ability(&now.cast[id].sheet).is_none()
    {
        told.nature = Nature::Aimed;
    }
    let trigger = told.course.pop_if(|_| action.trigger.is_some() && now.cast[id].sheet.npc);
    if now.is_concealed(id) {
        told.course = told.course.into_iter().map(|it| Value::secret_if(true, it)).collect();
    }
    told.course
        .extend(trigger.map(|it| Value::Secret(Box::new([it, Phrase::HeldInSecret.into()]))));
    told
}

pub fn tell_declared(
    now: &Situation,
    id: ActorId,
    how: Manner,
    it: &Action,
    place: impl Fn(Entry) -> Entry,
    cx: &mut Context,
) {
    let told = Told {
        numbers: it.numbers(now.rules.spec, now.is_hidden(id)),
        words: None,
        ..told(now, id, it)
    };
    let fact = Fact::Declared(now.cast[id].named(), how, Box::new(told));
    cx.log(place(Entry::new(fact).about(&now.cast[id].sheet)));
}

pub fn tell_acted(now: &Situation, at: usize, cx: &mut Context) {
    let declared = &now.turn.actions[at];
    let mut it = acted(now, declared);
    // Its declaration had the words.
    it.action.iter_mut().for_each(|action| action.words = None);
    it.verdict = verdict(now, declared, None);
    add_consequences(now, &mut it, |cause| cause.action() == Some(declared.ticket));
    if declared.exchanges.iter().any(Exchange::is_open) {
        it.progress = Progress::Unanswered;
    }
    let sheet = &now.cast[declared.actor].sheet;
    let entry = Entry::new(Fact::Acted(Box::new(it))).about(sheet);
    let entry = entry.with_roll(declared.roll.as_ref(), declared.grade.as_ref());
    cx.log(in_turn(now, declared.actor, declared.ticket)(entry));
}

pub fn tell_answered(now: &Situation, at: ExchangeAt, cx: &mut Context) {
    let (attack, exchange) = (&now.turn.actions[at.action], now.turn.exchange(at));
    let mut it = answered(now, exchange);
    it.action.iter_mut().for_each(|action| action.words = None);
    it.verdict = verdict(now, attack, Some(exchange));
    add_consequences(now, &mut it, |cause| {
        cause == Cause::Exchange(attack.ticket, exchange.target)
    });
    let is_settled =
        now.is_individual() && it.grade.as_ref().is_some_and(|it| it.opposed.is_some());
    if it.landed.is_empty() && it.waiting.is_empty() && !is_settled {
        it.after.push(Phrase::NothingComesOfIt.into());
    }
    let Exchange { target, roll, grade, .. } = exchange;
    let fact = answering(now, attack, it);
    let entry = Entry::new(fact).about(&now.cast[*target].sheet);
    cx.log(in_turn(now, attack.actor, attack.ticket)(
        entry.with_roll(roll.as_ref(), grade.as_ref()),
    ));
}

/// How an action went for its actor, by its own roll or by one exchange.
fn verdict(now: &Situation, declared: &DeclaredAction, exchange: Option<&Exchange>) -> Value {
    let action = &declared.action;
    let grade = exchange.map_or(&declared.grade, |exchange| &exchange.grade);
    let Some(grade) = grade else {
        let bare = declared
            .roll
            .as_ref()
            .filter(|it| action.nature == Nature::Rolled && !it.throw.is_hidden);
        return bare.map(|roll| Phrase::Rolls(roll.throw.total)).into();
    };
    let defence = exchange.filter(|exchange| exchange.roll.is_some()).and_then(Exchange::defence);
    // In some conflicts a defence has an outcome of its own.
    if exchange.is_some() && grade.opposed.is_none() && action.nature != Nature::Aimed {
        let aim = defence.and_then(|defence| defence.aim.clone());
        return Phrase::AnsweredWith { outcome: grade.outcome.clone(), aim }.into();
    }
    let Some(outcome) = now.rules.spec.outcome(&grade.outcome).filter(|_| is_a_blow(now, declared))
    else {
        return grade.outcome.clone().into();
    };
    let verdict = if outcome.is_failure {
        Phrase::Misses(defence.map(|defence| defence.verb.clone()))
    } else {
        Phrase::Hits { is_critical: outcome.is_critical, is_answered: false }
    };
    if outcome.is_notable {
        Phrase::Graded { verdict: verdict.into(), outcome: outcome.name.clone() }.into()
    } else {
        verdict.into()
    }
}

/// Only a blow hits or misses. A contest of wits or words is told by its outcome.
fn is_a_blow(now: &Situation, DeclaredAction { actor, action, .. }: &DeclaredAction) -> bool {
    let can_wound = now.mode.harm(&now.cast[*actor]).is_some();
    let is_one = action.nature == Nature::Aimed || (action.attacks() && can_wound);
    is_one && !now.rules.spec.names_its_outcomes
}

fn answering(now: &Situation, attack: &DeclaredAction, mut it: Performance) -> Fact {
    if attack.action.nature == Nature::Aimed {
        it.progress = Progress::AimedAt;
    }
    Fact::Answered(Box::new(it), now.cast[attack.actor].named(), attack.action.verb.clone())
}

pub fn story_of(now: &Situation) -> Vec<Fact> {
    let mut story = Vec::new();
    for declared in actions_in_order(now) {
        story.push(Fact::Acted(Box::new(acted(now, declared))));
        story.extend(
            declared.exchanges.iter().map(|it| answering(now, declared, answered(now, it))),
        );
        if now.is_individual() {
            let landed = what_landed(now, |cause| cause.action() == Some(declared.ticket));
            story.extend((!landed.is_empty()).then_some(Fact::Landed(landed)));
        }
    }
    story.extend(lost_turns(now));
    for (id, verb) in &now.turn.stopped {
        story.push(Phrase::CameToNothing { name: now.name_of(*id), verb: verb.clone() }.into());
    }
    story
}

pub fn lost_turns(now: &Situation) -> Vec<Fact> {
    let is_stalled = |id| {
        let has_acted = now.turn.actions_of(id).next().is_some();
        let is_up = now.is_underway() && now.is_up(id);
        is_up && now.is_able(id) && now.actions_left(id) == 0 && !has_acted
    };
    let stalled = now.cast.present().filter(|(id, _)| is_stalled(*id));
    let told = |(_, actor): (ActorId, &Actor)| {
        let costs_actions = |effect: &&Effect| {
            let alone = Condition { effects: vec![(*effect).clone()], ..Condition::default() };
            now.mode.actions_lost(&alone) > 0
        };
        let causes = Value::all(actor.condition.effects.iter().filter(costs_actions).cloned());
        Phrase::LosesTheTurn { name: actor.name().clone(), effects: causes }.into()
    };
    stalled.map(told).collect()
}

fn actions_in_order(now: &Conflict) -> Vec<&DeclaredAction> {
    let mut actions: Vec<&DeclaredAction> = now.turn.actions.iter().collect();
    // A pass after another action says nothing.
    actions.retain(|declared| {
        declared.action.verb != Verb::PASS || now.turn.actions_of(declared.actor).count() == 1
    });
    if now.is_individual() {
        actions.sort_by_key(|declared| declared.cause.unwrap_or(declared.ticket));
        return actions;
    }
    // Each character's actions stay together, behind any that interrupted them.
    let whose = |declared: &DeclaredAction| match declared.reaction {
        Some(Reaction::Interrupting(other)) => other,
        _ => declared.actor,
    };
    let first = |id| now.turn.position(|declared| whose(declared) == id);
    actions.sort_by_key(|declared| {
        (first(whose(declared)), declared.reaction.is_none(), declared.action.cost > 0)
    });
    actions
}

fn acted(now: &Situation, declared: &DeclaredAction) -> Performance {
    let progress = match declared.stage {
        Stage::Done if declared.reaction.is_none() => Progress::Done,
        Stage::Done if declared.action.was_held => Progress::Held,
        Stage::Done => Progress::OutOfTurn,
        Stage::Proposed => Progress::Proposed,
        Stage::Declared | Stage::Begun | Stage::Due(_) => Progress::Declared,
    };
    let it =
        performance(now, declared.actor, Some(&declared.action), (&declared.roll, &declared.grade));
    Performance { progress, branch: declared.branch().map(|it| it.told.clone()).into(), ..it }
}

fn answered(now: &Situation, exchange: &Exchange) -> Performance {
    let Exchange { target, answer, roll, grade, .. } = exchange;
    let (progress, action) = match answer {
        Answer::Owed(_) => (Progress::Owed, None),
        Answer::Ready(..) => (Progress::Declared, None),
        Answer::Proposed(_, action) => (Progress::Proposed, Some(action)),
        Answer::Given(action) => (Progress::Done, Some(action)),
        Answer::Unable => (Progress::Done, None),
    };
    Performance { progress, ..performance(now, *target, action, (roll, grade)) }
}

type Fell<'a> = (&'a Option<Roll>, &'a Option<Grade>);

fn performance(now: &Situation, id: ActorId, action: Option<&Action>, dice: Fell) -> Performance {
    let (roll, grade) = dice;
    let (who, action) = (now.cast[id].named(), action.map(|action| told(now, id, action)));
    let roll = roll.clone().map(|it| Roll {
        faces: Vec::new(),
        modifiers: Vec::new(),
        throw: it.throw.for_the_log(),
        ..it
    });
    let grade = grade.clone().map(|it| Grade { impacts: Vec::new(), ..it });
    Performance { who, action, roll, grade, ..Performance::default() }
}

/// What has landed and what waits. Where blows land as they are struck, how each has left its target.
fn add_consequences(now: &Situation, it: &mut Performance, wanted: impl Fn(Cause) -> bool) {
    it.landed = what_landed(now, &wanted);
    it.waiting = landings(now, &now.ledger.impacts(false, &wanted));
    let landed = now.ledger.impacts(true, &wanted);
    let moves = landed.iter().filter(|it| {
        now.is_individual()
            && matches!(it.1, Change::Move(..) | Change::Set { .. } | Change::Damage(_))
    });
    for id in BTreeSet::from_iter(moves.map(|impact| impact.0)) {
        let (actor, is_out) = (&now.cast[id], !now.mode.in_action(&now.cast[id]));
        let score =
            Phrase::Score { name: actor.name().clone(), score: now.score(id), is_out }.into();
        let outwardly = is_out.then(|| Phrase::IsOut(actor.name().clone())).into();
        it.after.push(match now.is_hidden(id) || now.is_concealed(id) {
            true => Value::Secret(Box::new([score, outwardly])),
            false => score,
        });
    }
}

/// Gives an entry its place in a character's turn, with one of their actions.
pub fn in_turn(
    now: &Conflict,
    id: ActorId,
    action: Ticket,
) -> impl Fn(Entry) -> Entry + Copy + use<> {
    let actor = &now.cast[id];
    let turn =
        TurnOf { turn: now.turn.ticket, who: actor.sheet.id, is_the_gms: actor.seat() == Seat::Gm };
    move |mut entry| {
        (entry.action, entry.passing.turn) = (Some(action), Some(turn));
        entry
    }
}
