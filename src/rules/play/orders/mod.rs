//! Playing for people: by what they have left behind, or because they are not there.
//!
//! Standing orders are part of a table's record and not of its game, so an undo leaves them alone.
//! After each step the engine follows every order that applies, as part of the same command.

pub mod absence;
pub mod attendance;
pub mod completion;
pub mod fallback;
pub mod new_orders;
pub mod standing_orders;

use self::absence::cover_for_someone_away;
use self::standing_orders::follow_standing_orders;
use crate::rules::game::{Context, Situation};
use crate::rules::play::turn::lurkers::pass_for_a_lurker;
use crate::rules::play::turn::play_loop::advance;
use crate::rules::play::turn::routines::follow_a_routine;

/// Answers every debt of the turn that need not wait for anyone, for as long as the dice last.
pub fn play_for_people(situation: &mut Situation, context: &mut Context) {
    while situation.is_underway() && context.has_dice() && play_for_someone(situation, context) {
        advance(situation, context);
    }
}

/// Says whether there was anything to do. What a person has chosen comes before any default.
fn play_for_someone(situation: &mut Situation, context: &mut Context) -> bool {
    follow_a_routine(situation, context)
        || pass_for_a_lurker(situation, context)
        || follow_standing_orders(situation, context)
        || cover_for_someone_away(situation, context)
}
