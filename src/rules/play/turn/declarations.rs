//! Declaring an action in a character's own turn, and changing it.
//!
//! A declaration that *starts over* replaces what its character has declared so far. Any other
//! adds to that. Once a team's turn is locked, a player's change is a request to the GM.

use super::any_time::{
    declare_at_any_time, is_for_any_time, legal_at_any_time, works_between_fights,
};
use super::filed_actions::{end_next_turn_as_filed, has_filed, must_file_ahead};
use super::forecasts::{foreseen, on_their_turn};
use super::habits::remember_declaration;
use super::held_actions::plan_for_holding;
use super::inputs::{choose_action, resolve_action};
use super::lurkers::give_away_any_lurker;
use super::target_rules::with_target_chosen;
use super::waits::{check_waiting, is_interrupted};
use super::withdrawals::start_over;
use crate::dice::Mods;
use crate::ids::Ticket;
use crate::rules::game::{Context, Invocation, Situation};
use crate::rules::model::ability::AbilityPace;
use crate::rules::model::action::{
    Action, ActionInput, ActionOption, Choice, LegalAction, Question, Verb,
};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{DeclarationKind, Phrase, Refusal, Result, Value};
use crate::rules::model::roll::{Modifier, Origin};
use crate::rules::model::spec::{APPROVE_ACTIONS, Term};
use crate::rules::model::state::{Conflict, DeclaredAction, PetitionKind, Stage};
use crate::rules::play::gm::ruling::lodge_petition;
use crate::rules::play::view::story::{tell_declared, turn_stamper};

/// What a change to a locked action costs, unless the GM says otherwise.
pub const CHANGED_PLAN: Mods = Mods::advantage(-1);

/// For one character in one turn. Actions that cost nothing could otherwise go on for ever.
pub const MOST_ACTIONS: usize = 20;

/// A declaration that has passed its checks, and has yet to change anything.
struct CheckedDeclaration {
    actor: ActorId,
    /// With its target chosen, if that was by a rule.
    input: ActionInput,
    action: Action,
    starts_over: bool,
    /// It takes the place of at least one earlier action.
    replaces_any: bool,
    /// Its actor's earlier declarations had been locked.
    was_locked: bool,
}

impl CheckedDeclaration {
    fn is_a_request_to_change(&self) -> bool {
        self.was_locked && !self.input.by_gm
    }
}

pub fn declare(
    situation: &mut Situation,
    id: ActorId,
    input: &ActionInput,
    context: &mut Context,
) -> Result {
    if is_for_any_time(situation, id, input) {
        return declare_at_any_time(situation, id, input, context);
    }
    let declaration = check_declaration(situation, id, input, context)?;
    give_away_any_lurker(situation, id, &declaration.action, context);
    let ticket = context.issue_ticket();
    announce(situation, &declaration, ticket, context);

    if declaration.is_a_request_to_change() {
        let sheet = situation.cast[id].sheet.clone();
        lodge_petition(
            situation,
            &sheet,
            PetitionKind::Change { actor: id, action: Box::new(declaration.action) },
            context,
        );
    } else {
        accept(situation, declaration, ticket, context);
    }
    Ok(())
}

/// Declares nothing more for this turn or, for a character who has filed ahead, for their next.
pub fn declare_done(situation: &mut Situation, id: ActorId, context: &mut Context) -> Result {
    if !situation.has_turns() {
        return Err(Refusal::NoTurnsHere);
    }
    if must_file_ahead(situation, id) && has_filed(situation, id) {
        end_next_turn_as_filed(situation, id, context);
        return Ok(());
    }
    require_their_turn(situation, id)?;
    if !situation.turn.awaits(id) {
        return Err(Refusal::NothingToDeclare(situation.name_of(id)));
    }
    declare(situation, id, &ActionInput { by_gm: true, ..ActionInput::of(&Verb::PASS) }, context)
}

/// Stops waiting for a character's declarations, with a Pass if they can make one.
pub fn pass_or_excuse(situation: &mut Situation, id: ActorId, context: &mut Context) {
    if declare_done(situation, id, context).is_err() {
        situation.turn.excuse(id);
    }
}

fn check_declaration(
    situation: &Situation,
    id: ActorId,
    input: &ActionInput,
    context: &mut Context,
) -> Result<CheckedDeclaration> {
    require_their_turn(situation, id)?;
    let starts_over = starts_over(situation, id, input.replace);
    let was_locked = situation.turn.locked && !situation.turn.awaits(id);
    if was_locked && !starts_over {
        return Err(Refusal::Locked(situation.name_of(id)));
    }
    if starts_over && situation.is_individual() && is_interrupted(situation, id) {
        return Err(Refusal::Interrupted(situation.name_of(id)));
    }

    let forecast = foreseen(situation, id, starts_over);
    let input = with_target_chosen(&forecast, id, input, Some(context))?;
    let action = read_action(&forecast, id, &input)?;

    let is_one_more = !starts_over && action.verb != Verb::PASS;
    if is_one_more && situation.turn.actions_of(id).count() >= MOST_ACTIONS {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }
    let replaced =
        if starts_over { replaced_actions(situation, &forecast, id) } else { Vec::new() };
    if matches!(replaced[..], [only] if only.action == action) {
        return Err(Refusal::AlreadyDeclared(situation.name_of(id)));
    }

    let replaces_any = !replaced.is_empty();
    Ok(CheckedDeclaration { actor: id, input, action, starts_over, replaces_any, was_locked })
}

/// What starting over takes back. `started_over` is the conflict once that has been done.
fn replaced_actions<'a>(
    conflict: &'a Conflict,
    started_over: &Conflict,
    id: ActorId,
) -> Vec<&'a DeclaredAction> {
    let earlier = conflict.turn.actions_of(id);
    if conflict.is_individual() {
        let kept = started_over.turn.actions_of(id).count();
        earlier.skip(kept).collect()
    } else {
        earlier.filter(|declared| declared.can_be_withdrawn()).collect()
    }
}

/// Posts its prose, unless the character has used the same words in this turn, and then its line.
fn announce(
    situation: &Situation,
    declaration: &CheckedDeclaration,
    ticket: Ticket,
    context: &mut Context,
) {
    let id = declaration.actor;
    let action = &declaration.action;
    let in_their_turn = turn_stamper(situation, id, ticket);

    let mut earlier = situation.turn.actions_of(id);
    if earlier.all(|declared| declared.action.description != action.description) {
        context.narrate(&situation.cast[id].sheet, action.description.as_ref(), in_their_turn);
    }

    let manner = if declaration.is_a_request_to_change() {
        DeclarationKind::AsksToChange
    } else if declaration.replaces_any {
        DeclarationKind::Changes
    } else if action.verb != Verb::PASS {
        DeclarationKind::Declares
    } else if situation.has_declared(id) {
        DeclarationKind::PassesTheRest
    } else {
        DeclarationKind::Passes
    };
    tell_declared(situation, id, manner, action, in_their_turn, context);
}

fn accept(
    situation: &mut Situation,
    declaration: CheckedDeclaration,
    ticket: Ticket,
    context: &mut Context,
) {
    let CheckedDeclaration { actor: id, input, action, starts_over, was_locked, .. } = declaration;
    if let Some(remark) = situation.mode.remark_on_declaration(situation, id, &action) {
        context.say(remark);
    }
    remember_declaration(situation, id, &input, &action, starts_over);

    let mut declared = DeclaredAction::new(ticket, id, action);
    if needs_approval(situation, &input, &declared.action) {
        declared.stage = Stage::Proposed;
    }
    let mut awaited = situation.turn.undeclared.iter();
    let was_handed_back = awaited.any(|awaited| awaited.actor == id && awaited.changed_plan);
    if was_locked || was_handed_back {
        declared.modifiers.extend(changed_plan(CHANGED_PLAN));
    }
    add_to_the_turn(situation, declared, starts_over, context);
}

pub fn needs_approval(situation: &Situation, input: &ActionInput, action: &Action) -> bool {
    if input.by_gm || action.verb == Verb::PASS {
        return false;
    }
    // The statistic is the GM's to change, and so is a number that players cannot see.
    let changes_the_statistic = input.stat.is_some();
    let changes_a_hidden_number = action.against.is_some() && situation.rules.hides_gm_rolls();
    action.plan.needs_a_ruling
        || changes_the_statistic
        || changes_a_hidden_number
        || situation.settings.is_on(&APPROVE_ACTIONS)
}

/// Adds an action, and goes on waiting for its actor only if they have actions left.
pub fn add_to_the_turn(
    situation: &mut Situation,
    mut declared: DeclaredAction,
    starts_over: bool,
    context: &mut Context,
) {
    let id = declared.actor;
    if starts_over {
        // Declaring again does not shed what the GM has added.
        let earlier = situation.turn.actions_of(id).flat_map(|earlier| &earlier.modifiers);
        let from_the_gm = earlier.filter(|modifier| modifier.origin == Origin::Ruling);
        declared.modifiers = from_the_gm.cloned().chain(declared.modifiers).collect();
        start_over(situation, id);
    }
    situation.turn.actions.push(declared);

    if !situation.has_more_to_do(id) {
        situation.turn.excuse(id);
    } else if !situation.turn.awaits(id) {
        let is_a_change_of_plan = situation.turn.locked;
        situation.turn.wait_for(id, context.issue_ticket(), is_a_change_of_plan);
    }
}

/// The modifier for a change of plan that costs `mods`. `None` if it costs nothing.
pub fn changed_plan(mods: Mods) -> Option<Modifier> {
    Modifier::mods_if_any(Term::fixed("changed plan"), mods)
}

/// With one action a turn, a second declaration can only mean a change, even without `replace`.
pub fn starts_over(situation: &Situation, id: ActorId, replace: bool) -> bool {
    let spec = situation.spec();
    replace
        || (spec.actions_a_turn == 1
            && !spec.has_free_actions
            && !has_a_free_ability(situation, id))
}

/// Whether one on their sheet takes no action, or one that they have improvised in this turn.
fn has_a_free_ability(situation: &Situation, id: ActorId) -> bool {
    let is_free = |ability: Invocation| ability.reading.pace == Some(AbilityPace::Actions(0));
    let was_free = |DeclaredAction { action, .. }: &DeclaredAction| {
        action.verb == Verb::IMPROVISE && action.cost == 0
    };
    Invocation::all(situation, id).any(is_free) || situation.turn.actions_of(id).any(was_free)
}

/// Refuses unless a character is up, and can still declare or change something.
pub fn require_their_turn(situation: &Situation, id: ActorId) -> Result {
    situation.require_underway()?;
    let name = situation.name_of(id);
    if !situation.is_up(id) {
        return Err(Refusal::NotTheirTurn { name, up: situation.who_is_up() });
    }

    let can_change = situation.turn.awaits(id)
        || situation.turn.actions_of(id).any(DeclaredAction::can_be_withdrawn);
    if !can_change && situation.has_declared(id) {
        return Err(Refusal::AlreadyRolled(name));
    }
    if !situation.is_able(id) {
        return Err(Refusal::OutOfAction(name));
    }
    if !can_change {
        return Err(Refusal::TooLate(name));
    }
    Ok(())
}

/// What a character could declare or file now, or why they cannot.
pub fn legal_actions(
    situation: &Situation,
    id: ActorId,
    replace: bool,
) -> Result<Vec<LegalAction>> {
    let starts_over = starts_over(situation, id, replace);
    if must_file_ahead(situation, id) {
        return Ok(priced_actions(&on_their_turn(situation, id, starts_over), id));
    }
    if let Err(refusal) = require_their_turn(situation, id) {
        let at_any_time = legal_at_any_time(situation, id);
        return if at_any_time.is_empty() { Err(refusal) } else { Ok(at_any_time) };
    }
    Ok(priced_actions(&foreseen(situation, id, starts_over), id))
}

/// The game's legal actions, with a bar on those that the rest of the turn cannot pay for.
pub fn priced_actions(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    let actions_left = situation.actions_left(id);
    let mut legal_actions = situation.mode.legal_actions(situation, id);
    for legal in &mut legal_actions {
        if situation.is_between_fights() && !works_between_fights(situation, id, legal) {
            legal.why_barred = Some(Phrase::OnlyInAConflict.into());
        }

        // A Pass needs something to give up.
        let is_affordable = if legal.verb == Verb::PASS {
            situation.has_more_to_do(id)
        } else {
            legal.cost <= actions_left
        };
        if is_affordable {
            continue;
        }
        let why = if actions_left == 0 {
            Phrase::AllDeclared
        } else {
            let cost = situation.cost_told(legal.cost);
            Phrase::Unaffordable { cost, left: situation.cost_told(actions_left) }
        };
        legal.why_barred = Some(why.into());
    }
    legal_actions
}

/// Reads an input against the conflict in which it will be carried out, and plans and prices it.
pub fn read_action(situation: &Situation, id: ActorId, input: &ActionInput) -> Result<Action> {
    let input = with_target_chosen(situation, id, input, None)?;
    let legal_actions = priced_actions(situation, id);
    let legal = choose_action(situation, id, &legal_actions, &input)?;
    let mut action = resolve_action(legal, &input, id, situation)
        .map_err(|refusal| without_unaffordable_means(situation, id, &input, refusal))?;

    let actions_left = situation.actions_left(id);
    if action.verb == Verb::PASS {
        action.cost = actions_left;
    } else if action.trigger.is_some() {
        plan_for_holding(situation, id, &mut action)?;
    } else {
        situation.mode.plan_action(situation, id, &mut action)?;
    }
    if action.cost > actions_left {
        return Err(too_costly(situation, &action, actions_left));
    }
    check_waiting(situation, id, &action)?;
    Ok(action)
}

/// Leaves off a "with what?" menu whatever the rest of the turn cannot pay for, unless that is
/// everything. Any other refusal is left as it is.
fn without_unaffordable_means(
    situation: &Situation,
    id: ActorId,
    input: &ActionInput,
    mut refusal: Refusal,
) -> Refusal {
    let is_affordable = |choice: &Choice| {
        let answered = ActionInput { with: Some(choice.name.clone()), ..input.clone() };
        !matches!(read_action(situation, id, &answered), Err(Refusal::TooCostly { .. }))
    };
    if let Refusal::Missing(Question { field: ActionOption::With, choices, .. }) = &mut refusal
        && input.guided
        && input.with.is_none()
    {
        let mut affordable = choices.clone();
        affordable.retain(is_affordable);
        if !affordable.is_empty() {
            *choices = affordable;
        }
    }
    refusal
}

pub fn too_costly(situation: &Situation, action: &Action, actions_left: u8) -> Refusal {
    Refusal::TooCostly {
        verb: action.verb.clone(),
        cost: Box::new(situation.cost_told(action.cost)),
        left: Box::new(situation.cost_told(actions_left)),
        counts_the_wait: action.trigger.is_some() && !situation.is_individual(),
    }
}

/// `2 AP`, for a character who is part of the way through an individual turn.
pub fn rest_of_turn(situation: &Situation, id: ActorId) -> Option<Value> {
    let actions_left = situation.actions_left(id);
    if situation.is_individual() && (1..situation.spec().actions_a_turn).contains(&actions_left) {
        Some(situation.cost_told(actions_left))
    } else {
        None
    }
}
