//! Actions that the rules set off: by a trigger, or as part of another action.
//!
//! They are queued as their cause lands, and done before play goes on. Nobody is waited for to roll
//! one. Each may set off more, so both the length of a chain and their number are limited.

use super::action_rolls::perform;
use super::defences::give_answer;
use super::lurkers::give_away_any_lurker;
use super::stages::{finish_unrolled, land_the_sure_part};
use crate::ids::Ticket;
use crate::rules::game::{Context, Occurrence, Situation};
use crate::rules::model::action::Action;
use crate::rules::model::character::{ActorId, Change, Effect, Impact};
use crate::rules::model::fact::{Notice, Refusal};
use crate::rules::model::state::{Conflict, DeclaredAction, Reaction};
use crate::rules::play::view::story::tell_of_an_effects_end;

const LONGEST_CHAIN: usize = 5;
const MOST_IN_A_COMMAND: usize = 200;

/// Does all that has been set off, and says whether there was anything.
pub fn do_what_is_set_off(situation: &mut Situation, context: &mut Context) -> bool {
    end_untied_effects(situation, context);
    if situation.set_off.is_empty() {
        return false;
    }
    if !follow_the_chains(situation, 1, None, context) {
        situation.set_off.clear();
        context.say(Notice::ChainIsCut);
    }
    true
}

/// The same, where play cannot wait for an answer. Any attack gets its target's usual defence.
pub fn settle_what_is_set_off(situation: &mut Situation, context: &mut Context) {
    loop {
        do_what_is_set_off(situation, context);
        let Some((exchange_at, attack, exchange)) = situation.turn.live_exchanges().next() else {
            return;
        };
        let defence = situation.mode.default_defence(situation, exchange.target, attack);
        give_answer(situation, exchange_at, defence, context);
    }
}

/// Lets a mover's opponents act before they go, once for each move. Says whether any did.
pub fn let_foes_answer_a_move(
    situation: &mut Situation,
    index: usize,
    context: &mut Context,
) -> bool {
    let DeclaredAction { ticket, actor: foe, ref action, .. } = situation.turn.actions[index];
    let Some(to) = action.plan.destination() else { return false };
    let is_answered = |declared: &DeclaredAction| {
        declared.cause == Some(ticket) && declared.reaction == Some(Reaction::SetOff)
    };
    if situation.is_undetected(foe) || situation.turn.actions.iter().any(is_answered) {
        return false;
    }
    for id in situation.cast.ids() {
        // A hidden NPC does not give itself away without the GM's word.
        let can_answer = situation.is_able(id)
            && situation.mode.actions_lost(&situation.cast[id].condition) < u8::MAX
            && !situation.has_secret_place(id);
        if can_answer && !situation.cast.are_allies(id, foe) {
            situation.note_occurrence(id, Occurrence::FoeMoves { foe, to });
        }
    }
    follow_the_chains(situation, 1, Some(ticket), context);
    situation.turn.actions.iter().any(is_answered)
}

/// Each action is followed by all that it sets off. Says whether it got to the end of them.
fn follow_the_chains(
    situation: &mut Situation,
    length: usize,
    cause: Option<Ticket>,
    context: &mut Context,
) -> bool {
    let mut is_whole = true;
    for (id, mut action) in std::mem::take(&mut situation.set_off) {
        let mover_has_fallen = cause.is_some()
            && length == 1
            && !action.targets.iter().all(|&mover| situation.stands(mover));
        if !situation.cast[id].present || situation.cast[id].condition.is_dead() || mover_has_fallen
        {
            continue;
        }
        match situation.mode.plan_action(situation, id, &mut action) {
            Ok(()) => {}
            // Its own condition, or its price, says that it is not for now.
            Err(Refusal::Barred { .. }) => continue,
            Err(refusal) => {
                let notice = Notice::CannotGoOn {
                    name: situation.name_of(id),
                    why: situation.secret_of(id, refusal),
                };
                context.say_of(&situation.cast[id].sheet, notice);
                continue;
            }
        }
        if length > LONGEST_CHAIN
            || context.actions_set_off >= MOST_IN_A_COMMAND
            || !context.has_dice()
        {
            return false;
        }
        context.actions_set_off += 1;
        do_at_once(situation, id, action, cause, context);
        is_whole &= follow_the_chains(situation, length + 1, cause, context);
    }
    is_whole
}

fn do_at_once(
    situation: &mut Situation,
    id: ActorId,
    action: Action,
    cause: Option<Ticket>,
    context: &mut Context,
) {
    give_away_any_lurker(situation, id, &action, context);
    let declared = DeclaredAction::new(context.issue_ticket(), id, action);
    let reaction = Some(Reaction::SetOff);
    situation.turn.actions.push(DeclaredAction { reaction, cause, ..declared });
    carry_out(situation, situation.turn.actions.len() - 1, context);
}

/// Takes an action that is planned through all of its stages.
pub fn carry_out(situation: &mut Situation, index: usize, context: &mut Context) {
    land_the_sure_part(situation, index, context);
    if situation.turn.actions[index].action.rolls() {
        perform(situation, index, context);
    } else {
        finish_unrolled(situation, index, context);
    }
}

/// Ends each effect whose giver has lost the one that it is tied to.
fn end_untied_effects(situation: &mut Situation, context: &mut Context) {
    let mut endings: Vec<(Effect, Vec<ActorId>)> = Vec::new();
    let mut losses = Vec::new();
    for (id, actor) in situation.cast.present() {
        let effects = actor.condition.effects.iter();
        for effect in effects.filter(|effect| has_come_untied(situation, effect)) {
            match endings.iter_mut().find(|(ending, _)| ending == effect) {
                Some((_, bearers)) => bearers.push(id),
                None => endings.push((effect.clone(), vec![id])),
            }
            losses.push(Impact(id, Change::Lose(effect.clone())));
        }
    }
    for (effect, bearers) in endings {
        tell_of_an_effects_end(situation, effect, &bearers, context);
    }
    if !losses.is_empty() {
        situation.impose(losses, context);
    }
}

fn has_come_untied(conflict: &Conflict, effect: &Effect) -> bool {
    let Some(giving) = &effect.giving else { return false };
    let Some(tied_to) = &giving.tied_to else { return false };
    let Some(giver) = conflict.cast.id_of(giving.giver) else { return false };
    let is_its_anchor = |other: &Effect| {
        other.kind.name() == Some(tied_to)
            && other.source == effect.source
            && other.giving.as_ref().is_some_and(|other| other.turn == giving.turn)
    };
    let giver = &conflict.cast[giver];
    !giver.present || !giver.condition.effects.iter().any(is_its_anchor)
}
