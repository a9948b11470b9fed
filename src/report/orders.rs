//! A character's standing orders in words.

use super::writer::markdown;
use crate::ids::Identity;
use crate::rules::model::character::{Cast, OrderKind, Orders, StandingOrder};
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::ModeId;
use crate::text::{Typed, listed};

/// A line for each order that holds in this kind of conflict.
pub fn orders(orders: &Orders, mode: ModeId, cast: &Cast) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(is_on) = orders.autoroll {
        lines.push(format!("**Autoroll**: {}", if is_on { "on" } else { "off" }));
    }
    for order in &orders.orders {
        if order.kind == mode {
            lines.push(order_line(order, cast));
        }
    }
    lines
}

/// `**Defence** if Health ≤ 3: Dodge · at once`
fn order_line(order: &StandingOrder, cast: &Cast) -> String {
    let kind = match order.duty {
        OrderKind::Defence | OrderKind::DefenceAtTheDeadline => "Defence",
        OrderKind::Choice => "Choice",
        OrderKind::Fallback => "Fallback",
    };
    let instructions = instructions(order, cast).join(" · ");
    let requirements = listed(order.requirements.iter().map(requirement_in_words));
    if requirements.is_empty() {
        format!("**{kind}**: {instructions}")
    } else {
        format!("**{kind}** if {requirements}: {instructions}")
    }
}

/// What is to be done, to whom, how and when.
fn instructions(order: &StandingOrder, cast: &Cast) -> Vec<String> {
    let input = &order.input;
    let mut parts = vec![match &input.action {
        Some(action) => action.to_string(),
        None => "the best ordinary one".to_owned(),
    }];

    let targets = names_in_the_cast(&input.targets, cast);
    if !targets.is_empty() {
        parts.push(format!("on {}", targets.join(", ")));
    }
    if let Some(pick) = input.pick {
        parts.push(format!("target `{}`", pick.word()));
    }
    if let Some(aim) = &input.aim {
        parts.push(aim.to_string());
    }

    let means: Vec<String> = order.with_choices().iter().map(Typed::to_string).collect();
    if !means.is_empty() {
        parts.push(format!("with {}", means.join(", then ")));
    }
    if let Some(amount) = input.spend {
        parts.push(format!("spending {amount}"));
    }
    if let Some(most @ 1..) = input.absorb {
        parts.push(format!("absorbing up to {most}"));
    }

    let when = match order.duty {
        OrderKind::Defence => "at once",
        OrderKind::Choice => "whenever it is offered",
        OrderKind::DefenceAtTheDeadline | OrderKind::Fallback => "at the deadline",
    };
    parts.push(when.to_owned());
    if let Some(description) = &input.description {
        parts.push(format!("“{}”", description.text));
    }
    parts
}

fn names_in_the_cast(characters: &[Identity], cast: &Cast) -> Vec<String> {
    let actors = characters.iter().filter_map(|&character| cast.id_of(character));
    actors.map(|id| markdown(cast[id].name())).collect()
}

fn requirement_in_words(requirement: &Requirement) -> String {
    match requirement {
        Requirement::AtMost(track, bound) => format!("{track} ≤ {bound}"),
        Requirement::AtLeast(track, bound) => format!("{track} ≥ {bound}"),
        other => markdown(other.told()),
    }
}
