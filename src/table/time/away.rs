//! `/away`: not waiting for a player, or letting a cover play for them.
//!
//! An absence of a player's own holds at every table of the server. One that a GM marks holds only
//! at that GM's tables.

use super::period::Tense;
use super::time_options::read_period_or_moment;
use crate::clock::timestamp_markup;
use crate::ids::UserId;
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::post::PostText;
use crate::rules::model::state::Seat;
use crate::store::Absence;
use crate::table::error::Result;
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::table::output::post::Post;
use crate::text::Typed;

#[derive(Clone, Debug, Default)]
pub struct AwayRequest {
    /// The player whom a GM marks. `None` is the caller.
    pub user: Option<NamedUser>,
    pub period: Option<Typed>,
    /// Who plays for them meanwhile.
    pub cover: Option<NamedUser>,
    pub back: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct NamedUser {
    pub id: UserId,
    pub is_a_bot: bool,
}

pub fn go_away(table: &mut OpenTable<'_>, request: AwayRequest) -> Result<Reply> {
    let caller = table.caller.user;
    let user = request.user.map_or(caller, |named| named.id);
    let is_a_bot = request.user.is_some_and(|named| named.is_a_bot);
    let marking_gm = if user == caller { None } else { Some(caller) };
    if marking_gm.is_some() {
        table.require_gm()?;
        if is_a_bot || table.record.gms.contains(&user) {
            return Err(Denial::NotAPlayer.into());
        }
    }

    if request.back {
        if request.period.is_some() || request.cover.is_some() {
            return Err(Denial::AwayAndBack.into());
        }
        return end_absence(table, user, marking_gm);
    }

    if request.cover.is_some_and(|cover| cover.is_a_bot || cover.id == user) {
        return Err(Denial::BadCover.into());
    }
    let cover = request.cover.map(|cover| cover.id);
    let until = match request.period {
        Some(typed) => {
            let period = read_period_or_moment(table, "for", typed, Tense::Future)?;
            Some(table.now.wall_time_of(table.now.play + period.seconds()))
        }
        None => None,
    };
    begin_absence(table, Absence { user, until, cover, gm: marking_gm })
}

fn begin_absence(table: &mut OpenTable<'_>, absence: Absence) -> Result<Reply> {
    let Absence { user, until, cover, gm } = absence;
    let server = table.caller.server;
    table.record.silent.retain(|&silent| silent != user);
    table.tx.go_away(server, absence)?;
    table.away = table.tx.absences(server, table.now.wall)?;
    keep_the_absences_here(table);
    wake_the_tables_that_wait_for(table, user)?;

    let until = until.map(|time| Markdown(timestamp_markup(time)));
    table.say(News::Away { user, until: until.into(), cover, gm });
    if cover.is_some() {
        // The absent player's debts are new to their cover, who is pinged for them.
        let others = table.debts().into_iter().filter(|debt| debt.by != Seat::Player(user));
        table.known_debts = Some(others.collect());
    }

    if table.is_gm() && user == table.caller.user {
        return Ok(Reply::Public { aside: Some(Post::plain(markdown(PostText::OnlyGmIsAway))) });
    }
    Ok(PUBLIC)
}

/// Those that wait for the caller, or for anyone whom the caller covers for, are woken too.
fn wake_the_tables_that_wait_for(table: &mut OpenTable<'_>, user: UserId) -> Result {
    let mut users = played_for(table);
    users.push(user);
    for channel in table.tx.waiting_for(table.caller.server, &users)? {
        table.tx.set_alarm(channel, table.now.play)?;
    }
    table.wakes_others = true;
    Ok(())
}

/// A player can end any absence of theirs, and a GM only one that they have marked. Either can end
/// the silence that follows a missed deadline.
fn end_absence(table: &mut OpenTable<'_>, user: UserId, gm: Option<UserId>) -> Result<Reply> {
    let server = table.caller.server;
    let absences = table.tx.absences(server, table.now.wall)?;
    let can_be_ended =
        |absence: &Absence| absence.user == user && (gm.is_none() || absence.gm == gm);
    if !table.record.silent.contains(&user) && !absences.iter().any(can_be_ended) {
        let denial = if gm.is_some() { Denial::NotMarkedAway(user) } else { Denial::NotAway };
        return Err(denial.into());
    }

    table.record.silent.retain(|&silent| silent != user);
    table.tx.come_back(server, user, gm)?;
    Ok(table.say(News::Back(user)))
}

/// Drops the absences that other tables' GMs have marked, and puts players' own before the rest.
pub fn keep_the_absences_here(table: &mut OpenTable) {
    let gms = &table.record.gms;
    table.away.retain(|absence| match absence.gm {
        Some(marking_gm) => gms.contains(&marking_gm) && !gms.contains(&absence.user),
        None => true,
    });
    table.away.sort_by_key(|absence| absence.gm.is_some());
}

/// Those whom the caller covers for, and the caller.
pub fn played_for(table: &OpenTable) -> Vec<UserId> {
    let caller = table.caller.user;
    let covered = table.away.iter().filter(|absence| absence.cover == Some(caller));
    covered.map(|absence| absence.user).chain([caller]).collect()
}
