//! Standing orders in words.

use super::value::led;
use crate::rules::model::{
    ActionInput, Cast, Duty, ModeId, Orders, Phrase, Requirement, StandingOrder, Value,
};
use crate::text::{Typed, listed};

/// A line for each that holds in this kind of conflict.
pub fn orders(orders: &Orders, mode: ModeId, cast: &Cast) -> Vec<String> {
    let autoroll =
        orders.autoroll.map(|on| format!("**Autoroll**: {}", if on { "on" } else { "off" }));
    let standing = orders.orders.iter().filter(|order| order.kind == mode);
    autoroll.into_iter().chain(standing.map(|it| order(it, cast))).collect()
}

fn order(order: &StandingOrder, cast: &Cast) -> String {
    let ActionInput { action, targets, aim, description, absorb, spend, pick, .. } = &order.input;
    let targets =
        Value::all(targets.iter().filter_map(|&who| Some(cast[cast.seat_of(who)?].name())));
    let means = Vec::from_iter(order.means().iter().map(Typed::to_string));
    let parts = [
        Some(action.as_ref().map_or("the best ordinary one".to_owned(), Typed::to_string)),
        (!targets.is_nothing()).then(|| led("on ", &Phrase::Commas(targets).into())),
        pick.map(|it| format!("target `{}`", it.word())),
        aim.as_ref().map(Typed::to_string),
        (!means.is_empty()).then(|| format!("with {}", means.join(", then "))),
        spend.map(|x| format!("spending {x}")),
        absorb.filter(|most| *most > 0).map(|most| format!("absorbing up to {most}")),
        Some(if order.duty == Duty::Defence { "at once" } else { "at the deadline" }.to_owned()),
        description.clone().map(|words| format!("“{}”", words.text)),
    ];
    let requirements = listed(order.requirements.iter().map(|requirement| match requirement {
        Requirement::AtMost(track, bound) => format!("{track} ≤ {bound}"),
        Requirement::AtLeast(track, bound) => format!("{track} ≥ {bound}"),
        other => super::markdown(other.told()),
    }));
    let what = if order.is_a_defence() { "Defence" } else { "Fallback" };
    let word = if requirements.is_empty() { "" } else { " if " };
    format!(
        "**{what}**{word}{requirements}: {}",
        Vec::from_iter(parts.into_iter().flatten()).join(" · ")
    )
}
