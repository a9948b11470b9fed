//! `/todo`

use jiff::Timestamp;

use crate::clock::for_each_reader;
use crate::table::output::prompt;
use crate::table::prelude::*;
use crate::table::time::away::played_for;

pub fn show_todo(table: &mut OpenTable<'_>) -> Result<Reply> {
    Ok(Reply::Private(what_is_owed(table)?))
}

pub fn what_is_owed(table: &mut OpenTable<'_>) -> Result<Post> {
    let Caller { server, user, .. } = *table.caller;
    let (users, mut tables) = (played_for(table), Vec::new());
    let in_sight = table.tx.tables_in_sight(table.caller.visit())?;
    for channel in table.tx.waiting_for(server, &users)? {
        let Some(record) = table.tx.table::<Record>(channel).ok().flatten() else {
            let text =
                format!("The table in {channel} is damaged. Manage Server can `/gm reset` it.\n");
            tables.push((Timestamp::MAX, text));
            continue;
        };
        let mut debts = record.state.debts();
        debts.retain(|debt| match debt.by {
            Seat::Player(player) => users.contains(&player),
            Seat::Gm => record.gms.contains(&user),
        });
        if debts.is_empty() {
            continue;
        }
        let due = debts.iter().filter_map(|debt| record.deadline(debt, table.now)).min();
        if !in_sight.contains(&channel) {
            tables
                .push((due.unwrap_or(Timestamp::MAX), format!("You are awaited in {channel}.\n")));
            continue;
        }
        let now = record.state.conflict().and_then(|it| table.house().situation(it)).ok();
        let paused =
            if now.as_ref().is_some_and(|it| it.paused().is_some()) { " (paused)" } else { "" };
        let mut text = String::from_iter(
            record.state.chapter().map(|(_, name)| format!("**{name}**{paused} in ")),
        );
        text += &channel.to_string();
        let reader = if record.gms.contains(&user) { Audience::Gm } else { Audience::Player(user) };
        let waiting = prompt::waiting_on(&debts, now.as_ref(), reader);
        let link = table.tx.link(server, channel, record.last_prompt)?;
        text.extend(link.map(|link| format!(" · [go there]({link})")));
        text += &format!("\n{waiting}\n");
        text.extend(due.map(|due| format!("Deadline: {}.\n", for_each_reader(due))));
        tables.push((due.unwrap_or(Timestamp::MAX), text));
    }
    tables.sort();
    let mut lines: Vec<String> = tables.into_iter().map(|(_, text)| text).collect();
    if lines.is_empty() {
        lines.push("You owe nothing on this server.".to_owned());
    }
    Ok(Post::titled("What you owe", lines))
}
