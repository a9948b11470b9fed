//! Actions that are held ready for a trigger, and fire in the middle of someone else's.

use super::action_rolls::perform;
use super::forecasts::with_actions_unused;
use super::inputs::require_verb_unbarred;
use super::lurkers::give_away_any_lurker;
use super::stages::{finish_unrolled, land_the_sure_part};
use super::withdrawals::lost_targets;
use crate::rules::game::{Context, Distance, Invocation, Situation};
use crate::rules::model::action::{Action, Cue, LegalAction, Trigger};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Notice, Phrase, Refusal, Result};
use crate::rules::model::state::{DeclaredAction, Held, Reaction};

/// The two points at which an action can set off a held one. Its sure part is what needs no roll,
/// such as its movement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TriggerTiming {
    BeforeTheSurePart,
    AfterTheSurePart,
}

/// Checks and prices an action that is to be held. Distances can change before its trigger comes,
/// so it is planned without its targets and its heading.
pub fn plan_for_holding(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let mut planned = Action { targets: Vec::new(), heading: None, ..action.clone() };
    situation.mode.plan_action(situation, id, &mut planned)?;
    action.plan.needs_a_ruling = planned.plan.needs_a_ruling;
    // It is the last action of an individual's turn. In a team's, the wait is an action of its own.
    action.cost = if situation.is_individual() {
        planned.cost.max(situation.actions_left(id))
    } else {
        planned.cost + 1
    };
    Ok(())
}

/// Fires the held actions that the action at `index` sets off, and says whether there were any.
pub fn fire_triggers(
    situation: &mut Situation,
    index: usize,
    timing: TriggerTiming,
    context: &mut Context,
) -> bool {
    let cause = situation.turn.actions[index].clone();
    let mut any_fired = false;
    let mut held_index = 0;
    while let Some(held) = situation.held.get(held_index)
        && situation.is_able(cause.actor)
    {
        let holder = held.actor;
        if is_set_off(situation, held, &cause, timing) {
            match ready_to_fire(situation, held, Some(cause.actor)) {
                Ok(action) => {
                    situation.held.remove(held_index);
                    fire(situation, holder, action, Some(&cause), context);
                    any_fired = true;
                    continue;
                }
                // It has another chance after the sure part.
                Err(_) if timing == TriggerTiming::BeforeTheSurePart => {}
                // To say that an NPC's action stays held would give its trigger away.
                Err(_) if situation.cast[holder].sheet.npc => {}
                Err(why) => {
                    context.say(Notice::StaysHeld {
                        name: situation.name_of(holder),
                        why: why.into(),
                    });
                }
            }
        }
        held_index += 1;
    }
    any_fired
}

fn is_set_off(
    situation: &Situation,
    held: &Held,
    cause: &DeclaredAction,
    timing: TriggerTiming,
) -> bool {
    let Some(Trigger::Seen { who, cue, at_me }) = held.action.trigger else { return false };
    let holder = held.actor;
    let is_an_ally = situation.cast.are_allies(holder, cause.actor);
    let is_watched = match who {
        Some(named) => named == cause.actor,
        None => !is_an_ally,
    };
    let is_seen = is_an_ally || !situation.is_undetected(cause.actor);
    if cause.actor == holder || !is_watched || !is_seen {
        return false;
    }

    let cues = &cause.action.plan.cues;
    let cue_is_given = match cue {
        Cue::ComesInRange => {
            timing == TriggerTiming::AfterTheSurePart
                && cues.contains(&Cue::Moves)
                && situation.mode.range(situation, holder, &held.action, cause.actor)
                    == Distance::Within
        }
        cue => cues.contains(&cue),
    };
    if !cue_is_given {
        return false;
    }

    if !cause.action.targets.contains(&holder) {
        return !at_me;
    }
    // A held action that answers an attack on its holder is their defence, and no interruption.
    let forced_defence = situation.mode.forced_defence(situation, holder, cause);
    !forced_defence.is_some_and(|defence| defence.was_held)
}

/// The held action as it would be done now, checked and planned. A hostile one with no target of
/// its own takes `default_target`.
pub fn ready_to_fire(
    situation: &Situation,
    held: &Held,
    default_target: Option<ActorId>,
) -> Result<Action> {
    let holder = held.actor;
    let was_held = held.action.trigger.is_some();
    let mut action = Action { cost: 1, trigger: None, was_held, ..held.action.clone() };

    let ability = Invocation::of(situation, holder, &action);
    let is_hostile = action.nature.is_rolled_against_a_target()
        || ability.is_some_and(|ability| ability.reading.is_only_for_opponents());
    if is_hostile && action.targets.is_empty() {
        let needs_a_target = || Refusal::TriggerNeedsTarget(situation.name_of(holder));
        action.targets.push(default_target.ok_or_else(needs_a_target)?);
    }
    require_verb_unbarred(situation, holder, &legal_out_of_turn(situation, holder), &action.verb)?;
    if let Some(&lost) = lost_targets(situation, holder, &action).first() {
        let why = Phrase::IsNotOpenToIt.into();
        return Err(Refusal::BadTarget { name: situation.name_of(lost), verb: action.verb, why });
    }

    situation.mode.plan_action(situation, holder, &mut action)?;
    Ok(action)
}

/// What a character could do now, whatever their own turn has used up.
pub fn legal_out_of_turn(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    situation.mode.legal_actions(&with_actions_unused(situation, id), id)
}

/// Does an action out of turn. Nothing is left to choose, so nobody waits for its holder to roll.
/// It has no `cause` when the GM fires it.
pub fn fire(
    situation: &mut Situation,
    holder: ActorId,
    action: Action,
    cause: Option<&DeclaredAction>,
    context: &mut Context,
) {
    give_away_any_lurker(situation, holder, &action, context);
    let name = situation.name_of(holder);
    let notice = match cause {
        Some(cause) => Notice::Interrupts { name, other: situation.name_of(cause.actor) },
        None => Notice::Fired { name, was_held: action.was_held },
    };
    context.say_of(&situation.cast[holder].sheet, notice);

    let reaction = match cause {
        Some(cause) => Reaction::Interrupting(cause.actor),
        None => Reaction::Fired,
    };
    let has_a_roll = action.rolls();
    let index = situation.turn.actions.len();
    situation.turn.actions.push(DeclaredAction {
        reaction: Some(reaction),
        cause: cause.map(|cause| cause.ticket),
        ..DeclaredAction::new(context.issue_ticket(), holder, action)
    });

    land_the_sure_part(situation, index, context);
    if has_a_roll {
        perform(situation, index, context);
    } else {
        finish_unrolled(situation, index, context);
    }
}
