//! Changing a saved sheet, which several tables may be using at once.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Sheet;
use super::condition::remove_one;
use crate::rules::model::spec::Term;

/// A change to a saved sheet, as the sheet before and after. Applying it touches only what
/// differs between the two, so other edits to the sheet survive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetEdit {
    pub from: Sheet,
    pub to: Sheet,
}

impl SheetEdit {
    pub fn apply(&self, sheet: &mut Sheet) {
        let Self { from, to } = self;
        patch(&mut sheet.name, &from.name, &to.name);
        patch(&mut sheet.avatar, &from.avatar, &to.avatar);
        patch_each(&mut sheet.stats.0, &from.stats.0, &to.stats.0);
        patch_each(&mut sheet.weapons, &from.weapons, &to.weapons);
        patch_each(&mut sheet.abilities, &from.abilities, &to.abilities);
        patch_each(&mut sheet.rolls.0, &from.rolls.0, &to.rolls.0);
        self.apply_to_effects(sheet);
        self.apply_to_harm(sheet);
    }

    fn apply_to_effects(&self, sheet: &mut Sheet) {
        let mut gained = self.to.effects.clone();
        for old_effect in &self.from.effects {
            let was_kept = remove_one(&mut gained, old_effect);
            if !was_kept {
                remove_one(&mut sheet.effects, old_effect);
            }
        }
        sheet.effects.extend(gained);
    }

    /// Another fight may have hurt the character meanwhile, so harm moves by the difference.
    fn apply_to_harm(&self, sheet: &mut Sheet) {
        let tracks: BTreeSet<_> = self.from.harm.keys().chain(self.to.harm.keys()).collect();
        for track in tracks {
            let difference = harm_on(&self.to, track) - harm_on(&self.from, track);
            let amount = harm_on(sheet, track).saturating_add(difference);
            sheet.harm.insert(track.clone(), amount);
        }
        sheet.harm.retain(|_, amount| *amount > 0);
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub fn moves_harm(&self) -> bool {
        self.from.harm != self.to.harm
    }

    /// Whether it lessens the harm on any track.
    pub fn heals(&self) -> bool {
        self.from
            .harm
            .iter()
            .any(|(track, before)| self.to.harm.get(track).is_none_or(|after| after < before))
    }

    /// Whether the sheet still has all that this would change, so that no later edit would be
    /// overwritten.
    pub fn fits(&self, sheet: &Sheet) -> bool {
        let mut there_and_back = sheet.clone();
        self.apply(&mut there_and_back);
        self.clone().reversed().apply(&mut there_and_back);

        // Effects come back in another order, so they are only counted.
        let has_as_many_effects = there_and_back.effects.len() == sheet.effects.len();
        there_and_back.effects = sheet.effects.clone();
        has_as_many_effects && there_and_back == *sheet
    }
}

fn harm_on(sheet: &Sheet, track: &Term) -> i32 {
    sheet.harm.get(track).copied().unwrap_or(0)
}

fn patch<T: Clone + PartialEq>(field: &mut T, from: &T, to: &T) {
    if from != to {
        *field = to.clone();
    }
}

fn patch_each<T: Clone + PartialEq>(
    items: &mut BTreeMap<Term, T>,
    from: &BTreeMap<Term, T>,
    to: &BTreeMap<Term, T>,
) {
    for name in from.keys() {
        if !to.contains_key(name) {
            items.remove(name);
        }
    }
    for (name, item) in to {
        if from.get(name) != Some(item) {
            items.insert(name.clone(), item.clone());
        }
    }
}
