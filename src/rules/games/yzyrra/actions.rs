//! What 5 Action Points can buy.

use super::ability::cost_in_action_points;
use super::equipment::{Equipment, WeaponSpeed};
use super::said::Said;
use crate::rules::game::prelude::*;

pub const ACTION_POINTS: u8 = 5;
pub const MOVE_COST: u8 = 1;
pub const DIFFICULT_MOVE_COST: u8 = 2;

vocabulary! {
    pub enum YzyrraAction {
        Attack,
        Move,
        DifficultMove = "Move (difficult terrain)",
        Aim,
        MinorStrain = "Minor contested strain",
        MajorStrain = "Major contested strain",
        Strain,
        Sustain,
        Talk,
        Drop = "Drop an item",
        Other = "Anything else",
    }
}

/// What a character can do on their turn.
pub fn legal_actions(situation: &Situation, id: ActorId) -> Vec<Legal> {
    let mut abilities = Vec::new();
    for (name, ability) in &situation.cast[id].sheet.abilities {
        let cost = cost_in_action_points(ability).unwrap_or(ACTION_POINTS);
        abilities.push(ability_use(Invocation::new(situation, id, (name, ability)), cost));
    }
    let menu = ability_menu(&abilities);

    let mut actions: Vec<Legal> =
        YzyrraAction::VARIANTS.iter().map(|&action| legal(situation, id, action)).collect();
    actions.extend(abilities);
    for action in &mut actions {
        action.note = cost_note(action);
    }
    actions.extend([menu, Legal::plain(Verb::PASS)]);
    actions
}

/// A roll with any statistic or skill.
pub fn strain(situation: &Situation, id: ActorId, verb: Term) -> Legal {
    Legal { takes_any_skill: true, ..Legal::rolled(verb, situation.statistics(id)) }
}

fn legal(situation: &Situation, id: ActorId, action: YzyrraAction) -> Legal {
    let costing = |cost| Legal { cost, ..Legal::plain(action.term()) };
    let strain_costing = |cost| Legal { cost, ..strain(situation, id, action.term()) };
    let contested = |strain: Legal| strain.against(Nature::Contested, situation.opponents(id));
    match action {
        YzyrraAction::Attack => attack(situation, id),
        YzyrraAction::Move => Legal { heading: Need::Required, ..costing(MOVE_COST) },
        YzyrraAction::DifficultMove => {
            Legal { heading: Need::Required, ..costing(DIFFICULT_MOVE_COST) }
        }
        YzyrraAction::Aim | YzyrraAction::Sustain => costing(1),
        YzyrraAction::MinorStrain => contested(strain_costing(1)),
        YzyrraAction::MajorStrain => contested(strain_costing(2)),
        YzyrraAction::Strain => Legal { is_priced_by_the_gm: true, ..strain_costing(0) },
        YzyrraAction::Talk | YzyrraAction::Drop => costing(0),
        YzyrraAction::Other => {
            Legal { is_priced_by_the_gm: true, needs_description: true, ..costing(0) }
        }
    }
}

/// Its cost is the least that any weapon takes. The plan puts the chosen weapon's in its place.
fn attack(situation: &Situation, id: ActorId) -> Legal {
    let mut means = Vec::new();
    let mut can_have_several_targets = false;
    for (name, weapon) in Equipment::weapons(&situation.cast[id].sheet) {
        let cost = Phrase::Points(weapon.speed.cost());
        means.push(Means::new(name, Phrase::Labelled { name: cost.into(), value: weapon.told() }));
        can_have_several_targets |= weapon.most_targets > 1;
    }

    let attack = Legal {
        means,
        asks_with: Asks::FromAButton,
        cost: WeaponSpeed::Fast.cost(),
        takes_a_stat: true,
        ..Legal::plain(YzyrraAction::Attack.term())
    };
    attack.against(Nature::Aimed, situation.opponents(id).several_if(can_have_several_targets))
}

fn ability_use(ability: Invocation, cost: u8) -> Legal {
    let Invocation { now: situation, user, name, reading, .. } = ability;
    Legal {
        cost,
        // The Ability menu answers with the ability's name as `with`, which must then be accepted.
        means: vec![Means::new(name.clone(), "")],
        asks_with: Asks::Never,
        targets: Some(situation.anyone(user).several_if(reading.targets > Some(1))),
        spend: ability.spend(),
        bar: ability.bar(None, &[]),
        may_roll: reading.is_resisted,
        takes_a_stat: reading.is_resisted,
        ..Legal::plain(Verb::Ability(name.clone()))
    }
}

/// The action that only asks which ability is meant.
fn ability_menu(abilities: &[Legal]) -> Legal {
    let choice = |ability: &Legal| Means::new(ability.verb.term(), Phrase::Points(ability.cost));
    Legal {
        cost: 0,
        means: abilities.iter().map(choice).collect(),
        bar: if abilities.is_empty() { Some(Said::NoAbility.into()) } else { None },
        ..Legal::plain(Verb::ABILITY)
    }
}

fn cost_note(action: &Legal) -> Value {
    if action.verb.is(YzyrraAction::Attack) {
        Said::ByTheWeapon.into()
    } else if action.is_priced_by_the_gm {
        Said::ByTheGm.into()
    } else {
        Phrase::Points(action.cost).into()
    }
}
