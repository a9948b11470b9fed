//! Filling a remark's values into its line of wording.

use std::fmt::{self, Display};

use super::template::{Template, TemplatePart};
use super::wording::Wording;
use crate::rules::model::fact::{Refusal, Remark, Value};

/// Writes values for one kind of reader. `value.rs` has the words for each kind of value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueWriter {
    Markdown,
    /// Markdown for a reader who has not learnt the notation.
    Story,
    /// Raw text, for the places that show no Markdown.
    Plain,
}

/// Whatever in the value is still marked as secret is left out.
pub fn markdown(value: impl Into<Value>) -> String {
    ValueWriter::Markdown.value(&value.into())
}

pub fn plain(value: &Value) -> String {
    ValueWriter::Plain.value(value)
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&markdown(self.clone()))
    }
}

impl std::error::Error for Refusal {}

/// A remark's values, by the names that its wording has for them.
#[derive(Clone, Copy)]
struct Fields<'a> {
    names: &'a [&'a str],
    values: &'a [Value],
}

impl<'a> Fields<'a> {
    /// `None` for a field that was added after the remark was stored.
    fn get(self, field: &str) -> Option<&'a Value> {
        self.values.get(self.names.iter().position(|name| *name == field)?)
    }
}

/// A template with its blanks filled in.
struct FilledTemplate {
    text: String,
    has_every_value: bool,
}

impl ValueWriter {
    pub fn remark(self, Remark(key, values): &Remark) -> String {
        let Some(wording) = Wording::of(key.as_str()) else {
            return format!("{key}: {}", self.lines(values).join(", "));
        };
        self.fill(&wording.full, Fields { names: wording.value_names, values }).text
    }

    /// A remark as an action's line has it, which may be shorter, or nothing.
    pub fn brief_remark(self, remark @ Remark(key, values): &Remark) -> String {
        match Wording::of(key.as_str()) {
            Some(Wording { value_names, brief: Some(brief), .. }) => {
                self.fill(brief, Fields { names: value_names, values }).text
            }
            _ => self.remark(remark),
        }
    }

    fn fill(self, Template(parts): &Template, fields: Fields) -> FilledTemplate {
        let mut text = String::new();
        let mut has_every_value = true;
        for part in parts {
            match part {
                TemplatePart::Words(words) => text += words,
                TemplatePart::Blank { field, form } => {
                    let Some(value) = fields.get(field) else { continue };
                    let shown = self.value_as(value, form);
                    has_every_value &= is_there(value, &shown);
                    text += &shown;
                }
                TemplatePart::Choice { field, this, that } => {
                    let Some(value) = fields.get(field) else { continue };
                    let is_there = is_there(value, &self.value(value));
                    has_every_value &= is_there;
                    // With nothing to say for one, it asks only whether there are any.
                    let wants_the_plural = !this.is_empty() && self.is_several(value);
                    text += if is_there && !wants_the_plural { this } else { that };
                }
                TemplatePart::Optional(inner) => {
                    let filled = self.fill(inner, fields);
                    if filled.has_every_value {
                        text += &filled.text;
                    }
                }
            }
        }
        FilledTemplate { text, has_every_value }
    }

    fn is_several(self, value: &Value) -> bool {
        matches!(value, Value::List(items) if self.lines(items).len() > 1)
    }

    /// Each of the values that says anything.
    pub fn lines(self, values: &[Value]) -> Vec<String> {
        values.iter().map(|value| self.value(value)).filter(|line| !line.is_empty()).collect()
    }
}

/// A true flag is there, though it shows nothing.
fn is_there(value: &Value, shown: &str) -> bool {
    !shown.is_empty() || *value == Value::Flag(true)
}
