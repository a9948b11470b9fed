//! What is next, as words, buttons and pings, all from the list of debts.

use std::collections::BTreeSet;

use crate::clock::Now;
use crate::rules::play::cast::escalate::invites_escalation;
use crate::rules::play::turn::declare::{legal_actions, rest_of_turn};
use crate::rules::play::turn::order::about_to_lapse;
use crate::table::prelude::*;
use crate::text::{Escaped, listed};

/// Past this many, rulings or called rolls share one button. A message holds 25.
const MOST_NAMED_RULINGS: usize = 3;
const MOST_NAMED_ROLLS: usize = 5;

/// As many as a phone shows in one row.
const MOST_IN_VIEW: usize = 5;

pub fn add_to(post: &mut Post, table: &OpenTable, debts: &[Debt]) {
    add_whole(post, table, debts, Audience::Table);
    if table.settings.is_brief() {
        fold_buttons(&mut post.buttons);
    }
}

/// With only the buttons for the sender's own debts. They may well be ending their turn.
pub fn add_for_the_sender(post: &mut Post, table: &OpenTable, own: &[Debt]) {
    let offers = std::mem::take(&mut post.buttons);
    add_whole(post, table, own, table.audience());

    let passes = |it: &Button| matches!(&it.press, Press::Declare(_, verb) if verb.as_str() == Verb::PASS.as_str());
    let pass = Vec::from_iter(post.buttons.extract_if(.., |it| passes(it)));
    let second = post.buttons.len().min(1);
    post.buttons.splice(second..second, pass.into_iter().chain(offers));
    fold_buttons(&mut post.buttons);
}

/// With every button, however many they are.
pub fn add_whole(post: &mut Post, table: &OpenTable, debts: &[Debt], reader: Audience) {
    let (latest, is_brief) = (table.latest().ok(), table.settings.is_brief());
    let conflict = latest.as_ref().filter(|it| !it.is_over());
    if let Some(ended) = latest.as_ref().filter(|it| invites_escalation(it) && post.title.is_some())
    {
        post.buttons.push(Button::other("Escalate to Combat", Press::Escalate(ended.ticket)));
    }
    if conflict.is_some() || !debts.is_empty() {
        post.panels.push(next(&table.record, conflict, table.now, reader));
        let debts = &known_to(reader, debts, conflict);
        let mut groups = [
            conflict.map(|it| turn_buttons(it, debts, reader)).unwrap_or_default(),
            debt_buttons(debts),
        ];
        // Where few are in view, an answer that is owed comes first.
        groups.rotate_left(usize::from(is_brief));
        post.buttons.extend(groups.into_iter().flatten());
        let has_a_story =
            conflict.map_or(table.record.state.scene().is_ok(), |it| is_brief && it.is_underway());
        post.buttons.extend(has_a_story.then(write_button));
        post.buttons.extend(conflict.map(|_| Button::other("Status", Press::Status)));
    }
}

/// Leaves what does not fit to **More**, which offers whatever is owed when it is pressed.
fn fold_buttons(buttons: &mut Vec<Button>) {
    let is_of_the_post = |it: &Button| matches!(it.press, Press::Details(..) | Press::Reveal(..));
    let mut own = Vec::from_iter(buttons.extract_if(.., |it| is_of_the_post(it)));
    // Details end with the status.
    buttons.retain(|it| {
        it.press != Press::Status || own.iter().all(|it| !matches!(it.press, Press::Details(..)))
    });
    if buttons.len() + own.len() > MOST_IN_VIEW {
        let write =
            buttons.extract_if(.., |it| matches!(it.press, Press::Write(Writing::Turn, _))).next();
        own.splice(..0, write.into_iter().chain([Button::other("More", Press::More)]));
        buttons.truncate(MOST_IN_VIEW - own.len());
    }
    buttons.append(&mut own);
}

pub fn write_button() -> Button {
    Button::other("Write", Press::Write(Writing::Turn, Typed::default()))
}

/// Whether a debt concerns an NPC of whom the players do not know.
pub fn is_a_lurkers(debt: &Debt, conflict: &Conflict) -> bool {
    conflict.cast.seat_of(debt.who).is_some_and(|id| conflict.cast[id].lurks)
}

fn known_to(reader: Audience, debts: &[Debt], conflict: Option<&Situation>) -> Vec<Debt> {
    let mut known = debts.to_vec();
    if let Some(conflict) = conflict.filter(|_| reader != Audience::Gm) {
        known.retain(|debt| !is_a_lurkers(debt, conflict));
    }
    known
}

pub fn next(record: &Record, conflict: Option<&Situation>, now: Now, reader: Audience) -> Panel {
    // The names of several who share a turn are in the line below.
    let is_shared = |it: &Situation| it.settings.is_brief() && it.slots().len() > 1;
    let turn =
        conflict.and_then(|it| Some(it.round_name()).filter(|_| is_shared(it)).or(it.whose_turn()));
    let heading = turn.map_or("Next".to_owned(), |turn| format!("Next: {}", markdown(turn)));
    let pause =
        conflict.and_then(|it| it.paused()).map(|_| "Paused: no deadline is running.".to_owned());
    let debts = record.state.debts();
    let mut lines = vec![waiting_on(&debts, conflict, reader)];
    lines.extend(record.deadline_lines(&known_to(reader, &debts, conflict), now));
    lines.extend(pause);
    Panel::wide(heading, lines)
}

/// Only the latest failure in a post gets buttons, so that their labels are not ambiguous.
pub fn offer_conflict(post: &mut Post, quarrel: Ticket, modes: &[ModeId]) {
    post.buttons.retain(|button| !matches!(button.press, Press::Quarrel(..)));
    post.buttons.extend(
        modes.iter().map(|&kind| Button::other(kind.to_string(), Press::Quarrel(quarrel, kind))),
    );
}

/// Whom the debts concern, each once.
pub fn names(debts: &[Debt], wanted: fn(Owed) -> bool) -> Vec<&Name> {
    let mut names: Vec<&Name> = Vec::new();
    for debt in debts.iter().filter(|debt| wanted(debt.owed)) {
        if !names.contains(&&debt.name) {
            names.push(&debt.name);
        }
    }
    names
}

pub fn waiting_on(debts: &[Debt], conflict: Option<&Situation>, reader: Audience) -> String {
    if debts.is_empty() {
        return "Players join, the GM adds the others with `/conflict add`, and then the GM begins.".to_owned();
    }
    let debts = &known_to(reader, debts, conflict);
    if debts.is_empty() {
        return "Waiting on the GM.".to_owned();
    }
    let names = |wanted| Some(listed(names(debts, wanted))).filter(|names| !names.is_empty());
    let declaring = listed(debts.iter().filter_map(|debt| {
        let Owed::Declaration(id) = debt.owed else { return None };
        let left = rest_of_turn(conflict?, id).map(|left| format!(" ({} left)", markdown(left)));
        Some(format!("{}{}", debt.name, left.unwrap_or_default()))
    }));
    let mut matters: Vec<String> =
        debts.iter().filter_map(matter).map(|m| Escaped(&m).to_string()).collect();
    matters.dedup();
    let parts = [
        (!declaring.is_empty()).then(|| format!("{declaring} to declare")),
        names(|owed| matches!(owed, Owed::Roll(_) | Owed::CalledRoll))
            .map(|who| format!("{who} to roll")),
        names(|owed| matches!(owed, Owed::Defence { .. }))
            .map(|who| format!("{who} to defend{}", against(debts, conflict))),
        names(|owed| owed == Owed::Post).map(|who| {
            let is_the_gms = debts.iter().any(|it| it.owed == Owed::Post && it.by == Seat::Gm);
            format!("{} to post", if is_the_gms { "the GM" } else { &who })
        }),
        names(|owed| owed == Owed::Opposition).map(|who| format!("{who} to oppose")),
        (!matters.is_empty()).then(|| format!("the GM to rule on {}", listed(matters))),
        names(|owed| owed == Owed::EndOfTurn).map(|_| {
            match conflict.map(|it| listed(it.cast.names(&about_to_lapse(it)))) {
                Some(holders) if !holders.is_empty() => {
                    format!("the GM to fire the held action of {holders}, or else end the turn")
                }
                _ => "the GM to end the turn".to_owned(),
            }
        }),
    ];
    format!("Waiting on {}.", parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

/// In a brief channel the attacks may be in messages far above.
fn against(debts: &[Debt], conflict: Option<&Situation>) -> String {
    let attacker = |it: &Debt| {
        if let Owed::Defence { attacker, .. } = it.owed { Some(attacker) } else { None }
    };
    let attackers = Vec::from_iter(BTreeSet::from_iter(debts.iter().filter_map(attacker)));
    let names =
        conflict.filter(|it| it.settings.is_brief()).map(|it| listed(it.cast.names(&attackers)));
    names.map(|it| format!(" against {it}")).unwrap_or_default()
}

/// `Elf's sheet`, as raw text.
fn matter(debt: &Debt) -> Option<String> {
    let Owed::Ruling(matter) = debt.owed else { return None };
    Some(format!("{}'s {matter}", debt.name.as_str()))
}

/// Where one character is awaited, they are not offered what they cannot do, unless that would tell a secret.
fn barred_verbs(now: &Situation, debts: &[Debt], reader: Audience) -> Vec<Verb> {
    let declarer = |it: &Debt| if let Owed::Declaration(id) = it.owed { Some(id) } else { None };
    let legal = match Vec::from_iter(debts.iter().filter_map(declarer))[..] {
        [id] if reader == Audience::Gm || !now.is_hidden(id) => {
            legal_actions(now, id, false).unwrap_or_default()
        }
        _ => Vec::new(),
    };
    legal.into_iter().filter(|it| it.bar.is_some()).map(|it| it.verb).collect()
}

fn turn_buttons(conflict: &Situation, debts: &[Debt], reader: Audience) -> Vec<Button> {
    let (ticket, turn) = (conflict.ticket, conflict.turn_ticket());
    if conflict.is_gathering() {
        let join = Button::main("Join", Press::Join(ticket));
        return vec![join, Button::other("Begin", Press::Begin(ticket))];
    }
    let mut buttons = Vec::new();
    if debts.iter().any(|debt| matches!(debt.owed, Owed::Declaration(_))) {
        let barred = barred_verbs(conflict, debts, reader);
        let verbs = conflict.spec().buttons.iter().map(Term::as_str);
        let verbs = verbs.filter(|verb| barred.iter().all(|it| it.as_str() != *verb));
        buttons.extend(verbs.map(|verb| Button::main(verb, Press::Declare(turn, verb.into()))));
        let has_a_habit = |it: &Debt| matches!(it.owed, Owed::Declaration(id) if Routine::again(conflict, id).is_some());
        if debts.iter().any(has_a_habit) {
            let again = Press::Write(Writing::Again(turn), Typed::default());
            buttons.insert(buttons.len().min(1), Button::main("Same again", again));
        }
        if conflict.spec().actions_a_turn > 1 {
            buttons.push(Button::other("Other action", Press::Declare(turn, Typed::default())));
            buttons.push(Button::other("Start over", Press::StartOver(turn)));
        }
    }
    buttons.extend(fire_buttons(conflict, reader));
    if debts.iter().any(|debt| debt.owed == Owed::EndOfTurn) {
        buttons.push(Button::main("End turn", Press::EndTurn(turn)));
    }
    buttons
}

/// For the held actions whose triggers only the GM can see come true.
fn fire_buttons(conflict: &Situation, reader: Audience) -> Vec<Button> {
    let mut buttons = Vec::new();
    for Held { actor, action } in &conflict.held {
        let is_known = reader == Audience::Gm || !conflict.cast[*actor].lurks;
        if is_known && matches!(action.trigger, Some(Trigger::Words(_))) {
            let label = format!("Fire {}'s action", conflict.name_of(*actor).as_str());
            buttons.push(Button::other(label, Press::Fire(conflict.turn_ticket(), *actor)));
        }
    }
    buttons.truncate(MOST_NAMED_RULINGS);
    buttons
}

fn debt_buttons(debts: &[Debt]) -> Vec<Button> {
    let span = |wanted: &dyn Fn(&Debt) -> bool| {
        Span::over(debts.iter().filter(|d| wanted(d)).map(|d| d.ticket))
    };
    let mut buttons = Vec::new();
    let rolls: Vec<&Debt> = debts.iter().filter(|debt| debt.is_a_players_roll()).collect();
    let is_their_one_call = |debt: &&Debt| {
        debt.owed == Owed::CalledRoll
            && rolls.iter().filter(|other| other.name == debt.name).count() == 1
    };
    if rolls.len() <= MOST_NAMED_ROLLS && rolls.iter().all(is_their_one_call) {
        let named = rolls.iter().map(|it| (format!("Roll {}", it.name.as_str()), it.ticket));
        buttons.extend(named.map(|(label, it)| Button::main(label, Press::Roll(Span::one(it)))));
    } else if let Some(span) = span(&Debt::is_a_players_roll) {
        buttons.push(Button::main("Roll", Press::Roll(span)));
    }
    if let Some(span) = span(&|debt| debt.owed.is_an_answer()) {
        buttons.push(Button::main("Defend", Press::Defend(span)));
        buttons.push(Button::other("Waive", Press::Waive(span)));
    }
    if let Some(span) = span(&|debt| debt.owed.is_a_roll() && debt.by == Seat::Gm) {
        buttons.push(Button::main("Roll for NPCs", Press::RollNpcs(span)));
    }
    let rulings: Vec<_> =
        debts.iter().filter_map(|debt| Some((debt.ticket, matter(debt)?))).collect();
    for (ticket, matter) in rulings.iter().take(MOST_NAMED_RULINGS) {
        buttons.push(Button::main(format!("Permit {matter}"), Press::Permit(Span::one(*ticket))));
        buttons.push(Button::other(format!("Refuse {matter}"), Press::Refuse(*ticket)));
    }
    if let Some(span) = span(&|debt| debt.owed.is_a_ruling()).filter(|_| rulings.len() > 1) {
        buttons.push(Button::main("Permit all", Press::Permit(span)));
    }
    buttons
}

pub fn what_is_awaited(table: &OpenTable) -> String {
    waiting_on(&table.debts(), table.situation().ok().as_ref(), table.audience())
}
