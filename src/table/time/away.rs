//! `/away`

use super::deadlines;
use super::period::Tense;
use crate::clock::for_each_reader;
use crate::store::Away;
use crate::table::prelude::*;

/// The caller, and those whom they cover for.
pub fn played_for(table: &OpenTable) -> Vec<UserId> {
    let covered = table.away.iter().filter(|away| away.cover == Some(table.caller.user));
    covered.map(|away| away.user).chain([table.caller.user]).collect()
}

#[derive(Clone, Debug, Default)]
pub struct AwayRequest {
    /// The player whom a GM marks, with whether that is a bot.
    pub user: Option<(UserId, bool)>,
    pub period: Option<Typed>,
    pub cover: Option<(UserId, bool)>,
    pub back: bool,
}

/// Drops the absences that other tables' GMs have marked. A player's own word comes first.
pub fn keep_the_absences_here(table: &mut OpenTable) {
    let gms = &table.record.gms;
    table.away.retain(|it| it.gm.is_none_or(|gm| gms.contains(&gm) && !gms.contains(&it.user)));
    table.away.sort_by_key(|it| it.gm.is_some());
}

pub fn go_away(table: &mut OpenTable<'_>, request: AwayRequest) -> Result<Reply> {
    let (AwayRequest { user, period, cover, back }, Caller { server, user: sender, .. }) =
        (request, table.caller);
    let (server, (user, is_bot)) = (*server, user.unwrap_or((*sender, false)));
    let gm = Some(*sender).filter(|it| *it != user);
    if gm.is_some() {
        table.require_gm()?;
        if is_bot || table.record.gms.contains(&user) {
            return Err(Denial::NotAPlayer.into());
        }
    }
    let was_silent = table.record.silent.extract_if(.., |it| *it == user).count() > 0;
    if back {
        if period.is_some() || cover.is_some() {
            return Err(Denial::AwayAndBack.into());
        }
        let all = table.tx.away(server, table.now.wall)?;
        if !was_silent && !all.iter().any(|it| it.user == user && (gm.is_none() || it.gm == gm)) {
            return Err(if gm.is_some() {
                Denial::NotMarkedAway(user).into()
            } else {
                Denial::NotAway.into()
            });
        }
        table.tx.come_back(server, user, gm)?;
        return Ok(table.say(News::Back(user)));
    }
    if cover.is_some_and(|(cover, is_bot)| is_bot || cover == user) {
        return Err(Denial::BadCover.into());
    }
    let period = period.map(|it| deadlines::span(table, "for", it, Tense::Future)).transpose()?;
    let until = period.map(|period| table.now.on_the_wall(table.now.play + period.0));
    let away = Away { user, until, cover: cover.map(|(cover, _)| cover), gm };
    table.tx.go_away(server, away)?;
    table.away = table.tx.away(server, table.now.wall)?;
    keep_the_absences_here(table);
    for channel in table.tx.waiting_for(server, &[played_for(table), vec![user]].concat())? {
        table.tx.set_alarm(channel, table.now.play)?;
    }
    table.wakes_others = true;
    let until = until.map(|at| Value::Finished(for_each_reader(at)));
    table.say(News::Away { user, until: until.into(), cover: away.cover, gm });
    if away.cover.is_some() {
        let others = table.debts().into_iter().filter(|debt| debt.by != Seat::Player(user));
        table.known_debts = Some(others.collect());
    }
    let warning = "Where you are the only GM, I play your NPCs by their orders, or pass for them. `/conflict pause` there stops that, and `/gm share` adds a GM.";
    Ok(Reply::Public { aside: (table.is_gm() && gm.is_none()).then(|| Post::plain(warning)) })
}
