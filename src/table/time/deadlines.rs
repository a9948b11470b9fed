//! What the bot does at a table whose alarm has come, and `/gm extend`, which puts that off.
//!
//! A debt whose deadline passes *lapses*: the rules answer it by its owner's standing orders, or by
//! default. That player is then *silent*, and is not waited for until they act again. Where the
//! setting `at-deadline` is `remind`, nothing lapses.

use std::collections::BTreeSet;

use super::deadline_settings::{AT_DEADLINE, Lapse};
use super::time_options::read_period;
use super::timers::{
    RungTimers, allow_for_delivery, drop_idle_timers, period_in_force, rearm_timers, ring_timers,
};
use crate::ids::Ticket;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::rules::game::MOST_DICE_AT_ONCE;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::state::{Debt, Owed, Seat};
use crate::rules::play::Command;
use crate::table::error::Result;
use crate::table::open::campaign::finish_entering_the_campaign;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Alert;
use crate::text::Typed;

/// Lapses the debts that are overdue, and then reminds those who still owe.
pub fn do_what_is_due(table: &mut OpenTable<'_>) -> Result {
    finish_entering_the_campaign(table)?;
    drop_idle_timers(table, &table.debts());
    allow_for_delivery(table)?;
    let RungTimers { nearly_due, mut overdue } = ring_timers(table);

    let acts_at_deadlines = table.settings.get(&AT_DEADLINE) == Lapse::Act;
    let lapsed = if acts_at_deadlines { overdue.clone() } else { Vec::new() };
    note_who_is_silent(table, &lapsed);
    table.play_and_keep_unless_empty(Command::Lapse(lapsed.clone()))?;
    if table.dice_used >= MOST_DICE_AT_ONCE {
        // What there were no dice for rings again at once, after other tables have had their turn.
        // Until then it is not called overdue.
        rearm_timers(&mut table.record, &lapsed);
        overdue.clear();
    }

    // A scene only goes on without the late, so its warning does not say that the bot will act.
    let is_a_scene = table.conflict().is_err() && table.record.state.ongoing_scene().is_ok();
    let will_act = acts_at_deadlines && !is_a_scene;
    remind(table, &overdue, News::Overdue);
    remind(table, &nearly_due, |names| News::NearlyDue { acts: will_act, names });

    catch_up_with_the_campaign(table);
    Ok(())
}

/// Marks the players whose debts have lapsed, and alerts those who were not silent already.
fn note_who_is_silent(table: &mut OpenTable, lapsed: &[Ticket]) {
    let mut late_players = BTreeSet::new();
    for debt in table.debts() {
        if let Seat::Player(user) = debt.by
            && lapsed.contains(&debt.ticket)
        {
            late_players.insert(user);
        }
    }

    for user in late_players {
        if !table.record.silent.contains(&user) {
            table.record.silent.push(user);
            table.alerts.insert((Alert::Missed, user));
        }
    }
}

/// Says `news` of those among these debts that are still owed, and pings their owners again.
fn remind(table: &mut OpenTable, tickets: &[Ticket], news: impl FnOnce(Value) -> News) {
    let debts = table.debts();
    let mut names = Vec::new();
    for debt in debts.iter().filter(|debt| tickets.contains(&debt.ticket)) {
        let is_the_gms_post = debt.owed == Owed::Post && debt.by == Seat::Gm;
        let name: Value = if is_the_gms_post { Phrase::TheGm.into() } else { (&debt.name).into() };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    if names.is_empty() {
        return;
    }

    table.say(news(names.into()));
    let known_debts = table.known_debts.get_or_insert(debts);
    known_debts.retain(|debt| !tickets.contains(&debt.ticket));
}

/// If another of the campaign's tables has changed who owes what here, prompts everyone afresh.
fn catch_up_with_the_campaign(table: &mut OpenTable) {
    let debts = table.debts();
    let lacks_a_timer =
        |debt: &Debt| debt.is_pressing && table.record.deadline(debt, table.now).is_none();
    let has_untimed_debts = period_in_force(table).is_some() && debts.iter().any(lacks_a_timer);
    let is_behind = table.record.is_behind || (table.campaign.is_some() && has_untimed_debts);
    table.record.is_behind = false;

    if is_behind && table.events.is_empty() && !debts.is_empty() {
        table.say(News::Meanwhile);
        table.prompt_and_ping_everyone();
    }
}

pub fn extend_deadlines(table: &mut OpenTable, by: &Typed) -> Result<Reply> {
    table.require_gm()?;
    let extension = read_period("by", by.clone())?;
    if table.record.timers.is_empty() {
        return Err(Denial::NoDeadline.into());
    }

    for timer in &mut table.record.timers {
        timer.extend(extension, table.now.play);
    }
    table.prompt_and_ping_from_here();
    Ok(table.say(News::Extended(extension.to_string())))
}
