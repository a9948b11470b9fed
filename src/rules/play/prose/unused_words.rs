//! Giving back to its author the prose of an action that never came.

use crate::rules::game::Context;
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Entry, Event, Voice};
use crate::rules::model::state::{Answer, Conflict, State};
use crate::text::Authored;

/// The words of an action or an answer that waits for its time.
struct WaitingWords<'a> {
    speaker: ActorId,
    words: &'a Authored,
}

/// Gives back the words that were waiting `before`, and that neither wait `after` nor have been
/// posted. Comparing the two states catches whatever dropped them.
pub fn give_back_unused_words(before: &State, after: &State, context: &mut Context) {
    let Ok(before) = before.ongoing_conflict() else { return };
    let still_waiting = after.ongoing_conflict().map(waiting_words).unwrap_or_default();

    for WaitingWords { speaker, words } in waiting_words(before) {
        let still_wait = still_waiting.iter().any(|waiting| waiting.words == words);
        let mut speeches = context.traces.events.iter().filter_map(Event::speech);
        if still_wait || words.text.as_str().is_empty() || speeches.any(|said| said.words == *words)
        {
            continue;
        }
        let entry = Entry::spoken(&before.cast[speaker].sheet, words.clone(), Voice::Unused);
        log_before_the_summaries(entry, context);
    }
}

/// Those of filed actions, of answers that were chosen early, and of other routines' next steps.
fn waiting_words(conflict: &Conflict) -> Vec<WaitingWords<'_>> {
    let mut descriptions = Vec::new();
    for routine in &conflict.routines {
        if let Some(action) = &routine.filed_action {
            descriptions.push((routine.actor, &action.description));
        }
    }
    for (_, _, exchange) in conflict.turn.exchanges() {
        if let Answer::Ready { defence, .. } = &exchange.answer {
            descriptions.push((exchange.target, &defence.description));
        }
    }
    for routine in conflict.routines.iter().filter(|routine| !routine.is_a_filed_action()) {
        if let Some(step) = routine.steps.first() {
            descriptions.push((routine.actor, &step.description));
        }
    }
    descriptions
        .into_iter()
        .filter_map(|(speaker, words)| Some(WaitingWords { speaker, words: words.as_ref()? }))
        .collect()
}

/// A summary stays the last word.
fn log_before_the_summaries(mut entry: Entry, context: &mut Context) {
    entry.posting.round = context.round;
    let events = &mut context.traces.events;
    let summaries =
        events.iter().rev().take_while(|event| matches!(event, Event::Summary(_))).count();
    events.insert(events.len() - summaries, Event::Entry(entry));
}
