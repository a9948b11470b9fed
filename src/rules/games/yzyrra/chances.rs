//! The exact chances of a strain's totals.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::bloom::Bloom;
use super::first_roll::{CRITICAL_FAILURE, DicePair, MINIMUM_CRITICAL, SIDES};
use crate::dice::{Mods, Spread};
use crate::rules::model::roll::{Chances, Modifier, RolledAgainst, Throw};

const CHANCE_OF_A_PAIR: f64 = 1.0 / (SIDES * SIDES) as f64;

/// The totals for each First Roll, since that decides the criticals.
pub fn of_a_strain(modifiers: &[Modifier], facing: RolledAgainst) -> Chances {
    let bloom = Bloom::of(modifiers);
    let nothing_more = Spread::certain(0);
    let mut sums_by_natural: BTreeMap<u32, Spread> = BTreeMap::new();
    for first_roll in all_pairs() {
        let rest = if first_roll.is_doubles(bloom) { &*AFTER_DOUBLES } else { &nothing_more };
        let natural = distinct_natural(first_roll, facing);
        sums_by_natural.entry(natural).or_default().extend(with_pair(rest, first_roll));
    }

    let added = Modifier::sum_of_statistics(modifiers) + Modifier::flat(modifiers).bonus;
    let mut ways = Vec::new();
    for (natural, sums) in sums_by_natural {
        let throw = Throw { natural: Some(natural), ..Throw::default() };
        ways.push((throw, sums.adjusted(added.into(), Mods::NONE)));
    }
    Chances(ways)
}

/// A contest asks only whether a First Roll is a critical, or 1 & 1, or neither. One value stands
/// for each of those, so that two sides have few combinations.
fn distinct_natural(first_roll: DicePair, facing: RolledAgainst) -> u32 {
    const ORDINARY: u32 = CRITICAL_FAILURE + 1;
    match (facing, first_roll.sum()) {
        (RolledAgainst::Roll, MINIMUM_CRITICAL..) => MINIMUM_CRITICAL,
        (RolledAgainst::Roll, ORDINARY..) => ORDINARY,
        (_, sum) => sum,
    }
}

/// What the further pairs add once the First Roll is Doubles.
static AFTER_DOUBLES: LazyLock<Spread> = LazyLock::new(|| {
    let mut ended = Spread::default();
    let mut going_on = Spread::certain(0);
    while going_on.iter().map(|(_, chance)| chance).sum::<f64>() > Spread::NEGLIGIBLE {
        let so_far = std::mem::take(&mut going_on);
        for pair in all_pairs() {
            if pair.is_doubles(None) {
                going_on.extend(with_pair(&so_far, pair));
            } else {
                ended.extend(with_pair(&so_far, pair));
            }
        }
    }
    ended
});

/// Each sum with one pair added, and the chance of both falling.
fn with_pair(sums: &Spread, pair: DicePair) -> impl Iterator<Item = (i64, f64)> {
    sums.iter().map(move |(sum, chance)| (sum + i64::from(pair.sum()), chance * CHANCE_OF_A_PAIR))
}

fn all_pairs() -> impl Iterator<Item = DicePair> {
    (1..=SIDES).flat_map(|first| (1..=SIDES).map(move |second| DicePair { first, second }))
}
