use std::collections::BTreeMap;

use super::{DiceError, Mods};

/// The chance of each total. The chances may add up to less than 1, for a part of a roll.
#[derive(Clone, Debug, Default)]
pub struct Spread(BTreeMap<i64, f64>);

/// Counts the steps of a calculation before they are taken, which halts one that is too large.
pub(super) struct Effort(usize);

impl Effort {
    pub fn new() -> Self {
        Self(1_000_000)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), DiceError> {
        self.0 = self.0.checked_sub(steps).ok_or(DiceError::TooInvolved)?;
        Ok(())
    }
}

impl Spread {
    /// A chain with no end is followed until it is this unlikely, which no digit shown can tell.
    pub const NEGLIGIBLE: f64 = 1e-13;

    pub fn certain(total: i64) -> Self {
        Self([(total, 1.0)].into())
    }

    /// Lowest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> {
        self.0.iter().map(|(total, chance)| (*total, *chance))
    }

    pub fn map(&self, change: impl Fn(i64) -> i64) -> Self {
        self.iter().map(|(total, chance)| (change(total), chance)).collect()
    }

    pub fn adjusted(&self, by: i64, mods: Mods) -> Self {
        self.map(|total| mods.adjust(total.saturating_add(by)))
    }

    pub fn mean(&self) -> f64 {
        self.iter().map(|(total, chance)| total as f64 * chance).sum()
    }

    /// Two independent totals, made into one.
    pub(super) fn combine(
        &self,
        other: &Self,
        effort: &mut Effort,
        operate: impl Fn(i64, i64) -> Result<i64, DiceError>,
    ) -> Result<Self, DiceError> {
        effort.spend(self.0.len() * other.0.len())?;
        let pairs = self.iter().flat_map(|left| other.iter().map(move |right| (left, right)));
        pairs.map(|((a, p), (b, q))| Ok((operate(a, b)?, p * q))).collect()
    }
}

impl Extend<(i64, f64)> for Spread {
    fn extend<I: IntoIterator<Item = (i64, f64)>>(&mut self, chances: I) {
        for (total, chance) in chances {
            *self.0.entry(total).or_default() += chance;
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
