//! The private receipt for what a command put into an older message, or into none.

use crate::ids::UserId;
use crate::report;
use crate::report::markdown;
use crate::report::messages::post::PostText;
use crate::rules::model::fact::{Audience, Entry, Validity, Voice};
use crate::table::output::post::Post;

/// A receipt is one message, and **Details** has the rest.
const MOST_ENTRIES: usize = 4;

/// Tells the entries in full, with their dice. If any is a roll, it tells only the rolls.
pub fn receipt_for(sender: UserId, entries: &[Entry]) -> Post {
    let mut shown: Vec<Entry> = entries.iter().filter(|entry| !is_prose(entry)).cloned().collect();
    if shown.iter().any(is_a_roll) {
        shown.retain(is_a_roll);
    }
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

/// Prose is not read back to its author, unless it went unused.
fn is_prose(entry: &Entry) -> bool {
    entry.speech().is_some_and(|speech| speech.voice != Voice::Unused)
}

fn is_a_roll(entry: &Entry) -> bool {
    entry.roll_number().is_some()
}
