//! An attack against an Avoidance Roll: its modifiers, its outcome and its wounds.

use super::weapon::Weapon;
use super::{Act, Avoidance, Status, range};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::outcome::Outcome;
use crate::rules::games::sf::statistic::Statistic;
use crate::rules::games::sf::{SPEC, skill_roll};

const STANCES: [Status; 3] = [Status::Dodging, Status::Parrying, Status::Blocking];

impl Avoidance {
    fn statistic(self) -> Statistic {
        match self {
            Self::Dodge | Self::Parry => Statistic::Agility,
            Self::Block => Statistic::Brawn,
            Self::Resist => Statistic::Toughness,
        }
    }

    fn action(self) -> Action {
        Action::rolled(self.term(), None)
    }
}

/// The modifiers whose condition holds.
fn applying<const N: usize>(table: [(bool, Term, i32); N]) -> impl Iterator<Item = Modifier> {
    table
        .into_iter()
        .filter(|(holds, ..)| *holds)
        .filter_map(|(_, source, by)| Modifier::any(source, Mods::advantage(by)))
}

pub fn avoidances(now: &Situation, attack: &DeclaredAction, target: ActorId) -> Vec<Legal> {
    if now.cast[target].condition.has(Status::Unaware) {
        return Vec::new();
    }
    let ways = Avoidance::VARIANTS.iter().map(|way| {
        let modifiers = avoiding(now, target, &way.action(), attack.actor);
        let note = Value::commas(&modifiers);
        Legal { nature: Nature::Rolled, note, takes_a_stat: true, ..Legal::plain(way.term()) }
    });
    ways.chain([Legal::plain(Verb::WAIVE)]).collect()
}

/// The one with the highest total on average, and the first of equals.
pub fn best_avoidance(now: &Situation, attack: &DeclaredAction, target: ActorId) -> Action {
    // In quarters of a point: a step of Advantage is worth about 1.75 on 3d6.
    let worth = |modifier: Modifier| match modifier.amount {
        Amount::Statistic(value) => 4 * i64::from(value),
        Amount::Mods(mods) => 7 * i64::from(mods.advantage),
        Amount::Die(_) => 0,
    };
    let ways = Avoidance::VARIANTS.iter().rev().map(|way| way.action());
    let best = ways.max_by_key(|way| {
        avoiding(now, target, way, attack.actor).into_iter().map(worth).sum::<i64>()
    });
    best.unwrap_or(Avoidance::Dodge.action())
}

pub fn avoiding(now: &Situation, id: ActorId, action: &Action, by: ActorId) -> Vec<Modifier> {
    let (actor, way) = (&now.cast[id], action.verb.read().unwrap_or(Avoidance::Dodge));
    let (condition, stat) =
        (&actor.condition, action.stat.clone().unwrap_or(way.statistic().term()));
    let is_favoured = STANCES.get(way as usize).is_some_and(|&stance| condition.has(stance));
    let is_braced = condition
        .effects
        .iter()
        .any(|effect| matches!(&effect.what, What::Against(name, foe, _) if *foe == by && name.is(Status::Braced)));
    let situation = applying([
        (condition.has(Status::Offensive), Status::Offensive.term(), -2),
        (is_favoured, Term::fixed("Defensive stance"), 1),
        (is_braced, Status::Braced.term(), 1),
        (way == Avoidance::Dodge && condition.has(Status::Prone), Status::Prone.term(), -1),
    ]);
    let stat = Modifier::statistic(stat.clone(), SPEC.current(actor, &stat));
    [stat].into_iter().chain(situation).collect()
}

pub fn action_modifiers(now: &Situation, id: ActorId, action: &Action) -> Vec<Modifier> {
    let actor = &now.cast[id];
    let condition = &actor.condition;
    let statistic = |stat: Term| Modifier::statistic(stat.clone(), SPEC.current(actor, &stat));

    if action.nature != Nature::Contested {
        return action.with.clone().map(statistic).into_iter().collect();
    }
    if let Some(spell) = Invocation::of(now, id, action) {
        let stat = action.stat.as_ref().or(spell.reading.stat.as_ref());
        return vec![statistic(stat.cloned().unwrap_or(Statistic::Power.term()))];
    }
    let weapon = Weapon::of(actor, action.with.as_ref());
    let is_shooting_low = !weapon.is_melee
        && action.targets.iter().any(|&it| now.cast[it].condition.has(Status::Prone));
    // One roll serves for all its targets, so it goes by the hardest to hit.
    let past = action
        .targets
        .iter()
        .filter_map(|&it| weapon.bands_past(range::between(now, id, it).ok()?))
        .max();
    let situation = applying([
        (action.verb.is(Act::QuickAttack), Act::QuickAttack.term(), -1),
        (condition.has(Status::Offensive), Status::Offensive.term(), 1),
        (STANCES.iter().any(|&stance| condition.has(stance)), Term::fixed("Defensive stance"), -2),
        (condition.has(Status::Prone), Status::Prone.term(), -1),
        (is_shooting_low, Term::fixed("Prone target"), -1),
        (true, Term::fixed("range"), -past.unwrap_or(0)),
    ]);
    let its_own = action.with.clone().and_then(|name| Modifier::any(name, weapon.mods));
    let stat = [statistic(action.stat.clone().unwrap_or(weapon.stat.term()))].into_iter();
    stat.chain(situation).chain(its_own).collect()
}

/// Against someone who cannot roll, an attack faces the difficulty.
pub fn grade(now: &Situation, declared: &DeclaredAction, exchange: &Exchange) -> Option<Grade> {
    let total = declared.roll.as_ref()?.throw.total;
    if exchange.roll.is_none()
        && (exchange.defence().is_some() || !now.cast[exchange.target].present)
    {
        return Some(skill_roll::waived(total, now.settings));
    }
    let against = exchange.roll.as_ref().map(|roll| roll.throw.total);
    Some(Grade { opposed: Some(total), ..skill_roll::grade(total, against, now.settings) })
}

pub fn impacts(now: &Situation, declared: &DeclaredAction, exchange: &Exchange) -> Vec<Impact> {
    let (Some(outcome), Some(roll)) = (Outcome::of(exchange.grade.as_ref()), &declared.roll) else {
        return Vec::new();
    };
    // The first answer alone carries over to the attacker's next action.
    let is_first =
        declared.exchanges.iter().all(|it| it.target == exchange.target || it.grade.is_none());
    let aftermath = outcome.aftermath(declared.actor).filter(|_| is_first);
    if declared.action.verb.is(Act::Activate) {
        let given = (outcome.degrees() > 0).then(|| now.deliver_on_a_win(declared, exchange));
        return given.into_iter().flatten().chain(aftermath).collect();
    }
    let weapon = Weapon::of(&now.cast[declared.actor], declared.action.with.as_ref());
    let piercing = Modifier::net(&roll.modifiers).piercing;
    let blows = weapon.damage.into_iter().filter(|_| outcome.degrees() > 0);
    let wounds = blows.flat_map(|(wound, count)| {
        let track = if outcome == Outcome::GreatSuccess { wound.worse() } else { wound }.term();
        vec![Impact(exchange.target, Change::Harm { track, piercing }); count as usize]
    });
    wounds.chain(aftermath).collect()
}
