//! The characters whom a name can reach: those at this table or in this campaign, and the caller's
//! own.
//!
//! A name never means a stranger's character, whom only the option `owner` reaches.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::candidates::{Candidates, FoundCharacter, NameCandidate, Nearness};
use crate::ids::{CharacterId, UserId};
use crate::report::messages::denial::Denial;
use crate::rules::model::character::Sheet;
use crate::store::ListedCharacter;
use crate::table::commands::characters::own_characters;
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::text::{Name, Typed, fold, list_items, pick};

/// The candidates for a name that the table will see.
pub fn candidates_for(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    furthest: Nearness,
) -> Result<Candidates> {
    let own = own_in_public(table, typed)?;
    candidates_within(table, typed, own, Nearness::InTheConflict..=furthest)
}

/// The candidates for a name that only the caller will see, or that must be given whole.
pub fn candidates_in_private(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    reach: RangeInclusive<Nearness>,
) -> Result<Candidates> {
    let own = own_characters(table)?;
    candidates_within(table, typed, own, reach)
}

fn candidates_within(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    own: Vec<ListedCharacter>,
    reach: RangeInclusive<Nearness>,
) -> Result<Candidates> {
    let mut in_reach = Vec::new();
    if reach.contains(&Nearness::InTheConflict) {
        in_reach.extend(candidates_in_the_conflict(table));
    }

    let saved = [
        (Nearness::Own, own),
        (Nearness::Member, members_here(table)?),
        (Nearness::Regular, regulars(table)?),
        (Nearness::Visitor, visitors(table)?),
    ];
    let mut seen = BTreeSet::new();
    for (nearness, characters) in saved {
        for ListedCharacter { id, name, owner, .. } in characters {
            if reach.contains(&nearness) && seen.insert(id) {
                in_reach.push(NameCandidate::new(FoundCharacter::Saved(id), nearness, name, owner));
            }
        }
    }
    Ok(Candidates::among(in_reach, typed))
}

fn candidates_in_the_conflict(table: &OpenTable) -> Vec<NameCandidate> {
    let Ok(conflict) = table.conflict() else { return Vec::new() };
    let mut candidates = Vec::new();
    for (id, actor) in conflict.cast.known_to_the_sender() {
        let name = if table.is_gm() { actor.true_name() } else { actor.name() };
        candidates.push(NameCandidate::new(
            FoundCharacter::Here(id),
            Nearness::InTheConflict,
            name.as_str().into(),
            actor.sheet.owner,
        ));
    }
    candidates
}

/// The player characters of the party and of the scene.
pub fn members_here(table: &mut OpenTable<'_>) -> Result<Vec<ListedCharacter>> {
    let mut ids = Vec::new();
    if let Some(campaign) = &table.campaign {
        ids.extend(campaign.party.iter().map(|member| member.who));
    }
    if let Ok(scene) = table.record.state.ongoing_scene() {
        ids.extend(scene.cast.iter().map(|player| player.who));
    }
    Ok(table.tx.characters_among(table.caller.server, &ids)?)
}

/// The player characters who belong at this table: its members, and its regulars.
pub fn regulars_here(table: &mut OpenTable<'_>) -> Result<Vec<ListedCharacter>> {
    Ok([members_here(table)?, regulars(table)?].concat())
}

/// The table's members, its regulars and its visitors.
pub fn players_here(table: &mut OpenTable<'_>) -> Result<Vec<ListedCharacter>> {
    Ok([regulars_here(table)?, visitors(table)?].concat())
}

fn regulars(table: &mut OpenTable<'_>) -> Result<Vec<ListedCharacter>> {
    let mut ids: Vec<CharacterId> =
        table.record.regulars.iter().map(|regular| regular.id).collect();
    if let Some(campaign) = &table.campaign {
        ids.retain(|id| !campaign.former.contains(id));
    }
    let mut regulars = table.tx.characters_among(table.caller.server, &ids)?;
    regulars.retain(|regular| is_welcome(table, regular));
    Ok(regulars)
}

fn visitors(table: &mut OpenTable<'_>) -> Result<Vec<ListedCharacter>> {
    if table.campaign.is_some() {
        return Ok(Vec::new());
    }
    let mut visitors =
        table.tx.characters_played_in([table.caller.channel, table.caller.root()])?;
    visitors.retain(|visitor| is_welcome(table, visitor));
    Ok(visitors)
}

/// A name that the GM has given a voice stays the GM's, whoever else takes it.
fn is_welcome(table: &OpenTable, character: &ListedCharacter) -> bool {
    !table.bars(character.owner) && table.record.voice(&character.name).is_none()
}

/// All of the caller's own characters, or another's player characters.
pub fn characters_of(table: &mut OpenTable<'_>, owner: UserId) -> Result<Vec<ListedCharacter>> {
    let mut characters = table.tx.characters_of(table.caller.server, owner)?;
    characters.retain(|listed| !listed.npc || owner == table.caller.user);
    Ok(characters)
}

/// The character of `owner`'s that a name means.
pub fn owned_by(table: &mut OpenTable<'_>, owner: UserId, name: &Typed) -> Result<Sheet> {
    let characters = characters_of(table, owner)?;
    let listed = pick("character of theirs", name, characters, |listed| listed.name.as_str())?;
    sheet_of(table, FoundCharacter::Saved(listed.id))
}

/// The one of the caller's own that a name means, where the table will see who that is.
pub fn own_to_play(table: &mut OpenTable<'_>, name: &Typed) -> Result<Sheet> {
    let characters = own_in_public(table, name)?;
    let listed = pick("character of yours", name, characters, |listed| listed.name.as_str())?;
    sheet_of(table, FoundCharacter::Saved(listed.id))
}

/// The caller's own characters, for a name that the table will see. An NPC whom the table has not
/// met must be named whole, so that the start of a name cannot give them away.
fn own_in_public(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Vec<ListedCharacter>> {
    let mut open_names = vec![typed.as_str()];
    open_names
        .extend(list_items(typed.as_str()).map(|piece| piece.trim_matches(['"', '“', '”', '@'])));
    open_names.extend(table.record.voices.iter().map(Name::as_str));
    if let Ok(conflict) = table.record.state.latest_conflict() {
        open_names.extend(conflict.cast.everyone_ever().map(|(_, actor)| actor.name().as_str()));
    }
    let open_names: BTreeSet<String> = open_names.into_iter().map(fold).collect();

    let mut own = own_characters(table)?;
    own.retain(|listed| !listed.npc || open_names.contains(&fold(listed.name.as_str())));
    Ok(own)
}

pub fn sheet_of(table: &mut OpenTable<'_>, character: FoundCharacter) -> Result<Sheet> {
    match character {
        FoundCharacter::Here(id) => Ok(table.conflict()?.cast[id].sheet.clone()),
        FoundCharacter::Saved(id) => table.tx.character(id)?.ok_or(Denial::NoCharacter.into()),
    }
}
