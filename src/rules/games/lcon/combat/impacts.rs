//! What follows from an action, and from each side's win in a clash.

use super::actions::LconAction;
use super::defence::DefenceKind;
use super::{block, passive};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::boon::Boon;
use crate::rules::games::lcon::gear::{DamageType, Gear};
use crate::rules::games::lcon::outcome::LconOutcome;
use crate::rules::games::lcon::stance::Stance;
use crate::rules::games::lcon::statistic::FixedStat;
use crate::rules::games::lcon::{affliction, damage, pools};

/// More than any armour, for a critical Stab.
const PIERCES_ALL_ARMOUR: i32 = i16::MAX as i32;

/// What a free action gives. Whatever a rolled action gives waits for its clash.
pub fn of_action(situation: &Situation, action: &Action) -> Vec<Impact> {
    if action.nature != ActionNature::Unrolled {
        return Vec::new();
    }
    situation.deliver_all(&action.plan, &action.targets)
}

/// What passes between an attacker and one target, once their clash has been decided.
pub fn of_exchange(
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
) -> Vec<Impact> {
    let outcome = exchange.grade.as_ref().and_then(|grade| grade.outcome.read::<LconOutcome>());
    let Some(outcome) = outcome else { return Vec::new() };
    let clash = DecidedClash { situation, attack, exchange, is_crit: outcome.has_a_crit() };

    // A defence's costs are spent, won or lost.
    let mut impacts = match exchange.defence() {
        Some(answer) => Impact::all_on(exchange.target, answer.plan.before_the_roll.clone()),
        None => Vec::new(),
    };
    if attack.action.verb.is(LconAction::Clash) {
        return impacts;
    }

    if outcome.is_a_success() {
        impacts.extend(clash.attacker_wins());
    } else if let Some(answer) = exchange.defence()
        && let Some(defence) = answer.verb.read()
    {
        impacts.extend(clash.defender_wins(defence, answer));
    }
    impacts
}

/// An attack on one target, whose clash has a winner.
struct DecidedClash<'a> {
    situation: &'a Situation<'a>,
    attack: &'a DeclaredAction,
    exchange: &'a Exchange,
    /// The winner rolled a crit.
    is_crit: bool,
}

impl DecidedClash<'_> {
    fn attacker_wins(&self) -> Vec<Impact> {
        let Self { situation, attack, exchange, is_crit } = *self;
        let target = &situation.cast[exchange.target];

        // For the Incapacitated, absorbing is the only thing between them and death.
        let absorb = if exchange.answer == Answer::Unable && !pools::is_dead(&target.condition) {
            Damage::ALL
        } else {
            exchange.defence().map_or(0, stated_absorb)
        };

        let hit = HitTerms { is_crit, absorb, ..HitTerms::default() };
        let mut impacts = hit.deliver(situation, exchange.target, &attack.action.plan.for_targets);
        impacts.extend(situation.deliver_the_rest_on_a_first_win(attack, exchange));
        impacts
    }

    fn defender_wins(&self, defence: DefenceKind, answer: &Action) -> Vec<Impact> {
        let Self { situation, attack, is_crit, .. } = *self;
        let attacker = attack.actor;

        let mut impacts = Vec::new();
        match defence {
            DefenceKind::Dodge => {}
            DefenceKind::Resist => {
                let hit = HitTerms { is_halved: true, ..HitTerms::default() };
                impacts.extend(self.weapon_damage_despite_the_defence(hit));
            }
            DefenceKind::Block => {
                let blocked = block::amount_blocked(situation, self.exchange.target, answer);
                let hit =
                    HitTerms { blocked, absorb: stated_absorb(answer), ..HitTerms::default() };
                impacts.extend(self.weapon_damage_despite_the_defence(hit));
                // The ability that blocked may strike back.
                impacts.extend(situation.deliver(attacker, answer.plan.for_targets.clone()));
            }
            DefenceKind::CounterAttack => {
                let absorb = stated_absorb(&attack.action);
                let hit = HitTerms { is_crit, absorb, ..HitTerms::default() };
                impacts.extend(hit.deliver(situation, attacker, &answer.plan.for_targets));
            }
        }
        impacts.extend(situation.deliver_the_rest(&answer.plan));

        if is_crit && let Some(affliction) = defence.crit_bonus() {
            impacts.extend(situation.deliver(attacker, [affliction.inflict(situation)]));
        }
        impacts
    }

    /// A weapon's own damage, which comes first in its attack's plan, is only lessened by a Block
    /// or a Resist that wins. Everything that an ability does needs the win.
    fn weapon_damage_despite_the_defence(&self, hit: HitTerms) -> Vec<Impact> {
        let action = &self.attack.action;
        if !action.verb.is(LconAction::Attack) {
            return Vec::new();
        }
        hit.deliver(self.situation, self.exchange.target, action.plan.for_targets.iter().take(1))
    }
}

/// The most damage that an action's maker said they would absorb.
fn stated_absorb(action: &Action) -> i32 {
    action.absorb.map_or(0, i32::from)
}

/// What a clash has settled about the damage of an attack.
#[derive(Default)]
struct HitTerms {
    is_crit: bool,
    blocked: i32,
    is_halved: bool,
    absorb: i32,
}

impl HitTerms {
    /// Gives a target an attack's changes, with its damage on these terms. A crit adds the bonus
    /// of each damage type, once.
    fn deliver<'a>(
        self,
        situation: &Situation,
        target: ActorId,
        planned: impl IntoIterator<Item = &'a Change>,
    ) -> Vec<Impact> {
        let Self { is_crit, blocked, is_halved, absorb } = self;

        let mut changes = Vec::new();
        let mut inflicted = Vec::new();
        for change in planned {
            let Change::Damage(damage) = change else {
                changes.push(change.clone());
                continue;
            };

            let mut damage = Damage { blocked, is_halved, absorb, ..damage.clone() };
            let critical_type = if is_crit { damage.kind.read::<DamageType>() } else { None };
            if critical_type == Some(DamageType::Stab) {
                damage.piercing = PIERCES_ALL_ARMOUR;
            }
            changes.push(Change::Damage(damage));

            if let Some(affliction) = critical_type.and_then(DamageType::crit)
                && !inflicted.contains(&affliction)
            {
                inflicted.push(affliction);
                changes.push(affliction.inflict(situation));
            }
        }
        situation.deliver(target, changes)
    }
}

/// What some changes come to as they reach a character.
pub fn receive(situation: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
    let condition = &situation.cast[id].condition;

    let mut received = Vec::new();
    for change in changes {
        match change {
            Change::Damage(damage) => {
                let armour = (armour(situation, id) - damage.piercing).max(0);
                received.push(Change::Damage(Damage { armour, ..damage }));
            }
            Change::Gain(effect) => received.extend(receive_effect(condition, effect)),
            other => received.push(other),
        }
    }
    damage::foresee(condition, &mut received);
    received
}

fn receive_effect(condition: &Condition, effect: Effect) -> Vec<Change> {
    if let Some(boon) = effect.name::<Boon>() {
        boon.give(condition, effect.until)
    } else if let Some(stance) = effect.name::<Stance>() {
        stance.take(condition)
    } else {
        affliction::receive(effect)
    }
}

fn armour(situation: &Situation, id: ActorId) -> i32 {
    let worn: i32 = Gear::all(&situation.cast[id].sheet).map(|(_, gear)| gear.armour).sum();
    worn + passive::stat_with_passives(situation, id, FixedStat::Armour)
}
