//! `/gm`, and who the GMs are.

use super::between;
use super::calls::{call_for, let_rest};
use crate::report::label;
use crate::rules::play::gm::overrule::removable;
use crate::table::commands::settings::{GM_ROLE, GmRole};
use crate::table::open::access::{bring_the_called, take_the_table};
use crate::table::open::correction::correct_roll;
use crate::table::open::undo::undo;
use crate::table::prelude::*;
use crate::table::time::deadlines::extend_deadlines;

const MOST_GMS: usize = 10;
const MOST_BARRED: usize = 100;

pub fn gm_command(table: &mut OpenTable<'_>, request: GmRequest) -> Result<Reply> {
    match request {
        GmRequest::Claim => claim(table),
        GmRequest::Share { user, roles, is_bot, remove } => {
            share_the_table(table, user, &roles, is_bot, remove)
        }
        GmRequest::Bar { user, remove } => bar_member(table, user, remove),
        // It must work without a record, so it never comes to a sitting.
        GmRequest::Reset => Err(Denial::Stale.into()),
        GmRequest::Undo(how) => undo(table, how),
        GmRequest::Extend { by } => extend_deadlines(table, &by),
        GmRequest::Outcome { roll, correction } => correct_roll(table, &roll, correction),
        GmRequest::Next => {
            table.require_gm()?;
            let owed = table.debts();
            bring_the_called(table, |ticket| owed.iter().any(|debt| debt.ticket == ticket))?;
            table.play(Command::Settle)
        }
        GmRequest::Call { who, summons } => call_for(table, &who, summons),
        GmRequest::Rest { who, wounds } => let_rest(table, &who, wounds),
        GmRequest::RemoveEffect { character, effect } => {
            if table.conflict().is_err() {
                return between::remove_effect(table, &character, &effect);
            }
            let now = table.situation()?;
            table.require_gm()?;
            let effect_removals = effect_removals(&now, &character, &effect)?;
            table.play(effect_removals)
        }
    }
}

/// From those of the named who have it.
pub fn effect_removals(now: &Situation, who: &Typed, effect: &Typed) -> Result<Move> {
    let all = Vec::from_iter(
        now.cast.find_characters(who)?.into_iter().map(|id| Ok((id, removal(now, id, effect)?))),
    );
    let none_has_it = all.iter().all(Result::is_err);
    Ok(Move::Each(
        all.into_iter().filter(|it| none_has_it || it.is_ok()).collect::<Result<_>>()?,
        true,
    ))
}

fn removal(now: &Situation, id: ActorId, effect: &Typed) -> Result<Move> {
    let mut held = Vec::from_iter(removable(now, id).into_iter().map(|it| (label(&it.effect), it)));
    held.sort_by(|a, b| a.0.cmp(&b.0));
    held.dedup_by(|a, b| a.0 == b.0);
    let typed = Typed::from(effect.as_str().trim_end_matches('…'));
    // Any game takes modifiers in letters, whatever its own words for them.
    let in_letters = Vec::from_iter(
        held.iter()
            .map(|(_, it)| (label(&Effect { spelling: None, ..it.effect.clone() }), it.clone())),
    );
    let pick =
        |held| pick_word("effect of theirs", &typed, held, |(label, _): &(String, Implied)| label);
    let (_, meant) = pick(held).or_else(|miss| pick(in_letters).map_err(|_| miss))?;
    Ok(Move::RemoveEffect(id, meant))
}

pub fn play_as_gm(table: &mut OpenTable<'_>, command: Move) -> Result<Reply> {
    // A called roll can be modified where there is no conflict.
    if table.record.state.calls.is_empty() {
        table.conflict()?;
    }
    table.require_gm()?;
    table.play(command)
}

pub fn require_gm_role(table: &OpenTable) -> Result {
    if table.caller.manages_server { Ok(()) } else { check_gm_role(table, &table.caller.roles) }
}

/// What would be taken from its GMs by taking the table.
fn what_is_held(table: &OpenTable) -> Option<Name> {
    let campaign = table.campaign.as_ref().map(|it| &it.name);
    campaign.or(table.record.state.chapter().map(|it| it.1)).cloned()
}

/// For opening something here, which the bot must then be able to post in by itself.
pub fn require_the_table(table: &OpenTable) -> Result {
    if table.conflict().is_err() && what_is_held(table).is_some() {
        table.require_gm()?;
    }
    require_gm_role(table)?;
    if table.caller.bot_lacks.is_empty() {
        Ok(())
    } else {
        Err(Denial::BotLacks(table.caller.bot_lacks.clone()).into())
    }
}

fn check_gm_role(table: &OpenTable, roles: &[RoleId]) -> Result {
    match table.settings.get(&GM_ROLE) {
        // Everyone has the role whose id is the server's, though no member lists it.
        GmRole(Some(role)) if !roles.contains(&role) && role.0 != table.caller.server.0 => {
            Err(Denial::NeedsRole(role).into())
        }
        _ => Ok(()),
    }
}

pub fn who_the_gms_are(table: &OpenTable) -> News {
    News::Gms { gms: table.record.gms.clone(), left_by_others: Value::default() }
}

fn claim(table: &mut OpenTable<'_>) -> Result<Reply> {
    let user = table.caller.user;
    if table.is_gm() {
        return Err(Denial::AlreadyGm(user).into());
    }
    require_gm_role(table)?;
    let Some(name) = what_is_held(table) else {
        take_the_table(table)?;
        return Ok(table.say(who_the_gms_are(table)));
    };
    let before = table.record.pass_to(user);
    let had_none = before.is_empty();
    if !had_none && !table.caller.manages_server {
        return Err(Denial::Takeover.into());
    }
    let notice = News::TakesOver { user, conflict: name, from: before, had_none };
    table.known_debts = Some(table.debts());
    Ok(table.say(notice))
}

fn bar_member(table: &mut OpenTable<'_>, user: UserId, remove: bool) -> Result<Reply> {
    if !table.caller.manages_server {
        table.require_gm()?;
    }
    let (barred, mark) = (&mut table.record.barred, user.fingerprint());
    match (remove, barred.contains(&mark)) {
        (true, false) => return Err(Denial::NotBarred(user).into()),
        (true, true) => {
            barred.retain(|it| *it != mark);
            return Ok(table.say(News::Barred { user, is: false }));
        }
        (false, true) => return Err(Denial::AlreadyBarred(user).into()),
        (false, false) if table.record.gms.contains(&user) => {
            return Err(Denial::BarsAGm(user).into());
        }
        (false, false) if barred.len() >= MOST_BARRED => {
            return Err(Denial::TooManyBarred(MOST_BARRED).into());
        }
        (false, false) => barred.push(mark),
    }
    table.say(News::Barred { user, is: true });
    table.record.state.drop_requests_of(user);
    table.campaign.iter_mut().for_each(|it| it.part_with(|it| it.player == user));
    table.record.state.scene.iter_mut().for_each(|it| it.cast.retain(|it| it.user != user));
    let ran = table.run(Command::TurnOut(user))?;
    // Undo takes back a character's leaving. It has no part in the bar itself.
    if ran.state == table.record.state {
        return Ok(PUBLIC);
    }
    table.take_step(ran)
}

fn share_the_table(
    table: &mut OpenTable,
    user: UserId,
    roles: &[RoleId],
    is_bot: bool,
    remove: bool,
) -> Result<Reply> {
    table.require_gm()?;
    match (remove, table.record.gms.contains(&user), table.record.gms.len()) {
        (true, false, _) => return Err(Denial::NotAGm(user).into()),
        (true, true, 1) => return Err(Denial::LastGm.into()),
        (true, true, _) => table.record.gms.retain(|gm| *gm != user),
        (false, true, _) => return Err(Denial::AlreadyGm(user).into()),
        (false, false, _) if is_bot => return Err(Denial::BotGm.into()),
        (false, false, MOST_GMS..) => return Err(Denial::TooManyGms(MOST_GMS).into()),
        (false, false, _) => {
            check_gm_role(table, roles)?;
            table.record.gms.push(user);
        }
    }
    Ok(table.say(who_the_gms_are(table)))
}
