//! **Details** and **Reveal**: what a post leaves out, for whoever asks and as far as they may see.

use super::log::audience_of;
use crate::report::Passage;
use crate::rules::play::view::summary::scoreboard;
use crate::store::Logged;
use crate::table::output::transcript::marks;
use crate::table::prelude::*;

const MOST_ENTRIES: u32 = 300;
/// About two messages. Past it, the lines go into a file.
const MOST_BYTES: usize = 8000;

pub fn show_details(
    table: &mut OpenTable<'_>,
    first: PostNumber,
    last: PostNumber,
) -> Result<Reply> {
    let filter = LogFilter { posts: Some((first, last)), ..LogFilter::default() };
    let (found, is_all) = table.tx.entries(table.caller.channel, &filter, MOST_ENTRIES)?;
    let mut lines =
        Vec::from_iter((!is_all).then(|| "`/log` has what came before this.".to_owned()));
    for logged in found.iter().rev() {
        let audience = audience_of(table, logged);
        if !audience.knows_of(&logged.entry) {
            continue;
        }
        let line = match logged.entry.speech() {
            // The words are in the post. A moderator needs to know whose they are.
            Some(speech) if speech.first_words.is_none() => {
                markdown(News::WrittenBy { name: speech.who.1.clone(), author: speech.words.by })
            }
            _ => {
                let marks = String::from_iter(marks(logged, audience).map(|it| format!("({it}) ")));
                marks + &report::fact(audience.entry(&logged.entry), Detail::Full)
            }
        };
        lines.push(line);
    }
    let mut text = lines.join("\n");
    let attachment = (text.len() > MOST_BYTES).then(|| {
        let all = std::mem::replace(&mut text, "The file has every roll.".to_owned());
        Attachment::File { name: "details.md".to_owned(), bytes: all.into_bytes() }
    });
    let is_of_the_conflict = |now: &Situation| {
        found.iter().any(|it| it.stamp.during.is_some_and(|(chapter, _)| chapter == now.ticket))
    };
    let board = table
        .latest()
        .ok()
        .filter(|now| found.is_empty() || is_of_the_conflict(now))
        .map(|now| Post::summary(scoreboard(&now), table.audience_of_the_status()));
    let dice =
        Passage { name: Some("Details".to_owned()), lines: vec![text], ..Passage::default() };
    Ok(Reply::Private(Post {
        passages: vec![dice],
        attachment,
        map: None,
        ..board.unwrap_or_default()
    }))
}

pub fn reveal(
    table: &mut OpenTable<'_>,
    first: LogNumber,
    last: LogNumber,
    seal: Option<Ticket>,
) -> Result<Reply> {
    let (mut entries, mut audience, mut refusal) = (Vec::new(), Audience::Table, Denial::Secret);
    for number in (first.0..=last.0).map(LogNumber) {
        let Logged { mut entry, stamp, .. } =
            table.tx.entry(table.caller.channel, number)?.ok_or(Denial::Stale)?;
        if number == first {
            if entry.is_secret() && entry.seal() != seal {
                return Err(Denial::Stale.into());
            }
            refusal = entry.speech().map_or(refusal, |_| Denial::NotForThem);
            // One command made them all.
            audience = table.audience_during(&stamp);
        }
        entry.spell_out();
        entries.extend(Some(entry).filter(|it| audience.is_in_on(it)));
    }
    let passages = report::story(entries.iter().map(|it| (it, Validity::Stands)), audience);
    if passages.is_empty() {
        Err(refusal.into())
    } else {
        Ok(Reply::Private(Post::telling(passages)))
    }
}
