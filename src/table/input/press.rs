//! Buttons. Each names what it answers, so that an old one can answer nothing else.

use serde::{Deserialize, Serialize};

use super::draft::continue_draft;
use crate::rules::play::Ruling;
use crate::rules::play::cast::escalate::invites_escalation;
use crate::rules::play::view::summary::status;
use crate::table::commands::calls::take_up_quarrel;
use crate::table::commands::conflicts::{
    NewConflict, begin_conflict, escalate_conflict, join, start_conflict,
};
use crate::table::commands::details::{reveal, show_details};
use crate::table::commands::guide::{HelpPage, show_page};
use crate::table::commands::holdings;
use crate::table::commands::log::log_page;
use crate::table::commands::orders::{adopt, offers_to};
use crate::table::commands::party;
use crate::table::commands::play::{act, roll_for};
use crate::table::commands::ready_made::{Newcomer, join_as_new};
use crate::table::commands::reset::reset_table;
use crate::table::commands::rosters::import_roster;
use crate::table::commands::speech::write;
use crate::table::open::undo::undo;
use crate::table::output::prompt;
use crate::table::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::VariantNames, strum::IntoStaticStr))]
pub enum Press {
    /// With the conflict's ticket.
    Join(Ticket),
    /// With none, they join the campaign's party.
    JoinAs(Option<Ticket>, Newcomer),
    JoinTheParty,
    /// With the name of a ready-made encounter.
    Start(Typed),
    Help(HelpPage),
    Begin(Ticket),
    Escalate(Ticket),
    /// With the Opposed Action's ticket.
    Quarrel(Ticket, ModeId),
    /// With the turn's ticket, and the action; a blank one is asked for.
    Declare(Ticket, Typed),
    StartOver(Ticket),
    EndTurn(Ticket),
    /// With the turn's ticket, and whose held action it is.
    Fire(Ticket, ActorId),
    Roll(Span),
    RollNpcs(Span),
    Defend(Span),
    Waive(Span),
    Permit(Span),
    Refuse(Ticket),
    /// With the ticket of an offer to make something a standing order.
    Adopt(Ticket),
    Status,
    /// The GM's word on a character who asks to join the party.
    Admit(CharacterId, bool),
    /// Takes a character who is being handed over.
    Accept(CharacterId),
    /// The buttons that a post had no room for.
    More,
    /// With the first and last of the posts whose dice it shows.
    Details(PostNumber, PostNumber),
    /// With no words, it opens the form for them.
    Write(Writing, Typed),
    Log(LogFilter),
    /// Deletes the data of whoever presses it. Only they can see it.
    Forget,
    /// With the ticket of the import that was previewed.
    Import(Ticket),
    /// With the first and last of a post's entries that hold a secret, and the first one's seal.
    Reveal(LogNumber, LogNumber, Option<Ticket>),
    /// With the last entry that the log had when it was offered.
    Reset(LogNumber),
    Clear(Holding),
    /// With the first entry of a step that cannot be taken back truly.
    Undo(LogNumber),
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

pub fn obey_button(table: &mut OpenTable<'_>, press: Press) -> Result<Reply> {
    let guided = |action| ActionInput { action, guided: true, ..ActionInput::default() };
    match press {
        Press::Status => private_status(table),
        Press::Admit(who, permitted) => party::rule_on(table, who, permitted),
        Press::Accept(who) => party::accept(table, who),
        Press::More => more_buttons(table),
        Press::Details(first, last) => show_details(table, first, last),
        Press::Write(what, words) => write(table, what, words),
        // It belongs to no one table, so it never comes to a sitting.
        Press::Forget => Err(Denial::Stale.into()),
        Press::Log(filter) => log_page(table, filter),
        Press::Import(ticket) => import_roster(table, ticket),
        Press::Adopt(offer) => adopt(table, offer),
        Press::Reveal(first, last, seal) => reveal(table, first, last, seal),
        Press::Reset(offered_at) => reset_table(table, offered_at),
        Press::Clear(holding) => holdings::clear(table, holding),
        Press::Undo(step) => undo(table, Undoing::AnywayFrom(step)),
        Press::Draft(ticket, step) => continue_draft(table, ticket, step),
        Press::Join(conflict) => {
            require_still(table, |now| now.ticket == conflict)?;
            join(table, None, None)
        }
        Press::JoinAs(conflict, newcomer) => {
            if let Some(conflict) = conflict {
                require_still(table, |now| now.ticket == conflict)?;
            }
            join_as_new(table, conflict, newcomer)
        }
        Press::JoinTheParty => party::join_the_party(table, None),
        Press::Start(name) => {
            start_conflict(table, NewConflict { encounter: Some(name), ..NewConflict::default() })
        }
        Press::Help(page) => show_page(table, page),
        Press::Begin(conflict) => {
            require_still(table, |now| now.ticket == conflict)?;
            begin_conflict(table, Opening::default())
        }
        Press::Declare(turn, verb) => {
            require_still(table, |now| now.turn_ticket() == turn)?;
            let input = guided(Some(verb).filter(|verb| !verb.as_str().is_empty()));
            act(table, Form::new(Intent::Declare, input))
        }
        Press::StartOver(turn) => {
            require_still(table, |now| now.turn_ticket() == turn)?;
            let input = ActionInput { replace: true, ..guided(None) };
            act(table, Form::new(Intent::Declare, input))
        }
        Press::Quarrel(ticket, kind) => take_up_quarrel(table, ticket, kind),
        Press::Escalate(conflict) => {
            match table.latest().is_ok_and(|it| it.ticket == conflict && invites_escalation(&it)) {
                true => escalate_conflict(table, Opening::default()),
                false => Err(Denial::Stale.into()),
            }
        }
        Press::EndTurn(turn) => {
            require_still(table, |now| now.turn_ticket() == turn)?;
            debts_pressed(table, Span::one(turn), |debt| debt.owed == Owed::EndOfTurn)?;
            table.play(Move::EndTurn)
        }
        Press::Fire(turn, holder) => {
            require_still(table, |now| now.turn_ticket() == turn && now.held_by(holder).is_some())?;
            table.require_gm()?;
            let character = table.conflict()?.name_of(holder).as_str().into();
            table.play(Move::Gm(Ruling::Trigger { character, target: None, ability: None }))
        }
        Press::Roll(span) => {
            let rolls = debts_pressed(table, span, Debt::is_a_players_roll)?;
            roll_for(table, rolls)
        }
        Press::RollNpcs(span) => {
            let is_an_npcs_roll = |debt: &Debt| debt.owed.is_a_roll() && debt.by == Seat::Gm;
            debts_pressed(table, span, is_an_npcs_roll)?;
            // More may have come to be owed since the button was posted, with no new ping.
            let rolls = table.debts().into_iter().filter(is_an_npcs_roll).map(|debt| debt.ticket);
            roll_for(table, rolls.collect())
        }
        Press::Defend(span) | Press::Waive(span) => {
            debts_pressed(table, span, |debt| debt.owed.is_an_answer())?;
            let waive = matches!(press, Press::Waive(_)).then(|| Verb::WAIVE.as_str().into());
            act(table, Form { within: Some(span), ..Form::new(Intent::Defend, guided(waive)) })
        }
        Press::Permit(span) => give_rulings(table, span, true),
        Press::Refuse(ticket) => give_rulings(table, Span::one(ticket), false),
    }
}

fn give_rulings(table: &mut OpenTable<'_>, span: Span, permitted: bool) -> Result<Reply> {
    let rulings = debts_pressed(table, span, |debt| debt.owed.is_a_ruling())?;
    table.play(Move::Rule(rulings, permitted))
}

pub fn require_still(table: &OpenTable, holds: impl FnOnce(&Conflict) -> bool) -> Result {
    if table.conflict().is_ok_and(holds) { Ok(()) } else { Err(Denial::Stale.into()) }
}

/// Those of a button's debts that are still open and are the presser's to answer.
fn debts_pressed(table: &OpenTable, span: Span, wanted: fn(&Debt) -> bool) -> Result<Vec<Ticket>> {
    let mut open = table.debts();
    open.retain(|debt| span.holds(debt.ticket) && wanted(debt));
    let theirs: Vec<Ticket> = open.iter().filter(|d| table.sits(d.by)).map(|d| d.ticket).collect();
    match (open.is_empty(), theirs.is_empty()) {
        (true, _) => Err(Denial::Stale.into()),
        (false, true) => Err(Denial::NotOwed(Markdown(prompt::what_is_awaited(table))).into()),
        (false, false) => Ok(theirs),
    }
}

fn private_status(table: &OpenTable) -> Result<Reply> {
    let mut post = Post::summary(status(&table.latest()?), table.audience_of_the_status());
    prompt::add_to(&mut post, table, &table.debts());
    Ok(Reply::Private(post))
}

fn more_buttons(table: &OpenTable) -> Result<Reply> {
    let (mut post, own) = (Post::default(), table.own_debts());
    let debts = if own.is_empty() || table.is_gm() { table.debts() } else { own };
    prompt::add_whole(&mut post, table, &debts, table.audience());
    post.buttons.extend(offers_to(table));
    if post.panels.is_empty() { Err(Denial::NothingOwed.into()) } else { Ok(Reply::Private(post)) }
}
