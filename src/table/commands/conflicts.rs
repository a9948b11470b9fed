//! `/conflict` and `/map`: opening a conflict, who is in it, and beginning it.

use super::acting_sheet::usual_saved_sheet;
use super::additions::add_to_conflict;
use super::encounters::{delete_encounter, save_encounter, saved_encounter};
use super::gms::{play_as_gm, require_the_table};
use super::orders::fetch_orders;
use super::ready_made::offer_characters;
use super::scenes::bring_the_scenes_cast;
use super::settings::{all_settings, inherit_settings_afresh, store_setting};
use super::turns::group_named;
use crate::report;
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::Games;
use crate::rules::model::character::{Sheet, means_everyone};
use crate::rules::model::fact::{Entry, Phrase};
use crate::rules::model::spec::{Detail, GameId, ModeId};
use crate::rules::model::state::{Entrant, GoalInput, Opening, Pause};
use crate::rules::play::cast::requests::is_open_to;
use crate::rules::play::turn::order::turn_order;
use crate::rules::play::view::summary::status;
use crate::rules::play::view::tokens::whole_map;
use crate::rules::play::{Command, Move, StartOptions};
use crate::table::error::{Result, TableError};
use crate::table::input::lookup::own_to_play;
use crate::table::input::request::{ConflictRequest, MapRequest};
use crate::table::open::access::{SheetAccess, bring_own, take_the_table};
use crate::table::open::steps::forget_steps;
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::table::output::post::Post;
use crate::text::{Name, Typed, pick};

/// The options of `/conflict start`.
#[derive(Clone, Debug, Default)]
pub struct StartRequest {
    pub kind: Option<ModeId>,
    pub system: Option<Typed>,
    pub name: Option<Typed>,
    pub goal: GoalInput,
    pub encounter: Option<Typed>,
}

pub fn conflict_command(table: &mut OpenTable<'_>, request: ConflictRequest) -> Result<Reply> {
    match request {
        ConflictRequest::Start(new_conflict) => start_conflict(table, new_conflict),
        ConflictRequest::Save { name, remove: false } => save_encounter(table, &name),
        ConflictRequest::Save { name, remove: true } => delete_encounter(table, &name),
        ConflictRequest::Join { character, team } => join(table, character, team),
        ConflictRequest::Add(addition) => add_to_conflict(table, addition),
        ConflictRequest::Begin(opening) => begin_conflict(table, opening),
        ConflictRequest::Status => show_status(table),
        ConflictRequest::Order => show_turn_order(table),
        ConflictRequest::Remove { character } => remove_character(table, &character),
        ConflictRequest::Escalate(opening) => escalate_conflict(table, opening),
        ConflictRequest::Resume => resume(table),
    }
}

pub fn start_conflict(table: &mut OpenTable<'_>, new_conflict: StartRequest) -> Result<Reply> {
    let StartRequest { kind, system, name, goal, encounter } = new_conflict;
    let named_game = system.map(|typed| table.games.find(&typed)).transpose()?;
    let name = name.as_ref().map(Name::new).transpose()?;
    let encounter = match &encounter {
        Some(typed) => Some(saved_encounter(table, typed, named_game.as_ref(), kind)?),
        None => None,
    };

    let encounters_game = encounter.as_ref().map(|encounter| encounter.game_id.clone());
    let game = match named_game.or(encounters_game) {
        Some(game) => {
            make_it_the_channels_game(table, &game)?;
            game
        }
        None => table.game(None)?,
    };
    let mode = encounter.as_ref().map(|encounter| encounter.mode_id).or(kind);
    let has_an_encounter = encounter.is_some();

    open_conflict(
        table,
        Command::Start(Box::new(StartOptions { game, mode, name, goal, encounter })),
    )?;
    if has_an_encounter { show_status(table) } else { Ok(PUBLIC) }
}

/// A campaign keeps its own game, whatever one of its conflicts is played by.
fn make_it_the_channels_game(table: &mut OpenTable<'_>, game: &GameId) -> Result {
    if table.campaign.is_some() {
        return Ok(());
    }
    let channel = table.caller.channel;
    store_setting(table, Some(channel), Games::SETTING, Some(game.0.as_str().to_owned()))
}

/// Plays a command that opens a conflict, with the caller as its GM.
pub fn open_conflict(table: &mut OpenTable<'_>, command: Command) -> Result<Reply> {
    require_the_table(table)?;
    table.prompt_and_ping_from_here();
    if !table.is_gm() && table.conflict().is_err() {
        take_the_table(table)?;
    }
    inherit_settings_afresh(table)?;

    table.record.state = table.run(command)?.state;
    forget_steps(table)?;
    table.record.orders.keep_only_npc_orders();
    table.record.offers.clear();
    fetch_orders(table)?;

    if table.campaign.is_none() {
        announce_gms_and_house_rules(table)?;
    }
    bring_the_scenes_cast(table)?;
    Ok(PUBLIC)
}

fn announce_gms_and_house_rules(table: &mut OpenTable<'_>) -> Result {
    let gms = table.record.gms.clone();
    let settings = all_settings(&table.games, Some(table.rules()?.spec));
    let left_by_others = table.layers.left_by_others(&gms, settings);
    table.say(News::Gms { gms, left_by_others });
    Ok(())
}

/// Someone with no character for this game is offered the ready-made ones.
pub fn join(
    table: &mut OpenTable<'_>,
    character: Option<Typed>,
    team: Option<Typed>,
) -> Result<Reply> {
    let conflict = table.conflict()?;
    let ticket = conflict.ticket;
    let game = conflict.game_id.clone();

    let sheet = match &character {
        Some(typed) => own_to_play(table, typed)?,
        None => match usual_saved_sheet(table)? {
            Some(sheet) if sheet.system == game => sheet,
            _ => return offer_characters(table, Some(ticket)),
        },
    };
    let team = team.as_ref().map(Name::new).transpose()?;
    join_as(table, sheet, team)
}

pub fn join_as(table: &mut OpenTable<'_>, sheet: Sheet, team: Option<Name>) -> Result<Reply> {
    let conflict = table.conflict()?;
    if let Some(id) = conflict.present_seat_of(&sheet)
        && conflict.cast[id].is_a_copy()
    {
        bring_own(table, &[id])?;
        return Ok(PUBLIC);
    }

    let mut entrant = Entrant::new(sheet, Some(table.caller.user), Name::fixed(Entrant::PLAYERS));
    entrant.team = team;
    if table.is_gm() || is_open_to(conflict, &entrant) {
        return table.play(Move::Admit(vec![entrant]));
    }

    // A request to join is not a step: it makes no undo entry, and is carried over an undo.
    table.prompt_and_ping_from_here();
    table.record.state = table.run(Command::AskToJoin(Box::new(entrant)))?.state;
    Ok(PUBLIC)
}

pub fn begin_conflict(table: &mut OpenTable<'_>, opening: Opening) -> Result<Reply> {
    let saved = saved_sheets_of_the_cast(table)?;
    play_as_gm(table, Move::Begin { opening, saved_sheets: saved })
}

pub fn escalate_conflict(table: &mut OpenTable<'_>, opening: Opening) -> Result<Reply> {
    let saved = saved_sheets_of_the_cast(table)?;
    table.require_gm()?;
    table.play(Command::Escalate { opening, saved_sheets: saved })
}

/// For everyone in the latest conflict, as they now stand. A copy is not brought up to date from a
/// sheet that the caller may not read.
fn saved_sheets_of_the_cast(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    for (_id, actor) in table.record.state.latest_conflict()?.cast.present() {
        if let Some(id) = actor.sheet.id.saved()
            && let Some(sheet) = table.tx.character(id)?
            && (!actor.is_a_copy() || table.may(SheetAccess::Read, &sheet))
        {
            sheets.push(sheet);
        }
    }
    Ok(sheets)
}

fn show_status(table: &mut OpenTable<'_>) -> Result<Reply> {
    let summary = status(&table.latest_situation()?);
    Ok(table.show(summary))
}

fn show_turn_order(table: &OpenTable) -> Result<Reply> {
    let entry = Entry::new(Phrase::Lines(turn_order(&table.situation()?)?));
    let text = report::fact(table.audience().view_entry(&entry), Detail::Full);
    Ok(Reply::Private(Post::titled(markdown(ReplyText::TurnOrderTitle), vec![text])))
}

/// Anyone in the conflict can resume it, unless the GM paused it.
fn resume(table: &mut OpenTable<'_>) -> Result<Reply> {
    if table.conflict()?.paused() == Some(Pause::ByTheGm) || table.own_actors().is_empty() {
        table.require_gm()?;
    }
    table.play(Move::Resume)?;
    // Every debt counts as new, so that everyone who owes something is pinged.
    table.prompt_and_ping_everyone();
    Ok(PUBLIC)
}

fn remove_character(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let cast = &table.conflict()?.cast;
    let by_gm = table.is_gm();
    let names_someone_present = cast.find(typed).is_ok();
    if means_everyone(typed) && !names_someone_present {
        return Err(Denial::RemovesEveryone.into());
    }
    if let Some(group) = group_named(table, Some(typed))? {
        let removals =
            group.into_iter().map(|id| (id, Move::Remove { actor: id, by_gm })).collect();
        return table.play(Move::Each { moves: removals, by_gm });
    }

    // The GM can also strike out someone who has left, and who still counts.
    if by_gm && !names_someone_present {
        let still_counting = cast.everyone_ever().filter(|(_id, actor)| actor.still_counts);
        let found = pick("character", typed, still_counting, |(_id, actor)| actor.name().as_str());
        if let Ok((id, _actor)) = found {
            return table.play(Move::Remove { actor: id, by_gm });
        }
    }

    match table.named_actor(typed) {
        Ok(id) => table.play(Move::Remove { actor: id, by_gm }),
        Err(TableError::Denied(Denial::NotYours(name))) => {
            Err(Denial::NotYoursToRemove(name).into())
        }
        Err(error) => Err(error),
    }
}

pub fn map_command(table: &mut OpenTable<'_>, request: MapRequest) -> Result<Reply> {
    match request {
        MapRequest::Show => Ok(table.show(whole_map(&table.latest_situation()?)?)),
        MapRequest::Place { character, at, size } => place(table, &character, at, size),
    }
}

fn place(
    table: &mut OpenTable<'_>,
    character: &Typed,
    square: Typed,
    size: Option<i32>,
) -> Result<Reply> {
    let conflict = table.conflict()?;
    let id = conflict.cast.find(character)?;
    // Players choose where they start. After that, moving is an action.
    let is_choosing_their_start = conflict.is_gathering()
        && size.is_none()
        && table.answers_for_seat(conflict.cast[id].seat());
    if !is_choosing_their_start {
        table.require_gm()?;
    }
    bring_own(table, &[id])?;
    table.play(Move::Place { actor: id, square, size })
}
