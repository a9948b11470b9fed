//! An order of individual turns, by the game's own roll.

use std::cmp::Reverse;

use super::prelude::*;

/// The team that started it goes first. Otherwise it goes by the total, then by the statistic,
/// and then by who joined first.
pub fn roll_initiative(
    now: &Situation,
    opening: &Opening,
    usual: Term,
    cx: &mut Context,
) -> Result<Vec<Slot>> {
    let first = opening.first.as_ref().map(|typed| now.cast.find_team(typed)).transpose()?;
    let rolled = now.rules.spec.stats.iter().filter(|spec| spec.rolled);
    let stat = opening
        .stat
        .as_ref()
        .map(|typed| StatSpec::find(rolled, typed))
        .transpose()?
        .unwrap_or(&usual);
    let mut scores = Vec::new();
    for (id, actor) in now.cast.present() {
        let modifiers = now.rules.game.modifiers(
            &actor.sheet,
            &now.whole_condition(id),
            Aspect::Statistic(stat),
        );
        let roll = now.throw(id, Purpose::Order, modifiers, cx);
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
