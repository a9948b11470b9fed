//! What L-Con has to say. The words are in `report/wording/lcon.toml`.

use crate::rules::game::prelude::*;

worded! {
    "lcon": pub enum Said {
        // Rolls.
        NoDie,
        HigherStatistic,
        TieBreak(pairs: Value),
        Versus { active_face: u32, reactive_face: u32 },
        World { working: Value, total: i64 },
        CritBonus,
        ModsAdvice,

        // Gear and abilities.
        Attack { damage: i32, kind: Term, reach: Term, range: Option<i32> },
        Block(amount: i32),
        Armour(amount: i32),
        Ability {
            speed: Term,
            reach: Option<Term>,
            goes_off: bool,
            is_the_gms: bool,
            reading: Value,
        },
        With(abilities: Value),

        // Why an action cannot be declared.
        NoAbility,
        HeldIn(stance: Term),
        AlreadyIn(stance: Term),
        OutOfRolls,
        IsNotHelpless,
        NobodyHelpless,
        Immobilised,
        IsDead,

        // Why a defence cannot be made.
        NothingDelayed,
        DelayedFails(why: Value),
        Unaware,
        DashWouldRoll,
        NoShield,

        // What each defence does, for a menu.
        AWinStopsIt,
        AllOrNothing,
        LessDamage,
        HalfDamage,
        LoserTakesIt,
    }
}
