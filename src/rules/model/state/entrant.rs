use serde::{Deserialize, Serialize};

use crate::ids::UserId;
use crate::rules::model::Sheet;
use crate::text::Name;

/// A character on their way in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub sheet: Sheet,
    /// `None` when the GMs will play the character.
    pub player: Option<UserId>,
    /// `None` for the team that they left, or else `usual_team`.
    pub team: Option<Name>,
    pub usual_team: Name,
    /// Someone other than its owner is putting a saved sheet in. Such an entrant never has to ask.
    #[serde(default)]
    pub is_a_copy: bool,
    #[serde(default)]
    pub is_an_object: bool,
    #[serde(default)]
    pub is_unseen: bool,
}

impl Entrant {
    pub const PLAYERS: &str = "Players";
    pub const OPPONENTS: &str = "Opponents";

    pub fn new(sheet: Sheet, player: Option<UserId>, usual_team: Name) -> Self {
        Self {
            sheet,
            player,
            team: None,
            usual_team,
            is_a_copy: false,
            is_an_object: false,
            is_unseen: false,
        }
    }
}
