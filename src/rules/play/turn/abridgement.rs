//! Keeping a command's posts few when many turns pass at once.

use crate::rules::model::fact::{Entry, Event, Fact, Summary};

/// From one command.
const MOST_SUMMARIES: usize = 10;

/// From one command, of turns in which nobody acted.
const MOST_EMPTY_SUMMARIES: usize = 3;

/// If there are too many summaries, cuts all but the last to a few lines each.
/// `summaries_of_empty_turns` are indexes in `events`.
pub fn abridge(events: &mut Vec<Event>, summaries_of_empty_turns: &[usize]) {
    let mut summaries_left =
        events.iter().filter(|event| matches!(event, Event::Summary(_))).count();
    if summaries_left <= MOST_SUMMARIES && summaries_of_empty_turns.len() <= MOST_EMPTY_SUMMARIES {
        return;
    }

    for (index, event) in std::mem::take(events).into_iter().enumerate() {
        match event {
            Event::Summary(mut summary) if summaries_left > 1 => {
                summaries_left -= 1;
                if summaries_of_empty_turns.contains(&index) {
                    summary.story.clear();
                }
                if let Some(fact) = in_a_few_lines(summary) {
                    events.push(Event::Entry(Entry::new(fact)));
                }
            }
            other => events.push(other),
        }
    }
}

/// `None` if nothing happened in that turn.
fn in_a_few_lines(summary: Summary) -> Option<Fact> {
    let mut effects = summary.effects.unwrap_or_default();
    effects.retain(|line| !line.is_nothing());
    if summary.story.is_empty() && effects.is_empty() {
        return None;
    }
    Some(Fact::TurnEnded { title: summary.title, story: summary.story, effects })
}
