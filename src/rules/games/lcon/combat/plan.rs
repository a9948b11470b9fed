//! What an action will do, worked out against the gear, the abilities and the map.

use super::invoke::Occasion;
use super::{Act, Defence, invoke};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::Ability;
use crate::rules::games::lcon::affliction::Stance;
use crate::rules::games::lcon::boon::Boon;
use crate::rules::games::lcon::gear::{Gear, Reach};
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::statistic::Trait;

/// The kind and range of the gear or ability that an action attacks with.
pub fn reach(sheet: &Sheet, action: &Action) -> (Reach, i32) {
    let name = action.with.as_ref().or(action.verb.ability());
    let gear = Gear::of(sheet, name);
    Ability::of(sheet, name)
        .map_or((gear.reach, gear.range), |it| Reach::with_range(it.reach, it.range))
}

pub fn statistic(sheet: &Sheet, action: &Action) -> Term {
    let chosen =
        action.with.clone().filter(|_| matches!(action.verb.read(), Some(Act::Check | Act::Clash)));
    let defends_with = action.verb.read().and_then(Defence::statistic);
    chosen.unwrap_or_else(|| defends_with.unwrap_or(reach(sheet, action).0.statistic()).term())
}

/// A held action is planned once with no target or heading, to check the rest.
pub fn fill(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let (actor, target) = (&now.cast[id], action.targets.first().copied());
    let mut plan = Plan { sure: actor.condition.lose(Boon::Steady), ..Plan::default() };
    let (verb, mut notes) = (action.verb.read::<Act>(), Vec::new());
    let is_hidden = now.is_hidden(id);
    if let Some(ability) = Ability::of(&actor.sheet, action.verb.ability()) {
        let x = action.spend.map_or(1, i32::from);
        if let Some(why) = ability.bar(now, id, x, &plan) {
            return Err(Refusal::Barred(actor.name().clone(), action.verb.clone(), why));
        }
        ability.pay(x, &mut plan);
        ability.apply(now, id, target.unwrap_or(id), x, &mut plan);
        if let Some((other, range)) = target.zip(ability.range).filter(|(other, _)| *other != id) {
            now.require_reach(id, other, range)?;
        }
        notes
            .extend((!ability.costs.is_empty() && !is_hidden).then(|| Said::For(ability.price(x))));
        let left = Some(ability.left_to_the_gm()).filter(|left| !left.is_nothing());
        notes.extend(
            left.map(|left| if is_hidden { Said::GmRulesOnPart } else { Said::GmRulesOn(left) }),
        );
        action.with = None;
    } else if let Some(stance) = action.aim.as_ref().and_then(Term::read::<Stance>) {
        if stance == Stance::of(&actor.condition) {
            let why = Said::AlreadyIn(stance.term()).into();
            return Err(Refusal::Barred(actor.name().clone(), Verb::STANCE, why));
        }
        plan.sure =
            [stance.take(&actor.condition), Boon::Steady.give(&actor.condition, Until::Removed)]
                .concat();
    } else if let Some(heading) = &action.heading {
        let dash = invoke::with_passives(now, id, Trait::Dash);
        let metres = if verb == Some(Act::HalfDash) { (dash / 2).max(1) } else { dash };
        let (changes, told) = plain_move(now, id, heading, Gait::Ordinary, metres)?;
        plan.sure.extend(changes);
        (plan.told, plan.cues) = (told, vec![Cue::Moves]);
    } else if matches!(verb, Some(Act::Attack | Act::FinishOff)) {
        let damage = Gear::of(&actor.sheet, action.with.as_ref()).damage;
        plan.bestows.extend(damage.map(|(amount, kind)| invoke::damage(amount, kind)));
    }
    let is_an_attack = action.nature == Nature::Contested && verb != Some(Act::Clash);
    if let Some(other) = target.filter(|_| is_an_attack) {
        now.require_reach(id, other, reach(&actor.sheet, action).1)?;
        plan.cues.push(Cue::Attacks);
        plan.ends = actor.condition.lose(Boon::Hidden);
    }
    if action.nature != Nature::Unrolled {
        let (stat, target) = (statistic(&actor.sheet, action), target.filter(|_| is_an_attack));
        let occasion = Occasion { stat, target, x: action.spend, may_spend: true };
        let joined = invoke::join_passives(now, id, &occasion, &mut plan);
        notes.extend((!joined.is_empty() && !is_hidden).then(|| Said::With(joined.into())));
    }
    let blows = plan.bestows.iter().filter_map(Change::damage);
    let blows = blows.map(|it| Said::Amount(it.amount.into(), it.kind.clone()));
    let notes: Vec<Said> = blows.chain(notes).collect();
    if !notes.is_empty() {
        plan.told = Phrase::Bracketed(notes.into()).into();
    }
    action.plan = plan;
    Ok(())
}
