//! Asking to join. A request is no step of play: it ends no pause, and outlasts an undo.

use super::join::{introduce, remove_actor, take_seat};
use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::lodge_petition;
use crate::rules::play::turn::onward::within;
use crate::text::look_alike;

/// How many characters one member may bring in unasked, and have waiting at once.
const A_FEW: usize = 3;

/// Before it begins, anyone may join, short of using up its places or its teams.
pub fn is_open_to(now: &Conflict, entrant: &Entrant) -> bool {
    let theirs = now.cast.everyone_ever().filter(|(_, it)| it.player == entrant.player);
    let founds_a_team = entrant.team.as_ref().is_some_and(|team| !now.cast.has_had(team));
    now.is_gathering()
        && match now.known(&entrant.sheet) {
            Some(_) => !founds_a_team || now.cast.teams_ever() < MOST_TEAMS,
            None => theirs.count() < A_FEW,
        }
}

pub fn ask_to_join(now: &mut Situation, entrant: Entrant, cx: &mut Context) -> Result {
    // Refuse now what could never be granted.
    let mut trial = now.clone();
    let id = take_seat(&mut trial, &entrant, Ticket::default())?;
    let sheet = &entrant.sheet;
    let others = now.petitions.iter().filter_map(Petition::entrant);
    let others: Vec<_> = others.map(|it| &it.sheet).filter(|it| it.id != sheet.id).collect();
    if let Some(other) = others.iter().find(|it| look_alike(it.name.as_str(), sheet.name.as_str()))
    {
        return Err(Refusal::NameTaken(other.name.clone()));
    }
    if others.iter().filter(|it| it.owner == sheet.owner).count() >= A_FEW {
        return Err(Refusal::TooManyRequests(A_FEW));
    }
    if others.len() >= MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }
    let team = introduce(now, &trial.cast[trial.cast[id].team].name);
    let changes =
        now.known(sheet).map(|id| sheet_changes(now.rules.game, &now.cast[id].sheet, sheet));
    cx.say_of(
        sheet,
        Notice::AsksToJoin { name: sheet.name.clone(), team, changes: changes.into() },
    );
    lodge_petition(now, &sheet.clone(), Plea::Join(Box::new(entrant)), cx);
    Ok(())
}

pub fn turn_out(state: &mut State, user: UserId, cx: &mut Context) -> Result {
    state.drop_calls_of(user);
    let cast = state.conflict().into_iter().flat_map(|conflict| conflict.cast.present());
    match Vec::from_iter(cast.filter(|(_, it)| it.player == Some(user)).map(|(id, _)| id)) {
        none if none.is_empty() => Ok(()),
        theirs => within(state, cx, |now, cx| {
            theirs.iter().try_for_each(|&id| remove_actor(now, id, true, cx))
        }),
    }
}
