//! What each button means, and what pressing it does.
//!
//! Turns, actions and debts are numbered with tickets. A button holds the tickets that it was
//! posted for, so it works as long as one of those is open, and is refused as stale after that. Only
//! the GM's button for the NPCs' rolls goes further, and makes any that have come to be owed since.

use serde::{Deserialize, Serialize};

use super::draft::{DraftStep, continue_draft};
use super::form::{Form, Intent};
use crate::ids::{CharacterId, GameVersion, LogNumber, PostNumber, Ticket};
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::rules::model::action::{ActionInput, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{Conflict, Debt, Opening, Owed};
use crate::rules::play::cast::escalation::invites_escalation;
use crate::rules::play::view::summary::status;
use crate::rules::play::{Move, Ruling};
use crate::store::LogFilter;
use crate::table::commands::calls::take_up_quarrel;
use crate::table::commands::conflicts::{
    StartRequest, begin_conflict, escalate_conflict, join, start_conflict,
};
use crate::table::commands::details::{reveal, show_details};
use crate::table::commands::guide::{HelpPage, show_page};
use crate::table::commands::holdings::Holding;
use crate::table::commands::log::log_page;
use crate::table::commands::open_offers::{buttons_for_npcs, press_offer};
use crate::table::commands::orders::{accept_offer, offers_to};
use crate::table::commands::play::{act, roll_for};
use crate::table::commands::ready_made::{Newcomer, join_as_new};
use crate::table::commands::reset::reset_table;
use crate::table::commands::rosters::import_roster;
use crate::table::commands::speech::{Writing, submit_writing};
use crate::table::commands::{games, holdings, party};
use crate::table::error::Result;
use crate::table::open::undo::{UndoMode, undo};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::table::output::prompt;
use crate::text::Typed;

/// What a button, a menu or a modal sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::VariantNames, strum::IntoStaticStr))]
pub enum Press {
    /// With the conflict's ticket.
    Join(Ticket),
    /// With no conflict, they join the campaign's party.
    JoinAs {
        conflict: Option<Ticket>,
        newcomer: Newcomer,
    },
    JoinTheParty,
    /// With the name of a ready-made encounter.
    Start(Typed),
    Help(HelpPage),
    /// With the conflict's ticket.
    Begin(Ticket),
    /// With the ticket of the conflict that has just ended.
    Escalate(Ticket),
    Quarrel {
        opposed_action: Ticket,
        mode: ModeId,
    },
    /// A blank action is asked for.
    Declare {
        turn: Ticket,
        action: Typed,
    },
    /// With the turn's ticket.
    StartOver(Ticket),
    /// With the turn's ticket.
    EndTurn(Ticket),
    /// Sets off a held action.
    Fire {
        turn: Ticket,
        holder: ActorId,
    },
    Roll(TicketSpan),
    RollNpcs(TicketSpan),
    Defend(TicketSpan),
    Waive(TicketSpan),
    Permit(TicketSpan),
    /// With the ticket of the ruling that is owed.
    Refuse(Ticket),
    /// With the ticket of an offer to make something a standing order.
    Adopt(Ticket),
    /// With the ticket of a choice that a roll has left open.
    Choose(Ticket),
    Status,
    /// With a character who asks to join the party, and whether the GM admits them.
    Admit {
        character: CharacterId,
        is_admitted: bool,
    },
    /// Takes a character who is being handed over.
    Accept(CharacterId),
    /// The buttons that a post had no room for.
    More,
    /// Shows the dice of these posts.
    Details {
        first: PostNumber,
        last: PostNumber,
    },
    /// With no words, it opens the form for them.
    Write {
        writing: Writing,
        words: Typed,
    },
    Log(LogFilter),
    /// Deletes the data of whoever presses it. Only they can see the button.
    Forget,
    /// With the ticket of the import that was previewed.
    Import(Ticket),
    /// Shows the secrets of a post's entries, from the first that holds one to the last. The seal
    /// is the first's.
    Reveal {
        first: LogNumber,
        last: LogNumber,
        seal: Option<Ticket>,
    },
    /// With the last entry that the log had when the reset was offered.
    Reset(LogNumber),
    Clear(Holding),
    /// With a game's new version, which is waiting because sheets would lose something by it.
    AddGame(GameVersion),
    /// With the first entry of a step that cannot be taken back truly.
    Undo(LogNumber),
    /// With the draft's ticket.
    Draft {
        ticket: Ticket,
        step: DraftStep,
    },
}

/// The first and last tickets of the debts that a button was posted for. Later debts have higher
/// ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TicketSpan(pub Ticket, pub Ticket);

impl TicketSpan {
    pub fn one(ticket: Ticket) -> Self {
        Self(ticket, ticket)
    }

    /// The smallest span that holds all these debts, if there are any.
    pub fn over<'a>(debts: impl Iterator<Item = &'a Debt> + Clone) -> Option<Self> {
        let tickets = debts.map(|debt| debt.ticket);
        Some(Self(tickets.clone().min()?, tickets.max()?))
    }

    pub fn holds(self, ticket: Ticket) -> bool {
        let Self(first, last) = self;
        (first..=last).contains(&ticket)
    }
}

pub fn obey_button(table: &mut OpenTable<'_>, press: Press) -> Result<Reply> {
    match press {
        Press::Start(encounter) => {
            start_conflict(table, StartRequest { encounter: Some(encounter), ..Default::default() })
        }
        Press::Join(conflict) => {
            require_the_conflict(table, conflict)?;
            join(table, None, None)
        }
        Press::JoinAs { conflict, newcomer } => {
            if let Some(conflict) = conflict {
                require_the_conflict(table, conflict)?;
            }
            join_as_new(table, conflict, newcomer)
        }
        Press::Begin(conflict) => {
            require_the_conflict(table, conflict)?;
            begin_conflict(table, Opening::default())
        }
        Press::Escalate(conflict) => escalate(table, conflict),
        Press::Quarrel { opposed_action, mode: kind } => {
            take_up_quarrel(table, opposed_action, kind)
        }

        Press::Declare { turn, action } => declare(table, turn, action),
        Press::StartOver(turn) => start_over(table, turn),
        Press::EndTurn(turn) => end_the_turn(table, turn),
        Press::Fire { turn, holder } => fire_a_held_action(table, turn, holder),
        Press::Roll(span) => {
            let rolls = debts_pressed(table, span, Debt::is_a_players_roll)?;
            roll_for(table, rolls)
        }
        Press::RollNpcs(span) => roll_for_the_npcs(table, span),
        Press::Defend(span) => defend(table, span, None),
        Press::Waive(span) => defend(table, span, Some(Verb::WAIVE.as_str().into())),
        Press::Permit(span) => {
            let rulings = debts_pressed(table, span, |debt| debt.owed.is_a_ruling())?;
            table.play(Move::Rule { tickets: rulings, is_permitted: true })
        }
        Press::Refuse(ticket) => {
            let rulings =
                debts_pressed(table, TicketSpan::one(ticket), |debt| debt.owed.is_a_ruling())?;
            table.play(Move::Rule { tickets: rulings, is_permitted: false })
        }
        Press::Draft { ticket, step } => continue_draft(table, ticket, step),
        Press::Write { writing, words } => submit_writing(table, writing, words),
        Press::Choose(offer) => press_offer(table, offer),
        Press::Adopt(offer) => accept_offer(table, offer),
        Press::Undo(first_entry) => undo(table, UndoMode::AnywayFrom(first_entry)),

        Press::JoinTheParty => party::join_the_party(table, None),
        Press::Admit { character, is_admitted } => {
            party::rule_on_request_to_join(table, character, is_admitted)
        }
        Press::Accept(character) => party::accept_character(table, character),

        Press::Status => show_the_status(table),
        Press::More => show_more_buttons(table),
        Press::Details { first, last } => show_details(table, first, last),
        Press::Reveal { first, last, seal } => reveal(table, first, last, seal),
        Press::Log(filter) => log_page(table, filter),
        Press::Help(page) => show_page(table, page),

        Press::Import(ticket) => import_roster(table, ticket),
        Press::Reset(offered_at) => reset_table(table, offered_at),
        Press::AddGame(version) => games::add_waiting_version(table, version),
        Press::Clear(holding) => holdings::clear(table, holding),
        // It belongs to no one table, so `Tables::handle` never sends it here.
        Press::Forget => Err(Denial::Stale.into()),
    }
}

fn escalate(table: &mut OpenTable<'_>, conflict: Ticket) -> Result<Reply> {
    let is_still_offered = table
        .latest_situation()
        .is_ok_and(|ended| ended.ticket == conflict && invites_escalation(&ended));
    if !is_still_offered {
        return Err(Denial::Stale.into());
    }
    escalate_conflict(table, Opening::default())
}

fn declare(table: &mut OpenTable<'_>, turn: Ticket, action: Typed) -> Result<Reply> {
    // With no turns, an action's button is good for as long as its conflict lasts.
    require_still(table, |conflict| {
        conflict.turn_ticket() == turn || (!conflict.has_turns() && conflict.ticket < turn)
    })?;
    let action = if action.as_str().is_empty() { None } else { Some(action) };
    act(table, Form::new(Intent::Declare, guided_input(action)))
}

fn start_over(table: &mut OpenTable<'_>, turn: Ticket) -> Result<Reply> {
    require_the_turn(table, turn)?;
    let input = ActionInput { replace: true, ..guided_input(None) };
    act(table, Form::new(Intent::Declare, input))
}

fn end_the_turn(table: &mut OpenTable<'_>, turn: Ticket) -> Result<Reply> {
    require_the_turn(table, turn)?;
    debts_pressed(table, TicketSpan::one(turn), |debt| debt.owed == Owed::EndOfTurn)?;
    table.play(Move::EndTurn)
}

fn fire_a_held_action(table: &mut OpenTable<'_>, turn: Ticket, holder: ActorId) -> Result<Reply> {
    require_the_turn(table, turn)?;
    require_still(table, |conflict| conflict.held_by(holder).is_some())?;
    table.require_gm()?;
    let character = table.conflict()?.name_of(holder).as_str().into();
    table.play(Move::Gm(Ruling::Trigger { character, target: None, ability: None }))
}

fn roll_for_the_npcs(table: &mut OpenTable<'_>, span: TicketSpan) -> Result<Reply> {
    debts_pressed(table, span, prompt::is_an_npcs_roll)?;
    // More may have come to be owed since the button was posted, with no new ping.
    let rolls = table.debts().into_iter().filter(prompt::is_an_npcs_roll);
    roll_for(table, rolls.map(|debt| debt.ticket).collect())
}

/// With no `defence`, the caller is asked for one.
fn defend(table: &mut OpenTable<'_>, span: TicketSpan, defence: Option<Typed>) -> Result<Reply> {
    debts_pressed(table, span, |debt| debt.owed.is_an_answer())?;
    act(table, Form { within: Some(span), ..Form::new(Intent::Defend, guided_input(defence)) })
}

/// An input whose choices are all to be made through menus.
fn guided_input(action: Option<Typed>) -> ActionInput {
    ActionInput { action, guided: true, ..ActionInput::default() }
}

fn show_the_status(table: &OpenTable) -> Result<Reply> {
    let mut post =
        Post::summary(status(&table.latest_situation()?), table.audience_of_the_status());
    prompt::add_for_the_table(&mut post, table, &table.debts());
    post.buttons.extend(buttons_for_npcs(table, |_| true));
    Ok(Reply::Private(post))
}

/// A player who owes something gets the buttons for that. Anyone else gets them all.
fn show_more_buttons(table: &OpenTable) -> Result<Reply> {
    let own_debts = table.own_debts();
    let debts = if own_debts.is_empty() || table.is_gm() { table.debts() } else { own_debts };

    let mut post = Post::default();
    prompt::add_with_every_button(&mut post, table, &debts, table.audience());
    if post.panels.is_empty() {
        return Err(Denial::NothingOwed.into());
    }
    post.buttons.extend(offers_to(table));
    Ok(Reply::Private(post))
}

/// Refuses a button as out of date, unless there is an open conflict for which `holds` is true.
pub fn require_still(table: &OpenTable, holds: impl FnOnce(&Conflict) -> bool) -> Result {
    if table.conflict().is_ok_and(holds) { Ok(()) } else { Err(Denial::Stale.into()) }
}

fn require_the_conflict(table: &OpenTable, ticket: Ticket) -> Result {
    require_still(table, |conflict| conflict.ticket == ticket)
}

fn require_the_turn(table: &OpenTable, ticket: Ticket) -> Result {
    require_still(table, |conflict| conflict.turn_ticket() == ticket)
}

/// Those of a button's debts that are still open and are the caller's to answer. With none, it
/// refuses.
fn debts_pressed(
    table: &OpenTable,
    span: TicketSpan,
    is_wanted: fn(&Debt) -> bool,
) -> Result<Vec<Ticket>> {
    let mut debts = table.debts();
    debts.retain(|debt| span.holds(debt.ticket) && is_wanted(debt));
    if debts.is_empty() {
        return Err(Denial::Stale.into());
    }

    debts.retain(|debt| table.answers_for_seat(debt.by));
    if debts.is_empty() {
        return Err(Denial::NotOwed(Markdown(prompt::what_is_awaited(table))).into());
    }
    Ok(debts.iter().map(|debt| debt.ticket).collect())
}
