//! Who owes what.
//!
//! Debts are derived from the state, and never stored. Pings, buttons, deadlines and "waiting on"
//! all come from this one list. Each debt has a default answer, which `/gm next` gives.

use serde::{Deserialize, Serialize};

use super::{Answer, Conflict, DeclaredAction, Exchange, Petition, Stage, Undeclared};
use crate::ids::{Identity, Ticket, UserId};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::Notice;
use crate::text::Name;

/// Something that play is waiting for from one seat.
#[derive(Clone, Debug, PartialEq)]
pub struct Debt {
    /// What a button must hold to answer it.
    pub ticket: Ticket,
    pub owed: Owed,
    pub by: Seat,
    /// The character whom it concerns, or `Identity::NEW` if it concerns none.
    pub who: Identity,
    /// That character's name, or else the conflict's or the scene's.
    pub name: Name,
    /// Play is waiting for it, and whoever owes it is waiting for nobody.
    pub is_pressing: bool,
}

/// What a debt is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owed {
    /// Saying what this character does in the turn.
    Declaration(ActorId),
    /// The roll for this character's declared action.
    Roll(ActorId),
    Defence {
        target: ActorId,
        attacker: ActorId,
    },
    /// A roll that the GM has called for, outside the turns.
    CalledRoll,
    /// The other side of an Opposed Action.
    Opposition,
    /// A post in a scene.
    Post,
    /// The GM's yes or no.
    Ruling(RulingSubject),
    /// Nothing else is owed, but the turn does not end by itself.
    EndOfTurn,
}

/// What the GM is to rule on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum RulingSubject {
    Action,
    Defence,
    Joining,
    /// A change to a sheet in the middle of a conflict.
    Sheet,
    /// What comes of an action, where that is left to the GM.
    Result,
}

/// Who answers for a character: a player, or any of the GMs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seat {
    Player(UserId),
    Gm,
}

impl Debt {
    pub fn new(ticket: Ticket, owed: Owed, by: Seat, (who, name): (Identity, &Name)) -> Self {
        let play_goes_on_meanwhile = matches!(
            owed,
            Owed::Ruling(RulingSubject::Joining | RulingSubject::Sheet | RulingSubject::Result)
        );
        Self { ticket, owed, by, who, name: name.clone(), is_pressing: !play_goes_on_meanwhile }
    }

    /// The notice that the bot is answering it, for someone who is late or else away.
    pub fn stood_in_for(&self, is_late: bool) -> Notice {
        let player = match self.by {
            Seat::Player(user) => Some(user),
            Seat::Gm => None,
        };
        let name = match self.owed {
            // These are the GM's own, and no character's.
            Owed::Ruling(_) | Owed::EndOfTurn => None,
            _ => Some(self.name.clone()),
        };
        Notice::StandsIn { player, is_late, name }
    }

    /// Whether a player owes it, and it is a roll with nothing left to choose.
    pub fn is_a_players_roll(&self) -> bool {
        matches!(self.owed, Owed::Roll(_) | Owed::CalledRoll) && self.by != Seat::Gm
    }
}

impl Owed {
    pub fn is_a_ruling(self) -> bool {
        matches!(self, Self::Ruling(_))
    }

    /// Whether `/defend` answers it.
    pub fn is_an_answer(self) -> bool {
        matches!(self, Self::Defence { .. } | Self::Opposition)
    }

    /// Whether its default answer is a throw of the dice.
    pub fn is_a_roll(self) -> bool {
        matches!(self, Self::Roll(_) | Self::CalledRoll) || self.is_an_answer()
    }

    /// The character who owes it, if it is owed within a turn.
    pub fn actor(self) -> Option<ActorId> {
        match self {
            Self::Declaration(actor) | Self::Roll(actor) => Some(actor),
            Self::Defence { target, .. } => Some(target),
            Self::CalledRoll
            | Self::Opposition
            | Self::Post
            | Self::Ruling(_)
            | Self::EndOfTurn => None,
        }
    }
}

impl Conflict {
    /// The turn's debts, and then the requests that can wait.
    pub fn debts(&self) -> Vec<Debt> {
        let mut debts = self.turn_debts();
        if debts.is_empty() && self.is_underway() && self.has_turns() {
            let about = (Identity::NEW, &self.name);
            debts.push(Debt::new(self.turn.ticket, Owed::EndOfTurn, Seat::Gm, about));
        }
        let can_wait = self.petitions.iter().filter(|petition| !petition.holds_the_turn());
        debts.extend(can_wait.map(Petition::debt));
        debts
    }

    /// What the turn cannot end without.
    pub fn turn_debts(&self) -> Vec<Debt> {
        let mut debts = Vec::new();
        for undeclared in &self.turn.undeclared {
            debts.push(self.declaration_debt(undeclared));
        }
        for declared in &self.turn.actions {
            debts.extend(self.action_debt(declared));
        }
        for (_, attack, exchange) in self.turn.exchanges() {
            debts.extend(self.defence_debt(attack, exchange));
        }
        let cannot_wait = self.petitions.iter().filter(|petition| petition.holds_the_turn());
        debts.extend(cannot_wait.map(Petition::debt));
        debts
    }

    fn declaration_debt(&self, &Undeclared { ticket, actor, .. }: &Undeclared) -> Debt {
        // Whoever's attack is unanswered may want to see how it goes before declaring more.
        let is_waiting =
            self.is_individual() && self.turn.actions_of(actor).any(DeclaredAction::is_open);
        Debt {
            is_pressing: !is_waiting,
            ..self.debt_about(actor, ticket, Owed::Declaration(actor))
        }
    }

    fn action_debt(&self, declared: &DeclaredAction) -> Option<Debt> {
        let actor = declared.actor;
        match declared.stage {
            Stage::Proposed => {
                Some(self.debt_about(actor, declared.ticket, Owed::Ruling(RulingSubject::Action)))
            }
            Stage::Due(ticket) if !self.asks_to_change(actor) => {
                Some(self.debt_about(actor, ticket, Owed::Roll(actor)))
            }
            _ => None,
        }
    }

    fn defence_debt(&self, attack: &DeclaredAction, exchange: &Exchange) -> Option<Debt> {
        let target = exchange.target;
        let (ticket, owed) = match exchange.answer {
            Answer::Owed(ticket) => (ticket, Owed::Defence { target, attacker: attack.actor }),
            Answer::Proposed { ticket, .. } => (ticket, Owed::Ruling(RulingSubject::Defence)),
            Answer::Ready { .. } | Answer::Given(_) | Answer::Unable => return None,
        };
        Some(self.debt_about(target, ticket, owed))
    }

    /// The GM owes a ruling, and whoever plays the character owes anything else.
    fn debt_about(&self, id: ActorId, ticket: Ticket, owed: Owed) -> Debt {
        let actor = &self.cast[id];
        let by = if owed.is_a_ruling() { Seat::Gm } else { actor.seat() };
        Debt::new(ticket, owed, by, (actor.sheet.id, actor.name()))
    }

    /// Whether a character has an action still to roll in this turn, or an attack still to answer.
    pub fn has_a_roll_coming(&self, id: ActorId) -> bool {
        let has_an_action_to_roll = self
            .turn
            .actions_of(id)
            .any(|declared| declared.action.rolls() && declared.stage != Stage::Done);
        let has_an_attack_to_answer = self
            .turn
            .exchanges()
            .any(|(_, _, exchange)| exchange.target == id && exchange.is_open());
        has_an_action_to_roll || has_an_attack_to_answer
    }
}
