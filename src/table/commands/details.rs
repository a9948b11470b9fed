//! **Details** and **Reveal**: what a post leaves out, for whoever asks and as far as they may see.

use super::open_offers::buttons_for_npcs;
use crate::ids::{LogNumber, PostNumber, Ticket};
use crate::report;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::report::{Passage, markdown};
use crate::rules::model::action::OpenOffer;
use crate::rules::model::fact::{Audience, Named, Speech, Validity};
use crate::rules::model::spec::Detail;
use crate::rules::play::view::summary::scoreboard;
use crate::store::{FoundEntries, LogFilter, LoggedEntry};
use crate::table::error::Result;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::{Attachment, Post};
use crate::table::output::transcript::marks;

const MOST_ENTRIES: u32 = 300;
/// About two messages. Anything longer goes into a file.
const MOST_BYTES: usize = 8000;

/// Tells the entries of these posts in full, with every die.
pub fn show_details(
    table: &mut OpenTable<'_>,
    first: PostNumber,
    last: PostNumber,
) -> Result<Reply> {
    let filter = LogFilter { posts: Some((first, last)), ..LogFilter::default() };
    let FoundEntries { entries: newest_first, is_all } =
        table.tx.entries(table.caller.channel, &filter, MOST_ENTRIES)?;

    let mut lines = Vec::new();
    if !is_all {
        lines.push(markdown(ReplyText::EarlierDetailsInTheLog));
    }
    lines.extend(newest_first.iter().rev().filter_map(|logged| line_in_full(table, logged)));

    let mut text = lines.join("\n");
    let mut attachment = None;
    if text.len() > MOST_BYTES {
        attachment = Some(Attachment::File { name: "details.md".to_owned(), bytes: text.into() });
        text = markdown(ReplyText::DetailsInTheFile);
    }

    let name = Some(ReplyText::DetailsTitle.plain());
    let passages = vec![Passage { name, lines: vec![text], ..Passage::default() }];
    let standing = standing_beside(table, &newest_first).unwrap_or_default();
    let is_of_these_rolls = |offer: &OpenOffer| {
        newest_first.iter().any(|logged| logged.entry.roll_number() == Some(offer.roll))
    };
    let buttons = buttons_for_npcs(table, is_of_these_rolls);
    Ok(Reply::Private(Post { passages, attachment, buttons, map: None, ..standing }))
}

/// `None` for an entry that the caller may not know of.
fn line_in_full(table: &OpenTable, logged: &LoggedEntry) -> Option<String> {
    let audience = table.audience_during(&logged.stamp);
    if !audience.knows_of(&logged.entry) {
        return None;
    }
    // A speech's words are in the post. A moderator needs to know whose they are.
    if let Some(Speech { who: Named(_, name), words, first_words: None, .. }) =
        logged.entry.speech()
    {
        return Some(markdown(News::WrittenBy { name: name.clone(), author: words.by }));
    }

    let marks: String = marks(logged, audience).map(|mark| format!("({mark}) ")).collect();
    Some(marks + &report::fact(audience.view_entry(&logged.entry), Detail::Full))
}

/// Where the latest conflict stands, unless all these entries are about something else.
fn standing_beside(table: &OpenTable, entries: &[LoggedEntry]) -> Option<Post> {
    let situation = table.latest_situation().ok()?;
    let is_of_the_conflict = |logged: &LoggedEntry| {
        logged.stamp.during.is_some_and(|(ticket, _round)| ticket == situation.ticket)
    };
    if !entries.is_empty() && !entries.iter().any(is_of_the_conflict) {
        return None;
    }
    Some(Post::summary(scoreboard(&situation), table.audience_of_the_status()))
}

/// Shows the secrets that one command made, to someone who is in on them. The `seal` keeps an old
/// button from opening a later secret that has the same number.
pub fn reveal(
    table: &mut OpenTable<'_>,
    first: LogNumber,
    last: LogNumber,
    seal: Option<Ticket>,
) -> Result<Reply> {
    let mut entries = Vec::new();
    let mut audience = Audience::Table;
    let mut is_a_whisper = false;
    for number in (first.0..=last.0).map(LogNumber) {
        let LoggedEntry { mut entry, stamp, .. } =
            table.tx.entry(table.caller.channel, number)?.ok_or(Denial::Stale)?;
        if number == first {
            if entry.is_secret() && entry.seal() != seal {
                return Err(Denial::Stale.into());
            }
            is_a_whisper = entry.speech().is_some();
            // One command made them all, so they share an audience.
            audience = table.audience_during(&stamp);
        }
        entry.tell_in_full();
        if audience.is_in_on(&entry) {
            entries.push(entry);
        }
    }

    let passages = report::story(entries.iter().map(|entry| (entry, Validity::Stands)), audience);
    if passages.is_empty() {
        let denial = if is_a_whisper { Denial::NotForThem } else { Denial::Secret };
        return Err(denial.into());
    }
    Ok(Reply::Private(Post::telling(passages)))
}
