//! The words for a value of any kind, in the form that its blank asks for.
//!
//! Actions, throws and effects have files of their own. Secrets are taken out before anything is
//! worded, and a value that is still marked as one shows only its public side, so a field that
//! the filter has missed leaks nothing.

use super::action::{action_in_full, headline};
use super::template::ValueForm;
use super::throw::{opposed_grade, throw_in_full};
use super::wording::stopped_by;
use super::writer::ValueWriter;
use crate::rules::model::fact::Value;
use crate::text::{
    Authored, Escaped, Minus, excerpt, excerpt_without_spoilers, listed, listed_or, quoted, signed,
    with_results,
};

/// How much is repeated of words that have already been posted whole.
const MOST_CHARACTERS_IN_BRIEF: usize = 160;

impl ValueWriter {
    pub fn value(self, value: &Value) -> String {
        self.value_as(value, &ValueForm::Usual)
    }

    pub fn value_as(self, value: &Value, form: &ValueForm) -> String {
        if *form == ValueForm::Clause {
            return without_a_full_stop(&self.value(value));
        }
        match value {
            Value::Remark(remark) => self.remark(remark),
            Value::List(values) => self.list(values, form),
            Value::Secret(sides) => self.value_as(public_side(sides), form),
            Value::Flag(_) => String::new(),
            Value::Number(number) => number_as(*number, form),
            Value::Signed(number) => signed(*number),
            Value::Word(word) => self.text(word.as_str(), form),
            Value::Words(words) => self.users_words(words, form),
            Value::User(user) => user.to_string(),
            Value::Dice(working) => working.to_string(),
            Value::Effect(effect) if *form == ValueForm::Label => {
                self.text(&self.effect_label(effect), &ValueForm::Usual)
            }
            Value::Effect(effect) => self.effect(effect),
            Value::Action(action) if *form == ValueForm::Full => action_in_full(action),
            Value::Action(action) => headline(action),
            Value::Throw(throw) => throw_in_full(throw, None),
            Value::Grade(grade) => opposed_grade(grade),
            Value::Finished(text) => text.clone(),
        }
    }

    pub fn users_words(self, words: &Authored, form: &ValueForm) -> String {
        match words.text.as_str() {
            "" => self.text("(erased)", form),
            text => self.text(text, form),
        }
    }

    fn list(self, values: &[Value], form: &ValueForm) -> String {
        let items = self.lines(values);
        match form {
            ValueForm::Alternatives => listed_or(items),
            ValueForm::SeparatedBy(separator) => items.join(separator),
            _ => listed(items),
        }
    }

    fn text(self, text: &str, form: &ValueForm) -> String {
        if self == Self::Plain {
            return text.to_owned();
        }
        match form {
            ValueForm::Quote => quoted(text),
            ValueForm::Prose => quoted(&with_results(text, &[])),
            ValueForm::Brief => Escaped(&excerpt(text, MOST_CHARACTERS_IN_BRIEF)).to_string(),
            ValueForm::Opening => {
                Escaped(&excerpt_without_spoilers(text, MOST_CHARACTERS_IN_BRIEF)).to_string()
            }
            ValueForm::Stopped => stopped_by(text).unwrap_or("misses").to_owned(),
            _ => Escaped(text).to_string(),
        }
    }
}

fn number_as(number: i64, form: &ValueForm) -> String {
    match form {
        ValueForm::CountOf(noun) if number == 1 => format!("1 {noun}"),
        ValueForm::CountOf(noun) => format!("{number} {noun}s"),
        _ => Minus(number).to_string(),
    }
}

/// What everyone but the GM reads of a secret.
pub fn public_side([_for_the_gm, for_the_table]: &[Value; 2]) -> &Value {
    for_the_table
}

pub fn without_a_full_stop(sentence: &str) -> String {
    sentence.trim_end_matches('.').to_owned()
}

/// A value in Markdown with `prefix` before it, or nothing if the value says nothing.
pub fn prefixed(prefix: &str, value: &Value) -> String {
    let text = ValueWriter::Markdown.value(value);
    if text.is_empty() { text } else { format!("{prefix}{text}") }
}

/// Each value that says anything, in Markdown, with a line break before it.
pub fn further_lines(values: &[Value]) -> String {
    values.iter().map(|value| prefixed("\n", value)).collect()
}

/// Someone's prose as a block quotation, which starts on a new line.
pub fn quoted_prose(words: &Authored) -> String {
    ValueWriter::Markdown.users_words(words, &ValueForm::Prose)
}
