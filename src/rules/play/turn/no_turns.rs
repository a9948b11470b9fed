//! A conflict with no turns, in which anyone acts whenever the story calls for it.
//!
//! It stays at the start of round 1 for good. Its `Turn` holds only what is being played out, and
//! is cleared as soon as nothing in it is owed.

use super::turn_end::land_everything;
use crate::rules::game::{Context, Situation, verdict};
use crate::rules::model::fact::{Event, Notice};
use crate::rules::model::state::{Conflict, Ledger, Moment, Phase, Turn};
use crate::rules::play::cast::lifecycle::finish;
use crate::rules::play::view::glance::outlook;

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

/// Closes what has been played out. Each line has told all that it changed, so a summary comes only
/// when the GM calls for one, and at the end.
pub fn close_what_was_played(situation: &mut Situation, context: &mut Context) {
    for fall in land_everything(situation, context) {
        context.say(Notice::Landed(fall));
    }
    let is_called_for = situation.phase == Phase::TurnCalled;

    let round_is_over = false;
    match verdict(situation, round_is_over) {
        Some(verdict) => finish(situation, verdict, context),
        None => start_afresh(situation, context),
    }
    if is_called_for || situation.is_over() {
        context.show(Event::Summary(outlook(situation)));
    }
}
