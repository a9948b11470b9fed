//! What Yzyrra has to say.

use crate::rules::game::prelude::*;

worded! {
    "yzyrra": pub enum Said {
        /// A strain's dice: a `Link` for each pair.
        Chain { links: Value, end: Value },
        Link { first: u32, second: u32, is_doubles: bool, bloom: Option<Term> },
        Tier { tier: u32, natural: u32 },
        Complication,
        Tie,
        TheirCritical(tier: u32),
        TheirComplication,
        SetsOff(effect: Term),
        Immune { name: Name, effect: Term },
        Affinity { element: Term, by: Value },
        CrossroadSkills(each: Value),
        Skills(each: Value),
        Affinities(each: Value),
        Immunities(each: Value),
        ByTheWeapon,
        ByTheGm,
        NoAbility,
        OverDifficultTerrain,
        GmGrants,
        BadSpeed,
        NoSurprise,
        Unreadable(part: Typed),
        TooManyEntries(most: usize),
        NoSuchSkill(statistic: Term),
        WhichRating(name: Term),
        DidYouMean { statistic: Term, name: Term },
        NoDamage(example: Term),
        NoElement,
        NotMagical,
        TypedDice,
        Damage { factor: Option<u32>, dice: Value, total: i32 },
        /// The guard is Defense or Resistance.
        Overload { guard: Term, value: i32, halved: Option<i32> },
        Weapon { dice: Value, bonus: Value, reach: Term, speed: Term, critical: u32, range: i32 },
        Dice { count: i32, sides: u32 },
        /// The chain of Doubles has reached its limit.
        Endless(links: usize),
        ModsAdvice,
    }
}
