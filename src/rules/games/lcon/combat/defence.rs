//! Dodging, blocking, resisting and counter-attacking.

use super::passive::Joined;
use super::{Act, Defence, Surprise, actions, passive, plan};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::Speed;
use crate::rules::games::lcon::affliction::Affliction;
use crate::rules::games::lcon::boon::Boon;
use crate::rules::games::lcon::gear::{DamageType, Gear};
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::statistic::{Pool, Statistic};
use crate::rules::games::lcon::{DODGE_STAT, RESIST_STAT, SPEC};

impl Defence {
    /// A Counter-Attack uses the held attack's.
    pub fn statistic(self, settings: &Settings) -> Option<Statistic> {
        match self {
            Self::Dodge => Some(settings.get(&DODGE_STAT).0),
            Self::Block => Some(Statistic::Perception),
            Self::Resist => Some(settings.get(&RESIST_STAT).0),
            Self::Counter => None,
        }
    }

    pub fn crit(self) -> Option<Affliction> {
        match self {
            Self::Dodge => Some(Affliction::Staggered),
            Self::Block => Some(Affliction::Dazed),
            Self::Resist | Self::Counter => None,
        }
    }
}

pub fn blow(attack: &DeclaredAction) -> Option<&Damage> {
    attack.action.plan.bestows.iter().find_map(Change::damage)
}

fn is_unaware(now: &Situation, attack: &DeclaredAction, id: ActorId) -> bool {
    now.cast[id].condition.has(Surprise::Unaware) || now.is_undetected(attack.actor)
}

/// The gear and abilities that can block now: those that cost nothing first, and then the best.
fn shields(now: &Situation, id: ActorId) -> Vec<(Term, i32, bool)> {
    let sheet = &now.cast[id].sheet;
    let is_passive =
        |it: &Invocation| Speed::named(sheet, Some(it.name)).is_some_and(Speed::is_passive);
    let can_use = |it: &Invocation| {
        it.reading.block(1) > 0
            && it.bar(None, &[]).is_none()
            && (!is_passive(it) || it.unmet(None).is_empty())
    };
    let is_free = |it: &Invocation| it.reading.costs.is_empty() && it.unmet(None).is_empty();
    let abilities = Invocation::all(now, id)
        .filter(can_use)
        .map(|it| (it.name.clone(), it.reading.block(1), is_free(&it)));
    let gear = Gear::all(sheet).map(|(name, gear)| (name, gear.block, true));
    let mut all = Vec::from_iter(gear.chain(abilities).filter(|(_, block, _)| *block > 0));
    all.sort_by_key(|&(_, block, is_free)| (!is_free, -block));
    all
}

/// How much a Block takes off.
pub fn blocked(now: &Situation, id: ActorId, block: &Action) -> i32 {
    let gear = Gear::of(&now.cast[id].sheet, block.with.as_ref());
    Invocation::of(now, id, block).map_or(gear.block, |it| it.reading.block(it.x))
}

/// Each part of a blow as it would reach a target who made no defence.
fn unopposed(now: &Situation, attack: &DeclaredAction, id: ActorId) -> Vec<Damage> {
    let parts = attack.action.plan.bestows.iter().filter(|it| it.damage().is_some()).cloned();
    now.deliver(id, parts).iter().filter_map(|it| it.1.damage().cloned()).collect()
}

/// The held attack, turned on the attacker.
fn counter(now: &Situation, attack: &DeclaredAction, id: ActorId) -> Result<Action, Box<Said>> {
    let is_an_attack =
        |held: &&Action| held.nature == Nature::Contested && !held.verb.is(Act::Clash);
    let held = now.held_by(id).filter(is_an_attack).ok_or(Said::NothingDelayed)?;
    let mut action = Action { targets: vec![attack.actor], trigger: None, ..held.clone() };
    plan::fill(now, id, &mut action).map_err(|why| Said::DelayedFails(why.into()))?;
    // The defence's own verb takes the place of an ability's name.
    let aim = action.verb.ability().cloned().filter(|_| action.with.is_some());
    let with = action.with.clone().or(Some(action.verb.term()));
    let (verb, targets) = (Defence::Counter.term().into(), Vec::new());
    Ok(Action { verb, with, aim, targets, nature: Nature::Rolled, was_held: true, ..action })
}

pub fn legal(now: &Situation, attack: &DeclaredAction, id: ActorId) -> Vec<Legal> {
    let (actor, waive) = (&now.cast[id], Legal::plain(Verb::WAIVE));

    if attack.action.verb.is(Act::Clash) {
        return vec![Legal::rolled(Act::Clash.term(), now.statistics(id)), waive];
    }
    let parts = unopposed(now, attack, id);
    let absorbable = |pool: Pool| {
        let its = parts
            .iter()
            .filter(|it| it.kind.read().unwrap_or(DamageType::Basic).absorbed_by() == pool);
        its.filter_map(|it| it.through).sum::<i32>().min(actor.condition.track(pool))
    };
    let absorb = u8::try_from(absorbable(Pool::Strength) + absorbable(Pool::Spirit)).ok();
    let is_dashing = now
        .turn
        .actions_of(id)
        .any(|declared| Some(declared.ticket) == attack.cause && declared.action.heading.is_some());
    let is_spent =
        is_dashing && actions::is_out_of_rolls(now, id, |declared| declared.stage == Stage::Done);
    let ways = Defence::VARIANTS.iter().map(|&way| {
        let shields = if way == Defence::Block { shields(now, id) } else { Vec::new() };
        let bar = match way {
            Defence::Resist => None,
            _ if is_unaware(now, attack, id) => Some(Said::Unaware),
            Defence::Counter => counter(now, attack, id).err().map(|why| *why),
            _ if is_spent => Some(Said::DashWouldRoll),
            Defence::Block if shields.is_empty() => Some(Said::NoShield),
            Defence::Block | Defence::Dodge => None,
        };
        let note = match way {
            Defence::Block | Defence::Resist if !attack.action.verb.is(Act::Attack) => {
                Said::AWinStopsIt
            }
            Defence::Dodge => Said::AllOrNothing,
            Defence::Block => Said::LessDamage,
            Defence::Resist => Said::HalfDamage,
            Defence::Counter => Said::LoserTakesIt,
        };
        let means =
            shields.into_iter().map(|(name, block, _)| Means::new(name, Said::Block(block)));
        let spend = if way == Defence::Counter { Spend::Unwanted } else { Spend::Optional };
        let legal = Legal {
            asks_with: Asks::FromAButton,
            spend,
            takes_a_stat: true,
            ..Legal::rolled(way.term(), means.collect())
        };
        let absorb = absorb.filter(|_| matches!(way, Defence::Block | Defence::Counter));
        Legal { note: note.into(), absorb, bar: bar.map(Remark::from), ..legal }
    });
    ways.chain([waive]).collect()
}

pub fn fill(
    now: &Situation,
    attack: &DeclaredAction,
    id: ActorId,
    action: &mut Action,
    may_spend: bool,
) -> Result {
    let actor = &now.cast[id];
    if action.verb.is(Defence::Counter) {
        let held = counter(now, attack, id).map_err(|why| Refusal::because(*why))?;
        let absorb = action.absorb.or(held.absorb);
        let stated = [held.stated.clone(), action.stated.clone()].concat();
        let description = action.description.take().or(held.description.clone());
        *action = Action {
            absorb,
            stated,
            description,
            stat: action.stat.take().or(held.stat.clone()),
            ..held
        };
    } else if action.rolls() {
        action.plan = Plan { sure: actor.condition.lose(Boon::Steady), ..Plan::default() };
        let stated_x = action.spend;
        if let Some(ability) =
            Invocation::of(now, id, action).filter(|_| action.verb.is(Defence::Block))
        {
            // Unless it is given, its x is the least that stops what would land, or the most that can be paid.
            let most = if ability.reading.has_x() { ability.most_x() } else { 1 };
            let needed: i32 = unopposed(now, attack, id).iter().filter_map(|it| it.through).sum();
            action.spend = stated_x
                .or((1..most).find(|&x| ability.reading.block(x.into()) >= needed))
                .or(Some(most));
            let mut aimed = Action { targets: vec![attack.actor], ..action.clone() };
            let notes = ability.with_x(action.spend).plan(&mut aimed)?;
            action.plan = Plan { told: Phrase::Bracketed(notes.into()).into(), ..aimed.plan };
            if !ability.reading.is_hostile() {
                // It has no clash of its own to share out, and only its unread part is about the attacker.
                let own = action.plan.bestows.extract_if(.., |it| !matches!(it, Change::Unread(_)));
                action.plan.also.extend(Impact::all(id, own));
            }
        }
        let roll = Joined {
            stat: plan::statistic(now, id, action),
            target: None,
            kind: Rolls::Defences,
            x: stated_x,
            may_spend,
        };
        passive::join(now, id, &roll, &mut action.plan);
    }
    Ok(())
}

fn ready(now: &Situation, attack: &DeclaredAction, id: ActorId, mut action: Action) -> Action {
    // Only a Counter-Attack can be refused.
    fill(now, attack, id, &mut action, false).ok();
    action
}

/// The unaware can only Resist, and whoever delayed an attack for this has already chosen.
pub fn foregone(now: &Situation, attack: &DeclaredAction, id: ActorId) -> Option<Action> {
    if attack.action.verb.is(Act::Clash) {
        return None;
    }
    if is_unaware(now, attack, id) {
        return Some(ready(now, attack, id, Action::rolled(Defence::Resist.term(), None)));
    }
    match now.held_by(id)?.trigger {
        Some(Trigger::Seen { who, cue: Cue::Attacks, .. })
            if who.is_none_or(|who| who == attack.actor) =>
        {
            counter(now, attack, id).ok()
        }
        _ => None,
    }
}

/// Weighs what each way would save by the defender's own statistic, and pays for no block.
pub fn best(now: &Situation, attack: &DeclaredAction, id: ActorId) -> Action {
    let stat = |stat: Statistic| SPEC.current(&now.cast[id], stat);
    if attack.action.verb.is(Act::Clash) {
        let with = Statistic::VARIANTS.iter().copied().max_by_key(|&it| stat(it));
        let clash = Action::rolled(Act::Clash.term(), with.map(Statistic::term));
        return ready(now, attack, id, clash);
    }
    let (amount, open) = (blow(attack).map_or(0, |it| it.amount), legal(now, attack, id));
    let shield = shields(now, id).into_iter().find(|(.., is_free)| *is_free);
    let block = shield.map(|(name, block, _)| (Defence::Block, Some(name), block.min(amount)));
    let ways =
        [Some((Defence::Resist, None, amount / 2)), block, Some((Defence::Dodge, None, amount))]
            .into_iter()
            .flatten();
    // A d12 adds 6.5 on average.
    let worth = |(way, _, saved): &(Defence, _, i32)| {
        (2 * way.statistic(now.settings).map_or(0, stat) + 13).max(1)
            * if amount == 0 { 1 } else { *saved }
    };
    let best = ways
        .filter(|(way, ..)| open.iter().any(|legal| legal.verb.is(*way) && legal.bar.is_none()))
        .max_by_key(worth);
    let (way, with, _) = best.unwrap_or((Defence::Resist, None, 0));
    ready(now, attack, id, Action::rolled(way.term(), with))
}
