//! A table's numbers, and the dice that an undo gives back.
//!
//! **Tickets.** Turns, actions and debts are numbered from a counter that is outside the game's
//! state, and that keeps up with the clock. A button holds the tickets that it was posted for, so
//! it works for ever and can answer nothing newer, even after an undo or a restore from a backup.
//!
//! **Undone dice.** An undo hands its step's dice to the counters. The same roller gets them again
//! in that turn, for dice of the same size, so nobody can undo their way to a better roll.

use super::{Occasion, Purpose, Thrown};
use crate::dice::KeptDie;
use crate::ids::{RollNumber, Ticket};
use crate::rules::model::{apply, stored};

/// The part of a table's game that an undo must not take back.
#[apply(stored!)]
#[derive(Default)]
pub struct Counters {
    /// The last ticket that was issued.
    pub tickets: u64,
    /// The number of the last roll.
    pub rolls: u64,
    /// The dice of undone rolls, in the order in which they were thrown.
    pub spare: Vec<Thrown>,
}

impl Counters {
    /// Far more than the rolls that undo can reach back to in one turn.
    const MOST_SPARE: usize = 2000;

    /// Issues the next roll number.
    pub fn roll_number(&mut self) -> RollNumber {
        self.rolls += 1;
        RollNumber(self.rolls)
    }

    /// Issues the next ticket.
    pub fn ticket(&mut self) -> Ticket {
        self.tickets += 1;
        Ticket(self.tickets)
    }

    /// Makes sure that the next ticket and the next roll number come after these.
    pub fn skip(&mut self, ticket: Ticket, roll: RollNumber) {
        self.tickets = self.tickets.max(ticket.0);
        self.rolls = self.rolls.max(roll.0);
    }

    pub fn rolls_since(&self, earlier: &Self) -> Vec<RollNumber> {
        (earlier.rolls + 1..=self.rolls).map(RollNumber).collect()
    }

    /// Steps are undone newest first, so each step's dice go in front of those that are here.
    pub fn keep_undone(&mut self, thrown: Vec<Thrown>) {
        self.spare.splice(..0, thrown);
        self.spare.truncate(Self::MOST_SPARE);
    }

    pub fn forget_undone(&mut self) {
        self.spare.clear();
    }

    /// Takes the dice of this very roll, if it was undone. Failing that, it takes those of another
    /// of the roller's undone rolls, but not of one that is `still_owed` and so will come again.
    pub fn take_spare(&mut self, occasion: &Occasion, still_owed: &[Purpose]) -> Vec<KeptDie> {
        let is_the_same_roll = |spare: &Thrown| spare.occasion == *occasion;
        let will_do_instead = |spare: &Thrown| {
            occasion.can_take_the_dice_of(&spare.occasion)
                && !still_owed.contains(&spare.occasion.purpose)
        };
        let same_roll = self.spare.iter().position(is_the_same_roll);
        match same_roll.or_else(|| self.spare.iter().position(will_do_instead)) {
            Some(index) => self.spare.remove(index).faces,
            None => Vec::new(),
        }
    }

    /// Takes all of a user's undone loose dice. They are for no one roll, so each waits for the
    /// next die of its size.
    pub fn take_loose(&mut self, occasion: &Occasion) -> Vec<KeptDie> {
        let taken = self.spare.extract_if(.., |spare| spare.occasion == *occasion);
        taken.flat_map(|spare| spare.faces).collect()
    }
}
