//! How a conflict is won.

use serde::{Deserialize, Serialize};

use crate::rules::model::{ActorId, Cast, Conflict, Phrase, Refusal, Remark, TeamId, Value};
use crate::text::{Typed, fold, pick};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub target: Option<u32>,
    pub rounds: Option<u32>,
    /// Whose score counts, for `target` and `rounds`.
    pub scorer: Scorer,
    pub eliminate: Option<ActorId>,
    pub eliminations: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scorer {
    #[default]
    AnyTeam,
    AnyCharacter,
    Team(TeamId),
    Character(ActorId),
}

/// Changes to a goal. What is left out stays, and 0 or `none` takes a condition away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoalInput {
    pub target: Option<u32>,
    pub scorer: Option<Typed>,
    pub rounds: Option<u32>,
    pub eliminate: Option<Typed>,
    pub eliminations: Option<u32>,
}

impl Goal {
    pub fn change(&mut self, input: &GoalInput, cast: &Cast) -> Result<(), Refusal> {
        for (kept, wanted) in [
            (&mut self.target, input.target),
            (&mut self.rounds, input.rounds),
            (&mut self.eliminations, input.eliminations),
        ] {
            *kept = wanted.or(*kept).filter(|&number| number > 0);
        }
        if let Some(typed) = &input.scorer {
            self.scorer = match fold(typed.as_str()).trim_start_matches("a ") {
                "team" | "teams" => Scorer::AnyTeam,
                "character" | "characters" | "individual" => Scorer::AnyCharacter,
                _ => pick("team or character", typed, Scorer::all(cast), |(_, name)| name)?.0,
            };
        }
        if let Some(typed) = &input.eliminate {
            self.eliminate = match cast.find(typed) {
                Err(_) if fold(typed.as_str()) == "none" => None,
                found => Some(found?),
            };
        }
        Ok(())
    }

    pub fn names(&self, actor: ActorId) -> bool {
        self.eliminate == Some(actor) || self.scorer == Scorer::Character(actor)
    }
}

impl Scorer {
    pub fn all(cast: &Cast) -> Vec<(Self, String)> {
        let any = [(Self::AnyTeam, "any team"), (Self::AnyCharacter, "any character")];
        let actors = cast.present().map(|(id, a)| (Self::Character(id), a.name().as_str().into()));
        // A team may be named after its leader.
        let teams = cast.teams().map(|team| {
            let name = &cast[team].name;
            let suffix = if cast.named(name).is_some() { " (team)" } else { "" };
            (Self::Team(team), [name.as_str(), suffix].concat())
        });
        any.into_iter()
            .map(|(scorer, name)| (scorer, name.into()))
            .chain(teams)
            .chain(actors)
            .collect()
    }
}

impl Conflict {
    pub fn teams_in_action(&self) -> Vec<TeamId> {
        let acts = |team: &TeamId| self.cast.members(*team).any(|(id, _)| self.is_able(id));
        self.cast.teams().filter(acts).collect()
    }

    pub fn is_out_of_rounds(&self, round_is_over: bool) -> bool {
        round_is_over && self.goal.rounds.is_some_and(|last| self.round() >= last)
    }

    /// The teams that have won by putting opponents Out of Action, each with the reason.
    pub fn eliminations(&self, if_unopposed: &Remark) -> Vec<(TeamId, Value)> {
        let (cast, goal) = (&self.cast, &self.goal);
        let claim = |team: TeamId| {
            // Leaving does not undo having been put out.
            let opponents =
                || cast.everyone_ever().filter(move |(_, a)| !cast.allied(team, a.team));
            let out: Vec<_> =
                opponents().filter(|(_, actor)| !self.rules.in_action(actor)).collect();
            let named = out.iter().find(|(id, _)| goal.eliminate == Some(*id));
            let enough = goal.eliminations.is_some_and(|needed| out.len() >= needed as usize);
            let reason = match named {
                Some((_, actor)) => Phrase::IsOut(actor.name().clone()).into(),
                None if enough => {
                    Phrase::AreOut(Value::all(out.iter().map(|(_, a)| a.name()))).into()
                }
                None if opponents().any(|(id, _)| self.is_able(id)) => return None,
                None if out.is_empty() => Phrase::NoOpponentLeft.into(),
                None => if_unopposed.clone().into(),
            };
            Some((team, reason))
        };
        let mut claims: Vec<_> = self.teams_in_action().into_iter().filter_map(claim).collect();
        // With three sides, the one whose turn did it comes before a bystander.
        let acted = |team| {
            self.turn.actions.iter().any(|declared| cast.allied(cast[declared.actor].team, team))
        };
        if claims.iter().any(|(team, _)| acted(*team)) {
            claims.retain(|(team, _)| acted(*team));
        }
        claims
    }

    pub fn last_side_standing(&self, round_is_over: bool) -> Option<Verdict> {
        let cast = &self.cast;
        let mut claims = self.eliminations(&Phrase::AllAreOut.into());
        if claims.is_empty() && self.is_out_of_rounds(round_is_over) {
            let strength = |team| {
                cast.present()
                    .filter(|(id, a)| cast.allied(team, a.team) && self.is_able(*id))
                    .count()
            };
            let most = cast.teams().map(strength).max();
            let reason = Value::from(Phrase::MostInAction(self.round()));
            claims.extend(
                cast.teams()
                    .filter(|&team| Some(strength(team)) == most)
                    .map(|team| (team, reason.clone())),
            );
        }
        let (winner, reason) = claims.first()?.clone();
        Some(match claims.iter().all(|(team, _)| cast.allied(*team, winner)) {
            true => Verdict { result: Ending::Won(winner), reason },
            false => Verdict { result: Ending::Drawn, reason: Phrase::QualifiedTogether.into() },
        })
    }

    pub fn stakes_of_a_fight(&self) -> Value {
        Phrase::LastSideWins(self.goal.rounds, self.elimination_stakes()).into()
    }

    pub fn elimination_stakes(&self) -> Value {
        let named = self.goal.eliminate.map(|id| self.cast[id].name().into());
        let counted = self.goal.eliminations.map(|needed| Phrase::Opponents(needed).into());
        Value::all(named.into_iter().chain(counted).map(Phrase::PuttingOutWins))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub result: Ending,
    pub reason: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Won by this team, with its allies.
    Won(TeamId),
    Drawn,
    Undecided,
}

impl Verdict {
    pub fn headline(&self, cast: &Cast) -> Remark {
        Remark::from(match self.result {
            Ending::Won(winner) => {
                let mut side: Vec<_> =
                    cast.teams().filter(|&team| cast.allied(team, winner)).collect();
                side.extend(side.is_empty().then_some(winner));
                Phrase::Victory(Value::all(side.into_iter().map(|team| &cast[team].name)))
            }
            Ending::Drawn => Phrase::Draw,
            Ending::Undecided => Phrase::NoWinner,
        })
    }
}
