//! `/conflict save`, and finding a saved or ready-made encounter to start from.

use std::collections::BTreeSet;

use super::ready_made::{make_encounter, ready_made_of};
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::Game;
use crate::rules::model::spec::{GameId, ModeId, ReadyMadeEncounter};
use crate::rules::model::state::Encounter;
use crate::rules::play::cast::encounter::encounter_of;
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::open::{OpenTable, Reply};
use crate::text::{Name, Typed, fold, pick, same_name};

const MOST_ENCOUNTERS: usize = 100;

/// The names of the caller's own.
pub fn encounter_names(table: &mut OpenTable<'_>) -> Result<Vec<String>> {
    Ok(table.tx.encounter_names(table.caller.server, table.caller.user)?)
}

/// The caller's own, and then the ready-made ones whose names they have not taken.
pub fn startable_encounters(table: &mut OpenTable<'_>) -> Result<Vec<String>> {
    let mut names = encounter_names(table)?;
    let mut folded_names: BTreeSet<String> = names.iter().map(|name| fold(name)).collect();
    for (_game, encounter) in ready_made_encounters(table, None) {
        if folded_names.insert(fold(encounter.name.as_str())) {
            names.push(encounter.name.as_str().to_owned());
        }
    }
    Ok(names)
}

/// Games can share a name for one, so those of the game that is asked for, or else of this table's,
/// come first.
fn ready_made_encounters<'a>(
    table: &'a OpenTable,
    asked_for: Option<&GameId>,
) -> Vec<(&'a dyn Game, &'a ReadyMadeEncounter)> {
    let likeliest = asked_for.cloned().or_else(|| table.game(None).ok());
    let mut encounters = Vec::new();
    for game in table.games.all() {
        let of_this_game = &ready_made_of(game.spec()).encounters;
        encounters.extend(of_this_game.iter().map(|encounter| (game, encounter)));
    }
    encounters.sort_by_key(|(game, _encounter)| Some(&game.spec().id) != likeliest.as_ref());
    encounters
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
    let encounter = find_encounter(table, typed, game)?;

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
fn find_encounter(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    game: Option<&GameId>,
) -> Result<Encounter> {
    if let Ok(name) = pick("encounter", typed, encounter_names(table)?, String::as_str) {
        return Ok(table.tx.encounter(table.caller.server, table.caller.user, &name)?);
    }

    let name = pick("encounter", typed, startable_encounters(table)?, String::as_str)?;
    let mut ready_made = ready_made_encounters(table, game).into_iter();
    let found = ready_made.find(|(_game, encounter)| same_name(encounter.name.as_str(), &name));
    let (game, encounter) = found.ok_or(Denial::Stale)?;
    make_encounter(game, encounter, table.caller.user)
}
