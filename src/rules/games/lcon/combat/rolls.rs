//! The rolls of a turn: what each adds, and the limit of two.

use super::actions::LconAction;
use super::attack;
use super::defence::DefenceKind;
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::LconSpeed;
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::stance::{ClashSide, Stance};
use crate::rules::games::lcon::{SPEC, roll};

const MOST_ROLLED_ACTIONS: usize = 2;

/// The roll for an action or a defence. What passive abilities add is in its plan.
pub fn request(situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
    let Actor { sheet, condition, .. } = &situation.cast[id];
    let statistic = statistic_for(situation, id, action);
    let mut modifiers = roll::statistic_modifiers(sheet, condition, &statistic);

    // Stances apply to clashes only.
    if !action.verb.is(LconAction::Check) {
        // A defence in the middle of one's own dash is in one's own turn, so it is active.
        let is_active = situation.is_up(id) && !action.was_held;
        let side = if is_active { ClashSide::Active } else { ClashSide::Reactive };
        modifiers.push(Stance::of(condition).die(side));
    }
    RollRequest::usual(modifiers)
}

/// The statistic that the player chose, or else the one that goes with the ability, the defence,
/// the gear or the kind of attack.
pub fn statistic_for(situation: &Situation, id: ActorId, action: &Action) -> Term {
    let actor = &situation.cast[id];
    if let Some(chosen) = &action.stat {
        return chosen.clone();
    }
    if matches!(action.verb.read(), Some(LconAction::Check | LconAction::Clash))
        && let Some(chosen) = &action.with
    {
        return chosen.clone();
    }
    if let Some((_, ability)) = action.ability(&actor.sheet)
        && let Some(named) = &ability.reading(&SPEC).stat
    {
        return named.clone();
    }
    if let Some(defence) = action.verb.read::<DefenceKind>()
        && let Some(statistic) = defence.statistic(situation.settings)
    {
        return statistic.term();
    }

    let usual = attack::range(actor, action).reach.statistic(situation.settings);
    attack::gear_used(&actor.sheet, action).stat.unwrap_or(usual.term())
}

/// A check is set against the world's own roll.
pub fn grade_check(
    situation: &Situation,
    check: &DeclaredAction,
    dice: &mut dyn Dice,
) -> Option<Grade> {
    let throw = &check.roll.as_ref()?.throw;
    let world = situation.rules.throw_for_the_world(check.action.against, dice)?;
    let grade = situation.rules.judge(throw, None, Some(&world));
    let how = Said::World { working: world.working, total: world.total };
    Some(Grade { how: how.into(), ..grade })
}

pub fn has_declared_all_rolled_actions(situation: &Situation, id: ActorId) -> bool {
    let declared = situation.turn.actions_of(id);
    declared.filter(|declared| counts_as_rolled(situation, declared)).count() >= MOST_ROLLED_ACTIONS
}

pub fn has_finished_all_rolled_actions(situation: &Situation, id: ActorId) -> bool {
    let finished = situation.turn.actions_of(id).filter(|declared| declared.stage == Stage::Done);
    finished.filter(|declared| counts_as_rolled(situation, declared)).count() >= MOST_ROLLED_ACTIONS
}

/// A Fast ability is a free action even if it rolls.
fn counts_as_rolled(situation: &Situation, declared: &DeclaredAction) -> bool {
    let sheet = &situation.cast[declared.actor].sheet;
    if LconSpeed::named(sheet, declared.action.verb.ability()) == Some(LconSpeed::Fast) {
        return false;
    }
    declared.action.nature != ActionNature::Unrolled || is_a_hindered_dash(situation, declared)
}

/// A dash is no longer free once its mover dodges or blocks an attack that it set off.
fn is_a_hindered_dash(situation: &Situation, declared: &DeclaredAction) -> bool {
    if declared.action.heading.is_none() {
        return false;
    }
    situation.turn.exchanges().any(|(_, attack, exchange)| {
        let defence = exchange.defence().and_then(|defence| defence.verb.read());
        attack.cause == Some(declared.ticket)
            && exchange.target == declared.actor
            && matches!(defence, Some(DefenceKind::Dodge | DefenceKind::Block))
    })
}
