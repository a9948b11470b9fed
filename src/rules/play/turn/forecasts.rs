//! Copies of the conflict as it is expected to be, against which an action is read before its time.

use super::refills::refill;
use super::withdrawals::start_over;
use crate::ids::Ticket;
use crate::rules::game::Situation;
use crate::rules::model::character::{ActorId, Impact, Period};
use crate::rules::model::state::{Cause, DeclaredAction, Ledger, Moment, Phase, Slot, Stage, Turn};

/// The conflict in which a character's next declaration of this turn will be carried out.
pub fn foreseen<'a>(situation: &'a Situation, id: ActorId, starts_over: bool) -> Situation<'a> {
    if starts_over && situation.has_declared(id) {
        let mut forecast = situation.trial();
        start_over(&mut forecast, id);
        return forecast;
    }
    as_planned(situation, id)
}

/// The conflict once all that a character has declared has gone as well as it can.
pub fn as_planned<'a>(situation: &'a Situation, id: ActorId) -> Situation<'a> {
    let mut forecast = situation.trial();
    for declared in situation.turn.actions_of(id).filter(|declared| declared.stage != Stage::Done) {
        let plan = &declared.action.plan;
        let mut changes = plan.before_the_roll.clone();
        if let Some(best) = plan.branches.first() {
            changes.extend_from_slice(&best.changes);
        }
        forecast.land_now(Cause::Sure(declared.ticket), Impact::all_on(id, changes));
    }
    forecast
}

/// The conflict in which the next action that a character files will be carried out.
pub fn on_their_turn<'a>(
    situation: &Situation<'a>,
    id: ActorId,
    starts_over: bool,
) -> Situation<'a> {
    if starts_over { next_turn_afresh(situation, id) } else { next_turn_as_filed(situation, id) }
}

/// The conflict as if a character's turn began now, with nothing declared.
pub fn next_turn_afresh<'a>(situation: &Situation<'a>, id: ActorId) -> Situation<'a> {
    let mut forecast = situation.clone();
    forecast.ledger = Ledger::default();
    forecast.phase = Phase::Underway;
    forecast.order = vec![Slot::Actor(id)];
    let moment = Moment { round: situation.round() + 1, slot: 0 };
    forecast.turn = Turn { moment, ..Turn::default() };

    forecast.held.retain(|held| held.actor != id);
    let is_their_turn = true;
    let effects = &mut forecast.cast[id].condition.effects;
    effects.retain_mut(|effect| effect.carry_into_turn(situation.turn.moment, is_their_turn));
    refill(&mut forecast, id, Period::Turn);
    forecast
}

/// The conflict as if a character's turn began now, and the actions that they have filed went well.
pub fn next_turn_as_filed<'a>(situation: &Situation<'a>, id: ActorId) -> Situation<'a> {
    let mut forecast = next_turn_afresh(situation, id);
    for (action, number) in situation.filed_actions_of(id).zip(1..) {
        forecast.turn.actions.push(DeclaredAction::new(Ticket(number), id, action.clone()));
    }
    as_planned(&forecast, id).detached(situation)
}

/// The conflict as it is, but as if a character had used up none of their actions.
pub fn with_actions_unused<'a>(situation: &'a Situation, id: ActorId) -> Situation<'a> {
    let mut forecast = situation.trial();
    forecast.turn.actions.retain(|declared| declared.actor != id);
    forecast
}
