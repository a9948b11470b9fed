//! A table's numbers, and the dice that an undo gives back.

use serde::{Deserialize, Serialize};

use crate::dice::{KeptDie, Mods};
use crate::ids::{Fingerprint, Identity, RollNumber, Ticket};
use crate::rules::model::{Moment, *};

/// What an undo must not take back.
#[apply(stored!)]
#[derive(Default)]
pub struct Counters {
    pub tickets: u64,
    pub rolls: u64,
    /// The dice of undone rolls, which their rollers get again.
    pub spare: Vec<Thrown>,
}

/// The dice of one roll, or of something that is settled without a number of its own.
#[apply(stored!)]
pub struct Thrown {
    pub occasion: Occasion,
    pub faces: Vec<KeptDie>,
    pub number: Option<RollNumber>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub amendment: Amendment,
}

/// What the GM has changed about a roll after it was made.
#[apply(stored!)]
#[derive(Default)]
pub struct Amendment {
    pub mods: Mods,
    pub ruled: Option<Ruled>,
}

/// An outcome in place of the dice's. Where two rolls share one outcome, the later ticket holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ruled(pub Ticket, pub Term);

/// Who rolled, when, and for what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occasion {
    pub moment: Moment,
    /// `None` for a team, the world, or dice that are nobody's.
    pub roller: Option<Identity>,
    pub purpose: Purpose,
    #[serde(default, skip_serializing_if = "is_default")]
    pub showing: Showing,
}

/// An undone roll's dice go only to a roll that is shown in the same way, so that none is spent on the side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Showing {
    #[default]
    Plain,
    /// In the words of a post.
    Inline,
    /// In secret, or in a whisper.
    Unseen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Order,
    Action,
    /// Against this attacker, after so many earlier attacks of theirs.
    Defence(Identity, usize),
    /// A roll outside the turns.
    Called,
    /// The dice that settle an outcome, such as a tie-break.
    TieBreak,
    /// The further dice of a correction.
    Correction,
    /// Dice that a member throws with no character.
    Loose(Fingerprint),
}

impl Occasion {
    /// Outside the turns.
    pub fn aside(roller: Option<Identity>, purpose: Purpose) -> Self {
        Self { moment: Moment::default(), roller, purpose, showing: Showing::Plain }
    }

    /// Whether a step that is played again has come to the same roll. Format 2 kept no `showing`.
    pub fn recurs_as(&self, other: &Self) -> bool {
        self.moment == other.moment && self.roller == other.roller && self.purpose == other.purpose
    }
}

impl Purpose {
    pub fn is_the_rollers(&self) -> bool {
        !matches!(self, Self::Order | Self::TieBreak | Self::Correction | Self::Loose(_))
    }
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
