//! `/away`

use super::deadlines;
use crate::clock::for_each_reader;
use crate::store::Away;
use crate::table::prelude::*;

/// The caller, and those whom they cover for.
pub fn played_for(table: &OpenTable) -> Vec<UserId> {
    let covered = table.away.iter().filter(|away| away.cover == Some(table.caller.user));
    covered.map(|away| away.user).chain([table.caller.user]).collect()
}

pub async fn go_away(
    table: &mut OpenTable<'_>,
    period: Option<Typed>,
    cover: Option<(UserId, bool)>,
    back: bool,
) -> Result<Reply> {
    let Caller { server, user, .. } = *table.caller;
    if back {
        if period.is_some() || cover.is_some() {
            return Err(Denial::AwayAndBack);
        }
        if table.away.iter().all(|away| away.user != user) {
            return Err(Denial::NotAway);
        }
        table.tx.come_back(server, user).await?;
        return Ok(table.say(News::Back(user)));
    }
    if cover.is_some_and(|(cover, is_bot)| is_bot || cover == user) {
        return Err(Denial::BadCover);
    }
    let period = period.map(|typed| deadlines::period("for", typed)).transpose()?;
    let until = period.map(|period| table.now.on_the_wall(table.now.play + period.0));
    let away = Away { user, until, cover: cover.map(|(cover, _)| cover) };
    table.tx.go_away(server, away).await?;
    table.away = table.tx.away(server, table.now.wall).await?;
    for channel in table.tx.waiting_for(server, &played_for(table)).await? {
        table.tx.set_alarm(channel, table.now.play).await?;
    }
    table.wakes_others = true;
    let until = until.map(|at| Value::Finished(for_each_reader(at)));
    table.say(News::Away(user, until.into(), away.cover));
    if away.cover.is_some() {
        let others = table.debts().into_iter().filter(|debt| debt.by != Seat::Player(user));
        table.known_debts = Some(others.collect());
    }
    let warning = "Where you are the only GM, I play your NPCs by their orders, or pass for them. `/conflict pause` there stops that, and `/gm share` adds a GM.";
    Ok(Reply::Public { aside: table.is_gm().then(|| Post::plain(warning)) })
}
