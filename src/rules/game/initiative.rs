//! An order of individual turns, by the game's own roll.

use std::cmp::Reverse;

use super::prelude::*;

/// The team that started it goes first. Otherwise it goes by the total, then by the statistic,
/// and then by who joined first.
pub fn initiative(now: &Situation, how: &Opening, by: Term, cx: &mut Context) -> Result<TurnOrder> {
    let first = how.first.as_ref().map(|typed| now.cast.find_team(typed)).transpose()?;
    let stat =
        how.stat.as_ref().map_or(Ok(&by), |it| StatSpec::find(now.rules.spec.rolled(), it))?;
    let mut scores = Vec::new();
    for (id, Actor { sheet, team, .. }) in now.cast.present() {
        let with =
            now.rules.game.modifiers(sheet, &now.whole_condition(id), Aspect::Statistic(stat));
        let roll = now.throw(id, Purpose::Order, with, cx);
        let (why, throw) = (Phrase::TurnOrder.into(), &roll.throw);
        let told = Notice::RollsForOrder(roll.number, now.name_of(id), why, throw.clone().into());
        cx.say_roll(sheet, told.into(), Some(&roll), None);
        scores.push((Reverse((Some(*team) == first, throw.total, throw.statistic)), id));
    }
    scores.sort_unstable();
    let rounds = scores.into_iter().map(|(_, id)| Slot::Actor(id)).collect();
    Ok(TurnOrder { rounds, ..TurnOrder::default() })
}
