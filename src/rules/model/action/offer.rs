//! Choices that come after a roll, such as spending a point to throw it again.
//!
//! Nobody waits for one. Play goes on as if it were declined, and it stays open until its chooser
//! next rolls for an action. Taking it in that time plays the steps since again with the same dice.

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
    /// Whose side of the roll it is for: the chooser's own, or an ally's.
    pub on_behalf_of: ActorId,
    pub name: Term,
    /// What it costs, for someone who has to decide.
    pub note: Value,
    /// It is taken without their being asked.
    pub is_automatic: bool,
    /// It would change a roll that has gone their way, so no standing order takes it.
    pub is_needless: bool,
    /// It gets no button, since all of a party may have it after every roll.
    pub is_quiet: bool,
    /// What it costs, and whatever else it does at once.
    pub impacts: Vec<Impact>,
    /// What it does to that side's roll, or to the attack's if that side has made none.
    pub revision: Option<Revision>,
}

/// A change to a roll that has been made.
#[derive(Clone, Debug)]
pub enum Revision {
    /// A number or some dice, such as `+2` or `-1d6`.
    Add(String),
    Total(i64),
    Reroll,
    /// The chooser becomes the target.
    TakeTheirPlace,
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
    pub is_quiet: bool,
}

/// Who has taken which offer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chosen {
    pub who: Identity,
    pub choice: Term,
}
