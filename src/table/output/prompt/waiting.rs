//! The sentence that says whom play is waiting on, and for what.

use std::collections::BTreeSet;

use super::known_to;
use crate::report::markdown;
use crate::report::messages::post::PostText;
use crate::rules::game::Situation;
use crate::rules::model::fact::Audience;
use crate::rules::model::state::{Debt, Owed, Seat};
use crate::rules::play::turn::declarations::rest_of_turn;
use crate::rules::play::turn::order::about_to_lapse;
use crate::table::open::OpenTable;
use crate::text::Name;

/// The sentence for all of a table's debts, as the caller may read it.
pub fn what_is_awaited(table: &OpenTable) -> String {
    waiting_on(&table.debts(), table.situation().ok().as_ref(), table.audience())
}

/// `Waiting on Elf to declare; Troll to defend.`
pub fn waiting_on(debts: &[Debt], situation: Option<&Situation>, reader: Audience) -> String {
    if debts.is_empty() && situation.is_some_and(|situation| situation.is_underway()) {
        return markdown(PostText::AnyoneCanAct);
    }
    if debts.is_empty() {
        return markdown(PostText::WaitingToBegin);
    }
    let debts = known_to(reader, debts, situation);
    if debts.is_empty() {
        return markdown(PostText::WaitingOnTheGm);
    }

    let clauses = [
        to_declare(&debts, situation),
        names_if_any(&debts, |owed| matches!(owed, Owed::Roll(_) | Owed::CalledRoll))
            .map(PostText::ToRoll),
        to_defend(&debts, situation),
        to_post(&debts),
        names_if_any(&debts, |owed| owed == Owed::Opposition).map(PostText::ToOppose),
        to_rule(&debts),
        to_end_the_turn(&debts, situation),
    ];
    markdown(PostText::WaitingOn(clauses.into_iter().flatten().collect()))
}

fn to_declare(debts: &[Debt], situation: Option<&Situation>) -> Option<PostText> {
    let situation = situation?;
    let mut declarers = Vec::new();
    for debt in debts {
        if let Owed::Declaration(id) = debt.owed {
            let left = rest_of_turn(situation, id);
            declarers.push(PostText::Declarer { name: debt.name.clone(), left });
        }
    }
    if declarers.is_empty() { None } else { Some(PostText::ToDeclare(declarers)) }
}

fn to_defend(debts: &[Debt], situation: Option<&Situation>) -> Option<PostText> {
    let names = names_if_any(debts, |owed| matches!(owed, Owed::Defence { .. }))?;
    let attackers = match situation {
        // In a brief channel the attacks may be in messages far above.
        Some(situation) if situation.settings.is_brief() => attackers_in(debts, situation),
        _ => Vec::new(),
    };
    Some(PostText::ToDefend { names, attackers })
}

fn attackers_in(debts: &[Debt], situation: &Situation) -> Vec<Name> {
    let mut attackers = BTreeSet::new();
    for debt in debts {
        if let Owed::Defence { attacker, .. } = debt.owed {
            attackers.insert(attacker);
        }
    }
    attackers.into_iter().map(|id| situation.cast[id].name().clone()).collect()
}

fn to_post(debts: &[Debt]) -> Option<PostText> {
    if debts.iter().any(|debt| debt.owed == Owed::Post && debt.by == Seat::Gm) {
        return Some(PostText::GmToPost);
    }
    names_if_any(debts, |owed| owed == Owed::Post).map(PostText::ToPost)
}

fn to_rule(debts: &[Debt]) -> Option<PostText> {
    let mut matters: Vec<PostText> = debts.iter().filter_map(matter_of).collect();
    matters.dedup();
    if matters.is_empty() { None } else { Some(PostText::GmToRule(matters)) }
}

/// What a ruling is owed on: `Elf's sheet`. `None` for any other debt.
pub fn matter_of(debt: &Debt) -> Option<PostText> {
    let Owed::Ruling(matter) = debt.owed else { return None };
    Some(PostText::Matter { name: debt.name.clone(), matter: matter.to_string() })
}

/// It names those whose held actions would lapse if the turn ended.
fn to_end_the_turn(debts: &[Debt], situation: Option<&Situation>) -> Option<PostText> {
    if !debts.iter().any(|debt| debt.owed == Owed::EndOfTurn) {
        return None;
    }
    let holders = match situation {
        Some(situation) => situation.cast.names(&about_to_lapse(situation)),
        None => Vec::new(),
    };
    Some(PostText::GmToEndTheTurn(holders.into_iter().cloned().collect()))
}

/// Whom the wanted debts concern, each once.
pub fn names(debts: &[Debt], is_wanted: fn(Owed) -> bool) -> Vec<&Name> {
    let mut names = Vec::new();
    for debt in debts {
        if is_wanted(debt.owed) && !names.contains(&&debt.name) {
            names.push(&debt.name);
        }
    }
    names
}

fn names_if_any(debts: &[Debt], is_wanted: fn(Owed) -> bool) -> Option<Vec<Name>> {
    let names = names(debts, is_wanted);
    if names.is_empty() { None } else { Some(names.into_iter().cloned().collect()) }
}
