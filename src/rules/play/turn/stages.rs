//! Taking each character's actions through their stages, as far as they go without anyone's answer.
//!
//! An action is `Declared`. It is checked again and does its *sure part*, which needs no roll, such
//! as its movement: it is then `Begun`. In a team's turn its roll is then `Due` from its player. At
//! last it is `Done`, though its targets may have yet to answer.
//!
//! Throughout, `index` is an action's place in `Turn::actions`.

use super::action_rolls::perform;
use super::consequences::post_consequences;
use super::declarations::{priced_actions, too_costly};
use super::held_actions::{TriggerTiming, fire_triggers};
use super::inputs::require_verb_unbarred;
use super::lurkers::stop_lurking;
use super::set_off::let_foes_answer_a_move;
use super::waits::{end_wait, is_held_up};
use super::withdrawals::{hand_back_as_refused, withdraw};
use crate::rules::game::{Context, Distance, Situation};
use crate::rules::model::action::{Action, ActionNature, Verb};
use crate::rules::model::character::{ActorId, Impact};
use crate::rules::model::fact::{Entry, Fact, Notice, Phrase, Result};
use crate::rules::model::state::{Cause, Conflict, DeclaredAction, Held, Stage};
use crate::rules::play::view::story::{has_a_sure_part_to_tell, tell_acted, turn_stamper};

/// Takes one action one stage further, and says whether there was one to take.
pub fn advance_one_action(situation: &mut Situation, context: &mut Context) -> bool {
    let Some(index) = situation.turn.position(|declared| can_advance(situation, declared)) else {
        return false;
    };
    if situation.turn.actions[index].stage == Stage::Declared {
        begin_action(situation, index, context);
    } else {
        continue_action(situation, index, context);
    }
    true
}

fn can_advance(situation: &Situation, declared: &DeclaredAction) -> bool {
    let id = declared.actor;
    let is_locked = situation.turn.locked && !situation.turn.awaits(id);
    matches!(declared.stage, Stage::Declared | Stage::Begun)
        && next_action(situation, id).is_some_and(|next| next.ticket == declared.ticket)
        && (situation.is_individual() || is_locked)
        && !is_held_up(situation, declared)
}

/// Locks a team's turn once its last declaration has come in.
pub fn lock_declarations(situation: &mut Situation, context: &mut Context) {
    if situation.is_individual() || situation.turn.locked || !situation.turn.undeclared.is_empty() {
        return;
    }
    situation.turn.locked = true;
    if situation.turn.actions.iter().any(|declared| declared.action.verb != Verb::PASS) {
        context.say(Fact::aside(Notice::Locked));
    }
}

/// The first of a character's actions that is not done. In a team's turn, what costs nothing, such
/// as a stance, comes first.
pub fn next_action(conflict: &Conflict, id: ActorId) -> Option<&DeclaredAction> {
    let undone = || conflict.turn.actions_of(id).filter(|declared| declared.stage != Stage::Done);
    if !conflict.is_individual()
        && let Some(free) = undone().find(|declared| declared.action.cost == 0)
    {
        return Some(free);
    }
    undone().next()
}

/// Checks the action again, lets it be interrupted, and does its sure part.
fn begin_action(situation: &mut Situation, index: usize, context: &mut Context) {
    match planned_again(situation, &situation.turn.actions[index]) {
        Ok(action) => situation.turn.actions[index].action = action,
        Err(refusal) => {
            hand_back_as_refused(situation, index, refusal, context);
            return;
        }
    }
    let is_interrupted = fire_triggers(situation, index, TriggerTiming::BeforeTheSurePart, context)
        || let_foes_answer_a_move(situation, index, context);
    if !is_interrupted {
        land_the_sure_part(situation, index, context);
    }
}

/// The action with a plan for the conflict as it now stands, at the cost that it was declared at.
fn planned_again(situation: &Situation, declared: &DeclaredAction) -> Result<Action> {
    let mut action = declared.action.clone();
    if action.verb == Verb::PASS {
        return Ok(action);
    }
    if situation.is_individual() {
        require_still_legal(situation, declared)?;
    }
    if action.trigger.is_none() {
        situation.mode.plan_action(situation, declared.actor, &mut action)?;
        action.cost = declared.action.cost;
    }
    Ok(action)
}

/// Refuses a queued action that could not be declared now, after those before it.
fn require_still_legal(situation: &Situation, declared: &DeclaredAction) -> Result {
    let DeclaredAction { actor: id, action, .. } = declared;
    let mut trial = situation.trial();
    withdraw(&mut trial, *id);
    let legal_actions = priced_actions(&trial, *id);
    require_verb_unbarred(situation, *id, &legal_actions, &action.verb)?;

    let is_listed = legal_actions.iter().any(|legal| legal.verb == action.verb);
    let actions_left = trial.actions_left(*id);
    if is_listed && action.cost > actions_left && action.trigger.is_none() {
        return Err(too_costly(situation, action, actions_left));
    }
    Ok(())
}

pub fn land_the_sure_part(situation: &mut Situation, index: usize, context: &mut Context) {
    add_unseen_targets(situation, index, context);

    let declared = &mut situation.turn.actions[index];
    declared.stage = Stage::Begun;
    let cause = Cause::Sure(declared.ticket);
    let impacts = Impact::all_on(declared.actor, declared.action.plan.before_the_roll.clone());
    situation.land_now(cause, impacts);
}

fn add_unseen_targets(situation: &mut Situation, index: usize, context: &mut Context) {
    let DeclaredAction { actor, action, .. } = &situation.turn.actions[index];
    for unseen in situation.mode.unseen_targets(situation, *actor, action) {
        stop_lurking(situation, unseen, context);
        situation.turn.actions[index].action.targets.push(unseen);
    }
}

/// Goes on from the sure part: to the action's roll, or to its end if it has none.
fn continue_action(situation: &mut Situation, index: usize, context: &mut Context) {
    if !situation.turn.actions[index].action.rolls() {
        finish_unrolled(situation, index, context);
        fire_triggers(situation, index, TriggerTiming::AfterTheSurePart, context);
        return;
    }
    if let Some(why) = obstacle(situation, index) {
        stop_action(situation, index, why, context);
        return;
    }
    let is_interrupted = fire_triggers(situation, index, TriggerTiming::AfterTheSurePart, context);
    if is_interrupted {
        return;
    }

    if situation.is_individual() {
        perform(situation, index, context);
    } else {
        situation.turn.actions[index].stage = Stage::Due(context.issue_ticket());
    }
}

/// Why an action that has begun cannot be rolled: an interruption has taken its target out of
/// reach.
pub fn obstacle(situation: &Situation, index: usize) -> Option<Phrase> {
    let DeclaredAction { actor, action, .. } = &situation.turn.actions[index];
    let target = *action.targets.first()?;
    if action.nature == ActionNature::Contested
        && situation.mode.range(situation, *actor, action, target) == Distance::Beyond
    {
        return Some(Phrase::OutOfReach(situation.name_of(target)));
    }
    None
}

/// Takes an action out of the turn unfinished. Its actor stays wherever they had got to.
pub fn stop_action(situation: &mut Situation, index: usize, why: Phrase, context: &mut Context) {
    let DeclaredAction { ticket, actor, action, .. } = situation.turn.actions.remove(index);
    if action.verb == Verb::PASS {
        return;
    }
    let notice = Notice::Stopped { name: situation.name_of(actor), verb: action.verb.clone(), why };
    let in_their_turn = turn_stamper(situation, actor, ticket);
    context.log(in_their_turn(Entry::new(notice)));
    situation.turn.stopped.push((actor, action.verb));
}

/// Finishes an action that has no roll, or that is only being held.
pub fn finish_unrolled(situation: &mut Situation, index: usize, context: &mut Context) {
    situation.turn.actions[index].stage = Stage::Done;
    let DeclaredAction { actor, action, .. } = situation.turn.actions[index].clone();
    if action.trigger.is_some() {
        situation.held.push(Held { actor, action });
    } else if action.nature == ActionNature::Waiting {
        end_wait(situation, actor, &action, context);
    } else if action.verb != Verb::PASS {
        post_consequences(situation, index, None, context);
        if !declaration_said_it_all(situation, &situation.turn.actions[index], context) {
            tell_acted(situation, index, context);
        }
    }
}

/// Whether an action was declared just now, and does nothing that its declaration did not tell.
fn declaration_said_it_all(
    situation: &Situation,
    declared: &DeclaredAction,
    context: &Context,
) -> bool {
    let plan = &declared.action.plan;
    let is_its_own = |cause| cause == Cause::Waiting(declared.ticket);
    situation.is_individual()
        && context.is_new(declared.ticket)
        && !has_a_sure_part_to_tell(declared)
        && plan.for_targets.is_empty()
        && plan.for_own_side.is_empty()
        && situation.ledger.landed_impacts(is_its_own).is_empty()
        && situation.ledger.waiting_impacts(is_its_own).is_empty()
}
