//! Winning a Social Conflict.

use super::Track;
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;

/// The average over all members, Out of Action or not, rounded down.
pub fn team_standing(cast: &Cast, team: TeamId) -> i64 {
    let each =
        cast.counted(team).map(|(_, actor)| i64::from(actor.condition.track(Track::Standing)));
    let (sum, count) = each.fold((0, 0), |(sum, count), standing| (sum + standing, count + 1));
    sum / count.max(1)
}

pub fn verdict(now: &Situation, round_is_over: bool) -> Option<Verdict> {
    let (cast, goal) = (&now.cast, &now.goal);
    // A team that has lost all its Decorum has lost, whatever its Standing.
    let live = teams_in_action(now);
    let mut claims = eliminations(now, &Said::NoDecorumLeft.into());
    if let Some(target) = goal.target {
        let reached =
            scores(cast, goal.scorer).into_iter().filter(|score| score.standing >= target.into());
        claims.extend(
            reached.map(|s| (s.team, Said::Reached { name: s.name, standing: s.standing }.into())),
        );
    }
    claims.retain(|(team, _)| live.contains(team));

    if claims.is_empty() && is_out_of_rounds(now, round_is_over) {
        let everyone =
            if is_individual(goal.scorer) { Scorer::AnyCharacter } else { Scorer::AnyTeam };
        let mut scores = scores(cast, everyone);
        scores.retain(|score| live.contains(&score.team));
        let best = scores.iter().map(|score| score.standing).max();

        scores.retain(|score| Some(score.standing) == best);
        let told = |it: Score| {
            (
                it.team,
                Said::HadTheBest { name: it.name, rounds: now.round(), standing: it.standing }
                    .into(),
            )
        };
        claims.extend(scores.into_iter().map(told));
    }

    let best = claims.iter().map(|(team, _)| team_standing(cast, *team)).max()?;
    let is_contested = claims.iter().any(|(team, _)| !cast.allied(*team, claims[0].0));
    claims.retain(|(team, _)| team_standing(cast, *team) == best);
    let (winner, reason) = claims.first()?.clone();
    Some(if claims.iter().any(|(team, _)| !cast.allied(*team, winner)) {
        let reason = Said::QualifiedTogether(best).into();
        Verdict { result: Ending::Drawn, reason }
    } else {
        let reason = if is_contested { Said::QualifiedToo(reason).into() } else { reason };
        Verdict { result: Ending::Won(winner), reason }
    })
}

struct Score {
    team: TeamId,
    name: Name,
    standing: i64,
}

fn is_individual(scorer: Scorer) -> bool {
    matches!(scorer, Scorer::AnyCharacter | Scorer::Character(_))
}

fn scores(cast: &Cast, scorer: Scorer) -> Vec<Score> {
    let teams =
        cast.teams().filter(|&team| [Scorer::AnyTeam, Scorer::Team(team)].contains(&scorer));
    let named = |team: TeamId| cast[team].name.clone();
    let teams =
        teams.map(|team| Score { team, name: named(team), standing: team_standing(cast, team) });
    let actors = cast
        .present()
        .filter(|(id, _)| [Scorer::AnyCharacter, Scorer::Character(*id)].contains(&scorer));
    let actors = actors.map(|(_, actor)| Score {
        team: actor.team,
        name: actor.name().clone(),
        standing: actor.condition.track(Track::Standing).into(),
    });
    teams.chain(actors).collect()
}

pub fn stakes(now: &Situation) -> Value {
    let (cast, goal) = (&now.cast, &now.goal);
    let target = goal.target.map(|target| match goal.scorer {
        Scorer::AnyTeam | Scorer::AnyCharacter => {
            Said::FirstTo { standing: target, is_a_character: is_individual(goal.scorer) }
        }
        Scorer::Team(team) => Said::WinsItFor { standing: target, team: cast[team].name.clone() },
        Scorer::Character(id) => Said::WinsAt { name: cast[id].name().clone(), standing: target },
    });
    let rounds = goal.rounds_to_lead().map(|rounds| Said::BestAfter {
        round: rounds,
        is_a_character: is_individual(goal.scorer),
    });
    let ways =
        vec![target.into(), rounds.into(), Phrase::Sentences(elimination_stakes(now)).into()];
    Said::Stakes(Phrase::Sentences(Value::List(ways)).into()).into()
}
