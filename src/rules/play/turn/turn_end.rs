//! Beginning, what follows from a command by itself, and the change of turn.

use super::defend::{answer_the_foregone, excuse_the_unable, give_answer};
use super::early::ask_ahead;
use super::hand_back::{hand_back_the_impossible, withdraw_openly};
use super::instant::set_off_instants;
use super::order::{
    about_to_lapse, call_on_those_up, next_in_sight, round_ends_before, start_turn,
};
use super::passive::put_the_unplayed_to_the_gm;
use super::proceed::{lock_declarations, proceed};
use crate::rules::game::prelude::*;
use crate::rules::play::cast::life::finish;
use crate::rules::play::cast::map::step_aside;
use crate::rules::play::cast::sheets::refresh;
use crate::rules::play::gm::ruling::owe_the_unread;
use crate::rules::play::orders::attendance::pause_if_idle;
use crate::rules::play::view::glance::{close_side, outlook, side_summary};
use crate::rules::play::view::story::lost_turns;
use crate::rules::play::view::summary::{scoreboard, turn_summary};

/// `saved` are the entrants' sheets as they now stand.
pub fn begin(now: &mut Situation, opening: &Opening, saved: &[Sheet], cx: &mut Context) -> Result {
    if !now.is_gathering() {
        return Err(Refusal::AlreadyBegun);
    }
    if !now.cast.has_opponents() {
        return Err(Refusal::NoOpponents);
    }
    refresh(now, saved, cx);
    set_range(now, opening.range.as_ref())?;
    let TurnOrder { surprise, rounds, impacts, totals } = now.mode.order(now, opening, cx)?;
    (now.surprise, now.order, now.initiative) = (surprise, rounds, totals);
    now.impose(impacts, cx);
    let [surprise, order] = [&now.surprise, &now.order]
        .map(|slots| Value::all(slots.iter().map(|slot| slot.name(&now.cast))));
    let order = if now.spec().is_in_any_order { Phrase::AnyOrder.into() } else { order };
    cx.say(Notice::Begins { conflict: now.name.clone(), surprise, order });
    now.phase = Phase::Underway;
    start_turn(now, Moment::default(), cx);
    cx.show(Event::Summary(outlook(now)));
    Ok(())
}

pub fn set_range(now: &mut Situation, typed: Option<&Typed>) -> Result {
    let Some(typed) = typed else { return Ok(()) };
    let bands = &now.spec().bands;
    if bands.is_empty() || now.map.is_some() {
        return Err(Refusal::NoRangeToSet);
    }
    now.range = pick_word("range", typed, bands.iter().zip(0..), |(band, _)| band.as_str())?.1;
    Ok(())
}

pub fn advance(now: &mut Situation, cx: &mut Context) {
    while now.is_underway() {
        while set_off_instants(now, cx) {}
        put_the_unplayed_to_the_gm(now, cx);
        excuse_the_unable(now, cx);
        answer_the_foregone(now, cx);
        drop_the_needless(now, cx);
        hand_back_the_impossible(now, cx);
        step_aside(now, cx);
        call_on_those_up(now, cx);
        lock_declarations(now, cx);
        if !proceed(now, cx) {
            return ask_ahead(now, cx);
        }
    }
}

/// With no opponent left, nobody is waited on to do anything more.
fn drop_the_needless(now: &mut Situation, cx: &mut Context) {
    if !is_unopposed(now) {
        return;
    }
    let unfinished =
        now.turn.actions.iter().filter(|it| it.stage != Stage::Done).map(|it| it.actor);
    Vec::from_iter(unfinished).into_iter().for_each(|id| withdraw_openly(now, id, cx));
    now.turn.undeclared.clear();
    let from_a_leaver = |now: &Situation| {
        let (at, attack, it) =
            now.turn.live_exchanges().find(|(_, attack, _)| !now.cast[attack.actor].present)?;
        Some((at, now.mode.default_defence(now, it.target, attack)))
    };
    while let Some((at, defence)) = from_a_leaver(now) {
        give_answer(now, at, defence, cx);
    }
}

pub fn turn_is_finished(now: &Situation) -> bool {
    let ends = now.phase == Phase::TurnCalled
        || (now.is_underway()
            && now.settings.is_on(&AUTO_END_TURN)
            && about_to_lapse(now).is_empty());
    ends && now.turn_debts().is_empty()
}

pub fn end_turn(now: &mut Situation, cx: &mut Context) {
    now.phase = Phase::Underway;
    let is_brief = now.settings.is_brief();
    // A full channel has this in the turn's summary, and a brief one may have no summary.
    if is_brief {
        lost_turns(now).into_iter().for_each(|lost| cx.say(lost));
    }
    for id in Vec::from_iter(now.cast.ids().filter(|&id| now.is_up(id) && now.stands(id))) {
        let impacts = now.mode.upkeep(now, id, cx);
        if !impacts.is_empty() {
            owe_the_unread(now, id, &impacts, cx);
            now.ledger.post(Cause::Direct(cx.ticket()), impacts);
        }
    }
    now.ledger.land(|_| true);
    let mut falls = Vec::new();
    for fallen in now.replay() {
        let Some(price) = now.mode.price_of_a_fall(now, fallen) else { continue };
        now.ledger.post(Cause::Direct(cx.ticket()), price.impacts);
        falls.push(price.remark.into());
    }
    now.land(|_| true);
    let summary = if is_brief { side_summary(now, falls) } else { turn_summary(now, falls) };
    let acted = now.slots().first().and_then(|it| it.actor());
    let acted = acted.filter(|_| now.is_individual() && !now.spec().is_in_any_order);
    let was_a_lurkers = now.only_lurkers_are_up();
    remember_turn(now);
    now.ledger = Ledger::default();

    let Moment { round, slot } = now.turn.moment;
    let next = Moment { round, slot: slot + now.turn.further + 1 };
    let round_is_over = round_ends_before(now, next);
    match turn_verdict(now, round_is_over) {
        Some(it) => finish(now, it, cx),
        None => {
            start_turn(now, next, cx);
            pause_if_idle(now, cx);
        }
    }
    if was_a_lurkers && now.is_underway() {
        return;
    }
    let next = if now.is_underway() { next_in_sight(now) } else { None };
    if !is_brief {
        let Summary { sections, map, lurkers, .. } = scoreboard(now);
        cx.show(Event::Summary(Summary { sections, map, lurkers, ..summary }));
    } else if acted.zip(next).is_none_or(|(acted, next)| !now.cast.allies(acted, next)) {
        cx.show(Event::Summary(close_side(now, summary)));
    }
}

/// Nobody changes a turn's verdict by leaving once they have seen its dice.
fn turn_verdict(now: &Situation, round_is_over: bool) -> Option<Verdict> {
    if now.turn.leavers.is_empty() || !now.cast.has_opponents() {
        return verdict(now, round_is_over);
    }
    let mut whole = now.clone();
    now.turn.leavers.iter().for_each(|&id| whole.cast[id].present = true);
    verdict(&whole, round_is_over)
}

fn remember_turn(now: &mut Situation) {
    const ROUNDS_KEPT: u32 = 2;
    let round = now.round();
    let Conflict { turn, cast, .. } = &mut **now;
    let actions = turn.actions.iter().map(|declared| (declared.actor, &declared.action, false));
    let defences = turn.exchanges().filter_map(|(_, _, c)| Some((c.target, c.defence()?, true)));
    for (actor, Action { verb, with, targets, .. }, defence) in actions.chain(defences) {
        let (verb, with, targets) = (verb.clone(), with.clone(), targets.clone());
        let (done, past) = (Past { round, verb, with, targets, defence }, &mut cast[actor].past);
        past.retain(|old| old.round + ROUNDS_KEPT > round && *old != done);
        past.push(done);
    }
}
