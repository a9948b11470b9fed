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
    let pick = input.to_pick(&now.cast);
    let input =
        &ActionInput { target: input.target.clone().filter(|_| pick.is_none()), ..input.clone() };
    let is_a_defence = duty != Duty::Fallback;
    let read = |typed| Requirement::parse(typed, (now.rules.spec, now.spec()), is_a_defence);
    let requirements = requirements.map_or(Ok(Vec::new()), read)?;
    let mut order = StandingOrder { kind: now.mode_id, duty, input: input.clone(), requirements };
    let all = orderable(now, id, duty);
    let is_meant =
        |legal: &&Legal| (input.with.is_none() && input.spend.is_none()) || !legal.means.is_empty();
    let named = match &input.action {
        None if is_a_defence => all
            .iter()
            .filter(|_| {
                input.with.is_some()
                    || input.aim.is_some()
                    || input.absorb > Some(0)
                    || input.spend.is_some()
            })
            .filter(is_meant)
            .find(|legal| input.absorb <= Some(0) || legal.absorb.is_some()),
        typed => Some(Legal::find(&all, typed.as_ref())?),
    };
    let Some(legal) = named.or(all
        .first()
        .filter(|_| input.with.is_some() || input.absorb > Some(0) || input.spend.is_some()))
    else {
        Authored::prose(input.description.as_ref())?;
        order.input =
            ActionInput { description: input.description.clone(), ..ActionInput::default() };
        return Ok(order);
    };
    let means = Result::<Vec<_>>::from_iter(order.means().iter().map(|it| find_means(legal, it)))?;
    let with = means.first().map(|it| it.as_str().into());
    let can_wait =
        |it: &Question| matches!(it.field, Field::Target | Field::With | Field::Description);
    match resolve_action(legal, &ActionInput { with, guided: false, ..input.clone() }, id, now) {
        Err(Refusal::Missing(it)) if !can_wait(&it) => {
            return Err(Refusal::NotOrderable(legal.verb.clone()));
        }
        Ok(_) | Err(Refusal::NoTargets(_) | Refusal::Missing(_)) => {}
        Err(refusal) => return Err(refusal),
    }
    let aim = input.aim.as_ref().map(|aim| pick_word("aim", aim, &legal.aims, |aim| aim.as_str()));
    let means = Vec::from_iter(means.iter().map(Term::as_str));
    let ActionInput { description, absorb, spend, cost, .. } = input.clone();
    order.input =
        ActionInput { description, absorb, spend, cost, pick, ..ActionInput::of(&legal.verb) };
    order.input.aim = aim.transpose()?.map(|aim| aim.as_str().into());
    order.input.with = (!means.is_empty()).then(|| means.join(", ").into());
    order.input.targets = now.cast.identities(&input.targets(&legal.verb, &now.cast)?);
    Ok(order)
}

/// What an order can name, whether or not it could be done now.
pub fn orderable(now: &Situation, id: ActorId, duty: Duty) -> Vec<Legal> {
    let trial = on_their_turn(now, id, true);
    if duty == Duty::Fallback {
        return now.mode.legal_actions(&trial, id);
    }
    let any_attack = DeclaredAction {
        stage: Stage::Done,
        ..DeclaredAction::new(now.ticket, id, Action::plain(Verb::PASS))
    };
    now.mode.legal_defences(&trial, id, &any_attack)
}
