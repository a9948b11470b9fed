//! `/todo`

use jiff::Timestamp;

use super::denial::Result;
use super::record::Record;
use super::sitting::{OpenTable, Reply};
use super::{Caller, Post, prompt};
use crate::clock::for_each_reader;
use crate::rules::model::Seat;

impl OpenTable<'_> {
    pub async fn todo(&mut self) -> Result<Reply> {
        let Caller { server, user, .. } = *self.caller;
        let (users, mut tables) = (self.played_for(), Vec::new());
        for channel in self.tx.waiting_for(server, &users).await? {
            let Some(record) = self.tx.table::<Record>(channel).await.ok().flatten() else {
                tables.push((
                    Timestamp::MAX,
                    format!(
                        "The table in {channel} is damaged. Manage Server can `/gm reset` it.\n"
                    ),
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
            let due = debts.iter().filter_map(|debt| record.deadline(debt, self.now)).min();
            let name = record.state.conflict().map(|conflict| {
                format!(
                    "**{}**{} in ",
                    conflict.name,
                    if conflict.paused().is_some() { " (paused)" } else { "" }
                )
            });
            let link = self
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
                    record.state.conflict().and_then(|it| self.house().situation(it)).ok().as_ref()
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
        Ok(Reply::Private(Post {
            title: Some("What you owe".to_owned()),
            lines,
            ..Post::default()
        }))
    }
}
