//! The turns of lurkers: hidden NPCs of whom the players do not yet know.
//!
//! The rules speak of a lurker as of anyone, and `Lurkers` then makes whatever names one the GM's
//! alone. What is left for this module is to keep the passing of turns from giving one away.

use super::declarations::declare_done;
use super::filed_actions::has_filed;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::Action;
use crate::rules::model::character::{Actor, ActorId};
use crate::rules::model::fact::Lurkers;
use crate::rules::model::state::{Conflict, Moment, Seat, Slot};

/// Whether a character lets their turn at `moment` go by.
///
/// A turn that waited for the GM would show that someone is there. So a lurker lets its own go by,
/// unless something is filed for it, no player has yet had a turn, or no other NPC is left.
pub fn lies_in_wait(situation: &Situation, id: ActorId, moment: Moment) -> bool {
    let is_an_able_npc =
        |other, actor: &Actor| actor.seat() == Seat::Gm && situation.is_able(other);
    situation.cast[id].lurks
        && !has_filed(situation, id)
        && players_have_had_a_turn_by(situation, moment)
        && situation.cast.known_to_players().any(|(other, actor)| is_an_able_npc(other, actor))
}

fn players_have_had_a_turn_by(conflict: &Conflict, moment: Moment) -> bool {
    let has_a_player = |slot: &Slot| {
        let mut present = conflict.cast.present();
        present.any(|(id, actor)| actor.seat() != Seat::Gm && slot.holds(id, &conflict.cast))
    };
    let first_round = if conflict.surprise.is_empty() { 1 } else { 0 };
    moment.round > first_round
        || conflict.order_of(moment.round).iter().take(moment.slot).any(has_a_player)
}

/// Passes for a lurker who lies in wait in a turn that it shares, once no known NPC has yet to
/// declare. Says whether there was one.
pub fn pass_for_a_lurker(situation: &mut Situation, context: &mut Context) -> bool {
    let is_lying_in_wait = |&id: &ActorId| {
        situation.turn.awaits(id) && lies_in_wait(situation, id, situation.turn.moment)
    };
    let Some(lurker) = situation.cast.ids().find(is_lying_in_wait) else { return false };
    let gm_is_declaring = situation
        .cast
        .known_to_players()
        .any(|(id, actor)| actor.seat() == Seat::Gm && situation.turn.awaits(id));
    !gm_is_declaring && declare_done(situation, lurker, context).is_ok()
}

/// An action shows that a lurker is there if it has prose, or is between it and anyone who is
/// known.
pub fn give_away_any_lurker(
    situation: &mut Situation,
    id: ActorId,
    action: &Action,
    context: &mut Context,
) {
    let mut involved = vec![id];
    involved.extend(&action.targets);
    let involves_someone_known = involved.iter().any(|&other| !situation.cast[other].lurks);
    let is_only_held_by_a_lurker = action.trigger.is_some() && situation.cast[id].lurks;

    if involves_someone_known && !is_only_held_by_a_lurker {
        for other in involved {
            stop_lurking(situation, other, context);
        }
    } else if action.description.is_some() {
        stop_lurking(situation, id, context);
    }
}

pub fn stop_lurking(situation: &mut Situation, id: ActorId, context: &mut Context) {
    if situation.cast[id].lurks {
        // What it has done up to now stays secret.
        Lurkers::of(situation).hide_in(&mut context.traces.events);
        situation.cast[id].lurks = false;
    }
}
