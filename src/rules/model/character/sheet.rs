//! A character as they are kept between conflicts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Avatar, Effect, SavedRolls};
use crate::ids::{Identity, UserId};
use crate::rules::model::ability::Ability;
use crate::rules::model::fact::{Phrase, Result};
use crate::rules::model::spec::{GameId, Stats, Term, Vocabulary};
use crate::text::{Name, Typed, pick, same_name};

/// A character sheet. A conflict plays from a copy of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Sheet {
    pub id: Identity,
    pub owner: UserId,
    pub name: Name,
    /// The game that it is for.
    pub system: GameId,
    /// An NPC's sheet is kept from the players.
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

impl Sheet {
    /// The statistic for how many squares a side the character takes up on a map.
    pub const SIZE: Term = Term::fixed("Size");

    /// A player's sheet, which has been neither saved nor put in a conflict.
    pub fn blank(owner: UserId, name: Name, system: GameId) -> Self {
        Self { owner, name, system, id: Identity::NEW, ..Self::default() }
    }

    pub fn blank_npc(gm: UserId, name: Name, system: GameId) -> Self {
        Self { npc: true, ..Self::blank(gm, name, system) }
    }

    /// Whether both sheets are of one character. Those who have no identity yet, such as
    /// bystanders, are told apart by name.
    pub fn is_the_same_character(&self, other: &Self) -> bool {
        if self.id != other.id {
            return false;
        }
        self.id != Identity::NEW || same_name(self.name.as_str(), other.name.as_str())
    }

    pub fn size(&self) -> i32 {
        self.stats.get(&Self::SIZE).unwrap_or(1).max(1)
    }

    pub fn remove_roll(&mut self, name: &Typed) -> Result {
        let name =
            pick("saved roll of theirs", name, self.rolls.0.keys(), |name| name.as_str())?.clone();
        self.rolls.0.remove(&name);
        Ok(())
    }

    /// This sheet, with the harm and the effects that `other` has.
    pub fn with_harm_and_effects_of(self, other: &Self) -> Self {
        Self { harm: other.harm.clone(), effects: other.effects.clone(), ..self }
    }

    /// Whether the two differ in nothing but their pictures, saved rolls, harm and effects.
    pub fn plays_like(&self, other: &Self) -> bool {
        let mut other = other.clone().with_harm_and_effects_of(self);
        other.avatar = self.avatar.clone();
        other.rolls = self.rolls.clone();
        *self == other
    }

    /// Each track of harm, with its amount.
    pub fn unhealed(&self) -> Vec<Phrase> {
        self.harm
            .iter()
            .map(|(track, &amount)| Phrase::Labelled { name: track.into(), value: amount.into() })
            .collect()
    }
}

impl Weapon {
    /// Its first word that is in vocabulary `V`.
    pub fn word<V: Vocabulary>(&self) -> Option<V> {
        self.words.iter().find_map(Term::read)
    }
}
