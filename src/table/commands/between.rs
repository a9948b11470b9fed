//! `/gm adjust`, `/gm damage` and `/gm effect` where no conflict is on.

use super::gms::effect_removals;
use super::scenes::entrusted_sheets;
use crate::rules::play::Ruling;
use crate::rules::play::gm::between::interlude;
use crate::table::open::errands::{all_of, pass_on, play_the_rest};
use crate::table::prelude::*;

pub fn rule(table: &mut OpenTable<'_>, ruling: Ruling) -> Result<Reply> {
    table.require_gm()?;
    let (who, reason) = match &ruling {
        Ruling::Adjust { character, reason, .. } => (character, reason.as_ref()),
        Ruling::Damage { who, .. } | Ruling::Effect { character: who, .. } => (who, None),
        _ => return Err(Refusal::NoConflict.into()),
    };
    let sheets = entrusted_sheets(table, who)?;
    let sheets = pass_on(table, sheets, reason, |fighters| {
        let mut theirs = aimed_at(&ruling, fighters);
        if let Ruling::Adjust { reason, .. } = &mut theirs {
            *reason = None;
        }
        Request::Ruling(theirs)
    })?;
    if sheets.is_empty() && !table.errands.is_empty() {
        return Ok(PUBLIC);
    }
    let ruling = aimed_at(&ruling, names_on(&sheets));
    play_the_rest(table, Command::BetweenFights(sheets, Box::new(Move::Gm(ruling))))
}

pub fn remove_effect(
    table: &mut OpenTable<'_>,
    character: &Typed,
    effect: &Typed,
) -> Result<Reply> {
    table.require_gm()?;
    let sheets = entrusted_sheets(table, character)?;
    let sheets = pass_on(table, sheets, None, |character| {
        Request::Gm(GmRequest::RemoveEffect { character, effect: effect.clone() })
    })?;
    if sheets.is_empty() && !table.errands.is_empty() {
        return Ok(PUBLIC);
    }
    match effect_removals(&interlude(&sheets, table.house())?, &names_on(&sheets), effect) {
        Ok(removal) => play_the_rest(table, Command::BetweenFights(sheets, Box::new(removal))),
        // It was meant for those who are fighting.
        Err(_) if !table.errands.is_empty() => Ok(PUBLIC),
        Err(why) => Err(why),
    }
}

fn names_on(sheets: &[Sheet]) -> Typed {
    all_of(sheets.iter().map(|sheet| &sheet.name))
}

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
