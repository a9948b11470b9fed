//! An order of individual turns, by the game's own roll.

use std::cmp::Reverse;

use super::{Context, Situation};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Fact, Notice, Phrase, Result};
use crate::rules::model::roll::{RollPurpose, Throw};
use crate::rules::model::spec::{StatSpec, Term};
use crate::rules::model::state::{Opening, Slot, TurnOrder};

/// What decides a character's place in the order. The fields are compared in turn, highest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct InitiativeRank {
    is_on_the_first_team: bool,
    total: i64,
    statistic: i64,
    /// Whoever joined earlier has the lower id.
    id: Reverse<ActorId>,
}

/// Rolls for everyone present. A team that the GM has put first goes before all others.
pub fn initiative(
    situation: &Situation,
    opening: &Opening,
    context: &mut Context,
) -> Result<TurnOrder> {
    let first_team = match &opening.first {
        Some(typed) => Some(situation.cast.find_team(typed)?),
        None => None,
    };
    let statistic = match &opening.stat {
        Some(typed) => Some(StatSpec::find(situation.rules.spec.rolled_stats(), typed)?),
        None => None,
    };

    let mut ranks = Vec::new();
    for (id, actor) in situation.cast.present().filter(|(_, actor)| !actor.is_an_object) {
        let throw = roll_initiative(situation, id, statistic, context);
        ranks.push(InitiativeRank {
            is_on_the_first_team: Some(actor.team) == first_team,
            total: throw.total,
            statistic: throw.statistic,
            id: Reverse(id),
        });
    }
    ranks.sort_unstable();

    let highest_first = || ranks.iter().rev();
    Ok(TurnOrder {
        rounds: highest_first().map(|rank| Slot::Actor(rank.id.0)).collect(),
        totals: highest_first().map(|rank| (rank.id.0, rank.total)).collect(),
        ..TurnOrder::default()
    })
}

/// Makes and logs one character's roll for their place in the order.
pub fn roll_initiative(
    situation: &Situation,
    id: ActorId,
    statistic: Option<&Term>,
    context: &mut Context,
) -> Throw {
    let actor = &situation.cast[id];
    let request = situation.mode.initiative_request(situation, id, statistic);
    let mut roll = situation.throw(id, RollPurpose::Order, request, context);
    roll.throw.is_hidden |= actor.true_identity.is_some();

    let notice = Notice::RollsForOrder {
        roll: roll.number,
        name: situation.name_of(id),
        why: Phrase::TurnOrder.into(),
        throw: roll.throw.clone().into(),
    };
    context.say_roll(&actor.sheet, Fact::aside(notice), Some(&roll), None);
    roll.throw
}
