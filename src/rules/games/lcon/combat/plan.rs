//! An action's plan: what it will do, worked out against the gear, the abilities and the map.
//!
//! A delayed action is planned once with no target or heading, to check the rest, and again when
//! it is set off.

use super::actions::LconAction;
use super::passive::{self, RollToJoin};
use super::{attack, rolls};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::LconSpeed;
use crate::rules::games::lcon::boon::Boon;
use crate::rules::games::lcon::gear::Gear;
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::stance::Stance;
use crate::rules::games::lcon::statistic::FixedStat;

pub fn fill(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &situation.cast[id];
    // Taken before an ability can pick up a weapon that the player did not name.
    let mut most_targets = attack::gear_used(&actor.sheet, action).targets;
    let mut notes = Vec::new();
    action.plan = ending_steady(&actor.condition);

    if action.verb.is_an_ability()
        && let Some(ability) = Invocation::of(situation, id, &action.clone())
    {
        notes = plan_ability(situation, ability, action)?;
        most_targets = ability.reading.targets.unwrap_or(most_targets);
    } else if let Some(stance) = action.aim.as_ref().and_then(Term::read) {
        action.plan.before_the_roll = change_of_stance(actor, stance)?;
    } else if let Some(heading) = action.heading.clone() {
        plan_dash(situation, id, &heading, action)?;
    } else if matches!(action.verb.read(), Some(LconAction::Attack | LconAction::FinishOff)) {
        action.plan.for_targets.extend(attack::damage_of_the_gear(&actor.sheet, action));
    }
    require_at_most_targets(most_targets, &action.verb, &action.targets)?;

    if attack::is_an_attack(action) {
        plan_attack(situation, id, action)?;
    }
    if action.nature != ActionNature::Unrolled {
        let passives = let_passives_join(situation, id, action);
        if !passives.is_empty() && !situation.has_secret_numbers(id) {
            notes.push(Said::With(passives.into()).into());
        }
    }
    tell_damage_and_notes(&mut action.plan, notes);
    Ok(())
}

/// What every plan starts from. A unit is Steady only if its last action was to change stance.
pub fn ending_steady(condition: &Condition) -> Plan {
    Plan { before_the_roll: condition.changes_to_lose_status(Boon::Steady), ..Plan::default() }
}

fn change_of_stance(actor: &Actor, stance: Stance) -> Result<Vec<Change>> {
    if stance == Stance::of(&actor.condition) {
        let why = Said::AlreadyIn(stance.term()).into();
        return Err(Refusal::Barred { name: actor.name().clone(), verb: Verb::STANCE, why });
    }

    let mut changes = stance.take(&actor.condition);
    changes.extend(Boon::Steady.give(&actor.condition, Until::Removed));
    Ok(changes)
}

fn plan_dash(situation: &Situation, id: ActorId, heading: &Heading, action: &mut Action) -> Result {
    let mut metres = passive::stat_with_passives(situation, id, FixedStat::Dash);
    if action.verb.is(LconAction::HalfDash) {
        metres = (metres / 2).max(1);
    }

    let PlainMove { changes, told, .. } =
        plain_move(situation, id, heading, Gait::Ordinary, metres)?;
    action.plan.before_the_roll.extend(changes);
    action.plan.told = told;
    action.plan.cues = vec![Cue::Moves];
    Ok(())
}

/// Returns a few words on the ability's cost, and on what the GM must allow.
fn plan_ability(
    situation: &Situation,
    ability: Invocation,
    action: &mut Action,
) -> Result<Vec<Value>> {
    let sheet = &situation.cast[ability.user].sheet;

    // A `with` that names the ability itself came from the Ability menu. Any other is a weapon.
    action.with.take_if(|with| with == ability.name);
    if attack::adds_to_a_weapon(ability.reading) {
        if action.with.is_none() {
            action.with = first_weapon(sheet);
        }
        action.plan.for_targets.extend(attack::damage_of_the_gear(sheet, action));
    }

    let notes = ability.plan(action)?;
    if let Some(Change::Damage(damage)) = action.plan.for_targets.first_mut() {
        damage.piercing = ability.reading.mods.piercing;
    }
    add_its_extra_damage(ability, &mut action.plan);

    if ability.is_opposed(&action.targets) {
        make_it_a_clash(situation, ability, action)?;
    } else {
        action.nature = ActionNature::Unrolled;
    }
    Ok(notes)
}

fn first_weapon(sheet: &Sheet) -> Option<Term> {
    Gear::all(sheet).find(|(_, gear)| gear.damage.is_some()).map(|(name, _)| name)
}

/// Adds an ability's `+2 DMG` and the like to the first damage in its plan.
fn add_its_extra_damage(ability: Invocation, plan: &mut Plan) {
    for clause in &ability.reading.clauses {
        let ClauseKind::ExtraDamage(amount) = clause.kind else { continue };
        if clause.formula.is_none() {
            attack::add_to_first_damage(plan, amount.at(ability.x));
        } else if let Some(damage) = attack::first_damage_mut(plan) {
            *damage = ability.add_the_formula(clause, 1, damage.clone());
        }
    }
}

/// An ability that was offered as a free action becomes a clash when it is aimed at an opponent.
/// The turn must then have a rolled action left for it.
fn make_it_a_clash(situation: &Situation, ability: Invocation, action: &mut Action) -> Result {
    let user = ability.user;
    let is_fast =
        LconSpeed::named(&situation.cast[user].sheet, Some(ability.name)) == Some(LconSpeed::Fast);
    let takes_another_roll =
        action.nature == ActionNature::Unrolled && !is_fast && !action.was_held;
    action.nature = ActionNature::Contested;

    if takes_another_roll && rolls::has_declared_all_rolled_actions(situation, user) {
        return Err(Refusal::Barred {
            name: situation.name_of(user),
            verb: action.verb.clone(),
            why: Said::OutOfRolls.into(),
        });
    }
    Ok(())
}

/// Checks the range, and uses up any extra damage that was waiting for the unit's next attack.
fn plan_attack(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let attacker = &situation.cast[id];
    let metres = attack::range(attacker, action).metres;
    for &target in &action.targets {
        situation.require_reach(id, target, metres)?;
    }
    if !action.targets.is_empty() {
        action.plan.cues.push(Cue::Attacks);
    }

    if attack::first_damage(action).is_some() {
        action.plan.before_the_roll.extend(use_extra_damage(&attacker.condition));
        let extra = action.plan.extra_damage();
        attack::add_to_first_damage(&mut action.plan, extra);
    }
    Ok(())
}

/// Returns the names of the passive abilities that join the action's roll.
fn let_passives_join(situation: &Situation, id: ActorId, action: &mut Action) -> Vec<Term> {
    let mut roll = RollToJoin {
        statistic: rolls::statistic_for(situation, id, action),
        kind: AffectedRolls::Actions,
        target: None,
        x: action.spend,
        may_spend: true,
    };
    if attack::is_an_attack(action) {
        roll.kind = AffectedRolls::Attacks;
        roll.target = action.targets.first().copied();
    }
    passive::join(situation, id, &roll, &mut action.plan)
}

/// `(3 Slash, for 2 Strength, with Fury)`
fn tell_damage_and_notes(plan: &mut Plan, notes: Vec<Value>) {
    let mut told: Vec<Value> = Vec::new();
    for change in &plan.for_targets {
        if let Some((damage, amount)) = change.planned_damage().zip(change.planned_damage_told()) {
            told.push(AbilityPhrase::Amount { amount, of: damage.kind.clone() }.into());
        }
    }
    told.extend(notes);

    if !told.is_empty() {
        plan.told = Phrase::Bracketed(told.into()).into();
    }
}
