//! The words for a throw of the dice, and for how it was graded.

use super::value::prefixed;
use super::writer::{ValueWriter, markdown};
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::roll::{Grade, Throw};
use crate::text::Minus;

/// `3d6 (5, 4, 2) + Knowledge (2) = **13** against 10: **Success**`
pub fn throw_in_full(throw: &Throw, grade: Option<&Grade>) -> String {
    let (verdict, remarks) = match grade {
        // An opposed grade judges the other side's roll, and is told apart.
        Some(grade) if grade.opposed.is_none() => (verdict(grade), remarks_after("\n", grade)),
        _ => (String::new(), String::new()),
    };
    if throw.is_hidden {
        return format!("A hidden roll{verdict}{remarks}");
    }

    let working = ValueWriter::Markdown.value(&throw.working);
    let modifiers = prefixed("\nModifiers: ", &throw.sources);
    let beside = prefixed(", ", &throw.beside);
    // Otherwise the number to reach would read as part of what stands beside the total.
    let pause = if !beside.is_empty() && verdict.starts_with(' ') { "," } else { "" };
    format!("{working} = **{}**{beside}{pause}{verdict}{modifiers}{remarks}", Minus(throw.total))
}

/// An outcome that belongs to the other side's roll: `13 against 9, **Success**`
pub fn opposed_grade(grade: &Grade) -> String {
    let outcome = format!("**{}**{}", grade.outcome, remarks_after(". ", grade));
    let Some(total) = grade.opposed else { return outcome };

    if grade.is_hidden || grade.is_absolute {
        outcome
    } else if grade.waived {
        format!("{} unopposed, {outcome}", Minus(total))
    } else {
        format!("{} against {}, {outcome}", Minus(total), Minus(grade.against))
    }
}

/// ` against 10: **Success**`
fn verdict(grade: &Grade) -> String {
    markdown(grade.best_of_the_group.map(Phrase::OutweighedBy)) + &outcome_after_the_total(grade)
}

fn outcome_after_the_total(grade: &Grade) -> String {
    let outcome = &grade.outcome;
    if grade.is_the_only_outcome {
        String::new()
    } else if grade.is_absolute {
        format!(": **{outcome}**")
    } else if grade.is_hidden {
        format!(" against a hidden number: **{outcome}**")
    } else {
        format!(" against {}: **{outcome}**", Minus(grade.against))
    }
}

/// What else went into a grade. Of a hidden one, only what is marked as having a public side.
fn remarks_after(prefix: &str, grade: &Grade) -> String {
    if grade.is_hidden && !matches!(grade.how, Value::Secret(_)) {
        return String::new();
    }
    prefixed(prefix, &grade.how)
}
