//! Rolls that are owed outside the turns, and what earlier ones have left behind.

use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::ids::{Identity, Ticket, UserId};
use crate::rules::model::*;
use crate::text::{Name, same};

/// A character outside any cast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub sheet: Sheet,
    /// `None` when the GMs play the character.
    pub player: Option<UserId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub kind: CallKind,
    pub asked: Vec<Asked>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CallKind {
    Called {
        stat: Term,
        modifiers: Vec<Modifier>,
        /// `None` where each roller has a number of their own, or none.
        against: Option<i64>,
        group: bool,
        world: Option<Throw>,
    },
    Opposed {
        by: Box<Party>,
        throw: Throw,
        ruled: Option<Ruled>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub ticket: Ticket,
    pub party: Party,
    pub outcome: Option<Term>,
    /// What the GM has added to their roll.
    #[serde(default, skip_serializing_if = "Mods::is_none")]
    pub granted: Mods,
}

impl Asked {
    pub fn new(ticket: Ticket, party: Party) -> Self {
        Self { ticket, party, outcome: None, granted: Mods::NONE }
    }
}

impl Call {
    pub fn debts(&self) -> impl Iterator<Item = Debt> {
        let is_opposed = matches!(self.kind, CallKind::Opposed { .. });
        let owed = if is_opposed { Owed::Opposition } else { Owed::CalledRoll };
        self.asked.iter().filter(|it| it.outcome.is_none()).map(move |it| {
            let Party { sheet, player } = &it.party;
            let by = player.map_or(Seat::Gm, Seat::Player);
            Debt::new(it.ticket, owed, by, (sheet.id, &sheet.name))
        })
    }
}
/// An Assist that waits for the ally's roll.
#[apply(stored!)]
pub struct Help {
    pub helper: Identity,
    /// The helper's.
    pub name: Name,
    pub ally: Identity,
    pub mods: Mods,
    /// The one skill that it is for, if it is not for any roll.
    pub only: Option<Term>,
}

impl Help {
    pub fn is_for(&self, sheet: &Sheet, stat: Option<&Term>) -> bool {
        self.ally == sheet.id
            && self
                .only
                .as_ref()
                .is_none_or(|only| stat.is_some_and(|stat| same(stat.as_str(), only.as_str())))
    }
}
/// A failed Opposed Action, which the GM may turn into a conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quarrel {
    pub ticket: Ticket,
    pub parties: [Party; 2],
}

impl State {
    /// Takes the help that waits for a character's next Skill Roll.
    pub fn take_help(&mut self, sheet: &Sheet, stat: Option<&Term>) -> Vec<Modifier> {
        let help = self.help.extract_if(.., |help| help.is_for(sheet, stat));
        help.filter_map(|help| Modifier::any(Term::named(&help.name), help.mods)).collect()
    }

    pub fn has_quarrel(&self, ticket: Ticket) -> bool {
        self.quarrels.iter().any(|quarrel| quarrel.ticket == ticket)
    }
    /// Everyone who owes a roll outside the turns or has a quarrel, with its ticket.
    pub fn called(&mut self) -> impl Iterator<Item = (Ticket, &mut Party)> {
        let quarrels = self.quarrels.iter_mut().flat_map(|Quarrel { ticket, parties }| {
            parties.iter_mut().map(|party| (*ticket, party))
        });
        let asked = self.calls.iter_mut().flat_map(|call| &mut call.asked);
        asked
            .filter(|asked| asked.outcome.is_none())
            .map(|it| (it.ticket, &mut it.party))
            .chain(quarrels)
    }

    pub fn find_asked(&self, ticket: Ticket) -> Option<(usize, Party)> {
        self.calls.iter().enumerate().find_map(|(at, call)| {
            let asked = call
                .asked
                .iter()
                .find(|asked| asked.ticket == ticket && asked.outcome.is_none())?;
            Some((at, asked.party.clone()))
        })
    }

    /// Drops every call and quarrel that one of a user's characters has a part in.
    pub fn drop_calls_of(&mut self, user: UserId) {
        let is_theirs = |party: &Party| party.sheet.owner == user || party.player == Some(user);
        self.calls.retain(|call| {
            let is_begun_by_them =
                matches!(&call.kind, CallKind::Opposed { by, .. } if is_theirs(by));
            !is_begun_by_them && !call.asked.iter().any(|asked| is_theirs(&asked.party))
        });
        self.quarrels.retain(|quarrel| !quarrel.parties.iter().any(is_theirs));
    }
}
