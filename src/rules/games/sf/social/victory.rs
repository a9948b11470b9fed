//! Winning a Social Conflict.

use super::Track;
use crate::rules::model::{Cast, Conflict, Ending, Scorer, TeamId, Verdict};
use crate::text::plural;

/// The average over all members, Out of Action or not, rounded down.
pub fn team_standing(cast: &Cast, team: TeamId) -> i64 {
    let each =
        cast.members(team).map(|(_, actor)| i64::from(actor.condition.track(Track::Standing)));
    let (sum, count) = each.fold((0, 0), |(sum, count), standing| (sum + standing, count + 1));
    sum / count.max(1)
}

pub fn verdict(conflict: &Conflict, round_is_over: bool) -> Option<Verdict> {
    let (cast, goal) = (&conflict.cast, &conflict.goal);
    // A team that has lost all its Decorum has lost, whatever its Standing.
    let live = conflict.teams_in_action();
    let mut claims = conflict.eliminations("No opponent has any Decorum left.");
    if let Some(target) = goal.target {
        let reached =
            scores(cast, goal.scorer).into_iter().filter(|score| score.standing >= target.into());
        claims.extend(
            reached.map(|s| (s.team, format!("{} reached Standing {}.", s.name, s.standing))),
        );
    }
    claims.retain(|(team, _)| live.contains(team));

    if claims.is_empty() && conflict.is_out_of_rounds(round_is_over) {
        let everyone =
            if is_individual(goal.scorer) { Scorer::AnyCharacter } else { Scorer::AnyTeam };
        let mut scores = scores(cast, everyone);
        scores.retain(|score| live.contains(&score.team));
        let best = scores.iter().map(|score| score.standing).max();
        let rounds = plural(conflict.round(), "round");
        claims.extend(scores.into_iter().filter(|score| Some(score.standing) == best).map(|s| {
            (s.team, format!("{} had the best Standing after {rounds}, {}.", s.name, s.standing))
        }));
    }

    let best = claims.iter().map(|(team, _)| team_standing(cast, *team)).max()?;
    let is_contested = claims.iter().any(|(team, _)| !cast.allied(*team, claims[0].0));
    claims.retain(|(team, _)| team_standing(cast, *team) == best);
    let (winner, reason) = claims.first()?.clone();
    Some(if claims.iter().any(|(team, _)| !cast.allied(*team, winner)) {
        let reason = format!("Opposing teams qualified together, each with Team Standing {best}.");
        Verdict { result: Ending::Drawn, reason }
    } else {
        let tie = if is_contested {
            " Another team qualified too, with a lower Team Standing."
        } else {
            ""
        };
        Verdict { result: Ending::Won(winner), reason: reason + tie }
    })
}

struct Score {
    team: TeamId,
    name: String,
    standing: i64,
}

fn is_individual(scorer: Scorer) -> bool {
    matches!(scorer, Scorer::AnyCharacter | Scorer::Character(_))
}

fn scores(cast: &Cast, scorer: Scorer) -> Vec<Score> {
    let teams =
        cast.teams().filter(|&team| [Scorer::AnyTeam, Scorer::Team(team)].contains(&scorer));
    let teams = teams.map(|team| Score {
        team,
        name: cast[team].name.to_string(),
        standing: team_standing(cast, team),
    });
    let actors = cast
        .present()
        .filter(|(id, _)| [Scorer::AnyCharacter, Scorer::Character(*id)].contains(&scorer));
    let actors = actors.map(|(_, actor)| Score {
        team: actor.team,
        name: actor.name().to_string(),
        standing: actor.condition.track(Track::Standing).into(),
    });
    teams.chain(actors).collect()
}

pub fn stakes(conflict: &Conflict) -> String {
    let (cast, goal) = (&conflict.cast, &conflict.goal);
    let mut ways = Vec::new();
    ways.extend(goal.target.map(|target| match goal.scorer {
        Scorer::AnyTeam => format!("First team to Standing {target} wins."),
        Scorer::AnyCharacter => {
            format!("First character to Standing {target} wins for their team.")
        }
        Scorer::Team(team) => format!("Standing {target} wins it for {}.", cast[team].name),
        Scorer::Character(id) => {
            format!("{} wins for their team at Standing {target}.", cast[id].name())
        }
    }));
    ways.extend(goal.rounds.map(|rounds| {
        let whose = if is_individual(goal.scorer) { "character's" } else { "Team" };
        format!("After round {rounds}, the best {whose} Standing wins.")
    }));
    ways.extend(conflict.elimination_stakes());
    let last = if ways.is_empty() {
        "The last team with Decorum wins."
    } else {
        "So does the last team with Decorum."
    };
    ways.push(last.to_owned());
    ways.join(" ")
}
