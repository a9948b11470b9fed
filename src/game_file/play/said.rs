//! What a file game has to say in play.

use crate::dice::Working;
use crate::rules::game::prelude::*;

worded! {
    "file-game": pub enum Said {
        ActionFails { verb: Verb, why: DiceError },
        NumberFails { name: Term, why: DiceError },
        RollFails(why: DiceError),
        OutcomeFails(why: DiceError),
        ChangeFails { change: Typed, why: Value },
        Fails(why: DiceError),
        NotOnTheSheet,
        TooManyNumbers(most: usize),
        BadWeapon { why: Remark, example: Value },
        FieldIsANumber { field: Term, value: Value },
        NoSurprise,
        OnceATurn,
        Needs(requirement: Typed),
        CannotPay { cost: i64, track: Term, has: i64 },
        HasMoved,
        NoAlly,
        NoOutcomes,
        Save { number: i64, outcome: Term },
        Amount { track: Term, working: Working, amount: i64 },
        EffectOn { effect: Term, name: Name },
        NoTrackForDamage(amount: i32),
    }
}
