//! The buttons of a prompt, and which of them stay in view.

use super::waiting::matter_of;
use crate::ids::Ticket;
use crate::report::messages::post::PostText;
use crate::rules::game::Situation;
use crate::rules::model::action::{Trigger, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Audience, Value};
use crate::rules::model::spec::{ModeId, Term};
use crate::rules::model::state::{Debt, Held, Owed, Routine, Seat};
use crate::rules::play::turn::declarations::legal_actions;
use crate::table::commands::speech::Writing;
use crate::table::input::press::{Press, TicketSpan};
use crate::table::output::controls::Button;
use crate::table::output::post::Post;
use crate::text::Typed;

// A message holds 25 buttons, so only so many of each kind can have a name on them.
const MOST_NAMED_ROLLS: usize = 5;
const MOST_NAMED_RULINGS: usize = 3;
const MOST_NAMED_HELD_ACTIONS: usize = 3;

/// As many as a phone shows in one row.
const MOST_IN_VIEW: usize = 5;

/// The buttons for joining a conflict, or for taking its present turn.
pub fn turn_buttons(situation: &Situation, debts: &[Debt], reader: Audience) -> Vec<Button> {
    if situation.is_gathering() {
        return vec![
            Button::main(PostText::JoinButton.plain(), Press::Join(situation.ticket)),
            Button::other(PostText::BeginButton.plain(), Press::Begin(situation.ticket)),
        ];
    }

    let mut buttons = declaration_buttons(situation, debts, reader);
    buttons.extend(fire_buttons(situation, reader));
    if debts.iter().any(|debt| debt.owed == Owed::EndOfTurn) {
        let press = Press::EndTurn(situation.turn_ticket());
        buttons.push(Button::main(PostText::EndTurnButton.plain(), press));
    }
    buttons
}

/// Where there are no turns there are no `declarers`, and anyone may act.
fn any_has_an_ability_to_declare(situation: &Situation, declarers: &[ActorId]) -> bool {
    situation.cast.present().any(|(id, actor)| {
        let may_act = declarers.is_empty() || declarers.contains(&id);
        may_act && !actor.lurks && !actor.sheet.abilities.is_empty() && {
            let legal_actions = situation.mode.legal_actions(situation, id);
            legal_actions.iter().any(|legal| legal.verb.ability().is_some())
        }
    })
}

fn declaration_buttons(situation: &Situation, debts: &[Debt], reader: Audience) -> Vec<Button> {
    let declarers: Vec<ActorId> = debts.iter().filter_map(declarer_of).collect();
    if declarers.is_empty() && situation.has_turns() {
        return Vec::new();
    }
    let turn = situation.turn_ticket();

    let mut buttons = Vec::new();
    let barred = barred_verbs(situation, &declarers, reader);
    for verb in situation.spec().buttons.iter().map(Term::as_str) {
        if !barred.iter().any(|barred| barred.as_str() == verb) {
            buttons.push(Button::main(verb, Press::Declare { turn, action: verb.into() }));
        }
    }

    if declarers.iter().any(|&id| Routine::from_habit(situation, id).is_some()) {
        let press = Press::Write { writing: Writing::Again(turn), words: Typed::default() };
        let after_the_first = buttons.len().min(1);
        buttons.insert(after_the_first, Button::main(PostText::SameAgainButton.plain(), press));
    }
    if situation.spec().actions_a_turn > 1
        || situation.spec().has_further_actions
        || any_has_an_ability_to_declare(situation, &declarers)
    {
        let any_action = Press::Declare { turn, action: Typed::default() };
        buttons.push(Button::other(PostText::OtherActionButton.plain(), any_action));
    }
    if situation.spec().actions_a_turn > 1 {
        buttons.push(Button::other(PostText::StartOverButton.plain(), Press::StartOver(turn)));
    }
    buttons
}

fn declarer_of(debt: &Debt) -> Option<ActorId> {
    match debt.owed {
        Owed::Declaration(id) => Some(id),
        _ => None,
    }
}

/// Where one character is awaited, they are not offered what they cannot do, unless leaving it out
/// would tell a secret.
fn barred_verbs(situation: &Situation, declarers: &[ActorId], reader: Audience) -> Vec<Verb> {
    let &[declarer] = declarers else { return Vec::new() };
    if reader != Audience::Gm && situation.has_secret_numbers(declarer) {
        return Vec::new();
    }
    let actions = legal_actions(situation, declarer, false).unwrap_or_default();
    actions
        .into_iter()
        .filter(|action| action.why_barred.is_some())
        .map(|action| action.verb)
        .collect()
}

/// For the held actions whose triggers only the GM can see come true.
fn fire_buttons(situation: &Situation, reader: Audience) -> Vec<Button> {
    let mut buttons = Vec::new();
    for Held { actor, action } in &situation.held {
        let is_known = reader == Audience::Gm || !situation.cast[*actor].lurks;
        if is_known && matches!(action.trigger, Some(Trigger::Words(_))) {
            let label = PostText::FireButton(situation.name_of(*actor).clone()).plain();
            buttons.push(Button::other(
                label,
                Press::Fire { turn: situation.turn_ticket(), holder: *actor },
            ));
        }
    }
    buttons.truncate(MOST_NAMED_HELD_ACTIONS);
    buttons
}

/// The buttons for the rolls, defences and rulings that are owed.
pub fn debt_buttons(debts: &[Debt]) -> Vec<Button> {
    let mut buttons = roll_buttons(debts);
    if let Some(span) = TicketSpan::over(debts.iter().filter(|debt| debt.owed.is_an_answer())) {
        buttons.push(Button::main(PostText::DefendButton.plain(), Press::Defend(span)));
        buttons.push(Button::other(PostText::WaiveButton.plain(), Press::Waive(span)));
    }
    if let Some(span) = TicketSpan::over(debts.iter().filter(|debt| is_an_npcs_roll(debt))) {
        buttons.push(Button::main(PostText::RollForNpcsButton.plain(), Press::RollNpcs(span)));
    }
    buttons.extend(ruling_buttons(debts));
    buttons
}

pub fn is_an_npcs_roll(debt: &Debt) -> bool {
    debt.owed.is_a_roll() && debt.by == Seat::Gm
}

/// If a few characters each owe one called roll, each has a button. Otherwise one does for all.
fn roll_buttons(debts: &[Debt]) -> Vec<Button> {
    let rolls: Vec<&Debt> = debts.iter().filter(|debt| debt.is_a_players_roll()).collect();
    let Some(span) = TicketSpan::over(rolls.iter().copied()) else { return Vec::new() };

    let is_their_one_call = |roll: &&Debt| {
        let rolls_they_owe = rolls.iter().filter(|other| other.name == roll.name).count();
        roll.owed == Owed::CalledRoll && rolls_they_owe == 1
    };
    if rolls.len() > MOST_NAMED_ROLLS || !rolls.iter().all(is_their_one_call) {
        return vec![Button::main(PostText::RollButton(None).plain(), Press::Roll(span))];
    }

    let mut buttons = Vec::new();
    for roll in rolls {
        let label = PostText::RollButton(Some(roll.name.clone())).plain();
        buttons.push(Button::main(label, Press::Roll(TicketSpan::one(roll.ticket))));
    }
    buttons
}

fn ruling_buttons(debts: &[Debt]) -> Vec<Button> {
    let rulings: Vec<&Debt> = debts.iter().filter(|debt| debt.owed.is_a_ruling()).collect();

    let mut buttons = Vec::new();
    for ruling in rulings.iter().take(MOST_NAMED_RULINGS) {
        let matter = Value::from(matter_of(ruling));
        let permit = PostText::PermitButton(matter.clone()).plain();
        let refuse = PostText::RefuseButton(matter).plain();
        buttons.push(Button::main(permit, Press::Permit(TicketSpan::one(ruling.ticket))));
        buttons.push(Button::other(refuse, Press::Refuse(ruling.ticket)));
    }
    if rulings.len() > 1
        && let Some(span) = TicketSpan::over(rulings.into_iter())
    {
        buttons.push(Button::main(PostText::PermitAllButton.plain(), Press::Permit(span)));
    }
    buttons
}

pub fn write_button() -> Button {
    Button::other(
        PostText::WriteButton.plain(),
        Press::Write { writing: Writing::Turn, words: Typed::default() },
    )
}

/// Offers to turn a failed Opposed Action into a conflict. Only the latest failure in a post gets
/// buttons, so that their labels are not ambiguous.
pub fn offer_conflict(post: &mut Post, quarrel: Ticket, modes: &[ModeId]) {
    post.buttons.retain(|button| !matches!(button.press, Press::Quarrel { .. }));
    for &mode in modes {
        post.buttons.push(Button::other(
            mode.to_string(),
            Press::Quarrel { opposed_action: quarrel, mode },
        ));
    }
}

/// Cuts buttons down to one row. What does not fit is left to **More**, which offers whatever is
/// owed when it is pressed. **Write**, and the buttons that show more of the post itself, always
/// stay.
pub fn fold_buttons(buttons: &mut Vec<Button>) {
    let of_the_post: Vec<Button> = buttons
        .extract_if(.., |button| {
            matches!(button.press, Press::Details { .. } | Press::Reveal { .. })
        })
        .collect();
    // Details end with the status.
    if of_the_post.iter().any(|button| matches!(button.press, Press::Details { .. })) {
        buttons.retain(|button| button.press != Press::Status);
    }
    if buttons.len() + of_the_post.len() <= MOST_IN_VIEW {
        buttons.extend(of_the_post);
        return;
    }

    let mut ending = Vec::new();
    let is_write =
        |button: &Button| matches!(button.press, Press::Write { writing: Writing::Turn, .. });
    if let Some(place) = buttons.iter().position(is_write) {
        ending.push(buttons.remove(place));
    }
    ending.push(Button::other(PostText::MoreButton.plain(), Press::More));
    ending.extend(of_the_post);

    buttons.truncate(MOST_IN_VIEW.saturating_sub(ending.len()));
    buttons.extend(ending);
}
