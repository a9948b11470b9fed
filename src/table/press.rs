//! Buttons. Each names what it answers, so that an old one can answer nothing else.

use serde::{Deserialize, Serialize};

use super::denial::{Denial, Result};
use super::sitting::{OpenTable, Reply};
use super::{DraftStep, Form, Intent, Post, prompt};
use crate::ids::{LogNumber, Ticket};
use crate::rules::model::{
    ActionInput, Audience, Conflict, Debt, ModeId, Opening, Owed, Seat, Verb,
};
use crate::rules::play::Command;
use crate::rules::play::cast::escalate::invites_escalation;
use crate::rules::play::view::summary::status;
use crate::table::LogFilter;
use crate::text::Typed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Press {
    /// With the conflict's ticket.
    Join(Ticket),
    Begin(Ticket),
    Escalate(Ticket),
    /// With the Opposed Action's ticket.
    Quarrel(Ticket, ModeId),
    /// With the turn's ticket, and the action; a blank one is asked for.
    Declare(Ticket, Typed),
    StartOver(Ticket),
    EndTurn(Ticket),
    Roll(Span),
    RollNpcs(Span),
    Defend(Span),
    Waive(Span),
    Permit(Span),
    Refuse(Ticket),
    /// With the ticket of an offer to make something a standing order.
    Adopt(Ticket),
    Status,
    Log(LogFilter),
    /// Deletes the data of whoever presses it. Only they can see it.
    Forget,
    /// With the ticket of the import that was previewed.
    Import(Ticket),
    /// With the first and last of a post's entries that hold a secret, and the first one's seal.
    Reveal(LogNumber, LogNumber, Option<Ticket>),
    /// With the last entry that the log had when it was offered.
    Reset(LogNumber),
    Draft(Ticket, DraftStep),
}

/// The tickets of the debts that a button was posted for. Later debts have higher ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(pub Ticket, pub Ticket);

impl Span {
    pub fn one(ticket: Ticket) -> Self {
        Self(ticket, ticket)
    }

    pub fn over(tickets: impl Iterator<Item = Ticket>) -> Option<Self> {
        tickets.map(Self::one).reduce(|a, b| Self(a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn holds(self, ticket: Ticket) -> bool {
        (self.0..=self.1).contains(&ticket)
    }
}

impl OpenTable<'_> {
    pub async fn press(&mut self, press: Press) -> Result<Reply> {
        let guided = |action| ActionInput { action, guided: true, ..ActionInput::default() };
        match press {
            Press::Status => self.private_status(),
            // It belongs to no one table, so it never comes to a sitting.
            Press::Forget => Err(Denial::Stale),
            Press::Log(filter) => self.log_page(filter).await,
            Press::Import(ticket) => self.import(ticket).await,
            Press::Adopt(offer) => self.adopt(offer).await,
            Press::Reveal(first, last, seal) => self.reveal(first, last, seal).await,
            Press::Reset(offered_at) => self.reset(offered_at).await,
            Press::Draft(ticket, step) => self.continue_draft(ticket, step).await,
            Press::Join(conflict) => {
                self.still(|now| now.ticket == conflict)?;
                self.join(None, None).await
            }
            Press::Begin(conflict) => {
                self.still(|now| now.ticket == conflict)?;
                self.begin_conflict(Opening::default()).await
            }
            Press::Declare(turn, verb) => {
                self.still(|now| now.turn_ticket() == turn)?;
                self.act(Form::new(
                    Intent::Declare,
                    guided(Some(verb).filter(|verb| !verb.as_str().is_empty())),
                ))
                .await
            }
            Press::StartOver(turn) => {
                self.still(|now| now.turn_ticket() == turn)?;
                self.act(Form::new(Intent::Declare, ActionInput { replace: true, ..guided(None) }))
                    .await
            }
            Press::Quarrel(ticket, kind) => self.take_up_quarrel(ticket, kind).await,
            Press::Escalate(conflict) => {
                match self.latest().is_ok_and(|it| it.ticket == conflict && invites_escalation(&it))
                {
                    true => self.escalate_conflict(None).await,
                    false => Err(Denial::Stale),
                }
            }
            Press::EndTurn(turn) => {
                self.still(|now| now.turn_ticket() == turn)?;
                self.pressed(Span::one(turn), |debt| debt.owed == Owed::EndOfTurn)?;
                self.play(Command::EndTurn).await
            }
            Press::Roll(span) => {
                let rolls = self.pressed(span, Debt::is_a_players_roll)?;
                self.roll_for(rolls).await
            }
            Press::RollNpcs(span) => {
                let rolls =
                    self.pressed(span, |debt| debt.owed.is_a_roll() && debt.by == Seat::Gm)?;
                self.roll_for(rolls).await
            }
            Press::Defend(span) | Press::Waive(span) => {
                self.pressed(span, |debt| debt.owed.is_an_answer())?;
                let waive = matches!(press, Press::Waive(_)).then(|| Verb::WAIVE.as_str().into());
                self.act(Form { within: Some(span), ..Form::new(Intent::Defend, guided(waive)) })
                    .await
            }
            Press::Permit(span) => self.rule(span, true).await,
            Press::Refuse(ticket) => self.rule(Span::one(ticket), false).await,
        }
    }

    async fn rule(&mut self, span: Span, permitted: bool) -> Result<Reply> {
        let rulings = self.pressed(span, |debt| debt.owed.is_a_ruling())?;
        self.play(Command::Rule(rulings, permitted)).await
    }

    pub fn still(&self, holds: impl FnOnce(&Conflict) -> bool) -> Result<()> {
        if self.conflict().is_ok_and(holds) { Ok(()) } else { Err(Denial::Stale) }
    }

    /// Those of a button's debts that are still open and are the presser's to answer.
    fn pressed(&self, span: Span, wanted: impl Fn(&Debt) -> bool) -> Result<Vec<Ticket>> {
        let mut open = self.debts();
        open.retain(|debt| span.holds(debt.ticket) && wanted(debt));
        let theirs: Vec<Ticket> =
            open.iter().filter(|d| self.sits(d.by)).map(|d| d.ticket).collect();
        match (open.is_empty(), theirs.is_empty()) {
            (true, _) => Err(Denial::Stale),
            (false, true) => Err(Denial::NotOwed(prompt::waiting_on(
                &self.debts(),
                self.situation().ok().as_ref(),
            ))),
            (false, false) => Ok(theirs),
        }
    }

    fn private_status(&self) -> Result<Reply> {
        let runs_it = self.is_gm() && self.conflict().is_ok();
        let audience = if runs_it { Audience::Gm } else { Audience::Table };
        let mut post = Post::summary(status(&self.latest()?), audience);
        prompt::add_to(&mut post, &self.record, self.latest().ok().as_ref(), self.now);
        Ok(Reply::Private(post))
    }
}
