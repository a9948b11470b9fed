//! Checking an action against the gear and the distances, and working out what it will do.

use super::range::Band;
use super::weapon::{UNARMED, Weapon};
use super::{Act, Avoidance, Stance, Status, Task, charge, leap, movement, range};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::ability::{self, Speed};
use crate::rules::games::sf::said::Said;

pub fn fill(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &now.cast[id];
    action.plan = Plan::default();
    let Some(verb) = action.verb.read::<Act>() else { return stance(actor, action) };
    match verb {
        Act::Attack | Act::QuickAttack => attack(now, id, action)?,
        Act::Charge => charge::charge(now, id, action).and_then(|()| use_weapon(actor, action))?,
        Act::Move | Act::Run | Act::Walk | Act::Crawl | Act::Climb => {
            movement::travel(now, id, verb, action)?
        }
        Act::Leap => leap::leap(now, id, action)?,
        Act::Jump => action.plan.branches = leap::jump(),
        Act::Stand => action.plan.sure = actor.condition.lose(Status::Prone),
        Act::Activate => activate(now, id, action)?,
        Act::Channel | Act::Reload => work_on(actor, verb, action),
        Act::Brace => {
            for &foe in &action.targets {
                let what = What::Against(Status::Braced.term(), foe, now.name_of(foe));
                let braced = Effect { what, ..Effect::named(Status::Braced, Until::NextTurn) };
                action.plan.sure.push(Change::Gain(braced));
            }
        }
        Act::Wait | Act::SkillRoll | Act::Assist => {}
    }
    Ok(())
}

fn stance(actor: &Actor, action: &mut Action) -> Result {
    const STANCES: [Status; 4] =
        [Status::Offensive, Status::Dodging, Status::Parrying, Status::Blocking];
    let taken =
        match (action.aim.as_ref().and_then(Term::read), action.with.as_ref().and_then(Term::read))
        {
            (Some(Stance::Defensive), Some(Avoidance::Dodge)) => Some(Status::Dodging),
            (Some(Stance::Defensive), Some(Avoidance::Parry)) => Some(Status::Parrying),
            (Some(Stance::Defensive), Some(_)) => Some(Status::Blocking),
            (Some(Stance::Defensive), None) => {
                let ways = [Avoidance::Dodge, Avoidance::Parry, Avoidance::Block]
                    .map(|way| Choice::plain(way.into()));
                return Err(Question::one_of(Field::With, Said::WhichDefence, ways.into()));
            }
            (_, Some(_)) => return Err(Refusal::because(Said::StanceTakesNoWith)),
            (Some(Stance::Offensive), None) => Some(Status::Offensive),
            (Some(Stance::Basic) | None, None) => None,
        };
    action.plan.sure =
        actor.condition.shed(|what| STANCES.iter().any(|old| *what == What::Named(old.term())));
    action
        .plan
        .sure
        .extend(taken.map(|stance| Change::Gain(Effect::named(stance, Until::NextTurn))));
    Ok(())
}

fn attack(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &now.cast[id];
    let weapon = Weapon::of(actor, action.with.as_ref());
    require_at_most(
        weapon.targets,
        &action.with.clone().unwrap_or(UNARMED).into(),
        &action.targets,
    )?;
    if let Some((band, target)) = farthest(now, id, &action.targets)? {
        if weapon.bands_past(band).is_none() {
            let with = action.with.clone().unwrap_or(UNARMED);
            return Err(Refusal::because(Said::OutOfRange {
                name: now.name_of(target),
                band: band.term(),
                weapon: with,
            }));
        }
        action.plan.told = Said::AtRange(band.term()).into();
    }
    use_weapon(actor, action)
}

fn farthest(now: &Situation, id: ActorId, of: &[ActorId]) -> Result<Option<(Band, ActorId)>> {
    let each = of.iter().map(|&it| Ok((range::between(now, id, it)?, it)));
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().max())
}

fn use_weapon(actor: &Actor, action: &mut Action) -> Result {
    let name = action.with.clone().unwrap_or(UNARMED);
    let (weapon, fired) = (Weapon::of(actor, Some(&name)), progress(actor, Task::Fired, &name));
    if weapon.reload > 0 {
        if fired >= weapon.shots {
            return Err(Refusal::because(Said::Empty(name)));
        }
        action.plan.sure.extend(set_progress(actor, Task::Fired, &name, fired + 1, weapon.shots));
    }
    action.plan.cues.push(Cue::Attacks);
    release(actor, &name, action)
}

fn activate(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &now.cast[id];
    let found = action.with.as_ref().and_then(|name| actor.sheet.abilities.get_key_value(name));
    let (name, ability) = found.ok_or_else(|| Refusal::because(Said::AbilityGone))?;
    if let Speed::Actions(actions) = ability::speed(ability)? {
        action.cost = actions;
    }
    let spell = Invocation::new(now, id, (name, ability)).with_x(action.spend);
    if let Some(metres) = spell.reading.range.filter(|_| now.map.is_none())
        && let Some((band, target)) = farthest(now, id, &action.targets)?
        && Band::of_metres(metres).is_some_and(|reach| band > reach.max(Band::Adjacent))
    {
        return Err(Refusal::because(Said::OutOfRange {
            name: now.name_of(target),
            band: band.term(),
            weapon: name.clone(),
        }));
    }
    action.plan.told = Phrase::Bracketed(spell.plan(action)?.into()).into();
    action.nature =
        if spell.is_opposed(&action.targets) { Nature::Contested } else { Nature::Unrolled };
    action.plan.cues.extend(action.nature.is_an_attack().then_some(Cue::Attacks));
    release(actor, name, action)
}

/// Spends the channelling that a spell needs.
fn release(actor: &Actor, name: &Term, action: &mut Action) -> Result {
    let (done, needed) = (progress(actor, Task::Channelled, name), channel_needed(actor, name));
    if done < needed {
        return Err(Refusal::because(Said::NotChannelled { name: name.clone(), done, needed }));
    }
    action.plan.sure.extend(set_progress(actor, Task::Channelled, name, 0, needed));
    Ok(())
}

/// Puts the action's cost, or as much of it as is needed, into a reload or a spell.
fn work_on(actor: &Actor, verb: Act, action: &mut Action) {
    let name = action.with.clone().unwrap_or(UNARMED);
    let (task, needed) = match verb {
        Act::Channel => (Task::Channelled, channel_needed(actor, &name)),
        _ => (Task::Reloaded, Weapon::of(actor, Some(&name)).reload),
    };
    let before = progress(actor, task, &name);
    action.cost = action.cost.min(u8::try_from(needed - before).unwrap_or(1)).max(1);
    let done = (before + i32::from(action.cost)).min(needed);
    action.plan.told = Said::Progress { done, needed }.into();
    action.plan.sure = match task {
        Task::Reloaded if done >= needed => [Task::Reloaded, Task::Fired]
            .map(|task| set_progress(actor, task, &name, 0, 0))
            .concat(),
        _ => set_progress(actor, task, &name, done, needed),
    };
}

pub fn channel_needed(actor: &Actor, name: &Term) -> i32 {
    match actor.sheet.abilities.get(name).map(ability::speed) {
        Some(Ok(Speed::Channel(actions))) => actions,
        _ => Weapon::of(actor, Some(name)).channel,
    }
}

fn counted(what: &What, wanted: Task, name: &Term) -> Option<i32> {
    let What::Progress { task, item, done, .. } = what else { return None };
    (task.is(wanted) && item.as_ref() == Some(name)).then_some(*done)
}

pub fn progress(actor: &Actor, task: Task, name: &Term) -> i32 {
    actor.condition.effects.iter().find_map(|effect| counted(&effect.what, task, name)).unwrap_or(0)
}

fn set_progress(actor: &Actor, task: Task, name: &Term, done: i32, needed: i32) -> Vec<Change> {
    let mut changes = actor.condition.shed(|what| counted(what, task, name).is_some());
    let what = What::Progress { task: task.term(), item: Some(name.clone()), done, needed };
    changes
        .extend((done > 0).then(|| Change::Gain(Effect::new(what, task.term(), Until::Removed))));
    changes
}
