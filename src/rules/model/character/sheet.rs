use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::{Identity, UserId};
use crate::rules::model::{
    Ability, Avatar, Effect, GameId, Phrase, Result, SavedRolls, Stats, Term, Vocabulary,
};
use crate::text::{Name, Typed, pick, same};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Sheet {
    pub id: Identity,
    pub owner: UserId,
    pub name: Name,
    pub system: GameId,
    pub npc: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub avatar: Option<Avatar>,
    pub stats: Stats,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub weapons: BTreeMap<Term, Weapon>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub abilities: BTreeMap<Term, Ability>,
    #[serde(default, skip_serializing_if = "SavedRolls::is_empty")]
    pub rolls: SavedRolls,
    /// The tracks that outlast a conflict, such as wounds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub harm: BTreeMap<Term, i32>,
    /// What the GM gave between fights. Each goes into a conflict, and stays until it ends there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
}

/// A weapon's numbers and words, which only its game can read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    pub stats: Stats,
    pub words: Vec<Term>,
}

impl Weapon {
    /// Its first word of that kind.
    pub fn word<V: Vocabulary>(&self) -> Option<V> {
        self.words.iter().find_map(Term::read)
    }
}

impl Sheet {
    /// How many squares a side the character takes up on a map.
    pub const SIZE: Term = Term::fixed("Size");

    pub fn new(owner: UserId, name: Name, system: GameId, npc: bool) -> Self {
        Self { id: Identity::NEW, owner, name, system, npc, ..Self::default() }
    }

    /// Those who are on no cast and no list, such as bystanders, have only their names.
    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
            && (self.id != Identity::NEW || same(self.name.as_str(), other.name.as_str()))
    }

    pub fn size(&self) -> i32 {
        self.stats.get(&Self::SIZE).unwrap_or(1).max(1)
    }

    pub fn remove_weapon(&mut self, name: &Typed) -> Result {
        take(&mut self.weapons, "weapon of theirs", name)
    }

    pub fn remove_ability(&mut self, name: &Typed) -> Result {
        take(&mut self.abilities, "ability of theirs", name)
    }

    pub fn remove_roll(&mut self, name: &Typed) -> Result {
        take(&mut self.rolls.0, "saved roll of theirs", name)
    }

    /// With the harm and the effects that `other` has.
    pub fn faring_as(self, other: &Self) -> Self {
        Self { harm: other.harm.clone(), effects: other.effects.clone(), ..self }
    }

    /// Whether the rules would find the two alike.
    pub fn plays_like(&self, other: &Self) -> bool {
        *self
            == Self {
                avatar: self.avatar.clone(),
                rolls: self.rolls.clone(),
                ..other.clone().faring_as(self)
            }
    }

    pub fn unhealed(&self) -> Vec<Phrase> {
        self.harm
            .iter()
            .map(|(track, amount)| Phrase::Labelled { name: track.into(), value: (*amount).into() })
            .collect()
    }
}

fn take<T>(items: &mut BTreeMap<Term, T>, what: &'static str, name: &Typed) -> Result {
    let name = pick(what, name, items.keys(), |name| name.as_str())?.clone();
    items.remove(&name);
    Ok(())
}
