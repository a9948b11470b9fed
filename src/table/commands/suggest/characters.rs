//! Choices of characters and teams. None is offered whom the caller could not know of.

use super::choices;
use super::entries::creatures;
use crate::ids::UserId;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::action::Choice;
use crate::rules::model::character::ALL_NPCS;
use crate::rules::model::state::{Entrant, Scorer};
use crate::store::ListedCharacter;
use crate::table::commands::characters::own_characters;
use crate::table::commands::hearers::GM;
use crate::table::commands::party::party_sheets;
use crate::table::commands::speaker::NARRATOR;
use crate::table::error::Result;
use crate::table::input::lookup::{characters_of, players_here, regulars_here};
use crate::table::open::OpenTable;
use crate::text::Name;

pub fn own_saved(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    Ok(saved(own_characters(table)?))
}

pub fn editable(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    Ok([own_saved(table)?, own_in_the_conflict(table)].concat())
}

pub fn to_act_as(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let others = if table.is_gm() { in_the_conflict(table) } else { Vec::new() };
    Ok([own_in_the_conflict(table), others, own_saved(table)?].concat())
}

/// Only the GM of a conflict is offered groups.
pub fn to_act_as_or_groups(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    if !table.is_gm() || table.conflict().is_err() {
        return to_act_as(table);
    }
    Ok([own_in_the_conflict(table), choices([ALL_NPCS]), teams(table)?, in_the_conflict(table)]
        .concat())
}

pub fn speakers(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let narrator = if table.is_gm() { choices([NARRATOR]) } else { Vec::new() };
    Ok([narrator, to_act_as(table)?].concat())
}

pub fn visible(table: &mut OpenTable<'_>, owner: Option<UserId>) -> Result<Vec<Choice>> {
    match owner {
        Some(owner) => Ok(saved(characters_of(table, owner)?)),
        None => Ok([saved_and_known_here(table)?, in_the_conflict(table)].concat()),
    }
}

pub fn addable(table: &mut OpenTable<'_>, owner: Option<UserId>) -> Result<Vec<Choice>> {
    match owner {
        Some(owner) => Ok(saved(characters_of(table, owner)?)),
        None => Ok([own_saved(table)?, saved(regulars_here(table)?), creatures(table)?].concat()),
    }
}

pub fn present(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    if table.conflict().is_ok() {
        Ok(in_the_conflict(table))
    } else {
        Ok(saved(regulars_here(table)?))
    }
}

pub fn present_or_groups(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    if table.conflict().is_err() {
        return present(table);
    }
    Ok([in_the_conflict(table), teams(table)?, choices([ALL_NPCS])].concat())
}

pub fn to_call_on(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let fighting = if table.conflict().is_ok() { present_or_groups(table)? } else { Vec::new() };
    Ok([fighting, saved_and_known_here(table)?].concat())
}

pub fn hearers(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let teams = teams(table).unwrap_or_default();
    Ok([choices([GM]), in_the_conflict(table), teams, saved_and_known_here(table)?].concat())
}

pub fn party_members(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let party = party_sheets(table)?;
    Ok(choices(party.iter().map(|sheet| sheet.name.as_str()).chain(["each"])))
}

/// Those who are waiting for a ruling come first.
pub fn to_rule_on(table: &OpenTable) -> Vec<Choice> {
    let rulings = table.debts().into_iter().filter(|debt| debt.owed.is_a_ruling());
    let waiting = rulings.map(|debt| Choice::noted(debt.name.as_str(), ReplyText::WaitingNote));
    waiting.chain(in_the_conflict(table)).collect()
}

pub fn holders_of_orders(table: &OpenTable) -> Vec<Choice> {
    if table.is_gm() {
        [choices([ALL_NPCS]), in_the_conflict(table)].concat()
    } else {
        own_in_the_conflict(table)
    }
}

pub fn teams(table: &OpenTable) -> Result<Vec<Choice>> {
    let cast = &table.conflict()?.cast;
    Ok(choices(cast.teams_known_to_the_sender().map(|team| cast[team].name.as_str())))
}

pub fn teams_to_join(table: &OpenTable) -> Result<Vec<Choice>> {
    Ok([teams(table)?, choices([Entrant::PLAYERS, Entrant::OPPONENTS])].concat())
}

pub fn scorers(table: &OpenTable) -> Result<Vec<Choice>> {
    let scorers = Scorer::choices(&table.conflict()?.cast);
    Ok(choices(scorers.into_iter().map(|(_scorer, name)| name)))
}

fn saved(characters: Vec<ListedCharacter>) -> Vec<Choice> {
    choices(characters.iter().map(|listed| listed.name.as_str()))
}

/// The caller's own, and the player characters who have been at this table.
fn saved_and_known_here(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    Ok([own_saved(table)?, saved(players_here(table)?)].concat())
}

fn own_in_the_conflict(table: &OpenTable) -> Vec<Choice> {
    let Ok(conflict) = table.conflict() else { return Vec::new() };
    choices(conflict.cast.names(&table.own_actors()).into_iter().map(Name::as_str))
}

/// Everyone whom the table can see there.
fn in_the_conflict(table: &OpenTable) -> Vec<Choice> {
    let Ok(conflict) = table.conflict() else { return Vec::new() };
    choices(conflict.cast.known_to_the_sender().map(|(_id, actor)| actor.name().as_str()))
}
