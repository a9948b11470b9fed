//! Taking down a new standing order.

use crate::rules::game::Situation;
use crate::rules::model::action::{Action, ActionInput, ActionOption, LegalAction, Verb};
use crate::rules::model::character::{ActorId, OrderKind, StandingOrder};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::Term;
use crate::rules::model::state::{DeclaredAction, Stage};
use crate::rules::play::turn::forecasts::next_turn_afresh;
use crate::rules::play::turn::inputs::{Aims, find_means, read_aims, resolve_action};
use crate::text::{Authored, Typed, same_name};

/// Checks what can be checked of an order before its time, and spells its words out in full.
pub fn read_order(
    situation: &Situation,
    id: ActorId,
    duty: OrderKind,
    input: &ActionInput,
    requirements: Option<&Typed>,
) -> Result<StandingOrder> {
    let is_a_defence = duty != OrderKind::Fallback;
    let requirements = match requirements {
        Some(typed) => {
            Requirement::parse(typed, (situation.rules.spec, situation.spec()), is_a_defence)?
        }
        None => Vec::new(),
    };
    let mut order =
        StandingOrder { kind: situation.mode_id, duty, input: input.clone(), requirements };

    if is_a_defence && let Some(choice) = offer_named(situation, id, input) {
        let input = ActionInput { action: Some(choice.as_str().into()), ..ActionInput::default() };
        return Ok(StandingOrder { duty: OrderKind::Choice, input, ..order });
    }

    // A rule such as `nearest` is kept as a rule, and names nobody yet.
    let target_rule = input.pending_target_rule(&situation.cast);
    if target_rule.is_some() {
        order.input.target = None;
    }

    let orderable = orderable(situation, id, duty);
    let is_improvise = |name: &str| same_name(name, Verb::IMPROVISE.as_str());
    if input.action.as_ref().is_some_and(|typed| is_improvise(typed.as_str()))
        && !orderable.iter().any(|legal| is_improvise(legal.verb.as_str()))
    {
        return Err(Refusal::ImprovisedOrder);
    }
    let legal = if is_a_defence && input.action.is_none() {
        defence_implied_by(input, &orderable)
    } else {
        Some(LegalAction::find(&orderable, input.action.as_ref())?)
    };
    order.input = match legal {
        Some(legal) => {
            ActionInput { pick: target_rule, ..spelled_out(situation, id, legal, &order)? }
        }
        // It is for whichever defence is usual when the attack comes.
        None => {
            Authored::checked_as_a_post(input.description.as_ref())?;
            ActionInput { description: input.description.clone(), ..ActionInput::default() }
        }
    };
    Ok(order)
}

/// The choice after a roll that an order names in place of a defence.
fn offer_named(situation: &Situation, id: ActorId, input: &ActionInput) -> Option<Term> {
    let typed = input.action.as_ref()?;
    let mut offers = situation.mode.possible_offers(&situation.cast[id]).into_iter();
    offers.find(|offer| same_name(offer.as_str(), typed.as_str()))
}

/// What an order can name, whether or not it could be done now.
pub fn orderable(situation: &Situation, id: ActorId, duty: OrderKind) -> Vec<LegalAction> {
    let forecast = next_turn_afresh(situation, id);
    if duty == OrderKind::Fallback {
        let mut legal_actions = situation.mode.legal_actions(&forecast, id);
        legal_actions.retain(|legal| legal.verb != Verb::IMPROVISE);
        return legal_actions;
    }
    let any_attack = DeclaredAction {
        stage: Stage::Done,
        ..DeclaredAction::new(situation.ticket, id, Action::plain(Verb::PASS))
    };
    situation.mode.legal_defences(&forecast, id, &any_attack)
}

/// For an order that names no defence, the first that takes the options that it gives.
fn defence_implied_by<'a>(
    input: &ActionInput,
    defences: &'a [LegalAction],
) -> Option<&'a LegalAction> {
    let needs_means = input.with.is_some() || input.spend.is_some();
    let absorbs = input.absorb.is_some_and(|most| most > 0);
    if !needs_means && !absorbs && input.aim.is_none() {
        return None;
    }
    let takes_the_options = |legal: &&LegalAction| {
        (!needs_means || !legal.with_choices.is_empty()) && (!absorbs || legal.absorb.is_some())
    };
    // If none does, the first is read anyway, so that the refusal names the option.
    defences.iter().find(takes_the_options).or(defences.first())
}

/// The input to keep, with each word in full and each target as an identity.
fn spelled_out(
    situation: &Situation,
    id: ActorId,
    legal: &LegalAction,
    order: &StandingOrder,
) -> Result<ActionInput> {
    let input = &order.input;
    let mut means = Vec::new();
    for typed in order.with_choices() {
        means.push(find_means(legal, &typed)?);
    }
    let with_the_first_means = ActionInput {
        with: means.first().map(|first| first.as_str().into()),
        guided: false,
        ..input.clone()
    };
    require_orderable(situation, id, legal, &with_the_first_means)?;

    let Aims { aim, choices } = read_aims(legal, input)?;
    let targets = input.targets(&legal.verb, &situation.cast)?;
    let means: Vec<&str> = means.iter().map(Term::as_str).collect();
    Ok(ActionInput {
        choices: choices.iter().map(|choice| choice.as_str().into()).collect(),
        aim: aim.map(|aim| aim.as_str().into()),
        with: if means.is_empty() { None } else { Some(means.join(", ").into()) },
        targets: situation.cast.identities(&targets),
        description: input.description.clone(),
        absorb: input.absorb,
        spend: input.spend,
        cost: input.cost,
        ..ActionInput::of(&legal.verb)
    })
}

/// An order may leave open only what the bot can settle when its time comes.
fn require_orderable(
    situation: &Situation,
    id: ActorId,
    legal: &LegalAction,
    input: &ActionInput,
) -> Result {
    match resolve_action(legal, input, id, situation) {
        Ok(_) | Err(Refusal::NoTargets(_)) => Ok(()),
        Err(Refusal::Missing(question)) => match question.field {
            ActionOption::Target | ActionOption::With | ActionOption::Description => Ok(()),
            _ => Err(Refusal::NotOrderable(legal.verb.clone())),
        },
        Err(refusal) => Err(refusal),
    }
}
