//! A post as its entries in the log now tell it. That is how it is first sent, and how it is edited.

use std::sync::Arc;

use super::board;
use crate::clock::Now;
use crate::store::{Logged, OwedEdit};
use crate::table::prelude::*;
use crate::table::time::timekeeper;

/// Seconds for which a post's changes gather before one edit shows them all.
pub const GATHERING: i64 = 2;
/// The same, while a GM is part of the way through a turn of hidden NPCs.
pub const ONE_VISIT: i64 = 5 * 60;
const FIRST_RETRY: i64 = 5;
const LONGEST_WAIT: i64 = 30 * 60;
/// More than one message can tell.
const MOST_ENTRIES: u32 = 1000;

/// An entry, in its place in a post.
#[derive(Clone)]
pub struct NumberedEntry {
    pub number: LogNumber,
    pub entry: Entry,
    pub validity: Validity,
}

/// How an edit went.
pub enum EditOutcome {
    Shown,
    /// Its message is gone, or cannot be changed, so it must be posted again.
    Lost(Box<Post>),
    /// To be tried again, after this many seconds if Discord said.
    Behind(Option<i64>),
}

/// Oldest first.
pub fn entries_of(
    tx: &mut Tx<'_>,
    channel: ChannelId,
    post: PostNumber,
) -> Stored<Vec<NumberedEntry>> {
    let filter = LogFilter { posts: Some((post, post)), ..LogFilter::default() };
    let (found, _) = tx.unlinked_entries(channel, &filter, MOST_ENTRIES)?;
    Ok(found
        .into_iter()
        .rev()
        .map(|Logged { number, entry, validity, .. }| NumberedEntry { number, entry, validity })
        .collect())
}

pub fn told(post: PostNumber, all: &[NumberedEntry]) -> Post {
    let mut told = Post::telling(report::story(
        all.iter().map(|it| (&it.entry, it.validity)),
        Audience::Table,
    ));
    if told.passages.is_empty() {
        told.avatar = all.first().and_then(|it| it.entry.passing.avatar.clone());
    }
    let is_brief = |it: &&NumberedEntry| it.entry.action.is_some() || it.entry.is_an_aside();
    let mut secrets = all.iter().filter(|it| it.entry.is_secret() && !is_brief(it));
    if let Some(first) = secrets.next() {
        let label = if first.entry.speech().is_some() { "Read" } else { "Reveal" };
        let last = secrets.next_back().unwrap_or(first);
        told.buttons.push(Button::other(
            label,
            Press::Reveal(first.number, last.number, first.entry.seal()),
        ));
    }
    // Prose goes out under a character's name, and only its details say who wrote it.
    let is_prose =
        |it: &NumberedEntry| it.entry.speech().is_some_and(|it| it.voice == Voice::Aloud);
    if all.iter().any(|it| is_brief(&it) || is_prose(it)) {
        told.buttons.push(Button::other("Details", Press::Details(post, post)));
    }
    told
}

impl Tables {
    /// With `early`, it does not wait for more changes to gather.
    pub async fn due_edits(&self, early: bool) -> Stored<Vec<OwedEdit>> {
        let now = self.now().play + if early { ONE_VISIT } else { 0 };
        self.store.write(move |tx| tx.due_edits(now)).await
    }

    pub async fn retold(&self, edits: &[OwedEdit]) -> Stored<Vec<Post>> {
        let edits = edits.to_vec();
        let retell = |tx: &mut Tx, edit: &OwedEdit| {
            Ok(told(edit.post, &entries_of(tx, edit.channel, edit.post)?))
        };
        self.store
            .read(move |mut tx| edits.iter().map(|edit| retell(&mut tx, edit)).collect())
            .await
    }

    /// In one write. An edit that is made again after a crash changes nothing.
    pub async fn save_edits(
        &self,
        made: Vec<(OwedEdit, EditOutcome)>,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<()> {
        let now = self.now();
        self.store
            .with_the_writer(move |writer| {
                let owed = writer.write(|tx| save_edits(tx, made, now))?;
                owed.into_iter().for_each(|it| postbox.accept(it, None));
                Ok(())
            })
            .await
    }
}

/// Returns the posts that are owed again.
fn save_edits(
    tx: &mut Tx,
    made: Vec<(OwedEdit, EditOutcome)>,
    now: Now,
) -> Stored<Vec<Owing<Arc<Post>>>> {
    let mut owed = Vec::new();
    let shown = made
        .iter()
        .filter(|it| !matches!(it.1, EditOutcome::Behind(_)))
        .map(|it| it.0.channel)
        .collect();
    for (edit @ OwedEdit { channel, post: number, failures, .. }, retold) in made {
        if let EditOutcome::Behind(wait) = retold {
            let backoff = (FIRST_RETRY << failures.min(16)).min(LONGEST_WAIT);
            tx.put_off_edit(&edit, failures + 1, now.play + backoff.max(wait.unwrap_or(0)))?;
            continue;
        }
        tx.finish_edit(&edit, now.play + GATHERING)?;
        // The channel's data may have been erased while the edit was on its way.
        if let EditOutcome::Lost(post) = retold
            && tx.delivery(channel, number)?.is_some()
        {
            let owing = Owing {
                channel,
                number,
                cause: timekeeper::cause(now.wall, channel),
                post: Arc::from(post),
            };
            tx.forget_delivery(channel, number)?;
            tx.owe(&owing)?;
            owed.push(owing);
        }
    }
    tx.outdate_boards(&shown, now.play + board::IN_MID_TURN, now.play + board::COALESCING)?;
    Ok(owed)
}
