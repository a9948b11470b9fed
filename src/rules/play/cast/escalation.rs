//! A Breakdown in Communication: talk gives way to fighting, or simply fails.

use super::lifecycle::{announce_conflict, finish, new_conflict};
use super::membership::take_seat;
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation, teams_in_action};
use crate::rules::model::character::{Actor, ActorId, Effect, Sheet, Until};
use crate::rules::model::fact::{Event, Notice, Phrase, Refusal, Result};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{Ending, Entrant, Moment, Opening, State, Verdict};
use crate::rules::play::turn::beginning::{begin, set_range};
use crate::rules::play::turn::play_loop::act_and_play_on;
use crate::rules::play::view::glance::outlook;

/// Replaces the latest conflict with a fight between the same teams. If `opening` names a team to
/// go first, the fight begins at once.
pub fn escalate(
    state: &mut State,
    opening: &Opening,
    saved_sheets: &[Sheet],
    context: &mut Context,
) -> Result {
    let talk = context.table_games.situation(state.latest_conflict()?)?;
    let mut fight = fight_after(&talk, context)?;
    set_range(&mut fight, opening.range.as_ref())?;

    if opening.first.is_none() {
        context.show(Event::Summary(outlook(&fight)));
        state.conflict = Some(fight.conflict.into_owned());
        return Ok(());
    }
    state.conflict = Some(fight.conflict.into_owned());
    act_and_play_on(state, context, |fight, context| begin(fight, opening, saved_sheets, context))
}

/// Ends the talk with no winner, and with no fight.
pub fn break_down(situation: &mut Situation, context: &mut Context) -> Result {
    mode_escalated_to(situation)?;
    let verdict = Verdict { result: Ending::Undecided, reason: Phrase::BrokeDown.into() };
    finish(situation, verdict, context);
    context.show(Event::Summary(outlook(situation)));
    Ok(())
}

/// Whether a conflict has ended with a team Out of Action, which may start a fight.
pub fn invites_escalation(situation: &Situation) -> bool {
    let is_out = |team| !teams_in_action(situation).contains(&team);
    situation.is_over()
        && mode_escalated_to(situation).is_ok()
        && situation.cast.teams().any(is_out)
}

fn mode_escalated_to(situation: &Situation) -> Result<ModeId> {
    situation.spec().escalates_to.ok_or(Refusal::CannotEscalate(situation.mode_id))
}

/// A new conflict, still gathering, with the same map, teams and alliances.
fn fight_after<'a>(talk: &Situation, context: &mut Context<'a>) -> Result<Situation<'a>> {
    let mode = mode_escalated_to(talk)?;
    context.say(Notice::ComesToBlows(talk.name.clone()));
    let was_named = talk.name.as_str() != talk.mode_id.to_string();
    let name = if was_named { Some(talk.name.clone()) } else { None };
    let mut fight = new_conflict(&talk.game_id, Some(mode), name, context)?;
    fight.map = talk.map.clone();
    announce_conflict(&fight, context);

    let mut old_and_new_teams = Vec::new();
    for (_, actor) in talk.cast.present() {
        let id = carry_actor_over(talk, actor, &mut fight, context.issue_ticket())?;
        old_and_new_teams.push((actor.team, fight.cast[id].team));
    }
    for &(old_team, new_team) in &old_and_new_teams {
        let first_ally = old_and_new_teams
            .iter()
            .find(|&&(old_ally, _)| talk.cast.teams_are_allied(old_team, old_ally));
        if let Some(&(_, new_ally)) = first_ally {
            fight.cast.make_allies(new_team, new_ally);
        }
    }
    Ok(fight)
}

/// Seats a character in the fight, where they stood and as well known as they were.
fn carry_actor_over(
    talk: &Situation,
    actor: &Actor,
    fight: &mut Situation,
    ticket: Ticket,
) -> Result<ActorId> {
    let entrant = Entrant {
        is_a_copy: actor.is_a_copy(),
        is_an_object: actor.is_an_object,
        ..Entrant::new(actor.sheet.clone(), actor.player, talk.cast[actor.team].name.clone())
    };
    let id = take_seat(fight, &entrant, ticket)?;

    let fighter = &mut fight.cast[id];
    fighter.lurks = actor.lurks;
    fighter.true_identity = actor.true_identity.clone();
    fighter.shown = actor.shown.clone();
    fighter.condition.place = actor.condition.place;
    fighter.condition.effects = actor
        .condition
        .effects
        .iter()
        .filter_map(|effect| effect_carried_over(talk, effect))
        .collect();
    Ok(id)
}

/// What the talk's own actions gave ends with it. The rest runs on, for the rounds that it has
/// left.
fn effect_carried_over(talk: &Situation, effect: &Effect) -> Option<Effect> {
    let spec = talk.rules.spec;
    let came_of_the_talk = spec.glossary.contains(&effect.source)
        || spec.outcome(&effect.source).is_some()
        || effect.kind.name().is_some_and(|name| talk.spec().statuses.contains(name));
    if came_of_the_talk {
        return None;
    }

    let mut carried_over = effect.clone();
    if let Until::Moment(end) = &mut carried_over.until {
        let rounds_left = end.round.saturating_sub(talk.round()).max(1);
        *end = Moment { round: rounds_left + 1, slot: 0 };
    }
    Some(carried_over)
}
