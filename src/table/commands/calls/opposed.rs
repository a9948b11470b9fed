//! Opposed Actions and Assists: making one, answering one, and the quarrel that may follow.

use super::participants::{find_opposer, gms_saved_npc, party_known_as, party_with_sheet};
use crate::ids::{Identity, Ticket};
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::rules::model::action::{ActionInput, ActionOption, Choice, Question};
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{Debt, Owed, Participant};
use crate::rules::play::prose::check_prose;
use crate::rules::play::{Attempt, Command};
use crate::table::commands::acting_sheet::{sheet_to_roll_as, usual_sheet};
use crate::table::commands::conflicts::open_conflict;
use crate::table::error::Result;
use crate::table::input::candidates::Nearness;
use crate::table::input::form::{Form, Intent};
use crate::table::input::lookup::candidates_for;
use crate::table::input::press::TicketSpan;
use crate::table::open::access::bring_the_called;
use crate::table::open::{OpenTable, Reply};
use crate::text::{Name, Typed, pick};

pub fn oppose_or_assist(table: &mut OpenTable<'_>, form: &mut Form) -> Result<Reply> {
    if table.is_an_onlooker() {
        return Err(Denial::Onlooker.into());
    }
    let sheet = match &form.character {
        Some(typed) => sheet_to_roll_as(table, typed)?,
        None => usual_sheet(table)?.ok_or(Denial::NoCharacter)?,
    };
    check_prose(form.input.description.as_ref(), &sheet, table.table_games())?;
    form.character = Some(sheet.name.as_str().into());

    let by = party_with_sheet(table, sheet);
    let other_name = form.against.clone().unwrap_or_default();
    let input = form.input.clone();
    if form.intent == Intent::Oppose {
        oppose(table, by, &other_name, input)
    } else {
        assist(table, by, &other_name, input)
    }
}

fn oppose(
    table: &mut OpenTable<'_>,
    by: Participant,
    typed: &Typed,
    input: ActionInput,
) -> Result<Reply> {
    let opposer = find_opposer(table, typed)?;
    let Sheet { id, name, owner, .. } = opposer.sheet.clone();
    let stands_in_for_a_saved_npc =
        id == Identity::NEW && gms_saved_npc(table, typed)?.is_some_and(|npc| npc == opposer);

    let reply = table.play(Command::Oppose(Box::new(Attempt { by, other: opposer, input })))?;
    if stands_in_for_a_saved_npc {
        table.say(News::BlankSheet { name, owner });
    }
    Ok(reply)
}

fn assist(
    table: &mut OpenTable<'_>,
    by: Participant,
    typed: &Typed,
    input: ActionInput,
) -> Result<Reply> {
    let known = candidates_for(table, typed, Nearness::Visitor)?.one(typed)?.character;
    let ally = party_known_as(table, known)?;
    table.play(Command::Assist(Box::new(Attempt { by, other: ally, input })))
}

/// The Opposed Action that a defence answers. `None` if the defence may be against an attack.
pub fn opposition_meant(table: &OpenTable, form: &Form) -> Result<Option<Debt>> {
    let debts = answers_owed(table, form);
    if debts.iter().any(|debt| debt.owed != Owed::Opposition) {
        return Ok(None);
    }
    let Some(first) = debts.first() else { return Ok(None) };

    if debts.iter().any(|debt| debt.who != first.who) {
        let names = debts.iter().map(|debt| Choice::plain(debt.name.as_str())).collect();
        return Err(Question::one_of(ActionOption::Character, News::WhichCharacter, names).into());
    }
    Ok(Some(first.clone()))
}

/// The defences and oppositions that the form could be for, and that the caller may give.
fn answers_owed(table: &OpenTable, form: &Form) -> Vec<Debt> {
    let mut debts = table.debts();
    debts.retain(|debt| {
        debt.owed.is_an_answer() && form.within.is_none_or(|span| span.holds(debt.ticket))
    });
    let Some(typed) = &form.character else {
        debts.retain(|debt| table.answers_for_seat(debt.by));
        return debts;
    };

    let mut names: Vec<Name> = debts.iter().map(|debt| debt.name.clone()).collect();
    names.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    names.dedup();
    let Ok(name) = pick("character", typed, names, Name::as_str) else { return Vec::new() };
    debts.retain(|debt| debt.name == name && (table.is_gm() || table.answers_for_seat(debt.by)));
    debts
}

pub fn answer_opposition(table: &mut OpenTable<'_>, debt: Debt, form: &mut Form) -> Result<Reply> {
    form.character = Some(debt.name.as_str().into());
    form.within = Some(TicketSpan::one(debt.ticket));
    let state_before = table.record.state.clone();
    let regulars_before = table.record.regulars.clone();
    let counters_before = table.record.counters.clone();

    bring_the_called(table, |ticket| ticket == debt.ticket)?;
    if let Some((_call, party)) = table.record.state.find_asked(debt.ticket) {
        check_prose(form.input.description.as_ref(), &party.sheet, table.table_games())?;
    }
    let answered = table
        .play(Command::AnswerOpposed { ticket: debt.ticket, input: Box::new(form.input.clone()) });

    // Only a roll brings a sheet to the table. A waiver does not, nor a menu that is still open.
    if table.record.counters.rolls_since(&counters_before).is_empty() {
        table.record.regulars = regulars_before;
    }
    if answered.is_err() {
        table.record.state = state_before;
    }
    answered
}

/// Turns a failed Opposed Action into a conflict. Where there is no GM, the presser becomes it.
pub fn take_up_quarrel(table: &mut OpenTable<'_>, quarrel: Ticket, kind: ModeId) -> Result<Reply> {
    if !table.record.state.has_quarrel(quarrel) {
        return Err(Denial::Stale.into());
    }
    if !table.record.gms.is_empty() {
        table.require_gm()?;
    }
    bring_the_called(table, |ticket| ticket == quarrel)?;
    open_conflict(
        table,
        Command::Quarrel { opposed_action: quarrel, mode: kind, gm: table.caller.user },
    )
}
