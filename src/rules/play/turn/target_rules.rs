//! Choosing a target by a rule: `nearest`, `weakest`, `random` or `spread`.

use super::declare::{affordable, read_action};
use crate::rules::game::prelude::*;
use crate::rules::play::orders::fallback::fallback;

/// Each takes a search of the map.
const MOST_TRIED: usize = 4;

/// `input` with its target chosen, if it names a rule. Those who are within reach come first, and
/// then those who can be reached in this turn.
/// Without `cx` no die is thrown, for a mere trial.
pub fn aimed<'a>(
    now: &Situation,
    id: ActorId,
    input: &'a ActionInput,
    cx: Option<&mut Context>,
) -> Result<Cow<'a, ActionInput>> {
    let Some(pick) = input.to_pick(&now.cast) else { return Ok(Cow::Borrowed(input)) };
    let all = affordable(now, id);
    let legal = Legal::find(&all, input.action.as_ref())?;
    let targets = legal.targets.clone().unwrap_or_else(|| now.opponents(id));
    // What can be done to anyone is for one's own side.
    let is_kind = targets.default == Some(id) && !is_hostile(now, id, legal, input);
    let is_meant = |&it: &ActorId| {
        now.cast.allies(id, it) == is_kind
            && !now.cast[it].is_an_object
            && (is_kind || now.stands(it))
    };
    let mut ranked = Vec::from_iter(targets.allowed().filter(is_meant));
    ranked.sort_by_key(|&other| (rank(now, id, other, pick), distance(now, id, other)));
    let at = |other| ActionInput {
        target: None,
        targets: now.cast.identities(&[other]),
        pick: Some(pick),
        ..input.clone()
    };
    let works = |&other: &ActorId| {
        matches!(read_action(now, id, &at(other)), Ok(_) | Err(Refusal::Missing(_)))
    };
    let wanted = if pick == Pick::Random { ranked.len() } else { 1 };
    let mut pool = Vec::from_iter(ranked.iter().copied().filter(works).take(wanted));
    if pool.is_empty() {
        let mut nearest = ranked.clone();
        nearest.sort_by_key(|&other| distance(now, id, other));
        nearest.truncate(MOST_TRIED);
        let can_be_caught =
            |other: &ActorId| nearest.contains(other) && closes_in(now, id, &at(*other));
        pool.extend(ranked.iter().copied().filter(can_be_caught).take(wanted));
    }
    if pool.is_empty() {
        pool = ranked;
    }
    let face = cx.filter(|_| pick == Pick::Random && pool.len() > 1).map_or(1, |cx| {
        cx.throw(now.occasion(id, Purpose::Order), |dice| dice.roll(pool.len() as u32))
    });
    let chosen =
        pool.get(face as usize - 1).ok_or_else(|| Refusal::NoTargets(legal.verb.clone()))?;
    Ok(Cow::Owned(at(*chosen)))
}

/// Whether they could close in and make the attack, all in this turn.
fn closes_in(now: &Situation, id: ActorId, attack: &ActionInput) -> bool {
    let attack = [attack.clone().unattended()];
    let mut then = now.trial();
    while let Some(next) = fallback(&then, id, &attack)
        && let Ok(action) = read_action(&then, id, &next)
        && action.cost > 0
    {
        if action.nature.is_an_attack() {
            return true;
        }
        for change in &action.plan.sure {
            then.cast[id].condition.take(change);
        }
        let made = DeclaredAction::new(then.turn.ticket, id, action);
        then.turn.actions.push(DeclaredAction { stage: Stage::Done, ..made });
    }
    false
}

fn is_hostile(now: &Situation, id: ActorId, legal: &Legal, input: &ActionInput) -> bool {
    let with = input.with.as_ref().and_then(|it| super::resolve::find_means(legal, it).ok());
    let action = Action {
        with: with.or(legal.means.first().map(|it| it.name.clone())),
        ..Action::plain(legal.verb.clone())
    };
    Invocation::of(now, id, &action).is_some_and(|it| it.reading.is_only_for_opponents())
}

fn rank(now: &Situation, id: ActorId, other: ActorId, pick: Pick) -> i32 {
    let target = &now.cast[other];
    match pick {
        Pick::Nearest | Pick::Random => 0,
        // Of an NPC whose numbers are hidden, players know only whether it is hurt.
        Pick::Weakest if now.is_hidden(other) && !now.cast[id].sheet.npc => {
            if now.mode.is_hurt(target) { i32::MIN } else { i32::MAX }
        }
        Pick::Weakest => now.mode.vigour(target),
        Pick::Spread => now.attacked.iter().position(|it| *it == other).map_or(-1, |at| at as i32),
    }
}

/// In squares on a map, or else in range bands.
pub fn distance(now: &Situation, id: ActorId, other: ActorId) -> i32 {
    match now.cast[id].condition.place.zip(now.cast[other].condition.place) {
        Some((here, there)) => here.steps(there),
        None => now.gap(id, other, &now.spec().bands),
    }
}
