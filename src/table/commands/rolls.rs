//! `/roll`: what is owed, or else a roll on the side, which may be secret.

use super::acting_sheet::{sheet_to_roll_as, usual_sheet};
use super::play::{act, roll_for};
use crate::rules::play::{FreeRoll, Thrower};
use crate::table::open::{Ran, entries};
use crate::table::output::prompt;
use crate::table::prelude::*;

/// `12`, `DC 12` or `vs. 12`
pub fn difficulty(typed: &Typed) -> Option<i64> {
    let text = fold(typed.as_str());
    let bare = ["difficulty", "dc", "tn", "vs"].iter().find_map(|word| text.strip_prefix(word));
    bare.unwrap_or(&text).trim_matches([' ', '.', ':']).parse::<i32>().ok().map(i64::from)
}

#[derive(Clone, Debug, Default)]
pub struct RollCommand {
    pub roll: FreeRoll,
    pub against: Option<Typed>,
    pub assist: Option<Typed>,
    pub character: Option<Typed>,
}

pub fn roll_command(table: &mut OpenTable<'_>, request: RollCommand) -> Result<Reply> {
    let RollCommand { mut roll, against, assist, character } = request;
    roll.against = against.as_ref().and_then(difficulty);
    let opposer = against.clone().filter(|_| roll.against.is_none());
    let (intent, other) = match (opposer, assist) {
        (None, None) => return side_roll(table, roll, character),
        _ if roll.dice.is_some() || roll.secret => return Err(Denial::NotASkillRoll.into()),
        (Some(opposer), None) => (Intent::Oppose, opposer),
        (None, Some(ally)) if against.is_none() => (Intent::Assist, ally),
        _ => return Err(Denial::NotASkillRoll.into()),
    };
    let FreeRoll { stat: with, mods, label: description, .. } = roll;
    let input = ActionInput { with, mods, description, ..ActionInput::default() };
    act(table, Form { character, against: Some(other), ..Form::new(intent, input) })
}

fn side_roll(table: &mut OpenTable<'_>, roll: FreeRoll, who: Option<Typed>) -> Result<Reply> {
    if roll.dice.is_none()
        && roll.stat.is_none()
        && let Some(reply) = roll_what_is_owed(table, &roll, &who)?
    {
        return Ok(reply);
    }
    let by = thrower_of(table, &roll, who.as_ref())?;
    let has_a_stat = roll.stat.is_some();
    let counts = (roll.is_graded() || table.conflict().is_ok()) && !by.is_an_onlooker;
    let ran = table.run(Command::Roll(Box::new((roll, by))))?;
    let audience = table.audience();
    let secret = entries(&table.events).find(|entry| audience.is_in_on(entry));
    let mut aside = secret.map(|it| Post::plain(report::fact(audience.entry(it), Detail::Full)));
    if aside.is_none()
        && has_a_stat
        && table.debts().iter().any(|d| d.is_a_players_roll() && table.sits(d.by))
    {
        aside = Some(Post::plain(
            "That was a roll on the side. `/roll` with no options makes the one you owe.",
        ));
    }
    keep_if_in_play(table, ran, counts).map(|()| Reply::Public { aside })
}

/// Only a GM can undo or correct a roll on the side, and only one that `counts` as part of play.
pub fn keep_if_in_play(table: &mut OpenTable<'_>, ran: Ran, counts: bool) -> Result {
    let changes_play = ran.state != table.record.state;
    if changes_play || !ran.traces.edits.is_empty() || (counts && !table.record.gms.is_empty()) {
        table.take_step(ran)?;
        table.known_debts.take_if(|_| !changes_play);
    }
    Ok(())
}

pub fn thrower_of(
    table: &mut OpenTable<'_>,
    roll: &FreeRoll,
    who: Option<&Typed>,
) -> Result<Thrower> {
    let sheet = match who {
        Some(typed) => Some(sheet_to_roll_as(table, typed)?),
        None if roll.may_need_a_sheet() => usual_sheet(table)?,
        None => None,
    };
    let (user, game) = (table.caller.user, table.game(None)?);
    Ok(Thrower {
        user,
        game,
        sheet,
        is_an_onlooker: table.is_an_onlooker(),
        is_a_gm: table.is_gm(),
    })
}

/// The caller's debts, or those of the character that `as` names.
fn debts_of(table: &OpenTable, character: Option<&Typed>) -> Result<Vec<Debt>> {
    let mut debts = table.debts();
    debts.retain(|debt| !debt.owed.is_a_ruling() && debt.owed != Owed::EndOfTurn);
    let Some(typed) = character else {
        debts.retain(|debt| table.sits(debt.by));
        return Ok(debts);
    };
    if let Some(group) = super::turns::group_named(table, character)? {
        let who = table.conflict()?.cast.identities(&group);
        debts.retain(|debt| who.contains(&debt.who));
        return Ok(debts);
    }
    let is_meant = |name: &&Name| pick("", typed, [name], |name| name.as_str()).is_ok();
    let name = match table.conflict() {
        Ok(conflict) if conflict.cast.find(typed).is_ok() => {
            Some(conflict.cast[table.named_actor(typed)?].name())
        }
        _ => debts.iter().map(|debt| &debt.name).find(is_meant),
    };
    let name = name.cloned();
    debts
        .retain(|debt| Some(&debt.name) == name.as_ref() && (table.is_gm() || table.sits(debt.by)));
    Ok(debts)
}

/// `None` when nothing is owed or coming, and the game's plain roll is meant. For the GM it
/// covers the NPCs' usual defences too.
fn roll_what_is_owed(
    table: &mut OpenTable<'_>,
    roll: &FreeRoll,
    who: &Option<Typed>,
) -> Result<Option<Reply>> {
    let debts = debts_of(table, who.as_ref())?;
    let owes = |wanted: fn(Owed) -> bool| debts.iter().any(|debt| wanted(debt.owed));
    let needs_no_choice =
        |debt: &&Debt| debt.is_a_players_roll() || (debt.owed.is_a_roll() && debt.by == Seat::Gm);
    let tickets: Vec<Ticket> =
        debts.iter().filter(needs_no_choice).map(|debt| debt.ticket).collect();
    let actors = match who {
        Some(typed) => table.named_actor(typed).into_iter().collect(),
        None => table.own_actors(),
    };
    if owes(Owed::is_a_roll) && *roll != FreeRoll::default() {
        Err(Denial::Frozen.into())
    } else if !tickets.is_empty() {
        roll_for(table, tickets).map(Some)
    } else if owes(Owed::is_an_answer) {
        let form =
            Form::new(Intent::Defend, ActionInput { guided: true, ..ActionInput::default() });
        act(table, Form { character: who.clone(), ..form }).map(Some)
    } else if owes(|owed| matches!(owed, Owed::Declaration(_))) {
        Err(Denial::DeclareFirst.into())
    } else if table
        .conflict()
        .is_ok_and(|conflict| actors.iter().any(|&id| conflict.has_a_roll_coming(id)))
    {
        Err(Denial::NotYet(Markdown(prompt::what_is_awaited(table))).into())
    } else if *roll == FreeRoll::default() && !actors.is_empty() && table.conflict()?.is_underway()
    {
        Err(Denial::NoRollOwed.into())
    } else {
        Ok(None)
    }
}
