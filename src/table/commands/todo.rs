//! `/todo`: every table on the server that is waiting for the caller, the most urgent first.

use jiff::Timestamp;

use crate::clock::timestamp_markup;
use crate::ids::ChannelId;
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::fact::Audience;
use crate::rules::model::state::{Debt, Seat};
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::open::record::Record;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::table::output::prompt;
use crate::table::time::away::played_for;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TodoItem {
    /// The end of time, where there is no deadline.
    due: Timestamp,
    text: String,
}

impl TodoItem {
    fn new(deadline: Option<Timestamp>, text: ReplyText) -> Self {
        Self { due: deadline.unwrap_or(Timestamp::MAX), text: markdown(text) }
    }
}

pub fn show_todo(table: &mut OpenTable<'_>) -> Result<Reply> {
    Ok(Reply::Private(what_is_owed(table)?))
}

pub fn what_is_owed(table: &mut OpenTable<'_>) -> Result<Post> {
    let mut items = todo_items(table)?;
    items.sort();

    let mut lines: Vec<String> = items.into_iter().map(|item| item.text).collect();
    if lines.is_empty() {
        lines.push(markdown(ReplyText::NothingToDo));
    }
    Ok(Post::titled(markdown(ReplyText::TodoTitle), lines))
}

/// They include what is owed by anyone whom the caller is covering for.
fn todo_items(table: &mut OpenTable<'_>) -> Result<Vec<TodoItem>> {
    let players = played_for(table);
    let in_sight = table.tx.tables_in_sight(table.caller.visit())?;

    let mut items = Vec::new();
    for channel in table.tx.waiting_for(table.caller.server, &players)? {
        let Ok(Some(record)) = table.tx.table::<Record>(channel) else {
            items.push(TodoItem::new(None, ReplyText::DamagedTable(channel)));
            continue;
        };
        let mut debts = record.state.debts();
        debts.retain(|debt| match debt.by {
            Seat::Player(player) => players.contains(&player),
            Seat::Gm => record.gms.contains(&table.caller.user),
        });
        if debts.is_empty() {
            continue;
        }

        let deadline = debts.iter().filter_map(|debt| record.deadline(debt, table.now)).min();
        let text = if in_sight.contains(&channel) {
            describe_debts(table, channel, &record, &debts, deadline)?
        } else {
            ReplyText::AwaitedOutOfSight(channel)
        };
        items.push(TodoItem::new(deadline, text));
    }
    Ok(items)
}

/// `channel` and `record` are those of the table that waits, which need not be this one.
fn describe_debts(
    table: &mut OpenTable<'_>,
    channel: ChannelId,
    record: &Record,
    debts: &[Debt],
    deadline: Option<Timestamp>,
) -> Result<ReplyText> {
    let Caller { server, user, .. } = *table.caller;
    let link = table.tx.link_to_post(server, channel, record.last_prompt)?;
    let situation = record
        .state
        .ongoing_conflict()
        .and_then(|conflict| table.table_games().situation(conflict))
        .ok();
    let reader = if record.gms.contains(&user) { Audience::Gm } else { Audience::Player(user) };

    Ok(ReplyText::OwedAtATable {
        playing: record.state.chapter().map(|(_ticket, name)| name.clone()),
        is_paused: situation.as_ref().is_some_and(|situation| situation.paused().is_some()),
        channel,
        link: link.map(Markdown),
        debts: Markdown(prompt::waiting_on(debts, situation.as_ref(), reader)),
        deadline: deadline.map(|time| Markdown(timestamp_markup(time))),
    })
}
