//! Cards: the message of one character's turn, while later entries may still edit it.
//!
//! In a brief channel, a turn's declarations, rolls and results are all told in one message, which
//! is edited as they come. Only a post that is one message can be edited, so a turn that outgrows
//! its message goes on in a new one. Several of the GM's characters may share a message.

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::ids::PostNumber;
use crate::rules::model::fact::{CharacterTurn, Entry};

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
                self.cards.retain(|other| other.of != card.of);
            }
            // A turn's first message closes those of the turns before.
            None => {
                self.cards.retain(|other| other.of.turn == card.of.turn || other.post == card.post)
            }
        }
        self.cards.push(card);
    }

    /// Lets more be told in the message of a turn that is over.
    pub(super) fn reopen_card(&mut self, turn: CharacterTurn, post: PostNumber) {
        if self.card_of(turn).is_none() {
            self.cards.push(Card { of: turn, post, has_prose: false });
        }
    }
}
