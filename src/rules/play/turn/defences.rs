//! Answering an attack. Every target answers for themselves, in any order.

use super::early::{give_a_ready_answer, keep_ready};
use super::instant::set_off_instants;
use super::perform::{judge_exchange, post_parts, roll_action, spend};
use super::proceed::{request_for, stop_action};
use super::resolve::resolve_action;
use super::sight::note_what_it_shows;
use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::drop_change_of;
use crate::rules::play::view::story::{in_turn, tell_answered, tell_declared};

/// The attacks that a character has yet to answer, oldest first.
pub fn attacks_on(now: &Conflict, id: ActorId) -> Vec<(Ticket, Choice)> {
    let mut attacks = Vec::new();
    for (_, declared, exchange) in now.turn.exchanges().filter(|(.., it)| it.target == id) {
        let Answer::Owed(ticket) = exchange.answer else { continue };
        let roll = declared.roll.as_ref().filter(|roll| !roll.throw.is_hidden);
        let number = roll.map(|it| it.number.to_string()).unwrap_or_default();
        let name = [now.cast[declared.actor].name().as_str(), &number].join(" ");
        let note = Phrase::Total {
            whose: declared.action.verb.term(),
            total: roll.map(|roll| roll.throw.total),
        };
        attacks.push((ticket, Choice::noted(name, note)));
    }
    attacks.sort_by_key(|(ticket, _)| *ticket);
    attacks
}

/// The ways to answer the attack that `ticket` names.
pub fn legal_defences(now: &Situation, ticket: Ticket) -> Vec<Legal> {
    owed_exchange(now, ticket).map_or_else(Vec::new, |at| {
        let (declared, target) = (&now.turn.actions[at.action], now.turn.exchange(at).target);
        now.mode.legal_defences(now, target, declared)
    })
}

pub fn owed_exchange(now: &Situation, ticket: Ticket) -> Option<ExchangeAt> {
    now.turn.exchanges().find(|(_, _, c)| c.answer == Answer::Owed(ticket)).map(|(at, ..)| at)
}

pub fn defend(now: &mut Situation, attack: Ticket, it: &ActionInput, cx: &mut Context) -> Result {
    let at = owed_exchange(now, attack).ok_or(Refusal::NothingWaiting)?;
    offer_defence(now, at, read_defence(now, at, it)?, it.by_gm, cx);
    Ok(())
}

pub fn read_defence(now: &Situation, at: ExchangeAt, input: &ActionInput) -> Result<Action> {
    let id = now.turn.exchange(at).target;
    let legal = now.mode.legal_defences(now, id, &now.turn.actions[at.action]);
    let mut real = legal.iter().filter(|legal| legal.verb != Verb::WAIVE && legal.bar.is_none());
    let chosen = match (&input.action, real.next(), real.next()) {
        (None, Some(only), None) => only,
        (typed, ..) => Legal::find(&legal, typed.as_ref())?,
    };
    if let Some(why) = chosen.bar.clone() {
        return Err(Refusal::Barred { name: now.name_of(id), verb: chosen.verb.clone(), why });
    }
    let mut action = resolve_action(chosen, input, id, now)?;
    now.mode.plan_defence(now, id, &mut action, &now.turn.actions[at.action])?;
    Ok(action)
}

pub fn offer_defence(
    now: &mut Situation,
    at: ExchangeAt,
    mut it: Action,
    gm: bool,
    cx: &mut Context,
) {
    // Which statistic a defence uses is the GM's to change.
    let is_doubtful = it.plan.needs_a_ruling || it.stat.is_some();
    let (attack, id) = (&now.turn.actions[at.action], now.turn.exchange(at).target);
    if gm || !it.rolls() || !(is_doubtful || now.settings.is_on(&APPROVE_ACTIONS)) {
        if attack.stage == Stage::Done {
            narrate_defence(now, at, &it, cx);
        }
        return give_answer(now, at, it, cx);
    }
    narrate_defence(now, at, &it, cx);
    // An answer that is kept ready would otherwise speak again when its time came.
    it.description.take_if(|_| attack.stage != Stage::Done);
    let manner = Manner::ProposesToAnswer(now.cast[attack.actor].named());
    tell_declared(now, id, manner, &it, std::convert::identity, cx);
    now.turn.exchange_mut(at).answer = Answer::Proposed(cx.ticket(), it);
}

pub fn give_answer(now: &mut Situation, at: ExchangeAt, action: Action, cx: &mut Context) {
    if now.turn.actions[at.action].stage != Stage::Done {
        return keep_ready(now, at, action, cx);
    }
    roll_if_it_waited(now, at, cx);
    if action.was_held {
        let holder = now.turn.exchange(at).target;
        now.held.retain(|held| held.actor != holder);
    }
    let (purpose, id) =
        (now.defence_against(&now.turn.actions[at.action]), now.turn.exchange(at).target);
    let roll =
        action.rolls().then(|| now.throw(id, purpose, defence_request(now, at, &action), cx));
    if roll.is_some() && now.rules.spec.every_roll_is_an_action {
        spend(now, id, cx);
    }
    let exchange = now.turn.exchange_mut(at);
    (exchange.answer, exchange.roll) = (Answer::Given(action), roll);
    settle_exchange(now, at, cx);
}

pub fn defence_request(situation: &Situation, at: ExchangeAt, defence: &Action) -> RollRequest {
    let attack = &situation.turn.actions[at.action];
    let exchange = situation.turn.exchange(at);
    let mut request = request_for(situation, exchange.target, defence, Some(attack));
    request.modifiers.extend(Modifier::ruling(exchange.granted));
    request
}

fn roll_if_it_waited(now: &mut Situation, at: ExchangeAt, cx: &mut Context) {
    if now.turn.actions[at.action].roll.is_none() {
        roll_action(now, at.action, cx);
    }
}

/// Nobody is asked for a defence about which they have no choice.
pub fn answer_the_foregone(now: &mut Situation, cx: &mut Context) {
    let foregone = |now: &Situation| {
        let mut open = now.turn.live_exchanges();
        open.find_map(|(at, attack, it)| {
            Some((at, now.mode.forced_defence(now, it.target, attack)?))
        })
    };
    loop {
        if !give_a_ready_answer(now, cx) {
            let Some((at, action)) = foregone(now) else { return };
            give_answer(now, at, action, cx);
        }
        while set_off_instants(now, cx) {}
        excuse_the_unable(now, cx);
    }
}

pub fn settle_exchange(now: &mut Situation, at: ExchangeAt, cx: &mut Context) {
    let grade = judge_exchange(now, &now.turn.actions[at.action], now.turn.exchange(at), cx);
    now.turn.exchange_mut(at).grade = grade;
    post_parts(now, at.action, Some(at.exchange), cx);
    tell_answered(now, at, cx);
    note_what_it_shows(now, at.action, Some(at.exchange), cx);
}

pub fn can_defend(now: &Situation, declared: &DeclaredAction, target: ActorId) -> bool {
    now.is_able(target) && !now.mode.legal_defences(now, target, declared).is_empty()
}

/// It is asked after every answer, so it looks again only at targets whose condition has changed.
fn unanswerable(now: &Situation, cx: &mut Context) -> Option<ExchangeAt> {
    cx.answerable.retain(|&id, (was, _)| now.is_able(id) && now.cast[id].condition == *was);
    let mut checked = BTreeMap::new();
    for (at, declared, exchange) in now.turn.live_exchanges() {
        let (Answer::Owed(ticket) | Answer::Proposed(ticket, _) | Answer::Ready(ticket, _)) =
            exchange.answer
        else {
            continue;
        };
        if cx.answerable.get(&exchange.target).is_none_or(|(_, last)| *last < ticket) {
            if !can_defend(now, declared, exchange.target) {
                return Some(at);
            }
            let last = checked.entry(exchange.target).or_insert(ticket);
            *last = ticket.max(*last);
        }
    }
    cx.answerable
        .extend(checked.into_iter().map(|(id, last)| (id, (now.cast[id].condition.clone(), last))));
    None
}

/// Nothing is owed by someone who has left, is Out of Action or has no defence to make.
pub fn excuse_the_unable(now: &mut Situation, cx: &mut Context) {
    // An attack that waits for its answer has not been made yet.
    let is_unmade = |it: &DeclaredAction| it.roll.is_none() && !it.exchanges.is_empty();
    while let Some(at) = now.turn.position(|it| is_unmade(it) && !now.is_able(it.actor)) {
        stop_action(now, at, Phrase::CannotAct, cx);
    }
    while let Some(at) = unanswerable(now, cx) {
        roll_if_it_waited(now, at, cx);
        now.turn.exchange_mut(at).answer = Answer::Unable;
        settle_exchange(now, at, cx);
    }
    let is_off = |id| !now.is_able(id) || !now.is_up(id);
    let actions = now.turn.actions.iter().filter(|declared| declared.stage != Stage::Done);
    let waited_on = actions.map(|d| d.actor).chain(now.turn.undeclared.iter().map(|u| u.actor));
    for id in waited_on.filter(|&id| is_off(id)).collect::<Vec<_>>() {
        now.turn.excuse(id);
        while let Some(at) = now.turn.position(|it| it.actor == id && it.stage != Stage::Done) {
            stop_action(now, at, Phrase::CannotAct, cx);
        }
        drop_change_of(now, id);
    }
    // Whoever was asked ahead, and has fallen since, is asked no longer.
    let is_moot = |(_, attack, it): &(_, &DeclaredAction, &Exchange)| {
        attack.stage != Stage::Done && !now.is_able(it.target)
    };
    for at in
        Vec::from_iter(now.turn.exchanges().filter(is_moot).map(|(at, ..)| at)).into_iter().rev()
    {
        now.turn.actions[at.action].exchanges.remove(at.exchange);
    }
    let held = std::mem::take(&mut now.held);
    now.held = held.into_iter().filter(|held| now.is_able(held.actor)).collect();
}

/// The same words are shown once a turn. A standing order's go with the attack.
pub fn narrate_defence(now: &Situation, at: ExchangeAt, defence: &Action, cx: &mut Context) {
    let Some(words) = &defence.description else { return };
    let (attack, id) = (&now.turn.actions[at.action], now.turn.exchange(at).target);
    let mut given =
        now.turn.exchanges().filter(|(.., it)| it.target == id).filter_map(|(.., it)| it.defence());
    let mut orders = cx.orders.layers(&now.cast[id]).flat_map(|it| &it.orders);
    let is_ordered = orders.any(|it| it.input.description == defence.description);
    if given.all(|it| it.description != defence.description) {
        let with_the_attack = in_turn(now, attack.actor, attack.ticket);
        cx.narrate(&now.cast[id].sheet, Some(words), |it| {
            if is_ordered { with_the_attack(it) } else { it }
        });
    }
}
