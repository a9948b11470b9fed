//! `/conflict` and `/map`

use super::acting_sheet::usual_saved_sheet;
use super::additions::add_to_conflict;
use super::encounters::{delete_encounter, save_encounter, saved_encounter};
use super::gms::{play_as_gm, require_the_table};
use super::orders::fetch_orders;
use super::ready_made::offer_characters;
use super::scenes::bring_the_scenes_cast;
use super::settings::{load_settings, store_setting};
use super::turns::group_named;
use crate::rules::play::Start;
use crate::rules::play::cast::requests::is_open_to;
use crate::rules::play::turn::reorder::turn_order;
use crate::rules::play::view::summary::status;
use crate::rules::play::view::tokens::whole_map;
use crate::table::commands::settings;
use crate::table::input::finding::own_to_play;
use crate::table::open::access::{Touch, bring_own, take_the_table};
use crate::table::open::steps::forget_steps;
use crate::table::prelude::*;

pub fn conflict_command(table: &mut OpenTable<'_>, it: ConflictRequest) -> Result<Reply> {
    match it {
        ConflictRequest::Start(it) => start_conflict(table, it),
        ConflictRequest::Save { name, remove: false } => save_encounter(table, &name),
        ConflictRequest::Save { name, remove: true } => delete_encounter(table, &name),
        ConflictRequest::Join { character, team } => join(table, character, team),
        ConflictRequest::Add(it) => add_to_conflict(table, it),
        ConflictRequest::Begin(opening) => begin_conflict(table, opening),
        ConflictRequest::Status => Ok(table.show(status(&table.latest()?))),
        ConflictRequest::Order => {
            let order = Entry::new(Phrase::Lines(turn_order(&table.situation()?)?));
            Ok(Reply::Private(Post::titled(
                "Turn order",
                vec![report::fact(table.audience().entry(&order), Detail::Full)],
            )))
        }
        ConflictRequest::Remove { character } => remove_character(table, &character),
        ConflictRequest::Escalate(opening) => escalate_conflict(table, opening),
        ConflictRequest::Resume => {
            if table.conflict()?.paused() == Some(Pause::ByTheGm) || table.own_actors().is_empty() {
                table.require_gm()?;
            }
            table.play(Move::Resume)?;
            table.known_debts = Some(Vec::new());
            Ok(PUBLIC)
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct NewConflict {
    pub kind: Option<ModeId>,
    pub system: Option<Typed>,
    pub name: Option<Typed>,
    pub goal: GoalInput,
    pub encounter: Option<Typed>,
}

pub fn start_conflict(table: &mut OpenTable<'_>, request: NewConflict) -> Result<Reply> {
    let NewConflict { kind, system, name, goal, encounter } = request;
    let chosen = system.map(|it| table.games.find(&it)).transpose()?;
    let name = name.as_ref().map(Name::new).transpose()?;
    let encounter = match &encounter {
        Some(typed) => Some(saved_encounter(table, typed, chosen.as_ref(), kind)?),
        None => None,
    };
    let chosen = chosen.or(encounter.as_ref().map(|it| it.game_id.clone()));
    if let Some(game) = &chosen {
        // A campaign keeps its own game, whatever one of its conflicts is played by.
        let (channel, name) = (table.caller.channel, game.0.as_str().to_owned());
        if table.campaign.is_none() {
            store_setting(table, Some(channel), Games::SETTING, Some(name))?;
        }
    }
    let game = chosen.map_or_else(|| table.game(None), Ok)?;
    let saved = encounter.as_ref().map(|it| it.mode_id);
    open_conflict(
        table,
        Command::Start(Box::new(Start { game, mode: saved.or(kind), name, goal, encounter })),
    )?;
    Ok(if saved.is_some() { table.show(status(&table.latest()?)) } else { PUBLIC })
}

/// Opens a conflict, with the caller as its GM.
pub fn open_conflict(table: &mut OpenTable<'_>, open: Command) -> Result<Reply> {
    require_the_table(table)?;
    table.known_debts = Some(table.debts());
    if !table.is_gm() && table.conflict().is_err() {
        take_the_table(table)?;
    }
    load_settings(table, false)?;
    table.record.state = table.run(open)?.state;
    // So that it keeps this version, even of a bundled game through an upgrade.
    if let Some(file) = table.rules()?.spec.file.clone() {
        table.tx.keep_game_file(table.caller.server, &file)?;
    }
    forget_steps(table)?;
    table.record.orders.keep_the_gms();
    table.record.offers.clear();
    fetch_orders(table)?;
    let left_by_others = table.layers.left_by_others(
        &table.record.gms,
        settings::all_settings(&table.games, Some(table.rules()?.spec)),
    );
    if table.campaign.is_none() {
        table.say(News::Gms { gms: table.record.gms.clone(), left_by_others });
    }
    bring_the_scenes_cast(table).map(|()| PUBLIC)
}

pub fn join(
    table: &mut OpenTable<'_>,
    character: Option<Typed>,
    team: Option<Typed>,
) -> Result<Reply> {
    let Conflict { ticket, game_id: game, .. } = table.conflict()?;
    let (ticket, game) = (*ticket, game.clone());
    let sheet = match &character {
        Some(typed) => Some(own_to_play(table, typed)?),
        None => usual_saved_sheet(table)?.filter(|it| it.system == game),
    };
    let Some(sheet) = sheet else { return offer_characters(table, Some(ticket)) };
    join_as(table, sheet, team.as_ref().map(Name::new).transpose()?)
}

pub fn join_as(table: &mut OpenTable<'_>, sheet: Sheet, team: Option<Name>) -> Result<Reply> {
    let (user, by_gm) = (table.caller.user, table.is_gm());
    let conflict = table.conflict()?;
    if let Some(copy) = conflict.playing(&sheet).filter(|&id| conflict.cast[id].is_a_copy()) {
        return bring_own(table, &[copy]).map(|()| PUBLIC);
    }
    let entrant =
        Entrant { team, ..Entrant::new(sheet, Some(user), Name::fixed(Entrant::PLAYERS)) };
    if by_gm || is_open_to(conflict, &entrant) {
        return table.play(Move::Admit(vec![entrant]));
    }
    table.known_debts = Some(table.debts());
    table.record.state = table.run(Command::AskToJoin(Box::new(entrant)))?.state;
    Ok(PUBLIC)
}

/// The saved sheets of everyone in the latest conflict, as they now stand.
fn saved_sheets(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let cast = table.record.state.latest()?.cast.present();
    let ids: Vec<_> =
        cast.filter_map(|(_, it)| Some((it.sheet.id.saved()?, it.is_a_copy()))).collect();
    let mut saved = Vec::new();
    for (id, is_a_copy) in ids {
        let sheet = table.tx.character(id)?;
        saved.extend(sheet.filter(|sheet| !is_a_copy || table.may(Touch::Read, sheet)));
    }
    Ok(saved)
}

pub fn begin_conflict(table: &mut OpenTable<'_>, opening: Opening) -> Result<Reply> {
    let saved = saved_sheets(table)?;
    play_as_gm(table, Move::Begin(opening, saved))
}

pub fn escalate_conflict(table: &mut OpenTable<'_>, how: Opening) -> Result<Reply> {
    let saved = saved_sheets(table)?;
    table.require_gm()?;
    table.play(Command::Escalate(how, saved))
}

fn remove_character(table: &mut OpenTable<'_>, character: &Typed) -> Result<Reply> {
    let (cast, by_gm) = (&table.conflict()?.cast, table.is_gm());
    if means_everyone(character) && cast.find(character).is_err() {
        return Err(Denial::RemovesEveryone.into());
    }
    if let Some(group) = group_named(table, Some(character))? {
        return table.play(Move::Each(
            group.into_iter().map(|id| (id, Move::Remove(id, by_gm))).collect(),
            by_gm,
        ));
    }
    let counted = cast
        .everyone_ever()
        .filter(|(_, it)| it.still_counts && by_gm && cast.find(character).is_err());
    if let Ok((id, _)) = pick("character", character, counted, |(_, it)| it.name().as_str()) {
        return table.play(Move::Remove(id, true));
    }
    let id = table.named_actor(character).map_err(|denial| match denial {
        TableError::Denied(Denial::NotYours(name)) => Denial::NotYoursToRemove(name).into(),
        other => other,
    })?;
    table.play(Move::Remove(id, by_gm))
}

pub fn map_command(table: &mut OpenTable<'_>, request: MapRequest) -> Result<Reply> {
    match request {
        MapRequest::Show => Ok(table.show(whole_map(&table.latest()?)?)),
        MapRequest::Place { character, at, size } => {
            let conflict = table.conflict()?;
            let id = conflict.cast.find(&character)?;
            // Players choose where they start. After that, moving is an action.
            if !(conflict.is_gathering() && size.is_none() && table.sits(conflict.cast[id].seat()))
            {
                table.require_gm()?;
            }
            bring_own(table, &[id])?;
            table.play(Move::Place(id, at, size))
        }
    }
}
