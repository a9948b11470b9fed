//! What may be declared in Combat.

use super::leap::Approach;
use super::plan::{channel_needed, progress};
use super::weapon::{UNARMED, Weapon};
use super::{Act, Avoidance, Stance, Status, Task};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::ability::{self, Speed};
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::{self, Statistic};

pub fn on_their_turn(now: &Situation, id: ActorId) -> Vec<Legal> {
    let has_attacked = now
        .turn
        .actions_of(id)
        .any(|declared| declared.action.nature == Nature::Contested && declared.roll.is_some());
    let stance = Legal {
        cost: 0,
        aims: Stance::terms(),
        means: [Avoidance::Dodge, Avoidance::Parry, Avoidance::Block]
            .map(|way| Means::new(way.term(), ""))
            .into(),
        asks_with: Asks::Never,
        bar: has_attacked.then(|| Said::StanceTooLate.into()),
        ..Legal::plain(Verb::STANCE)
    };
    let others = [stance, Legal { cost: 2, ..Legal::plain(Verb::READY) }, Legal::plain(Verb::PASS)];
    Act::VARIANTS.iter().map(|&verb| legal(now, id, verb)).chain(others).collect()
}

const MOVES: [Act; 7] =
    [Act::Move, Act::Run, Act::Walk, Act::Crawl, Act::Climb, Act::Leap, Act::Charge];

fn legal(now: &Situation, id: ActorId, verb: Act) -> Legal {
    let actor = &now.cast[id];
    let (left, opponents) = (now.actions_left(id), || now.opponents(id));
    let means = |&it: &Statistic| statistic::means(it, Value::signed(SPEC.current(actor, it)));
    let rolled = |stats: &[Statistic]| Legal {
        asks_with: Asks::FromAButton,
        can_be_held: true,
        ..Legal::rolled(verb.term(), stats.iter().map(means).collect())
    };
    let described = || Legal {
        needs_description: true,
        asks_with: Asks::Always,
        ..rolled(Statistic::VARIANTS)
    };
    let over = if now.map.is_some() { Need::Required } else { Need::Optional };
    let base = Legal { can_be_held: true, ..Legal::plain(verb.term()) };
    let at_once = Legal::plain(verb.term());
    let attack = |cost, melee_only| {
        let means = weapons(actor, melee_only);
        let armed =
            Legal { cost, means, asks_with: Asks::FromAButton, takes_a_stat: true, ..base.clone() };
        let sweeps =
            !melee_only && actor.sheet.weapons.values().any(|it| Weapon::from(it).targets > 1);
        armed.against(Nature::Contested, opponents().several_if(sweeps))
    };
    let legal = match verb {
        Act::Attack => attack(2, false),
        Act::QuickAttack => attack(1, false),
        Act::Charge => Legal { heading: Need::Optional, ..attack(2, true) },
        Act::Move | Act::Walk => Legal { heading: Need::Required, ..base },
        Act::Run => Legal { heading: Need::Required, cost: 2, ..base },
        Act::Crawl => Legal { heading: Need::Optional, ..base },
        Act::Stand => base,
        Act::Climb => Legal { heading: over, ..rolled(&[Statistic::Brawn, Statistic::Agility]) },
        Act::Leap => {
            Legal { heading: over, aims: Approach::terms(), ..rolled(&[Statistic::Agility]) }
        }
        Act::Jump => rolled(&[Statistic::Agility, Statistic::Brawn]),
        Act::Activate => {
            let note = |ability| match ability::speed(ability) {
                Ok(Speed::Actions(2)) => Phrase::Actions(2).into(),
                Ok(Speed::Channel(actions)) => Said::ChannelFirst(actions).into(),
                _ => Value::default(),
            };
            let abilities = ability::usable(&actor.sheet);
            let abilities = abilities.map(|(name, it)| Means::new(name.clone(), note(it)));
            let targets = Some(now.anyone(id).several_if(true));
            Legal {
                means: abilities.collect(),
                targets,
                spend: Spend::Optional,
                may_roll: true,
                takes_a_stat: true,
                ..base
            }
        }
        Act::Channel | Act::Reload => {
            let unfinished = |name: &&Term| match verb {
                Act::Channel => {
                    progress(actor, Task::Channelled, name) < channel_needed(actor, name)
                }
                _ => progress(actor, Task::Fired, name) > 0,
            };
            let items =
                actor.sheet.weapons.keys().chain(actor.sheet.abilities.keys()).filter(unfinished);
            let means = items.map(|name| Means::new(name.clone(), "")).collect();
            Legal { means, cost: left.max(1), spend: Spend::Actions, ..at_once }
        }
        Act::Brace => Legal { cost: left.max(1), ..at_once }.against(Nature::Guarding, opponents()),
        Act::SkillRoll => described(),
        Act::Assist => {
            let is_an_ally =
                |other| other != id && now.cast.allies(id, other) && now.is_able(other);
            described().against(
                Nature::Rolled,
                Targets::one(now, |it| (!is_an_ally(it)).then(|| Said::IsNoAlly.into())),
            )
        }
        Act::Wait => {
            let acts_now = |other| {
                other != id
                    && (now.turn.awaits(other) || now.turn.actions_of(other).next().is_some())
            };
            let allies =
                Targets::one(now, |other| (!acts_now(other)).then(|| Said::IsNotActing.into()));
            at_once.against(Nature::Waiting, allies)
        }
    };
    let bar = bar(now, id, verb, &legal).map(Remark::from);
    Legal { bar, can_be_held: legal.can_be_held && legal.cost == 1, ..legal }
}

fn bar(now: &Situation, id: ActorId, verb: Act, legal: &Legal) -> Option<Said> {
    let is_prone = now.cast[id].condition.has(Status::Prone);
    let is_a_move = MOVES.contains(&verb);
    let mut earlier =
        now.turn.actions_of(id).filter_map(|declared| declared.action.verb.read::<Act>());
    Some(match verb {
        _ if is_a_move && earlier.any(|it| MOVES.contains(&it)) => Said::MovedAlready,
        Act::Stand if !is_prone => Said::NotProne,
        _ if is_prone && verb != Act::Crawl && (is_a_move || verb == Act::Jump) => Said::Prone,
        Act::Activate if legal.means.is_empty() => Said::NoAbility,
        Act::Channel | Act::Reload if legal.means.is_empty() => {
            Said::NothingToWorkOn { is_channelling: verb == Act::Channel }
        }
        Act::Wait if now.actions_left(id) == 1 => Said::TooLateToWait,
        Act::Wait if legal.targets.iter().all(|targets| targets.allowed().next().is_none()) => {
            Said::NobodyToWaitFor
        }
        _ => return None,
    })
}

fn weapons(actor: &Actor, melee_only: bool) -> Vec<Means> {
    let names = actor.sheet.weapons.keys().cloned().chain([UNARMED]);
    let all = names
        .map(|name| (Weapon::of(actor, Some(&name)), name))
        .filter(|(weapon, _)| weapon.is_melee || !melee_only);
    all.map(|(weapon, name)| Means::new(name, weapon.told())).collect()
}
