//! What a unit may declare in its turn.

use super::{ACTIONS_A_TURN, attack, rolls};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::{LconSpeed, passives};
use crate::rules::games::lcon::affliction::Affliction;
use crate::rules::games::lcon::gear::{BASIC, Gear};
use crate::rules::games::lcon::pools;
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::stance::Stance;
use crate::rules::games::lcon::statistic::ResourcePool;

vocabulary! {
    /// Each ability on a sheet is an action too, under its own name.
    pub enum LconAction {
        Attack,
        Dash,
        /// By a means that is not the unit's own, as when a human swims.
        HalfDash = "Dash (not preferred)",
        Check,
        /// Any other contest with a creature. The GM says what comes of it.
        Clash,
        Free = "Free Action",
        /// An attack on an opponent who is Incapacitated.
        FinishOff = "Finish Off",
    }
}

pub fn legal_actions(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    let is_out_of_rolls = rolls::has_declared_all_rolled_actions(situation, id);
    let abilities = usable_abilities(situation, id);

    let mut actions = Vec::new();
    for &verb in LconAction::VARIANTS {
        let mut legal = legal_action(situation, id, verb);
        if is_out_of_rolls {
            bar_if_rolled(&mut legal);
        }
        actions.push(legal);
    }
    for ability in &abilities {
        let mut legal = legal_ability(situation, id, ability);
        if is_out_of_rolls && ability.speed != LconSpeed::Fast {
            bar_if_rolled(&mut legal);
        }
        actions.push(legal);
    }

    actions.push(change_of_stance(&situation.cast[id].condition));
    actions.push(menu_of_abilities(&abilities));
    situation.offer_to_improvise(id, LegalAction::improvised_with_a_roll(1), &mut actions);
    actions.push(LegalAction::plain(Verb::READY));
    actions.push(LegalAction::plain(Verb::PASS));
    actions
}

fn bar_if_rolled(legal: &mut LegalAction) {
    if legal.nature != ActionNature::Unrolled && legal.why_barred.is_none() {
        legal.why_barred = Some(Said::OutOfRolls.into());
    }
}

fn legal_action(situation: &Situation, id: ActorId, verb: LconAction) -> LegalAction {
    let actor = &situation.cast[id];
    let plain = LegalAction { can_be_held: true, ..LegalAction::plain(verb.term()) };
    match verb {
        LconAction::Attack => as_an_attack(situation, id, with_a_weapon(actor, plain)),
        LconAction::FinishOff => on_the_helpless(situation, id, with_a_weapon(actor, plain)),
        LconAction::Check => with_a_statistic(situation, id, plain),
        LconAction::Clash => with_a_statistic(situation, id, plain)
            .against(ActionNature::Contested, situation.opponents(id)),
        LconAction::Dash | LconAction::HalfDash => as_a_dash(actor, plain),
        LconAction::Free => plain,
    }
}

fn as_a_dash(actor: &Actor, mut legal: LegalAction) -> LegalAction {
    legal.heading = OptionUse::Required;
    if actor.condition.has_plain_status(Affliction::Immobilised) {
        legal.why_barred = Some(Said::Immobilised.into());
    }
    legal
}

fn with_a_weapon(actor: &Actor, legal: LegalAction) -> LegalAction {
    LegalAction {
        with_choices: weapons(&actor.sheet),
        when_to_ask_with: WhenToAsk::FromAButton,
        spend: spend_on_passives(&actor.sheet),
        ..legal
    }
}

fn with_a_statistic(situation: &Situation, id: ActorId, legal: LegalAction) -> LegalAction {
    LegalAction {
        nature: ActionNature::Rolled,
        with_choices: situation.statistics(id),
        spend: spend_on_passives(&situation.cast[id].sheet),
        ..legal
    }
}

/// A roll takes `spend` if a passive ability that may join it has an x.
fn spend_on_passives(sheet: &Sheet) -> Spend {
    let has_an_x = passives(sheet).any(|(_, reading)| reading.has_x());
    if has_an_x { Spend::Optional } else { Spend::Unwanted }
}

/// The gear that deals damage, and then the basic attack.
fn weapons(sheet: &Sheet) -> Vec<WithChoice> {
    let mut weapons = Vec::new();
    for (name, gear) in Gear::all(sheet) {
        if gear.damage.is_some() {
            weapons.push(WithChoice::new(name, gear.told()));
        }
    }
    weapons.push(WithChoice::new(BASIC, Gear::of(sheet, None).told()));
    weapons
}

fn as_an_attack(situation: &Situation, id: ActorId, legal: LegalAction) -> LegalAction {
    let takes_several_targets =
        legal.targets.as_ref().is_some_and(|targets| targets.allows_several)
            || Gear::all(&situation.cast[id].sheet).any(|(_, gear)| gear.targets > 1);
    LegalAction {
        nature: ActionNature::Contested,
        targets: Some(situation.opponents(id).several_if(takes_several_targets)),
        absorb: Some(most_to_offer_to_absorb(situation, id)),
        takes_a_stat: true,
        ..legal
    }
}

/// An attacker absorbs only the damage of a Counter-Attack. So a menu asks how much only when an
/// opponent has delayed an action.
fn most_to_offer_to_absorb(situation: &Situation, id: ActorId) -> u8 {
    let cast = &situation.cast;
    let could_counter = |other| !cast.are_allies(id, other) && situation.held_by(other).is_some();
    if !cast.present().any(|(other, _)| could_counter(other)) {
        return 0;
    }

    let condition = &cast[id].condition;
    let fuller_pool =
        condition.track(ResourcePool::Strength).max(condition.track(ResourcePool::Spirit));
    u8::try_from(fuller_pool).unwrap_or(0)
}

/// Aims an action at one opponent who is Out of Action and not yet dead.
fn on_the_helpless(situation: &Situation, id: ActorId, mut legal: LegalAction) -> LegalAction {
    let targets = Targets::unless_barred(situation, |other| {
        let actor = &situation.cast[other];
        let is_helpless = !situation.mode.in_action(actor) && !pools::is_dead(&actor.condition);
        let is_an_opponent = !situation.cast.are_allies(id, other);
        if is_helpless && is_an_opponent { None } else { Some(Said::IsNotHelpless.into()) }
    });

    if targets.allowed().next().is_none() {
        legal.why_barred = Some(Said::NobodyHelpless.into());
    }
    legal.against(ActionNature::Contested, targets)
}

fn change_of_stance(condition: &Condition) -> LegalAction {
    LegalAction {
        aims: Stance::terms(),
        can_be_held: true,
        why_barred: Stance::forced(condition).map(|forced| Said::HeldIn(forced.term()).into()),
        ..LegalAction::plain(Verb::STANCE)
    }
}

/// An ability that can be declared as an action: one that is not passive, and does more than block.
struct UsableAbility<'a> {
    invocation: Invocation<'a>,
    speed: LconSpeed,
}

fn usable_abilities<'a>(situation: &'a Situation, id: ActorId) -> Vec<UsableAbility<'a>> {
    let mut usable = Vec::new();
    for invocation in Invocation::all(situation, id) {
        let Some(speed) = LconSpeed::named(&situation.cast[id].sheet, Some(invocation.name)) else {
            continue;
        };
        let clauses = &invocation.reading.clauses;
        let only_blocks = clauses.iter().all(|clause| matches!(clause.kind, ClauseKind::Block(_)));
        if !speed.is_passive() && !only_blocks {
            usable.push(UsableAbility { invocation, speed });
        }
    }
    usable
}

/// The Ability action, which only asks which ability is meant.
fn menu_of_abilities(abilities: &[UsableAbility]) -> LegalAction {
    let mut menu = LegalAction::plain(Verb::ABILITY);
    for ability in abilities {
        menu.with_choices.push(WithChoice::new(ability.invocation.name.clone(), ability.speed));
    }
    if abilities.is_empty() {
        menu.why_barred = Some(Said::NoAbility.into());
    }
    menu
}

fn legal_ability(situation: &Situation, id: ActorId, ability: &UsableAbility) -> LegalAction {
    let UsableAbility { invocation, speed } = *ability;
    let actor = &situation.cast[id];
    let whole_turn = ACTIONS_A_TURN - situation.mode.actions_lost(&actor.condition);

    // The Ability menu's answer comes as a `with`, so the ability's own name must be accepted
    // there.
    let mut means = vec![WithChoice::new(invocation.name.clone(), "")];
    if attack::adds_to_a_weapon(invocation.reading) {
        means.extend(weapons(&actor.sheet));
    }

    let takes_several_targets = invocation.reading.targets.is_some_and(|most| most > 1);
    let legal = LegalAction {
        note: speed.into(),
        with_choices: means,
        when_to_ask_with: WhenToAsk::Never,
        cost: if speed == LconSpeed::Slow { whole_turn } else { 1 },
        spend: invocation.spend(),
        can_be_held: true,
        may_roll: true,
        takes_a_stat: true,
        why_barred: invocation.why_barred(None, &[]),
        targets: Some(anyone_living(situation, id).several_if(takes_several_targets)),
        ..LegalAction::plain(Verb::Ability(invocation.name.clone()))
    };
    if invocation.reading.is_hostile() { as_an_attack(situation, id, legal) } else { legal }
}

fn anyone_living(situation: &Situation, id: ActorId) -> Targets {
    let mut targets = situation.anyone(id);
    for (candidate, access) in &mut targets.candidates {
        if pools::is_dead(&situation.cast[*candidate].condition) {
            *access = Targetability::Barred(Said::IsDead.into());
        }
    }
    targets
}
