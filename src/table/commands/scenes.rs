//! `/scene`: starting and ending one, and who is in its cast.

use super::calls::parties_named;
use super::gms::require_the_table;
use super::orders::fetch_orders;
use super::party::party_sheets;
use super::speech::narration;
use crate::ids::CharacterId;
use crate::report::messages::denial::Denial;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Refusal;
use crate::rules::model::state::{Entrant, Participant, SceneCharacter};
use crate::rules::play::scene::SceneCommand;
use crate::rules::play::{Command, Move};
use crate::table::error::Result;
use crate::table::open::access::{SheetAccess, take_the_table};
use crate::table::open::{OpenTable, Reply};
use crate::text::{Name, Typed, pick_many};

#[derive(Clone, Debug)]
pub enum SceneRequest {
    Start { name: Typed, text: Option<Typed>, who: Option<Typed> },
    Cast { who: Typed, remove: bool },
    End { text: Option<Typed> },
}

pub fn scene_command(table: &mut OpenTable<'_>, request: SceneRequest) -> Result<Reply> {
    let direction = match request {
        SceneRequest::Start { name, text, who } => start(table, &name, text, who)?,
        SceneRequest::Cast { who, remove: false } => add_to_the_cast(table, &who)?,
        SceneRequest::Cast { who, remove: true } => remove_from_the_cast(table, &who)?,
        SceneRequest::End { text } => end(table, text)?,
    };
    table.play(Command::Scene(Box::new(direction)))
}

fn start(
    table: &mut OpenTable<'_>,
    name: &Typed,
    text: Option<Typed>,
    who: Option<Typed>,
) -> Result<SceneCommand> {
    require_the_table(table)?;
    if !table.is_gm() && table.conflict().is_err() {
        take_the_table(table)?;
    }
    table.require_gm()?;

    let sheets = match who {
        Some(who) => entrusted_sheets(table, &who)?,
        None if table.campaign.is_none() => return Err(Denial::SceneForWhom.into()),
        None => party_at_hand(table)?,
    };
    let name = Name::new(name)?;
    let cast = cast_of(sheets)?;
    let opening = text.map(|text| narration(table, text)).transpose()?;
    Ok(SceneCommand::Open { name, cast, narration: opening })
}

fn add_to_the_cast(table: &mut OpenTable<'_>, who: &Typed) -> Result<SceneCommand> {
    table.require_gm()?;
    let sheets = entrusted_sheets(table, who)?;
    Ok(SceneCommand::Add(cast_of(sheets)?))
}

/// A player may take their own characters out.
fn remove_from_the_cast(table: &OpenTable, who: &Typed) -> Result<SceneCommand> {
    let cast = &table.record.state.ongoing_scene()?.cast;
    let names: Vec<(CharacterId, &str)> =
        cast.iter().map(|player| (player.who, player.name.as_str())).collect();
    let named = pick_many("character in this scene", who, &names)?;

    for player in cast {
        if named.contains(&player.who) && player.user != table.caller.user && !table.is_gm() {
            return Err(Denial::NotYourMember(player.name.clone()).into());
        }
    }
    Ok(SceneCommand::Remove(named))
}

fn end(table: &OpenTable, text: Option<Typed>) -> Result<SceneCommand> {
    table.record.state.ongoing_scene()?;
    table.require_gm()?;
    let closing = text.map(|text| narration(table, text)).transpose()?;
    Ok(SceneCommand::End(closing))
}

/// A scene pings its cast, and a ping brings them into a private thread. So in one, the party is
/// only those whose players have been there already.
fn party_at_hand(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let party = party_sheets(table)?;
    if !table.caller.is_in_a_private_thread || party.is_empty() {
        return Ok(party);
    }

    let mut at_hand = Vec::new();
    for sheet in party {
        if table.tx.has_been_at(table.caller.server, sheet.owner, table.caller.channel)? {
            at_hand.push(sheet);
        }
    }
    if at_hand.is_empty() { Err(Denial::PrivateSceneForWhom.into()) } else { Ok(at_hand) }
}

/// The saved sheets that a list names. Nobody is made to owe, or is harmed, at a table to which
/// their player has not brought them.
pub fn entrusted_sheets(table: &mut OpenTable<'_>, who: &Typed) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    for Participant { sheet, .. } in parties_named(table, who)? {
        if !table.may(SheetAccess::Change, &sheet) {
            return Err(Denial::NotEntrusted(sheet.name).into());
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// Only saved player characters can be in a scene.
fn cast_of(sheets: Vec<Sheet>) -> Result<Vec<SceneCharacter>> {
    if sheets.is_empty() {
        return Err(Denial::NoParty.into());
    }

    let mut cast = Vec::new();
    for Sheet { id, name, owner, npc, .. } in sheets {
        match id.saved() {
            Some(who) if !npc => cast.push(SceneCharacter { who, name, user: owner, owes: None }),
            _ => return Err(Denial::NoPlayer(name).into()),
        }
    }
    Ok(cast)
}

/// Admits the scene's cast to a conflict that has just opened.
pub fn bring_the_scenes_cast(table: &mut OpenTable<'_>) -> Result {
    let cast =
        table.record.state.ongoing_scene().map(|scene| scene.cast.clone()).unwrap_or_default();
    for player in cast {
        let Some(sheet) = table.tx.character(player.who)? else { continue };
        let entrant = Entrant::new(sheet, Some(player.user), Name::fixed(Entrant::PLAYERS));
        match table.run(Move::Admit(vec![entrant]).into()) {
            Ok(ran) => table.record.state = ran.state,
            Err(Refusal::AlreadyIn(_)) => {}
            // One who cannot come, such as a namesake of an encounter's NPC, must not stop the
            // rest.
            Err(refusal) => {
                table.say(refusal);
            }
        }
    }
    fetch_orders(table)
}
