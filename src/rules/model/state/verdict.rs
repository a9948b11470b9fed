use serde::{Deserialize, Serialize};

use crate::rules::model::{Cast, Phrase, Remark, TeamId, Value};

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
