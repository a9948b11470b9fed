//! Prompts: what is next, as a panel of words and a row of buttons.
//!
//! Both come from the list of debts. A `reader` other than the GM is told of no debt that concerns
//! a lurker: a hidden NPC of whom the players do not yet know.

mod buttons;
mod waiting;

use self::buttons::{debt_buttons, fold_buttons, turn_buttons};
pub use self::buttons::{is_an_npcs_roll, offer_conflict, write_button};
pub use self::waiting::{names, waiting_on, what_is_awaited};
use super::controls::{Button, status_button};
use super::post::Post;
use crate::clock::Now;
use crate::report::messages::post::PostText;
use crate::report::{Panel, markdown};
use crate::rules::game::Situation;
use crate::rules::model::action::Verb;
use crate::rules::model::fact::{Audience, Phrase};
use crate::rules::model::state::{Conflict, Debt};
use crate::rules::play::cast::escalation::invites_escalation;
use crate::table::input::press::Press;
use crate::table::open::OpenTable;
use crate::table::open::record::Record;
use crate::table::time::timers::deadline_lines;

/// Adds a prompt that anyone may read. In a brief channel it has one row of buttons.
pub fn add_for_the_table(post: &mut Post, table: &OpenTable, debts: &[Debt]) {
    add_with_every_button(post, table, debts, Audience::Table);
    if table.settings.is_brief() {
        fold_buttons(&mut post.buttons);
    }
}

/// Adds a private prompt, with one row of buttons for the sender's own debts.
pub fn add_for_the_sender(post: &mut Post, table: &OpenTable, own_debts: &[Debt]) {
    let earlier_buttons = std::mem::take(&mut post.buttons);
    add_with_every_button(post, table, own_debts, table.audience());

    // The sender may well be ending their turn, so Pass comes second, and stays in view.
    let mut promoted: Vec<Button> =
        post.buttons.extract_if(.., |button| is_a_pass(button)).collect();
    promoted.extend(earlier_buttons);
    let after_the_first = post.buttons.len().min(1);
    post.buttons.splice(after_the_first..after_the_first, promoted);
    fold_buttons(&mut post.buttons);
}

fn is_a_pass(button: &Button) -> bool {
    matches!(&button.press, Press::Declare { action, .. } if action.as_str() == Verb::PASS.as_str())
}

/// Adds a prompt with all of its buttons, however many they are.
pub fn add_with_every_button(post: &mut Post, table: &OpenTable, debts: &[Debt], reader: Audience) {
    let latest = table.latest_situation().ok();
    let is_a_summary = post.title.is_some();
    if let Some(latest) = &latest
        && is_a_summary
        && invites_escalation(latest)
    {
        let press = Press::Escalate(latest.ticket);
        post.buttons.push(Button::other(PostText::EscalateButton.plain(), press));
    }

    let situation = latest.as_ref().filter(|latest| !latest.is_over());
    if situation.is_none() && debts.is_empty() {
        return;
    }
    post.panels.push(next_panel(&table.record, situation, table.now, reader));

    let debts = known_to(reader, debts, situation);
    match situation {
        Some(situation) => post.buttons.extend(buttons_in_a_conflict(situation, &debts, reader)),
        None => {
            post.buttons.extend(debt_buttons(&debts));
            if table.record.state.ongoing_scene().is_ok() {
                post.buttons.push(write_button());
            }
        }
    }
}

fn buttons_in_a_conflict(situation: &Situation, debts: &[Debt], reader: Audience) -> Vec<Button> {
    let is_brief = situation.settings.is_brief();
    let for_the_turn = turn_buttons(situation, debts, reader);
    let for_debts = debt_buttons(debts);
    // Where few buttons are in view, an answer that is owed comes first.
    let groups = if is_brief { [for_debts, for_the_turn] } else { [for_the_turn, for_debts] };

    let mut buttons = groups.concat();
    if is_brief && situation.is_underway() {
        buttons.push(write_button());
    }
    buttons.push(status_button());
    buttons
}

/// The panel that says whose turn it is, who is awaited, and until when.
pub fn next_panel(
    record: &Record,
    situation: Option<&Situation>,
    now: Now,
    reader: Audience,
) -> Panel {
    let debts = record.state.debts();
    let mut lines = vec![waiting_on(&debts, situation, reader)];
    lines.extend(deadline_lines(record, &known_to(reader, &debts, situation), now));
    if situation.is_some_and(|situation| situation.paused().is_some()) {
        lines.push(markdown(PostText::Paused));
    }

    let turn = situation.and_then(name_of_the_turn);
    Panel::wide(markdown(PostText::NextHeading(turn.into())), lines)
}

fn name_of_the_turn(situation: &Situation) -> Option<Phrase> {
    // The names of several who share a turn are in the line below the heading.
    let is_shared = situation.settings.is_brief() && situation.slots().len() > 1;
    if is_shared { Some(situation.round_name()) } else { situation.whose_turn() }
}

/// Whether a debt concerns an NPC of whom the players do not know.
pub fn is_a_lurkers(debt: &Debt, conflict: &Conflict) -> bool {
    conflict.cast.id_of(debt.who).is_some_and(|id| conflict.cast[id].lurks)
}

/// Those of the debts of which the reader may know.
fn known_to(reader: Audience, debts: &[Debt], situation: Option<&Situation>) -> Vec<Debt> {
    let mut known = debts.to_vec();
    if let Some(situation) = situation
        && reader != Audience::Gm
    {
        known.retain(|debt| !is_a_lurkers(debt, situation));
    }
    known
}
