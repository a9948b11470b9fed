//! A character on their way into a conflict.

use serde::{Deserialize, Serialize};

use crate::ids::UserId;
use crate::rules::model::character::Sheet;
use crate::text::Name;

/// A character who is to join a conflict, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub sheet: Sheet,
    /// `None` when the GMs will play the character.
    pub player: Option<UserId>,
    /// The team that was asked for. With none, they join the team that they once left, or else
    /// `usual_team`.
    pub team: Option<Name>,
    pub usual_team: Name,
    /// Someone other than its owner is putting a saved sheet in. Such an entrant never has to ask.
    #[serde(default)]
    pub is_a_copy: bool,
    /// A door or a console, which has no turn and makes no defence.
    #[serde(default)]
    pub is_an_object: bool,
    /// The players are not to know that they are there.
    #[serde(default)]
    pub is_unseen: bool,
}

impl Entrant {
    /// The usual team of players' characters.
    pub const PLAYERS: &str = "Players";
    /// The usual team of NPCs.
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
