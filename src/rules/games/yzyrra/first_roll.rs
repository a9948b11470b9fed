//! Throws a strain's dice: the First Roll of 2d10, and a further pair for as long as they are
//! Doubles.
//!
//! Only the First Roll can be a critical, so a [`Throw`] keeps its sum as `natural`.

use super::SPEC;
use super::bloom::Bloom;
use super::said::Said;
use crate::rules::game::prelude::*;

pub const SIDES: u32 = 10;
/// The least First Roll that is a critical, except where a weapon has its own.
pub const MINIMUM_CRITICAL: u32 = 18;
/// The First Roll of 1 & 1.
pub const CRITICAL_FAILURE: u32 = 2;
/// Loaded dice could match for ever. Fair ones get this far once in 10³¹ chains.
const MOST_PAIRS: usize = 30;

/// The faces of 2d10.
#[derive(Clone, Copy)]
pub struct DicePair {
    pub first: u32,
    pub second: u32,
}

impl DicePair {
    fn roll(dice: &mut dyn Dice) -> Self {
        Self { first: dice.roll(SIDES), second: dice.roll(SIDES) }
    }

    pub fn sum(self) -> u32 {
        self.first + self.second
    }

    /// The matched value, which is the higher die, if they count as Doubles. A 1 never does.
    pub fn matched_value(self, bloom: Option<Bloom>) -> Option<u32> {
        let lower = self.first.min(self.second);
        let higher = self.first.max(self.second);
        let widest_gap = bloom.map_or(0, Bloom::widest_gap);
        if lower > 1 && higher - lower <= widest_gap { Some(higher) } else { None }
    }

    pub fn is_doubles(self, bloom: Option<Bloom>) -> bool {
        self.matched_value(bloom).is_some()
    }

    fn told(self, bloom: Option<Bloom>) -> Said {
        let Self { first, second } = self;
        let is_doubles = self.is_doubles(bloom);
        let is_thanks_to_bloom = is_doubles && first != second;
        let bloom = if is_thanks_to_bloom { bloom.map(Bloom::term) } else { None };
        Said::Link { first, second, is_doubles, bloom }
    }
}

pub fn throw(modifiers: &[Modifier], dice: &mut dyn Dice) -> Throw {
    let bloom = Bloom::of(modifiers);
    let first_roll = DicePair::roll(dice);
    let mut pairs_told = vec![first_roll.told(bloom)];
    let mut sum = first_roll.sum();

    // Bloom is for the First Roll only.
    let mut goes_on = first_roll.is_doubles(bloom);
    while goes_on && pairs_told.len() < MOST_PAIRS {
        let pair = DicePair::roll(dice);
        pairs_told.push(pair.told(None));
        sum += pair.sum();
        goes_on = pair.is_doubles(None);
    }

    let end = if goes_on { Said::Endless(MOST_PAIRS).into() } else { Value::default() };
    let chain = Said::Chain { links: pairs_told.into(), end };
    Throw {
        natural: Some(first_roll.sum()),
        sources: SPEC.spell_sources(modifiers),
        ..Throw::add_up(chain, sum.into(), modifiers)
    }
}

pub fn is_a_critical_failure(throw: &Throw) -> bool {
    throw.natural == Some(CRITICAL_FAILURE)
}

/// 1 at the minimum critical, and one more for each point above it. `None` for no critical.
pub fn critical_tier(throw: &Throw, minimum_critical: u32) -> Option<u32> {
    Some(throw.natural?.checked_sub(minimum_critical)? + 1)
}
