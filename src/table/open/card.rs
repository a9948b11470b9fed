//! Cards: the message of one character's turn, while later entries may still edit it.
//!
//! In a brief channel, a turn's declarations, rolls and results are all told in one message, which
//! is edited as they come. Only a post that is one message can be edited, so a turn that outgrows
//! its message goes on in a new one. Several of the GM's characters may share a message.
//!
//! An action at any time, or one that the rules set off, has a card of its own. So it comes after
//! its cause in the channel, and is never edited into a message above that.

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::ids::PostNumber;
use crate::rules::model::fact::{CharacterTurn, Entry};

/// For actions that are no part of a turn. Each needs its card only until it has been answered.
const MOST_CARDS_APART: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub of: CharacterTurn,
    pub(super) post: PostNumber,
    /// The character has written for the turn, apart from any one action.
    pub has_prose: bool,
}

impl Record {
    pub(super) fn card_of(&self, turn: CharacterTurn) -> Option<&Card> {
        self.cards.iter().find(|card| card.of == turn)
    }

    /// Whether an entry is part of a turn that has a card.
    pub(super) fn has_a_card_for(&self, entry: &Entry) -> bool {
        entry.posting.turn.is_some_and(|turn| self.card_of(turn).is_some())
    }

    /// Adds a card, or replaces the one that its turn had.
    pub(super) fn keep_card(&mut self, mut card: Card) {
        match self.card_of(card.of) {
            Some(earlier) => {
                card.has_prose |= earlier.has_prose;
                self.drop_card(card.of);
            }
            // A turn's first message closes those of the turns before.
            None => {
                self.cards.retain(|other| other.of.turn == card.of.turn || other.post == card.post)
            }
        }
        self.cards.push(card);
        self.drop_the_oldest_card_apart_if_too_many();
    }

    pub(super) fn drop_card(&mut self, turn: CharacterTurn) {
        self.cards.retain(|card| card.of != turn);
    }

    fn drop_the_oldest_card_apart_if_too_many(&mut self) {
        let apart = || self.cards.iter().filter(|card| card.of.action_apart.is_some());
        if apart().count() > MOST_CARDS_APART
            && let Some(oldest) = apart().next()
        {
            self.drop_card(oldest.of);
        }
    }
}
