//! A post as its entries now tell it.
//!
//! Apart from a summary, a post is a function of its log entries. That is how it is first sent, and
//! how it is edited once entries have been added, undone, corrected or reworded.

use super::controls::{Button, details_button};
use super::post::Post;
use crate::ids::{ChannelId, LogNumber, PostNumber};
use crate::report;
use crate::report::messages::post::PostText;
use crate::rules::model::fact::{Audience, Entry, Validity, Voice};
use crate::store::{LogFilter, LoggedEntry, Tx};
use crate::table::Stored;
use crate::table::input::press::Press;

/// More than one message can tell.
const MOST_ENTRIES: u32 = 1000;

/// An entry, with its number in the table's log and what has become of it.
pub struct NumberedEntry {
    pub number: LogNumber,
    pub entry: Entry,
    pub validity: Validity,
}

/// Reads a post's entries from the log, oldest first.
pub fn entries_of(
    tx: &mut Tx<'_>,
    channel: ChannelId,
    post: PostNumber,
) -> Stored<Vec<NumberedEntry>> {
    let filter = LogFilter { posts: Some((post, post)), ..LogFilter::default() };
    let newest_first = tx.entries_without_messages(channel, &filter, MOST_ENTRIES)?.entries;

    let mut entries = Vec::new();
    for LoggedEntry { number, entry, validity, .. } in newest_first.into_iter().rev() {
        entries.push(NumberedEntry { number, entry, validity });
    }
    Ok(entries)
}

pub fn post_from_entries(number: PostNumber, entries: &[NumberedEntry]) -> Post {
    let told = entries.iter().map(|numbered| (&numbered.entry, numbered.validity));
    let mut post = Post::telling(report::story(told, Audience::Table));
    if post.is_empty() && entries.iter().any(|numbered| numbered.validity == Validity::Superseded) {
        post.lines.push(report::markdown(PostText::ChangedByAChoice));
    }
    if post.passages.is_empty() {
        let first = entries.first().filter(|first| !first.entry.is_set_off);
        post.avatar = first.and_then(|first| first.entry.posting.avatar.clone());
    }

    post.has_changing_buttons = entries.iter().any(|numbered| numbered.entry.has_offer_buttons);
    post.buttons.extend(reveal_button(entries));
    if entries.iter().any(|numbered| has_details(&numbered.entry)) {
        post.buttons.push(details_button(number, number));
    }
    post
}

/// A button for the post's secrets, apart from those that **Details** shows.
fn reveal_button(entries: &[NumberedEntry]) -> Option<Button> {
    let mut secrets = entries
        .iter()
        .filter(|numbered| numbered.entry.is_secret() && !is_told_briefly(&numbered.entry));
    let first = secrets.next()?;
    let last = secrets.next_back().unwrap_or(first);

    let is_a_whisper = first.entry.speech().is_some();
    let label = if is_a_whisper { PostText::ReadButton } else { PostText::RevealButton };
    Some(Button::other(
        label.plain(),
        Press::Reveal { first: first.number, last: last.number, seal: first.entry.seal() },
    ))
}

fn has_details(entry: &Entry) -> bool {
    // Prose goes out under a character's name, and only its details say who wrote it.
    let is_prose = entry.speech().is_some_and(|speech| speech.voice == Voice::Aloud);
    is_prose || is_told_briefly(entry)
}

fn is_told_briefly(entry: &Entry) -> bool {
    entry.action.is_some() || entry.is_an_aside()
}
