//! Asking to join, and being turned out.
//!
//! A request is no step of play. It makes no undo entry and ends no pause, and it is carried over
//! an undo or a correction.

use super::membership::{introduce_team, remove_actor, take_seat};
use crate::ids::{Ticket, UserId};
use crate::rules::game::{Context, Situation, sheet_changes};
use crate::rules::model::character::{ActorId, MOST_ACTORS, MOST_TEAMS, Sheet};
use crate::rules::model::fact::{Notice, Refusal, Result};
use crate::rules::model::state::{Conflict, Entrant, Petition, PetitionKind, State};
use crate::rules::play::gm::ruling::lodge_petition;
use crate::rules::play::turn::play_loop::act_and_play_on;
use crate::text::look_alike;

/// How many characters one member may bring in unasked, and how many they may have waiting at once.
const MOST_FOR_ONE_MEMBER: usize = 3;

/// Whether an entrant need not ask. Before a conflict begins anyone may join, short of using up
/// its places or its teams.
pub fn is_open_to(conflict: &Conflict, entrant: &Entrant) -> bool {
    if !conflict.is_gathering() {
        return false;
    }
    let cast = &conflict.cast;
    if conflict.seat_ever_of(&entrant.sheet).is_some() {
        let founds_a_team = entrant.team.as_ref().is_some_and(|team| !cast.has_had_team(team));
        return !founds_a_team || cast.count_teams_ever() < MOST_TEAMS;
    }
    let theirs = cast.everyone_ever().filter(|(_, actor)| actor.player == entrant.player);
    theirs.count() < MOST_FOR_ONE_MEMBER
}

pub fn ask_to_join(situation: &mut Situation, entrant: Entrant, context: &mut Context) -> Result {
    // What could never be granted is refused now.
    let mut trial = situation.trial();
    let id = take_seat(&mut trial, &entrant, Ticket::default())?;
    let sheet = entrant.sheet.clone();
    require_room_to_ask(situation, &sheet)?;

    let team = introduce_team(&situation.cast, &trial.cast[trial.cast[id].team].name);
    let old_sheet = situation.seat_ever_of(&sheet).map(|old_seat| &situation.cast[old_seat].sheet);
    let changes = old_sheet.map(|old_sheet| sheet_changes(situation.rules.game, old_sheet, &sheet));
    let notice = Notice::AsksToJoin { name: sheet.name.clone(), team, changes: changes.into() };
    context.say_of(&sheet, notice);
    lodge_petition(situation, &sheet, PetitionKind::Join(Box::new(entrant)), context);
    Ok(())
}

/// Checks a request against those of other characters that are waiting.
fn require_room_to_ask(conflict: &Conflict, sheet: &Sheet) -> Result {
    let others: Vec<&Sheet> = conflict
        .petitions
        .iter()
        .filter_map(Petition::entrant)
        .map(|entrant| &entrant.sheet)
        .filter(|other| other.id != sheet.id)
        .collect();

    let namesake = others.iter().find(|other| look_alike(other.name.as_str(), sheet.name.as_str()));
    if let Some(namesake) = namesake {
        return Err(Refusal::NameTaken(namesake.name.clone()));
    }
    if others.iter().filter(|other| other.owner == sheet.owner).count() >= MOST_FOR_ONE_MEMBER {
        return Err(Refusal::TooManyRequests(MOST_FOR_ONE_MEMBER));
    }
    if others.len() >= MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }
    Ok(())
}

/// Takes a member's characters and calls off the table, by the GM's word.
pub fn turn_out(state: &mut State, user: UserId, context: &mut Context) -> Result {
    state.drop_calls_of(user);
    let Ok(conflict) = state.ongoing_conflict() else { return Ok(()) };
    let played = conflict.cast.present().filter(|(_, actor)| actor.player == Some(user));
    let theirs: Vec<ActorId> = played.map(|(id, _)| id).collect();
    if theirs.is_empty() {
        return Ok(());
    }

    act_and_play_on(state, context, |situation, context| {
        let by_gm = true;
        for id in theirs {
            remove_actor(situation, id, by_gm, context)?;
        }
        Ok(())
    })
}
