//! The odds of an action in a conflict, and of the defence against it.

use crate::rules::game::prelude::*;
use crate::rules::play::orders::absence::complete;
use crate::rules::play::turn::ahead::{filed_roll, on_their_turn};
use crate::rules::play::turn::declare::{foreseen, read_action, starts_over};
use crate::rules::play::turn::defend::{
    attacks_on, can_defend, defence_request, owed_exchange, read_defence,
};
use crate::rules::play::turn::proceed::declared_request;

/// For a character who owes a defence, `input` is that defence. For anyone else it is an action,
/// or else the one that they have declared. `None` means that there is neither.
pub fn odds_in_conflict(
    now: &Situation,
    id: ActorId,
    input: &ActionInput,
    defence: Option<&Typed>,
    audience: Audience,
) -> Result<Option<Odds>> {
    let mut known = known_to(now, audience);
    let mut answer = ActionInput { action: defence.cloned(), ..ActionInput::default() };
    let attack = attacks_on(now, id).first().and_then(|(ticket, _)| owed_exchange(now, *ticket));
    let is_an_action = input.target.is_some()
        || (input.action.is_some()
            && !matches!(supposing(&known, id, input), Err(Refusal::Miss(_))));
    let (at, target) = match attack.filter(|_| !is_an_action) {
        Some(at) => {
            answer =
                ActionInput { action: input.action.clone().or(answer.action), ..input.clone() };
            (at.action, Some(id))
        }
        None if input.action.is_some() => {
            known = supposing(&known, id, input)?;
            (known.turn.actions.len() - 1, None)
        }
        None => {
            let is_pending = |declared: &DeclaredAction| {
                declared.actor == id && declared.action.rolls() && declared.is_open()
            };
            let Some(at) = now.turn.position(is_pending) else {
                let Some(mut filed) = filed_roll(now, id).cloned() else { return Ok(None) };
                (filed.with, filed.mods) =
                    (input.with.clone().or(filed.with), input.mods.clone().or(filed.mods));
                return odds_in_conflict(now, id, &filed, defence, audience);
            };
            if input.with.is_some() || input.mods.is_some() {
                return Err(Refusal::OddsOfTheDeclared);
            }
            let open = now.turn.actions[at].exchanges.iter().find(|exchange| exchange.is_open());
            let named = input.target.as_ref().map(|typed| now.cast.find(typed)).transpose()?;
            (at, named.or(open.map(|exchange| exchange.target)))
        }
    };
    odds_of_action(known, at, target, answer, audience).map(Some)
}

/// The conflict with an action declared last: now if the character still can, or else next turn.
fn supposing<'a>(now: &Situation<'a>, id: ActorId, input: &ActionInput) -> Result<Situation<'a>> {
    let read = |trial: Situation<'a>| {
        read_action(&trial, id, &input.unattended()).map(|action| (trial, action))
    };
    let (mut trial, action) = match now.is_declaring(id) {
        true => read(foreseen(now, id, starts_over(now, false)).detached(now))?,
        // After what they have filed if there is room, and else in its place.
        false => read(on_their_turn(now, id, starts_over(now, false)))
            .or_else(|_| read(on_their_turn(now, id, true)))?,
    };
    if !action.rolls() {
        return Err(Refusal::NoOdds(action.verb));
    }
    trial.turn.actions.push(DeclaredAction::new(Ticket::default(), id, action));
    Ok(trial)
}

fn odds_of_action(
    mut now: Situation,
    at: usize,
    target: Option<ActorId>,
    answer: ActionInput,
    audience: Audience,
) -> Result<Odds> {
    let (mut declared, rules) = (now.turn.actions[at].clone(), now.rules);
    let target = target
        .or(declared.action.targets.first().copied())
        .filter(|_| declared.action.nature.is_an_attack());
    let facing =
        if declared.action.nature == Nature::Contested { Facing::Roll } else { Facing::Number };
    let name = now.name_of(declared.actor);
    let headline = declared.action.told(&now.cast);
    let (line, ours) = match (&declared.roll, declared.stage) {
        (Some(roll), _) => (
            Phrase::Does {
                name: name.clone(),
                what: headline.into(),
                total: Some(roll.throw.total),
            },
            Chances::certain(&roll.throw),
        ),
        (None, _) => {
            let request = declared_request(&now, &declared);
            (
                Phrase::Does {
                    name: name.clone(),
                    what: rules.spec.with(headline, &request.modifiers),
                    total: None,
                },
                rules.chances(&request, facing)?,
            )
        }
    };
    if answer.action.is_some() && (facing != Facing::Roll || target.is_none()) {
        return Err(Refusal::NoDefence(declared.action.verb));
    }
    let mut odds = Odds { lines: vec![line.into()], tallies: Vec::new() };
    let heading = Phrase::Whose { name, what: declared.action.verb.clone().into() };
    let own = match declared.action.nature {
        Nature::Rolled if rules.spec.world.is_some() => {
            rules.odds_against(&ours, declared.action.against)?
        }
        _ => ours.judged(None, rules.spec, |throw, _, dice| {
            declared.roll = Some(Roll::supposed(throw));
            now.mode.grade_action(&now, &declared, dice)
        }),
    };
    odds.tallies.push(Tally::Outcomes(heading.clone().into(), own));

    if let Some(target) = target.filter(|_| facing == Facing::Roll) {
        let (mut exchange, said, theirs) = supposed_answer(&mut now, at, target, answer)?;
        odds.lines.push(said.into());
        let mut is_the_defenders = false;
        let bars = ours.judged(theirs.as_ref(), rules.spec, |ours, theirs, dice: &mut dyn Dice| {
            (declared.roll, exchange.roll) =
                (Some(Roll::supposed(ours)), theirs.map(Roll::supposed));
            let grade = now.mode.grade_exchange(&now, &declared, &exchange, dice)?;
            is_the_defenders = grade.opposed.is_none();
            Some(grade)
        });
        let heading = if is_the_defenders {
            Phrase::Whose { name: now.name_of(target), what: Phrase::ADefence.into() }
        } else {
            heading
        };
        odds.tallies.push(Tally::Outcomes(heading.into(), bars));
    }

    let unseen =
        target.into_iter().chain(now.turn.actions[at].roll.is_none().then_some(declared.actor));
    odds.lines.extend(unseen.filter_map(|id| audience.caveat(&now.cast[id].sheet)));
    Ok(odds)
}

/// How a target would answer, a few words for it, and the chances of their roll if they make one.
fn supposed_answer(
    now: &mut Situation,
    declared: usize,
    target: ActorId,
    input: ActionInput,
) -> Result<(Exchange, Phrase, Option<Chances>)> {
    let owed = now.turn.actions[declared].exchanges.iter().find(|it| it.target == target);
    let granted = owed.map_or(Mods::NONE, |it| it.granted);
    let mut exchange = Exchange { granted, ..Exchange::new(target, Answer::Unable) };
    now.turn.actions[declared].exchanges = vec![exchange.clone()];
    let (at, attack) = (ExchangeAt { action: declared, exchange: 0 }, &now.turn.actions[declared]);
    if !can_defend(now, attack, target) {
        return Ok((exchange, Phrase::CannotAnswer(now.name_of(target)), None));
    }
    let usual = now.mode.default_defence(now, target, attack);
    let read = |input: &ActionInput| read_defence(now, at, &input.unattended());
    let completed = |input: ActionInput| complete(input, &read).map(|(_, action)| action);
    // Where there is one way to defend, people name its statistic.
    let action = Some(usual.verb.as_str().into());
    let with = input.action.clone().or(input.with.clone());
    let with = with.or(usual.with.map(|with| with.as_str().into()));
    let the_usual_way = ActionInput { action, with, ..input.clone() };
    let named = input.action.is_some().then(|| completed(input.clone())).flatten();
    let action: Action =
        named.or_else(|| completed(the_usual_way)).map_or_else(|| read(&input), Ok)?;
    let request = action.rolls().then(|| defence_request(now, at, &action));
    let modifiers = request.as_ref().map(|request| &request.modifiers[..]);
    let said = now.rules.spec.with(action.verb.clone(), modifiers.unwrap_or_default());
    let said = Phrase::Does { name: now.name_of(target), what: said, total: None };
    let chances = request.map(|request| now.rules.chances(&request, Facing::Roll));
    exchange.answer = Answer::Given(action);
    Ok((exchange, said, chances.transpose()?))
}

/// A copy to reckon odds from, with no number in it that the audience may not know.
pub fn known_to<'a>(now: &Situation<'a>, audience: Audience) -> Situation<'a> {
    let mut known = now.clone();
    known.ledger = Ledger::default();
    for (id, actor) in now.cast.everyone_ever().filter(|(_, actor)| !audience.sees(&actor.sheet)) {
        known.cast[id].sheet =
            Sheet { stats: Stats(actor.shown.clone()), ..audience.assume(&actor.sheet) };
        if now.is_hidden(id) {
            known.cast[id].condition.effects.retain(|effect| matches!(effect.what, What::Named(_)));
        }
        for declared in known.turn.actions.iter_mut().filter(|declared| declared.actor == id) {
            declared.roll.take_if(|roll| roll.throw.is_hidden);
            (declared.action.plan, declared.action.stated, declared.modifiers) = Default::default();
            (declared.action.stat, declared.action.against) = (None, None);
            declared.stage = if declared.roll.is_some() { declared.stage } else { Stage::Declared };
        }
    }
    known
}
