//! An order of individual turns, by the game's own roll.

use std::cmp::Reverse;

use super::context::{Context, Purpose};
use crate::rules::model::{Conflict, Notice, Opening, Phrase, Refusal, Slot, StatSpec, Term};

/// The team that started it goes first. Otherwise it goes by the total, then by the statistic,
/// and then by who joined first.
pub fn roll_initiative(
    conflict: &Conflict,
    opening: &Opening,
    usual: Term,
    cx: &mut Context<'_>,
) -> Result<Vec<Slot>, Refusal> {
    let first = opening.first.as_ref().map(|typed| conflict.cast.find_team(typed)).transpose()?;
    let rolled = conflict.rules.system.stats().iter().filter(|spec| spec.rolled);
    let stat = opening
        .stat
        .as_ref()
        .map(|typed| StatSpec::find(rolled, typed))
        .transpose()?
        .unwrap_or(&usual);
    let mut scores = Vec::new();
    for (id, actor) in conflict.cast.present() {
        let roll = conflict.throw(
            id,
            Purpose::Order,
            conflict.rules.system.statistic(&actor.sheet, &conflict.whole_condition(id), stat),
            cx,
        );
        let notice = Notice::RollsForOrder(
            roll.number,
            actor.name().clone(),
            Phrase::TurnOrder.into(),
            roll.throw.clone().into(),
        );
        cx.say_roll(&actor.sheet, notice, Some(&roll), None);
        scores.push((
            Reverse((Some(actor.team) == first, roll.throw.total, roll.throw.statistic)),
            id,
        ));
    }
    scores.sort_unstable();
    Ok(scores.into_iter().map(|(_, id)| Slot::Actor(id)).collect())
}
