//! `/conflict save`, and starting from what was saved.

use super::ready_made::StarterSet;
use crate::rules::play::cast::encounter::encounter_of;
use crate::table::prelude::*;

const MOST_ENCOUNTERS: usize = 100;

pub fn encounter_names(table: &mut OpenTable<'_>) -> Result<Vec<String>> {
    Ok(table.tx.encounter_names(table.caller.server, table.caller.user)?)
}

/// The caller's own, and then the ready-made ones.
pub fn startable_encounters(table: &mut OpenTable<'_>) -> Result<Vec<String>> {
    Ok(with_the_ready_made(encounter_names(table)?))
}

fn with_the_ready_made(mut names: Vec<String>) -> Vec<String> {
    let ready_made = StarterSet::all().iter().map(|it| it.encounter.as_str().to_owned());
    names.extend(Vec::from_iter(ready_made.filter(|it| names.iter().all(|own| !same(own, it)))));
    names
}

pub fn save_encounter(table: &mut OpenTable<'_>, name: &Typed) -> Result<Reply> {
    let (server, user, name) = (table.caller.server, table.caller.user, Name::new(name)?);
    let conflict = table.record.state.latest()?;
    table.require_gm()?;
    let (encounter, kept) = encounter_of(conflict, name, user);
    let kept = markdown(kept);
    let (names, name) = (encounter_names(table)?, &encounter.name);
    let old = names.iter().find(|old| same(old, name.as_str()));
    match old {
        Some(old) => table.tx.delete_encounter(server, user, old)?,
        None if names.len() >= MOST_ENCOUNTERS => {
            return Err(Denial::TooManyEncounters(MOST_ENCOUNTERS).into());
        }
        None => {}
    }
    table.tx.add_encounter(server, user, &encounter)?;
    let replaces = if old.is_some() { ", in place of the old one" } else { "" };
    Ok(Reply::note(format!(
        "Saved **{name}**{replaces}: {kept} `/conflict start` with `encounter` opens it in any channel."
    )))
}

pub fn delete_encounter(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let name = pick("encounter of yours", typed, encounter_names(table)?, String::as_str)?;
    table.tx.delete_encounter(table.caller.server, table.caller.user, &name)?;
    Ok(Reply::note(format!("The encounter **{}** is deleted.", Typed::from(name))))
}

/// One of the caller's or a ready-made one, if it can be played here and fits what else they asked for.
pub fn saved_encounter(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    system: Option<&GameId>,
    kind: Option<ModeId>,
) -> Result<Encounter> {
    let own = encounter_names(table)?;
    let encounter = match pick("encounter", typed, &own, |it| it.as_str()) {
        Ok(name) => table.tx.encounter(table.caller.server, table.caller.user, name)?,
        Err(_) => {
            let name = pick("encounter", typed, with_the_ready_made(own), String::as_str)?;
            let kit = StarterSet::all()
                .iter()
                .find(|it| it.encounter.as_str() == name)
                .ok_or(Denial::Stale)?;
            Encounter::against(
                kit.encounter.clone(),
                kit.system.clone(),
                kit.npcs(table)?,
                kit.are_objects,
            )?
        }
    };
    if system.is_some_and(|it| *it != encounter.game_id)
        || kind.is_some_and(|it| it != encounter.mode_id)
    {
        return Err(Denial::OtherEncounter {
            name: encounter.name,
            game: encounter.game_id,
            kind: encounter.mode_id,
        }
        .into());
    }
    if encounter.map.is_some() && !table.caller.bot_can_attach {
        Err(Denial::CannotAttach.into())
    } else {
        Ok(encounter)
    }
}
