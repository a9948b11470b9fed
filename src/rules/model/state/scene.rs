//! Play between conflicts: each of a cast posts, and then the GM does.

use serde::{Deserialize, Serialize};

use crate::ids::{CharacterId, Identity, Ticket, UserId};
use crate::rules::model::*;
use crate::text::Name;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub ticket: Ticket,
    pub name: Name,
    pub cast: Vec<Player>,
    /// For the post that the GM owes once the whole cast have made theirs.
    pub beat: Ticket,
    pub is_over: bool,
}

/// A character in a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub who: CharacterId,
    pub name: Name,
    pub user: UserId,
    /// Until they have posted in this beat.
    pub owes: Option<Ticket>,
}

impl Scene {
    pub fn debts(&self) -> Vec<Debt> {
        let post = |it: &Player| {
            Some(Debt::new(
                it.owes?,
                Owed::Post,
                Seat::Player(it.user),
                (Identity::Saved(it.who), &it.name),
            ))
        };
        let mut debts = Vec::from_iter(self.cast.iter().filter_map(post));
        debts.extend(
            debts
                .is_empty()
                .then(|| Debt::new(self.beat, Owed::Post, Seat::Gm, (Identity::NEW, &self.name))),
        );
        debts
    }

    pub fn waits_for_the_gm(&self) -> bool {
        self.cast.iter().all(|it| it.owes.is_none())
    }
}
