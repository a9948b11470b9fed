//! What may be declared: three actions a turn, of which two may be rolled.

use super::{ACTIONS, Act, Defence, plan};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::{Speed, passives};
use crate::rules::games::lcon::affliction::{Affliction, Stance};
use crate::rules::games::lcon::gear::{BASIC, Gear};
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::statistic::Pool;

const MOST_ROLLED: usize = 2;

/// Whether a character has had all of this turn's rolled actions.
pub fn is_out_of_rolls(now: &Situation, id: ActorId, counted: fn(&DeclaredAction) -> bool) -> bool {
    let turn = &now.turn;
    // A dash is no longer free once its mover dodges or blocks what it set off.
    let was_hindered = |dash: &DeclaredAction| {
        turn.exchanges().any(|(_, attack, exchange)| {
            let defence = exchange.defence().and_then(|defence| defence.verb.read());
            attack.cause == Some(dash.ticket)
                && exchange.target == id
                && matches!(defence, Some(Defence::Dodge | Defence::Block))
        })
    };
    let is_fast =
        |it: &Action| Speed::named(&now.cast[id].sheet, it.verb.ability()) == Some(Speed::Fast);
    let is_rolled = |it: &&DeclaredAction| {
        let is_hindered = it.action.heading.is_some() && was_hindered(it);
        !is_fast(&it.action) && (it.action.nature != Nature::Unrolled || is_hindered)
    };
    turn.actions_of(id).filter(|declared| counted(declared)).filter(is_rolled).count()
        >= MOST_ROLLED
}

pub fn on_their_turn(now: &Situation, id: ActorId) -> Vec<Legal> {
    let actor = &now.cast[id];
    let usable = |it: Invocation<'_>| {
        let speed = Speed::named(&actor.sheet, Some(it.name)).filter(|it| !it.is_passive());
        speed.filter(|_| !it.reading.clauses.iter().all(|it| matches!(it.deed, Deed::Block(_))))
    };
    let abilities =
        Vec::from_iter(Invocation::all(now, id).filter_map(|it| Some((it, usable(it)?))));
    let menu = Legal {
        means: abilities.iter().map(|(it, speed)| Means::new(it.name.clone(), *speed)).collect(),
        bar: abilities.is_empty().then(|| Said::NoAbility.into()),
        ..Legal::plain(Verb::ABILITY)
    };
    let stance = Legal {
        aims: Stance::terms(),
        can_be_held: true,
        bar: Stance::forced(&actor.condition).map(|forced| Said::HeldIn(forced.term()).into()),
        ..Legal::plain(Verb::STANCE)
    };
    let verbs = Act::VARIANTS.iter().map(|&verb| (legal(now, id, verb), false));
    let abilities = abilities.iter().map(|&(it, speed)| (ability(it, speed), speed == Speed::Fast));
    let is_spent = is_out_of_rolls(now, id, |_| true);
    let limited = verbs.chain(abilities).map(|(legal, is_free)| {
        let is_over = is_spent && !is_free && legal.nature != Nature::Unrolled;
        let over = is_over.then(|| Said::OutOfRolls.into());
        Legal { bar: legal.bar.clone().or(over), ..legal }
    });
    limited.chain([stance, menu, Legal::plain(Verb::READY), Legal::plain(Verb::PASS)]).collect()
}

fn attack(now: &Situation, id: ActorId, base: Legal) -> Legal {
    let condition = &now.cast[id].condition;
    // A menu asks only when someone could answer with a Counter-Attack.
    let is_risky = now
        .cast
        .present()
        .any(|(other, _)| !now.cast.allies(id, other) && now.held_by(other).is_some());
    let most = condition.track(Pool::Strength).max(condition.track(Pool::Spirit));
    let absorb = Some(u8::try_from(most).ok().filter(|_| is_risky).unwrap_or(0));
    let many = base.targets.as_ref().is_some_and(|it| it.many)
        || Gear::all(&now.cast[id].sheet).any(|(_, it)| it.targets > 1);
    Legal {
        nature: Nature::Contested,
        targets: Some(now.opponents(id).several_if(many)),
        absorb,
        takes_a_stat: true,
        ..base
    }
}

fn legal(now: &Situation, id: ActorId, verb: Act) -> Legal {
    let actor = &now.cast[id];
    let base = Legal { can_be_held: true, ..Legal::plain(verb.term()) };
    let has_x = passives(&actor.sheet).any(|(_, it)| it.has_x());
    let rolled =
        Legal { spend: if has_x { Spend::Optional } else { Spend::Unwanted }, ..base.clone() };

    let armed = Legal {
        means: weapons(&actor.sheet).collect(),
        asks_with: Asks::FromAButton,
        ..rolled.clone()
    };
    let check = || Legal { nature: Nature::Rolled, means: now.statistics(id), ..rolled.clone() };
    match verb {
        Act::Attack => attack(now, id, armed),
        Act::FinishOff => {
            let is_helpless = |other| !now.mode.in_action(&now.cast[other]) && !is_dead(now, other);
            let targets = Targets::one(now, |other| {
                (!is_helpless(other) || now.cast.allies(id, other))
                    .then(|| Said::IsNotHelpless.into())
            });
            let bar = targets.allowed().next().is_none().then(|| Said::NobodyHelpless.into());
            Legal { bar, ..armed }.against(Nature::Contested, targets)
        }
        Act::Dash | Act::HalfDash => Legal {
            heading: Need::Required,
            bar: actor.condition.has(Affliction::Immobilised).then(|| Said::Immobilised.into()),
            ..base
        },
        Act::Check => check(),
        Act::Clash => check().against(Nature::Contested, now.opponents(id)),
        Act::Free => base,
    }
}

pub fn is_dead(now: &Situation, id: ActorId) -> bool {
    now.cast[id].condition.track(Shared::Dead) > 0
}

fn weapons(sheet: &Sheet) -> impl Iterator<Item = Means> {
    let all = Gear::all(sheet).chain([(BASIC, Gear::of(sheet, None))]);
    all.filter(|(_, gear)| gear.damage.is_some()).map(|(name, gear)| Means::new(name, gear.told()))
}

fn ability(it: Invocation, speed: Speed) -> Legal {
    let Invocation { now, user, name, reading, .. } = it;
    let Actor { sheet, condition, .. } = &now.cast[user];
    let mut targets = now.anyone(user).several_if(reading.targets > Some(1));
    for (_, access) in targets.candidates.iter_mut().filter(|(id, _)| is_dead(now, *id)) {
        *access = Access::Barred(Said::IsDead.into());
    }
    // Its own name is there so that the Ability menu's answer is taken.
    let weapons = weapons(sheet).filter(|_| plan::adds_to_a_weapon(reading));
    let base = Legal {
        note: speed.into(),
        means: [Means::new(name.clone(), "")].into_iter().chain(weapons).collect(),
        asks_with: Asks::Never,
        cost: if speed == Speed::Slow { ACTIONS - now.mode.actions_lost(condition) } else { 1 },
        spend: it.spend(),
        can_be_held: true,
        may_roll: true,
        takes_a_stat: true,
        bar: it.bar(None, &[]),
        targets: Some(targets),
        ..Legal::plain(Verb::Ability(name.clone()))
    };
    if reading.is_hostile() { attack(now, user, base) } else { base }
}
