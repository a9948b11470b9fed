//! How a character is doing.
//!
//! Places, reloads and stances are part of a condition too. So all that a turn can do to someone
//! goes through the ledger, and can be corrected in one way.

use std::collections::BTreeMap;

use super::{ActorId, AffectedRolls, Change, Effect, EffectKind, Until};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::map::Place;
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::{Term, Vocabulary};
use crate::rules::model::{apply, stored};
use crate::text::same_name;

/// All that changes about a character in the course of a conflict.
#[apply(stored!)]
#[derive(Default)]
pub struct Condition {
    /// The numbers that rise and fall, such as Stamina or wounds.
    pub tracks: BTreeMap<Term, i32>,
    pub effects: Vec<Effect>,
    /// Where they stand on the map, if they are on one.
    pub place: Option<Place>,
    /// Without a map: how many range bands this character's own moves have put between them and
    /// each other character.
    pub gaps: BTreeMap<ActorId, i32>,
}

impl Condition {
    /// A track's value, or 0 if the character has no such track.
    pub fn track(&self, track: impl Vocabulary) -> i32 {
        self.tracks.get(&track.term()).copied().unwrap_or(0)
    }

    /// A track that they have, in any letter case, with its own spelling and its value.
    pub fn track_called(&self, name: &Term) -> Option<(&Term, i32)> {
        let mut tracks = self.tracks.iter();
        let (track, value) = tracks.find(|(track, _)| same_name(track.as_str(), name.as_str()))?;
        Some((track, *value))
    }

    /// Whether the character has this plain effect: one with no strength and no opponent.
    pub fn has_plain_status(&self, name: impl Vocabulary) -> bool {
        self.effects.iter().any(|effect| effect.kind == EffectKind::Named(name.term()))
    }

    /// Whether the character has an effect of that name, of any strength and against anyone.
    pub fn has_status(&self, name: &Term) -> bool {
        self.effects.iter().any(|effect| effect.kind.name() == Some(name))
    }

    /// Death is an effect in most games, and a track in one.
    pub fn is_dead(&self) -> bool {
        self.has_plain_status(SharedStatus::Dead) || self.track(SharedStatus::Dead) > 0
    }

    /// How far effects have raised or lowered a statistic.
    pub fn shift(&self, stat: &Term) -> i32 {
        let mut shift = 0;
        for effect in &self.effects {
            if let EffectKind::Stat(shifted, amount) = &effect.kind
                && same_name(shifted.as_str(), stat.as_str())
            {
                shift += amount;
            }
        }
        shift
    }

    /// What effects add to a roll of this kind, which has `own_modifiers` already.
    pub fn modifiers(
        &self,
        own_modifiers: &[Modifier],
        kind: AffectedRolls,
        is_the_next_action: bool,
    ) -> Vec<Modifier> {
        let mut modifiers = Vec::new();
        for effect in &self.effects {
            let (mods, applies) = match &effect.kind {
                EffectKind::Mods(mods, _) if effect.until == Until::NextAction => {
                    (mods, is_the_next_action)
                }
                EffectKind::Mods(mods, rolls) => (mods, rolls.covers(kind)),
                EffectKind::ModsWith(mods, stat) => (mods, adds_statistic(own_modifiers, stat)),
                _ => continue,
            };
            if applies {
                modifiers.push(Modifier::mods(effect.source.clone(), *mods));
            }
        }
        modifiers
    }

    /// Applies a change that means the same in every game. Tracks are for the game to move.
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Gain(effect) => self.effects.push(effect.clone()),
            Change::Lose(effect) => {
                remove_one(&mut self.effects, effect);
            }
            Change::Cure(name) => self.effects.retain(|effect| effect.kind.name() != Some(name)),
            Change::Place(place) => self.place = *place,
            Change::Gap(other, bands) => *self.gaps.entry(*other).or_default() += bands,
            _ => {}
        }
    }

    /// The changes that would take away each effect that `is_shed` picks.
    pub fn changes_to_lose_if(&self, is_shed: impl Fn(&EffectKind) -> bool) -> Vec<Change> {
        self.changes_to_lose(|effect| is_shed(&effect.kind))
    }

    /// The changes that would take away this plain effect.
    pub fn changes_to_lose_status(&self, name: impl Vocabulary) -> Vec<Change> {
        self.changes_to_lose(|effect| effect.kind == EffectKind::Named(name.term()))
    }

    /// The changes that would take away the effects that an action uses up.
    pub fn changes_to_spend(&self) -> Vec<Change> {
        self.changes_to_lose(|effect| effect.until == Until::NextAction)
    }

    fn changes_to_lose(&self, is_lost: impl Fn(&Effect) -> bool) -> Vec<Change> {
        self.effects.iter().filter(|effect| is_lost(effect)).cloned().map(Change::Lose).collect()
    }
}

/// Takes one copy of an effect out of a list, and says whether there was one.
pub(super) fn remove_one(effects: &mut Vec<Effect>, effect: &Effect) -> bool {
    let Some(index) = effects.iter().position(|other| other == effect) else { return false };
    effects.remove(index);
    true
}

fn adds_statistic(modifiers: &[Modifier], stat: &Term) -> bool {
    modifiers.iter().any(|modifier| {
        modifier.is_a_statistic() && same_name(modifier.source.as_str(), stat.as_str())
    })
}
