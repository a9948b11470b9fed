//! `/conflict save`, and finding a saved or ready-made encounter to start from.

use super::ready_made::StarterSet;
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::spec::{GameId, ModeId};
use crate::rules::model::state::Encounter;
use crate::rules::play::cast::encounter::encounter_of;
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::open::{OpenTable, Reply};
use crate::text::{Name, Typed, pick, same_name};

const MOST_ENCOUNTERS: usize = 100;

/// The names of the caller's own.
pub fn encounter_names(table: &mut OpenTable<'_>) -> Result<Vec<String>> {
    Ok(table.tx.encounter_names(table.caller.server, table.caller.user)?)
}

/// The caller's own, and then the ready-made ones whose names they have not taken.
pub fn startable_encounters(table: &mut OpenTable<'_>) -> Result<Vec<String>> {
    let mut names = encounter_names(table)?;
    for starter_set in StarterSet::all() {
        let ready_made = starter_set.encounter.as_str();
        if !names.iter().any(|name| same_name(name, ready_made)) {
            names.push(ready_made.to_owned());
        }
    }
    Ok(names)
}

pub fn save_encounter(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let Caller { server, user, .. } = *table.caller;
    let name = Name::new(typed)?;
    let conflict = table.record.state.latest_conflict()?;
    table.require_gm()?;
    let (encounter, contents) = encounter_of(conflict, name, user);

    let names = encounter_names(table)?;
    let replaced = names.iter().find(|name| same_name(name, encounter.name.as_str()));
    if let Some(replaced) = replaced {
        table.tx.delete_encounter(server, user, replaced)?;
    } else if names.len() >= MOST_ENCOUNTERS {
        return Err(Denial::TooManyEncounters(MOST_ENCOUNTERS).into());
    }
    table.tx.add_encounter(server, user, &encounter)?;

    Ok(Reply::note(markdown(ReplyText::EncounterSaved {
        name: encounter.name,
        replaces_one: replaced.is_some(),
        contents: contents.into(),
    })))
}

pub fn delete_encounter(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let name = pick("encounter of yours", typed, encounter_names(table)?, String::as_str)?;
    table.tx.delete_encounter(table.caller.server, table.caller.user, &name)?;
    Ok(Reply::note(markdown(ReplyText::EncounterDeleted(name.into()))))
}

/// The encounter of that name, if it can be played here and is of any `game` and `kind` asked for.
pub fn saved_encounter(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    game: Option<&GameId>,
    kind: Option<ModeId>,
) -> Result<Encounter> {
    let encounter = find_encounter(table, typed)?;

    let is_of_another_game = game.is_some_and(|game| *game != encounter.game_id);
    let is_of_another_kind = kind.is_some_and(|kind| kind != encounter.mode_id);
    if is_of_another_game || is_of_another_kind {
        let Encounter { name, game_id, mode_id, .. } = encounter;
        return Err(Denial::OtherEncounter { name, game: game_id, kind: mode_id }.into());
    }
    if encounter.map.is_some() && !table.caller.bot_can_attach {
        return Err(Denial::CannotAttach.into());
    }
    Ok(encounter)
}

/// The caller's own come before the ready-made ones.
fn find_encounter(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Encounter> {
    if let Ok(name) = pick("encounter", typed, encounter_names(table)?, String::as_str) {
        return Ok(table.tx.encounter(table.caller.server, table.caller.user, &name)?);
    }

    let name = pick("encounter", typed, startable_encounters(table)?, String::as_str)?;
    let starter_set = StarterSet::all().iter().find(|set| set.encounter.as_str() == name);
    starter_set.ok_or(Denial::Stale)?.make_encounter(table)
}
