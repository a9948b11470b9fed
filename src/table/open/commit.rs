//! Storing all that a command has gathered, in its one transaction.
//!
//! That is its campaign, its log entries, the posts and edits that it owes, the indexes of waits
//! and boards, and the table's record. Every public post is a row of the outbox, the command's own
//! reply too, so a crash after the commit loses none.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use super::meter::Meter;
use super::next_prompt::say_what_is_next;
use super::telling::log_and_tell;
use super::{OpenTable, campaign, entries};
use crate::clock::PlayTime;
use crate::ids::{Identity, InteractionId, UserId};
use crate::report::messages::limit::Limit;
use crate::rules::model::state::Debt;
use crate::store::{OwedPost, PastConflict, Wait};
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::output::edits::{EDIT_DELAY, EDIT_DELAY_IN_A_SECRET_TURN};
use crate::table::output::post::{Post, Tone};
use crate::table::time::timers::Timer;
use crate::text::Typed;

pub struct Committed {
    /// The new posts, in order.
    pub owed: Vec<OwedPost<Arc<Post>>>,
    /// The first of them can be the command's reply.
    pub starts_with_the_reply: bool,
    /// What the sender alone is told.
    pub receipt: Option<Post>,
}

/// Commits the table's transaction, unless the command has stored more than it may.
///
/// With no `meter`, what it stores counts toward nobody's day. `is_secret` says that the command's
/// options held a secret.
pub fn commit(
    mut table: OpenTable<'_>,
    meter: Option<Meter>,
    cause: InteractionId,
    is_secret: bool,
    earliest_alarm: &AtomicI64,
) -> Result<Committed> {
    let has_woken_the_campaign = campaign::leave(&mut table)?;
    note_who_is_played(&mut table)?;
    let bill = meter.map(|meter| meter.stop(&mut table)).transpose()?;

    let mut new_posts = log_and_tell(&mut table)?;
    let debts = table.debts();
    let receipt = say_what_is_next(&mut table, &mut new_posts, &debts);

    // A secret command has no public reply, so each of its edits counts toward Discord's limit.
    // While its sender still owes something, the edit waits for the rest.
    let has_new_posts = !new_posts.posts.is_empty();
    let awaits_more =
        is_secret && !has_new_posts && debts.iter().any(|debt| table.answers_for_seat(debt.by));
    let edit_delay = if awaits_more { EDIT_DELAY_IN_A_SECRET_TURN } else { EDIT_DELAY };
    schedule_edits(&mut table, edit_delay, has_new_posts)?;
    let owed = owe_posts(&mut table, new_posts.posts, cause)?;

    index_the_wait(&mut table, &debts)?;
    open_a_board(&mut table)?;
    let growth_of_the_record = save_the_record(&mut table)?;
    if let Some(bill) = bill {
        bill.pay(&mut table.tx, growth_of_the_record)?;
    }
    table.tx.commit()?;

    if let Some(PlayTime(alarm)) = table.record.wait.alarm {
        earliest_alarm.fetch_min(alarm, Ordering::Relaxed);
    }
    if table.wakes_others || has_woken_the_campaign {
        earliest_alarm.fetch_min(table.now.play.0, Ordering::Relaxed);
    }
    Ok(Committed { owed, starts_with_the_reply: new_posts.starts_with_the_reply, receipt })
}

/// If the command is about a saved character of the caller's own, notes that they are played here.
fn note_who_is_played(table: &mut OpenTable<'_>) -> Result {
    let Caller { channel, user, .. } = *table.caller;
    if let Some(entry) = entries(&table.events).find(|entry| entry.who.is_some())
        && entry.owner == Some(user)
        && !entry.posting.is_an_npcs
        && let Some(Identity::Saved(character)) = entry.who
    {
        table.tx.note_played(channel, user, character)?;
    }
    Ok(())
}

/// Owes an edit for each post that has changed. Edits that were waiting longer are brought forward,
/// now that play has moved on.
fn schedule_edits(table: &mut OpenTable<'_>, delay: i64, has_new_posts: bool) -> Result {
    let channel = table.caller.channel;
    let due = table.now.play + delay;
    for &post in &table.changed_posts {
        table.tx.owe_edit(channel, post, due)?;
    }
    if !table.changed_posts.is_empty() || (table.during.is_some() && has_new_posts) {
        table.tx.hasten_edits(channel, due)?;
    }
    Ok(())
}

/// Numbers the posts, and puts them in the outbox.
fn owe_posts(
    table: &mut OpenTable<'_>,
    posts: Vec<Post>,
    cause: InteractionId,
) -> Result<Vec<OwedPost<Arc<Post>>>> {
    let channel = table.caller.channel;
    let mut owed = Vec::new();
    for mut post in posts {
        post.shorten();
        table.record.last_post.0 += 1;
        let number = table.record.last_post;
        if post.tone == Tone::Summary {
            table.record.last_summary = number;
        }

        let owed_post = OwedPost { channel, number, cause, post: Arc::new(post) };
        table.tx.owe_post(&owed_post)?;
        owed.push(owed_post);
    }
    Ok(owed)
}

/// Writes down whom the table waits for, and when it next needs the bot.
fn index_the_wait(table: &mut OpenTable<'_>, debts: &[Debt]) -> Result {
    let users: BTreeSet<UserId> = debts.iter().flat_map(|debt| table.record.owners(debt)).collect();
    let wait = Wait {
        users: users.into_iter().collect(),
        alarm: table.record.timers.iter().filter_map(Timer::alarm).min(),
    };
    // A command that wakes other tables may have set this one's alarm too, and that must stand.
    if wait != table.record.wait && !table.wakes_others {
        table.tx.set_wait(table.caller.server, table.caller.channel, &wait)?;
        table.record.wait = wait;
    }
    Ok(())
}

/// Gives a conflict or scene that has just opened a board, and a place in the list of past
/// conflicts.
fn open_a_board(table: &mut OpenTable<'_>) -> Result {
    let Some((ticket, name)) = table.record.state.chapter() else {
        table.record.board = None;
        return Ok(());
    };
    if table.record.board == Some(ticket) {
        return Ok(());
    }

    let name = Typed::from(name.as_str());
    let system = table.game(None)?.0.as_str().to_owned();
    table.tx.open_board(table.caller.channel, ticket)?;
    table.tx.note_conflict(table.caller.channel, PastConflict { ticket, name, system })?;
    table.record.board = Some(ticket);
    Ok(())
}

/// Returns how many bytes the record has grown by.
fn save_the_record(table: &mut OpenTable<'_>) -> Result<i64> {
    let Caller { server, channel, parent, .. } = *table.caller;
    table.record.parent = parent;
    table.record.inherited = table.layers.inherited(table.caller);

    let new_size = table.tx.save_table(server, channel, &table.record)?;
    if table.room.is_some_and(|room| new_size > room) {
        return Err(Limit::TableFull.into());
    }
    Ok(new_size as i64 - table.stored_size as i64)
}
