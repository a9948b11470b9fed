//! What a file game has to say in play.

use crate::dice::Working;
use crate::rules::game::prelude::*;

worded! {
    "file-game": pub enum Said {
        ActionFails { verb: Verb, why: DiceError },
        NumberFails { name: Term, why: DiceError },
        RollFails(why: DiceError),
        OutcomeFails(why: DiceError),
        ChangeFails { change: Value, why: Value },
        Fails(why: DiceError),
        NotOnTheSheet,
        OddsLeftOut,
        TooManyNumbers(most: usize),
        NoSurprise,
        OnceATurn,
        NotForThem { is_an_npc: bool },
        BarredInItsOwnWords(why: Typed),
        NoUsesLeft,
        NoSlot { row: Term, worth: i64 },
        CannotChoose { choice: Term, why: Remark },
        OnlyOneOption(choice: Term),
        TooOften(most: usize),
        AimedAt { square: Square, is_its_centre: bool },
        CannotReach { square: Square, range: i32 },
        CatchesNobody(square: Square),
        NoSuchEntry { typed: Term, nearest: Term },
        BestOfTheGroup(name: Name),
        RolledWith { statistic: Term, value: i64 },
        RolledUnder(numbers: Value),
        Damage,
        Dice,
        Needs(requirement: Value),
        CannotPay { cost: i64, track: Term, has: i64 },
        NoRoom { cost: i64, track: Term, room: i64 },
        AbilityGone,
        AtAnyTime,
        TakesNoAction,
        HasMoved,
        NoAlly,
        NoOutcomes,
        Save { number: i64, outcome: Term },
        Amount { of: Value, working: Working, amount: i64 },
        EffectOn { effect: Term, name: Name },
        NoTrackForDamage(amount: i32),
    }
}
