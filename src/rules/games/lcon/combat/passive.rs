//! What Constant and Instant abilities add to their owner's rolls and blows.

use crate::rules::game::prelude::*;
use crate::rules::games::lcon::SPEC;
use crate::rules::games::lcon::ability::{follows_a_blow, passives, standing};
use crate::rules::games::lcon::statistic::Trait;

/// A roll that they may join.
pub struct Joined {
    pub stat: Term,
    /// Whom it attacks, if it is an attack.
    pub target: Option<ActorId>,
    pub kind: Rolls,
    pub x: Option<u8>,
    /// Nothing is spent on a roll that its roller did not choose.
    pub may_spend: bool,
}

/// A penalty that is neither timed nor paid for is its owner's burden.
fn is_for_the_target(reading: &Reading, clause: &Clause) -> bool {
    let is_meant = match clause.deed {
        Deed::Deal(..) | Deed::Give(..) => true,
        Deed::Extra(_) => false,
        _ => clause.rounds.is_some() || !reading.costs.is_empty() || clause.whom.is_some(),
    };
    clause.is_hostile() && is_meant
}

fn for_its_owner(reading: &Reading) -> impl Iterator<Item = &Deed> {
    reading.clauses.iter().filter(|it| !is_for_the_target(reading, it)).map(|it| &it.deed)
}

/// What a deed adds to its owner's roll of `rolled`.
fn modifier(name: &Term, deed: &Deed, rolled: &Term, roll: Rolls, x: i32) -> Option<Modifier> {
    let fits = |scope: &Coverage| match scope {
        Coverage::Statistic(stat) => stat == rolled,
        Coverage::Rolls(rolls) => rolls.covers(roll),
        _ => true,
    };
    match deed {
        Deed::Shift(by, stat) if stat == rolled => {
            Some(Modifier::statistic(name.clone(), by.at(x)))
        }
        Deed::Mods(mods, scope) if fits(scope) => Some(Modifier::mods(name.clone(), *mods)),
        _ => None,
    }
}

/// Each joins if its conditions hold and it has something to add. Returns the names of those that do.
pub fn join(now: &Situation, id: ActorId, at: &Joined, plan: &mut Plan) -> Vec<Term> {
    let mut joined = Vec::new();
    for (name, reading) in
        passives(&now.cast[id].sheet).filter(|(_, it)| at.x.is_some() || !it.has_x())
    {
        let it = Invocation { now, user: id, name, reading, x: 1, is_the_gms: false }.with_x(at.x);
        if !it.unmet(at.target).is_empty()
            || !it.can_pay(&plan.sure)
            || !(at.may_spend || reading.costs.is_empty())
        {
            continue;
        }
        let before = plan.clone();
        for clause in &reading.clauses {
            match (&clause.deed, at.target, plan.bestows.first()) {
                (Deed::Unread(_), Some(_), _) if follows_a_blow(reading, clause) => {
                    plan.bestows.push(it.left_to_the_gm(clause))
                }
                _ if is_for_the_target(reading, clause) => {
                    plan.bestows.extend(at.target.and(it.change(clause)))
                }
                // Apart from the weapon's own, because it needs the win.
                (Deed::Extra(amount), Some(_), Some(Change::Damage(blow))) => {
                    plan.bestows
                        .push(Change::Damage(Damage { amount: amount.at(it.x), ..blow.clone() }));
                }
                (deed, ..) => plan.modifiers.extend(modifier(name, deed, &at.stat, at.kind, it.x)),
            }
        }
        if *plan != before {
            plan.sure.extend(it.payment());
            joined.push(name.clone());
        }
    }
    joined
}

/// Dash or Armour, with what those that cost nothing add to it.
pub fn with_passives(now: &Situation, id: ActorId, which: Trait) -> i32 {
    let holding = standing(&now.cast[id].sheet, &now.whole_condition(id));
    let shifts = holding.into_iter().flat_map(|(_, it)| for_its_owner(it)).map(|deed| match deed {
        Deed::Shift(by, stat) if stat.is(which) => by.at(1),
        _ => 0,
    });
    (SPEC.current(&now.cast[id], which) + shifts.sum::<i32>()).max(0)
}

/// What those that cost nothing add to a roll outside the turns.
pub fn standing_modifiers(sheet: &Sheet, condition: &Condition, stat: &Term) -> Vec<Modifier> {
    let added = |(name, reading)| {
        for_its_owner(reading).filter_map(move |it| modifier(name, it, stat, Rolls::Actions, 1))
    };
    standing(sheet, condition).into_iter().flat_map(added).collect()
}
