//! Opening a conflict, its goal, and ending it.

use super::encounter::set_up;
use crate::rules::game::prelude::*;
use crate::rules::play::scene::suspend;
use crate::rules::play::view::glance::outlook;

/// `/conflict start`
#[derive(Clone, Debug)]
pub struct Start {
    pub game: GameId,
    pub mode: Option<ModeId>,
    pub name: Option<Name>,
    pub goal: GoalInput,
    /// `goal` then changes the saved one.
    pub encounter: Option<Encounter>,
}

pub fn start(state: &mut State, start: &Start, cx: &mut Context) -> Result {
    if let Ok(conflict) = state.conflict() {
        return Err(Refusal::ConflictOn(conflict.name.clone()));
    }
    cx.counters.forget_undone();
    let name = start.name.clone().or(start.encounter.as_ref().map(|it| it.name.clone()));
    let mut now = open(&start.game, start.mode, name, cx)?;
    if let Some(encounter) = &start.encounter {
        set_up(&mut now, encounter, cx)?;
    }
    change_goal(&mut now, &start.goal)?;
    announce(&now, cx);
    suspend(state, cx);
    (state.conflict, state.help, state.quarrels) =
        (Some(now.conflict.into_owned()), Vec::new(), Vec::new());
    Ok(())
}

pub fn open<'a>(
    game: &GameId,
    mode: Option<ModeId>,
    name: Option<Name>,
    cx: &mut Context<'a>,
) -> Result<Situation<'a>> {
    let mode = cx.house.rules(game)?.mode(mode)?.spec();
    let name = name.map_or_else(|| Name::new(&mode.id.to_string().into()), Ok)?;
    let version = cx.house.rules(game)?.spec.version();
    cx.house.to_change(Cow::Owned(Conflict {
        version,
        ..Conflict::new(cx.ticket(), name, game.clone(), mode)
    }))
}

pub fn announce(now: &Situation, cx: &mut Context) {
    cx.say(Notice::Open {
        conflict: now.name.clone(),
        game: now.game_id.clone(),
        mode: now.mode_id,
        stakes: now.mode.stakes(now),
    });
}

pub fn set_goal(now: &mut Situation, input: &GoalInput, cx: &mut Context) -> Result {
    if input.rounds.is_some_and(|rounds| rounds > 0 && rounds < now.round()) {
        return Err(Refusal::RoundPassed(now.round()));
    }
    change_goal(now, input)?;
    cx.say(Notice::Goal(now.mode.stakes(now)));
    Ok(())
}

pub fn change_goal(now: &mut Situation, input: &GoalInput) -> Result {
    let is_about_score = input.target.is_some_and(|target| target > 0) || input.scorer.is_some();
    if is_about_score && !now.spec().is_scored {
        return Err(Refusal::NoStanding);
    }
    let Conflict { goal, cast, .. } = &mut **now;
    goal.change(input, cast)
}

/// Ends the conflict as it stands. Effects that were still waiting do not land.
pub fn end_conflict(now: &mut Situation, winner: Option<&Typed>, cx: &mut Context) -> Result {
    let winner = winner.map(|typed| now.cast.find_team(typed)).transpose()?;
    let result = winner.map_or(Ending::Undecided, Ending::Won);
    finish(now, Verdict { result, reason: Phrase::EndedByTheGm.into() }, cx);
    cx.show(Event::Summary(outlook(now)));
    Ok(())
}

pub fn finish(now: &mut Situation, verdict: Verdict, cx: &mut Context) {
    cx.say(Notice::Over { conflict: now.name.clone(), verdict: verdict.headline(&now.cast) });
    for (_, actor) in now.cast.everyone_ever().filter(|(_, actor)| actor.is_a_copy()) {
        if actor.condition.tracks != actor.start && now.mode.harm(actor).is_some() {
            cx.say(Notice::NeverBrought(actor.name().clone()));
        }
    }
    now.turn = Turn { moment: now.turn.moment, ..Turn::default() };
    now.ledger = Ledger::default();
    now.petitions.clear();
    now.held.clear();
    (now.routines, now.habits, now.attacked) = Default::default();
    now.phase = Phase::Over(verdict);
}
