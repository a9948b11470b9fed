//! A turn in one go: `/declare` for a group or so many times, **Same again**, and `/done`.

use std::sync::LazyLock;

use super::speech::Writing;
use crate::ids::Ticket;
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::Situation;
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::Refusal;
use crate::rules::model::state::{Conflict, Routine};
use crate::rules::play::Move;
use crate::rules::play::prose::check_prose;
use crate::rules::play::turn::defences::attacks_on;
use crate::rules::play::turn::filed_actions::{filed_lines, has_filed, must_file_ahead};
use crate::table::error::Result;
use crate::table::input::form::Form;
use crate::table::input::press::{Press, require_still};
use crate::table::open::access::bring_own;
use crate::table::open::acting::{declarer, named_actors};
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::table::output::controls::Modal;
use crate::table::output::post::Post;
use crate::text::{Authored, Typed, listed};

static FORM_LABEL: LazyLock<String> = LazyLock::new(|| ReplyText::SameAgainFormLabel.plain());

/// Those whom `as` names, if it is not one character's name.
pub fn group_named(table: &OpenTable, typed: Option<&Typed>) -> Result<Option<Vec<ActorId>>> {
    if let Some(typed) = typed
        && let Ok(Conflict { cast, .. }) = table.conflict()
        && cast.find(typed).is_err()
        && cast.find_characters(typed).is_ok()
    {
        return named_actors(table, typed).map(Some);
    }
    Ok(None)
}

pub fn declare_a_routine(
    table: &mut OpenTable<'_>,
    form: &Form,
    group: Option<Vec<ActorId>>,
) -> Result<Reply> {
    let situation = table.situation()?;
    let mut ids = match group {
        Some(group) => group,
        None => vec![declarer(table, form.character.as_ref(), form.input.action.as_ref())?],
    };
    // If none of them can act, the rules will say why.
    if ids.iter().any(|&id| situation.is_able(id)) {
        ids.retain(|&id| situation.is_able(id));
    }

    let input = ActionInput { by_gm: table.is_gm(), ..form.input.clone() };
    let times = form.times.unwrap_or(1);
    let routines =
        ids.into_iter().map(|id| Routine::repeating(id, &input, times, form.ends_the_turn));
    take_on(table, routines.collect())
}

/// For all of the caller's characters who are up. With no words, it opens the form for them.
pub fn same_again(table: &mut OpenTable<'_>, turn: Ticket, words: Option<Typed>) -> Result<Reply> {
    require_still(table, |conflict| conflict.turn_ticket() == turn)?;
    let conflict = table.conflict()?;
    let declaring = table.own_actors().into_iter().filter(|&id| conflict.is_declaring(id));
    let mut routines: Vec<Routine> =
        declaring.filter_map(|id| Routine::from_habit(conflict, id)).collect();
    if routines.is_empty() {
        return Err(Refusal::NoLastTurn.into());
    }

    let Some(text) = words else {
        let names = routines.iter().map(|routine| conflict.cast[routine.actor].name().as_str());
        return Ok(Reply::Modal(Modal {
            press: Press::Write { writing: Writing::Again(turn), words: Typed::default() },
            title: listed(names),
            label: FORM_LABEL.as_str(),
            value: None,
        }));
    };

    for routine in &mut routines {
        for step in &mut routine.steps {
            step.by_gm = table.is_gm();
        }
        if let Some(first_step) = routine.steps.first_mut() {
            first_step.description = Some(Authored { by: table.caller.user, text: text.clone() });
        }
    }
    take_on(table, routines)
}

fn take_on(table: &mut OpenTable<'_>, routines: Vec<Routine>) -> Result<Reply> {
    let cast = &table.conflict()?.cast;
    for routine in &routines {
        let description = routine.steps.first().and_then(|step| step.description.as_ref());
        check_prose(description, &cast[routine.actor].sheet, table.table_games())?;
    }

    let ids: Vec<ActorId> = routines.iter().map(|routine| routine.actor).collect();
    let moves = routines.into_iter().map(|routine| (routine.actor, Move::TakeOn(routine)));
    play_each(table, moves.collect())?;
    Ok(with_what_is_filed(table, &ids))
}

/// The same answer to every attack on any of these characters.
pub fn defend_together(
    table: &mut OpenTable<'_>,
    input: &ActionInput,
    ids: &[ActorId],
) -> Result<Reply> {
    let conflict = table.conflict()?;
    let mut input = ActionInput { by_gm: table.is_gm(), ..input.clone() };
    let mut moves = Vec::new();
    for &id in ids {
        check_prose(input.description.as_ref(), &conflict.cast[id].sheet, table.table_games())?;
        for (attack, _choice) in attacks_on(conflict, id) {
            moves.push((id, Move::Defend { ticket: attack, input: Box::new(input.clone()) }));
            // Only the first defence carries the words.
            input.description = None;
            input.is_unattended = true;
        }
    }

    if moves.is_empty() {
        return Err(Denial::NothingToAnswer.into());
    }
    play_each(table, moves)
}

/// `/done`, for those whom `as` names, or else for the caller's own characters.
pub fn declare_nothing_more(table: &mut OpenTable<'_>, who: Option<Typed>) -> Result<Reply> {
    let candidates = match who {
        Some(typed) => named_actors(table, &typed)?,
        None => table.own_actors(),
    };
    let ids = those_with_a_turn_to_end(&table.situation()?, &candidates);
    if ids.is_empty() {
        return Err(Denial::NotPlaying.into());
    }

    play_each(table, ids.iter().map(|&id| (id, Move::Done(id))).collect())?;
    Ok(with_what_is_filed(table, &ids))
}

/// Those who are still declaring; or else those who have filed ahead; or else just the first, of
/// whom the rules will say why they cannot.
fn those_with_a_turn_to_end(situation: &Situation, candidates: &[ActorId]) -> Vec<ActorId> {
    let mut declaring = candidates.to_vec();
    declaring.retain(|&id| situation.is_declaring(id));
    if !declaring.is_empty() {
        return declaring;
    }

    let mut filing = candidates.to_vec();
    filing.retain(|&id| must_file_ahead(situation, id) && has_filed(situation, id));
    if !filing.is_empty() {
        return filing;
    }
    candidates.iter().copied().take(1).collect()
}

/// Plays one move for each of several characters, as one step.
fn play_each(table: &mut OpenTable<'_>, moves: Vec<(ActorId, Move)>) -> Result<Reply> {
    let ids: Vec<ActorId> = moves.iter().map(|(id, _move)| *id).collect();
    bring_own(table, &ids)?;
    table.play(Move::Each { moves, by_gm: table.is_gm() })
}

/// A public reply that also tells the sender, alone, what waits for these characters' next turns.
pub fn with_what_is_filed(table: &OpenTable, ids: &[ActorId]) -> Reply {
    let Ok(situation) = table.situation() else { return PUBLIC };
    let mut lines = Vec::new();
    for &id in ids {
        let whose = if ids.len() > 1 { Some(situation.name_of(id)) } else { None };
        for action in filed_lines(&situation, id) {
            lines.push(markdown(ReplyText::FiledAction {
                whose: whose.clone(),
                action: action.into(),
            }));
        }
    }

    if lines.is_empty() {
        return PUBLIC;
    }
    Reply::Public { aside: Some(Post { lines, ..Post::default() }) }
}
