//! The edits that are owed to posts whose entries have changed.
//!
//! A command stores only which post it has changed. When that edit is due, the post is told afresh,
//! with all that has changed by then. If its message is gone, the post goes back into the outbox.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::board::{BOARD_DELAY, BOARD_DELAY_IN_MID_TURN};
use super::outbox::Postbox;
use super::post::Post;
use super::retelling::{entries_of, post_from_entries};
use crate::clock::Now;
use crate::store::{OwedEdit, OwedPost, Tx, Writer};
use crate::table::open::record::Record;
use crate::table::open::shown_offers::offer_buttons_of;
use crate::table::time::timekeeper;
use crate::table::{Stored, Tables};

/// Seconds for which a post's changes gather before one edit shows them all.
pub const EDIT_DELAY: i64 = 2;
/// The same, while a GM is part of the way through a turn of hidden NPCs.
pub const EDIT_DELAY_IN_A_SECRET_TURN: i64 = 5 * 60;
/// Seconds until a failed edit is tried again. It doubles with each failure.
const FIRST_RETRY_DELAY: i64 = 5;
const LONGEST_RETRY_DELAY: i64 = 30 * 60;

/// How an edit went.
pub enum EditOutcome {
    Shown,
    /// The message is gone, or cannot be changed, so this must be posted again.
    Lost(Box<Post>),
    /// To be tried again, after this many seconds if Discord said.
    Behind(Option<i64>),
}

impl Tables {
    /// With `early`, it does not wait for more changes to gather.
    pub async fn due_edits(&self, early: bool) -> Stored<Vec<OwedEdit>> {
        let lead = if early { EDIT_DELAY_IN_A_SECRET_TURN } else { 0 };
        let due_by = self.now().play + lead;
        self.store.write(move |tx| tx.due_edits(due_by)).await
    }

    /// The post that each of these edits should show.
    pub async fn posts_for_edits(&self, edits: &[OwedEdit]) -> Stored<Vec<Post>> {
        let edits = edits.to_vec();
        self.store
            .read(move |mut tx| edits.iter().map(|edit| retell(&mut tx, edit)).collect())
            .await
    }

    /// Stores how edits went, in one write. One that is made again after a crash changes nothing.
    pub async fn save_edits(
        &self,
        outcomes: Vec<(OwedEdit, EditOutcome)>,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<()> {
        let now = self.now();
        let save = move |writer: &mut Writer| {
            for owed_post in writer.write(|tx| save_edit_outcomes(tx, outcomes, now))? {
                postbox.accept(owed_post, None);
            }
            Ok(())
        };
        self.store.with_the_writer(save).await
    }
}

fn retell(tx: &mut Tx, edit: &OwedEdit) -> Stored<Post> {
    let entries = entries_of(tx, edit.channel, edit.post)?;
    let mut post = post_from_entries(edit.post, &entries);
    // A record that cannot be read must not hold up the edit.
    if post.has_changing_buttons
        && let Ok(Some(record)) = tx.table::<Record>(edit.channel)
    {
        post.buttons.splice(..0, offer_buttons_of(&record, edit.post));
    }
    Ok(post)
}

/// Returns the posts that are owed again.
fn save_edit_outcomes(
    tx: &mut Tx,
    outcomes: Vec<(OwedEdit, EditOutcome)>,
    now: Now,
) -> Stored<Vec<OwedPost<Arc<Post>>>> {
    let mut owed = Vec::new();
    let mut changed_channels = BTreeSet::new();
    for (edit, outcome) in outcomes {
        if let EditOutcome::Behind(asked_wait) = outcome {
            let wait = retry_delay(&edit).max(asked_wait.unwrap_or(0));
            tx.put_off_edit(&edit, edit.failures + 1, now.play + wait)?;
            continue;
        }
        tx.finish_edit(&edit, now.play + EDIT_DELAY)?;
        changed_channels.insert(edit.channel);
        if let EditOutcome::Lost(post) = outcome {
            owed.extend(owe_again(tx, &edit, *post, now)?);
        }
    }

    tx.outdate_boards(
        &changed_channels,
        now.play + BOARD_DELAY_IN_MID_TURN,
        now.play + BOARD_DELAY,
    )?;
    Ok(owed)
}

fn retry_delay(edit: &OwedEdit) -> i64 {
    let doublings = edit.failures.min(16);
    (FIRST_RETRY_DELAY << doublings).min(LONGEST_RETRY_DELAY)
}

/// Puts a post back in the outbox, unless its channel's data was erased while the edit was on its
/// way.
fn owe_again(
    tx: &mut Tx,
    edit: &OwedEdit,
    post: Post,
    now: Now,
) -> Stored<Option<OwedPost<Arc<Post>>>> {
    let OwedEdit { channel, post: number, .. } = *edit;
    if tx.delivery(channel, number)?.is_none() {
        return Ok(None);
    }
    let cause = timekeeper::id_for_unasked_posts(now.wall, channel);
    let owed_post = OwedPost { channel, number, cause, post: Arc::new(post) };
    tx.forget_delivery(channel, number)?;
    tx.owe_post(&owed_post)?;
    Ok(Some(owed_post))
}
