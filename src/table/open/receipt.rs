//! The private receipt for what a command put into an older message, or into none.

use crate::ids::UserId;
use crate::report;
use crate::report::markdown;
use crate::report::messages::post::PostText;
use crate::rules::model::fact::{Audience, Entry, Validity, Voice};
use crate::table::output::post::Post;

/// A receipt is one message, and **Details** has the rest.
const MOST_ENTRIES: usize = 4;

/// Tells the entries in full, with their dice. If any is a roll, it tells only the rolls and what
/// they have set off.
pub fn receipt_for(sender: UserId, entries: &[Entry]) -> Post {
    let mut shown: Vec<Entry> = entries.iter().filter(|entry| !is_prose(entry)).cloned().collect();
    if shown.iter().any(is_a_roll) {
        shown.retain(|entry| {
            is_a_roll(entry) || (entry.is_set_off && entry.performance().is_some())
        });
    }
    drop_outdated_scores(&mut shown);
    let has_more = shown.len() > MOST_ENTRIES;
    shown.truncate(MOST_ENTRIES);
    for entry in &mut shown {
        entry.tell_in_full();
    }

    let standing = shown.iter().map(|entry| (entry, Validity::Stands));
    let mut receipt = Post::telling(report::story(standing, Audience::Player(sender)));
    if has_more {
        receipt.lines.push(markdown(PostText::RestIsUnderDetails));
    }
    if receipt.is_empty() && entries.iter().any(is_prose) {
        receipt.lines.push(markdown(PostText::WordsAreIn));
    }
    receipt
}

fn drop_outdated_scores(entries: &mut [Entry]) {
    for count in 1..entries.len().min(MOST_ENTRIES + 1) {
        let (earlier, later) = entries.split_at_mut(count);
        let Some(entry) = earlier.last_mut() else { continue };
        for set_off in later.iter().filter(|later| later.is_set_off) {
            entry.drop_scores_given_again_by(set_off);
        }
    }
}

/// Prose is not read back to its author, unless it went unused.
fn is_prose(entry: &Entry) -> bool {
    entry.speech().is_some_and(|speech| speech.voice != Voice::Unused)
}

pub fn is_a_roll(entry: &Entry) -> bool {
    entry.roll_number().is_some()
}
