//! A timer for each debt that play is waiting on: one nudge, and then the deadline.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::clock::{Now, PlayTime, for_each_reader};
use crate::rules::game::MOST_DICE_AT_ONCE;
use crate::table::open::campaign::finish_entering;
use crate::table::output::prompt;
use crate::table::prelude::*;
use crate::table::time::deadline_settings::{AT_DEADLINE, DEADLINE, Lapse, SKIP_WEEKENDS};
use crate::table::time::moment::{MomentReading, readings};
use crate::table::time::period::{Period, Tense};
use crate::text::listed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    ticket: Ticket,
    period: Period,
    /// The post that pings its owner, and when that was committed, until it is known to have arrived.
    ping: Option<(PostNumber, PlayTime)>,
    /// `None` once it has been sent.
    nudge: Option<PlayTime>,
    due: PlayTime,
    /// Where a deadline only reminds, it has.
    is_spent: bool,
}

impl Timer {
    fn delay(&mut self, seconds: i64) {
        (self.nudge, self.due) = (self.nudge.map(|at| at + seconds), self.due + seconds);
    }

    pub fn alarm(&self) -> Option<PlayTime> {
        (!self.is_spent).then(|| self.nudge.unwrap_or(self.due))
    }
}

impl Record {
    pub fn deadline(&self, debt: &Debt, now: Now) -> Option<Timestamp> {
        self.timers
            .iter()
            .find(|timer| timer.ticket == debt.ticket)
            .map(|timer| now.on_the_wall(timer.due))
    }

    /// A line for each deadline, with whose it is if they differ. Those a minute apart are told as the earlier.
    pub fn deadline_lines(&self, debts: &[Debt], now: Now) -> Vec<String> {
        let mut owing: BTreeMap<Timestamp, Vec<Name>> = BTreeMap::new();
        let timed = debts.iter().filter_map(|it| Some((self.deadline(it, now)?, it)));
        let timed = Vec::from_iter(timed);
        for (due, debt) in &timed {
            let near = timed
                .iter()
                .map(|it| it.0)
                .filter(|&it| due.duration_since(it).as_secs() <= 60)
                .min();
            let names = owing.entry(near.unwrap_or(*due)).or_default();
            if !names.contains(&debt.name) {
                names.push(debt.name.clone());
            }
        }
        let whose = |names| {
            if owing.len() == 1 { String::new() } else { format!(" for {}", listed(names)) }
        };
        owing
            .iter()
            .map(|(due, names)| format!("Deadline{}: {}.", whose(names), for_each_reader(*due)))
            .collect()
    }
}

/// Drops the timers of what is no longer owed. If it `starts`, there is a new one for each debt
/// that has none, and it returns those debts.
pub fn wind_timers(table: &mut OpenTable, debts: &[Debt], starts: bool) -> Vec<Ticket> {
    let is_paused = table.conflict().is_ok_and(|conflict| conflict.paused().is_some());
    let Some(period) = table.settings.get(&DEADLINE).0.filter(|_| !is_paused) else {
        table.record.timers.clear();
        return Vec::new();
    };
    let (timers, now) = (&mut table.record.timers, table.now);
    let mut untimed: Vec<Ticket> =
        debts.iter().filter(|debt| debt.is_pressing).map(|debt| debt.ticket).collect();
    timers.retain(|timer| untimed.contains(&timer.ticket) && (timer.period == period || !starts));
    untimed.retain(|ticket| starts && timers.iter().all(|timer| timer.ticket != *ticket));
    let zone = table.settings.get(&SKIP_WEEKENDS).0;
    let after = |period: Period| now.play + period.from(now.wall, zone.as_ref());
    timers.extend(untimed.iter().map(|&ticket| Timer {
        ticket,
        period,
        ping: None,
        nudge: Some(after(Period(period.0 * 3 / 4))),
        due: after(period),
        is_spent: false,
    }));
    untimed
}

/// These timers run from when that post arrives.
pub fn note_the_ping(table: &mut OpenTable, timed: &[Ticket], post: PostNumber) {
    let timers = table.record.timers.iter_mut().filter(|it| timed.contains(&it.ticket));
    timers.for_each(|timer| timer.ping = Some((post, table.now.play)));
}

pub fn extend_deadlines(table: &mut OpenTable, by: &Typed) -> Result<Reply> {
    table.require_gm()?;
    let by = period("by", by.clone())?;
    if table.record.timers.is_empty() {
        return Err(Denial::NoDeadline.into());
    }
    for timer in &mut table.record.timers {
        timer.due = timer.due.max(table.now.play);
        timer.delay(by.0);
        timer.is_spent = false;
    }
    table.known_debts = Some(table.debts());
    Ok(table.say(News::Extended(by.to_string())))
}

/// Moves each timer by as long as its ping took to arrive. One that has not cannot run out.
fn allow_for_delivery(table: &mut OpenTable<'_>) -> Result {
    for timer in &mut table.record.timers {
        let Some((post, since)) = timer.ping else { continue };
        let arrived = table.tx.delivery(table.caller.channel, post)?.map(|delivery| delivery.at);
        timer.delay(arrived.unwrap_or(table.now.play).0.saturating_sub(since.0).max(0));
        timer.ping = arrived.is_none().then_some((post, table.now.play));
    }
    Ok(())
}

/// Does what has come due.
pub fn do_what_is_due(table: &mut OpenTable<'_>) -> Result {
    finish_entering(table)?;
    wind_timers(table, &table.debts(), false);
    allow_for_delivery(table)?;
    let (now, only_reminds) = (table.now, table.settings.get(&AT_DEADLINE) == Lapse::Remind);
    // An outage or an extension can carry a timer into a weekend.
    let until_monday = Period(0).from(now.wall, table.settings.get(&SKIP_WEEKENDS).0.as_ref());
    let (mut overdue, mut nudged) = (Vec::new(), Vec::new());
    let has_rung = |timer: &&mut Timer| timer.alarm().is_some_and(|at| at <= now.play);
    for timer in table.record.timers.iter_mut().filter(has_rung) {
        if until_monday > 0 {
            timer.delay(until_monday + timer.period.0 / 4);
        } else if timer.nudge.take().is_some() {
            // However late the nudge is, there is time to act on it.
            timer.due = timer.due.max(now.play + timer.period.0 / 8);
            nudged.push(timer.ticket);
        } else {
            timer.is_spent = true;
            overdue.push(timer.ticket);
        }
    }
    let lapsed = if only_reminds { &[][..] } else { &overdue };
    let late = table.debts().into_iter().filter(|it| lapsed.contains(&it.ticket));
    let late = BTreeSet::from_iter(
        late.filter_map(|it| if let Seat::Player(user) = it.by { Some(user) } else { None }),
    );
    let late = Vec::from_iter(late.into_iter().filter(|it| !table.record.silent.contains(it)));
    table.record.silent.extend(&late);
    table.alerts.extend(late.iter().map(|&it| (Alert::Missed, it)));
    table.play_if_it_speaks(Command::Lapse(lapsed.to_vec()))?;
    if table.dice_used >= MOST_DICE_AT_ONCE {
        // What there were no dice for rings again at once, after other tables have had their turn.
        for timer in &mut table.record.timers {
            timer.is_spent &= !lapsed.contains(&timer.ticket);
        }
        overdue.clear();
    }
    let is_a_scene = table.conflict().is_err() && table.record.state.scene().is_ok();
    remind(table, &overdue, News::Overdue);
    remind(table, &nudged, |names| News::NearlyDue { acts: !only_reminds && !is_a_scene, names });
    let is_timed = table.settings.get(&DEADLINE).0.is_some()
        && !table.conflict().is_ok_and(|it| it.paused().is_some());
    let lacks_a_timer =
        |it: &Debt| is_timed && it.is_pressing && table.record.deadline(it, now).is_none();
    let debts = table.debts();
    let is_behind =
        table.record.is_behind || (table.campaign.is_some() && debts.iter().any(lacks_a_timer));
    table.record.is_behind = false;
    if is_behind && table.events.is_empty() && !debts.is_empty() {
        table.say(News::Meanwhile);
        table.known_debts = Some(Vec::new());
    }
    Ok(())
}

fn remind(table: &mut OpenTable, tickets: &[Ticket], news: impl FnOnce(Value) -> News) {
    let mut debts = table.debts();
    debts.retain(|debt| tickets.contains(&debt.ticket));
    if !debts.is_empty() {
        debts
            .iter_mut()
            .filter(|it| it.owed == Owed::Post && it.by == Seat::Gm)
            .for_each(|it| it.name = Name::fixed("the GM"));
        table.say(news(prompt::names(&debts, |_| true).into()));
        table
            .known_debts
            .get_or_insert_with(|| table.record.state.debts())
            .retain(|debt| !tickets.contains(&debt.ticket));
    }
}

/// From the option `name`.
pub fn period(name: &'static str, typed: Typed) -> Result<Period> {
    let expected = News::APeriod { or_off: false }.into();
    Period::read(&typed).ok_or(Denial::BadValue { name, typed, expected }.into())
}

/// The same, or the time to or since a moment, by default in the zone of `skip-weekends` or else in UTC.
pub fn span(table: &OpenTable, name: &'static str, typed: Typed, tense: Tense) -> Result<Period> {
    if let Some(period) = Period::read(&fold(typed.as_str()).trim_end_matches(" ago").into()) {
        return Ok(period);
    }
    let zone = table.settings.get(&SKIP_WEEKENDS).0.unwrap_or(jiff::tz::TimeZone::UTC);
    let spelt = |reading: MomentReading| {
        let has_a_time = reading.when.time() != jiff::civil::Time::midnight();
        reading.when.strftime(if has_a_time { "`%-d %b %R`" } else { "`%-d %b`" }).to_string()
    };
    match readings(&typed, &table.now.wall.to_zoned_datetime(zone), tense)[..] {
        [only] => Ok(only.gap),
        [one, other, ..] => {
            Err(Denial::WhichDate { one: Markdown(spelt(one)), other: Markdown(spelt(other)) }
                .into())
        }
        [] => Err(Denial::BadValue { name, typed, expected: News::APeriodOrADay.into() }.into()),
    }
}
