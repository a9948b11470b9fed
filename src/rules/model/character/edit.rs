use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::rules::model::{Sheet, Term};

/// A change to a saved sheet. It touches only what differs, so other edits to the sheet survive it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub from: Sheet,
    pub to: Sheet,
}

impl Edit {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub fn moves_harm(&self) -> bool {
        self.from.harm != self.to.harm
    }

    pub fn heals(&self) -> bool {
        self.from
            .harm
            .iter()
            .any(|(track, was)| self.to.harm.get(track).is_none_or(|now| now < was))
    }

    /// Whether the sheet still has all that this would change, so that nothing later is overwritten.
    pub fn fits(&self, sheet: &Sheet) -> bool {
        let mut there_and_back = sheet.clone();
        self.apply(&mut there_and_back);
        self.clone().reversed().apply(&mut there_and_back);
        // Effects come back in another order.
        let effects = std::mem::replace(&mut there_and_back.effects, sheet.effects.clone());
        there_and_back == *sheet && effects.len() == sheet.effects.len()
    }

    pub fn apply(&self, sheet: &mut Sheet) {
        let Self { from, to } = self;
        patch(&mut sheet.name, &from.name, &to.name);
        patch(&mut sheet.avatar, &from.avatar, &to.avatar);
        patch_each(&mut sheet.stats.0, &from.stats.0, &to.stats.0);
        patch_each(&mut sheet.weapons, &from.weapons, &to.weapons);
        patch_each(&mut sheet.abilities, &from.abilities, &to.abilities);
        patch_each(&mut sheet.rolls.0, &from.rolls.0, &to.rolls.0);
        let mut gained = to.effects.clone();
        for old in &from.effects {
            let list = if gained.contains(old) { &mut gained } else { &mut sheet.effects };
            list.iter().position(|it| it == old).map(|at| list.remove(at));
        }
        sheet.effects.append(&mut gained);
        // Another fight may have hurt them meanwhile, so harm moves by the difference.
        for track in BTreeSet::from_iter(from.harm.keys().chain(to.harm.keys())) {
            let [was, now, saved] = [from, to, sheet].map(|it| *it.harm.get(track).unwrap_or(&0));
            sheet.harm.insert(track.clone(), saved.saturating_add(now - was));
        }
        sheet.harm.retain(|_, amount| *amount > 0);
    }
}

type ByName<T> = BTreeMap<Term, T>;

fn patch<T: Clone + PartialEq>(field: &mut T, from: &T, to: &T) {
    if from != to {
        *field = to.clone();
    }
}

fn patch_each<T: Clone + PartialEq>(map: &mut ByName<T>, from: &ByName<T>, to: &ByName<T>) {
    map.retain(|key, _| to.contains_key(key) || !from.contains_key(key));
    let changed = to.iter().filter(|(key, value)| from.get(key) != Some(value));
    map.extend(changed.map(|(key, value)| (key.clone(), value.clone())));
}
