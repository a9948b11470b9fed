//! Which character a name means: one in the conflict, then one of the caller's own, then one who
//! has played at this table, and last any player character on the server.

use std::collections::{BTreeSet, HashMap};

use crate::table::commands::characters::own_characters;
use crate::table::prelude::*;
use crate::text::{Miss, pick_many, pieces};

/// Of the server's characters, for one name.
pub const MOST_FOUND: u32 = 25;
/// More than a list can name and still be accepted.
const MOST_SEARCHES: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Here(ActorId),
    Saved(CharacterId),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Nearness {
    InTheConflict,
    Own,
    Regular,
    Stranger,
}

pub struct Candidate {
    pub known: Known,
    pub nearness: Nearness,
    /// The name, or `Elf #3` where that alone would not tell them apart.
    pub label: Typed,
    /// Set where the label has a number.
    namesake_of: Option<UserId>,
}

impl Candidate {
    /// Whether this is their whole name, with their number or without.
    pub fn goes_by(&self, typed: &Typed) -> bool {
        let label = self.label.as_str();
        let name = label.rsplit_once(" #").filter(|_| self.namesake_of.is_some());
        same(label, typed.as_str()) || name.is_some_and(|(name, _)| same(name, typed.as_str()))
    }
}

/// Everyone whom some typed text could mean.
pub struct Candidates(pub Vec<Candidate>);

impl Candidates {
    /// Of characters with one name, only the nearest are meant, unless `typed` has another's number.
    fn among(all: Vec<(Nearness, Known, Typed, UserId)>, typed: &str) -> Self {
        let mut nearest: HashMap<String, (Nearness, usize)> = HashMap::new();
        for (nearness, _, name, _) in &all {
            let (least, count) = nearest.entry(fold(name.as_str())).or_insert((*nearness, 0));
            *count += usize::from(least == nearness);
        }
        let numbers = numbers_in(typed);
        let each = all.into_iter().filter_map(|(nearness, known, name, owner)| {
            let (least, count) = *nearest.get(&fold(name.as_str()))?;
            let Known::Saved(id) = known else {
                return Some(Candidate { known, nearness, label: name, namesake_of: None });
            };
            let numbered = Typed::from(format!("{} #{}", name.as_str(), id.0));
            let is_named = numbers.contains(&id) && fold(typed).contains(&fold(numbered.as_str()));
            let (label, namesake_of) = match (least == nearness, count) {
                (true, 1) if !is_named => (name, None),
                (false, _) if !is_named => return None,
                _ => (numbered, Some(owner)),
            };
            Some(Candidate { known, nearness, label, namesake_of })
        });
        let mut all: Vec<Candidate> = each.collect();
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

    pub fn one(&self, typed: &Typed) -> Result<&Candidate> {
        pick("character", typed, &self.0, |it| it.label.as_str()).map_err(|miss| self.explain(miss))
    }

    pub fn several(&self, typed: &Typed) -> Result<Vec<Known>> {
        let labels: Vec<_> = self.0.iter().map(|it| (it.known, it.label.as_str())).collect();
        pick_many("character", typed, &labels).map_err(|miss| self.explain(miss))
    }

    /// Namesakes are offered with their owners.
    fn explain(&self, miss: Miss) -> Denial {
        let owned = |label: &Typed| {
            let owner = self.0.iter().find(|it| it.label == *label)?.namesake_of?;
            Some(format!("“{label}” of {owner}"))
        };
        match miss.candidates().iter().map(owned).collect() {
            Some(namesakes) if miss.is_ambiguous() => Denial::Namesakes(namesakes),
            _ => miss.into(),
        }
    }
}

fn numbers_in(typed: &str) -> Vec<CharacterId> {
    let digits =
        typed.split('#').skip(1).filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next());
    digits.filter_map(|digits| digits.parse().ok()).map(CharacterId).collect()
}

/// The player characters who have played at this table, or are in its party.
pub fn regulars_here(table: &mut OpenTable<'_>) -> Result<Vec<Listed>> {
    let party = table.campaign.iter().flat_map(|it| &it.party).map(|it| it.who);
    let ids = Vec::from_iter(table.record.regulars.iter().map(|it| it.id).chain(party));
    let mut regulars = table.tx.characters_among(table.caller.server, &ids)?;
    regulars.retain(|listed| !table.bars(listed.owner));
    Ok(regulars)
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
    sheet_of(table, Known::Saved(id))
}

/// Whatever the `reach`, it has the caller's own, the regulars and anyone named by number.
pub fn candidates_for(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    reach: std::ops::RangeInclusive<Nearness>,
) -> Result<Candidates> {
    let cast = table.present();
    let here = cast.filter(|_| reach.contains(&Nearness::InTheConflict)).map(|(id, it)| {
        let name = if table.is_gm() { it.true_name() } else { it.name() };
        (Nearness::InTheConflict, Known::Here(id), name.as_str().into(), it.sheet.owner)
    });
    let mut all: Vec<(_, _, Typed, _)> = here.collect();
    let (own, regulars) = (own_characters(table)?, regulars_here(table)?);
    let mut strangers =
        table.tx.characters_among(table.caller.server, &numbers_in(typed.as_str()))?;
    if reach.contains(&Nearness::Stranger) {
        let saved = own.iter().chain(&regulars).map(|it| &it.name);
        let near = all.iter().map(|(_, _, name, _)| name).chain(saved);
        let near: Vec<String> = near.map(|name| fold(name.as_str())).collect();
        strangers.extend(find_strangers(table, typed, &near)?);
    }
    let mut seen = BTreeSet::new();
    for (nearness, saved) in
        [(Nearness::Own, own), (Nearness::Regular, regulars), (Nearness::Stranger, strangers)]
    {
        let new = saved.into_iter().filter(|it| seen.insert(it.id));
        all.extend(new.map(|it| (nearness, Known::Saved(it.id), it.name, it.owner)));
    }
    Ok(Candidates::among(all, typed.as_str()))
}

/// The start of a stranger's name counts only where it is the start of nobody's who is `near`.
fn find_strangers(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    near: &[String],
) -> Result<Vec<Listed>> {
    let (server, mut found) = (table.caller.server, Vec::new());
    let wanted: BTreeSet<String> =
        pieces(typed.as_str()).chain([typed.as_str()]).map(fold).collect();
    for piece in wanted.iter().take(MOST_SEARCHES).map(|it| it.trim_matches(['"', '@'])) {
        let mut fits = table.tx.characters_starting(server, piece, MOST_FOUND)?;
        if near.iter().any(|name| name.starts_with(piece)) {
            fits.retain(|it| fold(it.name.as_str()) == piece);
        } else if fits.is_empty() && wanted.len() == 1 {
            // For "Did you mean …?"
            let initial: String = piece.chars().take(1).collect();
            fits = table.tx.characters_starting(server, &initial, MOST_FOUND)?;
        }
        found.extend(fits);
    }
    Ok(found)
}

/// Anyone whom the caller may name.
pub fn anyone(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Candidates> {
    candidates_for(table, typed, Nearness::InTheConflict..=Nearness::Stranger)
}

pub fn sheet_of(table: &mut OpenTable<'_>, known: Known) -> Result<Sheet> {
    match known {
        Known::Here(id) => Ok(table.conflict()?.cast[id].sheet.clone()),
        Known::Saved(id) => table.tx.character(id)?.ok_or(Denial::NoCharacter),
    }
}
