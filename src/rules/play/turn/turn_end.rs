//! The end of a turn: upkeep, landing all that has waited, the verdict, and the summary.

use super::no_turns::{close_what_was_played, has_anything_to_close};
use super::order::{about_to_lapse, after_this_turn, next_in_sight, round_ends_before};
use super::set_off::settle_what_is_set_off;
use super::turn_start::start_turn;
use crate::rules::game::{Context, Occurrence, Situation, verdict};
use crate::rules::model::action::Action;
use crate::rules::model::character::{Actor, ActorId, PastAction};
use crate::rules::model::fact::{Event, Summary, Value};
use crate::rules::model::spec::AUTO_END_TURN;
use crate::rules::model::state::{Cause, Conflict, Ledger, Phase, Verdict};
use crate::rules::play::cast::lifecycle::finish;
use crate::rules::play::gm::ruling::owe_the_unread;
use crate::rules::play::orders::attendance::pause_if_idle;
use crate::rules::play::view::glance::{close_side, side_summary};
use crate::rules::play::view::story::lost_turns;
use crate::rules::play::view::summary::{scoreboard, turn_summary};

/// For how many rounds a character's `past` keeps what they did.
const ROUNDS_REMEMBERED: u32 = 2;

/// Whether nothing is owed, and the turn need not wait for the GM to end it.
pub fn turn_is_finished(situation: &Situation) -> bool {
    let may_end = match situation.phase {
        _ if !situation.has_turns() => has_anything_to_close(situation),
        Phase::TurnCalled => true,
        Phase::Underway => {
            situation.settings.is_on(&AUTO_END_TURN) && about_to_lapse(situation).is_empty()
        }
        Phase::Gathering | Phase::Over(_) => false,
    };
    may_end && situation.turn_debts().is_empty()
}

/// Ends the turn, and then starts the next or finishes the conflict.
pub fn end_turn(situation: &mut Situation, context: &mut Context) {
    if !situation.has_turns() {
        close_what_was_played(situation, context);
        return;
    }
    situation.phase = Phase::Underway;
    let is_brief = situation.settings.is_brief();
    // A full channel has these in the turn's summary, but a brief one may get no summary.
    if is_brief {
        for lost_turn in lost_turns(situation) {
            context.say(lost_turn);
        }
    }
    post_upkeep(situation, context);
    for id in situation.cast.ids() {
        if situation.is_up(id) {
            situation.note_occurrence(id, Occurrence::TurnEnds);
        }
    }
    let falls = land_everything(situation, context);

    let summary =
        if is_brief { side_summary(situation, falls) } else { turn_summary(situation, falls) };
    let acted = first_individual_up(situation);
    let only_lurkers_acted = situation.only_lurkers_are_up();
    remember_what_was_done(situation);
    situation.ledger = Ledger::default();

    go_on_or_finish(situation, context);

    if only_lurkers_acted && situation.is_underway() {
        return;
    }
    if !is_brief {
        let Summary { sections, map, lurkers, .. } = scoreboard(situation);
        context.show(Event::Summary(Summary { sections, map, lurkers, ..summary }));
    } else if !acted.is_some_and(|id| an_ally_is_next(situation, id)) {
        // A brief channel has one summary for all of a side's turns in a row.
        context.show(Event::Summary(close_side(situation, summary)));
    }
}

fn post_upkeep(situation: &mut Situation, context: &mut Context) {
    for id in situation.cast.ids() {
        if !situation.is_up(id) || !situation.stands(id) {
            continue;
        }
        let impacts = situation.mode.upkeep(situation, id, context);
        if !impacts.is_empty() {
            owe_the_unread(situation, id, &impacts, context);
            situation.ledger.post(Cause::Direct(context.issue_ticket()), impacts);
        }
    }
}

/// Lands all that has waited, what that sets off, and then the price of each fall. Returns the
/// remarks on those falls.
pub fn land_everything(situation: &mut Situation, context: &mut Context) -> Vec<Value> {
    situation.land(|_| true);
    settle_what_is_set_off(situation, context);
    let mut remarks = Vec::new();
    for fallen in situation.replay() {
        if let Some(price) = situation.mode.price_of_a_fall(situation, fallen) {
            situation.ledger.post(Cause::Direct(context.issue_ticket()), price.impacts);
            remarks.push(price.remark.into());
        }
    }
    situation.land(|_| true);
    remarks
}

/// `None` where teams take the turns, or everyone shares one.
fn first_individual_up(situation: &Situation) -> Option<ActorId> {
    if !situation.is_individual() || situation.spec().is_in_any_order {
        return None;
    }
    situation.slots().first()?.actor()
}

fn an_ally_is_next(situation: &Situation, id: ActorId) -> bool {
    situation.is_underway()
        && next_in_sight(situation).is_some_and(|next| situation.cast.are_allies(id, next))
}

fn go_on_or_finish(situation: &mut Situation, context: &mut Context) {
    let next = after_this_turn(situation);
    let round_is_over = round_ends_before(situation, next);
    match verdict_with_leavers(situation, round_is_over) {
        Some(verdict) => finish(situation, verdict, context),
        None => {
            start_turn(situation, next, context);
            pause_if_idle(situation, context);
        }
    }
}

/// Nobody changes a turn's verdict by leaving once they have seen its dice.
fn verdict_with_leavers(situation: &Situation, round_is_over: bool) -> Option<Verdict> {
    let mut trial = situation.trial();
    if situation.cast.has_opponents() {
        for &id in &situation.turn.leavers {
            trial.cast[id].present = true;
        }
    }
    verdict(&trial, round_is_over)
}

/// Adds the turn's actions and defences to each character's `past`.
fn remember_what_was_done(conflict: &mut Conflict) {
    let round = conflict.round();
    let past_of = |action: &Action| PastAction {
        round,
        verb: action.verb.clone(),
        with: action.with.clone(),
        targets: action.targets.clone(),
        defence: false,
    };

    for declared in &conflict.turn.actions {
        add_to_past(&mut conflict.cast[declared.actor], past_of(&declared.action));
    }
    for (_, _, exchange) in conflict.turn.exchanges() {
        if let Some(defence) = exchange.defence() {
            let done = PastAction { defence: true, ..past_of(defence) };
            add_to_past(&mut conflict.cast[exchange.target], done);
        }
    }
}

fn add_to_past(actor: &mut Actor, done: PastAction) {
    actor.past.retain(|earlier| earlier.round + ROUNDS_REMEMBERED > done.round && *earlier != done);
    actor.past.push(done);
}
