//! What L-Con has to say.

use crate::rules::game::prelude::*;

worded! {
    "lcon": pub enum Said {
        NoDie,
        HigherStatistic,
        TieBreak(pairs: Value),
        Versus { ours: u32, theirs: u32 },
        World { working: Value, total: i64 },
        CritBonus,

        Block(amount: i32),
        Armour(amount: i32),
        NoAbility,
        HeldIn(stance: Term),
        AlreadyIn(stance: Term),
        OutOfRolls,
        IsNotHelpless,
        NobodyHelpless,
        Immobilised,
        IsDead,
        With(abilities: Value),
        NothingDelayed,
        DelayedFails(why: Value),
        Unaware,
        DashWouldRoll,
        NoShield,
        AWinStopsIt,
        AllOrNothing,
        LessDamage,
        HalfDamage,
        LoserTakesIt,
        Ability {
            speed: Term,
            reach: Option<Term>,
            goes_off: bool,
            is_the_gms: bool,
            reading: Value,
        },
        Attack { damage: i32, kind: Term, reach: Term, range: Option<i32> },
        ModsAdvice,
    }
}
