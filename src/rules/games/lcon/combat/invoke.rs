//! Using abilities: whether their conditions hold, what they cost, and what they add to a plan.

use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::{Ability, Clause, Timed};
use crate::rules::games::lcon::clash::Outcome;
use crate::rules::games::lcon::gear::DamageType;
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::statistic::{Pool, Trait};
use crate::rules::games::lcon::{SPEC, affliction, pools};

pub fn damage(amount: i32, kind: DamageType) -> Change {
    Change::Damage(Damage { amount, kind: kind.term(), ..Damage::default() })
}

impl Ability {
    /// Nobody spends their last Stamina, which would stop the action that it pays for.
    fn can_pay(&self, now: &Situation, id: ActorId, x: i32, plan: &Plan) -> bool {
        Pool::VARIANTS.iter().all(|&pool| {
            let costs = self.costs.iter().filter(|(_, which)| *which == pool);
            let total =
                costs.map(|it| it.0.at(x)).sum::<i32>() - Change::moved(&plan.sure, &pool.term());
            total == 0
                || total + i32::from(pool == Pool::Stamina) <= now.cast[id].condition.track(pool)
        })
    }

    pub fn most_x(&self, now: &Situation, id: ActorId) -> u8 {
        (1..=99)
            .take_while(|&x| self.can_pay(now, id, x.into(), &Plan::default()))
            .last()
            .unwrap_or(0)
    }

    /// Why it cannot be used with this x, on top of what `plan` spends.
    pub fn bar(&self, now: &Situation, id: ActorId, x: i32, plan: &Plan) -> Option<Remark> {
        if let Some(boon) = self.boons.iter().find(|boon| !boon.holds(now, id)) {
            return Some(Said::NeedsBoon(boon.term()).into());
        }
        (!self.can_pay(now, id, x, plan))
            .then(|| Said::CannotPay(self.price(x), pools::score(&now.cast[id])).into())
    }

    pub fn price(&self, x: i32) -> Value {
        Value::all(
            self.costs.iter().map(|(amount, pool)| Said::Amount(amount.at(x).into(), pool.term())),
        )
    }

    pub fn pay(&self, x: i32, plan: &mut Plan) {
        plan.sure.extend(
            self.costs.iter().map(|(amount, pool)| Change::Move(pool.term(), -amount.at(x))),
        );
    }

    /// Of a passive ability. A penalty that is neither timed nor paid for is its owner's burden.
    fn is_for_the_target(&self, (clause, rounds): &Timed) -> bool {
        matches!(clause, Clause::Deal(..) | Clause::Afflict(_))
            || (clause.is_hostile() && (rounds.is_some() || !self.costs.is_empty()))
    }

    fn for_its_owner(&self) -> Vec<Clause> {
        let own = self.clauses.iter().filter(|entry| !self.is_for_the_target(entry));
        own.map(|(clause, _)| clause.clone()).collect()
    }

    /// What a clause adds to its owner's roll of `rolled`.
    fn modifier(&self, clause: &Clause, rolled: &Term, x: i32) -> Option<Modifier> {
        match clause {
            Clause::Shift(by, stat) if stat == rolled => {
                Some(Modifier::statistic(self.name.clone(), by.at(x)))
            }
            Clause::Edge(by, stat) if stat.is_none_or(|stat| rolled.is(stat)) => {
                Some(Modifier::mods(self.name.clone(), Mods::advantage(*by)))
            }
            _ => None,
        }
    }

    /// What a clause does to `whom`.
    fn changes(
        &self,
        (clause, rounds): &Timed,
        now: &Situation,
        on: ActorId,
        x: i32,
    ) -> Vec<Change> {
        let condition = &now.cast[on].condition;
        let timed = rounds.map(|rounds| now.after(rounds.at(x).unsigned_abs()));
        let until = timed.unwrap_or(now.after(1));
        let gain = |what| vec![Change::Gain(Effect { what, source: self.name.clone(), until })];
        match clause {
            Clause::Deal(amount, kind) => vec![damage(amount.at(x), *kind)],
            Clause::Heal(amount, pool) => vec![Change::Move(pool.term(), amount.at(x))],
            Clause::Afflict(it) | Clause::Suffer(it) => {
                let usual = it.effect(now);
                affliction::giving(Effect { until: timed.unwrap_or(usual.until), ..usual })
            }
            Clause::Cure(it) if it.is_lasting() => {
                let held = pools::implied(condition)
                    .into_iter()
                    .find(|held| held.effect.name() == Some(*it));
                held.map(|held| held.lifted_by).unwrap_or_default()
            }
            Clause::Cure(it) => condition.lose(*it),
            Clause::Boon(boon) => boon.give(condition, until),
            Clause::Shift(by, stat) => gain(What::Stat(stat.clone(), by.at(x))),
            Clause::Edge(by, Some(stat)) => gain(What::ModsWith(Mods::advantage(*by), stat.term())),
            Clause::Edge(by, None) => gain(What::Mods(Mods::advantage(*by), Rolls::All)),
            Clause::Extra(_) | Clause::Block(_) | Clause::ForTheGm(_) => Vec::new(),
        }
    }

    /// In a clash, what harms goes to the target and what helps goes to the user.
    pub fn apply(&self, now: &Situation, id: ActorId, target: ActorId, x: i32, plan: &mut Plan) {
        let mut own = Vec::new();
        for entry in &self.clauses {
            match &entry.0 {
                Clause::Extra(amount) => add_damage(plan, amount.at(x)),
                clause
                    if matches!(clause, Clause::Suffer(_))
                        || (self.is_hostile() && !clause.is_hostile()) =>
                {
                    own.extend(self.changes(entry, now, id, x))
                }
                _ => plan.bestows.extend(self.changes(entry, now, target, x)),
            }
        }
        if !own.is_empty() {
            let (outcome, told) = (Outcome::Won.term(), Value::default());
            plan.branches.push(Branch { outcome, changes: own, told });
        }
    }
}

/// With no damage to add to, it adds to a basic attack's.
fn add_damage(plan: &mut Plan, extra: i32) {
    match plan
        .bestows
        .iter_mut()
        .find_map(|change| if let Change::Damage(damage) = change { Some(damage) } else { None })
    {
        Some(damage) => damage.amount += extra,
        None => plan.bestows.push(damage(1 + extra, DamageType::Basic)),
    }
}

/// A roll that Constant and Instant abilities may join.
pub struct Occasion {
    pub stat: Term,
    /// Whom it attacks, if it is an attack.
    pub target: Option<ActorId>,
    pub x: Option<u8>,
    /// Nothing is spent on a roll that its roller did not choose.
    pub may_spend: bool,
}

fn passives(now: &Situation, id: ActorId) -> impl Iterator<Item = Ability> {
    let actor = &now.cast[id];
    Ability::all(&actor.sheet).filter(|it| it.is_passive() && it.is_noted(&actor.condition))
}

/// Each joins if its conditions hold and it has something to add. Returns the names of those that do.
pub fn join_passives(now: &Situation, id: ActorId, at: &Occasion, plan: &mut Plan) -> Vec<Term> {
    let (x, mut joined) = (at.x.map_or(1, i32::from), Vec::new());
    for ability in passives(now, id).filter(|it| at.x.is_some() || !it.has_x()) {
        if ability.bar(now, id, x, plan).is_some() || !(at.may_spend || ability.costs.is_empty()) {
            continue;
        }
        let before = plan.clone();
        for entry in &ability.clauses {
            match (&entry.0, at.target) {
                (_, target) if ability.is_for_the_target(entry) => plan.bestows.extend(
                    target.into_iter().flat_map(|target| ability.changes(entry, now, target, x)),
                ),
                // Apart from the weapon's own, because it needs the win.
                (Clause::Extra(amount), Some(_)) => match plan.bestows.first() {
                    Some(Change::Damage(blow)) => plan
                        .bestows
                        .push(Change::Damage(Damage { amount: amount.at(x), ..blow.clone() })),
                    _ => add_damage(plan, amount.at(x)),
                },

                (clause, _) => plan.modifiers.extend(ability.modifier(clause, &at.stat, x)),
            }
        }
        if *plan != before {
            ability.pay(x, plan);
            joined.push(ability.name);
        }
    }
    joined
}

/// Dash or Armour, with what the passive abilities that cost nothing add to it.
pub fn with_passives(now: &Situation, id: ActorId, which: Trait) -> i32 {
    let holding = passives(now, id)
        .filter(|it| it.costs.is_empty() && it.bar(now, id, 1, &Plan::default()).is_none());
    let shifts = holding.flat_map(|it| it.for_its_owner()).map(|clause| match clause {
        Clause::Shift(by, stat) if stat.is(which) => by.at(1),
        _ => 0,
    });
    (SPEC.current(&now.cast[id], which) + shifts.sum::<i32>()).max(0)
}

/// What the passive abilities that cost nothing add to a roll outside the turns.
pub fn standing_modifiers(sheet: &Sheet, condition: &Condition, name: &Term) -> Vec<Modifier> {
    let holds = |it: &Ability| {
        it.is_passive()
            && it.costs.is_empty()
            && it.is_noted(condition)
            && it.boons.iter().all(|&boon| condition.has(boon))
    };
    let added = |it: Ability| {
        Vec::from_iter(it.for_its_owner().iter().filter_map(|clause| it.modifier(clause, name, 1)))
    };
    Ability::all(sheet).filter(holds).flat_map(added).collect()
}
