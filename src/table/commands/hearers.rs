//! Whom a whisper reaches. It cannot be called back, so a name that is in doubt means nobody.

use super::calls::parties_within;
use super::party::means_the_party;
use crate::table::input::finding::{Nearness, candidates_for, members_here};
use crate::table::prelude::*;
use crate::text::pieces;

/// What `to` takes for the GMs.
pub const GM: &str = "GM";

pub fn whispered_to(table: &mut OpenTable<'_>, to: &Typed) -> Result<Voice> {
    // While something is being played, nobody becomes a hearer by passing through the channel.
    let is_in_play = table.record.state.chapter().is_some();
    let furthest = if is_in_play { Nearness::Regular } else { Nearness::Visitor };
    let mut names = Vec::new();
    let mut hearers = Vec::new();
    for piece in names_in(table, to, furthest)? {
        if let Some(name) = name_for_the_gm(table, &piece)? {
            if table.record.gms.is_empty() {
                return Err(Denial::NoGmToHear.into());
            }
            add_once(&mut names, name);
            continue;
        }
        if !is_a_group(table, &piece) {
            // Elsewhere the start of a group's name would do.
            candidates_for(table, &piece, furthest)?.one(&piece)?;
        }
        for party in parties_within(table, &piece, furthest)? {
            add_once(&mut names, party.sheet.name);
            if let Some(player) = party.player {
                add_once(&mut hearers, player);
            }
        }
    }
    if names.is_empty() {
        return Err(Refusal::NobodyCalled.into());
    }
    Ok(Voice::Whispered(names, hearers))
}

/// A name may itself hold a comma or an "and".
fn names_in(table: &mut OpenTable<'_>, to: &Typed, furthest: Nearness) -> Result<Vec<Typed>> {
    let candidates = candidates_for(table, to, furthest)?;
    if table.record.voice(to).is_some() || candidates.0.iter().any(|it| it.goes_by(to)) {
        return Ok(vec![to.clone()]);
    }
    let mut names = Vec::new();
    for piece in pieces(to.as_str()).filter(|piece| !piece.is_empty()) {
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

/// For the GM themselves, or a voice of theirs.
fn name_for_the_gm(table: &mut OpenTable<'_>, piece: &Typed) -> Result<Option<Name>> {
    if [GM, "the GM", "DM"].iter().any(|word| same(word, piece.as_str())) {
        return Ok(Some(Name::fixed("the GM")));
    }
    let Some(name) = gms_character_called(table, piece) else { return Ok(None) };
    // Anyone can join under a name that they have seen, or take it by a rename.
    let is_called_so = |other: &Name| same(other.as_str(), name.as_str());
    let is_a_players_here =
        table.present().any(|(_, actor)| actor.seat() != Seat::Gm && is_called_so(actor.name()));
    let member =
        members_here(table)?.into_iter().find(|member| same(member.name.as_str(), piece.as_str()));
    if let Some(member) = member {
        return Err(Denial::HearerInDoubt {
            name,
            advice: Markdown(format!(", or “{} #{}” for the player's", member.name, member.id.0)),
        }
        .into());
    }
    if is_a_players_here {
        return Err(Denial::HearerInDoubt { name, advice: Markdown(String::new()) }.into());
    }
    Ok(Some(name))
}

/// A voice that the GM has used in this campaign or at this table, or an NPC of its last conflict.
fn gms_character_called(table: &OpenTable, typed: &Typed) -> Option<Name> {
    let mut names = Vec::from_iter(&table.record.voices);
    names.extend(table.campaign.iter().flat_map(|campaign| &campaign.voices));
    if let Ok(conflict) = table.record.state.latest() {
        let npcs = conflict
            .cast
            .everyone_ever()
            .filter(|(_, actor)| actor.sheet.npc && actor.seat() == Seat::Gm && !actor.lurks);
        names.extend(npcs.map(|(_, actor)| actor.name()));
    }
    names.into_iter().find(|name| same(name.as_str(), typed.as_str())).cloned()
}

fn is_a_group(table: &OpenTable, piece: &Typed) -> bool {
    match table.conflict() {
        Ok(conflict) => conflict.cast.is_a_group(piece.as_str()),
        Err(_) => table.campaign.is_some() && means_the_party(piece),
    }
}
