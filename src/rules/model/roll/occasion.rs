use serde::{Deserialize, Serialize};

use crate::ids::{Fingerprint, Identity};
use crate::rules::model::{Moment, is_default};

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
