//! Bloom, under which a First Roll whose dice are close counts as Doubles.
//!
//! It travels among a roll's modifiers as Advantage, which this game has no other use for.

use crate::dice::Mods;
use crate::rules::model::character::{ActorId, Condition, Effect, EffectKind};
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::{Term, vocabulary};

vocabulary! {
    pub enum Bloom { Single = "Bloom", Double = "Double Bloom" }
}

impl Bloom {
    /// How far apart two dice can be and still count as Doubles.
    pub fn widest_gap(self) -> u32 {
        match self {
            Self::Single => 1,
            Self::Double => 2,
        }
    }

    pub fn mods(self) -> Mods {
        Mods::advantage(self.widest_gap().cast_signed())
    }

    /// What a roll's modifiers come to. Any two Blooms make Double Bloom.
    pub fn of(modifiers: &[Modifier]) -> Option<Self> {
        match Modifier::sum_of_mods(modifiers).advantage {
            ..=0 => None,
            1 => Some(Self::Single),
            2.. => Some(Self::Double),
        }
    }

    /// The Bloom that effects give on every roll.
    pub fn held_against_everyone(condition: &Condition) -> Vec<Modifier> {
        let mut modifiers = Vec::new();
        for effect in &condition.effects {
            if let EffectKind::Named(name) = &effect.kind {
                modifiers.extend(modifier_if_bloom(effect, name));
            }
        }
        modifiers
    }

    /// The Bloom that effects give against this enemy alone.
    pub fn held_against(condition: &Condition, enemy: ActorId) -> Vec<Modifier> {
        let mut modifiers = Vec::new();
        for effect in &condition.effects {
            if let EffectKind::Against { status: name, opponent, .. } = &effect.kind
                && *opponent == enemy
            {
                modifiers.extend(modifier_if_bloom(effect, name));
            }
        }
        modifiers
    }
}

fn modifier_if_bloom(effect: &Effect, name: &Term) -> Option<Modifier> {
    let bloom = name.read::<Bloom>()?;
    Some(Modifier::mods(effect.source.clone(), bloom.mods()))
}
