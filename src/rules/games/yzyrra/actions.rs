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
pub fn legal_actions(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    let mut abilities = Vec::new();
    for (name, ability) in &situation.cast[id].sheet.abilities {
        let cost = cost_in_action_points(ability).unwrap_or(ACTION_POINTS);
        abilities.push(ability_use(Invocation::new(situation, id, (name, ability)), cost));
    }
    let menu = ability_menu(&abilities);

    let mut actions: Vec<LegalAction> =
        YzyrraAction::VARIANTS.iter().map(|&action| legal(situation, id, action)).collect();
    actions.extend(abilities);
    let improvised = LegalAction::improvised_with_a_roll(WeaponSpeed::Normal.cost());
    situation.offer_to_improvise(id, improvised, &mut actions);
    for action in &mut actions {
        action.note = cost_note(action);
    }
    actions.extend([menu, LegalAction::plain(Verb::PASS)]);
    actions
}

/// A roll with any statistic or skill.
pub fn strain(situation: &Situation, id: ActorId, verb: Term) -> LegalAction {
    LegalAction { takes_any_skill: true, ..LegalAction::rolled(verb, situation.statistics(id)) }
}

fn legal(situation: &Situation, id: ActorId, action: YzyrraAction) -> LegalAction {
    let costing = |cost| LegalAction { cost, ..LegalAction::plain(action.term()) };
    let strain_costing = |cost| LegalAction { cost, ..strain(situation, id, action.term()) };
    let contested =
        |strain: LegalAction| strain.against(ActionNature::Contested, situation.opponents(id));
    match action {
        YzyrraAction::Attack => attack(situation, id),
        YzyrraAction::Move => LegalAction { heading: OptionUse::Required, ..costing(MOVE_COST) },
        YzyrraAction::DifficultMove => {
            LegalAction { heading: OptionUse::Required, ..costing(DIFFICULT_MOVE_COST) }
        }
        YzyrraAction::Aim | YzyrraAction::Sustain => costing(1),
        YzyrraAction::MinorStrain => contested(strain_costing(1)),
        YzyrraAction::MajorStrain => contested(strain_costing(2)),
        YzyrraAction::Strain => LegalAction { is_priced_by_the_gm: true, ..strain_costing(0) },
        YzyrraAction::Talk | YzyrraAction::Drop => costing(0),
        YzyrraAction::Other => {
            LegalAction { is_priced_by_the_gm: true, needs_description: true, ..costing(0) }
        }
    }
}

/// Its cost is the least that any weapon takes. The plan puts the chosen weapon's in its place.
fn attack(situation: &Situation, id: ActorId) -> LegalAction {
    let mut means = Vec::new();
    let mut can_have_several_targets = false;
    for (name, weapon) in Equipment::weapons(&situation.cast[id].sheet) {
        let cost = Phrase::Points(weapon.speed.cost());
        means.push(WithChoice::new(
            name,
            Phrase::Labelled { name: cost.into(), value: weapon.told() },
        ));
        can_have_several_targets |= weapon.most_targets > 1;
    }

    let attack = LegalAction {
        with_choices: means,
        when_to_ask_with: WhenToAsk::FromAButton,
        cost: WeaponSpeed::Fast.cost(),
        takes_a_stat: true,
        ..LegalAction::plain(YzyrraAction::Attack.term())
    };
    attack
        .against(ActionNature::Aimed, situation.opponents(id).several_if(can_have_several_targets))
}

fn ability_use(ability: Invocation, cost: u8) -> LegalAction {
    let Invocation { situation, user, name, reading, .. } = ability;
    LegalAction {
        cost,
        // The Ability menu answers with the ability's name as `with`, which must then be accepted.
        with_choices: vec![WithChoice::new(name.clone(), "")],
        when_to_ask_with: WhenToAsk::Never,
        targets: Some(situation.anyone(user).several_if(reading.targets > Some(1))),
        spend: ability.spend(),
        why_barred: ability.why_barred(None, &[]),
        may_roll: reading.is_resisted,
        takes_a_stat: reading.is_resisted,
        ..LegalAction::plain(Verb::Ability(name.clone()))
    }
}

/// The action that only asks which ability is meant.
fn ability_menu(abilities: &[LegalAction]) -> LegalAction {
    let choice =
        |ability: &LegalAction| WithChoice::new(ability.verb.term(), Phrase::Points(ability.cost));
    LegalAction {
        cost: 0,
        with_choices: abilities.iter().map(choice).collect(),
        why_barred: if abilities.is_empty() { Some(Said::NoAbility.into()) } else { None },
        ..LegalAction::plain(Verb::ABILITY)
    }
}

fn cost_note(action: &LegalAction) -> Value {
    if action.verb.is(YzyrraAction::Attack) {
        Said::ByTheWeapon.into()
    } else if action.is_priced_by_the_gm {
        Said::ByTheGm.into()
    } else {
        Phrase::Points(action.cost).into()
    }
}
