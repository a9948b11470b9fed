//! Making the choices that an order has left open, when nobody is there to be asked.

use std::cmp::Reverse;

use crate::rules::model::action::{Action, ActionInput, ActionOption, Choice, Question};
use crate::rules::model::fact::{Refusal, Result, Value};

/// Answers each question that `read` asks about the target or the means, with the likeliest choice
/// that works. Returns the completed input and what it comes to.
pub fn complete(
    input: ActionInput,
    read: &dyn Fn(&ActionInput) -> Result<Action>,
) -> Option<(ActionInput, Action)> {
    let Question { field, mut choices, .. } = match read(&input) {
        Ok(action) => return Some((input, action)),
        Err(Refusal::Missing(question)) => question,
        Err(_) => return None,
    };
    choices.sort_by_key(|choice| Reverse(bonus_of(choice)));
    choices.into_iter().find_map(|choice| complete(answered(&input, field, choice)?, read))
}

/// A statistic is offered with its value as its note.
fn bonus_of(choice: &Choice) -> Option<i64> {
    match choice.note {
        Value::Signed(bonus) => Some(bonus),
        _ => None,
    }
}

/// `None` for a question that only a person can answer, or that has been answered already.
fn answered(input: &ActionInput, field: ActionOption, choice: Choice) -> Option<ActionInput> {
    match field {
        ActionOption::Target if input.targets.is_empty() => {
            Some(ActionInput { targets: vec![choice.who?], ..input.clone() })
        }
        ActionOption::With if input.with.is_none() => {
            Some(ActionInput { with: Some(choice.name), ..input.clone() })
        }
        _ => None,
    }
}
