//! Whom a whisper reaches. It cannot be called back, so a name that is in doubt means nobody.

use super::calls::parties_within;
use super::party::means_the_party;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::MOST_ACTORS;
use crate::rules::model::fact::{Refusal, Voice};
use crate::rules::model::state::Seat;
use crate::table::error::Result;
use crate::table::input::candidates::Nearness;
use crate::table::input::lookup::{candidates_for, members_here};
use crate::table::open::OpenTable;
use crate::text::{Name, Typed, list_items, same_name};

/// What `to` takes for the GMs.
pub const GM: &str = "GM";

pub fn whispered_to(table: &mut OpenTable<'_>, to: &Typed) -> Result<Voice> {
    // While something is being played, nobody becomes a hearer by passing through the channel.
    let is_in_play = table.record.state.chapter().is_some();
    let furthest = if is_in_play { Nearness::Regular } else { Nearness::Visitor };

    let mut names = Vec::new();
    let mut hearers = Vec::new();
    for typed in names_in(table, to, furthest)? {
        if let Some(name) = name_for_the_gm(table, &typed)? {
            if table.record.gms.is_empty() {
                return Err(Denial::NoGmToHear.into());
            }
            add_once(&mut names, name);
            continue;
        }
        // Other commands take the start of a group's name. A whisper needs all of it.
        if !is_a_group(table, &typed) {
            candidates_for(table, &typed, furthest)?.one(&typed)?;
        }
        for party in parties_within(table, &typed, furthest)? {
            add_once(&mut names, party.sheet.name);
            if let Some(player) = party.player {
                add_once(&mut hearers, player);
            }
        }
    }

    if names.is_empty() {
        return Err(Refusal::NobodyCalled.into());
    }
    Ok(Voice::Whispered { names, hearers })
}

/// Splits a list, unless all of it is one name that holds a comma or an "and".
fn names_in(table: &mut OpenTable<'_>, list: &Typed, furthest: Nearness) -> Result<Vec<Typed>> {
    let candidates = candidates_for(table, list, furthest)?;
    let is_one_name = table.record.voice(list).is_some()
        || candidates.0.iter().any(|candidate| candidate.goes_by(list));
    if is_one_name {
        return Ok(vec![list.clone()]);
    }

    let mut names = Vec::new();
    for piece in list_items(list.as_str()).filter(|piece| !piece.is_empty()) {
        add_once(&mut names, Typed::from(piece));
    }
    if names.len() > MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS).into());
    }
    Ok(names)
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// The name to show, if `typed` means the GM themselves or a character of theirs.
fn name_for_the_gm(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Option<Name>> {
    if [GM, "the GM", "DM"].iter().any(|word| same_name(word, typed.as_str())) {
        return Ok(Some(Name::fixed("the GM")));
    }
    let Some(name) = gms_character_called(table, typed) else { return Ok(None) };

    // Anyone can join under a name that they have seen, or take it by a rename.
    let members = members_here(table)?;
    if let Some(member) =
        members.iter().find(|member| same_name(member.name.as_str(), typed.as_str()))
    {
        let number = member.id.0.cast_signed();
        let advice = ReplyText::OrWhisperByNumber { name: member.name.clone(), number }.into();
        return Err(Denial::HearerInDoubt { name, advice }.into());
    }
    let is_a_players_in_the_conflict = table.present().any(|(_id, actor)| {
        actor.seat() != Seat::Gm && same_name(actor.name().as_str(), name.as_str())
    });
    if is_a_players_in_the_conflict {
        return Err(Denial::HearerInDoubt { name, advice: Markdown(String::new()) }.into());
    }
    Ok(Some(name))
}

/// A voice that the GM has used in this campaign or at this table, or an NPC of its last conflict.
fn gms_character_called(table: &OpenTable, typed: &Typed) -> Option<Name> {
    let mut names: Vec<&Name> = table.record.voices.iter().collect();
    if let Some(campaign) = &table.campaign {
        names.extend(&campaign.voices);
    }
    if let Ok(conflict) = table.record.state.latest_conflict() {
        for (_id, actor) in conflict.cast.everyone_ever() {
            if actor.sheet.npc && actor.seat() == Seat::Gm && !actor.lurks {
                names.push(actor.name());
            }
        }
    }
    names.into_iter().find(|name| same_name(name.as_str(), typed.as_str())).cloned()
}

fn is_a_group(table: &OpenTable, typed: &Typed) -> bool {
    match table.conflict() {
        Ok(conflict) => conflict.cast.is_a_group(typed.as_str()),
        Err(_) => table.campaign.is_some() && means_the_party(typed),
    }
}
