//! `/roll`: what is owed, or else a roll on the side, which may be secret. With an opposer or an
//! ally, it is an Opposed Action or an Assist.

use super::acting_sheet::{sheet_to_roll_as, usual_sheet};
use super::play::{act, roll_for};
use super::turns::group_named;
use crate::ids::Ticket;
use crate::report;
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::Detail;
use crate::rules::model::state::{Debt, Owed, Seat};
use crate::rules::play::{Command, FreeRoll, Thrower};
use crate::table::error::Result;
use crate::table::input::form::{Form, Intent};
use crate::table::open::{OpenTable, PendingStep, Reply, entries};
use crate::table::output::post::Post;
use crate::table::output::prompt;
use crate::text::{Name, Typed, fold, pick};

/// The options of `/roll`.
#[derive(Clone, Debug, Default)]
pub struct RollCommand {
    pub roll: FreeRoll,
    /// A number to reach, or a character to oppose.
    pub against: Option<Typed>,
    pub assist: Option<Typed>,
    pub character: Option<Typed>,
}

pub fn roll_command(table: &mut OpenTable<'_>, command: RollCommand) -> Result<Reply> {
    let RollCommand { mut roll, against, assist, character } = command;
    roll.against = against.as_ref().and_then(difficulty);
    let names_an_opposer = against.is_some() && roll.against.is_none();
    if !names_an_opposer && assist.is_none() {
        return roll_alone(table, roll, character.as_ref());
    }

    if roll.dice.is_some() || roll.secret || (against.is_some() && assist.is_some()) {
        return Err(Denial::NotASkillRoll.into());
    }
    let intent = if names_an_opposer { Intent::Oppose } else { Intent::Assist };
    let input = ActionInput {
        with: roll.stat,
        mods: roll.mods,
        description: roll.label,
        ..ActionInput::default()
    };
    act(table, Form { character, against: against.or(assist), ..Form::new(intent, input) })
}

/// The number in `12`, `DC 12` or `vs. 12`.
pub fn difficulty(typed: &Typed) -> Option<i64> {
    let text = fold(typed.as_str());
    let after_a_word =
        ["difficulty", "dc", "tn", "vs"].iter().find_map(|word| text.strip_prefix(word));
    let digits = after_a_word.unwrap_or(&text).trim_matches([' ', '.', ':']);
    digits.parse::<i32>().ok().map(i64::from)
}

fn roll_alone(table: &mut OpenTable<'_>, roll: FreeRoll, who: Option<&Typed>) -> Result<Reply> {
    let says_what_to_roll = roll.dice.is_some() || roll.stat.is_some();
    if !says_what_to_roll && let Some(reply) = roll_what_is_owed(table, &roll, who)? {
        return Ok(reply);
    }
    roll_on_the_side(table, roll, who)
}

fn roll_on_the_side(
    table: &mut OpenTable<'_>,
    roll: FreeRoll,
    who: Option<&Typed>,
) -> Result<Reply> {
    let thrower = thrower_of(table, &roll, who)?;
    let names_a_stat = roll.stat.is_some();
    let is_part_of_play = (roll.is_graded() || table.conflict().is_ok()) && !thrower.is_an_onlooker;
    let ran = table.run(Command::Roll(Box::new((roll, thrower))))?;

    let audience = table.audience();
    let owes_a_roll = table
        .debts()
        .iter()
        .any(|debt| debt.is_a_players_roll() && table.answers_for_seat(debt.by));
    let aside = match entries(&table.events).find(|entry| audience.is_in_on(entry)) {
        Some(secret) => Some(Post::plain(report::fact(audience.view_entry(secret), Detail::Full))),
        None if names_a_stat && owes_a_roll => {
            Some(Post::plain(markdown(ReplyText::RolledOnTheSide)))
        }
        None => None,
    };

    keep_if_in_play(table, ran, is_part_of_play)?;
    Ok(Reply::Public { aside })
}

/// Makes a step of a roll or a speech that changed something. One that changed nothing is a step
/// only if it is part of play and there is a GM, since nobody else could undo or correct it.
pub fn keep_if_in_play(
    table: &mut OpenTable<'_>,
    ran: PendingStep,
    is_part_of_play: bool,
) -> Result {
    let changes_the_state = ran.state != table.record.state;
    let changes_a_sheet = !ran.traces.edits.is_empty();
    let could_be_corrected = is_part_of_play && !table.record.gms.is_empty();
    if changes_the_state || changes_a_sheet || could_be_corrected {
        table.take_step(ran)?;
        if !changes_the_state {
            // Nothing new is owed, so the post need not say what is next.
            table.give_no_prompt();
        }
    }
    Ok(())
}

/// The caller, with the sheet that `who` names or that the roll may need.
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
    thrower_with_sheet(table, sheet)
}

pub fn thrower_with_sheet(table: &OpenTable, sheet: Option<Sheet>) -> Result<Thrower> {
    Ok(Thrower {
        user: table.caller.user,
        game: table.game(None)?,
        sheet,
        is_an_onlooker: table.is_an_onlooker(),
        is_a_gm: table.is_gm(),
    })
}

/// `None` when nothing is owed or coming, and the game's plain roll is meant. For the GM it
/// covers the NPCs' usual defences too.
fn roll_what_is_owed(
    table: &mut OpenTable<'_>,
    roll: &FreeRoll,
    who: Option<&Typed>,
) -> Result<Option<Reply>> {
    let debts = debts_of(table, who)?;
    let has_options = *roll != FreeRoll::default();
    if has_options && debts.iter().any(|debt| debt.owed.is_a_roll()) {
        return Err(Denial::Frozen.into());
    }

    let needs_no_choice =
        |debt: &&Debt| debt.is_a_players_roll() || (debt.owed.is_a_roll() && debt.by == Seat::Gm);
    let tickets: Vec<Ticket> =
        debts.iter().filter(needs_no_choice).map(|debt| debt.ticket).collect();
    if !tickets.is_empty() {
        return roll_for(table, tickets).map(Some);
    }
    if debts.iter().any(|debt| debt.owed.is_an_answer()) {
        let input = ActionInput { guided: true, ..ActionInput::default() };
        let form = Form { character: who.cloned(), ..Form::new(Intent::Defend, input) };
        return act(table, form).map(Some);
    }
    if debts.iter().any(|debt| matches!(debt.owed, Owed::Declaration(_))) {
        return Err(Denial::DeclareFirst.into());
    }

    let Ok(conflict) = table.conflict() else { return Ok(None) };
    let actors = match who {
        Some(typed) => table.named_actor(typed).into_iter().collect(),
        None => table.own_actors(),
    };
    if actors.iter().any(|&id| conflict.has_a_roll_coming(id)) {
        return Err(Denial::NotYet(Markdown(prompt::what_is_awaited(table))).into());
    }
    if !has_options && !actors.is_empty() && conflict.is_underway() {
        return Err(Denial::NoRollOwed.into());
    }
    Ok(None)
}

/// The caller's debts, or those of the character or group that `as` names.
fn debts_of(table: &OpenTable, who: Option<&Typed>) -> Result<Vec<Debt>> {
    let mut debts = table.debts();
    debts.retain(|debt| !debt.owed.is_a_ruling() && debt.owed != Owed::EndOfTurn);
    let Some(typed) = who else {
        debts.retain(|debt| table.answers_for_seat(debt.by));
        return Ok(debts);
    };

    if let Some(group) = group_named(table, who)? {
        let identities = table.conflict()?.cast.identities(&group);
        debts.retain(|debt| identities.contains(&debt.who));
        return Ok(debts);
    }

    let Some(name) = debtor_named(table, &debts, typed)? else { return Ok(Vec::new()) };
    debts.retain(|debt| debt.name == name && (table.is_gm() || table.answers_for_seat(debt.by)));
    Ok(debts)
}

/// Someone in the conflict, or else someone outside it who has been called on to roll.
fn debtor_named(table: &OpenTable, debts: &[Debt], typed: &Typed) -> Result<Option<Name>> {
    if let Ok(conflict) = table.conflict()
        && conflict.cast.find(typed).is_ok()
    {
        let id = table.named_actor(typed)?;
        return Ok(Some(conflict.cast[id].name().clone()));
    }
    let fits = |name: &Name| pick("character", typed, [name], |name| name.as_str()).is_ok();
    Ok(debts.iter().map(|debt| debt.name.clone()).find(fits))
}
