//! Declaring actions, and changing them.

use super::ahead::{close_the_filed, has_filed, must_file_ahead, on_their_turn};
use super::aim::aimed;
use super::hand_back::start_over;
use super::resolve::resolve_action;
use super::routine::remember;
use super::sight::give_away_any_lurker;
use super::waiting::{check_waiting, choose_action, is_interrupted, when_fired};
use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::lodge_petition;
use crate::rules::play::view::story::{in_turn, tell_declared};

/// What a change to a locked action costs, unless the GM says otherwise.
pub const CHANGED_PLAN: Mods = Mods::advantage(-1);

/// Actions that cost nothing could otherwise go on for ever.
pub const MOST_ACTIONS: usize = 20;

pub fn changed_plan(mods: Mods) -> Option<Modifier> {
    Modifier::any(Term::fixed("changed plan"), mods)
}

/// What a character could declare now, or why they cannot.
pub fn legal_actions(now: &Situation, id: ActorId, replace: bool) -> Result<Vec<Legal>> {
    if must_file_ahead(now, id) {
        return Ok(affordable(&on_their_turn(now, id, starts_over(now, replace)), id));
    }
    require_their_turn(now, id)?;
    Ok(affordable(&foreseen(now, id, starts_over(now, replace)), id))
}

pub fn require_their_turn(now: &Situation, id: ActorId) -> Result {
    now.require_underway()?;
    let name = now.name_of(id);
    if !now.is_up(id) {
        return Err(Refusal::NotTheirTurn { name, up: now.who_is_up() });
    }
    let has_acted = now.turn.actions_of(id).next().is_some();
    let can_change =
        now.turn.awaits(id) || now.turn.actions_of(id).any(DeclaredAction::can_be_withdrawn);
    match (now.is_able(id), can_change) {
        (_, false) if has_acted => Err(Refusal::AlreadyRolled(name)),
        (false, _) => Err(Refusal::OutOfAction(name)),
        (true, false) => Err(Refusal::TooLate(name)),
        (true, true) => Ok(()),
    }
}

/// With one action a turn, a second declaration can only mean a change.
pub fn starts_over(now: &Situation, replace: bool) -> bool {
    replace || (now.spec().actions_a_turn == 1 && !now.spec().has_free_actions)
}

/// The conflict as it will stand once the character's declared actions have all gone well.
pub fn foreseen<'a>(now: &'a Situation, id: ActorId, starts_over: bool) -> Situation<'a> {
    let mut future = now.trial();
    if starts_over && now.turn.actions_of(id).next().is_some() {
        start_over(&mut future, id);
        return future;
    }
    for declared in now.turn.actions_of(id).filter(|declared| declared.stage != Stage::Done) {
        let plan = &declared.action.plan;
        let hoped = plan
            .sure
            .iter()
            .chain(plan.branches.first().into_iter().flat_map(|best| &best.changes));
        let cause = Cause::Sure(declared.ticket);
        future.land_now(cause, Impact::all(id, hoped.cloned()));
    }
    future
}

pub fn affordable(now: &Situation, id: ActorId) -> Vec<Legal> {
    let (mut all, left) = (now.mode.legal_actions(now, id), now.actions_left(id));
    for legal in
        all.iter_mut().filter(|legal| legal.cost.max(u8::from(legal.verb == Verb::PASS)) > left)
    {
        legal.bar = Some(match left {
            0 => Phrase::AllDeclared.into(),
            _ => Phrase::Unaffordable { cost: now.measure(legal.cost), left: now.measure(left) }
                .into(),
        });
    }
    all
}

pub fn too_costly(now: &Situation, action: &Action, left: u8) -> Refusal {
    let [cost, left] = [action.cost, left].map(|it| Box::new(now.measure(it)));
    let counts_the_wait = action.trigger.is_some() && !now.is_individual();
    Refusal::TooCostly { verb: action.verb.clone(), cost, left, counts_the_wait }
}

/// `2 AP`, for a character who is part of the way through an individual turn.
pub fn rest_of_turn(now: &Situation, id: ActorId) -> Option<Value> {
    let left = now.actions_left(id);
    (now.is_individual() && left < now.spec().actions_a_turn).then(|| now.measure(left))
}

/// Reads an input against the state in which it will be carried out.
pub fn read_action(now: &Situation, id: ActorId, input: &ActionInput) -> Result<Action> {
    let (input, legal) = (&*aimed(now, id, input, None)?, affordable(now, id));
    let chosen = choose_action(now, id, &legal, input)?;
    let mut action = resolve_action(chosen, input, id, now)
        .map_err(|why| within_their_means(now, id, input, why))?;
    let left = now.actions_left(id);
    if action.verb == Verb::PASS {
        action.cost = left;
    } else if action.trigger.is_some() {
        let Action { cost, plan, .. } = when_fired(now, id, &action)?;
        action.plan.needs_a_ruling = plan.needs_a_ruling;
        // It is the last of an individual turn. In a team's, the wait takes an action of its own.
        action.cost = if now.is_individual() { cost.max(left) } else { cost + 1 };
    } else {
        now.mode.plan_action(now, id, &mut action)?;
    }
    if action.cost > left {
        return Err(too_costly(now, &action, left));
    }
    check_waiting(now, id, &action)?;
    Ok(action)
}

/// Leaves off a menu whatever the rest of the turn cannot pay for, unless that is everything.
fn within_their_means(
    now: &Situation,
    id: ActorId,
    input: &ActionInput,
    mut why: Refusal,
) -> Refusal {
    if let Refusal::Missing(Question { field: Field::With, choices, .. }) = &mut why
        && input.guided
        && input.with.is_none()
    {
        let is_affordable = |it: &&Choice| {
            let input = ActionInput { with: Some(it.name.clone()), ..input.clone() };
            !matches!(read_action(now, id, &input), Err(Refusal::TooCostly { .. }))
        };
        let affordable = Vec::from_iter(choices.iter().filter(is_affordable).cloned());
        if !affordable.is_empty() {
            *choices = affordable;
        }
    }
    why
}

pub fn declare(now: &mut Situation, id: ActorId, input: &ActionInput, cx: &mut Context) -> Result {
    require_their_turn(now, id)?;
    let (sheet, is_awaited) = (&now.cast[id].sheet, now.turn.awaits(id));
    let (name, starts_over) = (sheet.name.clone(), starts_over(now, input.replace));
    let (is_locked, by_gm) = (now.turn.locked && !is_awaited, input.by_gm);
    if is_locked && !starts_over {
        return Err(Refusal::Locked(name));
    }
    if starts_over && now.is_individual() && is_interrupted(now, id) {
        return Err(Refusal::Interrupted(name));
    }
    let then = foreseen(now, id, starts_over);
    let input = &*aimed(&then, id, input, Some(cx))?;
    let (action, kept) = (read_action(&then, id, input)?, then.turn.actions_of(id).count());
    if action.verb != Verb::PASS && !starts_over && now.turn.actions_of(id).count() >= MOST_ACTIONS
    {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }
    let earlier: Vec<&DeclaredAction> =
        now.turn.actions_of(id).filter(|it| it.can_be_withdrawn() || now.is_individual()).collect();
    let earlier = &earlier[if now.is_individual() { kept } else { 0 }..];
    if starts_over && matches!(earlier[..], [only] if only.action == action) {
        return Err(Refusal::AlreadyDeclared(name));
    }
    let manner = match (earlier.is_empty(), starts_over, action.verb == Verb::PASS) {
        _ if is_locked && !by_gm => Manner::AsksToChange,
        (false, true, _) => Manner::Changes,
        (.., true) if now.turn.actions_of(id).next().is_some() => Manner::PassesTheRest,
        (.., true) => Manner::Passes,
        (.., false) => Manner::Declares,
    };
    give_away_any_lurker(now, id, &action, cx);
    let (sheet, ticket) = (&now.cast[id].sheet, cx.ticket());
    let is_news = now.turn.actions_of(id).all(|it| it.action.description != action.description);
    cx.narrate(sheet, action.description.as_ref().filter(|_| is_news), in_turn(now, id, ticket));
    tell_declared(now, id, manner, &action, in_turn(now, id, ticket), cx);
    if is_locked && !by_gm {
        lodge_petition(now, &sheet.clone(), Plea::Change(id, Box::new(action)), cx);
        return Ok(());
    }
    if let Some(remark) = now.mode.remark_on_declaration(now, id, &action) {
        cx.say(remark);
    }
    let has_changed =
        is_locked || now.turn.undeclared.iter().any(|u| u.actor == id && u.changed_plan);
    // The statistic is the GM's to change, and so is a number that players cannot see.
    let is_doubtful = action.plan.needs_a_ruling
        || input.stat.is_some()
        || (action.against.is_some() && now.rules.hides_gm_rolls());
    let is_proposed = !by_gm
        && action.verb != Verb::PASS
        && (is_doubtful || now.settings.is_on(&APPROVE_ACTIONS));
    let stage = if is_proposed { Stage::Proposed } else { Stage::Declared };
    let modifiers = changed_plan(CHANGED_PLAN).filter(|_| has_changed).into_iter().collect();
    remember(now, id, input, &action, starts_over);
    let declared = DeclaredAction { stage, modifiers, ..DeclaredAction::new(ticket, id, action) };
    file_action(now, declared, starts_over, cx);
    Ok(())
}

/// Declares nothing more this turn.
pub fn declare_done(now: &mut Situation, id: ActorId, cx: &mut Context) -> Result {
    if must_file_ahead(now, id) && has_filed(now, id) {
        return close_the_filed(now, id, cx);
    }
    require_their_turn(now, id)?;
    if !now.turn.awaits(id) {
        return Err(Refusal::NothingToDeclare(now.name_of(id)));
    }
    declare(now, id, &ActionInput { by_gm: true, ..ActionInput::of(&Verb::PASS) }, cx)
}

pub fn file_action(now: &mut Situation, mut it: DeclaredAction, anew: bool, cx: &mut Context) {
    let actor = it.actor;
    if anew {
        // Declaring again does not shed what the GM has added.
        let given = now.turn.actions_of(actor).flat_map(|earlier| &earlier.modifiers);
        it.modifiers.splice(..0, given.filter(|it| it.origin == Origin::Ruling).cloned());
        start_over(now, actor);
    }
    now.turn.actions.push(it);
    if now.actions_left(actor) == 0 {
        now.turn.excuse(actor);
    } else if !now.turn.awaits(actor) {
        let changed_plan = now.turn.locked;
        now.turn.wait_for(actor, cx.ticket(), changed_plan);
    }
}
