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
                return Err(Denial::NoGmToHear);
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
    let Some(voice) = table.record.voice(piece).cloned() else { return Ok(None) };
    let is_in_the_conflict = table.conflict().is_ok_and(|it| it.cast.named(&voice).is_some());
    let is_a_member = members_here(table)?.iter().any(|it| same(it.name.as_str(), voice.as_str()));
    Ok(if is_in_the_conflict || is_a_member { None } else { Some(voice) })
}

fn is_a_group(table: &OpenTable, piece: &Typed) -> bool {
    match table.conflict() {
        Ok(conflict) => conflict.cast.is_a_group(piece.as_str()),
        Err(_) => table.campaign.is_some() && means_the_party(piece),
    }
}
