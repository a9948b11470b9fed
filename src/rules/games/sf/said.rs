//! What Crossroads SF has to say. The words are in `report/wording/sf.toml`.

use crate::dice::Working;
use crate::rules::game::prelude::*;

worded! {
    "sf": pub enum Said {
        // The turn order.
        Surprised,
        RollOff,
        OrderRoll { die: Working, source: Value, bonus: Option<Working>, score: Working },
        AverageAgility,
        NobodySurprised,

        // Skill Rolls.
        Capped { sources: Value, cap: u8 },
        Tally(tally: i32),
        FourMargins,

        // Weapons and abilities on a sheet.
        Weapon {
            stat: Term,
            damage: Value,
            reach: Term,
            range: Term,
            mods: Option<Mods>,
            shots: Option<i32>,
            reload: i32,
            channel: Option<i32>,
        },
        Count { count: i32, what: Term },
        Channelled(actions: i32),
        ChannelFirst(actions: i32),
        BadSpeed,
        Passive { is_fired: bool },

        // Actions in a Social Conflict.
        IsNoAlly,
        HasWithdrawn,
        WouldRepeat(value: Value),
        Repeats(stat: Term),
        Copies(name: Name),
        PicksOn(names: Value),
        UsesMagic,
        Disgraced { name: Name, team: Name },

        // Victory in a Social Conflict.
        NoDecorumLeft,
        Reached { name: Name, standing: i64 },
        HadTheBest { name: Name, rounds: u32, standing: i64 },
        QualifiedTogether(standing: i64),
        QualifiedToo(reason: Value),
        FirstTo { standing: u32, is_a_character: bool },
        WinsItFor { standing: u32, team: Name },
        WinsAt { name: Name, standing: u32 },
        BestAfter { round: u32, is_a_character: bool },
        Stakes(ways: Value),

        // Wounds and stances.
        NoBoxes,
        StanceTooLate,
        WhichDefence,
        StanceTakesNoWith,

        // Why a Combat Action cannot be declared.
        IsNotActing,
        MovedAlready,
        NotProne,
        Prone,
        NoAbility,
        NothingToWorkOn { is_channelling: bool },
        TooLateToWait,
        NobodyToWaitFor,

        // Attacks, reloading and channelling.
        AtRange(band: Term),
        OutOfRange { name: Name, band: Term, weapon: Term },
        PastAllRange { name: Name, metres: i32 },
        Empty(weapon: Term),
        AbilityGone,
        NotChannelled { name: Term, done: i32, needed: i32 },
        Progress { done: i32, needed: i32 },

        // Movement.
        Way { from: Square, to: Square, metres: i32, allowance: i32 },
        Bogged(way: Value),
        ByBands { way: Phrase, band: Term },
        GoesNowhere { verb: Term, square: Square },
        StopsARun,
        TooFar {
            end: Option<Square>,
            metres: i32,
            verb: Term,
            allowance: i32,
            advice: Option<Remark>,
        },
        AlreadyAt { name: Name, band: Term },
        BandTooDeep { verb: Term, allowance: i32, depth: i32 },
        Climb { is_made: bool },

        // Charges.
        ChargeGoesStraight,
        AlreadyAdjacent(name: Name),
        ChargeClosesOneBand { name: Name, band: Term },
        NoLineToCharge { from: Square, name: Name },
        ChargeTooFar { end: Square, metres: i32, allowance: i32 },

        // Leaps and Jumps.
        Over(width: i32),
        Leap { from: Square, width: i32, to: Square, onward: Option<Square> },
        NeedsAGreatSuccess(leap: Value),
        LeapTooWide { width: i32, without_a_roll: i32 },
        LeapNeedsSquares,
        NoRunUp,
        RunUpStopped(square: Square),
        NoFlight { from: Square, to: Square },
        NoWayOn { from: Square, to: Square },
        FallsShort(metres: i32),
        Clears(metres: i32),
        Lands { goes_on: bool },
        Leapt { landing: Remark, falls_over: bool },
        JumpsHigh,
        Jumps { barely: bool },
        JumpsLow,
    }
}
