//! The words for an action or a defence, apart from what came of it.

use super::template::ValueForm;
use super::value::{prefixed, quoted_prose};
use super::writer::ValueWriter;
use crate::rules::model::action::{ActionNature, Verb};
use crate::rules::model::fact::{Named, ToldAction};
use crate::text::{Name, listed};

/// `Offensive against Elf and Dwarf (lower their Decorum)`
pub fn headline(action: &ToldAction) -> String {
    format!("{}{}{}", verb_of(action), targets_after(preposition(action), action), course(action))
}

/// The headline with the statistic, the stated mods and the whole description.
pub fn action_in_full(action: &ToldAction) -> String {
    let mut text = headline(action);
    text += &prefixed(", with ", &action.with.clone().into());
    text += &ValueWriter::Markdown.value(&action.numbers);
    if let Some(description) = &action.words {
        text += &quoted_prose(description);
    }
    text
}

/// How an action's line opens: `Sword at Wolf`, `Charge at Wolf from A1 to C3, with Sword`.
pub fn line_heading(action: &ToldAction) -> String {
    heading_with_its_means(action) + &prefixed(", rolling ", &action.statistic.clone().into())
}

fn heading_with_its_means(action: &ToldAction) -> String {
    let verb = &action.verb;
    let at_targets = targets_after("at", action);
    let course = course(action);
    let means = action.with.as_ref().filter(|means| means.as_str() != verb.as_str());

    if let Some(weapon) = means
        && action.is_plain
    {
        return format!("{weapon}{at_targets}{course}");
    }
    let with_means = prefixed(", with ", &means.into());
    if action.nature.is_rolled_against_a_target() {
        format!("{}{at_targets}{course}{with_means}", verb_of(action))
    } else {
        headline(action) + &with_means
    }
}

/// ` · “Keeps calm.”`: the start of its description, if it has one.
pub fn gist(action: &ToldAction) -> String {
    let Some(description) = &action.words else { return String::new() };
    format!(" · “{}”", ValueWriter::Markdown.users_words(description, &ValueForm::Opening))
}

fn verb_of(action: &ToldAction) -> String {
    if action.verb == Verb::IMPROVISE {
        "Improvised action".to_owned()
    } else {
        action.verb.to_string()
    }
}

fn preposition(action: &ToldAction) -> &'static str {
    let uses_an_ability = action.with.is_some() || action.verb.is_an_ability();
    if action.nature.is_rolled_against_a_target() || action.nature == ActionNature::Guarding {
        "against"
    } else if action.nature == ActionNature::Unrolled && uses_an_ability {
        // An ability may help or harm.
        "on"
    } else {
        "for"
    }
}

/// ` against Elf and Dwarf`, or nothing if there are no targets.
fn targets_after(preposition: &str, action: &ToldAction) -> String {
    let names = listed(action.targets.iter().map(name_of));
    if names.is_empty() { names } else { format!(" {preposition} {names}") }
}

pub fn name_of(Named(_, name): &Named) -> &Name {
    name
}

/// Its aim, its plan and its trigger, each of which brings its own space or comma.
fn course(action: &ToldAction) -> String {
    ValueWriter::Markdown.lines(&action.course).concat()
}
