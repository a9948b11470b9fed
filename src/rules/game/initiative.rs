//! An order of individual turns, by the game's own roll.

use std::cmp::Reverse;

use super::prelude::*;

/// The team that started it goes first. Otherwise it goes by the total, then by the statistic,
/// and then by who joined first.
pub fn initiative(now: &Situation, how: &Opening, cx: &mut Context) -> Result<TurnOrder> {
    let first = how.first.as_ref().map(|typed| now.cast.find_team(typed)).transpose()?;
    let stat =
        how.stat.as_ref().map(|it| StatSpec::find(now.rules.spec.rolled(), it)).transpose()?;
    let mut scores = Vec::new();
    for (id, Actor { team, .. }) in now.cast.present().filter(|(_, it)| !it.is_an_object) {
        let throw = roll_initiative(now, id, stat, cx);
        scores.push((Reverse((Some(*team) == first, throw.total, throw.statistic)), id));
    }
    scores.sort_unstable();
    let totals = scores.iter().map(|(Reverse((_, total, _)), id)| (*id, *total)).collect();
    Ok(TurnOrder {
        rounds: scores.into_iter().map(|(_, id)| Slot::Actor(id)).collect(),
        totals,
        ..TurnOrder::default()
    })
}

pub fn roll_initiative(
    now: &Situation,
    id: ActorId,
    stat: Option<&Term>,
    cx: &mut Context,
) -> Throw {
    let sheet = &now.cast[id].sheet;
    let mut roll = now.throw(id, Purpose::Order, now.mode.initiative_request(now, id, stat), cx);
    roll.throw.is_hidden |= now.cast[id].unseen.is_some();
    let told = Notice::RollsForOrder {
        roll: roll.number,
        name: now.name_of(id),
        why: Phrase::TurnOrder.into(),
        throw: roll.throw.clone().into(),
    };
    cx.say_roll(sheet, Fact::aside(told), Some(&roll), None);
    roll.throw
}
