//! Winning a Social Conflict, through Standing or through Decorum.
//!
//! Several teams may qualify in one turn. The highest Team Standing among them wins, and if
//! opposing teams share it, the conflict is a draw.

use super::tracks::{SocialTrack, team_standing};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;

/// A team that has met one of the conditions for victory.
struct Qualifier {
    team: TeamId,
    reason: Value,
}

/// The Standing of a team, or of one of its members.
struct StandingScore {
    team: TeamId,
    name: Name,
    standing: i64,
}

pub fn verdict(situation: &Situation, round_is_over: bool) -> Option<Verdict> {
    let mut qualifiers = victors_through_decorum(situation);
    qualifiers.extend(reached_the_target(situation));

    // A team that has lost all its Decorum has lost, whatever its Standing.
    let in_action = teams_in_action(situation);
    qualifiers.retain(|qualifier| in_action.contains(&qualifier.team));

    if qualifiers.is_empty() && is_out_of_rounds(situation, round_is_over) {
        qualifiers = have_the_best_standing(situation, &in_action);
    }
    choose_the_winner(&situation.cast, qualifiers)
}

fn victors_through_decorum(situation: &Situation) -> Vec<Qualifier> {
    let victors = eliminations(situation, &Said::NoDecorumLeft.into());
    victors.into_iter().map(|(team, reason)| Qualifier { team, reason }).collect()
}

fn reached_the_target(situation: &Situation) -> Vec<Qualifier> {
    let Some(target) = situation.goal.target else { return Vec::new() };

    let mut qualifiers = Vec::new();
    for StandingScore { team, name, standing } in scores(&situation.cast, situation.goal.scorer) {
        if standing >= i64::from(target) {
            qualifiers.push(Qualifier { team, reason: Said::Reached { name, standing }.into() });
        }
    }
    qualifiers
}

/// Everyone is compared when the rounds run out, even if only one of them had a target to reach.
fn have_the_best_standing(situation: &Situation, in_action: &[TeamId]) -> Vec<Qualifier> {
    let everyone =
        if is_a_character(situation.goal.scorer) { Scorer::AnyCharacter } else { Scorer::AnyTeam };
    let mut scores = scores(&situation.cast, everyone);
    scores.retain(|score| in_action.contains(&score.team));
    let best = scores.iter().map(|score| score.standing).max();

    let mut qualifiers = Vec::new();
    for StandingScore { team, name, standing } in scores {
        if Some(standing) == best {
            let reason = Said::HadTheBest { name, rounds: situation.round(), standing };
            qualifiers.push(Qualifier { team, reason: reason.into() });
        }
    }
    qualifiers
}

fn choose_the_winner(cast: &Cast, mut qualifiers: Vec<Qualifier>) -> Option<Verdict> {
    let was_contested = includes_opponents(cast, &qualifiers);

    let best = qualifiers.iter().map(|qualifier| team_standing(cast, qualifier.team)).max()?;
    qualifiers.retain(|qualifier| team_standing(cast, qualifier.team) == best);
    if includes_opponents(cast, &qualifiers) {
        let reason = Said::QualifiedTogether(best).into();
        return Some(Verdict { result: Ending::Drawn, reason });
    }

    let Qualifier { team, mut reason } = qualifiers.into_iter().next()?;
    if was_contested {
        reason = Said::QualifiedToo(reason).into();
    }
    Some(Verdict { result: Ending::Won(team), reason })
}

fn includes_opponents(cast: &Cast, qualifiers: &[Qualifier]) -> bool {
    let Some(first) = qualifiers.first() else { return false };
    qualifiers.iter().any(|other| !cast.teams_are_allied(other.team, first.team))
}

fn is_a_character(scorer: Scorer) -> bool {
    matches!(scorer, Scorer::AnyCharacter | Scorer::Character(_))
}

/// The Standing of each team or character whom `scorer` covers.
fn scores(cast: &Cast, scorer: Scorer) -> Vec<StandingScore> {
    let mut scores = Vec::new();
    for team in cast.teams() {
        if scorer == Scorer::AnyTeam || scorer == Scorer::Team(team) {
            let name = cast[team].name.clone();
            scores.push(StandingScore { team, name, standing: team_standing(cast, team) });
        }
    }
    for (id, actor) in cast.present() {
        if scorer == Scorer::AnyCharacter || scorer == Scorer::Character(id) {
            let standing = actor.condition.track(SocialTrack::Standing).into();
            scores.push(StandingScore { team: actor.team, name: actor.name().clone(), standing });
        }
    }
    scores
}

/// Every way to win, as the table is told it.
pub fn stakes(situation: &Situation) -> Value {
    let goal = &situation.goal;
    let is_a_character = is_a_character(goal.scorer);

    let by_target = goal.target.map(|standing| match goal.scorer {
        Scorer::AnyTeam | Scorer::AnyCharacter => Said::FirstTo { standing, is_a_character },
        Scorer::Team(team) => Said::WinsItFor { standing, team: situation.cast[team].name.clone() },
        Scorer::Character(id) => Said::WinsAt { name: situation.name_of(id), standing },
    });
    let by_rounds = goal.rounds_to_lead().map(|round| Said::BestAfter { round, is_a_character });
    let by_elimination = Phrase::Sentences(elimination_stakes(situation));

    let ways = Value::List(vec![by_target.into(), by_rounds.into(), by_elimination.into()]);
    Said::Stakes(Phrase::Sentences(ways).into()).into()
}
