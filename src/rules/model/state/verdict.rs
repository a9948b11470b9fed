//! How a conflict ended.

use serde::{Deserialize, Serialize};

use crate::rules::model::character::{Cast, TeamId};
use crate::rules::model::fact::{Phrase, Remark, Value};

/// Who won a conflict, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub result: Ending,
    pub reason: Value,
}

/// Who won a conflict, if anyone did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Won by this team, with its allies.
    Won(TeamId),
    Drawn,
    /// It was stopped with no winner.
    Undecided,
}

impl Verdict {
    /// `Victory for Players`
    pub fn headline(&self, cast: &Cast) -> Remark {
        let phrase = match self.result {
            Ending::Won(winner) => Phrase::Victory(names_of_the_winners(winner, cast)),
            Ending::Drawn => Phrase::Draw,
            Ending::Undecided => Phrase::NoWinner,
        };
        phrase.into()
    }
}

fn names_of_the_winners(winner: TeamId, cast: &Cast) -> Value {
    let mut teams: Vec<_> =
        cast.teams().filter(|&team| cast.teams_are_allied(team, winner)).collect();
    // Everyone on the winning side may have left.
    if teams.is_empty() {
        teams.push(winner);
    }
    Value::list(teams.into_iter().map(|team| &cast[team].name))
}
