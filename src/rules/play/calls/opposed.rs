//! Opposed Actions, and the conflicts that a failed one can start.

use super::{Attempt, Roller, headed, remember, require_room};
use crate::rules::game::prelude::*;
use crate::rules::play::cast::join::admit;
use crate::rules::play::cast::life::{Start, start};
use crate::rules::play::turn::onward::within;
use crate::rules::play::turn::resolve::resolve_alone;

pub fn oppose(state: &mut State, attempt: &Attempt, cx: &mut Context) -> Result {
    let Attempt { by, other, input } = attempt;
    let is_the_same = |call: &Call| {
        matches!(&call.kind, CallKind::Opposed { by: first, .. } if first.sheet.is(&by.sheet))
            && call.asked.iter().any(|asked| asked.party.sheet.is(&other.sheet))
    };
    if state.calls.iter().any(is_the_same) {
        return Err(Refusal::StillOpposing(other.sheet.name.clone()));
    }
    require_room(state)?;
    let roller = attempt.roller(state, cx.house)?.facing(Some(&other.sheet), true, state);
    let contest = &roller.rules.spec.words.contest;
    let action = resolve_alone(&roller.any_statistic(contest), input, roller.rules.spec)?;
    let roll = roller.roll(state, action.with.as_ref(), &action.stated, cx);
    let heading = Phrase::Contests {
        name: by.sheet.name.clone(),
        contest: contest.clone(),
        other: other.sheet.name.clone(),
    };
    cx.narrate(&by.sheet, action.description.as_ref(), std::convert::identity);
    roller.tell(headed(heading, None), &roll, None, cx);
    let asked = vec![Asked::new(cx.ticket(), other.clone())];
    let kind = CallKind::Opposed {
        by: Box::new(by.clone()),
        throw: roll.throw.clone(),
        ruled: roll.ruled.clone(),
    };
    state.calls.push(Call { kind, asked });
    roller.bear(state, &roll, cx)
}

/// The ways to answer the Opposed Action that `ticket` names. The usual one is first.
pub fn oppositions(state: &State, house: House, ticket: Ticket) -> Result<Vec<Legal>> {
    let (_, party) = state.find_asked(ticket).ok_or(Refusal::NobodyCalled)?;
    let roller = Roller::new(state, house, &party.sheet)?;
    Ok(vec![roller.any_statistic(&roller.rules.spec.words.answer), Legal::plain(Verb::WAIVE)])
}

/// With no `input`, they oppose with their best statistic.
pub fn answer_opposed(
    state: &mut State,
    ticket: Ticket,
    input: Option<&ActionInput>,
    cx: &mut Context,
) -> Result {
    let (at, party) = state.find_asked(ticket).ok_or(Refusal::NobodyCalled)?;
    let ways = oppositions(state, cx.house, ticket)?;
    let roller = Roller::new(state, cx.house, &party.sheet)?;
    let Rules { game, spec, settings } = roller.rules;
    let action = match input {
        Some(input) if input.action.is_some() => {
            resolve_alone(Legal::find(&ways, input.action.as_ref())?, input, spec)?
        }
        Some(input) => resolve_alone(&ways[0], input, spec)?,
        None => Action::rolled(ways[0].verb.clone(), roller.best_statistic()),
    };
    let Call { kind: CallKind::Opposed { by, throw, ruled }, asked } = state.calls.remove(at)
    else {
        return Err(Refusal::NobodyCalled);
    };
    let roller = roller.facing(Some(&by.sheet), false, state);
    let granted = asked.iter().filter_map(|it| Modifier::ruling(it.granted));
    let given = Vec::from_iter(action.stated.iter().cloned().chain(granted));
    let roll = action.rolls().then(|| roller.roll(state, action.with.as_ref(), &given, cx));
    let occasion = Occasion::aside(Some(by.sheet.id), Purpose::TieBreak);
    let grade = cx.throw(occasion, |dice| match &roll {
        Some(answer) => game.grade_against_throw(&throw, &answer.throw, settings, dice),
        None => game.grade_unopposed(&throw, settings),
    });
    let mut grade = grade.overruled(ruled.iter().chain(roll.iter().flat_map(|it| &it.ruled)));
    grade.is_hidden |= throw.is_hidden;

    let [name, other] = [&party, &by].map(|it| it.sheet.name.clone());
    let verdict = Phrase::Attempt { name: other.clone(), grade: grade.clone() };
    cx.narrate(&party.sheet, action.description.as_ref(), std::convert::identity);
    match &roll {
        Some(roll) => {
            let told = headed(Phrase::Opposes { name, other }, Some(verdict));
            roller.tell(told, roll, Some(&grade), cx);
        }
        None => cx.say_of(&party.sheet, Notice::DoesNotOppose { name, other, verdict }),
    }
    spec.outcome(&grade.outcome)
        .and_then(|it| it.remark.clone())
        .into_iter()
        .for_each(|it| cx.say(it));
    if state.conflict().is_err() && spec.is_failure(&grade.outcome) {
        cx.say(Notice::MayQuarrel);
        cx.show(Event::Quarrel(ticket, game.modes().iter().map(|mode| mode.spec().id).collect()));
        remember(&mut state.quarrels, Quarrel { ticket, parties: [*by, party.clone()] }, 5);
    }
    roll.map_or(Ok(()), |roll| roller.bear(state, &roll, cx))
}

/// Opens a conflict between the two sides of a failed Opposed Action.
pub fn quarrel(
    state: &mut State,
    over: Ticket,
    mode: ModeId,
    gm: UserId,
    cx: &mut Context,
) -> Result {
    let quarrel =
        state.quarrels.iter().find(|it| it.ticket == over).ok_or(Refusal::NobodyCalled)?;
    let mut parties = quarrel.parties.clone();
    parties.sort_by_key(|party| party.sheet.npc);
    let (name, goal, encounter) = Default::default();
    let game = parties[0].sheet.system.clone();
    start(state, &Start { game, mode: Some(mode), name, goal, encounter }, cx)?;
    for (Party { sheet, player }, team) in
        parties.into_iter().zip([Entrant::PLAYERS, Entrant::OPPONENTS])
    {
        let is_a_copy = sheet.id.saved().is_some() && sheet.owner != gm;
        if is_a_copy && sheet.npc {
            cx.say(Notice::OnlyTheirsToBring { owner: sheet.owner, name: sheet.name });
            continue;
        }
        let player = player.filter(|&player| !(sheet.npc && player == gm));
        let entrant = Entrant { is_a_copy, ..Entrant::new(sheet, player, Name::fixed(team)) };
        within(state, cx, |now, cx| admit(now, &[entrant], cx))?;
    }
    Ok(())
}
