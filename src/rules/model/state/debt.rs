//! Who owes what. Pings, buttons and "waiting on" all come from this one list.

use crate::ids::{Identity, Ticket, UserId};
use crate::rules::model::*;
use crate::text::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Debt {
    pub ticket: Ticket,
    pub owed: Owed,
    pub by: Seat,
    /// The character whom it concerns.
    pub who: Identity,
    pub name: Name,
    /// Play is waiting for it, and its owner is waiting for nobody.
    pub is_pressing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owed {
    Declaration(ActorId),
    Roll(ActorId),
    Defence {
        target: ActorId,
        attacker: ActorId,
    },
    /// A roll that the GM has called for, outside the turns.
    CalledRoll,
    /// The other side of an Opposed Action.
    Opposition,
    Ruling(Matter),
    /// Nothing else is owed, but the turn does not end by itself.
    EndOfTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Matter {
    Action,
    Defence,
    Joining,
    Sheet,
}

/// Who must answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Player(UserId),
    Gm,
}

impl Debt {
    /// Says that the bot is answering it.
    pub fn stood_in_for(&self, is_late: bool) -> Notice {
        let player = if let Seat::Player(user) = self.by { Some(user) } else { None };
        let is_the_gms_own = matches!(self.owed, Owed::Ruling(_) | Owed::EndOfTurn);
        Notice::StandsIn(player, is_late, (!is_the_gms_own).then(|| self.name.clone()))
    }

    /// A roll with nothing left to choose, which a player owes.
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

    pub fn actor(self) -> Option<ActorId> {
        match self {
            Self::Declaration(actor) | Self::Roll(actor) => Some(actor),
            Self::Defence { target, .. } => Some(target),
            Self::CalledRoll | Self::Opposition | Self::Ruling(_) | Self::EndOfTurn => None,
        }
    }
}

impl Conflict {
    pub fn debts(&self) -> Vec<Debt> {
        let mut debts = self.turn_debts();
        if debts.is_empty() && self.is_underway() {
            let (ticket, name) = (self.turn.ticket, self.name.clone());
            debts.push(Debt {
                ticket,
                owed: Owed::EndOfTurn,
                by: Seat::Gm,
                who: Identity::NEW,
                name,
                is_pressing: true,
            });
        }
        let waiting = self.petitions.iter().filter(|petition| !petition.holds_the_turn());
        debts.extend(waiting.map(|petition| {
            ruling(petition.ticket, petition.matter(), (petition.who, &petition.name))
        }));
        debts
    }

    /// Whether a character has declared something that they cannot roll yet.
    pub fn has_a_roll_coming(&self, id: ActorId) -> bool {
        let is_proposed = |exchange: &Exchange| exchange.target == id && exchange.is_open();
        self.turn
            .actions_of(id)
            .any(|declared| declared.action.rolls() && declared.stage != Stage::Done)
            || self.turn.exchanges().any(|(_, _, exchange)| is_proposed(exchange))
    }

    /// What the turn cannot end without.
    pub fn turn_debts(&self) -> Vec<Debt> {
        let debt = |ticket, owed, id: ActorId| {
            let actor = &self.cast[id];
            // Whoever's attack is unanswered may want to see how it goes before declaring more.
            let is_held_up = matches!(owed, Owed::Declaration(_))
                && self.is_individual()
                && self.turn.actions_of(id).any(DeclaredAction::is_open);
            Debt {
                ticket,
                owed,
                by: actor.seat(),
                who: actor.sheet.id,
                name: actor.name().clone(),
                is_pressing: !is_held_up,
            }
        };
        let name = |id: ActorId| (self.cast[id].sheet.id, self.cast[id].name());
        let undeclared = self.turn.undeclared.iter();
        let mut debts: Vec<Debt> =
            undeclared.map(|u| debt(u.ticket, Owed::Declaration(u.actor), u.actor)).collect();
        for declared in &self.turn.actions {
            match declared.stage {
                Stage::Proposed => {
                    debts.push(ruling(declared.ticket, Matter::Action, name(declared.actor)))
                }
                Stage::Due(ticket) if !self.asks_to_change(declared.actor) => {
                    debts.push(debt(ticket, Owed::Roll(declared.actor), declared.actor));
                }
                _ => {}
            }
        }
        for (_, declared, exchange) in self.turn.exchanges() {
            let (target, attacker) = (exchange.target, declared.actor);
            match exchange.answer {
                Answer::Owed(ticket) => {
                    debts.push(debt(ticket, Owed::Defence { target, attacker }, target));
                }
                Answer::Proposed(ticket, _) => {
                    debts.push(ruling(ticket, Matter::Defence, name(target)))
                }
                Answer::Given(_) | Answer::Unable => {}
            }
        }
        let changes = self.petitions.iter().filter(|petition| petition.holds_the_turn());
        debts.extend(changes.map(|petition| {
            ruling(petition.ticket, petition.matter(), (petition.who, &petition.name))
        }));
        debts
    }
}

fn ruling(ticket: Ticket, matter: Matter, (who, name): (Identity, &Name)) -> Debt {
    Debt {
        ticket,
        owed: Owed::Ruling(matter),
        by: Seat::Gm,
        who,
        name: name.clone(),
        is_pressing: matches!(matter, Matter::Action | Matter::Defence),
    }
}
