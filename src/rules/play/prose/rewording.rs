//! Telling a second action from the same one sent again with new words.

use crate::rules::game::Situation;
use crate::rules::model::action::{Action, ActionInput, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::Result;
use crate::rules::play::turn::declarations::starts_over;
use crate::rules::play::turn::filed_actions::must_file_ahead;
use crate::rules::play::turn::forecasts::{
    next_turn_afresh, next_turn_as_filed, with_actions_unused,
};
use crate::rules::play::turn::inputs::{choose_action, resolve_action};

/// The action of this turn, or filed for the next, to which `input` only gives new words.
pub fn reworded_action<'a>(
    situation: &'a Situation,
    id: ActorId,
    input: &ActionInput,
) -> Option<&'a Action> {
    let new_words = input.description.as_ref()?;
    let starts_over = starts_over(situation, id, input.replace);
    if !starts_over && has_room_for_another(situation, id) {
        return None;
    }

    let mut candidates = earlier_actions(situation, id);
    let names_a_pass = input.action == ActionInput::of(&Verb::PASS).action;
    candidates.retain(|earlier| earlier.verb != Verb::PASS || names_a_pass);
    if starts_over && candidates.len() > 1 {
        // Unless its words are like the old ones, it is the first action of a new plan.
        candidates.retain(|earlier| {
            earlier.description.as_ref().is_some_and(|old_words| old_words.resembles(new_words))
        });
    }
    if candidates.is_empty() {
        return None;
    }

    let action = read_as_a_first_action(situation, id, input).ok()?;
    candidates.retain(|earlier| action.repeats(earlier));
    let latest_with_words = candidates.iter().rfind(|earlier| earlier.description.is_some());
    let reworded = *latest_with_words.or(candidates.last())?;
    if reworded.description == input.description { None } else { Some(reworded) }
}

fn has_room_for_another(situation: &Situation, id: ActorId) -> bool {
    if must_file_ahead(situation, id) {
        next_turn_as_filed(situation, id).actions_left(id) > 0
    } else {
        situation.turn.awaits(id)
    }
}

fn earlier_actions<'a>(situation: &'a Situation, id: ActorId) -> Vec<&'a Action> {
    if must_file_ahead(situation, id) {
        situation.filed_actions_of(id).collect()
    } else {
        situation.turn.actions_of(id).map(|declared| &declared.action).collect()
    }
}

/// What the input would come to if the character had declared nothing yet.
fn read_as_a_first_action(
    situation: &Situation,
    id: ActorId,
    input: &ActionInput,
) -> Result<Action> {
    let forecast = if must_file_ahead(situation, id) {
        next_turn_afresh(situation, id)
    } else {
        with_actions_unused(situation, id)
    };
    let legal_actions = situation.mode.legal_actions(&forecast, id);
    let legal = choose_action(&forecast, id, &legal_actions, input)?;
    resolve_action(legal, input, id, &forecast)
}
