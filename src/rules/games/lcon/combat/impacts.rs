//! What follows from an action, and from each side's win in a clash.

use super::actions::is_dead;
use super::{Act, Defence, defence};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::clash::Outcome;
use crate::rules::games::lcon::gear::DamageType;

/// How a blow finds its target.
#[derive(Default)]
struct Landing {
    is_won: bool,
    is_crit: bool,
    blocked: i32,
    is_halved: bool,
    absorb: i32,
}

pub fn between(
    now: &Situation,
    declared: &DeclaredAction,
    exchange: &Exchange,
) -> Option<Vec<Impact>> {
    let outcome: Outcome = exchange.grade.as_ref()?.outcome.read()?;
    let (attacker, target, attack, answer) =
        (declared.actor, exchange.target, &declared.action, exchange.defence());
    let way = answer.and_then(|answer| answer.verb.read::<Defence>());
    let is_crit = matches!(outcome, Outcome::WonWithACrit | Outcome::LostToACrit);
    let absorb =
        |action: Option<&Action>| action.and_then(|action| action.absorb).map_or(0, i32::from);
    let mut impacts: Vec<Impact> = answer
        .into_iter()
        .flat_map(|answer| Impact::all(target, answer.plan.sure.clone()))
        .collect();
    if attack.verb.is(Act::Clash) {
        return Some(impacts);
    }
    let won = |absorb| Landing { is_won: true, is_crit, absorb, ..Landing::default() };
    let lost = |it| strike(now, attack, target, &it);
    if matches!(outcome, Outcome::WonWithACrit | Outcome::Won | Outcome::Passed) {
        // For the Incapacitated, absorbing is the only thing between them and death.
        let absorb = if exchange.answer == Answer::Unable && !is_dead(now, target) {
            Damage::ALL
        } else {
            absorb(answer)
        };
        impacts.extend(strike(now, attack, target, &won(absorb)));
        impacts.extend(now.spoils(declared, exchange));
        return Some(impacts);
    }
    // A weapon's damage gets past a block or resistance. An ability's effects need the win.
    let is_a_weapon = attack.verb.is(Act::Attack);
    match way.zip(answer)? {
        (Defence::Block, block) if is_a_weapon => {
            let blocked = defence::blocked(now, target, block);
            impacts.extend(lost(Landing { blocked, absorb: absorb(answer), ..Landing::default() }));
        }
        (Defence::Resist, _) if is_a_weapon => {
            impacts.extend(lost(Landing { is_halved: true, ..Landing::default() }))
        }
        (Defence::Counter, counter) => {
            impacts.extend(strike(now, counter, attacker, &won(absorb(Some(attack)))));
        }
        _ => {}
    }
    if let Some(Action { plan, verb, .. }) = answer {
        let riposte = plan.bestows.iter().filter(|_| verb.is(Defence::Block)).cloned();
        impacts
            .extend(now.deliver(attacker, riposte).into_iter().chain(now.deliver_the_rest(plan)));
    }
    let bonus = way.and_then(Defence::crit).filter(|_| is_crit);
    impacts.extend(now.deliver(attacker, bonus.map(|it| it.inflict(now))));
    Some(impacts)
}

fn strike(now: &Situation, attack: &Action, target: ActorId, landing: &Landing) -> Vec<Impact> {
    let Landing { is_won, is_crit, blocked, is_halved, absorb } = *landing;
    let (mut changes, mut inflicted) = (Vec::new(), Vec::new());
    // Short of a win, only the weapon's own damage counts, which comes first.
    for change in attack.plan.bestows.iter().take(if is_won { usize::MAX } else { 1 }) {
        let Change::Damage(blow) = change else {
            changes.push(change.clone());
            continue;
        };
        let crit = blow.kind.read::<DamageType>().filter(|_| is_crit);
        let piercing =
            if crit == Some(DamageType::Stab) { i32::from(i16::MAX) } else { blow.piercing };
        changes.push(Change::Damage(Damage {
            piercing,
            blocked,
            is_halved,
            absorb,
            ..blow.clone()
        }));
        let affliction = crit.and_then(DamageType::crit).filter(|it| !inflicted.contains(it));
        inflicted.extend(affliction);
        changes.extend(affliction.map(|it| it.inflict(now)));
    }
    now.deliver(target, changes)
}
