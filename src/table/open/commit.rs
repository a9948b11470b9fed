//! Turning what a command gathered into log entries, posts and index rows, in its one transaction.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::report::picture;
use crate::store::{Stamp, Wait};
use crate::table::open::during;
use crate::table::output::prompt;
use crate::table::prelude::*;
use crate::table::time::deadlines::{Timer, wind_timers};

pub async fn commit(
    mut table: OpenTable<'_>,
    cause: InteractionId,
    earliest_alarm: &AtomicI64,
) -> Result<Vec<Owing<Arc<Post>>>> {
    let Caller { server, channel, parent, .. } = *table.caller;
    let (mut posts, debts) = (log_events(&mut table).await?, table.debts());
    if let Some(first) = posts.first_mut() {
        first.buttons.append(&mut table.offered);
    }
    let last = PostNumber(table.record.last_post.0 + posts.len() as u64);
    let newly_timed = wind_timers(&mut table, &debts, posts.last().map(|_| last));
    if let Some(post) =
        posts.last_mut().filter(|_| table.known_debts.is_some() || !newly_timed.is_empty())
    {
        add_what_is_next(&table, post, &debts, &newly_timed);
        table.record.last_prompt = last;
    }
    let mut owed = Vec::new();
    for mut post in posts {
        post.shorten();
        table.record.last_post.0 += 1;
        if post.tone == Tone::Summary {
            table.record.last_summary = table.record.last_post;
        }
        let owing = Owing { channel, number: table.record.last_post, cause, post: Arc::new(post) };
        table.tx.owe(&owing).await?;
        owed.push(owing);
    }
    write_index(&mut table, &debts).await?;
    (table.record.parent, table.record.inherited) = (parent, table.layers.inherited(table.caller));
    let size = table.tx.save_table(server, channel, &table.record).await?;
    if table.room.is_some_and(|room| size > room) {
        return Err(Denial::TableFull);
    }
    table.tx.commit().await?;
    let woken = table.wakes_others.then_some(table.now.play);
    let alarm = table.record.wait.alarm.into_iter().chain(woken).min();
    earliest_alarm.fetch_min(alarm.map_or(i64::MAX, |at| at.0), Ordering::Relaxed);
    Ok(owed)
}

async fn log_events(table: &mut OpenTable<'_>) -> Result<Vec<Post>> {
    let Caller { channel, user, .. } = *table.caller;
    let during = table.during.or(during(&table.record.state));
    let stamp = Stamp { channel, during, user, at: table.now.wall };
    let mut posts: Vec<Post> = Vec::new();
    for event in std::mem::take(&mut table.events) {
        match event {
            Event::Summary(summary) => posts.push(Post::summary(summary, Audience::Table)),
            Event::Map(map) => {
                posts.last_mut().into_iter().for_each(|post| post.map = Some(picture(map.clone())))
            }
            Event::Quarrel(ticket, modes) => posts
                .last_mut()
                .into_iter()
                .for_each(|post| prompt::offer_conflict(post, ticket, &modes)),
            Event::Entry(mut entry) => {
                entry.entrust(&table.record.gms, || table.record.counters.ticket());
                table.record.last_entry.0 += 1;
                tell(&mut posts, &entry, table.record.last_entry);
                let during = stamp
                    .during
                    .map(|(conflict, round)| (conflict, entry.passing.round.unwrap_or(round)));
                let post = PostNumber(table.record.last_post.0 + posts.len() as u64);
                table
                    .tx
                    .log(Stamp { during, ..stamp }, table.record.last_entry, post, &entry)
                    .await?;
            }
        }
    }
    Ok(posts)
}

/// Pings for each debt that is new, has stopped waiting on someone else, or has a new deadline.
fn add_what_is_next(table: &OpenTable, post: &mut Post, debts: &[Debt], timed: &[Ticket]) {
    prompt::add_to(post, &table.record, table.latest().ok().as_ref(), table.now);
    let covers = |old: &Debt, new: &Debt| {
        (old.ticket, old.owed) == (new.ticket, new.owed) && old.is_pressing >= new.is_pressing
    };
    let known = table.known_debts.as_ref();
    let is_known =
        |debt: &Debt| known.is_none_or(|known| known.iter().any(|old| covers(old, debt)));
    let news = debts.iter().filter(|debt| timed.contains(&debt.ticket) || !is_known(debt));
    for user in news.flat_map(|debt| {
        table.record.owners(debt).into_iter().filter_map(|user| {
            table.answers_for(user).filter(|&who| who == user || debt.by != Seat::Gm)
        })
    }) {
        // Whoever sent the command is reading its reply. A summary comes separately.
        if !post.pings.contains(&user) && (post.title.is_some() || user != table.caller.user) {
            post.pings.push(user);
        }
    }
}

async fn write_index(table: &mut OpenTable<'_>, debts: &[Debt]) -> Result {
    let users: BTreeSet<UserId> = debts.iter().flat_map(|debt| table.record.owners(debt)).collect();
    let wait = Wait {
        users: users.into_iter().collect(),
        alarm: table.record.timers.iter().filter_map(Timer::alarm).min(),
    };
    if wait != table.record.wait && !table.wakes_others {
        table.tx.set_wait(table.caller.server, table.caller.channel, &wait).await?;
        table.record.wait = wait;
    }
    let open = table.record.state.conflict().ok();
    if let Some(conflict) = open.filter(|open| Some(open.ticket) != table.record.board) {
        table.tx.open_board(table.caller.channel, conflict.ticket).await?;
        table.tx.note_conflict(table.caller.channel, conflict).await?;
    }
    table.record.board = open.map(|conflict| conflict.ticket);
    Ok(())
}

/// Adds an entry to the post that is being told, or starts one after a summary.
fn tell(posts: &mut Vec<Post>, entry: &Entry, number: LogNumber) {
    let open = posts.pop_if(|post| post.title.is_none());
    let mut post =
        open.unwrap_or_else(|| Post { avatar: entry.passing.avatar.clone(), ..Post::default() });
    let text = report::fact(Audience::Table.entry(entry), Detail::Full);
    // An entry of several lines stands apart from the next.
    if post.lines.last().is_some_and(|last| last.contains('\n') || text.contains('\n')) {
        post.lines.push(String::new());
    }
    post.lines.push(text);
    if entry.is_secret() {
        match post.buttons.iter_mut().find(|button| matches!(button.press, Press::Reveal(..))) {
            Some(Button { press: Press::Reveal(_, last, _), .. }) => *last = number,
            _ => post
                .buttons
                .push(Button::other("Reveal", Press::Reveal(number, number, entry.seal()))),
        }
    }
    posts.push(post);
}
