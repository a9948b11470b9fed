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
    /// In a scene.
    Post,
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
    /// What comes of an action, where that is left to the GM.
    Result,
}

/// Who must answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Seat {
    Player(UserId),
    Gm,
}

impl Debt {
    pub fn new(ticket: Ticket, owed: Owed, by: Seat, (who, name): (Identity, &Name)) -> Self {
        let is_pressing =
            !matches!(owed, Owed::Ruling(Matter::Joining | Matter::Sheet | Matter::Result));
        Self { ticket, owed, by, who, name: name.clone(), is_pressing }
    }

    /// Says that the bot is answering it.
    pub fn stood_in_for(&self, is_late: bool) -> Notice {
        let player = if let Seat::Player(user) = self.by { Some(user) } else { None };
        let is_the_gms_own = matches!(self.owed, Owed::Ruling(_) | Owed::EndOfTurn);
        Notice::StandsIn { player, is_late, name: (!is_the_gms_own).then(|| self.name.clone()) }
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
            Self::CalledRoll
            | Self::Opposition
            | Self::Post
            | Self::Ruling(_)
            | Self::EndOfTurn => None,
        }
    }
}

impl Conflict {
    pub fn debts(&self) -> Vec<Debt> {
        let mut debts = self.turn_debts();
        if debts.is_empty() && self.is_underway() {
            let (ticket, name) = (self.turn.ticket, &self.name);
            debts.push(Debt::new(ticket, Owed::EndOfTurn, Seat::Gm, (Identity::NEW, name)));
        }
        debts.extend(self.petitions.iter().filter(|it| !it.holds_the_turn()).map(Petition::debt));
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
        let debt = |ticket, owed: Owed, id: ActorId| {
            let actor = &self.cast[id];
            let by = if owed.is_a_ruling() { Seat::Gm } else { actor.seat() };
            Debt::new(ticket, owed, by, (actor.sheet.id, actor.name()))
        };
        let mut debts = Vec::new();
        for &Undeclared { ticket, actor, .. } in &self.turn.undeclared {
            // Whoever's attack is unanswered may want to see how it goes before declaring more.
            let waits = self.is_individual() && self.turn.actions_of(actor).any(|it| it.is_open());
            let debt = debt(ticket, Owed::Declaration(actor), actor);
            debts.push(Debt { is_pressing: !waits, ..debt });
        }
        for &DeclaredAction { ticket, actor, stage, .. } in &self.turn.actions {
            debts.push(match stage {
                Stage::Proposed => debt(ticket, Owed::Ruling(Matter::Action), actor),
                Stage::Due(it) if !self.asks_to_change(actor) => debt(it, Owed::Roll(actor), actor),
                _ => continue,
            });
        }
        for (_, &DeclaredAction { actor: attacker, .. }, exchange) in self.turn.exchanges() {
            let target = exchange.target;
            debts.push(match exchange.answer {
                Answer::Owed(ticket) => debt(ticket, Owed::Defence { target, attacker }, target),
                Answer::Proposed(ticket, _) => debt(ticket, Owed::Ruling(Matter::Defence), target),
                Answer::Ready(..) | Answer::Given(_) | Answer::Unable => continue,
            });
        }
        debts.extend(self.petitions.iter().filter(|it| it.holds_the_turn()).map(Petition::debt));
        debts
    }
}
