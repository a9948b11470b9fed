//! Declaring and defending, whether typed or begun from a button.

use super::calls::{answer_opposition, oppose_or_assist, opposition_meant};
use super::mending::{MENDED, mend_if_posted};
use super::orders::offer_order;
use super::speech::{card_of, write};
use super::turns::{declare_a_routine, defend_together, group_named, with_what_is_filed};
use crate::rules::play::prose::{check_prose, repeated};
use crate::rules::play::turn::ahead::must_file_ahead;
use crate::rules::play::turn::defend::attacks_on;
use crate::table::input::draft::ask;
use crate::table::open::access::{bring_own, bring_the_called};
use crate::table::open::acting::{declarer, defender};
use crate::table::open::steps::mend_in_play;
use crate::table::prelude::*;

/// Whatever the form leaves open is asked, and the form is kept until the answer comes.
pub fn act(table: &mut OpenTable<'_>, mut form: Form) -> Result<Reply> {
    match attempt_form(table, &mut form) {
        Err(TableError::Rules(Refusal::Missing(question))) => ask(table, form, question),
        decided => decided,
    }
}

/// Pins the form to its character and its attack, so that later answers cannot drift.
fn attempt_form(table: &mut OpenTable<'_>, form: &mut Form) -> Result<Reply> {
    if let Some((who, conflict)) = form.who.zip(table.conflict().ok())
        && let Some(id) = conflict.cast.seat_of(who)
    {
        form.character = Some(conflict.cast[id].name().as_str().into());
    }
    let is_a_routine = form.times.is_some() || form.ends_the_turn;
    match (form.intent, group_named(table, form.character.as_ref())?) {
        (Intent::Declare, group) if group.is_some() || is_a_routine => {
            return declare_a_routine(table, form, group);
        }
        (Intent::Defend, Some(group)) => return defend_together(table, &form.input, &group),
        _ => {}
    }
    let id = match form.intent {
        Intent::Oppose | Intent::Assist => return oppose_or_assist(table, form),
        Intent::Declare => declarer(table, form.character.as_ref())?,
        Intent::Defend => match opposition_meant(table, form)? {
            Some(debt) => return answer_opposition(table, debt, form),
            None if table.conflict().is_err() => return Err(Denial::NothingToAnswer.into()),
            None => defender(table, form.character.as_ref(), form.within)?,
        },
    };
    let sheet = &table.conflict()?.cast[id].sheet;
    (form.character, form.who) = (Some(sheet.name.as_str().into()), Some(sheet.id));
    check_prose(form.input.description.as_ref(), sheet, table.house())?;
    let is_described =
        form.intent == Intent::Declare && card_of(table, sheet.id).is_some_and(|it| it.has_prose);
    let input = Box::new(ActionInput { by_gm: table.is_gm(), is_described, ..form.input.clone() });
    if form.intent == Intent::Declare
        && let Some(reply) = reword(table, id, &input)?
    {
        return Ok(reply);
    }
    bring_own(table, &[id])?;
    if form.intent == Intent::Declare && must_file_ahead(&table.situation()?, id) {
        table.play(Move::FileAhead(id, input))?;
        return Ok(with_what_is_filed(table, &[id]));
    }
    if form.intent == Intent::Declare {
        table.play(Move::Declare(id, input))?;
        return Ok(offer_order(table, id, Duty::Fallback, &form.input));
    }
    let attack = attack_meant(table, id, form)?;
    form.within = Some(Span::one(attack));
    table.play(Move::Defend(attack, input))?;
    Ok(offer_order(table, id, Duty::Defence, &form.input))
}

/// An action that is sent again with other words is not declared again.
fn reword(table: &mut OpenTable<'_>, id: ActorId, input: &ActionInput) -> Result<Option<Reply>> {
    let now = table.situation()?;
    let Some((action, new)) = repeated(&now, id, input).zip(input.description.clone()) else {
        return Ok(None);
    };
    let (old, sheet, is_filed) =
        (action.description.clone(), &now.cast[id].sheet, must_file_ahead(&now, id));
    let (who, name) = (sheet.id, sheet.name.as_str().into());
    if is_filed {
        mend_in_play(table, Mending { who, old, new })?;
    } else if !mend_if_posted(
        table,
        |it| it.who.0 == who && Some(&it.words) == old.as_ref(),
        &new.text,
    )? {
        // It had no words, or somebody else's.
        mend_in_play(table, Mending { who, old, new: new.clone() })?;
        return write(table, Writing::TurnOf(name), new.text).map(Some);
    }
    Ok(Some(Reply::note(MENDED)))
}

pub fn attack_meant(table: &OpenTable, id: ActorId, form: &Form) -> Result<Ticket> {
    let conflict = table.conflict()?;
    let mut attacks = attacks_on(conflict, id);
    attacks.retain(|(ticket, _)| form.within.is_none_or(|span| span.holds(*ticket)));
    match (&form.against, &attacks[..]) {
        (_, []) => Err(Refusal::NoAttack(conflict.name_of(id)).into()),
        (None, [first, rest @ ..])
            if form.input.guided && rest.iter().any(|it| it.1 != first.1) =>
        {
            let choices = attacks.into_iter().map(|(_, choice)| choice).collect();
            Err(Question::one_of(Field::Attack, News::WhichAttack, choices).into())
        }
        (None, [(oldest, _), ..]) => Ok(*oldest),
        (Some(typed), _) => {
            // An attack is named `Noble #12`, and either half will do.
            let number = format!(" #{}", typed.as_str().trim_start_matches('#'));
            let attacker =
                |name: &str| name.rsplit_once(" #").map_or(name, |(who, _)| who).to_owned();
            let by_number = attacks
                .iter()
                .find(|(_, c)| c.name == *typed || c.name.as_str().ends_with(&number));
            let mut by_name: Vec<_> =
                attacks.iter().map(|(t, c)| (*t, attacker(c.name.as_str()))).collect();
            by_name.dedup_by(|later, first| later.1 == first.1);
            match by_number {
                Some((ticket, _)) => Ok(*ticket),
                None => Ok(pick("attacker", typed, by_name, |(_, name)| name)?.0),
            }
        }
    }
}

pub fn roll_for(table: &mut OpenTable<'_>, tickets: Vec<Ticket>) -> Result<Reply> {
    let owed = table.debts().into_iter().filter(|debt| tickets.contains(&debt.ticket));
    bring_own(table, &Vec::from_iter(owed.filter_map(|debt| debt.owed.actor())))?;
    bring_the_called(table, |ticket| tickets.contains(&ticket))?;
    table.play(Command::RollOwed(tickets))
}
