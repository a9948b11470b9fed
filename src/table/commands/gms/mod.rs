//! `/gm`: who a table's GMs are, whom they bar, and the checks on who may act as one.

mod effects;

pub use self::effects::effect_removals;
use self::effects::remove_effect;
use super::calls::{call_for, let_rest};
use super::settings::{GM_ROLE, GmRole};
use crate::ids::{RoleId, UserId};
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::rules::model::fact::Value;
use crate::rules::play::{Command, Move};
use crate::table::error::Result;
use crate::table::input::request::GmRequest;
use crate::table::open::access::{bring_the_called, take_the_table};
use crate::table::open::correction::correct_roll;
use crate::table::open::undo::undo;
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::table::time::deadlines::extend_deadlines;
use crate::text::Name;

const MOST_GMS: usize = 10;
const MOST_BARRED: usize = 100;

pub fn gm_command(table: &mut OpenTable<'_>, request: GmRequest) -> Result<Reply> {
    match request {
        GmRequest::Claim => claim(table),
        GmRequest::Share { user, roles, is_bot, remove: false } => {
            add_gm(table, user, &roles, is_bot)
        }
        GmRequest::Share { user, remove: true, .. } => remove_gm(table, user),
        GmRequest::Bar { user, remove: false } => bar(table, user),
        GmRequest::Bar { user, remove: true } => lift_bar(table, user),
        GmRequest::Undo(undoing) => undo(table, undoing),
        GmRequest::Extend { by } => extend_deadlines(table, &by),
        GmRequest::Outcome { roll, correction } => correct_roll(table, &roll, correction),
        GmRequest::Next => settle_every_debt(table),
        GmRequest::Call { who, call_request } => call_for(table, &who, call_request),
        GmRequest::Rest { who, wounds, kind } => let_rest(table, &who, wounds, kind),
        GmRequest::RemoveEffect { character, effect } => remove_effect(table, &character, &effect),
        // A reset must work without a record, so it is answered before any table is opened.
        GmRequest::Reset => Err(Denial::Stale.into()),
    }
}

pub fn play_as_gm(table: &mut OpenTable<'_>, gms_move: Move) -> Result<Reply> {
    // A called roll can be modified where there is no conflict.
    if table.record.state.calls.is_empty() {
        table.conflict()?;
    }
    table.require_gm()?;
    table.play(gms_move)
}

/// `/gm next` gives each debt its default answer.
fn settle_every_debt(table: &mut OpenTable<'_>) -> Result<Reply> {
    table.require_gm()?;
    let debts = table.debts();
    bring_the_called(table, |ticket| debts.iter().any(|debt| debt.ticket == ticket))?;
    table.play(Command::Settle)
}

pub fn who_the_gms_are(table: &OpenTable) -> News {
    News::Gms { gms: table.record.gms.clone(), left_by_others: Value::default() }
}

/// The caller must be a GM here, or have Manage Server.
pub fn require_gm_or_manager(table: &OpenTable) -> Result {
    if table.caller.manages_server { Ok(()) } else { table.require_gm() }
}

/// The caller must have any role that the server asks of its GMs, or have Manage Server.
pub fn require_gm_role(table: &OpenTable) -> Result {
    if table.caller.manages_server {
        return Ok(());
    }
    require_gm_role_among(table, &table.caller.roles)
}

fn require_gm_role_among(table: &OpenTable, roles: &[RoleId]) -> Result {
    let GmRole(Some(role)) = table.settings.get(&GM_ROLE) else { return Ok(()) };
    // Everyone has the role whose id is the server's, though no member lists it.
    let is_everyones = role.0 == table.caller.server.0;
    if is_everyones || roles.contains(&role) { Ok(()) } else { Err(Denial::NeedsRole(role).into()) }
}

/// The caller must be free to open a conflict or a scene here, and the bot to post here by itself.
pub fn require_the_table(table: &OpenTable) -> Result {
    if table.conflict().is_err() && what_the_gms_run(table).is_some() {
        table.require_gm()?;
    }
    require_gm_role(table)?;
    if !table.caller.bot_lacks.is_empty() {
        return Err(Denial::BotLacks(table.caller.bot_lacks.clone()).into());
    }
    Ok(())
}

/// The campaign, conflict or scene that the GMs would lose with the table.
fn what_the_gms_run(table: &OpenTable) -> Option<Name> {
    if let Some(campaign) = &table.campaign {
        return Some(campaign.name.clone());
    }
    let (_ticket, name) = table.record.state.chapter()?;
    Some(name.clone())
}

/// A quiet table can simply be taken. Only Manage Server takes one from GMs who are running
/// something.
fn claim(table: &mut OpenTable<'_>) -> Result<Reply> {
    let user = table.caller.user;
    if table.is_gm() {
        return Err(Denial::AlreadyGm(user).into());
    }
    require_gm_role(table)?;
    let Some(running) = what_the_gms_run(table) else {
        take_the_table(table)?;
        return Ok(table.say(who_the_gms_are(table)));
    };

    let had_none = table.record.gms.is_empty();
    if !had_none && !table.caller.manages_server {
        return Err(Denial::Takeover.into());
    }
    let former_gms = table.record.pass_to_a_claimer(user);
    table.prompt_and_ping_from_here();
    Ok(table.say(News::TakesOver { user, conflict: running, from: former_gms, had_none }))
}

fn add_gm(table: &mut OpenTable, user: UserId, roles: &[RoleId], is_bot: bool) -> Result<Reply> {
    table.require_gm()?;
    if table.record.gms.contains(&user) {
        return Err(Denial::AlreadyGm(user).into());
    }
    if is_bot {
        return Err(Denial::BotGm.into());
    }
    if table.record.gms.len() >= MOST_GMS {
        return Err(Denial::TooManyGms(MOST_GMS).into());
    }
    require_gm_role_among(table, roles)?;

    table.record.gms.push(user);
    Ok(table.say(who_the_gms_are(table)))
}

fn remove_gm(table: &mut OpenTable, user: UserId) -> Result<Reply> {
    table.require_gm()?;
    if !table.record.gms.contains(&user) {
        return Err(Denial::NotAGm(user).into());
    }
    if table.record.gms.len() == 1 {
        return Err(Denial::LastGm.into());
    }

    table.record.gms.retain(|&gm| gm != user);
    Ok(table.say(who_the_gms_are(table)))
}

fn bar(table: &mut OpenTable<'_>, user: UserId) -> Result<Reply> {
    require_gm_or_manager(table)?;
    if table.record.barred.contains(&user.fingerprint()) {
        return Err(Denial::AlreadyBarred(user).into());
    }
    if table.record.gms.contains(&user) {
        return Err(Denial::BarsAGm(user).into());
    }
    if table.record.barred.len() >= MOST_BARRED {
        return Err(Denial::TooManyBarred(MOST_BARRED).into());
    }

    table.record.barred.push(user.fingerprint());
    table.say(News::Barred { user, is: true });
    turn_out(table, user)
}

/// Takes a barred member's characters out of the party, the scene and the conflict.
fn turn_out(table: &mut OpenTable<'_>, user: UserId) -> Result<Reply> {
    table.record.state.drop_join_requests_of(user);
    if let Some(campaign) = &mut table.campaign {
        campaign.part_with(|member| member.player == user);
    }
    if let Some(scene) = &mut table.record.state.scene {
        scene.cast.retain(|player| player.user != user);
    }

    let ran = table.run(Command::TurnOut(user))?;
    // Undo takes back a character's leaving. It has no part in the bar itself.
    if ran.state == table.record.state {
        return Ok(PUBLIC);
    }
    table.take_step(ran)
}

fn lift_bar(table: &mut OpenTable<'_>, user: UserId) -> Result<Reply> {
    require_gm_or_manager(table)?;
    let fingerprint = user.fingerprint();
    if !table.record.barred.contains(&fingerprint) {
        return Err(Denial::NotBarred(user).into());
    }

    table.record.barred.retain(|&barred| barred != fingerprint);
    Ok(table.say(News::Barred { user, is: false }))
}
