//! `/conflict save`, and starting from what was saved.

use crate::rules::play::cast::encounter::encounter_of;
use crate::table::prelude::*;

const MOST_ENCOUNTERS: usize = 100;

pub async fn encounter_names(table: &mut OpenTable<'_>) -> Result<Vec<String>> {
    Ok(table.tx.encounter_names(table.caller.server, table.caller.user).await?)
}

async fn encounter_named(table: &mut OpenTable<'_>, typed: &Typed) -> Result<String> {
    Ok(pick("encounter of yours", typed, encounter_names(table).await?, String::as_str)?)
}

pub async fn save_encounter(table: &mut OpenTable<'_>, name: &Typed) -> Result<Reply> {
    let (server, user, name) = (table.caller.server, table.caller.user, Name::new(name)?);
    let conflict = table.record.state.latest()?;
    table.require_gm()?;
    let (encounter, kept) = encounter_of(conflict, name, user);
    let kept = markdown(kept);
    let (names, name) = (encounter_names(table).await?, &encounter.name);
    let old = names.iter().find(|old| same(old, name.as_str()));
    match old {
        Some(old) => table.tx.delete_encounter(server, user, old).await?,
        None if names.len() >= MOST_ENCOUNTERS => {
            return Err(Denial::TooManyEncounters(MOST_ENCOUNTERS));
        }
        None => {}
    }
    table.tx.add_encounter(server, user, &encounter).await?;
    let replaces = if old.is_some() { ", in place of the old one" } else { "" };
    Ok(Reply::note(format!(
        "Saved **{name}**{replaces}: {kept} `/conflict start` with `encounter` opens it in any channel."
    )))
}

pub async fn delete_encounter(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let name = encounter_named(table, typed).await?;
    table.tx.delete_encounter(table.caller.server, table.caller.user, &name).await?;
    Ok(Reply::note(format!("The encounter **{}** is deleted.", Typed::from(name))))
}

/// One of the caller's, if it can be played here and fits what else they asked for.
pub async fn saved_encounter(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    system: Option<&GameId>,
    kind: Option<ModeId>,
) -> Result<Encounter> {
    let name = encounter_named(table, typed).await?;
    let encounter = table.tx.encounter(table.caller.server, table.caller.user, &name).await?;
    if system.is_some_and(|it| *it != encounter.game_id)
        || kind.is_some_and(|it| it != encounter.mode_id)
    {
        return Err(Denial::OtherEncounter(encounter.name, encounter.game_id, encounter.mode_id));
    }
    if encounter.map.is_some() && !table.caller.bot_can_attach {
        Err(Denial::CannotAttach)
    } else {
        Ok(encounter)
    }
}
