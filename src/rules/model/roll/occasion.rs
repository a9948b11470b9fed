//! How a roll is recognised when it comes round again, after an undo or in a correction.

use serde::{Deserialize, Serialize};

use crate::ids::{Fingerprint, Identity};
use crate::rules::model::is_default;
use crate::rules::model::state::Moment;

/// Who rolled, when, and for what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occasion {
    /// The turn.
    pub moment: Moment,
    /// `None` for a team, the world, or dice that are nobody's.
    pub roller: Option<Identity>,
    pub purpose: RollPurpose,
    #[serde(default, skip_serializing_if = "is_default")]
    pub showing: RollVisibility,
}

/// What some dice were thrown for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RollPurpose {
    /// A place in the turn order.
    Order,
    Action,
    /// A defence against this attacker, after so many earlier attacks of theirs.
    Defence {
        attacker: Identity,
        earlier_attacks: usize,
    },
    /// A character's roll outside the turns.
    Called,
    /// The dice that settle an outcome, such as a tie-break.
    TieBreak,
    /// The dice of a choice that is made after a roll.
    Choice,
    /// The dice in the amount of an ability.
    Amount,
    /// The further dice of a correction.
    Correction,
    /// Dice that this user throws with no character.
    Loose(Fingerprint),
}

/// How a roll is shown. An undone roll's dice go only to a roll that is shown in the same way, so
/// that a player cannot use up bad dice where it does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RollVisibility {
    #[default]
    Plain,
    /// In the words of a post.
    Inline,
    /// In secret, or in a whisper.
    Unseen,
}

impl Occasion {
    /// A roll outside the turns.
    pub fn outside_the_turns(roller: Option<Identity>, purpose: RollPurpose) -> Self {
        Self { moment: Moment::default(), roller, purpose, showing: RollVisibility::Plain }
    }

    /// Whether a step that is played again has come to the same roll. `showing` is left out, since
    /// format 2 did not keep it.
    pub fn recurs_as(&self, other: &Self) -> bool {
        self.moment == other.moment && self.roller == other.roller && self.purpose == other.purpose
    }

    /// Whether this roll may have the dice of another that was undone: both are one character's,
    /// in one turn, and are shown alike.
    pub(super) fn can_take_the_dice_of(&self, undone: &Self) -> bool {
        self.moment == undone.moment
            && self.roller == undone.roller
            && self.showing == undone.showing
            && self.purpose.is_a_characters_attempt()
            && undone.purpose.is_a_characters_attempt()
    }
}

impl RollPurpose {
    fn is_a_characters_attempt(&self) -> bool {
        matches!(self, Self::Action | Self::Defence { .. } | Self::Called)
    }
}
