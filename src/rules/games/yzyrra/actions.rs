//! What 5 Action Points can buy.

use super::SPEC;
use super::said::Said;
use super::statistic::Statistic;
use super::weapon::{Gear, Speed};
use crate::rules::game::prelude::*;

pub const ACTION_POINTS: u8 = 5;

vocabulary! {
    pub enum Act {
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

/// An ability's `speed`: a weapon's, or so many AP.
pub fn price(ability: &Ability) -> Result<u8> {
    let Some(typed) = &ability.speed else { return Ok(Speed::Normal.cost()) };
    let points = fold(typed.as_str()).trim_end_matches("ap").trim().parse().ok();
    let speed = Speed::VARIANTS.iter().find(|&&speed| same(speed.into(), typed.as_str()));
    points
        .filter(|points| *points <= ACTION_POINTS)
        .or(speed.map(|speed| speed.cost()))
        .ok_or_else(|| Refusal::because(Said::BadSpeed))
}

pub fn strain(now: &Situation, id: ActorId, verb: Term) -> Legal {
    Legal { takes_any_skill: true, ..Legal::rolled(verb, now.statistics(id)) }
}

pub fn on_their_turn(now: &Situation, id: ActorId) -> Vec<Legal> {
    let sheet = &now.cast[id].sheet;
    let legal_use = |(it, ability): (Invocation, _)| Legal {
        cost: price(ability).unwrap_or(ACTION_POINTS),
        // So that the Ability menu's answer is taken.
        means: vec![Means::new(it.name.clone(), "")],
        asks_with: Asks::Never,
        targets: Some(now.anyone(id).several_if(it.reading.targets > Some(1))),
        spend: it.spend(),
        bar: it.bar(None, &[]),
        may_roll: it.reading.is_resisted,
        takes_a_stat: it.reading.is_resisted,
        ..Legal::plain(Verb::Ability(it.name.clone()))
    };
    let abilities =
        Vec::from_iter(Invocation::all(now, id).zip(sheet.abilities.values()).map(legal_use));
    let menu = Legal {
        cost: 0,
        means: abilities
            .iter()
            .map(|it| Means::new(it.verb.term(), Phrase::Points(it.cost)))
            .collect(),
        bar: abilities.is_empty().then(|| Said::NoAbility.into()),
        ..Legal::plain(Verb::ABILITY)
    };
    let priced =
        Act::VARIANTS.iter().map(|&verb| legal(now, id, verb)).chain(abilities).map(|legal| {
            let note = match legal.verb.read() {
                Some(Act::Attack) => Said::ByTheWeapon.into(),
                _ if legal.is_priced_by_the_gm => Said::ByTheGm.into(),
                _ => Phrase::Points(legal.cost).into(),
            };
            Legal { note, ..legal }
        });
    priced.chain([menu, Legal::plain(Verb::PASS)]).collect()
}

fn legal(now: &Situation, id: ActorId, verb: Act) -> Legal {
    let (actor, base) = (&now.cast[id], Legal::plain(verb.term()));
    let contested = || strain(now, id, verb.term()).against(Nature::Contested, now.opponents(id));
    match verb {
        Act::Attack => {
            let note = |it: Gear| Phrase::Labelled {
                name: Phrase::Points(it.speed.cost()).into(),
                value: it.told(),
            };
            let means =
                Gear::weapons(&actor.sheet).map(|(name, it)| Means::new(name, note(it))).collect();
            let armed = Legal {
                means,
                asks_with: Asks::FromAButton,
                cost: Speed::Fast.cost(),
                takes_a_stat: true,
                ..base
            };
            let sweeps = Gear::weapons(&actor.sheet).any(|(_, it)| it.targets > 1);
            armed.against(Nature::Aimed, now.opponents(id).several_if(sweeps))
        }
        Act::Move => Legal { heading: Need::Required, ..base },
        Act::DifficultMove => Legal { heading: Need::Required, cost: 2, ..base },
        Act::Aim | Act::Sustain => base,
        Act::MinorStrain => contested(),
        Act::MajorStrain => Legal { cost: 2, ..contested() },
        Act::Strain => Legal { cost: 0, is_priced_by_the_gm: true, ..strain(now, id, verb.term()) },
        Act::Talk | Act::Drop => Legal { cost: 0, ..base },
        Act::Other => Legal { cost: 0, is_priced_by_the_gm: true, needs_description: true, ..base },
    }
}

pub fn plan(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let (actor, mut notes) = (&now.cast[id], Vec::new());
    action.plan = Plan::default();
    if let Some(heading) = &action.heading {
        let go = |gait| plain_move(now, id, heading, gait, SPEC.current(actor, Statistic::Move));
        let easy = action.verb.is(Act::Move).then(|| go(Gait::Skirting).ok()).flatten();
        action.cost = if easy.is_some() { 1 } else { 2 };
        notes.extend(
            (easy.is_none() && action.verb.is(Act::Move))
                .then(|| Said::OverDifficultTerrain.into()),
        );
        (action.plan.sure, action.plan.told) = easy.map_or_else(|| go(Gait::Wading), Ok)?;
    } else if action.nature == Nature::Aimed {
        let gear = Gear::of(&actor.sheet, action.with.as_ref());
        require_at_most(gear.targets, &action.verb, &action.targets)?;
        action.targets.iter().try_for_each(|&target| now.require_reach(id, target, gear.range))?;
        (action.cost, action.plan.sure) = (gear.speed.cost(), use_extra_damage(&actor.condition));
    } else if let Some(ability) =
        Invocation::of(now, id, action).filter(|_| action.verb.ability().is_some())
    {
        (notes, action.with) = (ability.plan(action)?, None);
        action.nature =
            if ability.is_opposed(&action.targets) { Nature::Contested } else { Nature::Unrolled };
    } else if action.verb.is(Act::Aim) {
        notes.push(Said::GmGrants.into());
    }
    // An opportunistic attack is free.
    let price = now.is_up(id).then(|| Phrase::Points(action.cost).into());
    let price = Phrase::Bracketed(Value::all(price.into_iter().chain(notes)));
    action.plan.told =
        Phrase::Sentences(Value::List(vec![action.plan.told.clone(), price.into()])).into();
    Ok(())
}
