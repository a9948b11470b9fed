//! `/conflict` and `/map`

use super::characters::own_character;
use super::encounters::{delete_encounter, save_encounter, saved_encounter};
use super::gms::{play_as_gm, require_the_table};
use super::orders::fetch_orders;
use super::rolls::usual_saved;
use super::scenes::bring_the_scenes_cast;
use super::settings::{load_settings, store_setting};
use crate::rules::play::Start;
use crate::rules::play::cast::join::copy_names;
use crate::rules::play::cast::requests::is_open_to;
use crate::rules::play::view::summary::status;
use crate::rules::play::view::tokens::whole_map;
use crate::table::commands::settings;
use crate::table::input::finding::{Nearness, candidates_for, owned_by, sheet_of};
use crate::table::open::access::{Touch, bring_own, take_the_table};
use crate::table::open::undo::forget_steps;
use crate::table::prelude::*;
use crate::text::closest;

pub async fn conflict_command(table: &mut OpenTable<'_>, it: ConflictRequest) -> Result<Reply> {
    match it {
        ConflictRequest::Start(it) => start_conflict(table, it).await,
        ConflictRequest::Save { name, remove: false } => save_encounter(table, &name).await,
        ConflictRequest::Save { name, remove: true } => delete_encounter(table, &name).await,
        ConflictRequest::Join { character, team } => join(table, character, team).await,
        ConflictRequest::Add(it) => add_to_conflict(table, it).await,
        ConflictRequest::Begin(opening) => begin_conflict(table, opening).await,
        ConflictRequest::Status => Ok(table.show(status(&table.latest()?))),
        ConflictRequest::Remove { character } => remove_character(table, &character).await,
        ConflictRequest::Escalate(opening) => escalate_conflict(table, opening).await,
        ConflictRequest::Resume => {
            if table.conflict()?.paused() == Some(Pause::ByTheGm) || table.own_actors().is_empty() {
                table.require_gm()?;
            }
            table.play(Move::Resume).await?;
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

async fn start_conflict(table: &mut OpenTable<'_>, request: NewConflict) -> Result<Reply> {
    let NewConflict { kind, system, name, goal, encounter } = request;
    let chosen = system.map(|it| table.games.find(&it)).transpose()?;
    let name = name.as_ref().map(Name::new).transpose()?;
    let encounter = match &encounter {
        Some(typed) => Some(saved_encounter(table, typed, chosen.as_ref(), kind).await?),
        None => None,
    };
    let chosen = chosen.or(encounter.as_ref().map(|it| it.game_id.clone()));
    if let Some(game) = &chosen {
        // A campaign keeps its own game, whatever one of its conflicts is played by.
        let (channel, name) = (table.caller.channel, game.0.as_str().to_owned());
        if table.campaign.is_none() {
            store_setting(table, Some(channel), Games::SETTING, Some(name)).await?;
        }
    }
    let game = chosen.map_or_else(|| table.game(None), Ok)?;
    let saved = encounter.as_ref().map(|it| it.mode_id);
    open_conflict(
        table,
        Command::Start(Box::new(Start { game, mode: saved.or(kind), name, goal, encounter })),
    )
    .await?;
    Ok(if saved.is_some() { table.show(status(&table.latest()?)) } else { PUBLIC })
}

/// Opens a conflict, with the caller as its GM.
pub async fn open_conflict(table: &mut OpenTable<'_>, open: Command) -> Result<Reply> {
    require_the_table(table)?;
    table.known_debts = Some(table.debts());
    if !table.is_gm() && table.conflict().is_err() {
        take_the_table(table).await?;
    }
    load_settings(table, false).await?;
    table.record.state = table.run(open)?.state;
    forget_steps(table).await?;
    table.record.orders.keep_the_gms();
    table.record.offers.clear();
    fetch_orders(table).await?;
    let left_by_others = table
        .layers
        .left_by_others(&table.record.gms, settings::all(table.games, Some(table.rules()?.spec)));
    if table.campaign.is_none() {
        table.say(News::Gms(table.record.gms.clone(), left_by_others));
    }
    bring_the_scenes_cast(table).await.map(|()| PUBLIC)
}

pub async fn join(
    table: &mut OpenTable<'_>,
    character: Option<Typed>,
    team: Option<Typed>,
) -> Result<Reply> {
    table.conflict()?;
    let user = table.caller.user;
    let sheet = match &character {
        Some(typed) => own_character(table, typed).await?,
        None => usual_saved(table).await?.ok_or(Denial::NoCharacter)?,
    };
    let (team, by_gm) = (team.as_ref().map(Name::new).transpose()?, table.is_gm());
    let conflict = table.conflict()?;
    if let Some(copy) = conflict.playing(&sheet).filter(|&id| conflict.cast[id].is_a_copy()) {
        return bring_own(table, &[copy]).await.map(|()| PUBLIC);
    }
    let entrant =
        Entrant { team, ..Entrant::new(sheet, Some(user), Name::fixed(Entrant::PLAYERS)) };
    if by_gm || is_open_to(conflict, &entrant) {
        return table.play(Move::Admit(vec![entrant])).await;
    }
    table.known_debts = Some(table.debts());
    table.record.state = table.run(Command::AskToJoin(Box::new(entrant)))?.state;
    Ok(PUBLIC)
}

#[derive(Clone, Debug, Default)]
pub struct Addition {
    pub name: Typed,
    pub team: Option<Typed>,
    pub stats: Option<Typed>,
    pub count: Option<u32>,
    pub owner: Option<UserId>,
    pub is_an_object: bool,
    pub is_unseen: bool,
}

async fn add_to_conflict(table: &mut OpenTable<'_>, request: Addition) -> Result<Reply> {
    let Addition { name, team, stats, count, owner, is_an_object, is_unseen } = request;
    let system = table.conflict()?.game_id.clone();
    table.require_gm()?;
    let (user, count) = (table.caller.user, count.unwrap_or(1));
    let saved = match owner {
        Some(owner) => Some(owned_by(table, owner, &name).await?),
        None => saved_as(table, &name, stats.is_some()).await?,
    };
    let aside = match saved.is_none() && stats.is_none() {
        true => second_thought(table, &name).await?,
        false => None,
    };
    let mut sheet = match saved {
        Some(sheet) => sheet,
        None => Sheet::new(user, Name::new(&name)?, system, true),
    };
    let game = table.games.get(&sheet.system)?;
    stats.iter().try_for_each(|it| game.read_stats(it, &mut sheet.stats))?;
    if stats.is_some() || count > 1 {
        // A copy is a new creature, with none of the first one's wounds.
        sheet = Sheet {
            id: Identity::NEW,
            owner: user,
            npc: true,
            ..sheet.faring_as(&Sheet::default())
        };
    }
    if (is_an_object || is_unseen) && !sheet.npc {
        return Err(Denial::NotAnNpc(sheet.name));
    }
    let names = match count {
        1 => vec![sheet.name.clone()],
        _ => copy_names(table.conflict()?, &sheet.name, count as usize),
    };
    let player = (sheet.owner != user).then_some(sheet.owner);
    let is_a_copy = player.is_some() && !table.is_in_the_party(&sheet);
    let team = team.as_ref().map(Name::new).transpose()?;
    let entrant = |name| {
        let sheet = Sheet { name, ..sheet.clone() };
        let usual_team = Name::fixed(Entrant::OPPONENTS);
        Entrant {
            sheet,
            player,
            team: team.clone(),
            usual_team,
            is_a_copy,
            is_an_object,
            is_unseen,
        }
    };
    let entrants: Vec<Entrant> = names.into_iter().map(entrant).collect();
    table.play(Move::Admit(entrants)).await?;
    Ok(Reply::Public { aside })
}

/// Only a whole name means a saved character, since any other makes an NPC.
async fn saved_as(table: &mut OpenTable<'_>, name: &Typed, own: bool) -> Result<Option<Sheet>> {
    let mut near = candidates_for(table, name, Nearness::Own..=Nearness::Regular).await?;
    near.0.retain(|it| it.goes_by(name) && (!own || it.nearness == Nearness::Own));
    match near.0.is_empty() {
        true => Ok(None),
        false => sheet_of(table, near.one(name)?.known).await.map(Some),
    }
}

/// What a GM who has just made an NPC may have meant instead.
async fn second_thought(table: &mut OpenTable<'_>, name: &Typed) -> Result<Option<Post>> {
    let known = candidates_for(table, name, Nearness::Own..=Nearness::Stranger).await?.0;
    let near = known.iter().filter(|it| it.nearness < Nearness::Stranger);
    let meant = match closest(name.as_str(), near.map(|it| it.label.as_str())) {
        _ if known.iter().any(|it| it.goes_by(name)) => {
            "a player's character, `/gm undo` and give `owner` too".to_owned()
        }
        Some(slip) => {
            format!("the saved {}, `/gm undo` and give that whole name", Typed::from(slip))
        }
        None => return Ok(None),
    };
    Ok(Some(Post::plain(format!("{name} is a new NPC. If you meant {meant}."))))
}

/// The saved sheets of everyone in the latest conflict, as they now stand.
async fn saved_sheets(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let cast = table.record.state.latest()?.cast.present();
    let ids: Vec<_> =
        cast.filter_map(|(_, it)| Some((it.sheet.id.saved()?, it.is_a_copy()))).collect();
    let mut saved = Vec::new();
    for (id, is_a_copy) in ids {
        let sheet = table.tx.character(id).await?;
        saved.extend(sheet.filter(|sheet| !is_a_copy || table.may(Touch::Read, sheet)));
    }
    Ok(saved)
}

pub async fn begin_conflict(table: &mut OpenTable<'_>, opening: Opening) -> Result<Reply> {
    let saved = saved_sheets(table).await?;
    play_as_gm(table, Move::Begin(opening, saved)).await
}

pub async fn escalate_conflict(table: &mut OpenTable<'_>, how: Opening) -> Result<Reply> {
    let saved = saved_sheets(table).await?;
    table.require_gm()?;
    table.play(Command::Escalate(how, saved)).await
}

async fn remove_character(table: &mut OpenTable<'_>, character: &Typed) -> Result<Reply> {
    let (cast, by_gm) = (&table.conflict()?.cast, table.is_gm());
    let counted = cast
        .everyone_ever()
        .filter(|(_, it)| it.still_counts && by_gm && cast.find(character).is_err());
    if let Ok((id, _)) = pick("character", character, counted, |(_, it)| it.name().as_str()) {
        return table.play(Move::Remove(id, true)).await;
    }
    let id = table.named_actor(character).map_err(|denial| match denial {
        Denial::NotYours(name) => Denial::NotYoursToRemove(name),
        other => other,
    })?;
    table.play(Move::Remove(id, by_gm)).await
}

pub async fn map_command(table: &mut OpenTable<'_>, request: MapRequest) -> Result<Reply> {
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
            bring_own(table, &[id]).await?;
            table.play(Move::Place(id, at, size)).await
        }
    }
}
