//! What may be declared: three actions a turn, of which two may be rolled.

use super::{ACTIONS, Act, Defence};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::{Ability, Clause, Speed};
use crate::rules::games::lcon::affliction::{Affliction, Stance};
use crate::rules::games::lcon::gear::{BASIC, Gear};
use crate::rules::games::lcon::pools::Fate;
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
    let ability = |it: &Action| Ability::of(&now.cast[id].sheet, it.verb.ability());
    let is_fast = |it: &Action| ability(it).is_some_and(|it| it.speed == Speed::Fast);
    let is_rolled = |it: &&DeclaredAction| {
        let is_hindered = it.action.heading.is_some() && was_hindered(it);
        !is_fast(&it.action) && (it.action.nature != Nature::Unrolled || is_hindered)
    };
    turn.actions_of(id).filter(|declared| counted(declared)).filter(is_rolled).count()
        >= MOST_ROLLED
}

pub fn on_their_turn(now: &Situation, id: ActorId) -> Vec<Legal> {
    let actor = &now.cast[id];
    let usable = |it: &Ability| {
        !it.is_passive() && !it.clauses.iter().all(|(clause, _)| matches!(clause, Clause::Block(_)))
    };
    let abilities: Vec<Ability> = Ability::all(&actor.sheet).filter(usable).collect();
    let menu = Legal {
        means: abilities.iter().map(|it| Means::new(it.name.clone(), it.speed)).collect(),
        bar: abilities.is_empty().then(|| Said::NoAbility.into()),
        ..Legal::plain(Verb::ABILITY)
    };
    let stance = Legal {
        aims: Stance::terms(),
        bar: Stance::forced(&actor.condition).map(|forced| Said::HeldIn(forced.term()).into()),
        ..Legal::plain(Verb::STANCE)
    };
    let verbs = Act::VARIANTS.iter().map(|&verb| (legal(now, id, verb), false));
    let abilities = abilities.iter().map(|it| (ability(now, id, it), it.speed == Speed::Fast));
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
    Legal { nature: Nature::Contested, targets: Some(now.opponents(id)), absorb, ..base }
}

fn legal(now: &Situation, id: ActorId, verb: Act) -> Legal {
    let actor = &now.cast[id];
    let base = Legal { can_be_held: true, ..Legal::plain(verb.term()) };
    let has_x = Ability::all(&actor.sheet).any(|it| it.is_passive() && it.has_x());
    let rolled =
        Legal { spend: if has_x { Spend::Optional } else { Spend::Unwanted }, ..base.clone() };
    let weapons = Gear::all(&actor.sheet)
        .chain([(BASIC, Gear::of(&actor.sheet, None))])
        .filter(|(_, gear)| gear.damage.is_some());
    let armed = Legal {
        means: weapons.map(|(name, gear)| Means::new(name, gear.told())).collect(),
        asks_with: Asks::FromAButton,
        ..rolled.clone()
    };
    let check = || Legal { nature: Nature::Rolled, means: now.statistics(id), ..rolled.clone() };
    match verb {
        Act::Attack => attack(now, id, armed),
        Act::FinishOff => {
            let is_helpless = |other| !now.is_able(other) && !is_dead(now, other);
            let targets = Targets::one(now, |other| {
                (!is_helpless(other) || now.cast.allies(id, other))
                    .then(|| Said::IsNotHelpless.into())
            });
            let bar = targets.allowed().next().is_none().then(|| Said::NobodyHelpless.into());
            Legal { bar, can_be_held: false, ..armed }.against(Nature::Contested, targets)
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

fn is_dead(now: &Situation, id: ActorId) -> bool {
    now.cast[id].condition.track(Fate::Dead) > 0
}

fn ability(now: &Situation, id: ActorId, ability: &Ability) -> Legal {
    let is_slow = ability.speed == Speed::Slow;
    let whole_turn = ACTIONS - now.mode.actions_lost(&now.cast[id].condition);
    let base = Legal {
        note: ability.speed.into(),
        // So that the Ability menu's answer is taken.
        means: vec![Means::new(ability.name.clone(), "")],
        asks_with: Asks::Never,
        cost: if is_slow { whole_turn } else { 1 },
        spend: if ability.has_x() { Spend::X(ability.most_x(now, id)) } else { Spend::Optional },
        can_be_held: true,
        bar: ability.bar(now, id, 1, &Plan::default()),
        targets: Some(
            Targets::one(now, |it| is_dead(now, it).then(|| Said::IsDead.into())).usually(id),
        ),
        ..Legal::plain(Verb::Ability(ability.name.clone()))
    };
    if ability.is_hostile() { attack(now, id, base) } else { base }
}
