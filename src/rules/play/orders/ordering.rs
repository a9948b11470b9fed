//! Taking down a standing order.

use crate::rules::game::prelude::*;
use crate::rules::play::turn::ahead::on_their_turn;
use crate::rules::play::turn::resolve::{find_means, resolve_action};

/// Checks what can be checked of an order before its time, and spells its words out.
pub fn read_order(
    now: &Situation,
    id: ActorId,
    duty: Duty,
    input: &ActionInput,
    requirements: Option<&Typed>,
) -> Result<StandingOrder> {
    let is_a_defence = duty != Duty::Fallback;
    let requirements = requirements
        .map(|typed| Requirement::parse(typed, (now.rules.spec, now.spec()), is_a_defence))
        .transpose()?
        .unwrap_or_default();
    let mut order = StandingOrder { kind: now.mode_id, duty, input: input.clone(), requirements };
    let all = orderable(now, id, duty);
    let is_meant = |legal: &&Legal| input.with.is_none() || !legal.means.is_empty();
    let named = match &input.action {
        None if is_a_defence => all
            .iter()
            .filter(|_| input.with.is_some() || input.aim.is_some() || input.absorb > Some(0))
            .filter(is_meant)
            .find(|legal| input.absorb <= Some(0) || legal.absorb.is_some()),
        typed => Some(Legal::find(&all, typed.as_ref())?),
    };
    let Some(legal) =
        named.or(all.first().filter(|_| input.with.is_some() || input.absorb > Some(0)))
    else {
        Authored::checked(input.description.as_ref())?;
        order.input =
            ActionInput { description: input.description.clone(), ..ActionInput::default() };
        return Ok(order);
    };
    let means = order
        .means()
        .iter()
        .map(|typed| find_means(legal, typed))
        .collect::<Result<Vec<_>, _>>()?;
    match resolve_action(
        legal,
        &ActionInput {
            with: means.first().map(|it| it.as_str().into()),
            guided: false,
            ..input.clone()
        },
        id,
        now,
    ) {
        Ok(_)
        | Err(
            Refusal::NoTargets(_)
            | Refusal::Missing(Question {
                field: Field::Target | Field::With | Field::Description,
                ..
            }),
        ) => {}
        Err(Refusal::Missing(_)) => {
            return Err(Refusal::NotOrderable(legal.verb.clone()));
        }
        Err(refusal) => return Err(refusal),
    }
    let joined = |names: Vec<&str>| (!names.is_empty()).then(|| names.join(", ").into());
    let targets = now.cast.identities(&input.targets(&legal.verb, &now.cast)?);
    order.input = ActionInput {
        action: Some(legal.verb.as_str().into()),
        aim: input
            .aim
            .as_ref()
            .map(|aim| pick_word("aim", aim, &legal.aims, |aim| aim.as_str()))
            .transpose()?
            .map(|aim| aim.as_str().into()),
        with: joined(means.iter().map(Term::as_str).collect()),
        targets,
        description: input.description.clone(),
        absorb: input.absorb,
        spend: input.spend,
        cost: input.cost,
        ..ActionInput::default()
    };
    Ok(order)
}

/// What an order can name, whether or not it could be done now.
pub fn orderable(now: &Situation, id: ActorId, duty: Duty) -> Vec<Legal> {
    let trial = on_their_turn(now, id, true);
    let any_attack = DeclaredAction::new(now.ticket, id, Action::plain(Verb::PASS), Stage::Done);
    now.mode.legal(&trial, id, (duty != Duty::Fallback).then_some(&any_attack))
}
