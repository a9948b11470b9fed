//! Winning by putting opponents Out of Action, or by keeping someone safe.

use super::Situation;
use crate::rules::model::character::{Actor, ActorId, Effect, TeamId};
use crate::rules::model::fact::{Phrase, Remark, Value};
use crate::rules::model::state::{Conflict, Ending, Verdict};
use crate::text::Name;

/// How the conflict has ended, if it has. Protecting someone comes before any other way to win.
pub fn verdict(situation: &Situation, round_is_over: bool) -> Option<Verdict> {
    let situation = &once_all_are_back(situation);
    if let Some(id) = situation.goal.protect {
        let protected = &situation.cast[id];
        if !situation.mode.in_action(protected) {
            return Some(failure_to_protect(situation, protected));
        }
        if protected.present && is_out_of_rounds(situation, round_is_over) {
            let name = protected.name().clone();
            let reason = Phrase::WasKeptSafe { name, rounds: situation.round() };
            return Some(Verdict { result: Ending::Won(protected.team), reason: reason.into() });
        }
    }
    situation.mode.verdict(situation, round_is_over)
}

/// The win goes to an opponent's team: for choice one who can act, and whose turn it is.
fn failure_to_protect(situation: &Situation, protected: &Actor) -> Verdict {
    let winner = opponents_of(situation, protected.team)
        .into_iter()
        .max_by_key(|&id| (situation.is_able(id) && situation.is_up(id), situation.is_able(id)));
    let result = match winner {
        Some(id) => Ending::Won(situation.cast[id].team),
        None => Ending::Undecided,
    };
    Verdict { result, reason: Phrase::IsOut(protected.name().clone()).into() }
}

/// The usual verdict. If the rounds run out first, the side with the most In Action wins.
pub fn last_side_standing(situation: &Situation, round_is_over: bool) -> Option<Verdict> {
    let mut claims = eliminations(situation, &Phrase::AllAreOut.into());
    if claims.is_empty() && is_out_of_rounds(situation, round_is_over) {
        for team in teams_with_most_in_action(situation) {
            claims.push((team, Phrase::MostInAction(situation.round()).into()));
        }
    }

    let (winner, reason) = claims.first()?.clone();
    if claims.iter().all(|(team, _)| situation.cast.teams_are_allied(*team, winner)) {
        Some(Verdict { result: Ending::Won(winner), reason })
    } else {
        Some(Verdict { result: Ending::Drawn, reason: Phrase::QualifiedTogether.into() })
    }
}

/// The end of a conflict in which every player's character is Out of Action. Whoever stands against
/// them has won, though it be only an obstacle.
pub fn defeat_of_the_players(situation: &Situation) -> Option<Verdict> {
    let cast = &situation.cast;
    let players: Vec<ActorId> =
        cast.ids().filter(|&id| cast[id].present && !cast[id].sheet.npc).collect();
    let &first = players.first()?;
    if players.iter().any(|&id| situation.stands(id)) {
        return None;
    }
    let winner = cast.ids().find(|&id| situation.stands(id) && !cast.are_allies(first, id));
    let result = winner.map_or(Ending::Undecided, |id| Ending::Won(cast[id].team));
    let reason = Phrase::AreOut(cast.names(&players).into());
    Some(Verdict { result, reason: reason.into() })
}

/// A team counts its allies too.
fn teams_with_most_in_action(situation: &Situation) -> Vec<TeamId> {
    let cast = &situation.cast;
    let strength = |team: TeamId| {
        let side = cast.present().filter(|(_, actor)| cast.teams_are_allied(team, actor.team));
        side.filter(|(id, _)| situation.is_able(*id)).count()
    };
    let greatest = cast.teams().map(strength).max();
    cast.teams().filter(|&team| Some(strength(team)) == greatest).collect()
}

/// The teams that have won by putting opponents Out of Action, each with the reason.
/// `all_are_out` is the reason of a team that has put out every opponent who stayed.
pub fn eliminations(situation: &Situation, all_are_out: &Remark) -> Vec<(TeamId, Value)> {
    let mut claims = Vec::new();
    for team in teams_in_action(situation) {
        if let Some(reason) = reason_for_winning(situation, team, all_are_out) {
            claims.push((team, reason));
        }
    }

    // With three sides, the one whose turn did it comes before a bystander.
    if claims.iter().any(|(team, _)| has_acted_this_turn(situation, *team)) {
        claims.retain(|(team, _)| has_acted_this_turn(situation, *team));
    }
    claims
}

fn reason_for_winning(situation: &Situation, team: TeamId, all_are_out: &Remark) -> Option<Value> {
    let Conflict { cast, goal, .. } = &*situation.conflict;
    let is_out = |id: ActorId| !situation.mode.in_action(&cast[id]);

    if let Some(quarry) = goal.eliminate
        && !cast.teams_are_allied(team, cast[quarry].team)
        && is_out(quarry)
    {
        return Some(Phrase::IsOut(cast[quarry].name().clone()).into());
    }

    // Those who have left still count, since leaving does not undo having been put out.
    let opponents = opponents_of(situation, team);
    let names_of_those_out: Vec<&Name> =
        opponents.iter().filter(|&&id| is_out(id)).map(|&id| cast[id].name()).collect();
    if goal.eliminations.is_some_and(|needed| names_of_those_out.len() >= needed as usize) {
        return Some(Phrase::AreOut(Value::list(names_of_those_out)).into());
    }

    if opponents.iter().any(|&id| situation.stands(id)) {
        None
    } else if names_of_those_out.is_empty() {
        Some(Phrase::NoOpponentLeft.into())
    } else {
        Some(all_are_out.clone().into())
    }
}

/// Whether the team or an ally has.
fn has_acted_this_turn(situation: &Situation, team: TeamId) -> bool {
    let cast = &situation.cast;
    situation
        .turn
        .actions
        .iter()
        .any(|declared| cast.teams_are_allied(cast[declared.actor].team, team))
}

/// The ways to win that the conflict's goal adds to the mode's own.
pub fn elimination_stakes(situation: &Situation) -> Value {
    let goal = &situation.goal;
    let secret_if_lurking = |id: ActorId, stake| Value::secret_if(situation.cast[id].lurks, stake);

    let mut stakes = Vec::new();
    if let Some(id) = goal.eliminate {
        stakes.push(secret_if_lurking(id, Phrase::PuttingOutWins(situation.name_of(id).into())));
    }
    if let Some(needed) = goal.eliminations {
        stakes.push(Phrase::PuttingOutWins(Phrase::Opponents(needed).into()).into());
    }
    if let Some(id) = goal.protect {
        let stake = Phrase::Protect { name: situation.name_of(id), rounds: goal.rounds };
        stakes.push(secret_if_lurking(id, stake));
    }
    stakes.into()
}

/// Whether nobody who can act has an opponent left.
pub fn is_unopposed(situation: &Situation) -> bool {
    if situation.spec().is_ended_by_the_gm {
        return false;
    }
    let situation = &once_all_are_back(situation);
    let Some((_, actor)) = situation.cast.present().find(|(id, _)| situation.is_able(*id)) else {
        return true;
    };
    !opponents_of(situation, actor.team).into_iter().any(|id| situation.stands(id))
}

/// The situation once everyone is back who is Out of Action only for a time, and so is not beaten.
pub fn once_all_are_back<'a>(situation: &'a Situation) -> Situation<'a> {
    let mut later = situation.trial();
    for (id, actor) in situation.cast.present() {
        if actor.condition.effects.iter().any(Effect::is_a_time_out) {
            later.cast[id].condition.effects.retain(|effect| !effect.is_a_time_out());
        }
    }
    later
}

pub fn teams_in_action(situation: &Situation) -> Vec<TeamId> {
    let can_act =
        |team: &TeamId| situation.cast.members(*team).any(|(id, _)| situation.is_able(id));
    situation.cast.teams().filter(can_act).collect()
}

pub fn is_out_of_rounds(situation: &Situation, round_is_over: bool) -> bool {
    round_is_over && situation.goal.rounds.is_some_and(|last| situation.round() >= last)
}

/// All that a team has ever had. Objects count only for a team that has never had any other.
fn opponents_of(situation: &Situation, team: TeamId) -> Vec<ActorId> {
    let cast = &situation.cast;
    let mut characters = Vec::new();
    let mut objects = Vec::new();
    for (id, actor) in
        cast.everyone_ever().filter(|(_, actor)| !cast.teams_are_allied(team, actor.team))
    {
        if actor.is_an_object {
            objects.push(id);
        } else {
            characters.push(id);
        }
    }
    if characters.is_empty() { objects } else { characters }
}
