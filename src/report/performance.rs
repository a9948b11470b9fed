//! An action or an answer told by itself: briefly for a summary, or with its dice for the log.
//!
//! A brief channel instead gathers all that is told of an action into one line: see
//! `action_line.rs`.

use super::action::{gist, headline, name_of};
use super::landing::landings_in_full;
use super::throw::{opposed_grade, throw_in_full};
use super::value::{further_lines, prefixed};
use crate::rules::model::action::Verb;
use crate::rules::model::fact::{Landing, Performance, Phrase, Progress, Value};
use crate::text::Name;

pub fn action_briefly(performance: &Performance) -> String {
    let mut text = progress_of_an_action(performance);
    text += &prefixed("\n↳ ", &performance.branch);
    text + &landings_after("\n↳ ", &performance.landed)
}

pub fn answer_briefly(performance: &Performance) -> String {
    progress_of_an_answer(performance) + &landings_after("\n↳ ", &performance.landed)
}

pub fn action_with_dice(performance: &Performance) -> String {
    let headline = performance.action.as_ref().map(headline).unwrap_or_default();
    let heading = format!("**{}** · {headline}", name_of(&performance.who));

    let mut text = with_its_roll(heading, performance);
    text += &prefixed("\n", &performance.branch);
    text + &consequences(performance)
}

pub fn answer_with_dice(performance: &Performance, attacker: &Name, attack: &Verb) -> String {
    let name = name_of(&performance.who);
    let heading = match &performance.action {
        Some(defence) if performance.roll.is_some() => {
            format!("**{name}** answers {attacker} · {}", headline(defence))
        }
        Some(_) => format!("**{name}** waives defence against {attacker}."),
        None if performance.progress == Progress::AimedAt => format!("Against **{name}**:"),
        None => format!("**{name}** cannot answer {attacker}."),
    };

    let mut text = with_its_roll(heading, performance);
    if let Some(grade) = &performance.grade
        && grade.opposed.is_some()
    {
        text += &format!("\n{attacker}'s {attack}: {}", opposed_grade(grade));
    }
    text + &consequences(performance)
}

/// Nothing, if there are no landings.
pub fn landings_after(prefix: &str, landings: &[Landing]) -> String {
    let changes = landings_in_full(landings);
    if changes.is_empty() { changes } else { format!("{prefix}{changes}") }
}

fn progress_of_an_action(performance: &Performance) -> String {
    let name = name_of(&performance.who);
    if let Some(action) = &performance.action
        && action.verb == Verb::PASS
    {
        return format!("**{name}** passes{}", gist(action));
    }

    let line = in_one_line(performance);
    match performance.progress {
        Progress::Held => format!("**{name}**, with a held action: {line}"),
        Progress::OutOfTurn => format!("**{name}**, out of turn: {line}"),
        Progress::Done | Progress::Unanswered | Progress::AimedAt => format!("**{name}**: {line}"),
        Progress::Proposed => format!("**{name}** has proposed {line}"),
        Progress::Declared | Progress::Owed => format!("**{name}** has declared {line}"),
    }
}

fn progress_of_an_answer(performance: &Performance) -> String {
    let name = name_of(&performance.who);
    match (performance.progress, &performance.action) {
        (Progress::Owed, _) => format!("↳ **{name}** has yet to answer"),
        (Progress::Declared, _) => format!("↳ **{name}** has an answer ready"),
        (Progress::AimedAt, _) => {
            let outcome = performance.grade.as_ref().map(|grade| &grade.outcome);
            format!("↳ **{name}**{}", prefixed(": ", &outcome.into()))
        }
        (Progress::Proposed, _) => {
            format!("↳ **{name}** has proposed {}", in_one_line(performance))
        }
        (_, Some(_)) if performance.roll.is_some() => {
            format!("↳ **{name}**: {}", in_one_line(performance))
        }
        (_, Some(waiver)) => {
            format!("↳ **{name}** makes no defence{}{}", outcome_clause(performance), gist(waiver))
        }
        (_, None) => format!("↳ **{name}** cannot answer{}", outcome_clause(performance)),
    }
}

/// `Defensive (recover) · Willpower 15, Success · “Keeps calm.”`
fn in_one_line(performance: &Performance) -> String {
    let Some(action) = &performance.action else { return String::new() };
    let means_and_total = vec![action.with.clone().into(), visible_total(performance).into()];

    let mut line = headline(action);
    line += &prefixed(" · ", &Phrase::Sentences(Value::List(means_and_total)).into());
    line += &outcome_clause(performance);
    if performance.roll.as_ref().is_some_and(|roll| roll.ruled.is_some()) {
        line += " by the GM's ruling";
    }
    line + &gist(action)
}

/// `None` if nothing was rolled, or the roll is hidden.
pub fn visible_total(performance: &Performance) -> Option<i64> {
    performance.roll.as_ref()?.throw.open_total()
}

fn outcome_clause(performance: &Performance) -> String {
    match &performance.grade {
        Some(grade) if grade.is_the_only_outcome => String::new(),
        Some(grade) if grade.opposed.is_some() => {
            format!(", so the action's outcome is {}", grade.outcome)
        }
        Some(grade) => format!(", {}", grade.outcome),
        None => String::new(),
    }
}

fn with_its_roll(heading: String, performance: &Performance) -> String {
    let Some(roll) = &performance.roll else { return heading };
    let throw = throw_in_full(&roll.throw, performance.grade.as_ref());
    format!("Roll {} · {heading}\n{throw}", roll.number)
}

/// Lines for what has landed, what waits, and how that has left people.
fn consequences(performance: &Performance) -> String {
    let when_the_rest_lands = match performance.progress {
        Progress::Unanswered => "\nBefore defences → ",
        _ => "\nAt the end of the turn → ",
    };
    let mut text = landings_after("\nAt once → ", &performance.landed);
    text += &landings_after(when_the_rest_lands, &performance.waiting);
    text + &further_lines(&performance.after)
}
