//! `/gm adjust`, `/gm damage` and `/gm effect` where no conflict is on.
//!
//! The rules play such harm in a conflict that is made for the one command. For someone who is
//! fighting at another of the campaign's tables, the command is passed on to that table, in the
//! same transaction.

use super::gms::effect_removals;
use super::scenes::entrusted_sheets;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Refusal;
use crate::rules::play::gm::between::conflict_between_fights;
use crate::rules::play::{Command, Move, Ruling};
use crate::table::error::Result;
use crate::table::input::request::{GmRequest, Request};
use crate::table::open::forwarding::{as_a_list_of_names, forward_to_other_fights, play_the_rest};
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::text::Typed;

pub fn rule(table: &mut OpenTable<'_>, ruling: Ruling) -> Result<Reply> {
    table.require_gm()?;
    let (who, reason) = match &ruling {
        Ruling::Adjust { character, reason, .. } => (character, reason.as_ref()),
        Ruling::Damage { who, .. } | Ruling::Effect { character: who, .. } => (who, None),
        _ => return Err(Refusal::NoConflict.into()),
    };
    let named = entrusted_sheets(table, who)?;

    let ruling_for = |fighters| Request::Ruling(without_its_reason(aimed_at(&ruling, fighters)));
    let left_here = forward_to_other_fights(table, named, reason, ruling_for)?;
    if were_all_passed_on(table, &left_here) {
        return Ok(PUBLIC);
    }

    let ruling_here = Move::Gm(aimed_at(&ruling, names_on(&left_here)));
    play_the_rest(
        table,
        Command::BetweenFights { sheets: left_here, the_move: Box::new(ruling_here) },
    )
}

pub fn remove_effect(
    table: &mut OpenTable<'_>,
    character: &Typed,
    effect: &Typed,
) -> Result<Reply> {
    table.require_gm()?;
    let named = entrusted_sheets(table, character)?;

    let removal_for =
        |character| Request::Gm(GmRequest::RemoveEffect { character, effect: effect.clone() });
    let left_here = forward_to_other_fights(table, named, None, removal_for)?;
    if were_all_passed_on(table, &left_here) {
        return Ok(PUBLIC);
    }

    let situation = conflict_between_fights(&left_here, table.table_games())?;
    match effect_removals(&situation, &names_on(&left_here), effect) {
        Ok(removals) => play_the_rest(
            table,
            Command::BetweenFights { sheets: left_here, the_move: Box::new(removals) },
        ),
        // Nobody here has the effect, so the command was meant for those who are fighting.
        Err(_) if !table.forwarded.is_empty() => Ok(PUBLIC),
        Err(error) => Err(error),
    }
}

/// Whether everyone whom a command named is fighting elsewhere, which leaves nothing to play here.
pub fn were_all_passed_on(table: &OpenTable, left_here: &[Sheet]) -> bool {
    left_here.is_empty() && !table.forwarded.is_empty()
}

fn names_on(sheets: &[Sheet]) -> Typed {
    as_a_list_of_names(sheets.iter().map(|sheet| &sheet.name))
}

/// The same ruling, for these characters.
fn aimed_at(ruling: &Ruling, names: Typed) -> Ruling {
    let mut aimed = ruling.clone();
    if let Ruling::Damage { who, .. }
    | Ruling::Adjust { character: who, .. }
    | Ruling::Effect { character: who, .. } = &mut aimed
    {
        *who = names;
    }
    aimed
}

/// A reason stays at the table where it was given.
fn without_its_reason(mut ruling: Ruling) -> Ruling {
    if let Ruling::Adjust { reason, .. } = &mut ruling {
        *reason = None;
    }
    ruling
}
