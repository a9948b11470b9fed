//! Play between conflicts.
//!
//! A scene goes in beats. In each, every character in it posts, in any order, and then the GM does.

use serde::{Deserialize, Serialize};

use super::{Debt, Owed, Seat};
use crate::ids::{CharacterId, Identity, Ticket, UserId};
use crate::text::Name;

/// A stretch of play with no turns, which keeps track only of who owes a post.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub ticket: Ticket,
    pub name: Name,
    pub cast: Vec<SceneCharacter>,
    /// The ticket for the post that the GM owes once the whole cast have made theirs.
    pub beat: Ticket,
    pub is_over: bool,
}

/// A character in a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneCharacter {
    pub who: CharacterId,
    pub name: Name,
    pub user: UserId,
    /// The ticket for their post, until they have made it in this beat.
    pub owes: Option<Ticket>,
}

impl Scene {
    pub fn debts(&self) -> Vec<Debt> {
        if self.waits_for_the_gm() {
            return vec![Debt::new(self.beat, Owed::Post, Seat::Gm, (Identity::NEW, &self.name))];
        }
        self.cast.iter().filter_map(SceneCharacter::debt).collect()
    }

    pub fn waits_for_the_gm(&self) -> bool {
        self.cast.iter().all(|player| player.owes.is_none())
    }
}

impl SceneCharacter {
    fn debt(&self) -> Option<Debt> {
        let about = (Identity::Saved(self.who), &self.name);
        Some(Debt::new(self.owes?, Owed::Post, Seat::Player(self.user), about))
    }
}
