//! What an action does in Combat, once any roll has been graded.

use super::actions::CombatAction;
use super::weapon::SfWeapon;
use crate::rules::game::prelude::*;
use crate::rules::games::sf::outcome::SkillOutcome;

/// What an action does to anyone, whatever its targets answer.
pub fn of_action(situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
    let action = &declared.action;

    let mut impacts = Vec::new();
    if let Some(branch) = declared.branch() {
        impacts.extend(Impact::all_on(declared.actor, branch.changes.clone()));
    }
    if action.nature == ActionNature::Unrolled {
        impacts.extend(situation.deliver_all(&action.plan, &action.targets));
    } else if action.verb.is(CombatAction::Assist) {
        impacts.extend(of_an_assist(declared));
    }
    impacts
}

fn of_an_assist(assist: &DeclaredAction) -> Vec<Impact> {
    let Some(outcome) = SkillOutcome::of(assist.grade.as_ref()) else { return Vec::new() };
    let advantage = outcome.advantage_for_the_assisted();
    if advantage == 0 {
        return Vec::new();
    }

    let help = Change::Gain(Effect::on_next_action(advantage, CombatAction::Assist.term()));
    assist.action.targets.iter().map(|&ally| Impact(ally, help.clone())).collect()
}

/// What an attack does to one target, and what its outcome leaves on the attacker.
pub fn of_exchange(
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
) -> Vec<Impact> {
    let Some(outcome) = SkillOutcome::of(exchange.grade.as_ref()) else { return Vec::new() };
    let Some(roll) = &attack.roll else { return Vec::new() };

    let mut impacts = if !outcome.is_a_success() {
        Vec::new()
    } else if attack.action.verb.is(CombatAction::ActivateAbility)
        || attack.action.improvised.is_some()
    {
        situation.deliver_on_a_win(attack, exchange)
    } else {
        let weapon = SfWeapon::of(&situation.cast[attack.actor], attack.action.with.as_ref());
        let piercing = Modifier::sum_of_mods(&roll.modifiers).piercing;
        Impact::all_on(exchange.target, wounds_from_a_hit(&weapon, outcome, piercing))
    };

    // With several targets, only the first outcome carries over to the attacker's next action.
    let mut others = attack.exchanges.iter().filter(|other| other.target != exchange.target);
    if others.all(|other| other.grade.is_none()) {
        impacts.extend(outcome.carry_over(attack.actor));
    }
    impacts
}

/// A Great Success makes each of the weapon's wounds one tier worse.
fn wounds_from_a_hit(weapon: &SfWeapon, outcome: SkillOutcome, piercing: i32) -> Vec<Change> {
    let mut wounds = Vec::new();
    for &(tier, count) in &weapon.damage {
        let tier = if outcome == SkillOutcome::GreatSuccess { tier.worse() } else { tier };
        for _ in 0..count {
            wounds.push(Change::Harm { track: tier.term(), piercing });
        }
    }
    wounds
}
