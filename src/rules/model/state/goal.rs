//! How a conflict is won.

use serde::{Deserialize, Serialize};

use crate::rules::model::{ActorId, Cast, Refusal, Result, TeamId};
use crate::text::{Typed, fold, pick};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub target: Option<u32>,
    pub rounds: Option<u32>,
    /// Whose score counts, for `target` and `rounds`.
    pub scorer: Scorer,
    pub eliminate: Option<ActorId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protect: Option<ActorId>,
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
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct GoalInput {
    pub target: Option<u32>,
    pub scorer: Option<Typed>,
    pub rounds: Option<u32>,
    pub eliminate: Option<Typed>,
    pub protect: Option<Typed>,
    pub eliminations: Option<u32>,
}

impl Goal {
    pub fn change(&mut self, input: &GoalInput, cast: &Cast) -> Result {
        let set = |kept: &mut Option<u32>, wanted: Option<u32>| {
            *kept = wanted.or(*kept).filter(|&n| n > 0)
        };
        set(&mut self.target, input.target);
        set(&mut self.rounds, input.rounds);
        set(&mut self.eliminations, input.eliminations);
        if let Some(typed) = &input.scorer {
            self.scorer = match fold(typed.as_str()).trim_start_matches("a ") {
                "team" | "teams" => Scorer::AnyTeam,
                "character" | "characters" | "individual" => Scorer::AnyCharacter,
                _ => pick("team or character", typed, Scorer::all(cast), |(_, name)| name)?.0,
            };
        }
        for (named, typed) in
            [(&mut self.eliminate, &input.eliminate), (&mut self.protect, &input.protect)]
        {
            match typed.as_ref().map(|typed| (cast.find(typed), fold(typed.as_str()))) {
                Some((Err(_), word)) if word == "none" => *named = None,
                Some((found, _)) => *named = Some(found?),
                None => {}
            }
        }
        let names_someone =
            input.scorer.is_some() && matches!(self.scorer, Scorer::Team(_) | Scorer::Character(_));
        if names_someone && self.target.is_none() {
            Err(Refusal::ScorerNeedsATarget)
        } else {
            Ok(())
        }
    }

    /// After which whoever leads wins. With someone to protect, the rounds are theirs to last.
    pub fn rounds_to_lead(&self) -> Option<u32> {
        self.rounds.filter(|_| self.protect.is_none())
    }

    pub fn names(&self, actor: ActorId) -> bool {
        [self.eliminate, self.protect].contains(&Some(actor))
            || self.scorer == Scorer::Character(actor)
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
        any.map(|(it, name)| (it, name.into())).into_iter().chain(teams).chain(actors).collect()
    }
}
