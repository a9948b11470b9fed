//! A table's game: all that an undo restores.

mod call;
mod campaign;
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
mod tracks;
mod turn;
mod turn_order;
mod verdict;

pub use call::{Asked, Call, CallKind, Help, Party, Quarrel};
pub use campaign::{Campaign, Member};
pub use conflict::*;
pub use debt::{Debt, Matter, Owed, Seat};
pub use declared_action::{DeclaredAction, Reaction, Stage};
pub use encounter::Encounter;
pub use entrant::Entrant;
pub use exchange::{Answer, Exchange, ExchangeAt};
pub use goal::{Goal, GoalInput, Scorer};
pub use ledger::{Cause, Ledger};
pub use mending::Mending;
pub use petition::{Petition, Plea};
pub use scene::{Player, Scene};
pub use substitution::Substitution;
pub use tracks::{Counter, Recount};
pub use turn::{Turn, Undeclared};
pub use turn_order::{Moment, Slot, TurnOrder};
pub use verdict::{Ending, Verdict};

use crate::ids::{Ticket, UserId};
use crate::rules::model::{Refusal, Result, apply, stored};
use crate::text::Name;

#[apply(stored!)]
#[derive(Default)]
pub struct State {
    /// The latest conflict, which may be over.
    pub conflict: Option<Conflict>,
    /// The latest scene, which may be over.
    pub scene: Option<Scene>,
    /// Rolls that are owed outside the turns.
    pub calls: Vec<Call>,
    pub help: Vec<Help>,
    pub quarrels: Vec<Quarrel>,
}

impl State {
    /// The conflict that is gathering or under way.
    pub fn conflict(&self) -> Result<&Conflict> {
        self.latest().ok().filter(|conflict| !conflict.is_over()).ok_or(Refusal::NoConflict)
    }

    pub fn scene(&self) -> Result<&Scene> {
        self.scene.as_ref().filter(|it| !it.is_over).ok_or(Refusal::NoScene)
    }

    /// What is being played, by its ticket and its name.
    pub fn chapter(&self) -> Option<(Ticket, &Name)> {
        let scene = self.scene().ok().map(|it| (it.ticket, &it.name));
        self.conflict().ok().map(|it| (it.ticket, &it.name)).or(scene)
    }

    pub fn latest(&self) -> Result<&Conflict> {
        self.conflict.as_ref().ok_or(Refusal::NoConflict)
    }

    /// An earlier state, with the requests that are waiting `now`.
    pub fn with_requests_of(mut self, now: &Self) -> Self {
        if let (Some(then), Ok(now)) = (&mut self.conflict, now.conflict())
            && then.ticket == now.ticket
        {
            let new = now
                .petitions
                .iter()
                .filter(|it| it.entrant().is_some() && !then.petitions.contains(it));
            new.cloned().collect::<Vec<_>>().into_iter().for_each(|it| then.lodge(it));
        }
        self
    }

    /// Takes from `other` what changes between steps: the requests to join, and whose sheet it is
    /// that answers a call.
    pub fn follow(&mut self, other: &Self) {
        self.conflict.iter_mut().for_each(|it| it.petitions.retain(|it| it.entrant().is_none()));
        *self = std::mem::take(self).with_requests_of(other);
        for (ticket, party) in self.called() {
            let theirs =
                other.find_asked(ticket).filter(|(_, it)| it.sheet.name == party.sheet.name);
            theirs.into_iter().for_each(|(_, it)| party.sheet = it.sheet);
        }
    }

    pub fn drop_requests_of(&mut self, user: UserId) {
        let is_theirs = |it: &Petition| it.entrant().is_some_and(|it| it.sheet.owner == user);
        self.conflict
            .iter_mut()
            .for_each(|conflict| conflict.petitions.retain(|it| !is_theirs(it)));
    }

    pub fn debts(&self) -> Vec<Debt> {
        // A scene waits while a conflict is on.
        let between = |_| self.scene().map(Scene::debts).unwrap_or_default();
        let mut debts = self.conflict().map_or_else(between, Conflict::debts);
        debts.extend(self.calls.iter().flat_map(Call::debts));
        debts
    }
}
