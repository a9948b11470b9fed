//! Choices for the parts of an action, a defence or a standing order. They come from the same list
//! of legal actions that checks the command.

use strum::VariantArray;

use super::{FilledOptions, choices, term_choices};
use crate::ids::Ticket;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::Situation;
use crate::rules::model::action::{
    ActionInput, ActionOption, Choice, LegalAction, TargetRule, Verb,
};
use crate::rules::model::character::{ActorId, OrderKind};
use crate::rules::model::fact::Refusal;
use crate::rules::play::calls::opposed::ways_to_oppose;
use crate::rules::play::gm::between::conflict_between_fights;
use crate::rules::play::orders::new_orders::orderable;
use crate::rules::play::turn::any_time::legal_at_any_time;
use crate::rules::play::turn::choices::choices_for;
use crate::rules::play::turn::declarations::legal_actions;
use crate::rules::play::turn::defences::{attacks_on, legal_defences};
use crate::table::commands::between_actions::actor_and_companions;
use crate::table::commands::calls::opposition_meant;
use crate::table::commands::open_offers::{offer_named, own_offers};
use crate::table::commands::orders::OrdersSubject;
use crate::table::commands::play::attack_meant;
use crate::table::commands::turns::group_named;
use crate::table::error::{Result, TableError};
use crate::table::input::form::{Form, Intent};
use crate::table::open::OpenTable;
use crate::table::open::acting::{declarer, defender};
use crate::text::Typed;

pub fn for_field(
    table: &OpenTable,
    intent: Intent,
    field: ActionOption,
    filled: &FilledOptions,
) -> Result<Vec<Choice>> {
    let form = Form {
        character: filled.character.clone(),
        against: filled.against.clone(),
        ..Form::new(intent, ActionInput::default())
    };
    if intent == Intent::Defend
        && let Ok(Some(debt)) = opposition_meant(table, &form)
    {
        return for_opposition(table, debt.ticket, field);
    }

    let situation = table.situation()?;
    let id = likeliest_actor(table, &situation, intent, filled.character.as_ref())?;
    if field == ActionOption::Attack {
        return Ok(attacks_on(&situation, id)
            .into_iter()
            .map(|(_ticket, choice)| choice)
            .collect());
    }
    let legal = if intent == Intent::Declare {
        let replaces_what_is_declared = !situation.is_declaring(id);
        legal_actions(&situation, id, replaces_what_is_declared)?
    } else {
        legal_defences(&situation, attack_meant(table, id, &form)?)
    };

    let mut offered = from_legal(&legal, field, filled.action.as_ref(), id, &situation);
    if field == ActionOption::Target && offered.len() > 1 {
        offered.extend(choices(TargetRule::VARIANTS.iter().map(|pick| pick.word())));
    }
    Ok(offered)
}

fn between_fights(
    table: &mut OpenTable<'_>,
    field: ActionOption,
    filled: &FilledOptions,
) -> Result<Vec<Choice>> {
    let sheets = actor_and_companions(table, filled.character.as_ref())?;
    let situation = conflict_between_fights(&sheets, table.table_games())?;
    let id = ActorId::default();
    Ok(from_legal(
        &legal_at_any_time(&situation, id),
        field,
        filled.action.as_ref(),
        id,
        &situation,
    ))
}

fn for_opposition(table: &OpenTable, ticket: Ticket, field: ActionOption) -> Result<Vec<Choice>> {
    let legal = ways_to_oppose(&table.record.state, table.table_games(), ticket)?;
    Ok(match field {
        ActionOption::Action => legal.iter().map(LegalAction::choice).collect(),
        ActionOption::With => legal.iter().flat_map(LegalAction::means_choices).collect(),
        _ => Vec::new(),
    })
}

/// Whose choices to offer. For a group, they are those of its first member who can act.
fn likeliest_actor(
    table: &OpenTable,
    situation: &Situation,
    intent: Intent,
    typed: Option<&Typed>,
) -> Result<ActorId> {
    let find = |name: Option<&Typed>| match intent {
        Intent::Declare => declarer(table, name, None),
        _ => defender(table, name, None),
    };
    let group = group_named(table, typed)?.unwrap_or_default();
    let first_able = group.into_iter().find(|&id| situation.is_able(id));
    let first_name = first_able.map(|id| Typed::from(situation.cast[id].name().as_str()));

    match find(first_name.as_ref().or(typed)) {
        // `as` is often filled in last, so go by the first who could act.
        Err(TableError::Rules(Refusal::Missing(question))) => {
            find(question.choices.first().map(|choice| &choice.name))
        }
        found => found,
    }
}

/// A field's choices for the action that is filled in, or else for all that are legal.
fn from_legal(
    legal: &[LegalAction],
    field: ActionOption,
    action: Option<&Typed>,
    id: ActorId,
    situation: &Situation,
) -> Vec<Choice> {
    let for_one = |legal: &LegalAction| {
        let mut offered = choices_for(legal, field, id, situation);
        // What is chosen before a roll is typed in `aim` too.
        if field == ActionOption::Aim {
            offered.extend(choices_for(legal, ActionOption::Choices, id, situation));
        }
        offered
    };
    match LegalAction::find(legal, action) {
        Ok(chosen) if field != ActionOption::Action => for_one(chosen),
        _ => legal.iter().flat_map(for_one).collect(),
    }
}

/// The choices that a roll has left open are among the actions, even when it is nobody's turn.
pub fn for_declaring(
    table: &mut OpenTable<'_>,
    field: ActionOption,
    filled: &FilledOptions,
) -> Result<Vec<Choice>> {
    let offers =
        if field == ActionOption::Action { open_offers(table, filled) } else { Vec::new() };
    let others = if table.conflict().is_ok() {
        for_field(table, Intent::Declare, field, filled)
    } else {
        between_fights(table, field, filled)
    };
    if offers.is_empty() { others } else { Ok([offers, others.unwrap_or_default()].concat()) }
}

fn open_offers(table: &OpenTable, filled: &FilledOptions) -> Vec<Choice> {
    let mut offered = Vec::new();
    for offer in own_offers(table) {
        let choice = offer.chosen.choice.as_str();
        if let Some(meant) = offer_named(table, &choice.into(), filled.character.as_ref()) {
            offered.push(Choice::noted(choice, ReplyText::OpenOfferNote(meant.name)));
        }
    }
    offered
}

pub fn for_stance(
    table: &OpenTable,
    field: ActionOption,
    filled: FilledOptions,
) -> Result<Vec<Choice>> {
    let action = Some(Verb::STANCE.as_str().into());
    for_field(table, Intent::Declare, field, &FilledOptions { action, ..filled })
}

pub fn defences_and_actions(table: &OpenTable, filled: &FilledOptions) -> Vec<Choice> {
    let defences =
        for_field(table, Intent::Defend, ActionOption::Action, filled).unwrap_or_default();
    let actions =
        for_field(table, Intent::Declare, ActionOption::Action, filled).unwrap_or_default();
    [defences, actions].concat()
}

/// The conflict's defences, if there is one, and the statistics that can be rolled.
pub fn opponents_answers(table: &OpenTable) -> Result<Vec<Choice>> {
    let mut answers = Vec::new();
    if let Ok(situation) = table.situation()
        && let Some((anyone, _actor)) = situation.cast.present().next()
    {
        let defences = orderable(&situation, anyone, OrderKind::Defence);
        answers.extend(defences.into_iter().map(|legal| legal.verb.term()));
    }
    answers.extend(table.rules()?.spec.rolled_stats().map(|stat| stat.name.clone()));
    Ok(term_choices(&answers))
}

pub fn for_order(
    table: &OpenTable,
    duty: OrderKind,
    field: ActionOption,
    filled: &FilledOptions,
) -> Result<Vec<Choice>> {
    let situation = table.situation()?;
    let id = OrdersSubject::find(table, filled.character.as_ref())?.actor;
    let mut legal = orderable(&situation, id, duty);
    // An order is for later, when what bars an action now may have passed.
    for action in &mut legal {
        action.why_barred = None;
    }
    Ok(from_legal(&legal, field, filled.action.as_ref(), id, &situation))
}

pub fn requirements(table: &OpenTable, duty: OrderKind) -> Result<Vec<Choice>> {
    let mode = table.situation()?.spec();
    // A fallback answers no attack.
    let mut offered =
        if duty == OrderKind::Fallback { Vec::new() } else { term_choices(&mode.kinds_of_attack) };
    offered
        .extend(choices(mode.tracks.iter().map(|track| format!("{} at most 1", track.as_str()))));
    Ok(offered)
}
