//! What is next, as words, buttons and pings, all from the list of debts.

use super::{Button, Post, Press, Span};
use crate::ids::UserId;
use crate::rules::{Conflict, Debt, Owed, Panel, Seat};
use crate::text::{Escaped, Name, listed};

/// Rulings past this many share the "Permit all" button, and have `/gm permit`.
const MOST_RULING_BUTTONS: usize = 5;

pub fn add_to(post: &mut Post, conflict: &Conflict) {
    let heading = conflict.whose_turn().map_or("Next".to_owned(), |turn| format!("Next: {turn}"));
    post.panels.push(Panel::wide(heading, vec![waiting_on(conflict)]));
    post.buttons.extend(buttons(conflict));
}

pub fn pings(conflict: &Conflict, known: &[Debt], gms: &[UserId]) -> Vec<UserId> {
    let mut users = Vec::new();
    for debt in conflict.debts() {
        let is_new = !known.iter().any(|old| (old.ticket, old.owed) == (debt.ticket, debt.owed));
        let owing = match &debt.by {
            Seat::Player(user) => std::slice::from_ref(user),
            Seat::Gm => gms,
        };
        for user in owing {
            if is_new && !users.contains(user) {
                users.push(*user);
            }
        }
    }
    users
}

pub fn waiting_on(conflict: &Conflict) -> String {
    if conflict.is_gathering() {
        return "Players join, the GM adds the others with `/conflict add`, and then the GM begins.".to_owned();
    }
    let debts = conflict.debts();
    let names = |wanted: fn(Owed) -> bool| {
        let mut names: Vec<&Name> = Vec::new();
        for debt in debts.iter().filter(|debt| wanted(debt.owed)) {
            if !names.contains(&&debt.name) {
                names.push(&debt.name);
            }
        }
        (!names.is_empty()).then(|| listed(names))
    };
    let mut matters: Vec<String> =
        debts.iter().filter_map(matter).map(|m| Escaped(&m).to_string()).collect();
    matters.dedup();
    let parts = [
        names(|owed| matches!(owed, Owed::Declaration(_))).map(|who| format!("{who} to declare")),
        names(|owed| matches!(owed, Owed::Roll(_))).map(|who| format!("{who} to roll")),
        names(|owed| matches!(owed, Owed::Defence { .. })).map(|who| format!("{who} to defend")),
        (!matters.is_empty()).then(|| format!("the GM to rule on {}", listed(matters))),
        names(|owed| owed == Owed::EndOfTurn).map(|_| "the GM to end the turn".to_owned()),
    ];
    format!("Waiting on {}.", parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

/// `Elf's sheet`, as raw text.
fn matter(debt: &Debt) -> Option<String> {
    let Owed::Ruling(matter) = debt.owed else { return None };
    Some(format!("{}'s {matter}", debt.name.as_str()))
}

fn buttons(conflict: &Conflict) -> Vec<Button> {
    let status = Button::other("Status", Press::Status);
    if conflict.is_gathering() {
        let ticket = conflict.ticket;
        return vec![
            Button::main("Join", Press::Join(ticket)),
            Button::other("Begin", Press::Begin(ticket)),
            status,
        ];
    }
    let (debts, turn) = (conflict.debts(), conflict.turn_ticket());
    let span = |wanted: &dyn Fn(&Debt) -> bool| {
        Span::over(debts.iter().filter(|d| wanted(d)).map(|d| d.ticket))
    };
    let mut buttons = Vec::new();
    if span(&|debt| matches!(debt.owed, Owed::Declaration(_))).is_some() {
        let verbs = conflict.rules.buttons().into_iter();
        buttons.extend(
            verbs.map(|verb| {
                Button::main(verb.as_str(), Press::Declare(turn, verb.as_str().into()))
            }),
        );
    }
    if let Some(span) = span(&|debt| matches!(debt.owed, Owed::Roll(_)) && debt.by != Seat::Gm) {
        buttons.push(Button::main("Roll", Press::Roll(span)));
    }
    if let Some(span) = span(&|debt| matches!(debt.owed, Owed::Defence { .. })) {
        buttons.extend([
            Button::main("Defend", Press::Defend(span)),
            Button::other("Waive", Press::Waive(span)),
        ]);
    }
    if let Some(span) = span(&|debt| debt.owed.is_a_roll() && debt.by == Seat::Gm) {
        buttons.push(Button::main("Roll for NPCs", Press::RollNpcs(span)));
    }
    let rulings: Vec<_> =
        debts.iter().filter_map(|debt| Some((debt.ticket, matter(debt)?))).collect();
    for (ticket, matter) in rulings.iter().take(MOST_RULING_BUTTONS) {
        buttons.push(Button::main(format!("Permit {matter}"), Press::Permit(Span::one(*ticket))));
        buttons.push(Button::other(format!("Refuse {matter}"), Press::Refuse(*ticket)));
    }
    if let Some(span) = span(&|debt| debt.owed.is_a_ruling()).filter(|_| rulings.len() > 1) {
        buttons.push(Button::main("Permit all", Press::Permit(span)));
    }
    if span(&|debt| debt.owed == Owed::EndOfTurn).is_some() {
        buttons.push(Button::main("End turn", Press::EndTurn(turn)));
    }
    buttons.push(status);
    buttons
}
