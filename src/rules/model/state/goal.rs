//! How a conflict is won.

use serde::{Deserialize, Serialize};

use crate::rules::model::character::{ActorId, Cast, TeamId};
use crate::rules::model::fact::{Refusal, Result};
use crate::text::{Typed, fold, pick};

/// The ways to win that the GM has set. With none, the game's own rule decides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// The score to reach.
    pub target: Option<u32>,
    /// How many rounds are played at most.
    pub rounds: Option<u32>,
    /// Whose score counts, for `target` and `rounds`.
    pub scorer: Scorer,
    /// Putting this character Out of Action wins.
    pub eliminate: Option<ActorId>,
    /// This character's side loses if they fall, and wins by keeping them In Action for the
    /// `rounds`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protect: Option<ActorId>,
    /// Putting this many opponents Out of Action wins.
    pub eliminations: Option<u32>,
}

/// Whose score can win a conflict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scorer {
    #[default]
    AnyTeam,
    AnyCharacter,
    Team(TeamId),
    Character(ActorId),
}

/// Changes to a goal, as they were typed. What is left out stays, and 0 or `none` takes a way to
/// win away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
        self.target = changed_number(self.target, input.target);
        self.rounds = changed_number(self.rounds, input.rounds);
        self.eliminations = changed_number(self.eliminations, input.eliminations);
        if let Some(typed) = &input.scorer {
            self.scorer = Scorer::find(typed, cast)?;
        }
        if let Some(typed) = &input.eliminate {
            self.eliminate = find_character_or_none(typed, cast)?;
        }
        if let Some(typed) = &input.protect {
            self.protect = find_character_or_none(typed, cast)?;
        }

        let names_a_scorer =
            input.scorer.is_some() && matches!(self.scorer, Scorer::Team(_) | Scorer::Character(_));
        if names_a_scorer && self.target.is_none() {
            return Err(Refusal::ScorerNeedsATarget);
        }
        Ok(())
    }

    /// The round after which whoever leads wins. With someone to protect there is none, since the
    /// rounds are then theirs to last.
    pub fn rounds_to_lead(&self) -> Option<u32> {
        if self.protect.is_some() { None } else { self.rounds }
    }

    /// Whether any part of it is about this character.
    pub fn names(&self, actor: ActorId) -> bool {
        self.eliminate == Some(actor)
            || self.protect == Some(actor)
            || self.scorer == Scorer::Character(actor)
    }
}

fn changed_number(old: Option<u32>, typed: Option<u32>) -> Option<u32> {
    typed.or(old).filter(|&number| number > 0)
}

/// `none` means nobody, unless it finds a character.
fn find_character_or_none(typed: &Typed, cast: &Cast) -> Result<Option<ActorId>> {
    match cast.find(typed) {
        Ok(id) => Ok(Some(id)),
        Err(_) if fold(typed.as_str()) == "none" => Ok(None),
        Err(miss) => Err(miss.into()),
    }
}

impl Scorer {
    fn find(typed: &Typed, cast: &Cast) -> Result<Self> {
        match fold(typed.as_str()).trim_start_matches("a ") {
            "team" | "teams" => Ok(Self::AnyTeam),
            "character" | "characters" | "individual" => Ok(Self::AnyCharacter),
            _ => {
                let (scorer, _) =
                    pick("team or character", typed, Self::choices(cast), |(_, name)| name)?;
                Ok(scorer)
            }
        }
    }

    /// Every possible scorer, with the name by which it is typed.
    pub fn choices(cast: &Cast) -> Vec<(Self, String)> {
        let mut scorers =
            vec![(Self::AnyTeam, "any team".into()), (Self::AnyCharacter, "any character".into())];
        for team in cast.teams() {
            let name = &cast[team].name;
            // A team may be named after its leader.
            let suffix = if cast.find_lookalike(name).is_some() { " (team)" } else { "" };
            scorers.push((Self::Team(team), [name.as_str(), suffix].concat()));
        }
        for (id, actor) in cast.present() {
            scorers.push((Self::Character(id), actor.name().as_str().into()));
        }
        scorers
    }
}
