//! Checking an action as it is declared. All of it is worked out once, so that what cannot be is
//! refused before a die falls.

use super::consequences::{dice_for_each_target, targets_of};
use super::legal::NO_ROLL;
use super::request;
use super::said::Said;
use super::scope::{MOST_DICE_IN_A_LIST, Scope, chosen_statistic};
use super::subject::{Subject, to_track_size};
use super::throw::throw;
use crate::dice::Ones;
use crate::game_file::ruleset::{ANYTHING, ActionRule, Aim, Consequence, Ruleset};
use crate::rules::game::prelude::*;

/// Of a range or a move, in squares. No map is so wide.
const FURTHEST: i32 = 999;

pub fn fill(ruleset: &Ruleset, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    if let Some(rule) = ruleset.action(&action.verb) {
        settle_its_choices(ruleset, rule, &situation.cast[id].sheet, action);
        return fill_by_its_rule(ruleset, rule, situation, id, action);
    }
    if let Some(heading) = &action.heading
        && let Some(squares) = &ruleset.turns.squares_a_move
    {
        let subject = Subject::of(ruleset, &situation.cast[id]);
        let squares = subject.number_from(squares).map_err(|why| failure(&action.verb, why))?;
        (action.plan.before_the_roll, action.plan.told) =
            plain_move(situation, id, heading, Gait::IgnoringDifficultGround, as_squares(squares))?;
        action.plan.cues = vec![Cue::Moves];
    } else if action.verb == ANYTHING.into() {
        action.targets.retain(|target| *target != id);
        action.with.take_if(|with| *with == NO_ROLL);
        action.nature =
            if action.with.is_some() { ActionNature::Rolled } else { ActionNature::Unrolled };
        request::for_action(ruleset, situation, id, action)?;
    }
    Ok(())
}

pub fn require_reach(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: &Action,
    target: ActorId,
) -> Result {
    let Some(range) = ruleset.action(&action.verb).and_then(|rule| rule.range.as_ref()) else {
        return Ok(());
    };
    if target == id {
        return Ok(());
    }
    let scope = Scope::of_action(ruleset, &situation.cast, id, action, Some(target));
    let range = scope.number_from(range).map_err(|why| failure(&action.verb, why))?;
    situation.require_reach(id, target, as_squares(range))
}

fn as_squares(number: i64) -> i32 {
    to_track_size(number).clamp(0, FURTHEST)
}

fn failure(verb: &Verb, why: DiceError) -> Refusal {
    Refusal::because(Said::ActionFails { verb: verb.clone(), why })
}

/// An action with a weapon has that as `with`, though the player may have put a statistic there.
fn settle_its_choices(ruleset: &Ruleset, rule: &ActionRule, sheet: &Sheet, action: &mut Action) {
    if rule.has_two_choices() {
        action.aim = chosen_statistic(rule, action).cloned();
    }
    let names_no_weapon =
        action.with.as_ref().is_none_or(|with| ruleset.find_number(with.as_str()).is_some());
    if rule.uses_a_weapon && names_no_weapon {
        action.with = sheet.weapons.keys().next().cloned();
    }
}

fn fill_by_its_rule(
    ruleset: &Ruleset,
    rule: &ActionRule,
    situation: &Situation,
    id: ActorId,
    action: &mut Action,
) -> Result {
    if rule.aim == Aim::Enemy {
        action.plan.cues = vec![Cue::Attacks];
    }
    require_few_enough_targets(
        rule,
        Scope::of_action(ruleset, &situation.cast, id, action, None),
        action,
    )?;
    for &target in &action.targets {
        require_reach(ruleset, situation, id, action, target)?;
    }
    let subject = Subject::of(ruleset, &situation.cast[id]);
    action.plan.before_the_roll =
        payments(rule, subject).map_err(|why| failure(&action.verb, why))?;

    if action.nature.is_rolled() {
        let request = request::for_action(ruleset, situation, id, action)?;
        if let Some(fault) = throw(ruleset, &request, &mut Ones).fault {
            return Err(Refusal::because(fault));
        }
    }
    for target in targets_of(rule, id, action) {
        let scope = Scope::of_action(ruleset, &situation.cast, id, action, target);
        require_it_works(rule, scope, situation.name_of(id), action)?;
    }
    Ok(())
}

fn require_few_enough_targets(rule: &ActionRule, scope: Scope, action: &Action) -> Result {
    let most = match &rule.most_targets {
        Some(most) => scope.number_from(most).map_err(|why| failure(&action.verb, why))?,
        None => 1,
    };
    require_at_most_targets(
        most.clamp(1, MOST_ACTORS as i64) as usize,
        &action.verb,
        &action.targets,
    )
}

fn payments(rule: &ActionRule, subject: Subject) -> Result<Vec<Change>, DiceError> {
    let mut changes = Vec::new();
    for payment in &rule.payments {
        let amount = to_track_size(subject.number_from(&payment.amount)?);
        changes.push(Change::Move(payment.track.clone(), -amount));
    }
    Ok(changes)
}

/// For one of its targets.
fn require_it_works(rule: &ActionRule, scope: Scope, name: Name, action: &Action) -> Result {
    let fails = |why| failure(&action.verb, why);
    if let Some(needs) = &rule.needs
        && needs.requirement.asks_about_the_target()
        && !needs.requirement.holds(&scope).map_err(fails)?
    {
        let why = Said::Needs(needs.text.as_str().into()).into();
        return Err(Refusal::Barred { name, verb: action.verb.clone(), why });
    }
    work_out_its_numbers(rule, scope).map_err(fails)?;

    // Without a roll, amounts that are the same for every target are thrown only once.
    let names_the_target =
        |amount: &Formula| amount.quantities.iter().any(Quantity::is_the_targets);
    let is_thrown_for_each = rule.roll.is_some() || rule.dice_amounts().any(names_the_target);
    for sequel in &rule.then {
        let dice = try_the_certain_amounts(&sequel.consequences, scope).map_err(fails)?;
        if is_thrown_for_each && dice > dice_for_each_target(action) {
            return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
        }
    }
    Ok(())
}

fn work_out_its_numbers(rule: &ActionRule, scope: Scope) -> Result<(), DiceError> {
    let roll = scope.own.ruleset.roll_of(rule);
    for quantity in roll.iter().flat_map(|roll| roll.quantities()) {
        scope.value(&quantity)?;
    }
    let usual_against = roll.and_then(|roll| roll.against.as_ref());
    for formula in rule.against.iter().chain(&rule.save).chain(usual_against) {
        scope.number_from(formula)?;
    }
    Ok(())
}

/// Those that have no condition, and do not depend on the roll. Returns how many dice they throw.
fn try_the_certain_amounts(consequences: &[Consequence], scope: Scope) -> Result<usize, DiceError> {
    let is_known_already =
        |quantity: &Quantity| quantity.whose().is_some() || *quantity == Quantity::Stat;
    let mut dice_left = MOST_DICE_IN_A_LIST;
    for consequence in consequences {
        if consequence.when.is_none()
            && let Some(amount) = consequence.amount()
            && amount.quantities.iter().all(is_known_already)
        {
            scope.throw_amount(amount, &mut Ones, &mut dice_left)?;
        }
    }
    Ok(MOST_DICE_IN_A_LIST - dice_left)
}
