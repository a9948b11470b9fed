//! `/todo`

use jiff::Timestamp;

use crate::clock::for_each_reader;
use crate::rules::model::Seat;
use crate::table::open::record::Record;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::denial::Result;
use crate::table::output::prompt;
use crate::table::time::away::played_for;
use crate::table::{Caller, Post};

pub async fn show_todo(table: &mut OpenTable<'_>) -> Result<Reply> {
    let Caller { server, user, .. } = *table.caller;
    let (users, mut tables) = (played_for(table), Vec::new());
    for channel in table.tx.waiting_for(server, &users).await? {
        let Some(record) = table.tx.table::<Record>(channel).await.ok().flatten() else {
            tables.push((
                Timestamp::MAX,
                format!("The table in {channel} is damaged. Manage Server can `/gm reset` it.\n"),
            ));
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
        let name = record.state.conflict().map(|conflict| {
            format!(
                "**{}**{} in ",
                conflict.name,
                if conflict.paused().is_some() { " (paused)" } else { "" }
            )
        });
        let link = table
            .tx
            .link(server, channel, record.last_prompt)
            .await?
            .map(|link| format!(" · [go there]({link})"));
        let deadline = due.map(|due| format!("\nDeadline: {}.", for_each_reader(due)));
        let text = format!(
            "{}{channel}{}\n{}{}\n",
            name.unwrap_or_default(),
            link.unwrap_or_default(),
            prompt::waiting_on(
                &debts,
                record.state.conflict().and_then(|it| table.house().situation(it)).ok().as_ref()
            ),
            deadline.unwrap_or_default()
        );
        tables.push((due.unwrap_or(Timestamp::MAX), text));
    }
    tables.sort();
    let mut lines: Vec<String> = tables.into_iter().map(|(_, text)| text).collect();
    if lines.is_empty() {
        lines.push("You owe nothing on this server.".to_owned());
    }
    Ok(Reply::Private(Post { title: Some("What you owe".to_owned()), lines, ..Post::default() }))
}
