//! A Breakdown in Communication: talk gives way to fighting, or simply fails.

use super::join::take_seat;
use super::life::{announce, finish, open};
use crate::rules::game::prelude::*;
use crate::rules::play::turn::flow::{begin, set_range};
use crate::rules::play::turn::onward::within;
use crate::rules::play::view::glance::outlook;

fn next_mode(now: &Situation) -> Result<ModeId> {
    now.spec().escalates_to.ok_or(Refusal::CannotEscalate(now.mode_id))
}

/// A new conflict, still gathering, with the same teams and alliances.
pub fn escalated<'a>(now: &Situation, cx: &mut Context<'a>) -> Result<Situation<'a>> {
    let mode = next_mode(now)?;
    cx.say(Notice::ComesToBlows(now.name.clone()));
    let name = Some(now.name.clone()).filter(|name| name.as_str() != now.mode_id.to_string());
    let mut next = open(&now.game_id, Some(mode), name, cx)?;
    next.map = now.map.clone();
    announce(&next, cx);
    let mut teams = Vec::new();
    for (_, actor) in now.cast.present() {
        let usual_team = now.cast[actor.team].name.clone();
        let entrant = Entrant {
            is_a_copy: actor.is_a_copy(),
            is_an_object: actor.is_an_object,
            ..Entrant::new(actor.sheet.clone(), actor.player, usual_team)
        };
        let id = take_seat(&mut next, &entrant, cx.ticket())?;
        let Actor { condition, unseen, lurks, shown, .. } = &mut next.cast[id];
        *lurks = actor.lurks;
        (condition.place, *unseen, *shown) =
            (actor.condition.place, actor.unseen.clone(), actor.shown.clone());
        condition.effects =
            actor.condition.effects.iter().filter_map(|it| carried_over(now, it)).collect();
        teams.push((actor.team, next.cast[id].team));
    }
    for (old, new) in &teams {
        if let Some((_, ally)) = teams.iter().find(|(other, _)| now.cast.allied(*old, *other)) {
            next.cast.ally(*new, *ally);
        }
    }
    Ok(next)
}

/// What the talk's own actions gave ends with it. The rest runs on, for the rounds that it has left.
fn carried_over(now: &Situation, effect: &Effect) -> Option<Effect> {
    let Spec { glossary, .. } = now.rules.spec;
    let is_its_own = |name: &Term| now.spec().statuses.contains(name);
    if glossary.contains(&effect.source)
        || now.rules.spec.outcome(&effect.source).is_some()
        || effect.what.name().is_some_and(is_its_own)
    {
        return None;
    }
    let until = match effect.until {
        Until::Moment(end) => Until::Moment(Moment {
            round: end.round.saturating_sub(now.round()).max(1) + 1,
            slot: 0,
        }),
        until => until,
    };
    Some(Effect { until, ..effect.clone() })
}

pub fn break_down(now: &mut Situation, cx: &mut Context) -> Result {
    next_mode(now)?;
    let reason = Phrase::BrokeDown.into();
    finish(now, Verdict { result: Ending::Undecided, reason }, cx);
    cx.show(Event::Summary(outlook(now)));
    Ok(())
}

/// Whether it has ended with a team Out of Action, which may start a fight.
pub fn invites_escalation(now: &Situation) -> bool {
    let is_out = |team| !teams_in_action(now).contains(&team);
    matches!(now.phase, Phase::Over(_)) && next_mode(now).is_ok() && now.cast.teams().any(is_out)
}

pub fn escalate(state: &mut State, how: &Opening, saved: &[Sheet], cx: &mut Context) -> Result {
    let mut next = escalated(&cx.house.situation(state.latest()?)?, cx)?;
    set_range(&mut next, how.range.as_ref())?;
    let how = Some(how).filter(|it| it.first.is_some());
    if how.is_none() {
        cx.show(Event::Summary(outlook(&next)));
    }
    state.conflict = Some(next.conflict.into_owned());
    how.map_or(Ok(()), |how| within(state, cx, |now, cx| begin(now, how, saved, cx)))
}
