//! `/conflict add`: the GM brings in saved characters, or NPCs that are made on the spot.

mod name_list;

use self::name_list::{CountedName, read_name_list};
use crate::ids::{Identity, UserId};
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::{give_entry, nearest_entry};
use crate::rules::model::character::{MOST_ACTORS, Sheet};
use crate::rules::model::fact::Refusal;
use crate::rules::model::state::Entrant;
use crate::rules::play::Move;
use crate::rules::play::cast::membership::copy_names;
use crate::table::error::Result;
use crate::table::input::candidates::Nearness;
use crate::table::input::lookup::{candidates_in_private, owned_by, sheet_of};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::text::{Name, Typed, closest};

/// The options of `/conflict add`.
#[derive(Clone, Debug, Default)]
pub struct AddRequest {
    /// One name, or a list of them.
    pub name: Typed,
    pub team: Option<Typed>,
    pub stats: Option<Typed>,
    pub count: Option<u32>,
    pub owner: Option<UserId>,
    pub is_an_object: bool,
    pub is_unseen: bool,
}

pub fn add_to_conflict(table: &mut OpenTable<'_>, addition: AddRequest) -> Result<Reply> {
    table.conflict()?;
    table.require_gm()?;

    let mut entrants = Vec::new();
    let mut aside = None;
    for CountedName { name, count } in names_to_add(table, &addition)? {
        let count = agreed_count(count, addition.count)?;
        if entrants.len() + count > MOST_ACTORS {
            return Err(Refusal::TooManyActors(MOST_ACTORS).into());
        }

        let saved = saved_sheet_meant(table, &name, &addition)?;
        if saved.is_none() && addition.stats.is_none() {
            aside = Post::joined(aside, warning_of_a_mistaken_name(table, &name)?);
        }
        let sheet = sheet_to_add(table, saved, &name, count, &addition)?;
        entrants.extend(entrants_from(table, sheet, count, &addition)?);
    }

    table.play(Move::Admit(entrants))?;
    Ok(Reply::Public { aside })
}

/// The name of a saved character, or of one of the game's entries, is never read as a list.
fn names_to_add(table: &mut OpenTable<'_>, addition: &AddRequest) -> Result<Vec<CountedName>> {
    let is_one_name = addition.owner.is_some()
        || table.rules()?.game.entry_called(addition.name.as_str()).is_some()
        || saved_by_whole_name(table, &addition.name, Nearness::Regular)?.is_some();
    if is_one_name {
        return Ok(vec![CountedName::uncounted(addition.name.clone())]);
    }
    read_name_list(&addition.name)
}

/// A count may be given beside a name, or in the option, or in both if they agree.
fn agreed_count(beside_the_name: Option<u32>, in_the_option: Option<u32>) -> Result<usize> {
    match (beside_the_name, in_the_option) {
        (Some(0), _) => Err(Denial::WhichCount.into()),
        (Some(count), Some(other)) if count != other => Err(Denial::WhichCount.into()),
        _ => Ok(beside_the_name.or(in_the_option).unwrap_or(1) as usize),
    }
}

fn saved_sheet_meant(
    table: &mut OpenTable<'_>,
    name: &Typed,
    addition: &AddRequest,
) -> Result<Option<Sheet>> {
    if let Some(owner) = addition.owner {
        return owned_by(table, owner, name).map(Some);
    }
    // With statistics, only one of the GM's own characters serves as the model.
    let furthest = if addition.stats.is_some() { Nearness::Own } else { Nearness::Regular };
    saved_by_whole_name(table, name, furthest)
}

/// Only a whole name means a saved character, since any other makes an NPC.
fn saved_by_whole_name(
    table: &mut OpenTable<'_>,
    name: &Typed,
    furthest: Nearness,
) -> Result<Option<Sheet>> {
    let mut candidates = candidates_in_private(table, name, Nearness::Own..=Nearness::Regular)?;
    candidates.0.retain(|candidate| candidate.goes_by(name) && candidate.nearness <= furthest);
    if candidates.0.is_empty() {
        return Ok(None);
    }
    sheet_of(table, candidates.one(name)?.character).map(Some)
}

/// Tells a GM who has just made an NPC whom they may have meant instead.
fn warning_of_a_mistaken_name(table: &mut OpenTable<'_>, name: &Typed) -> Result<Option<Post>> {
    let candidates = candidates_in_private(table, name, Nearness::Own..=Nearness::Visitor)?.0;
    if candidates.iter().any(|candidate| candidate.goes_by(name)) {
        return Ok(Some(Post::plain(markdown(ReplyText::NewNpcOrAPlayers(name.clone())))));
    }

    let game = table.rules()?.game;
    if game.entry_called(name.as_str()).is_some() {
        return Ok(None);
    }

    let addable = candidates.iter().filter(|candidate| candidate.nearness < Nearness::Visitor);
    let labels = addable.map(|candidate| candidate.label.as_str());
    let warning = if let Some(saved) = closest(name.as_str(), labels) {
        ReplyText::NewNpcOrATypo { name: name.clone(), saved: saved.into() }
    } else if let Some(entry) = nearest_entry(game, name) {
        ReplyText::NewNpcOrAnEntry { name: name.clone(), entry }
    } else {
        return Ok(None);
    };
    Ok(Some(Post::plain(markdown(warning))))
}

/// With no statistics, a name that is one of the game's entries gives that entry.
fn new_npc(table: &OpenTable, name: &Typed, addition: &AddRequest) -> Result<Sheet> {
    let game = table.rules()?.game;
    let blank = |name| Sheet::blank_npc(table.caller.user, name, game.spec().id.clone());
    let (None, Some(entry)) = (&addition.stats, game.entry_called(name.as_str())) else {
        return Ok(blank(Name::new(name)?));
    };
    let mut sheet = blank(Name::new(&entry.as_str().into())?);
    give_entry(game, &mut sheet, name)?;
    Ok(sheet)
}

fn sheet_to_add(
    table: &OpenTable,
    saved: Option<Sheet>,
    name: &Typed,
    count: usize,
    addition: &AddRequest,
) -> Result<Sheet> {
    let gm = table.caller.user;
    let mut sheet = match saved {
        Some(sheet) => sheet,
        None => new_npc(table, name, addition)?,
    };
    let game = table.games.get(&sheet.system)?;
    if let Some(stats) = &addition.stats {
        game.read_stats(stats, &mut sheet.stats)?;
    }

    if addition.stats.is_some() || count > 1 {
        // A copy is a new creature, with none of the first one's wounds.
        let unharmed = sheet.with_harm_and_effects_of(&Sheet::default());
        sheet = Sheet { id: Identity::NEW, owner: gm, npc: true, ..unharmed };
    }
    if (addition.is_an_object || addition.is_unseen) && !sheet.npc {
        return Err(Denial::NotAnNpc(sheet.name).into());
    }
    Ok(sheet)
}

/// Several of one sheet are told apart by number.
fn entrants_from(
    table: &OpenTable,
    sheet: Sheet,
    count: usize,
    addition: &AddRequest,
) -> Result<Vec<Entrant>> {
    let names = match count {
        1 => vec![sheet.name.clone()],
        _ => copy_names(table.conflict()?, &sheet.name, count),
    };
    let player = if sheet.owner == table.caller.user { None } else { Some(sheet.owner) };
    let is_a_copy = player.is_some() && !table.is_in_the_party(&sheet);
    let team = addition.team.as_ref().map(Name::new).transpose()?;

    let mut entrants = Vec::new();
    for name in names {
        entrants.push(Entrant {
            sheet: Sheet { name, ..sheet.clone() },
            player,
            team: team.clone(),
            usual_team: Name::fixed(Entrant::OPPONENTS),
            is_a_copy,
            is_an_object: addition.is_an_object,
            is_unseen: addition.is_unseen,
        });
    }
    Ok(entrants)
}
