//! Checks a declared action, and works out what it will cost and do.

use super::SPEC;
use super::actions::{DIFFICULT_MOVE_COST, MOVE_COST, YzyrraAction};
use super::equipment::Equipment;
use super::said::Said;
use super::statistic::YzyrraStatistic;
use crate::rules::game::{
    Invocation, PlainMove, Situation, plain_move, require_at_most_targets, use_extra_damage,
};
use crate::rules::model::action::{Action, ActionNature, Heading, Plan};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Phrase, Result, Value};
use crate::rules::model::map::Gait;

pub fn plan_action(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    action.plan = Plan::default();

    let mut notes = if let Some(heading) = action.heading.clone() {
        plan_move(situation, id, action, &heading)?
    } else if action.nature == ActionNature::Aimed {
        plan_attack(situation, id, action)?;
        Vec::new()
    } else if action.verb.is_an_ability()
        && let Some(ability) = Invocation::of(situation, id, &action.clone())
    {
        plan_ability(ability, action)?
    } else if action.verb.is(YzyrraAction::Aim) {
        vec![Said::GmGrants.into()]
    } else {
        Vec::new()
    };

    // An opportunistic attack is made out of turn, and is free.
    if situation.is_up(id) {
        notes.insert(0, Phrase::Points(action.cost).into());
    }
    let told = vec![action.plan.told.clone(), Phrase::Bracketed(notes.into()).into()];
    action.plan.told = Phrase::Sentences(Value::List(told)).into();
    Ok(())
}

/// A plain Move goes round difficult terrain if it can, and otherwise crosses it at the higher
/// cost. Gives a note if it had to.
fn plan_move(
    situation: &Situation,
    id: ActorId,
    action: &mut Action,
    heading: &Heading,
) -> Result<Vec<Value>> {
    let squares = SPEC.current_stat(&situation.cast[id], YzyrraStatistic::Move);
    let is_a_plain_move = action.verb.is(YzyrraAction::Move);

    if is_a_plain_move
        && let Ok(PlainMove { changes, told, .. }) =
            plain_move(situation, id, heading, Gait::AvoidingDifficultGround, squares)
    {
        action.cost = MOVE_COST;
        action.plan.before_the_roll = changes;
        action.plan.told = told;
        return Ok(Vec::new());
    }

    let PlainMove { changes, told, .. } =
        plain_move(situation, id, heading, Gait::IgnoringDifficultGround, squares)?;
    action.cost = DIFFICULT_MOVE_COST;
    action.plan.before_the_roll = changes;
    action.plan.told = told;
    Ok(if is_a_plain_move { vec![Said::OverDifficultTerrain.into()] } else { Vec::new() })
}

fn plan_attack(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let attacker = &situation.cast[id];
    let weapon = Equipment::of(&attacker.sheet, action.with.as_ref());
    require_at_most_targets(weapon.most_targets, &action.verb, &action.targets)?;
    for &target in &action.targets {
        situation.require_reach(id, target, weapon.range)?;
    }
    action.cost = weapon.speed.cost();
    action.plan.before_the_roll = use_extra_damage(&attacker.condition);
    Ok(())
}

/// Gives the ability's notes on its price and its conditions.
fn plan_ability(ability: Invocation, action: &mut Action) -> Result<Vec<Value>> {
    let notes = ability.plan(action)?;
    // `with` could only be the ability's own name, from the menu.
    action.with = None;
    action.nature = if ability.is_opposed(&action.targets) {
        ActionNature::Contested
    } else {
        ActionNature::Unrolled
    };
    Ok(notes)
}
