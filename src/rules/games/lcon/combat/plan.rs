//! What an action will do, worked out against the gear, the abilities and the map.

use super::passive::Joined;
use super::{Act, Defence, actions, passive};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::Speed;
use crate::rules::games::lcon::affliction::Stance;
use crate::rules::games::lcon::boon::Boon;
use crate::rules::games::lcon::gear::{Gear, Reach};
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::statistic::{Pool, Trait};
use crate::rules::games::lcon::{SPEC, pools};

/// The kind and range of the gear or ability that an action attacks with.
pub fn reach(Actor { sheet, condition, .. }: &Actor, action: &Action) -> (Reach, i32) {
    let (gear, reading) =
        (gear(sheet, action), action.ability(sheet).map(|(_, it)| it.reading(&SPEC)));
    let own =
        reading.filter(|it| !adds_to_a_weapon(it) || it.reach.is_some() || it.range.is_some());
    let (reach, range) = own.map_or((gear.reach, gear.range), |it| {
        let reach = Reach::of(it.reach.as_ref().and_then(Term::read), it.range);
        (reach, it.range.or(reach.usual_range()))
    });
    (reach, range.unwrap_or_else(|| pools::maximum(sheet, condition, Pool::Spirit)))
}

fn gear(sheet: &Sheet, action: &Action) -> Gear {
    Gear::of(sheet, action.with.as_ref())
}

/// `+2 DMG`, with no damage of its own for that to add to.
pub fn adds_to_a_weapon(reading: &Reading) -> bool {
    let has = |wanted: fn(&Deed) -> bool| reading.clauses.iter().any(|it| wanted(&it.deed));
    has(|it| matches!(it, Deed::Extra(_))) && !has(|it| matches!(it, Deed::Deal(..)))
}

pub fn statistic(now: &Situation, id: ActorId, action: &Action) -> Term {
    let actor = &now.cast[id];
    let chosen =
        action.with.clone().filter(|_| matches!(action.verb.read(), Some(Act::Check | Act::Clash)));
    let named = || action.ability(&actor.sheet)?.1.reading(&SPEC).stat.clone();
    let usual = || match action.verb.read().and_then(|it: Defence| it.statistic(now.settings)) {
        Some(stat) => stat.term(),
        None => gear(&actor.sheet, action)
            .stat
            .unwrap_or(reach(actor, action).0.statistic(now.settings).term()),
    };
    action.stat.clone().or(chosen).or_else(named).unwrap_or_else(usual)
}

/// A held action is planned once with no target or heading, to check the rest.
pub fn fill(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let (actor, verb, mut notes) = (&now.cast[id], action.verb.read::<Act>(), Vec::new());
    action.plan = Plan { sure: actor.condition.lose(Boon::Steady), ..Plan::default() };
    let mut most_targets = gear(&actor.sheet, action).targets;
    if let Some(ability) =
        Invocation::of(now, id, action).filter(|_| action.verb.ability().is_some())
    {
        notes = invoke(ability, action)?;
        most_targets = ability.reading.targets.unwrap_or(most_targets);
    } else if let Some(stance) = action.aim.as_ref().and_then(Term::read::<Stance>) {
        if stance == Stance::of(&actor.condition) {
            return Err(Refusal::Barred {
                name: actor.name().clone(),
                verb: Verb::STANCE,
                why: Said::AlreadyIn(stance.term()).into(),
            });
        }
        action.plan.sure =
            [stance.take(&actor.condition), Boon::Steady.give(&actor.condition, Until::Removed)]
                .concat();
    } else if let Some(heading) = &action.heading {
        let dash = passive::with_passives(now, id, Trait::Dash);
        let metres = if verb == Some(Act::HalfDash) { (dash / 2).max(1) } else { dash };
        let (changes, told) = plain_move(now, id, heading, Gait::Ordinary, metres)?;
        action.plan.sure.extend(changes);
        (action.plan.told, action.plan.cues) = (told, vec![Cue::Moves]);
    } else if matches!(verb, Some(Act::Attack | Act::FinishOff)) {
        action.plan.bestows.extend(blow_of(&actor.sheet, action));
    }
    require_at_most(most_targets, &action.verb, &action.targets)?;
    let is_an_attack = action.nature == Nature::Contested && verb != Some(Act::Clash);
    let target = action.targets.first().copied().filter(|_| is_an_attack);
    if is_an_attack {
        action
            .targets
            .iter()
            .try_for_each(|&other| now.require_reach(id, other, reach(actor, action).1))?;
        action.plan.cues.extend(target.map(|_| Cue::Attacks));
        if action.plan.bestows.iter().any(|it| it.damage().is_some()) {
            action.plan.sure.extend(use_extra_damage(&actor.condition));
            add_damage(action.plan.extra_damage(), &mut action.plan);
        }
    }
    if action.nature != Nature::Unrolled {
        let roll = Joined {
            stat: statistic(now, id, action),
            target,
            kind: if is_an_attack { Rolls::Attacks } else { Rolls::Actions },
            x: action.spend,
            may_spend: true,
        };
        let joined = passive::join(now, id, &roll, &mut action.plan);
        notes.extend(
            (!joined.is_empty() && !now.is_hidden(id)).then(|| Said::With(joined.into()).into()),
        );
    }
    let blows = action.plan.bestows.iter().filter_map(Change::damage);
    let notes = Value::all(
        blows
            .map(|it| Gloss::Amount { amount: it.amount.into(), of: it.kind.clone() }.into())
            .chain(notes),
    );
    if !notes.is_nothing() {
        action.plan.told = Phrase::Bracketed(notes).into();
    }
    Ok(())
}

fn invoke(ability: Invocation, action: &mut Action) -> Result<Vec<Value>> {
    let Invocation { now, user, reading, name, x, .. } = ability;
    let sheet = &now.cast[user].sheet;
    action.with.take_if(|with| with == name);
    if adds_to_a_weapon(reading) {
        let weapon = || Gear::all(sheet).find(|(_, it)| it.damage.is_some()).map(|(name, _)| name);
        action.with = action.with.take().or_else(weapon);
        action.plan.bestows.extend(blow_of(sheet, action));
    }
    let notes = ability.plan(action)?;
    let extra =
        reading.clauses.iter().map(|it| if let Deed::Extra(by) = it.deed { by.at(x) } else { 0 });
    add_damage(extra.sum(), &mut action.plan);
    if let Some(Change::Damage(blow)) = action.plan.bestows.first_mut() {
        blow.piercing = reading.mods.piercing;
    }
    let was_free = action.nature == Nature::Unrolled;
    action.nature =
        if ability.is_opposed(&action.targets) { Nature::Contested } else { Nature::Unrolled };
    let is_rolled = was_free
        && action.nature == Nature::Contested
        && Speed::named(sheet, Some(name)) != Some(Speed::Fast);
    if is_rolled && !action.was_held && actions::is_out_of_rolls(now, user, |_| true) {
        return Err(Refusal::Barred {
            name: now.name_of(user),
            verb: action.verb.clone(),
            why: Said::OutOfRolls.into(),
        });
    }
    Ok(notes)
}

fn blow_of(sheet: &Sheet, action: &Action) -> Option<Change> {
    let (amount, kind) = gear(sheet, action).damage?;
    Some(Change::Damage(Damage { amount, kind: kind.term(), ..Damage::default() }))
}

fn add_damage(extra: i32, plan: &mut Plan) {
    let first = plan
        .bestows
        .iter_mut()
        .find_map(|it| if let Change::Damage(blow) = it { Some(blow) } else { None });
    first.into_iter().for_each(|blow| blow.amount += extra);
}
