//! Declaring and defending, whether typed or begun from a button.
//!
//! Each comes as a [`Form`], and is tried again with every answer that it turns out to need. An
//! attempt pins the form to its character and its attack, so that later answers cannot drift.

use super::between_actions::declare_between_fights;
use super::calls::{answer_opposition, oppose_or_assist, opposition_meant};
use super::mending::mend_if_posted;
use super::open_offers::{offer_named, take_offer};
use super::orders::offer_order;
use super::speech::{Writing, card_of, submit_writing};
use super::turns::{declare_a_routine, defend_together, group_named, with_what_is_filed};
use crate::ids::Ticket;
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::action::{ActionInput, ActionOption, Choice, Question};
use crate::rules::model::character::{ActorId, OrderKind, Sheet};
use crate::rules::model::fact::{Named, Refusal, Speech};
use crate::rules::model::state::Mending;
use crate::rules::play::prose::{check_prose, reworded_action};
use crate::rules::play::turn::any_time::is_for_any_time;
use crate::rules::play::turn::defences::attacks_on;
use crate::rules::play::turn::filed_actions::must_file_ahead;
use crate::rules::play::{Command, Move};
use crate::table::error::{Result, TableError};
use crate::table::input::draft::ask;
use crate::table::input::form::{Form, Intent};
use crate::table::input::press::TicketSpan;
use crate::table::open::access::{bring_own, bring_the_called};
use crate::table::open::acting::{declarer, defender};
use crate::table::open::steps::mend_in_play;
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::text::{Typed, pick, same_name};

/// Whatever the form leaves open is asked, and the form is kept until the answer comes.
pub fn act(table: &mut OpenTable<'_>, mut form: Form) -> Result<Reply> {
    match attempt(table, &mut form) {
        Err(TableError::Rules(Refusal::Missing(question))) => ask(table, form, question),
        decided => decided,
    }
}

fn attempt(table: &mut OpenTable<'_>, form: &mut Form) -> Result<Reply> {
    // The character may have been renamed since the form was pinned to them.
    if let Some(who) = form.who
        && let Ok(conflict) = table.conflict()
        && let Some(id) = conflict.cast.id_of(who)
    {
        form.character = Some(conflict.cast[id].name().as_str().into());
    }

    if form.intent == Intent::Declare
        && let Some(typed) = &form.input.action
        && let Some(offer) = offer_named(table, typed, form.character.as_ref())
    {
        return take_offer(table, &offer);
    }

    if form.intent == Intent::Declare && table.conflict().is_err() {
        return declare_between_fights(table, form);
    }

    let group = group_named(table, form.character.as_ref())?;
    let is_a_routine = form.times.is_some() || form.ends_the_turn;
    match (form.intent, group) {
        (Intent::Oppose | Intent::Assist, _) => oppose_or_assist(table, form),
        (Intent::Declare, None) if !is_a_routine => declare(table, form),
        (Intent::Declare, group) => declare_a_routine(table, form, group),
        (Intent::Defend, None) => defend(table, form),
        (Intent::Defend, Some(group)) => defend_together(table, &form.input, &group),
    }
}

fn declare(table: &mut OpenTable<'_>, form: &mut Form) -> Result<Reply> {
    let id = declarer(table, form.character.as_ref(), form.input.action.as_ref())?;
    let sheet = &table.conflict()?.cast[id].sheet;
    pin_to_character(form, sheet);
    check_prose(form.input.description.as_ref(), sheet, table.table_games())?;

    require_no_closed_choice(table, id, &form.input)?;

    let is_described = card_of(table, sheet.id).is_some_and(|card| card.has_prose);
    let input = Box::new(ActionInput { by_gm: table.is_gm(), is_described, ..form.input.clone() });
    if let Some(reply) = reword_if_repeated(table, id, &input)? {
        return Ok(reply);
    }

    bring_own(table, &[id])?;
    if must_file_ahead(&table.situation()?, id) {
        table.play(Move::FileAhead { actor: id, input })?;
        return Ok(with_what_is_filed(table, &[id]));
    }
    let is_part_of_a_turn = !is_for_any_time(&table.situation()?, id, &input);
    table.play(Move::Declare { actor: id, input })?;
    if is_part_of_a_turn {
        offer_order(table, id, OrderKind::Fallback, &form.input);
    }
    Ok(PUBLIC)
}

/// Otherwise it would be taken for a slip in the name of an action.
fn require_no_closed_choice(table: &OpenTable, id: ActorId, input: &ActionInput) -> Result {
    let Some(typed) = &input.action else { return Ok(()) };
    let situation = table.situation()?;
    let choices = situation.mode.possible_offers(&situation.cast[id]);
    if choices.iter().any(|choice| same_name(choice.as_str(), typed.as_str())) {
        return Err(Refusal::ChoiceIsGone.into());
    }
    Ok(())
}

fn defend(table: &mut OpenTable<'_>, form: &mut Form) -> Result<Reply> {
    if let Some(debt) = opposition_meant(table, form)? {
        return answer_opposition(table, debt, form);
    }
    if table.conflict().is_err() {
        return Err(Denial::NothingToAnswer.into());
    }

    let id = defender(table, form.character.as_ref(), form.within)?;
    let sheet = &table.conflict()?.cast[id].sheet;
    pin_to_character(form, sheet);
    check_prose(form.input.description.as_ref(), sheet, table.table_games())?;
    let input = ActionInput { by_gm: table.is_gm(), is_described: false, ..form.input.clone() };

    bring_own(table, &[id])?;
    let attack = attack_meant(table, id, form)?;
    form.within = Some(TicketSpan::one(attack));
    table.play(Move::Defend { ticket: attack, input: Box::new(input) })?;
    offer_order(table, id, OrderKind::Defence, &form.input);
    Ok(PUBLIC)
}

fn pin_to_character(form: &mut Form, sheet: &Sheet) {
    form.character = Some(sheet.name.as_str().into());
    form.who = Some(sheet.id);
}

/// An action that is sent again with other words is not declared again: its words are mended.
fn reword_if_repeated(
    table: &mut OpenTable<'_>,
    id: ActorId,
    input: &ActionInput,
) -> Result<Option<Reply>> {
    let situation = table.situation()?;
    let Some(action) = reworded_action(&situation, id, input) else { return Ok(None) };
    let Some(new) = input.description.clone() else { return Ok(None) };

    let sheet = &situation.cast[id].sheet;
    let name = Typed::from(sheet.name.as_str());
    let text = new.text.clone();
    let mending = Mending { who: sheet.id, old: action.description.clone(), new };
    let mended = Reply::note(markdown(ReplyText::Mended));

    // A filed action has not been posted yet.
    if must_file_ahead(&situation, id) {
        mend_in_play(table, mending)?;
        return Ok(Some(mended));
    }
    let is_its_speech = |Speech { who: Named(who, _), words, .. }: &Speech| {
        *who == mending.who && Some(words) == mending.old.as_ref()
    };
    if mend_if_posted(table, is_its_speech, &text)? {
        return Ok(Some(mended));
    }

    // The action had no words, or somebody else's, so these are posted afresh.
    mend_in_play(table, mending)?;
    submit_writing(table, Writing::TurnOf(name), text).map(Some)
}

/// The attack that a defence answers. With none named it is the oldest, unless the form is being
/// filled in from menus, which can ask.
pub fn attack_meant(table: &OpenTable, defender: ActorId, form: &Form) -> Result<Ticket> {
    let conflict = table.conflict()?;
    let mut attacks = attacks_on(conflict, defender);
    attacks.retain(|(ticket, _choice)| form.within.is_none_or(|span| span.holds(*ticket)));
    let Some((oldest, oldest_choice)) = attacks.first() else {
        return Err(Refusal::NoAttack(conflict.name_of(defender)).into());
    };
    if let Some(typed) = &form.against {
        return attack_named(&attacks, typed);
    }

    let are_all_alike = attacks.iter().all(|(_ticket, choice)| choice == oldest_choice);
    if form.input.guided && !are_all_alike {
        let choices = attacks.into_iter().map(|(_ticket, choice)| choice).collect();
        return Err(Question::one_of(ActionOption::Attack, News::WhichAttack, choices).into());
    }
    Ok(*oldest)
}

/// An attack is named `Noble #12`, and either half will do.
fn attack_named(attacks: &[(Ticket, Choice)], typed: &Typed) -> Result<Ticket> {
    let number = format!(" #{}", typed.as_str().trim_start_matches('#'));
    for (ticket, choice) in attacks {
        if choice.name == *typed || choice.name.as_str().ends_with(&number) {
            return Ok(*ticket);
        }
    }

    // Of a run of attacks by one character, their name means the first.
    let mut first_of_each: Vec<&(Ticket, Choice)> = attacks.iter().collect();
    first_of_each.dedup_by_key(|(_ticket, choice)| attacker_in(choice));
    let (ticket, _choice) =
        pick("attacker", typed, first_of_each, |(_ticket, choice)| attacker_in(choice))?;
    Ok(*ticket)
}

fn attacker_in(attack: &Choice) -> &str {
    let name = attack.name.as_str();
    name.rsplit_once(" #").map_or(name, |(attacker, _number)| attacker)
}

/// Makes the rolls that are owed for these tickets.
pub fn roll_for(table: &mut OpenTable<'_>, tickets: Vec<Ticket>) -> Result<Reply> {
    let debts = table.debts().into_iter().filter(|debt| tickets.contains(&debt.ticket));
    let rollers: Vec<ActorId> = debts.filter_map(|debt| debt.owed.actor()).collect();
    bring_own(table, &rollers)?;
    bring_the_called(table, |ticket| tickets.contains(&ticket))?;
    table.play(Command::RollOwed(tickets))
}
