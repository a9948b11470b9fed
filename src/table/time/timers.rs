//! A timer for each debt that holds play up: one nudge, and then the deadline.
//!
//! Timers count play time, which stands still while players cannot reach the bot. One runs only
//! from when the post that pings its owner has arrived.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::deadline_settings::{DEADLINE, SKIP_WEEKENDS};
use super::period::Period;
use crate::clock::{Now, PlayTime, timestamp_markup};
use crate::ids::{PostNumber, Ticket};
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::post::PostText;
use crate::rules::model::state::Debt;
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::table::open::record::Record;
use crate::text::Name;

/// Deadlines that are within this many seconds of each other are told as one, the earlier.
const SECONDS_TOLD_AS_ONE: i64 = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    /// Its debt's.
    ticket: Ticket,
    /// The setting `deadline`, as the timer started.
    period: Period,
    /// The post that pings its owner, and when that was last known to be on its way. `None` once
    /// the post has arrived.
    ping: Option<(PostNumber, PlayTime)>,
    /// `None` once the nudge has been sent.
    nudge: Option<PlayTime>,
    due: PlayTime,
    /// The deadline has passed, and its debt is still owed, as happens where deadlines only remind.
    is_spent: bool,
}

/// The debts whose timers have just rung.
#[derive(Default)]
pub struct RungTimers {
    pub nearly_due: Vec<Ticket>,
    pub overdue: Vec<Ticket>,
}

impl Timer {
    /// When it next needs the bot.
    pub fn alarm(&self) -> Option<PlayTime> {
        if self.is_spent { None } else { Some(self.nudge.unwrap_or(self.due)) }
    }

    /// Gives more time. If the deadline has passed, that counts from `now`.
    pub fn extend(&mut self, by: Period, now: PlayTime) {
        self.due = self.due.max(now);
        self.delay(by.seconds());
        self.is_spent = false;
    }

    fn delay(&mut self, seconds: i64) {
        self.nudge = self.nudge.map(|nudge| nudge + seconds);
        self.due = self.due + seconds;
    }
}

impl Record {
    /// The time of day at which a debt is due, if it has a timer.
    pub fn deadline(&self, debt: &Debt, now: Now) -> Option<Timestamp> {
        let timer = self.timers.iter().find(|timer| timer.ticket == debt.ticket)?;
        Some(now.wall_time_of(timer.due))
    }
}

/// How long each debt is given, unless deadlines are off or the conflict is paused.
pub fn period_in_force(table: &OpenTable) -> Option<Period> {
    let is_paused = table.conflict().is_ok_and(|conflict| conflict.paused().is_some());
    if is_paused { None } else { table.settings.get(&DEADLINE).period() }
}

/// Drops the timers of debts that no longer hold play up, or all of them if no deadline is in
/// force.
pub fn drop_idle_timers(table: &mut OpenTable, debts: &[Debt]) {
    if period_in_force(table).is_none() {
        table.record.timers.clear();
    }
    let is_pressing = |ticket| debts.iter().any(|debt| debt.ticket == ticket && debt.is_pressing);
    table.record.timers.retain(|timer| is_pressing(timer.ticket));
}

/// Starts a timer for each pressing debt that has none, or has one from before the setting was
/// changed. Returns those debts.
pub fn start_timers(table: &mut OpenTable, debts: &[Debt]) -> Vec<Ticket> {
    let Some(period) = period_in_force(table) else { return Vec::new() };
    let timers = &mut table.record.timers;
    timers.retain(|timer| timer.period == period);

    let mut untimed = Vec::new();
    for debt in debts {
        if debt.is_pressing && timers.iter().all(|timer| timer.ticket != debt.ticket) {
            untimed.push(debt.ticket);
        }
    }

    let now = table.now;
    let weekends = table.settings.get(&SKIP_WEEKENDS);
    let until_the_nudge = Period(period.seconds() * 3 / 4);
    for &ticket in &untimed {
        let nudge = now.play + until_the_nudge.seconds_from(now.wall, weekends.zone());
        let due = now.play + period.seconds_from(now.wall, weekends.zone());
        timers.push(Timer { ticket, period, ping: None, nudge: Some(nudge), due, is_spent: false });
    }
    untimed
}

/// Makes the timers of these debts run from when `post` arrives.
pub fn note_the_ping(table: &mut OpenTable, debts: &[Ticket], post: PostNumber) {
    for timer in &mut table.record.timers {
        if debts.contains(&timer.ticket) {
            timer.ping = Some((post, table.now.play));
        }
    }
}

/// Moves each timer by as long as its ping took to arrive. One whose ping has not cannot run out.
pub fn allow_for_delivery(table: &mut OpenTable<'_>) -> Result {
    let now = table.now.play;
    for timer in &mut table.record.timers {
        let Some((post, PlayTime(sent))) = timer.ping else { continue };
        let delivery = table.tx.delivery(table.caller.channel, post)?;
        let PlayTime(on_its_way_until) = delivery.map_or(now, |delivery| delivery.at);
        timer.delay(on_its_way_until.saturating_sub(sent).max(0));
        timer.ping = if delivery.is_some() { None } else { Some((post, now)) };
    }
    Ok(())
}

/// Moves on each timer whose alarm has come: from its nudge to its deadline, or from that to spent.
pub fn ring_timers(table: &mut OpenTable) -> RungTimers {
    let now = table.now;
    let weekends = table.settings.get(&SKIP_WEEKENDS);
    let rest_of_the_weekend = Period(0).seconds_from(now.wall, weekends.zone());

    let mut rung = RungTimers::default();
    for timer in &mut table.record.timers {
        if timer.alarm().is_none_or(|alarm| alarm > now.play) {
            continue;
        }
        if rest_of_the_weekend > 0 {
            // An outage or an extension can carry a timer into a weekend.
            timer.delay(rest_of_the_weekend + timer.period.seconds() / 4);
        } else if timer.nudge.is_some() {
            timer.nudge = None;
            // However late the nudge is, there is time to act on it.
            timer.due = timer.due.max(now.play + timer.period.seconds() / 8);
            rung.nearly_due.push(timer.ticket);
        } else {
            timer.is_spent = true;
            rung.overdue.push(timer.ticket);
        }
    }
    rung
}

/// Lets the spent timers of these debts ring again.
pub fn rearm_timers(record: &mut Record, debts: &[Ticket]) {
    for timer in &mut record.timers {
        if debts.contains(&timer.ticket) {
            timer.is_spent = false;
        }
    }
}

/// A line for each deadline of these debts, with whose it is if there are several.
pub fn deadline_lines(record: &Record, debts: &[Debt], now: Now) -> Vec<String> {
    let names_by_deadline = names_by_deadline(record, debts, now);
    let is_the_only_one = names_by_deadline.len() == 1;

    let mut lines = Vec::new();
    for (deadline, names) in names_by_deadline {
        let names = if is_the_only_one { Vec::new() } else { names };
        let time = Markdown(timestamp_markup(deadline));
        lines.push(markdown(PostText::Deadline { names, time }));
    }
    lines
}

fn names_by_deadline(record: &Record, debts: &[Debt], now: Now) -> BTreeMap<Timestamp, Vec<Name>> {
    let deadlines: Vec<Timestamp> =
        debts.iter().filter_map(|debt| record.deadline(debt, now)).collect();

    let mut names_by_deadline: BTreeMap<Timestamp, Vec<Name>> = BTreeMap::new();
    for debt in debts {
        let Some(due) = record.deadline(debt, now) else { continue };
        let is_near =
            |other: &Timestamp| due.duration_since(*other).as_secs() <= SECONDS_TOLD_AS_ONE;
        let told_as = deadlines.iter().copied().filter(is_near).min().unwrap_or(due);

        let names = names_by_deadline.entry(told_as).or_default();
        if !names.contains(&debt.name) {
            names.push(debt.name.clone());
        }
    }
    names_by_deadline
}
