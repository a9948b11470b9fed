//! What each command does at an open table, with a module for each family of commands.
//!
//! [`decide`] is the way in. A command checks who may give it, finds what its options name, and
//! hands the rest to the rules. The words of its replies are in `report/wording/reply.toml`.

mod acting_sheet;
pub mod additions;
mod between;
pub mod between_actions;
pub mod book;
pub mod calls;
pub mod campaigns;
pub mod characters;
pub mod conflicts;
pub mod details;
mod encounters;
pub mod erasure;
pub mod games;
mod gms;
pub mod guide;
mod hearers;
mod help;
pub mod holdings;
pub mod log;
mod mending;
pub mod odds;
pub mod open_offers;
pub mod orders;
pub mod party;
pub mod play;
pub mod privacy;
pub mod ready_made;
mod recap;
pub mod reset;
pub mod rolls;
pub mod rosters;
pub mod scenes;
pub mod settings;
mod speaker;
pub mod speech;
pub mod suggest;
mod todo;
pub mod tracks;
mod turns;

use super::Stored;
use super::error::Result;
use super::input::press::obey_button;
use super::input::request::{MOST_BYTES_KEPT_FOR_A_USER, Request};
use super::open::{OpenTable, Reply};
use super::time::away::go_away;
use crate::report::messages::denial::Denial;
use crate::report::messages::limit::Limit;
use crate::rules::model::fact::Event;
use crate::rules::model::state::{Conflict, Seat};
use crate::rules::play::view::summary::scoreboard;
use crate::rules::play::{Move, Ruling};
use crate::table::open::campaign::finish_entering_the_campaign;

/// Carries out a request, and applies the checks that every command shares. Those depend on what
/// the command turns out to do, so they come after it; a refusal stores nothing.
pub fn decide(table: &mut OpenTable<'_>, request: Request) -> Result<Reply> {
    if !request.only_looks() {
        finish_entering_the_campaign(table)?;
    }
    let is_a_ruling = counts_as_a_ruling(table, &request);
    let is_barred = table.bars(table.caller.user) && !table.caller.manages_server;
    table.room = request.largest_record().map(|room| room.max(table.stored_size));
    let bytes_kept_before =
        if request.adds_to_what_is_kept() { Some(bytes_kept_by_caller(table)?) } else { None };

    let reply = dispatch_as_present(table, request)?;

    let leads_to_a_post = !table.events.is_empty()
        || !table.changed_posts.is_empty()
        || matches!(reply, Reply::Menu(_) | Reply::Modal(_));
    if leads_to_a_post && table.caller.is_muted {
        return Err(Denial::Muted.into());
    }
    if leads_to_a_post && is_barred {
        return Err(Denial::Barred.into());
    }
    if let Some(before) = bytes_kept_before
        && bytes_kept_by_caller(table)? > before.max(MOST_BYTES_KEPT_FOR_A_USER)
    {
        return Err(Limit::KeepsTooMuch.into());
    }

    if let Some(Event::Entry(first_entry)) = table.events.first_mut() {
        first_entry.is_a_ruling = is_a_ruling;
    }
    Ok(reply)
}

/// Whether the log should mark the request as the GM's stepping in.
fn counts_as_a_ruling(table: &OpenTable, request: &Request) -> bool {
    let is_gathering = table.conflict().is_ok_and(Conflict::is_gathering);
    let is_in_play = request.is_a_gms_tool() || (table.during.is_some() && !is_gathering);
    request.is_a_ruling() && table.is_gm() && is_in_play
}

fn bytes_kept_by_caller(table: &mut OpenTable<'_>) -> Stored<usize> {
    table.tx.bytes_of(table.caller.server, table.caller.user)
}

/// A player who has missed a deadline is waited for again once they do anything in public.
fn dispatch_as_present(table: &mut OpenTable<'_>, request: Request) -> Result<Reply> {
    let silent_before = table.record.silent.clone();
    // `/away` sees to the list itself.
    if !matches!(request, Request::Away(_)) {
        let mut still_silent = silent_before.clone();
        still_silent.retain(|&player| !table.answers_for_seat(Seat::Player(player)));
        table.record.silent = still_silent;
    }

    let reply = dispatch(table, request)?;

    // Looking at something in private is no sign of being back.
    if table.events.is_empty() {
        table.record.silent = silent_before;
    }
    Ok(reply)
}

fn dispatch(table: &mut OpenTable<'_>, request: Request) -> Result<Reply> {
    match request {
        Request::Act(form) => play::act(table, *form),
        Request::Away(request) => go_away(table, request),
        Request::Campaign(request) => campaigns::campaign_command(table, request),
        Request::Character(request) => characters::character_command(table, request),
        Request::Conflict(request) => conflicts::conflict_command(table, request),
        Request::Done { character } => turns::declare_nothing_more(table, character),
        Request::Game(request) => games::game_command(table, request),
        Request::Gm(request) => gms::gm_command(table, request),
        Request::Help { topic: Some(topic) } => help::show_help(table, topic),
        Request::Help { topic: None } => guide::show_first_page(table),
        Request::Holdings(user) => holdings::show_holdings(table, user),
        Request::Log(request) => log::show_log(table, request),
        Request::Map(request) => conflicts::map_command(table, request),
        Request::Odds(request) => odds::show_odds(table, *request),
        Request::Orders { character, request } => orders::orders_command(table, character, request),
        Request::Press(press) => obey_button(table, press),
        Request::Recap { since } => recap::show_recap(table, since),
        Request::Roll(request) => rolls::roll_command(table, request),
        Request::Ruling(ruling) => dispatch_ruling(table, ruling),
        Request::Scene(request) => scenes::scene_command(table, request),
        Request::Settings(request) => settings::settings_command(table, request),
        Request::Speak(request) => speech::speech_command(table, request),
        Request::Standing => Ok(table.show(scoreboard(&table.latest_situation()?))),
        Request::Todo => todo::show_todo(table),
        Request::Track(request) => tracks::track_command(table, request),
        // These belong to no one table, and are answered before any is opened.
        Request::Privacy(_) | Request::Book(_) => Err(Denial::Stale.into()),
    }
}

fn dispatch_ruling(table: &mut OpenTable<'_>, ruling: Ruling) -> Result<Reply> {
    match ruling {
        Ruling::Permit { character, mods: None, refuse }
            if party::is_asking(table, &character)? =>
        {
            party::rule_by_name(table, &character, !refuse)
        }
        Ruling::Adjust { .. } | Ruling::Damage { .. } | Ruling::Effect { .. }
            if table.conflict().is_err() =>
        {
            between::rule(table, ruling)
        }
        Ruling::CreateMap { .. } if !table.caller.bot_can_attach => {
            Err(Denial::CannotAttach.into())
        }
        _ => gms::play_as_gm(table, Move::Gm(ruling)),
    }
}
