//! What Constant and Instant abilities add to their owner's rolls and attacks.
//!
//! In a turn, such an ability *joins* a roll as the roll is planned, and is paid for then. Outside
//! the turns, and for Dash and Armour, only the abilities that cost nothing count.

use crate::rules::game::prelude::*;
use crate::rules::games::lcon::SPEC;
use crate::rules::games::lcon::ability::{follows_a_blow, free_passives_in_force, passives};
use crate::rules::games::lcon::statistic::FixedStat;

/// A roll that passive abilities may join.
pub struct RollToJoin {
    pub statistic: Term,
    pub kind: AffectedRolls,
    /// Whom it attacks, if it is an attack.
    pub target: Option<ActorId>,
    /// What the player chose to spend. An ability with an x joins only if they chose.
    pub x: Option<u8>,
    /// Nothing is spent on a roll that its roller did not choose.
    pub may_spend: bool,
}

/// Each ability joins if its conditions hold, it can be paid for, and it has something to add.
/// Returns the names of those that join.
pub fn join(situation: &Situation, id: ActorId, roll: &RollToJoin, plan: &mut Plan) -> Vec<Term> {
    let mut joined = Vec::new();
    for (name, reading) in passives(&situation.cast[id].sheet) {
        let ability = Invocation { situation, user: id, name, reading, x: 1, is_the_gms: false };
        let ability = ability.with_x(roll.x);
        if !can_join(ability, roll, plan) {
            continue;
        }

        let plan_before = plan.clone();
        for clause in &reading.clauses {
            add_clause(ability, clause, roll, plan);
        }
        if *plan != plan_before {
            plan.before_the_roll.extend(ability.payment());
            joined.push(name.clone());
        }
    }
    joined
}

fn can_join(ability: Invocation, roll: &RollToJoin, plan: &Plan) -> bool {
    let lacks_its_x = ability.reading.has_x() && roll.x.is_none();
    let may_be_paid_for = roll.may_spend || ability.reading.is_free();
    !lacks_its_x
        && may_be_paid_for
        && ability.unmet(roll.target).is_empty()
        && ability.can_pay(&plan.before_the_roll)
}

fn add_clause(ability: Invocation, clause: &Clause, roll: &RollToJoin, plan: &mut Plan) {
    let has_a_target = roll.target.is_some();
    let is_unread = matches!(clause.kind, ClauseKind::Unread(_));

    if is_unread && has_a_target && follows_a_blow(ability.reading, clause) {
        plan.for_targets.push(ability.left_to_the_gm(clause));
    } else if is_for_the_target(ability.reading, clause) {
        if has_a_target {
            plan.for_targets.extend(ability.change(clause));
        }
    } else if let ClauseKind::ExtraDamage(amount) = clause.kind {
        // It is kept apart from the weapon's own damage, because it is dealt only on a win.
        if has_a_target
            && let Some(weapon_damage) = plan.for_targets.first().and_then(Change::planned_damage)
        {
            let extra = Damage { amount: amount.at(ability.x), ..weapon_damage.clone() };
            plan.for_targets.push(ability.with_its_formula(clause, Change::Damage(extra)));
        }
    } else {
        plan.modifiers.extend(modifier(ability.name, &clause.kind, ability.x, roll));
    }
}

/// Dash or Armour, with what passive abilities add to it.
pub fn stat_with_passives(situation: &Situation, id: ActorId, stat: FixedStat) -> i32 {
    let actor = &situation.cast[id];

    let mut value = SPEC.current_stat(actor, stat);
    for (_, reading) in free_passives_in_force(&actor.sheet, &situation.whole_condition(id)) {
        for deed in deeds_for_the_owner(reading) {
            if let ClauseKind::Shift(amount, shifted) = deed
                && shifted.is(stat)
            {
                value += amount.at(1);
            }
        }
    }
    value.max(0)
}

pub fn passive_modifiers_outside_the_turns(
    sheet: &Sheet,
    condition: &Condition,
    statistic: &Term,
) -> Vec<Modifier> {
    let roll = RollToJoin {
        statistic: statistic.clone(),
        kind: AffectedRolls::Actions,
        target: None,
        x: None,
        may_spend: false,
    };

    let mut modifiers = Vec::new();
    for (name, reading) in free_passives_in_force(sheet, condition) {
        for deed in deeds_for_the_owner(reading) {
            modifiers.extend(modifier(name, deed, 1, &roll));
        }
    }
    modifiers
}

/// What one deed of an ability adds to its owner's roll, if it bears on that roll.
fn modifier(ability_name: &Term, deed: &ClauseKind, x: i32, roll: &RollToJoin) -> Option<Modifier> {
    match deed {
        ClauseKind::Shift(amount, statistic) if *statistic == roll.statistic => {
            Some(Modifier::statistic(ability_name.clone(), amount.at(x)))
        }
        ClauseKind::Mods(mods, coverage) if covers(coverage, roll) => {
            Some(Modifier::mods(ability_name.clone(), *mods))
        }
        _ => None,
    }
}

fn covers(coverage: &Coverage, roll: &RollToJoin) -> bool {
    match coverage {
        Coverage::Statistic(statistic) => *statistic == roll.statistic,
        Coverage::Rolls(rolls) => rolls.covers(roll.kind),
        _ => true,
    }
}

fn deeds_for_the_owner(reading: &AbilityReading) -> impl Iterator<Item = &ClauseKind> {
    let clauses = reading.clauses.iter().filter(|clause| !is_for_the_target(reading, clause));
    clauses.map(|clause| &clause.kind)
}

/// Whether a clause is meant for whomever the owner attacks. A penalty is, if it is timed, is paid
/// for, or says whom it is for. A bare `-1 DEXT` is its owner's burden.
fn is_for_the_target(reading: &AbilityReading, clause: &Clause) -> bool {
    if !clause.is_hostile() {
        return false;
    }
    match clause.kind {
        ClauseKind::Deal(..) | ClauseKind::Give { .. } => true,
        ClauseKind::ExtraDamage(_) => false,
        _ => clause.rounds.is_some() || !reading.is_free() || clause.whom.is_some(),
    }
}
