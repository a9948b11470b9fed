//! Which character a name means: someone at this table or in this campaign, or one of the caller's
//! own. It never means a stranger's, whom only `owner` reaches.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use crate::table::commands::characters::own_characters;
use crate::table::prelude::*;
use crate::text::{Miss, pick_many, pieces};

pub use self::FoundCharacter as Known;

#[derive(Clone, Copy, PartialEq)]
pub enum FoundCharacter {
    Here(ActorId),
    Saved(CharacterId),
}

/// Of those who share a name, the nearest is meant.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Nearness {
    InTheConflict,
    Own,
    /// In the party, or in the scene.
    Member,
    /// Their player has brought them into a conflict here, or answered a call with them.
    Regular,
    /// Outside a campaign: whoever has only been made, or has spoken or rolled, in this channel.
    Visitor,
}

pub struct NameCandidate {
    pub known: FoundCharacter,
    pub nearness: Nearness,
    /// The name, or `Elf #3` where that alone would not tell them apart.
    pub label: Typed,
    /// Set where the label has a number.
    namesake_of: Option<UserId>,
}

impl NameCandidate {
    /// Whether this is their whole name, with their number or without.
    pub fn goes_by(&self, typed: &Typed) -> bool {
        let label = self.label.as_str();
        let name = label.rsplit_once(" #").filter(|_| self.namesake_of.is_some());
        same(label, typed.as_str()) || name.is_some_and(|(name, _)| same(name, typed.as_str()))
    }
}

/// Everyone whom some typed text could mean.
pub struct Candidates(pub Vec<NameCandidate>);

impl Candidates {
    /// Of characters with one name, only the nearest are meant, unless `typed` has another's number.
    fn among(all: Vec<(Nearness, FoundCharacter, Typed, UserId)>, typed: &str) -> Self {
        let mut nearest: HashMap<String, (Nearness, usize)> = HashMap::new();
        for (nearness, _, name, _) in &all {
            let (least, count) = nearest.entry(fold(name.as_str())).or_insert((*nearness, 0));
            *count += usize::from(least == nearness);
        }
        let numbers = numbers_in(typed);
        let each = all.into_iter().filter_map(|(nearness, known, name, owner)| {
            let (least, count) = *nearest.get(&fold(name.as_str()))?;
            let FoundCharacter::Saved(id) = known else {
                return Some(NameCandidate { known, nearness, label: name, namesake_of: None });
            };
            let numbered = Typed::from(format!("{} #{}", name.as_str(), id.0));
            let is_named = numbers.contains(&id) && fold(typed).contains(&fold(numbered.as_str()));
            let (label, namesake_of) = match (least == nearness, count) {
                (true, 1) if !is_named => (name, None),
                (false, _) if !is_named => return None,
                _ => (numbered, Some(owner)),
            };
            Some(NameCandidate { known, nearness, label, namesake_of })
        });
        let mut all: Vec<NameCandidate> = each.collect();
        // Nobody takes another's number by putting it in a name.
        let numbered = all.iter().filter(|it| it.namesake_of.is_some());
        let numbered: BTreeSet<String> = numbered.map(|it| fold(it.label.as_str())).collect();
        all.retain(|it| {
            it.namesake_of.is_some()
                || it.nearness == Nearness::InTheConflict
                || !numbered.contains(&fold(it.label.as_str()))
        });
        Self(all)
    }

    pub fn one(&self, typed: &Typed) -> Result<&NameCandidate> {
        pick("character", typed, &self.0, |it| it.label.as_str()).map_err(|miss| self.explain(miss))
    }

    pub fn several(&self, typed: &Typed) -> Result<Vec<FoundCharacter>> {
        let labels: Vec<_> = self.0.iter().map(|it| (it.known, it.label.as_str())).collect();
        pick_many("character", typed, &labels).map_err(|miss| self.explain(miss))
    }

    /// Namesakes are offered with their owners.
    fn explain(&self, miss: Miss) -> TableError {
        let owned = |label: &Typed| {
            let owner = self.0.iter().find(|it| it.label == *label)?.namesake_of?;
            Some(Markdown(format!("“{label}” of {owner}")))
        };
        match miss.candidates().iter().map(owned).collect() {
            Some(namesakes) if miss.is_ambiguous() => Denial::Namesakes(namesakes).into(),
            _ => miss.into(),
        }
    }
}

fn numbers_in(typed: &str) -> Vec<CharacterId> {
    let digits =
        typed.split('#').skip(1).filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next());
    digits.filter_map(|digits| digits.parse().ok()).map(CharacterId).collect()
}

/// The player characters of the party and of the scene.
pub fn members_here(table: &mut OpenTable<'_>) -> Result<Vec<Listed>> {
    let party = table.campaign.iter().flat_map(|campaign| &campaign.party);
    let cast = table.record.state.scene().into_iter().flat_map(|scene| &scene.cast);
    let ids = Vec::from_iter(party.map(|member| member.who).chain(cast.map(|player| player.who)));
    Ok(table.tx.characters_among(table.caller.server, &ids)?)
}

fn regulars(table: &mut OpenTable<'_>) -> Result<Vec<Listed>> {
    let mut ids = Vec::from_iter(table.record.regulars.iter().map(|regular| regular.id));
    if let Some(campaign) = &table.campaign {
        ids.retain(|id| !campaign.former.contains(id));
    }
    let regulars = table.tx.characters_among(table.caller.server, &ids)?;
    Ok(without_the_unwelcome(table, regulars))
}

fn visitors(table: &mut OpenTable<'_>) -> Result<Vec<Listed>> {
    if table.campaign.is_some() {
        return Ok(Vec::new());
    }
    let visitors = table.tx.characters_played_in([table.caller.channel, table.caller.root()])?;
    Ok(without_the_unwelcome(table, visitors))
}

/// A name that the GM has given a voice stays the GM's, whoever else takes it.
fn without_the_unwelcome(table: &OpenTable, mut characters: Vec<Listed>) -> Vec<Listed> {
    characters.retain(|it| !table.bars(it.owner) && table.record.voice(&it.name).is_none());
    characters
}

/// The player characters who belong at this table: its members, and its regulars.
pub fn regulars_here(table: &mut OpenTable<'_>) -> Result<Vec<Listed>> {
    Ok([members_here(table)?, regulars(table)?].concat())
}

/// The same, and its visitors.
pub fn players_here(table: &mut OpenTable<'_>) -> Result<Vec<Listed>> {
    Ok([regulars_here(table)?, visitors(table)?].concat())
}

/// All of the caller's own, or another's player characters.
pub fn characters_of(table: &mut OpenTable<'_>, owner: UserId) -> Result<Vec<Listed>> {
    let mut theirs = table.tx.characters_of(table.caller.server, owner)?;
    theirs.retain(|listed| !listed.npc || owner == table.caller.user);
    Ok(theirs)
}

/// The character of `owner`'s that a name means.
pub fn owned_by(table: &mut OpenTable<'_>, owner: UserId, typed: &Typed) -> Result<Sheet> {
    let theirs = characters_of(table, owner)?;
    let id = pick("character of theirs", typed, theirs, |it| it.name.as_str())?.id;
    sheet_of(table, FoundCharacter::Saved(id))
}

/// The caller's own characters, for a name that the table will see. The start of a name is not
/// enough to give away an NPC whom the table has not met.
fn own_in_public(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Vec<Listed>> {
    let mut own = own_characters(table)?;
    let unquoted = pieces(typed.as_str()).map(|piece| piece.trim_matches(['"', '“', '”', '@']));
    let mut known = BTreeSet::from_iter(unquoted.chain([typed.as_str()]).map(fold));
    known.extend(table.record.voices.iter().map(|voice| fold(voice.as_str())));
    if let Ok(conflict) = table.record.state.latest() {
        known.extend(conflict.cast.everyone_ever().map(|(_, actor)| fold(actor.name().as_str())));
    }
    own.retain(|listed| !listed.npc || known.contains(&fold(listed.name.as_str())));
    Ok(own)
}

/// The one of the caller's own that a name means, where the table will see who that is.
pub fn own_to_play(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    let own = own_in_public(table, typed)?;
    let id = pick("character of yours", typed, own, |it| it.name.as_str())?.id;
    sheet_of(table, FoundCharacter::Saved(id))
}

/// For a name that the table will see.
pub fn candidates_for(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    furthest: Nearness,
) -> Result<Candidates> {
    let own = own_in_public(table, typed)?;
    gather(table, typed, own, Nearness::InTheConflict..=furthest)
}

/// For a name that only the caller will see, or that must be given whole.
pub fn candidates_in_private(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    reach: RangeInclusive<Nearness>,
) -> Result<Candidates> {
    let own = own_characters(table)?;
    gather(table, typed, own, reach)
}

fn gather(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    own: Vec<Listed>,
    reach: RangeInclusive<Nearness>,
) -> Result<Candidates> {
    let mut all = Vec::new();
    if reach.contains(&Nearness::InTheConflict) {
        for (id, actor) in
            table.conflict().into_iter().flat_map(|conflict| conflict.cast.in_sight())
        {
            let name = if table.is_gm() { actor.true_name() } else { actor.name() };
            let name = Typed::from(name.as_str());
            all.push((Nearness::InTheConflict, FoundCharacter::Here(id), name, actor.sheet.owner));
        }
    }
    let saved = [
        (Nearness::Own, own),
        (Nearness::Member, members_here(table)?),
        (Nearness::Regular, regulars(table)?),
        (Nearness::Visitor, visitors(table)?),
    ];
    let mut seen = BTreeSet::new();
    for (nearness, characters) in saved {
        for Listed { id, name, owner, .. } in characters {
            if reach.contains(&nearness) && seen.insert(id) {
                all.push((nearness, FoundCharacter::Saved(id), name, owner));
            }
        }
    }
    Ok(Candidates::among(all, typed.as_str()))
}

pub fn sheet_of(table: &mut OpenTable<'_>, known: FoundCharacter) -> Result<Sheet> {
    match known {
        FoundCharacter::Here(id) => Ok(table.conflict()?.cast[id].sheet.clone()),
        FoundCharacter::Saved(id) => table.tx.character(id)?.ok_or(Denial::NoCharacter.into()),
    }
}
