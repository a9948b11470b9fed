//! Winning by putting opponents Out of Action.

use super::prelude::*;

pub fn teams_in_action(now: &Situation) -> Vec<TeamId> {
    let acts = |team: &TeamId| now.cast.members(*team).any(|(id, _)| now.is_able(id));
    now.cast.teams().filter(acts).collect()
}

pub fn is_out_of_rounds(now: &Situation, round_is_over: bool) -> bool {
    round_is_over && now.goal.rounds.is_some_and(|last| now.round() >= last)
}

/// The teams that have won by putting opponents Out of Action, each with the reason.
pub fn eliminations(now: &Situation, if_unopposed: &Remark) -> Vec<(TeamId, Value)> {
    let (cast, goal) = (&now.cast, &now.goal);
    let claim = |team: TeamId| {
        // Leaving does not undo having been put out.
        let opponents = || cast.everyone_ever().filter(move |(_, a)| !cast.allied(team, a.team));
        let out: Vec<_> = opponents().filter(|(_, actor)| !now.mode.in_action(actor)).collect();
        let named = out.iter().find(|(id, _)| goal.eliminate == Some(*id));
        let enough = goal.eliminations.is_some_and(|needed| out.len() >= needed as usize);
        let reason = match named {
            Some((_, actor)) => Phrase::IsOut(actor.name().clone()).into(),
            None if enough => Phrase::AreOut(Value::all(out.iter().map(|(_, a)| a.name()))).into(),
            None if opponents().any(|(id, _)| now.is_able(id)) => return None,
            None if out.is_empty() => Phrase::NoOpponentLeft.into(),
            None => if_unopposed.clone().into(),
        };
        Some((team, reason))
    };
    let mut claims: Vec<_> = teams_in_action(now).into_iter().filter_map(claim).collect();
    // With three sides, the one whose turn did it comes before a bystander.
    let acted =
        |team| now.turn.actions.iter().any(|declared| cast.allied(cast[declared.actor].team, team));
    if claims.iter().any(|(team, _)| acted(*team)) {
        claims.retain(|(team, _)| acted(*team));
    }
    claims
}

pub fn last_side_standing(now: &Situation, round_is_over: bool) -> Option<Verdict> {
    let cast = &now.cast;
    let mut claims = eliminations(now, &Phrase::AllAreOut.into());
    if claims.is_empty() && is_out_of_rounds(now, round_is_over) {
        let strength = |team| {
            cast.present().filter(|(id, a)| cast.allied(team, a.team) && now.is_able(*id)).count()
        };
        let most = cast.teams().map(strength).max();
        let reason = Value::from(Phrase::MostInAction(now.round()));
        let strongest = cast.teams().filter(|&team| Some(strength(team)) == most);
        claims.extend(strongest.map(|team| (team, reason.clone())));
    }
    let (winner, reason) = claims.first()?.clone();
    Some(match claims.iter().all(|(team, _)| cast.allied(*team, winner)) {
        true => Verdict { result: Ending::Won(winner), reason },
        false => Verdict { result: Ending::Drawn, reason: Phrase::QualifiedTogether.into() },
    })
}

pub fn elimination_stakes(now: &Situation) -> Value {
    let named = now.goal.eliminate.map(|id| now.cast[id].name().into());
    let counted = now.goal.eliminations.map(|needed| Phrase::Opponents(needed).into());
    Value::all(named.into_iter().chain(counted).map(Phrase::PuttingOutWins))
}
