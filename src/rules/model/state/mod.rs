//! A table's game: all that an undo restores.
//!
//! A table is a channel or thread where people play. Its [`State`] has at most one [`Conflict`],
//! one [`Scene`] of play between conflicts, and some [`Call`]s for rolls, which sit beside either.
//!
//! In a conflict, the [`Turn`] has what is declared and how far it has got, and the [`Ledger`] has
//! what that has done to anyone. Who must do what next is never stored: [`State::debts`] derives
//! it.
//!
//! A [`Campaign`] and its [`CampaignTrack`]s are shared by several tables, and are no part of any
//! state.

mod call;
mod campaign;
mod campaign_track;
mod conflict;
mod debt;
mod declared_action;
mod encounter;
mod entrant;
mod exchange;
mod goal;
mod ledger;
mod mending;
mod petition;
mod positions;
mod scene;
mod substitution;
mod turn;
mod turn_order;
mod verdict;

pub use call::{Call, CallKind, CalledCharacter, Participant, PendingAssist, Quarrel};
pub use campaign::{Campaign, PartyMember};
pub use campaign_track::{CampaignTrack, CampaignTrackChange};
pub use conflict::{Attendance, Conflict, Held, Opening, Pause, Phase, Routine};
pub use debt::{Debt, Owed, RulingSubject, Seat};
pub use declared_action::{DeclaredAction, Reaction, Stage};
pub use encounter::{Encounter, Foes};
pub use entrant::Entrant;
pub use exchange::{Answer, Exchange, ExchangeIndex};
pub use goal::{Goal, GoalInput, Scorer};
pub use ledger::{Cause, Ledger};
pub use mending::Mending;
pub use petition::{Petition, PetitionKind};
pub use scene::{Scene, SceneCharacter};
pub use substitution::Substitution;
pub use turn::{Turn, Undeclared};
pub use turn_order::{Moment, Slot, TurnOrder};
pub use verdict::{Ending, Verdict};

use super::fact::{Refusal, Result};
use super::{apply, stored};
use crate::ids::{Ticket, UserId};
use crate::rules::model::action::OpenOffer;
use crate::text::Name;

/// Everything about the game at one table. Each command works on a copy, and an undo puts the
/// earlier one back.
#[apply(stored!)]
#[derive(Default)]
pub struct State {
    /// The latest conflict, which may be over.
    pub conflict: Option<Conflict>,
    /// The latest scene, which may be over.
    pub scene: Option<Scene>,
    /// Rolls that are owed outside the turns.
    pub calls: Vec<Call>,
    /// Assists that wait for an ally's roll.
    pub help: Vec<PendingAssist>,
    pub quarrels: Vec<Quarrel>,
    /// The choices that are still open after the latest rolls.
    pub offers: Vec<OpenOffer>,
}

impl State {
    /// The conflict that is gathering or under way.
    pub fn ongoing_conflict(&self) -> Result<&Conflict> {
        match &self.conflict {
            Some(conflict) if !conflict.is_over() => Ok(conflict),
            _ => Err(Refusal::NoConflict),
        }
    }

    /// The latest conflict, even if it is over.
    pub fn latest_conflict(&self) -> Result<&Conflict> {
        self.conflict.as_ref().ok_or(Refusal::NoConflict)
    }

    /// The scene that is being played.
    pub fn ongoing_scene(&self) -> Result<&Scene> {
        match &self.scene {
            Some(scene) if !scene.is_over => Ok(scene),
            _ => Err(Refusal::NoScene),
        }
    }

    /// The ticket and the name of what is being played: the conflict, or else the scene.
    pub fn chapter(&self) -> Option<(Ticket, &Name)> {
        if let Ok(conflict) = self.ongoing_conflict() {
            return Some((conflict.ticket, &conflict.name));
        }
        let scene = self.ongoing_scene().ok()?;
        Some((scene.ticket, &scene.name))
    }

    /// Everything that anyone owes. A scene waits while a conflict is on.
    pub fn debts(&self) -> Vec<Debt> {
        let mut debts = match (self.ongoing_conflict(), self.ongoing_scene()) {
            (Ok(conflict), _) => conflict.debts(),
            (_, Ok(scene)) => scene.debts(),
            _ => Vec::new(),
        };
        debts.extend(self.calls.iter().flat_map(Call::debts));
        debts
    }

    // A request to join is no step of play, so it is carried over an undo or a correction.

    /// This state, with the requests to join that are waiting in `other` too.
    pub fn with_join_requests_of(mut self, other: &Self) -> Self {
        self.add_requests_of(other);
        self
    }

    fn add_requests_of(&mut self, other: &Self) {
        let Some(conflict) = &mut self.conflict else { return };
        let Ok(other_conflict) = other.ongoing_conflict() else { return };
        if conflict.ticket != other_conflict.ticket {
            return;
        }

        let mut new_requests = other_conflict.petitions.clone();
        new_requests.retain(|petition| {
            petition.entrant().is_some() && !conflict.petitions.contains(petition)
        });
        for request in new_requests {
            conflict.lodge(request);
        }
    }

    /// Takes from `other` what can change between steps: the requests to join, and which sheet it
    /// is that answers a call.
    pub fn copy_changes_between_steps(&mut self, other: &Self) {
        if let Some(conflict) = &mut self.conflict {
            conflict.petitions.retain(|petition| petition.entrant().is_none());
        }
        self.add_requests_of(other);

        for (ticket, party) in self.called_participants_mut() {
            if let Some((_, other_party)) = other.find_asked(ticket)
                && other_party.sheet.name == party.sheet.name
            {
                party.sheet = other_party.sheet;
            }
        }
    }

    /// Closes the choices that are a user's to make.
    pub(super) fn drop_offers_to(&mut self, user: UserId) {
        self.offers.retain(|offer| offer.seat != Seat::Player(user));
    }

    /// Drops a user's requests to join.
    pub fn drop_join_requests_of(&mut self, user: UserId) {
        let Some(conflict) = &mut self.conflict else { return };
        conflict.petitions.retain(|petition| {
            petition.entrant().is_none_or(|entrant| entrant.sheet.owner != user)
        });
    }
}
