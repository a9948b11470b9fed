//! Keeping the choices that fit what has been typed so far, best first.

use std::collections::HashSet;

use crate::report;
use crate::rules::model::action::Choice;
use crate::text::{Typed, fold};

/// Discord cuts a suggestion off after so many UTF-16 units, and sends what is left.
const LONGEST_SUGGESTION: usize = 100;

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    WholeName,
    StartOfName,
    /// Further on in the name, or in the note beside it.
    Elsewhere,
}

pub fn fits_in_a_suggestion(text: &Typed) -> bool {
    text.as_str().encode_utf16().count() <= LONGEST_SUGGESTION
}

pub fn narrow(choices: Vec<Choice>, typed: &Typed) -> Vec<Choice> {
    best_fits(choices, typed.as_str())
}

/// What is before the last comma stays, and the rest is completed.
pub fn narrow_the_last_of_a_list(mut choices: Vec<Choice>, typed: &Typed) -> Vec<Choice> {
    let (settled, last) = typed.as_str().rsplit_once(',').unwrap_or(("", typed.as_str()));
    let already_listed: HashSet<String> = settled.split(',').map(fold).collect();
    let whole_list = |name: &Typed| match settled {
        "" => name.clone(),
        _ => Typed::from(format!("{settled}, {}", name.as_str())),
    };

    // The rest of a very long list has to be typed.
    choices.retain(|choice| {
        !already_listed.contains(&fold(choice.name.as_str()))
            && fits_in_a_suggestion(&whole_list(&choice.name))
    });
    let mut fits = best_fits(choices, last);
    for choice in &mut fits {
        choice.name = whole_list(&choice.name);
    }
    fits
}

/// Of choices with one name, only the first that fits is kept.
fn best_fits(choices: Vec<Choice>, text: &str) -> Vec<Choice> {
    let text = fold(text);
    let mut names_kept = HashSet::new();
    let mut fits = Vec::new();
    for choice in choices {
        let name = fold(choice.name.as_str());
        if let Some(closeness) = closeness(&name, &choice, &text)
            && !name.is_empty()
            && names_kept.insert(name)
        {
            fits.push((closeness, choice));
        }
    }
    fits.sort_by_key(|(closeness, _choice)| *closeness);
    fits.into_iter().map(|(_closeness, choice)| choice).collect()
}

/// The choice's `name` and the `text` are folded.
fn closeness(name: &str, choice: &Choice, text: &str) -> Option<Closeness> {
    if name == text {
        Some(Closeness::WholeName)
    } else if name.starts_with(text) {
        Some(Closeness::StartOfName)
    } else if name.contains(text) || fold(&report::plain(&choice.note)).contains(text) {
        Some(Closeness::Elsewhere)
    } else {
        None
    }
}
