//! Making a change to a conflict, and then playing on for as long as nobody need be asked.

use std::borrow::Cow;

use super::abridgement::abridge;
use super::any_time::do_one_at_will;
use super::defences::{answer_for_those_with_no_choice, give_answer};
use super::early_answers::ask_early;
use super::incapacity::excuse_the_unable;
use super::instant_abilities::set_off_instants;
use super::passive_abilities::put_unplayed_parts_to_the_gm;
use super::set_off::do_what_is_set_off;
use super::sight::unmask;
use super::stages::{advance_one_action, lock_declarations};
use super::turn_end::{end_turn, turn_is_finished};
use super::turn_start::call_on_those_up;
use super::withdrawals::{drop_lost_targets, withdraw_openly};
use crate::rules::game::{Context, MOST_DICE_AT_ONCE, Situation, is_unopposed};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Event, Notice, Refusal, Result};
use crate::rules::model::state::{Conflict, ExchangeIndex, Stage, State};
use crate::rules::play::cast::map::separate_tokens;
use crate::rules::play::cast::secret_names::keep_secret_names_apart;
use crate::rules::play::cast::sheets::record_harm;
use crate::rules::play::orders::attendance::note_a_human_act;
use crate::rules::play::orders::play_for_people;

/// In one command. It is more than the two rounds after which an unattended conflict pauses.
const MOST_TURNS: usize = 150;

/// What a command does to a conflict.
pub trait ConflictChange: FnOnce(&mut Situation, &mut Context) -> Result {}
impl<F: FnOnce(&mut Situation, &mut Context) -> Result> ConflictChange for F {}

/// For a change that a person makes, which shows that someone is still playing.
pub fn act_and_play_on(
    state: &mut State,
    context: &mut Context,
    change: impl ConflictChange,
) -> Result {
    change_and_play_on(state, context, |situation, context| {
        change(situation, context)?;
        note_a_human_act(situation);
        Ok(())
    })
}

/// For a change that may be nobody's doing, such as a deadline's.
pub fn change_and_play_on(
    state: &mut State,
    context: &mut Context,
    change: impl ConflictChange,
) -> Result {
    change_only(state, context, |situation, context| {
        change(situation, context)?;
        keep_secret_names_apart(&mut situation.cast);
        play_on(situation, context);
        Ok(())
    })
}

/// Changes the conflict, and sets nothing going.
pub fn change_only(
    state: &mut State,
    context: &mut Context,
    change: impl ConflictChange,
) -> Result {
    let conflict = state.conflict.take_if(|conflict| !conflict.is_over());
    let conflict = conflict.ok_or(Refusal::NoConflict)?;
    let mut situation = context.table_games.situation_owning(Cow::Owned(conflict))?;
    change(&mut situation, context)?;
    // Nothing is set off before a conflict begins, or once it is over.
    situation.set_off.clear();
    state.conflict = Some(situation.conflict.into_owned());
    Ok(())
}

/// It may end many turns, since orders, or a character with no actions, can finish one as it
/// starts.
fn play_on(situation: &mut Situation, context: &mut Context) {
    let mut summaries_of_empty_turns = Vec::new();
    advance(situation, context);
    for turns_ended in 0.. {
        play_for_people(situation, context);
        unmask(situation, context);
        record_harm(situation, context);

        if !turn_is_finished(situation) {
            if !context.has_dice() && !situation.turn_debts().is_empty() {
                context.say(Notice::OutOfDice(MOST_DICE_AT_ONCE));
            }
            break;
        }
        if turns_ended == MOST_TURNS {
            context.say(Notice::Stalled(turns_ended));
            break;
        }

        let nobody_acted = situation.turn.actions.is_empty();
        let events_before = context.traces.events.len();
        end_turn(situation, context);
        let events = &context.traces.events;
        if nobody_acted && matches!(events[events_before..], [.., Event::Summary(_)]) {
            summaries_of_empty_turns.push(events.len() - 1);
        }
        if !situation.set_off.is_empty() {
            advance(situation, context);
        }
    }
    abridge(&mut context.traces.events, &summaries_of_empty_turns);
}

/// Takes the turn as far as the rules alone take it. It follows no orders, and ends no turn.
pub fn advance(situation: &mut Situation, context: &mut Context) {
    while situation.is_underway() {
        do_what_is_set_off(situation, context);
        set_off_instants(situation, context);
        put_unplayed_parts_to_the_gm(situation, context);
        excuse_the_unable(situation, context);
        answer_for_those_with_no_choice(situation, context);
        if is_unopposed(situation) {
            stop_waiting_for_anyone(situation, context);
        }
        drop_lost_targets(situation, context);
        separate_tokens(situation, context);
        call_on_those_up(situation, context);
        lock_declarations(situation, context);

        let has_advanced = do_one_at_will(situation, context)
            || advance_one_action(situation, context)
            || do_what_is_set_off(situation, context);
        if !has_advanced {
            ask_early(situation, context);
            return;
        }
    }
}

/// With no opponent left, nobody need do anything more.
fn stop_waiting_for_anyone(situation: &mut Situation, context: &mut Context) {
    let unfinished = situation.turn.actions.iter().filter(|declared| declared.stage != Stage::Done);
    let actors: Vec<ActorId> = unfinished.map(|declared| declared.actor).collect();
    for id in actors {
        withdraw_openly(situation, id, context);
    }
    situation.turn.undeclared.clear();

    while let Some(exchange_at) = attack_by_a_leaver(situation) {
        let attack = &situation.turn.actions[exchange_at.action];
        let target = situation.turn.exchange(exchange_at).target;
        let defence = situation.mode.default_defence(situation, target, attack);
        give_answer(situation, exchange_at, defence, context);
    }
}

/// An attack that is still unanswered, by someone who has left.
fn attack_by_a_leaver(conflict: &Conflict) -> Option<ExchangeIndex> {
    let mut unanswered = conflict.turn.live_exchanges();
    let (exchange_at, ..) =
        unanswered.find(|(_, attack, _)| !conflict.cast[attack.actor].present)?;
    Some(exchange_at)
}
