use serde::{Deserialize, Serialize};

use super::draft::Draft;
use crate::ids::{LogNumber, PostNumber, UserId};
use crate::rules::{Counters, State};

/// All that is stored for one table. An undo restores `state` and leaves the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub state: State,
    pub gms: Vec<UserId>,
    pub counters: Counters,
    pub last_entry: LogNumber,
    pub last_post: PostNumber,
    /// At most one for each user.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drafts: Vec<Draft>,
}
