//! What characters say.
//!
//! Prose is a fact of its own, a `Speech`, whether it goes with an action or with none.

mod inline_rolls;
mod rewording;
mod unused_words;

use serde::{Deserialize, Serialize};

use self::inline_rolls::make_inline_rolls;
pub use self::inline_rolls::{check_prose, make_all_inline_rolls};
pub use self::rewording::reworded_action;
pub use self::unused_words::give_back_unused_words;
use super::calls::free_roll::Thrower;
use super::scene::{go_on_without_the_away, note_a_post};
use super::view::story::turn_stamper;
use crate::rules::game::{Context, MOST_DICE_AT_ONCE};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Entry, Refusal, Result, Voice};
use crate::rules::model::state::State;
use crate::text::{Authored, Name};

/// Words that go with no action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Utterance {
    pub name: Name,
    /// It has no sheet for a name to which the GM has only given a voice.
    pub by: Thrower,
    pub words: Authored,
    pub voice: Voice,
    /// If the speaker is up, it is the prose of their turn.
    pub is_for_the_turn: bool,
}

/// Posts an utterance, and makes its inline rolls. Unless it is whispered, it counts as the
/// speaker's post in a scene.
pub fn speak(state: &mut State, utterance: Utterance, context: &mut Context) -> Result {
    let Utterance { name, by: thrower, words, voice, is_for_the_turn } = utterance;
    words.check_as_a_post()?;
    let sheet = thrower
        .sheet
        .clone()
        .unwrap_or_else(|| Sheet::blank_npc(thrower.user, name, thrower.game.clone()));
    let is_whispered = matches!(voice, Voice::Whispered { .. });

    let mut entry = Entry::spoken(&sheet, words, voice);
    if is_for_the_turn
        && let Ok(conflict) = state.ongoing_conflict()
        && let Some(id) = conflict.cast.id_of(sheet.id)
        && conflict.is_underway()
        && conflict.is_up(id)
    {
        let in_their_turn = turn_stamper(conflict, id, context.issue_ticket());
        entry = in_their_turn(entry);
    }
    let speech_index = context.traces.events.len();
    context.log(entry);

    make_inline_rolls(state, speech_index, &thrower, context)?;
    if context.traces.dice_used > MOST_DICE_AT_ONCE {
        return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
    }
    if !is_whispered {
        note_a_post(state, sheet.id, thrower.is_a_gm, context);
        go_on_without_the_away(state, context);
    }
    Ok(())
}
