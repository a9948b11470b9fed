//! The chance of each total, and the arithmetic of such chances.

use std::collections::BTreeMap;

use super::{DiceError, Mods};

/// The chance of each total. The chances may add up to less than 1, for a part of a roll.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    chances: BTreeMap<i64, f64>,
}

impl Spread {
    /// A chain with no end is followed until it is this unlikely, which no digit shown can tell.
    pub const NEGLIGIBLE: f64 = 1e-13;

    pub fn certain(total: i64) -> Self {
        Self { chances: BTreeMap::from([(total, 1.0)]) }
    }

    /// Each total with its chance, lowest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> {
        self.chances.iter().map(|(total, chance)| (*total, *chance))
    }

    /// Totals that become equal have their chances added up.
    pub fn map(&self, change: impl Fn(i64) -> i64) -> Self {
        self.iter().map(|(total, chance)| (change(total), chance)).collect()
    }

    /// With `addend` added to each total, and then the bonus or penalty of `mods`.
    pub fn adjusted(&self, addend: i64, mods: Mods) -> Self {
        self.map(|total| mods.adjust(total.saturating_add(addend)))
    }

    pub fn mean(&self) -> f64 {
        self.iter().map(|(total, chance)| total as f64 * chance).sum()
    }

    /// The spread of what `operate` makes of two independent totals.
    pub(super) fn combine(
        &self,
        other: &Self,
        effort: &mut Effort,
        operate: impl Fn(i64, i64) -> Result<i64, DiceError>,
    ) -> Result<Self, DiceError> {
        effort.spend(self.chances.len() * other.chances.len())?;

        let mut combined = Self::default();
        for (left, left_chance) in self.iter() {
            for (right, right_chance) in other.iter() {
                combined.add_chance(operate(left, right)?, left_chance * right_chance);
            }
        }
        Ok(combined)
    }

    pub(super) fn add_chance(&mut self, total: i64, chance: f64) {
        *self.chances.entry(total).or_default() += chance;
    }
}

impl Extend<(i64, f64)> for Spread {
    fn extend<I: IntoIterator<Item = (i64, f64)>>(&mut self, chances: I) {
        for (total, chance) in chances {
            self.add_chance(total, chance);
        }
    }
}

impl FromIterator<(i64, f64)> for Spread {
    fn from_iter<I: IntoIterator<Item = (i64, f64)>>(chances: I) -> Self {
        let mut spread = Self::default();
        spread.extend(chances);
        spread
    }
}

/// Counts the steps of a calculation before they are taken, which halts one that is too large.
pub(super) struct Effort {
    steps_left: usize,
}

impl Effort {
    const MOST_STEPS: usize = 1_000_000;

    pub fn new() -> Self {
        Self { steps_left: Self::MOST_STEPS }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), DiceError> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(DiceError::TooInvolved)?;
        Ok(())
    }
}
