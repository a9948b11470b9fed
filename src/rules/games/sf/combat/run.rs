//! A Run, which gathers speed over consecutive turns: 2, 2½ and then 3 times Movement.
//!
//! An effect counts the turns. It ends with the runner's next turn, unless they Run again.

use super::status::CombatStatus;
use crate::rules::game::prelude::*;

const TURNS_TO_FULL_SPEED: i32 = 3;

/// How far a Run in this turn would go, in halves of the character's Movement.
pub fn speed_in_halves(actor: &Actor) -> i32 {
    match turns_with_this_one(actor) {
        1 => 4,
        2 => 5,
        _ => 6,
    }
}

pub fn is_under_way(actor: &Actor) -> bool {
    turns_so_far(actor) > 0
}

/// The changes that carry a Run into the next turn.
pub fn carry_on(actor: &Actor) -> Vec<Change> {
    let name = CombatStatus::Running.term();
    let running = EffectKind::Progress {
        task: name.clone(),
        item: None,
        done: turns_with_this_one(actor),
        needed: TURNS_TO_FULL_SPEED,
    };

    let mut changes = stop(actor);
    changes.push(Change::Gain(Effect::new(running, name, Until::EndOfNextTurn)));
    changes
}

/// The changes that end any Run.
pub fn stop(actor: &Actor) -> Vec<Change> {
    actor.condition.changes_to_lose_if(|effect| turns_counted_by(effect).is_some())
}

fn turns_with_this_one(actor: &Actor) -> i32 {
    (turns_so_far(actor) + 1).min(TURNS_TO_FULL_SPEED)
}

fn turns_so_far(actor: &Actor) -> i32 {
    actor.condition.effects.iter().find_map(|effect| turns_counted_by(&effect.kind)).unwrap_or(0)
}

fn turns_counted_by(effect: &EffectKind) -> Option<i32> {
    match effect {
        EffectKind::Progress { task, done, .. } if task.is(CombatStatus::Running) => Some(*done),
        _ => None,
    }
}
