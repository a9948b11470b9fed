//! A Breakdown in Communication: talk gives way to fighting, or simply fails.

use super::join::take_seat;
use super::life::{announce, finish, open};
use crate::rules::game::prelude::*;
use crate::rules::play::turn::flow::begin;
use crate::rules::play::turn::onward::within;
use crate::rules::play::view::summary::scoreboard;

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
            ..Entrant::new(actor.sheet.clone(), actor.player, usual_team)
        };
        let id = take_seat(&mut next, &entrant, cx.ticket())?;
        next.cast[id].condition.place = actor.condition.place;
        teams.push((actor.team, next.cast[id].team));
    }
    for (old, new) in &teams {
        if let Some((_, ally)) = teams.iter().find(|(other, _)| now.cast.allied(*old, *other)) {
            next.cast.ally(*new, *ally);
        }
    }
    Ok(next)
}

pub fn break_down(now: &mut Situation, cx: &mut Context) -> Result {
    next_mode(now)?;
    let reason = Phrase::BrokeDown.into();
    finish(now, Verdict { result: Ending::Undecided, reason }, cx);
    cx.show(Event::Summary(scoreboard(now)));
    Ok(())
}

/// Whether it has ended with a team Out of Action, which may start a fight.
pub fn invites_escalation(now: &Situation) -> bool {
    let is_out = |team| !teams_in_action(now).contains(&team);
    matches!(now.phase, Phase::Over(_)) && next_mode(now).is_ok() && now.cast.teams().any(is_out)
}

pub fn escalate(
    state: &mut State,
    how: Option<Opening>,
    saved: &[Sheet],
    cx: &mut Context,
) -> Result {
    let next = escalated(&cx.house.situation(state.latest()?)?, cx)?;
    if how.is_none() {
        cx.show(Event::Summary(scoreboard(&next)));
    }
    state.conflict = Some(next.conflict.into_owned());
    how.map_or(Ok(()), |how| within(state, cx, |now, cx| begin(now, &how, saved, cx)))
}
