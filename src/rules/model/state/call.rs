//! Rolls that are owed outside the turns, and what earlier ones have left behind.
//!
//! Opposed Actions, Assists and the GM's calls sit beside any conflict or scene, and add their own
//! debts to the table's.

use serde::{Deserialize, Serialize};

use super::{Debt, Owed, Seat, State};
use crate::dice::Mods;
use crate::ids::{Identity, Ticket, UserId};
use crate::rules::model::character::Sheet;
use crate::rules::model::roll::{Modifier, RuledOutcome, Throw};
use crate::rules::model::spec::Term;
use crate::rules::model::{apply, stored};
use crate::text::{Name, same_name};

/// A request for one or more characters to roll, outside the turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub kind: CallKind,
    pub asked: Vec<CalledCharacter>,
}

/// Who is asking for the rolls, and what they are set against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CallKind {
    /// The GM has called for them.
    Called {
        stat: Term,
        modifiers: Vec<Modifier>,
        /// `None` where each roller has a number of their own, or none.
        against: Option<i64>,
        /// The rolls come to one result for the whole group.
        group: bool,
        /// The GM's own throw, in a game where the world rolls for its difficulty.
        world: Option<Throw>,
    },
    /// A character has rolled their side of an Opposed Action, and the other side is owed.
    Opposed {
        by: Box<Participant>,
        throw: Throw,
        /// The outcome that the GM has given that throw, if any.
        ruled: Option<RuledOutcome>,
    },
}

/// One character's part in a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalledCharacter {
    /// That of the debt.
    pub ticket: Ticket,
    pub party: Participant,
    /// `None` until they have rolled.
    pub outcome: Option<Term>,
    /// What the GM has added to their roll.
    #[serde(default, skip_serializing_if = "Mods::is_none")]
    pub granted: Mods,
}

/// A character who has a part in a roll outside the turns. They need not be in any conflict, so
/// this has a copy of their sheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Participant {
    pub sheet: Sheet,
    /// `None` when the GMs play the character.
    pub player: Option<UserId>,
}

/// An Assist that waits for the ally's roll.
#[apply(stored!)]
pub struct PendingAssist {
    pub helper: Identity,
    /// The helper's name.
    pub name: Name,
    pub ally: Identity,
    pub mods: Mods,
    /// The one skill that it is for, if it is not for any roll.
    pub only: Option<Term>,
}

/// A failed Opposed Action, which the GM may turn into a conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quarrel {
    pub ticket: Ticket,
    pub parties: [Participant; 2],
}

impl Call {
    pub fn debts(&self) -> impl Iterator<Item = Debt> {
        let owed = match self.kind {
            CallKind::Called { .. } => Owed::CalledRoll,
            CallKind::Opposed { .. } => Owed::Opposition,
        };
        self.yet_to_roll().map(move |asked| {
            let Participant { sheet, player } = &asked.party;
            let by = player.map_or(Seat::Gm, Seat::Player);
            Debt::new(asked.ticket, owed, by, (sheet.id, &sheet.name))
        })
    }

    fn yet_to_roll(&self) -> impl Iterator<Item = &CalledCharacter> {
        self.asked.iter().filter(|asked| asked.outcome.is_none())
    }

    fn involves(&self, user: UserId) -> bool {
        let was_begun_by_them =
            matches!(&self.kind, CallKind::Opposed { by, .. } if by.is_of(user));
        was_begun_by_them || self.asked.iter().any(|asked| asked.party.is_of(user))
    }
}

impl CalledCharacter {
    pub fn new(ticket: Ticket, party: Participant) -> Self {
        Self { ticket, party, outcome: None, granted: Mods::NONE }
    }
}

impl Participant {
    /// Whether this user owns the character, or plays them.
    fn is_of(&self, user: UserId) -> bool {
        self.sheet.owner == user || self.player == Some(user)
    }
}

impl PendingAssist {
    /// Whether it goes to this character's roll with this statistic.
    pub fn is_for(&self, sheet: &Sheet, stat: Option<&Term>) -> bool {
        let suits_the_roll = match (&self.only, stat) {
            (None, _) => true,
            (Some(skill), Some(stat)) => same_name(stat.as_str(), skill.as_str()),
            (Some(_), None) => false,
        };
        self.ally == sheet.id && suits_the_roll
    }
}

impl State {
    /// Uses up the help that waits for a character's roll, and gives it as modifiers.
    pub fn take_help(&mut self, sheet: &Sheet, stat: Option<&Term>) -> Vec<Modifier> {
        let taken = self.help.extract_if(.., |help| help.is_for(sheet, stat));
        taken.filter_map(|help| Modifier::mods_if_any(Term::named(&help.name), help.mods)).collect()
    }

    pub fn has_quarrel(&self, ticket: Ticket) -> bool {
        self.quarrels.iter().any(|quarrel| quarrel.ticket == ticket)
    }

    /// Everyone who owes a roll outside the turns or has a quarrel, with the ticket of that.
    pub fn called_participants_mut(&mut self) -> impl Iterator<Item = (Ticket, &mut Participant)> {
        let mut parties = Vec::new();
        for asked in self.calls.iter_mut().flat_map(|call| &mut call.asked) {
            if asked.outcome.is_none() {
                parties.push((asked.ticket, &mut asked.party));
            }
        }
        for quarrel in &mut self.quarrels {
            for party in &mut quarrel.parties {
                parties.push((quarrel.ticket, party));
            }
        }
        parties.into_iter()
    }

    /// Who still owes the roll with this ticket, and the index of its call.
    pub fn find_asked(&self, ticket: Ticket) -> Option<(usize, Participant)> {
        self.calls.iter().enumerate().find_map(|(call_index, call)| {
            let asked = call.yet_to_roll().find(|asked| asked.ticket == ticket)?;
            Some((call_index, asked.party.clone()))
        })
    }

    /// Drops every call, quarrel and offer that one of a user's characters has a part in.
    pub fn drop_calls_of(&mut self, user: UserId) {
        self.drop_offers_to(user);
        self.calls.retain(|call| !call.involves(user));
        self.quarrels.retain(|quarrel| !quarrel.parties.iter().any(|party| party.is_of(user)));
    }
}
