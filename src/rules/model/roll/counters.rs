//! A table's numbers, and the dice that an undo gives back.
//!
//! **Tickets.** Turns, actions and debts are numbered from a counter that is outside the game's
//! state, and that keeps up with the clock. A button holds the tickets that it was posted for, so
//! it works for ever and can answer nothing newer, even after an undo or a restore from a backup.
//!
//! **Undone dice.** An undo hands its step's dice to the counters. The same roller gets them again
//! in that turn, for dice of the same size, so nobody can undo their way to a better roll.

use super::{Occasion, RecordedDice, RollPurpose};
use crate::dice::KeptDie;
use crate::ids::{RollNumber, Ticket};
use crate::rules::model::{apply, stored};

/// The part of a table's game that an undo must not take back.
#[apply(stored!)]
#[derive(Default)]
pub struct Counters {
    /// The last ticket that was issued.
    #[serde(rename = "tickets")]
    pub last_ticket: u64,
    /// The number of the last roll.
    #[serde(rename = "rolls")]
    pub last_roll: u64,
    /// The dice of undone rolls, in the order in which they were thrown.
    #[serde(rename = "spare")]
    pub undone_dice: Vec<RecordedDice>,
}

impl Counters {
    /// Far more than the rolls that undo can reach back to in one turn.
    const MOST_SPARE: usize = 2000;

    /// Issues the next roll number.
    pub fn issue_roll_number(&mut self) -> RollNumber {
        self.last_roll += 1;
        RollNumber(self.last_roll)
    }

    /// Issues the next ticket.
    pub fn issue_ticket(&mut self) -> Ticket {
        self.last_ticket += 1;
        Ticket(self.last_ticket)
    }

    /// Makes sure that the next ticket and the next roll number come after these.
    pub fn skip_past(&mut self, ticket: Ticket, roll: RollNumber) {
        self.last_ticket = self.last_ticket.max(ticket.0);
        self.last_roll = self.last_roll.max(roll.0);
    }

    pub fn rolls_since(&self, earlier: &Self) -> Vec<RollNumber> {
        (earlier.last_roll + 1..=self.last_roll).map(RollNumber).collect()
    }

    /// Steps are undone newest first, so each step's dice go in front of those that are here.
    pub fn keep_undone(&mut self, thrown: Vec<RecordedDice>) {
        self.undone_dice.splice(..0, thrown);
        self.undone_dice.truncate(Self::MOST_SPARE);
    }

    pub fn forget_undone(&mut self) {
        self.undone_dice.clear();
    }

    /// Takes the dice of this very roll, if it was undone. Failing that, it takes those of another
    /// of the roller's undone rolls, but not of one that is `still_owed` and so will come again.
    pub fn take_undone_dice(
        &mut self,
        occasion: &Occasion,
        still_owed: &[RollPurpose],
    ) -> Vec<KeptDie> {
        let is_the_same_roll = |spare: &RecordedDice| spare.occasion == *occasion;
        let will_do_instead = |spare: &RecordedDice| {
            occasion.can_take_the_dice_of(&spare.occasion)
                && !still_owed.contains(&spare.occasion.purpose)
        };
        let same_roll = self.undone_dice.iter().position(is_the_same_roll);
        match same_roll.or_else(|| self.undone_dice.iter().position(will_do_instead)) {
            Some(index) => self.undone_dice.remove(index).faces,
            None => Vec::new(),
        }
    }

    /// Takes all of a user's undone loose dice. They are for no one roll, so each waits for the
    /// next die of its size.
    pub fn take_loose(&mut self, occasion: &Occasion) -> Vec<KeptDie> {
        let taken = self.undone_dice.extract_if(.., |spare| spare.occasion == *occasion);
        taken.flat_map(|spare| spare.faces).collect()
    }
}
