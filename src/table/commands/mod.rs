//! What each command does at an open table.

mod acting_sheet;
pub mod additions;
pub mod between;
pub mod book;
pub mod calls;
pub mod campaigns;
pub mod characters;
pub mod conflicts;
pub mod details;
pub mod encounters;
pub mod erasure;
pub mod games;
pub mod gms;
pub mod guide;
pub mod hearers;
pub mod help;
pub mod holdings;
pub mod log;
pub mod mending;
pub mod odds;
pub mod orders;
pub mod party;
pub mod play;
pub mod privacy;
pub mod ready_made;
pub mod recap;
pub mod reset;
pub mod rolls;
pub mod rosters;
pub mod scenes;
pub mod settings;
pub mod speaker;
pub mod speech;
pub mod suggest;
pub mod todo;
pub mod track_room;
pub mod tracks;
pub mod turns;

use self::speech::speech_command;
use super::input::press::obey_button;
use super::input::request::MOST_KEPT;
use super::time::away::go_away;
use crate::rules::play::Ruling;
use crate::rules::play::view::summary::scoreboard;
use crate::table::open::campaign::finish_entering;
use crate::table::prelude::*;
use characters::character_command;
use conflicts::{conflict_command, map_command};
use gms::{gm_command, play_as_gm};
use help::show_help;
use log::show_log;
use odds::show_odds;
use orders::orders_command;
use play::act;
use rolls::roll_command;
use settings::settings_command;
use todo::show_todo;
use turns::declare_nothing_more;

pub fn decide(table: &mut OpenTable<'_>, request: Request) -> Result<Reply> {
    if !request.only_looks() {
        finish_entering(table)?;
    }
    let is_gathering = table.conflict().is_ok_and(Conflict::is_gathering);
    let is_in_play = request.is_a_gms_tool() || (table.during.is_some() && !is_gathering);
    let is_a_ruling = request.is_a_ruling() && table.is_gm() && is_in_play;
    let is_barred = table.bars(table.caller.user) && !table.caller.manages_server;
    table.room = request.room().map(|room| room.max(table.size));
    let kept = match request.adds_to_what_is_kept() {
        true => Some(table.tx.bytes_of(table.caller.server, table.caller.user)?),
        false => None,
    };
    let silent = table.record.silent.clone();
    // `/away` sees to that itself.
    if !matches!(request, Request::Away(_)) {
        table.record.silent =
            silent.iter().copied().filter(|&it| !table.sits(Seat::Player(it))).collect();
    }
    let reply = dispatch(table, request)?;
    // Looking at something in private is no sign of being back.
    if table.events.is_empty() {
        table.record.silent = silent;
    }
    let leads_to_a_post = !table.events.is_empty()
        || !table.retold.is_empty()
        || matches!(reply, Reply::Menu(_) | Reply::Modal(_));
    if leads_to_a_post && table.caller.is_muted {
        return Err(Denial::Muted.into());
    }
    if leads_to_a_post && is_barred {
        return Err(Denial::Barred.into());
    }
    if let Some(before) = kept
        && table.tx.bytes_of(table.caller.server, table.caller.user)? > before.max(MOST_KEPT)
    {
        return Err(Limit::KeepsTooMuch.into());
    }
    if let Some(Event::Entry(entry)) = table.events.first_mut() {
        entry.is_a_ruling = is_a_ruling;
    }
    Ok(reply)
}

fn dispatch(table: &mut OpenTable<'_>, request: Request) -> Result<Reply> {
    match request {
        Request::Roll(it) => roll_command(table, it),
        Request::Map(request) => map_command(table, request),
        Request::Act(form) => act(table, *form),
        Request::Speak(request) => speech_command(table, request),
        Request::Done { character } => declare_nothing_more(table, character),
        Request::Standing => Ok(table.show(scoreboard(&table.latest()?))),
        Request::Help { topic: Some(topic) } => show_help(table, topic),
        Request::Help { topic: None } => guide::show_first_page(table),
        Request::Press(press) => obey_button(table, press),
        Request::Orders { character, request } => orders_command(table, character, request),
        Request::Away(request) => go_away(table, request),
        // It belongs to no one table, so it never comes to a sitting.
        Request::Privacy(_) | Request::Book { .. } => Err(Denial::Stale.into()),
        Request::Campaign(request) => campaigns::campaign_command(table, request),
        Request::Scene(request) => scenes::scene_command(table, request),
        Request::Track(request) => tracks::track_command(table, request),
        Request::Recap { since } => recap::show_recap(table, since),
        Request::Ruling(Ruling::Permit { character, mods: None, refuse })
            if party::is_asking(table, &character)? =>
        {
            party::rule_by_name(table, &character, !refuse)
        }
        Request::Ruling(
            it @ (Ruling::Adjust { .. } | Ruling::Damage { .. } | Ruling::Effect { .. }),
        ) if table.conflict().is_err() => between::rule(table, it),
        Request::Game(request) => games::game_command(table, request),
        Request::Holdings(user) => holdings::show_holdings(table, user),
        Request::Todo => show_todo(table),
        Request::Odds(request) => show_odds(table, *request),
        Request::Log(request) => show_log(table, request),
        Request::Conflict(request) => conflict_command(table, request),
        Request::Ruling(Ruling::CreateMap { .. }) if !table.caller.bot_can_attach => {
            Err(Denial::CannotAttach.into())
        }
        Request::Ruling(ruling) => play_as_gm(table, Move::Gm(ruling)),
        Request::Gm(request) => gm_command(table, request),
        Request::Character(request) => character_command(table, request),
        Request::Settings(request) => settings_command(table, request),
    }
}
