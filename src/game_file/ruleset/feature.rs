//! A named bundle of rules that a character can have.
//!
//! An entry is one that a sheet takes: a class, a monster, a spell. An effect is one that a
//! character bears for a time. What the file says at its top is one that everyone has.

use std::collections::BTreeMap;

use super::{ActionRule, ChoiceRule, Consequence, WrittenRequirement};
use crate::dice::Mods;
use crate::rules::model::character::Weapon;
use crate::rules::model::formula::Formula;
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold};

#[derive(Default)]
pub struct Feature {
    pub name: Term,
    pub line: usize,
    pub about: Option<Typed>,
    pub kind: FeatureKind,
    /// The others that come with it.
    pub has: Vec<Inclusion>,

    // Numbers.
    pub sets: BTreeMap<Term, ByRank>,
    pub adds: BTreeMap<Term, ByRank>,
    /// On its holder's rolls.
    pub mods: Vec<ModsRule>,
    /// On the attacks at its holder.
    pub mods_against: Vec<ModsRule>,
    /// On the damage that its holder deals.
    pub extra_damage: Vec<ModsRule>,

    // Damage, by kind.
    pub resistances: BTreeMap<Term, i32>,
    pub weaknesses: BTreeMap<Term, i32>,
    /// Kinds of damage, and effects.
    pub immunities: Vec<Term>,

    // What its holder can do.
    pub weapons: Vec<(Term, Weapon)>,
    /// With its triggers.
    pub actions: Vec<ActionRule>,
    pub defences: Vec<ActionRule>,
    pub choices: Vec<ChoiceRule>,
    pub skips_the_turn: bool,
    pub each_turn: Vec<Consequence>,
}

#[derive(Clone, Default)]
pub enum FeatureKind {
    #[default]
    Common,
    Entry {
        /// The highest at which a sheet can take it.
        ranks: i32,
        /// What sort of thing it is, such as a monster.
        group: Option<Typed>,
    },
    Effect {
        /// It has a number, and ends when that is 0.
        is_valued: bool,
        /// It ends once its mods have gone into a roll.
        is_for_one_roll: bool,
        /// It stays on a sheet after the conflict.
        is_lasting: bool,
    },
}

pub struct Inclusion {
    pub name: Term,
    pub from_rank: i32,
}

/// A formula for each rank, of which the last does for all that are higher.
pub struct ByRank(pub Vec<Formula>);

/// `if roll is attack: +1d4`
pub struct ModsRule {
    /// What a roll calls it, in place of whatever it comes from.
    pub name: Option<Term>,
    pub when: Option<WrittenRequirement>,
    pub amount: ModsAmount,
}

pub enum ModsAmount {
    Fixed(Mods),
    /// A bonus, or some dice.
    Formula(Formula),
}

impl Feature {
    pub fn is_an_effect(&self) -> bool {
        matches!(self.kind, FeatureKind::Effect { .. })
    }

    pub fn is_valued(&self) -> bool {
        matches!(self.kind, FeatureKind::Effect { is_valued: true, .. })
    }

    /// Its actions, its triggers and its defences.
    pub fn deeds(&self) -> impl Iterator<Item = &ActionRule> {
        self.actions.iter().chain(&self.defences)
    }

    /// Every change that anything of its can make.
    pub fn consequences(&self) -> impl Iterator<Item = &Consequence> {
        let of_choices = self.choices.iter().flat_map(|choice| &choice.then);
        self.deeds().flat_map(ActionRule::consequences).chain(of_choices).chain(&self.each_turn)
    }

    pub fn count_formulas(&self) -> usize {
        let numbers: usize =
            self.sets.values().chain(self.adds.values()).map(|by_rank| by_rank.0.len()).sum();
        let in_deeds: usize = self.deeds().map(ActionRule::count_formulas).sum();
        let in_changes: usize = self.consequences().map(Consequence::count_formulas).sum();
        numbers + in_deeds + in_changes + self.choices.len()
    }
}

impl ByRank {
    pub fn at(&self, rank: i32) -> Option<&Formula> {
        let index = usize::try_from(rank - 1).unwrap_or(0);
        self.0.get(index).or(self.0.last())
    }
}

/// The entries and the effects. There may be thousands, so none is found by a search.
#[derive(Default)]
pub struct Catalogue {
    /// In the order of the file.
    features: Vec<Feature>,
    place_by_name: BTreeMap<Term, usize>,
    place_by_folded_name: BTreeMap<String, usize>,
}

impl Catalogue {
    /// In place of any that has its name.
    pub fn put(&mut self, feature: Feature) {
        if let Some(&place) = self.place_by_name.get(&feature.name) {
            self.features[place] = feature;
            return;
        }
        self.place_by_name.insert(feature.name.clone(), self.features.len());
        self.place_by_folded_name.insert(fold(feature.name.as_str()), self.features.len());
        self.features.push(feature);
    }

    pub fn get(&self, name: &Term) -> Option<&Feature> {
        Some(&self.features[*self.place_by_name.get(name)?])
    }

    /// By its name in any letter case.
    pub fn find(&self, written: &str) -> Option<&Feature> {
        Some(&self.features[*self.place_by_folded_name.get(&fold(written))?])
    }

    pub fn all(&self) -> impl Iterator<Item = &Feature> + Clone {
        self.features.iter()
    }

    pub fn effects(&self) -> impl Iterator<Item = &Feature> + Clone {
        self.all().filter(|feature| feature.is_an_effect())
    }

    pub fn entries(&self) -> impl Iterator<Item = &Feature> + Clone {
        self.all().filter(|feature| !feature.is_an_effect())
    }
}
