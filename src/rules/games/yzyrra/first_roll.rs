//! The First Roll: Doubles, Bloom and criticals.

use std::cmp::Ordering;

use super::SPEC;
use super::said::Said;
use crate::rules::game::prelude::*;

pub const SIDES: u32 = 10;
pub const MINIMUM_CRITICAL: u32 = 18;
/// Loaded dice could match for ever. Fair ones get this far once in 10³¹ chains.
pub const MOST_LINKS: usize = 30;

vocabulary! {
    /// A contested strain's outcome is the active side's.
    pub enum Outcome {
        CriticalSuccess = "Critical Success",
        Success,
        CriticalHit = "Critical Hit",
        Hit,
        Tie,
        Failure,
        Miss,
        CriticalFailure = "Critical Failure",
    }
}

vocabulary! { pub enum Bloom { Single = "Bloom", Double = "Double Bloom" } }

impl Bloom {
    /// Bloom travels as a roll's Advantage, which this game has no other use for.
    pub fn mods(self) -> Mods {
        Mods::advantage(if self == Self::Single { 1 } else { 2 })
    }

    /// Any two make Double Bloom.
    pub fn of(modifiers: &[Modifier]) -> Option<Self> {
        match Modifier::net(modifiers).advantage {
            ..=0 => None,
            1 => Some(Self::Single),
            2.. => Some(Self::Double),
        }
    }

    /// What effects give against everyone, or else against one enemy alone.
    pub fn held(condition: &Condition, against: Option<ActorId>) -> Vec<Modifier> {
        let each = condition.effects.iter().filter_map(|effect| {
            let name = match &effect.what {
                What::Named(name) if against.is_none() => name,
                What::Against(name, enemy, _) if against == Some(*enemy) => name,
                _ => return None,
            };
            Some(Modifier::mods(effect.source.clone(), name.read::<Self>()?.mods()))
        });
        each.collect()
    }
}

/// The matched value, if a pair counts as Doubles. A 1 never does.
pub fn matched([a, b]: [u32; 2], bloom: Option<Bloom>) -> Option<u32> {
    let reach = bloom.map_or(0, |bloom| bloom.mods().advantage.unsigned_abs());
    (a.min(b) > 1 && a.abs_diff(b) <= reach).then_some(a.max(b))
}

pub fn throw(modifiers: &[Modifier], dice: &mut dyn Dice) -> Throw {
    let (mut bloom, mut links, mut shown, mut natural) =
        (Bloom::of(modifiers), Vec::new(), 0, None);
    let mut chain_ends = None;
    loop {
        if links.len() == MOST_LINKS {
            chain_ends = Some(Said::Endless(MOST_LINKS));
            break;
        }
        let [a, b] = [dice.roll(SIDES), dice.roll(SIDES)];
        // Bloom is for the First Roll only.
        let widened = bloom.take();
        let is_doubles = matched([a, b], widened).is_some();
        let by = widened.filter(|_| is_doubles && a != b).map(Bloom::term);
        links.push(Said::Link { first: a, second: b, is_doubles, bloom: by });
        shown += i64::from(a + b);
        natural.get_or_insert(a + b);
        if !is_doubles {
            break;
        }
    }
    let throw = Throw::add_up(
        Said::Chain { links: links.into(), end: chain_ends.into() },
        shown,
        modifiers,
    );
    Throw { natural, sources: SPEC.sources(modifiers), ..throw }
}

fn pairs() -> impl Iterator<Item = [u32; 2]> {
    (1..=SIDES).flat_map(|a| (1..=SIDES).map(move |b| [a, b]))
}

const PAIR: f64 = 1.0 / (SIDES * SIDES) as f64;

/// What the rest of a chain adds once the First Roll is Doubles.
static CHAIN: LazyLock<Spread> = LazyLock::new(|| {
    let (mut ended, mut going) = (Spread::default(), Spread::certain(0));
    while going.iter().map(|(_, chance)| chance).sum::<f64>() > Spread::NEGLIGIBLE {
        let so_far = std::mem::take(&mut going);
        for [a, b] in pairs() {
            let onward = so_far.iter().map(|(sum, chance)| (sum + i64::from(a + b), chance * PAIR));
            if matched([a, b], None).is_some() { &mut going } else { &mut ended }.extend(onward);
        }
    }
    ended
});

pub fn chances(modifiers: &[Modifier], facing: Facing) -> Chances {
    let (bloom, nothing) = (Bloom::of(modifiers), Spread::certain(0));
    let mut by_natural: BTreeMap<u32, Spread> = BTreeMap::new();
    for [a, b] in pairs() {
        // A contest asks only whether a First Roll is a critical, or 1 & 1.
        let natural = match (a + b, facing) {
            (MINIMUM_CRITICAL.., Facing::Roll) => MINIMUM_CRITICAL,
            (3.., Facing::Roll) => 3,
            (natural, _) => natural,
        };
        let rest = if matched([a, b], bloom).is_some() { &*CHAIN } else { &nothing };
        by_natural
            .entry(natural)
            .or_default()
            .extend(rest.iter().map(|(sum, chance)| (sum + i64::from(a + b), chance * PAIR)));
    }
    let way = |(natural, dice): (u32, Spread)| {
        let totals = dice.adjusted(
            (Modifier::statistics(modifiers) + Modifier::flat(modifiers).bonus).into(),
            Mods::NONE,
        );
        (Throw { natural: Some(natural), ..Throw::default() }, totals)
    };
    Chances(by_natural.into_iter().map(way).collect())
}

pub fn is_a_critical_failure(throw: &Throw) -> bool {
    throw.natural == Some(2)
}

/// 1 at the minimum critical, and one more for each point above it.
pub fn tier(throw: &Throw, minimum: u32) -> Option<u32> {
    Some(throw.natural?.checked_sub(minimum)? + 1)
}

pub fn criticals(throw: &Throw, grade: Grade) -> Grade {
    let (outcome, how) = match tier(throw, MINIMUM_CRITICAL) {
        Some(tier) => {
            (Outcome::CriticalSuccess, Said::Tier { tier, natural: MINIMUM_CRITICAL + tier - 1 })
        }
        None if is_a_critical_failure(throw) => (Outcome::CriticalFailure, Said::Complication),
        None => return grade,
    };
    Grade { outcome: outcome.term(), how: how.into(), ..grade }
}

/// The higher total wins. A critical grades a win, and 1 & 1 brings its complication to anyone.
pub fn contest(active: &Throw, reactive: &Throw) -> Grade {
    let judged = |outcome: Outcome| Grade::between(active, reactive, outcome.term());
    let has_slipped = is_a_critical_failure(active);
    let mut grade = match active.total.cmp(&reactive.total) {
        Ordering::Greater if !has_slipped => criticals(active, judged(Outcome::Success)),
        Ordering::Less if has_slipped => criticals(active, judged(Outcome::Failure)),
        Ordering::Greater => judged(Outcome::Success),
        Ordering::Equal => judged(Outcome::Tie),
        Ordering::Less => judged(Outcome::Failure),
    };
    let (is_a_tie, has_lost) = (grade.outcome.is(Outcome::Tie), active.total < reactive.total);
    let remarks = [
        is_a_tie.then_some(Said::Tie),
        (has_slipped && !has_lost).then_some(Said::Complication),
        tier(reactive, MINIMUM_CRITICAL).filter(|_| has_lost).map(Said::TheirCritical),
        is_a_critical_failure(reactive).then_some(Said::TheirComplication),
    ];
    grade.how =
        Phrase::Sentences(Value::all([grade.how].into_iter().chain(remarks.map(Value::from))))
            .into();
    grade
}
