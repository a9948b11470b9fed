//! A turn in one go: `/declare` for a group or so many times, **Same again**, and `/done`.

use crate::rules::play::prose::check_prose;
use crate::rules::play::turn::ahead::{filed_lines, has_filed, must_file_ahead};
use crate::rules::play::turn::defend::attacks_on;
use crate::table::input::press::require_still;
use crate::table::open::access::bring_own;
use crate::table::open::acting::{declarer, named_actors};
use crate::table::prelude::*;

/// Plays one move for each of several characters, as one step.
pub fn play_each(table: &mut OpenTable<'_>, moves: Vec<(ActorId, Move)>) -> Result<Reply> {
    bring_own(table, &Vec::from_iter(moves.iter().map(|it| it.0)))?;
    table.play(Move::Each(moves, table.is_gm()))
}

/// Those whom `as` names, if it is not one character's name.
pub fn group_named(table: &OpenTable, typed: Option<&Typed>) -> Result<Option<Vec<ActorId>>> {
    let Some((typed, conflict)) = typed.zip(table.conflict().ok()) else { return Ok(None) };
    let is_a_group =
        conflict.cast.find(typed).is_err() && conflict.cast.find_characters(typed).is_ok();
    is_a_group.then(|| named_actors(table, typed)).transpose()
}

pub fn declare_a_routine(
    table: &mut OpenTable<'_>,
    form: &Form,
    group: Option<Vec<ActorId>>,
) -> Result<Reply> {
    let (now, input) =
        (table.situation()?, ActionInput { by_gm: table.is_gm(), ..form.input.clone() });
    let mut ids =
        group.map_or_else(|| declarer(table, form.character.as_ref()).map(|id| vec![id]), Ok)?;
    if ids.iter().any(|&id| now.is_able(id)) {
        ids.retain(|&id| now.is_able(id));
    }
    let routine = |id| Routine::of(id, &input, form.times.unwrap_or(1), form.ends_the_turn);
    take_on(table, ids.into_iter().map(routine).collect())
}

fn take_on(table: &mut OpenTable<'_>, routines: Vec<Routine>) -> Result<Reply> {
    let cast = &table.conflict()?.cast;
    for Routine { actor, steps, .. } in &routines {
        check_prose(
            steps.first().and_then(|it| it.description.as_ref()),
            &cast[*actor].sheet,
            table.house(),
        )?;
    }
    let ids = Vec::from_iter(routines.iter().map(|it| it.actor));
    play_each(table, routines.into_iter().map(|it| (it.actor, Move::TakeOn(it))).collect())?;
    Ok(with_what_is_filed(table, &ids))
}

/// Tells the sender alone what waits for these characters' next turns.
pub fn with_what_is_filed(table: &OpenTable, ids: &[ActorId]) -> Reply {
    let Ok(now) = table.situation() else { return PUBLIC };
    let lines = |&id: &ActorId| {
        let whose = if ids.len() > 1 { format!("{} · ", now.name_of(id)) } else { String::new() };
        filed_lines(&now, id).into_iter().map(move |it| format!("{whose}{}", markdown(it)))
    };
    let lines = Vec::from_iter(ids.iter().flat_map(lines));
    Reply::Public { aside: (!lines.is_empty()).then(|| Post { lines, ..Post::default() }) }
}

/// For all of the caller's characters who are up. With no words, it opens the form for them.
pub fn same_again(table: &mut OpenTable<'_>, turn: Ticket, words: Option<Typed>) -> Result<Reply> {
    require_still(table, |it| it.turn_ticket() == turn)?;
    let (conflict, own) = (table.conflict()?, table.own_actors());
    let mut routines = Vec::from_iter(
        own.iter()
            .filter(|&&id| conflict.is_declaring(id))
            .filter_map(|&id| Routine::again(conflict, id)),
    );
    let title =
        crate::text::listed(routines.iter().map(|it| conflict.cast[it.actor].name().as_str()));
    let Some(text) = words.filter(|_| !routines.is_empty()) else {
        let press = Press::Write(Writing::Again(turn), Typed::default());
        let form = Modal { press, title, label: "How do they do it this time?", value: None };
        return if routines.is_empty() {
            Err(Refusal::NoLastTurn.into())
        } else {
            Ok(Reply::Modal(form))
        };
    };
    for routine in &mut routines {
        routine.steps.iter_mut().for_each(|it| it.by_gm = table.is_gm());
        routine.steps[0].description = Some(Authored { by: table.caller.user, text: text.clone() });
    }
    take_on(table, routines)
}

/// The same answer to every attack on any of them.
pub fn defend_together(
    table: &mut OpenTable<'_>,
    input: &ActionInput,
    ids: &[ActorId],
) -> Result<Reply> {
    let (conflict, mut input, mut moves) =
        (table.conflict()?, ActionInput { by_gm: table.is_gm(), ..input.clone() }, Vec::new());
    for &id in ids {
        check_prose(input.description.as_ref(), &conflict.cast[id].sheet, table.house())?;
        for (attack, _) in attacks_on(conflict, id) {
            moves.push((id, Move::Defend(attack, Box::new(input.clone()))));
            (input.description, input.unattended) = (None, true);
        }
    }
    if moves.is_empty() { Err(Denial::NothingToAnswer.into()) } else { play_each(table, moves) }
}

/// Without `as`, it is said for all of the caller's characters who have yet to declare, or else
/// for those who have filed ahead.
pub fn declare_nothing_more(table: &mut OpenTable<'_>, who: Option<Typed>) -> Result<Reply> {
    let named = who.map(|it| named_actors(table, &it)).transpose()?.unwrap_or(table.own_actors());
    let now = table.situation()?;
    let those = |wanted: &dyn Fn(ActorId) -> bool| {
        Some(Vec::from_iter(named.iter().copied().filter(|&id| wanted(id))))
            .filter(|it| !it.is_empty())
    };
    let ids = those(&|id| now.is_declaring(id))
        .or(those(&|id| must_file_ahead(&now, id) && has_filed(&now, id)));
    // The rules will say why the first cannot.
    let ids = ids.or(named.first().map(|&id| vec![id])).ok_or(Denial::NotPlaying)?;
    play_each(table, ids.iter().map(|&id| (id, Move::Done(id))).collect())?;
    Ok(with_what_is_filed(table, &ids))
}
