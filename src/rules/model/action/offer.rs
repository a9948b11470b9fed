//! Choices that come after a roll, such as spending a point to throw it again.
//!
//! Nobody waits for one. Play goes on as if it were declined, and it stays open until the next
//! action or defence is rolled. Taking it in that time plays the step again with the same dice.

use serde::{Deserialize, Serialize};

use crate::ids::{Identity, RollNumber, Ticket};
use crate::rules::model::character::{ActorId, Impact};
use crate::rules::model::fact::Value;
use crate::rules::model::spec::Term;
use crate::rules::model::state::Seat;
use crate::text::Name;

/// A choice that a game offers someone, now that the dice have fallen.
#[derive(Clone, Debug)]
pub struct Offer {
    pub who: ActorId,
    pub name: Term,
    /// What it costs, for someone who has to decide.
    pub note: Value,
    /// It is taken without their being asked.
    pub is_automatic: bool,
    /// What it costs, and whatever else it does at once.
    pub impacts: Vec<Impact>,
    /// What it does to their own roll, or to the attack's if they have made none.
    pub revision: Option<Revision>,
}

/// A change to a roll that has been made.
#[derive(Clone, Debug)]
pub enum Revision {
    /// A number or some dice, such as `+2` or `-1d6`.
    Add(String),
    Total(i64),
    Reroll,
}

/// An offer that has not been taken, and still can be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenOffer {
    pub ticket: Ticket,
    /// The roll after which it came.
    pub roll: RollNumber,
    pub chosen: Chosen,
    /// The name of the character whose choice it is.
    pub name: Name,
    pub seat: Seat,
    #[serde(default, skip_serializing_if = "Value::is_nothing")]
    pub note: Value,
}

/// Who has taken which offer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chosen {
    pub who: Identity,
    pub choice: Term,
}
