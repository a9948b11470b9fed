//! Turning what a command gathered into log entries, posts and index rows, in its one transaction.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use super::meter::Meter;
use super::next_prompt::say_what_is_next;
use super::telling::tell;
use super::{campaign, entries};
use crate::store::{PastConflict, Wait};
use crate::table::output::retelling::{GATHERING, ONE_VISIT};
use crate::table::prelude::*;
use crate::table::time::deadlines::Timer;

pub struct Committed {
    pub owed: Vec<Owing<Arc<Post>>>,
    /// The first of them can be the command's reply.
    pub has_a_reply: bool,
    /// For the sender alone.
    pub receipt: Option<Post>,
}

/// With no `meter`, what it stores counts toward nobody's day.
pub fn commit(
    mut table: OpenTable<'_>,
    meter: Option<Meter>,
    cause: InteractionId,
    is_secret: bool,
    earliest_alarm: &AtomicI64,
) -> Result<Committed> {
    let Caller { server, channel, parent, .. } = *table.caller;
    let moves_debts = campaign::leave(&mut table)?;
    note_who_is_played(&mut table)?;
    let bill = meter.map(|meter| meter.stop(&mut table)).transpose()?;
    let (mut telling, debts) = (tell(&mut table)?, table.debts());
    let receipt = say_what_is_next(&mut table, &mut telling, &debts);
    // A secret command's post is no reply, so each edit of it counts toward Discord's limit.
    let has_more_to_do =
        is_secret && telling.posts.is_empty() && debts.iter().any(|it| table.sits(it.by));
    let due = table.now.play + if has_more_to_do { ONE_VISIT } else { GATHERING };
    for &post in &table.retold {
        table.tx.owe_edit(channel, post, due)?;
    }
    if !table.retold.is_empty() || (table.during.is_some() && !telling.posts.is_empty()) {
        table.tx.hasten_edits(channel, due)?;
    }
    let mut owed = Vec::new();
    for mut post in telling.posts {
        post.shorten();
        table.record.last_post.0 += 1;
        if post.tone == Tone::Summary {
            table.record.last_summary = table.record.last_post;
        }
        let owing = Owing { channel, number: table.record.last_post, cause, post: Arc::new(post) };
        table.tx.owe(&owing)?;
        owed.push(owing);
    }
    write_index(&mut table, &debts)?;
    (table.record.parent, table.record.inherited) = (parent, table.layers.inherited(table.caller));
    let size = table.tx.save_table(server, channel, &table.record)?;
    if table.room.is_some_and(|room| size > room) {
        return Err(Limit::TableFull.into());
    }
    if let Some(bill) = bill {
        bill.pay(&mut table.tx, size as i64 - table.size as i64)?;
    }
    table.tx.commit()?;
    let woken = (table.wakes_others || moves_debts).then_some(table.now.play);
    let alarm = table.record.wait.alarm.into_iter().chain(woken).min();
    earliest_alarm.fetch_min(alarm.map_or(i64::MAX, |at| at.0), Ordering::Relaxed);
    Ok(Committed { owed, has_a_reply: telling.starts_with_the_reply, receipt })
}

fn write_index(table: &mut OpenTable<'_>, debts: &[Debt]) -> Result {
    let users: BTreeSet<UserId> = debts.iter().flat_map(|debt| table.record.owners(debt)).collect();
    let wait = Wait {
        users: users.into_iter().collect(),
        alarm: table.record.timers.iter().filter_map(Timer::alarm).min(),
    };
    if wait != table.record.wait && !table.wakes_others {
        table.tx.set_wait(table.caller.server, table.caller.channel, &wait)?;
        table.record.wait = wait;
    }
    let open =
        table.record.state.chapter().map(|(ticket, name)| (ticket, Typed::from(name.as_str())));
    if let Some((ticket, name)) = open.clone().filter(|open| Some(open.0) != table.record.board) {
        let system = table.game(None)?.0.as_str().to_owned();
        table.tx.open_board(table.caller.channel, ticket)?;
        table.tx.note_conflict(table.caller.channel, PastConflict { ticket, name, system })?;
    }
    table.record.board = open.map(|open| open.0);
    Ok(())
}

fn note_who_is_played(table: &mut OpenTable<'_>) -> Result {
    let Caller { channel, user, .. } = *table.caller;
    let first = entries(&table.events).find(|it| it.who.is_some());
    let own = first.filter(|it| it.owner == Some(user) && !it.passing.is_an_npcs);
    match own.and_then(|it| it.who?.saved()) {
        Some(id) => Ok(table.tx.note_played(channel, user, id)?),
        None => Ok(()),
    }
}
