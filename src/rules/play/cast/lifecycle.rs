//! Opening a conflict, setting its goal, and ending it.

use std::borrow::Cow;

use super::encounter::set_up_encounter;
use crate::rules::game::{Context, Situation};
use crate::rules::model::fact::{Event, Notice, Phrase, Refusal, Result};
use crate::rules::model::spec::{GameId, ModeId};
use crate::rules::model::state::{
    Conflict, Encounter, Ending, GoalInput, Ledger, Phase, State, Turn, Verdict,
};
use crate::rules::play::scene::suspend;
use crate::rules::play::view::glance::outlook;
use crate::rules::play::view::summary::headline_of;
use crate::text::{Name, Typed};

/// The options of `/conflict start`.
#[derive(Clone, Debug)]
pub struct StartOptions {
    pub game: GameId,
    pub mode: Option<ModeId>,
    pub name: Option<Name>,
    pub goal: GoalInput,
    /// With an encounter, `goal` changes the one that was saved.
    pub encounter: Option<Encounter>,
}

/// Opens a conflict for people to join. Any scene waits until it is over.
pub fn start(state: &mut State, start: &StartOptions, context: &mut Context) -> Result {
    if let Ok(conflict) = state.ongoing_conflict() {
        return Err(Refusal::ConflictOn(conflict.name.clone()));
    }
    context.counters.forget_undone();

    let name_of_the_encounter = start.encounter.as_ref().map(|encounter| encounter.name.clone());
    let name = start.name.clone().or(name_of_the_encounter);
    let mut situation = new_conflict(&start.game, start.mode, name, context)?;
    if let Some(encounter) = &start.encounter {
        set_up_encounter(&mut situation, encounter, context)?;
    }
    change_goal(&mut situation, &start.goal)?;
    announce_conflict(&situation, context);

    suspend(state, context);
    state.conflict = Some(situation.conflict.into_owned());
    state.help.clear();
    state.quarrels.clear();
    state.offers.clear();
    Ok(())
}

/// An empty conflict. Without a name, it is called after its mode.
pub fn new_conflict<'a>(
    game: &GameId,
    mode: Option<ModeId>,
    name: Option<Name>,
    context: &mut Context<'a>,
) -> Result<Situation<'a>> {
    let rules = context.table_games.rules(game)?;
    let mode = rules.mode(mode)?.spec();
    let name = match name {
        Some(name) => name,
        None => Name::new(&mode.id.to_string().into())?,
    };
    let mut conflict = Conflict::new(context.issue_ticket(), name, game.clone(), mode);
    conflict.version = rules.spec.version();
    context.table_games.situation_owning(Cow::Owned(conflict))
}

pub fn announce_conflict(situation: &Situation, context: &mut Context) {
    context.say(Notice::Open {
        conflict: situation.name.clone(),
        game: situation.game_id.clone(),
        mode: situation.mode_id,
        stakes: situation.mode.stakes(situation),
    });
}

/// Changes the goal of a conflict that is already open, and says what the stakes now are.
pub fn set_goal(situation: &mut Situation, input: &GoalInput, context: &mut Context) -> Result {
    if input.rounds.is_some_and(|rounds| rounds > 0 && rounds < situation.round()) {
        return Err(Refusal::RoundPassed(situation.round()));
    }
    change_goal(situation, input)?;
    context.say(Notice::Goal(situation.mode.stakes(situation)));
    Ok(())
}

fn change_goal(situation: &mut Situation, input: &GoalInput) -> Result {
    let is_about_score = input.target.is_some_and(|target| target > 0) || input.scorer.is_some();
    if is_about_score && !situation.spec().is_scored {
        return Err(Refusal::NoStanding);
    }
    if input.rounds.is_some_and(|rounds| rounds > 0) && !situation.has_turns() {
        return Err(Refusal::NoRoundsHere);
    }
    let conflict: &mut Conflict = situation;
    conflict.goal.change(input, &conflict.cast)
}

/// The GM ends the conflict as it stands. Effects that were still waiting do not land.
pub fn end_conflict(
    situation: &mut Situation,
    winner: Option<&Typed>,
    context: &mut Context,
) -> Result {
    let result = match winner {
        Some(team) => Ending::Won(situation.cast.find_team(team)?),
        None => Ending::Undecided,
    };
    finish(situation, Verdict { result, reason: Phrase::EndedByTheGm.into() }, context);
    context.show(Event::Summary(outlook(situation)));
    Ok(())
}

/// Tells the verdict, and drops all that was still to be played.
pub fn finish(situation: &mut Situation, verdict: Verdict, context: &mut Context) {
    let headline = headline_of(&verdict, situation).into();
    context.say(Notice::Over { conflict: situation.name.clone(), verdict: headline });

    // The harm that a copy has taken never reaches its saved sheet.
    for (_, actor) in situation.cast.everyone_ever().filter(|(_, actor)| actor.is_a_copy()) {
        if actor.condition.tracks != actor.starting_tracks && situation.mode.harm(actor).is_some() {
            context.say(Notice::NeverBrought(actor.name().clone()));
        }
    }

    situation.turn = Turn { moment: situation.turn.moment, ..Turn::default() };
    situation.ledger = Ledger::default();
    situation.petitions.clear();
    situation.held.clear();
    situation.routines.clear();
    situation.habits.clear();
    situation.attacked.clear();
    situation.phase = Phase::Over(verdict);
}
