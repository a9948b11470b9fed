//! Winning by putting opponents Out of Action.

use super::prelude::*;

pub fn teams_in_action(now: &Situation) -> Vec<TeamId> {
    let acts = |team: &TeamId| now.cast.members(*team).any(|(id, _)| now.is_able(id));
    now.cast.teams().filter(acts).collect()
}

pub fn is_out_of_rounds(now: &Situation, round_is_over: bool) -> bool {
    round_is_over && now.goal.rounds.is_some_and(|last| now.round() >= last)
}

/// Objects count as opponents only for a team that has never had any other.
fn opponents_of<'a>(
    now: &'a Situation,
    team: TeamId,
) -> impl Iterator<Item = (ActorId, &'a Actor)> {
    let all =
        move || now.cast.everyone_ever().filter(move |(_, it)| !now.cast.allied(team, it.team));
    let has_others = all().any(|(_, it)| !it.is_an_object);
    all().filter(move |(_, it)| !it.is_an_object || !has_others)
}

/// Someone who is Out of Action only for a time is not beaten.
pub fn once_all_are_back<'a>(now: &'a Situation) -> Situation<'a> {
    let mut then = now.trial();
    for (id, actor) in now.cast.present() {
        if actor.condition.effects.iter().any(Effect::is_a_time_out) {
            then.cast[id].condition.effects.retain(|effect| !effect.is_a_time_out());
        }
    }
    then
}

/// Whether nobody who can act has an opponent left.
pub fn is_unopposed(now: &Situation) -> bool {
    let now = &once_all_are_back(now);
    let mut acting = now.cast.present().filter(|(id, _)| now.is_able(*id));
    acting
        .next()
        .is_none_or(|(_, first)| !opponents_of(now, first.team).any(|(id, _)| now.stands(id)))
}

/// Protecting someone comes before any other way to win.
pub fn verdict(now: &Situation, round_is_over: bool) -> Option<Verdict> {
    let now = &once_all_are_back(now);
    let Some(ward) = now.goal.protect.map(|id| &now.cast[id]) else {
        return now.mode.verdict(now, round_is_over);
    };
    if !now.mode.in_action(ward) {
        let others = opponents_of(now, ward.team)
            .map(|(id, it)| (now.is_up(id) && now.is_able(id), now.is_able(id), it.team));
        let result =
            others.max_by_key(|it| (it.0, it.1)).map_or(Ending::Undecided, |it| Ending::Won(it.2));
        return Some(Verdict { result, reason: Phrase::IsOut(ward.name().clone()).into() });
    }
    match is_out_of_rounds(now, round_is_over) && ward.present {
        true => Some(Verdict {
            result: Ending::Won(ward.team),
            reason: Phrase::WasKeptSafe { name: ward.name().clone(), rounds: now.round() }.into(),
        }),
        false => now.mode.verdict(now, round_is_over),
    }
}

/// The teams that have won by putting opponents Out of Action, each with the reason.
pub fn eliminations(now: &Situation, if_unopposed: &Remark) -> Vec<(TeamId, Value)> {
    let (cast, goal) = (&now.cast, &now.goal);
    let claim = |team: TeamId| {
        // Leaving does not undo having been put out.
        let opponents = || opponents_of(now, team);
        let out: Vec<_> = opponents().filter(|(_, actor)| !now.mode.in_action(actor)).collect();
        let named = goal
            .eliminate
            .map(|id| &cast[id])
            .filter(|it| !cast.allied(team, it.team) && !now.mode.in_action(it));
        let enough = goal.eliminations.is_some_and(|needed| out.len() >= needed as usize);
        let reason = match named {
            Some(actor) => Phrase::IsOut(actor.name().clone()).into(),
            None if enough => Phrase::AreOut(Value::all(out.iter().map(|(_, a)| a.name()))).into(),
            None if opponents().any(|(id, _)| now.stands(id)) => return None,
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
    let about = |id: ActorId, stake: Phrase| Value::secret_if(now.cast[id].lurks, stake);
    let named =
        now.goal.eliminate.map(|id| about(id, Phrase::PuttingOutWins(now.name_of(id).into())));
    let counted = now
        .goal
        .eliminations
        .map(|needed| Phrase::PuttingOutWins(Phrase::Opponents(needed).into()).into());
    let ward = now
        .goal
        .protect
        .map(|id| about(id, Phrase::Protect { name: now.name_of(id), rounds: now.goal.rounds }));
    Value::all(named.into_iter().chain(counted).chain(ward))
}
