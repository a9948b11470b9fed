//! Making the rolls that debts call for, when nothing about them is left to choose.

use super::action_rolls::perform;
use super::defences::{give_answer, owed_exchange};
use super::held_actions::{TriggerTiming, fire_triggers};
use super::play_loop::{act_and_play_on, advance};
use super::stages::{next_action, obstacle, stop_action};
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::fact::Result;
use crate::rules::model::roll::RollPurpose;
use crate::rules::model::state::{Conflict, Debt, Seat, Stage, State};
use crate::rules::play::calls::gm_calls::answer_call;
use crate::rules::play::orders::play_for_people;

/// Rolls for each of these debts, in the conflict or outside it.
pub fn roll_all_owed(state: &mut State, tickets: &[Ticket], context: &mut Context) -> Result {
    for &ticket in tickets {
        answer_call(state, ticket, context)?;
    }
    if state.ongoing_conflict().is_err() {
        return Ok(());
    }

    act_and_play_on(state, context, |situation, context| {
        let npc_rolls = rolls_owed_by_the_gm(situation);
        let is_for_all_npcs =
            !npc_rolls.is_empty() && npc_rolls.iter().all(|debt| tickets.contains(&debt.ticket));
        for &ticket in tickets {
            if context.has_dice() {
                roll_owed(situation, ticket, context);
            }
        }
        if is_for_all_npcs {
            roll_what_the_gm_comes_to_owe(situation, context);
        }
        Ok(())
    })
}

/// Makes the roll that a debt calls for: the default defence, or a locked action's.
pub fn roll_owed(situation: &mut Situation, ticket: Ticket, context: &mut Context) {
    if let Some(exchange_at) = owed_exchange(situation, ticket) {
        let attack = &situation.turn.actions[exchange_at.action];
        let target = situation.turn.exchange(exchange_at).target;
        let defence = situation.mode.default_defence(situation, target, attack);
        give_answer(situation, exchange_at, defence, context);
    } else if let Some(index) =
        situation.turn.position(|declared| declared.stage == Stage::Due(ticket))
    {
        roll_locked_action(situation, index, context);
    }
    advance(situation, context);
}

fn roll_locked_action(situation: &mut Situation, index: usize, context: &mut Context) {
    if let Some(why) = obstacle(situation, index) {
        stop_action(situation, index, why, context);
        return;
    }

    let id = situation.turn.actions[index].actor;
    perform(situation, index, context);
    // A Climb or a Leap arrives only with its roll.
    if situation.turn.actions[index].branch().is_some() {
        fire_triggers(situation, index, TriggerTiming::AfterTheSurePart, context);
    }
    advance(situation, context);

    // A second action has nothing left to choose, so it costs no second visit.
    if let Some(next) = next_action(situation, id)
        && let Stage::Due(ticket) = next.stage
        && context.may_throw(&situation.occasion(id, RollPurpose::Action))
    {
        roll_owed(situation, ticket, context);
    }
}

fn rolls_owed_by_the_gm(conflict: &Conflict) -> Vec<Debt> {
    let mut debts = conflict.turn_debts();
    debts.retain(|debt| debt.by == Seat::Gm && debt.owed.is_a_roll());
    debts
}

/// A second attack is made only once the first is settled. A GM who rolls for all the NPCs has
/// meant to answer that one too.
fn roll_what_the_gm_comes_to_owe(situation: &mut Situation, context: &mut Context) {
    loop {
        play_for_people(situation, context);
        let Some(debt) = rolls_owed_by_the_gm(situation).into_iter().next() else { return };
        let Some(roller) = debt.owed.actor() else { return };
        let purpose = match owed_exchange(situation, debt.ticket) {
            Some(exchange_at) => {
                situation.defence_against(&situation.turn.actions[exchange_at.action])
            }
            None => RollPurpose::Action,
        };
        if !context.may_throw(&situation.occasion(roller, purpose)) {
            return;
        }
        roll_owed(situation, debt.ticket, context);
    }
}
