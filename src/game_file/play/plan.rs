//! Checking an action as it is declared. All of it is worked out once, so that what cannot be is
//! refused before a die falls.

use super::consequences::{ChangeList, Source, action_called};
use super::legal::{NO_ROLL, weapons_for};
use super::said::Said;
use super::scope::{MOST_DICE_IN_A_LIST, Scope, chosen_statistic};
use super::subject::{Subject, to_track_size};
use super::targets::settle_its_targets;
use super::terms::{Bar, price_for_its_taker, require_its_condition};
use super::throw::throw;
use super::unrolled::{dice_for_each_target, targets_of};
use super::{choices, request};
use crate::dice::{DiceError, Ones};
use crate::game_file::ruleset::{ANYTHING, ActionRule, Aim, Consequence, ConsequenceKind, Ruleset};
use crate::rules::game::{
    MOST_DICE_AT_ONCE, PlainMove, Situation, plain_move, require_at_most_targets,
};
use crate::rules::model::ability::Whom;
use crate::rules::model::action::{Action, ActionNature, Cue, Plan, Verb};
use crate::rules::model::character::{ActorId, Change, Impact, MOST_ACTORS};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::map::Gait;
use crate::rules::model::requirement::Circumstances;
use crate::rules::model::state::DeclaredAction;

/// Of a range or a move, in squares. No map is so wide.
pub const FURTHEST: i32 = 999;

pub fn fill(ruleset: &Ruleset, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let subject = Subject::of(ruleset, &situation.cast[id]);
    if let Some(rule) = subject.rule_of(action) {
        let scope = Scope::of(ruleset, situation, id).at(action.targets.first().copied());
        settle_its_means(rule, &scope, action);
        settle_its_targets(rule, ruleset, situation, id, action)?;
        return fill_by_its_rule(rule, ruleset, situation, id, action);
    }

    if action.heading.is_some() {
        fill_a_move(&subject, situation, id, action)?;
    } else if action.verb == ANYTHING.into() {
        action.targets.retain(|target| *target != id);
        action.with.take_if(|with| *with == NO_ROLL);
        action.nature =
            if action.with.is_some() { ActionNature::Rolled } else { ActionNature::Unrolled };
        request::for_action(ruleset, situation, id, action)?;
    }
    Ok(())
}

pub fn fill_a_defence(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    defence: &mut Action,
    attack: &DeclaredAction,
) -> Result {
    let Some(rule) = Subject::of(ruleset, &situation.cast[id]).rule_of_defence(defence) else {
        return Ok(());
    };
    defence.source.clone_from(&rule.source);

    // With no statistic named, it is the first that will do against this attack.
    if defence.with.is_none() && defence.stat.is_none() {
        let scope = Scope::of_defence(ruleset, situation, id, defence, attack);
        let first = rule.stats.iter().find(|&stat| {
            let scope = scope.with_statistic(Some(stat));
            scope.meets(&rule.terms.needs) == Ok(true) && scope.meets(&rule.usual) == Ok(true)
        });
        defence.with = first.filter(|&stat| Some(stat) != rule.stats.first()).cloned();
    }

    let scope = Scope::of_defence(ruleset, situation, id, defence, attack);
    defence.plan.before_the_roll = sure_changes(rule, &scope, situation, id)?;
    Ok(())
}

/// One with no range of its own, that is made of other actions, reaches whomever any of those does.
pub fn require_reach(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: &Action,
    target: ActorId,
) -> Result {
    let scope = Scope::of_action(ruleset, situation, id, action).at(Some(target));
    // It is the square that must be in range, and not those around it.
    let Some(rule) = scope.rule.filter(|_| target != id && action.heading.is_none()) else {
        return Ok(());
    };
    let reaches = |scope: &Scope| {
        let Some(range) = scope.rule.and_then(|rule| rule.range.as_ref()) else { return Ok(()) };
        let range = scope.number_from(range).map_err(|why| failure(&action.verb, why))?;
        situation.require_reach(id, target, as_squares(range))
    };
    if rule.range.is_some() {
        return reaches(&scope);
    }

    let mut result = Ok(());
    for consequence in &rule.then.always {
        if let ConsequenceKind::Does { action: name, with, .. } = &consequence.kind
            && consequence.whom == Whom::User
            && let Some(part) =
                action_called(name, with.as_ref(), rule.source.as_ref(), &scope, Whom::User)
        {
            result = reaches(&scope.doing(scope.own.rule_of(&part), &part));
            if result.is_ok() {
                break;
            }
        }
    }
    result
}

pub fn as_squares(number: i64) -> i32 {
    to_track_size(number).clamp(0, FURTHEST)
}

pub fn failure(verb: &Verb, why: DiceError) -> Refusal {
    Refusal::because(Said::ActionFails { verb: verb.clone(), why })
}

fn fill_a_move(
    subject: &Subject,
    situation: &Situation,
    id: ActorId,
    action: &mut Action,
) -> Result {
    let turns = &subject.ruleset.turns;
    let (Some(heading), Some(squares)) = (&action.heading, &turns.squares_a_move) else {
        return Ok(());
    };
    let fails = |why| failure(&action.verb, why);
    let mut allowance = subject.number_from(squares).map_err(fails)?;
    if let Some(track) = &turns.move_track {
        allowance = allowance.min(subject.number(track).map_err(fails)?);
    }

    let PlainMove { mut changes, told, squares } =
        plain_move(situation, id, heading, Gait::IgnoringDifficultGround, as_squares(allowance))?;
    changes.extend(turns.move_track.clone().map(|track| Change::Move(track, -squares)));
    action.plan =
        Plan { before_the_roll: changes, told, cues: vec![Cue::Moves], ..Plan::default() };
    Ok(())
}

/// An action with a weapon has that as `with`, though the player may have put a statistic there.
fn settle_its_means<'a>(rule: &'a ActionRule, scope: &Scope<'a>, action: &mut Action) {
    action.source.clone_from(&rule.source);
    if rule.has_two_choices() {
        action.aim = chosen_statistic(rule, action).cloned();
    }
    let names_no_weapon = action
        .with
        .as_ref()
        .is_none_or(|with| scope.own.ruleset.find_number(with.as_str()).is_some());
    if rule.uses_a_weapon && names_no_weapon {
        action.with = weapons_for(rule, scope).first().map(|&name| name.clone());
    }
}

fn fill_by_its_rule(
    rule: &ActionRule,
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: &mut Action,
) -> Result {
    if rule.aim == Aim::Enemy {
        action.plan.cues = vec![Cue::Attacks];
    }
    let barred = |Bar(why)| Refusal::Barred {
        name: situation.name_of(id),
        verb: rule.name.clone().into(),
        why: why.into(),
    };
    let slot = price_for_its_taker(
        &rule.name,
        &rule.terms,
        &Scope::of_action(ruleset, situation, id, action),
    )
    .map_err(barred)?
    .slot;
    if let Some(worth) = slot {
        action.spend = u8::try_from(worth).ok();
    }

    let scope = Scope::of_action(ruleset, situation, id, action);
    require_few_enough_targets(rule, &scope, action)?;
    for &target in &action.targets {
        require_reach(ruleset, situation, id, action, target)?;
    }
    let sure_changes =
        sure_changes(rule, &scope.at(action.targets.first().copied()), situation, id)?;
    if action.nature.is_rolled() {
        let request = request::for_action(ruleset, situation, id, action)?;
        if let Some(fault) = throw(ruleset, &request, &mut Ones).fault {
            return Err(Refusal::because(fault));
        }
    }
    for target in targets_of(rule, id, action) {
        require_its_condition(&rule.terms, &scope.at(target)).map_err(barred)?;
        require_it_works(rule, &scope.at(target), action)?;
    }
    action.plan.before_the_roll = sure_changes;
    action.plan.tells_all_its_changes = true;
    action.plan.is_a_trigger = rule.trigger.is_some();
    Ok(())
}

/// What it costs, what its choices cost and do, and what it does first.
fn sure_changes(
    rule: &ActionRule,
    scope: &Scope,
    situation: &Situation,
    id: ActorId,
) -> Result<Vec<Change>> {
    let barred = |Bar(why)| Refusal::Barred {
        name: situation.name_of(id),
        verb: rule.name.clone().into(),
        why: why.into(),
    };
    let mut changes = price_for_its_taker(&rule.name, &rule.terms, scope).map_err(barred)?.changes;
    choices::pay_for(scope, &mut changes)?;
    let mut list = ChangeList::without_dice(situation, Source::of(rule));
    list.play(&rule.first, scope);
    changes.extend(list.impacts.into_iter().map(|Impact(_, change)| change));
    Ok(changes)
}

fn require_few_enough_targets(rule: &ActionRule, scope: &Scope, action: &Action) -> Result {
    let most = match &rule.most_targets {
        Some(most) => scope.number_from(most).map_err(|why| failure(&action.verb, why))?,
        None if rule.area.is_some() => return Ok(()),
        None => 1,
    };
    require_at_most_targets(
        most.clamp(1, MOST_ACTORS as i64) as usize,
        &action.verb,
        &action.targets,
    )
}

/// For one of its targets.
fn require_it_works(rule: &ActionRule, scope: &Scope, action: &Action) -> Result {
    let fails = |why| failure(&action.verb, why);
    work_out_its_numbers(rule, scope).map_err(fails)?;

    // Without a roll, amounts that are the same for every target are thrown only once.
    let names_the_target =
        |amount: &Formula| amount.quantities.iter().any(Quantity::is_the_targets);
    let is_thrown_for_each = rule.roll.is_some() || rule.dice_amounts().any(names_the_target);
    let lists = rule.then.by_outcome.iter().map(|sequel| &sequel.consequences);
    for listed in lists.chain([&rule.then.always]) {
        let dice = try_the_certain_amounts(listed, scope).map_err(fails)?;
        if is_thrown_for_each && dice > dice_for_each_target(action) {
            return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
        }
    }
    Ok(())
}

fn work_out_its_numbers(rule: &ActionRule, scope: &Scope) -> Result<(), DiceError> {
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
fn try_the_certain_amounts(
    consequences: &[Consequence],
    scope: &Scope,
) -> Result<usize, DiceError> {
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
