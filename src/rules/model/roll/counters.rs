//! A table's numbers, and the dice that an undo gives back.

use crate::dice::KeptDie;
use crate::ids::{RollNumber, Ticket};
use crate::rules::model::{Occasion, Purpose, Thrown, apply, stored};

/// What an undo must not take back.
#[apply(stored!)]
#[derive(Default)]
pub struct Counters {
    pub tickets: u64,
    pub rolls: u64,
    /// The dice of undone rolls, which their rollers get again.
    pub spare: Vec<Thrown>,
}

impl Counters {
    /// Far more than the rolls that undo can reach back to in one turn.
    const MOST_SPARE: usize = 2000;

    pub fn roll_number(&mut self) -> RollNumber {
        self.rolls += 1;
        RollNumber(self.rolls)
    }

    pub fn ticket(&mut self) -> Ticket {
        self.tickets += 1;
        Ticket(self.tickets)
    }

    /// Numbers the next ticket and the next roll after these, unless they are past already.
    pub fn skip(&mut self, ticket: Ticket, roll: RollNumber) {
        (self.tickets, self.rolls) = (self.tickets.max(ticket.0), self.rolls.max(roll.0));
    }

    pub fn rolls_since(&self, earlier: &Self) -> Vec<RollNumber> {
        (earlier.rolls + 1..=self.rolls).map(RollNumber).collect()
    }

    /// Steps are undone newest first, so each goes in front of the ones before it.
    pub fn keep_undone(&mut self, thrown: Vec<Thrown>) {
        self.spare.splice(..0, thrown);
        self.spare.truncate(Self::MOST_SPARE);
    }

    pub fn forget_undone(&mut self) {
        self.spare.clear();
    }

    /// The dice of the same roll if it was undone, or else of one of the roller's undone rolls
    /// that is no longer `owed`.
    pub fn take_spare(&mut self, occasion: &Occasion, owed: &[Purpose]) -> Vec<KeptDie> {
        let same_turn = |spare: &Thrown| {
            let Occasion { moment, roller, purpose, showing } = &spare.occasion;
            *moment == occasion.moment
                && *roller == occasion.roller
                && *showing == occasion.showing
                && !owed.contains(purpose)
                && purpose.is_the_rollers()
                && occasion.purpose.is_the_rollers()
        };
        let exact = self.spare.iter().position(|spare| spare.occasion == *occasion);
        let at = exact.or_else(|| self.spare.iter().position(same_turn));
        at.map(|at| self.spare.remove(at).faces).unwrap_or_default()
    }

    /// Loose dice are for no one roll, so each waits for the next die of its size.
    pub fn take_loose(&mut self, occasion: &Occasion) -> Vec<KeptDie> {
        let theirs = self.spare.extract_if(.., |spare| spare.occasion == *occasion);
        theirs.flat_map(|spare| spare.faces).collect()
    }
}
