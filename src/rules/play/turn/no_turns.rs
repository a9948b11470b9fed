//! A conflict with no turns, in which anyone acts whenever the story calls for it.
//!
//! It stays at the start of round 1 for good. Its `Turn` holds only what is being played out, and
//! is cleared as soon as nothing in it is owed.

use super::any_time::is_at_will;
use super::turn_end::land_everything;
use crate::rules::game::{Context, Situation, verdict};
use crate::rules::model::fact::{Event, Summary};
use crate::rules::model::state::{Conflict, Ledger, Moment, Phase, Seat, Turn};
use crate::rules::play::cast::lifecycle::finish;
use crate::rules::play::view::glance::{close_side, outlook};

const THE_ONLY_MOMENT: Moment = Moment { round: 1, slot: 0 };

pub fn start_afresh(conflict: &mut Conflict, context: &mut Context) {
    conflict.phase = Phase::Underway;
    conflict.ledger = Ledger::default();
    conflict.turn =
        Turn { ticket: context.issue_ticket(), moment: THE_ONLY_MOMENT, ..Turn::default() };
}

pub fn has_anything_to_close(conflict: &Conflict) -> bool {
    let is_untouched = conflict.turn.actions.is_empty() && conflict.ledger.is_empty();
    conflict.phase == Phase::TurnCalled || (conflict.is_underway() && !is_untouched)
}

/// Closes what has been played out. The GM's moves part a conflict as turns otherwise would, so a
/// summary follows each.
pub fn close_what_was_played(situation: &mut Situation, context: &mut Context) {
    let falls = land_everything(situation, context);
    for (id, before) in situation.ledger.before().clone() {
        situation.unsummed.entry(id).or_insert(before);
    }
    let mut actions = situation.turn.actions.iter();
    let is_the_gms_move = situation.phase == Phase::TurnCalled
        || actions.any(|declared| {
            let actor = &situation.cast[declared.actor];
            is_at_will(declared) && actor.seat() == Seat::Gm && !actor.lurks
        });

    let round_is_over = false;
    match verdict(situation, round_is_over) {
        Some(verdict) => finish(situation, verdict, context),
        None => start_afresh(situation, context),
    }
    if is_the_gms_move || situation.is_over() {
        let title = outlook(situation).title;
        let summary = Summary { title, effects: Some(falls), is_brief: true, ..Summary::default() };
        context.show(Event::Summary(close_side(situation, summary)));
    }
}
