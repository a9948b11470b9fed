//! The form of a line of wording.
//!
//! | In a line | Gives |
//! |---|---|
//! | `{names}` | The value of that field. A list reads `a, b and c`. |
//! | `{names:, }`, `{names:or}` | A list with that between its items, or as `a, b or c` |
//! | `{count:round}` | A number and its noun: `2 rounds` |
//! | `{words:quote}`, `:brief`, `:full`, `:label` | Words, an action or an effect in that form |
//! | `{defence:stopped}` | What a defence does to an attack: `is dodged` |
//! | `{why:clause}` | A sentence without its full stop |
//! | `{field:?this\|that}` | `this` for a true flag, a list of one, or a value that is there |
//! | `[, with {mods}]` | Nothing at all if a value inside is missing or false |
//! | `[[`, `]]`, `{{`, `}}` | One bracket |
//!
//! A noun starts with a letter, and what goes between a list's items does not.

use winnow::combinator::{alt, delimited, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::token::take_till;
use winnow::{Parser, Result as Parsed};

/// A line of wording, taken apart.
#[derive(Debug, PartialEq)]
pub struct Template(pub Vec<TemplatePart>);

#[derive(Debug, PartialEq)]
pub enum TemplatePart {
    Words(String),
    Blank { field: String, form: ValueForm },
    Choice { field: String, this: String, that: String },
    Optional(Template),
}

/// How a blank asks for its value to be written. A value of a kind that the form is not for is
/// written as usual.
#[derive(Debug, PartialEq)]
pub enum ValueForm {
    Usual,
    /// Any value, without its full stop.
    Clause,
    /// A list, as `a, b or c`.
    Alternatives,
    /// A list, with this between its items.
    SeparatedBy(String),
    /// A number, followed by this noun or its plural.
    CountOf(String),
    /// Text, as a block quotation.
    Quote,
    /// The same, for text that may have inline rolls in it.
    Prose,
    /// The start of some text.
    Brief,
    /// The same, for prose, whose spoilers must not show.
    Opening,
    /// The name of a defence, as what it does to an attack.
    Stopped,
    /// An action, with its numbers and its description.
    Full,
    /// An effect, without how long it lasts.
    Label,
}

impl Template {
    /// `None` if its brackets do not match.
    pub fn parse(line: &str) -> Option<Self> {
        template.parse(line).ok()
    }

    /// Every field that it asks for.
    #[cfg(test)]
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = Vec::new();
        for part in &self.0 {
            match part {
                TemplatePart::Words(_) => {}
                TemplatePart::Blank { field, .. } | TemplatePart::Choice { field, .. } => {
                    fields.push(field.as_str())
                }
                TemplatePart::Optional(inner) => fields.extend(inner.fields()),
            }
        }
        fields
    }
}

impl ValueForm {
    /// Reads what follows the colon in a blank.
    fn parse(form: &str) -> Self {
        match form {
            "" => Self::Usual,
            "clause" => Self::Clause,
            "or" => Self::Alternatives,
            "quote" => Self::Quote,
            "prose" => Self::Prose,
            "brief" => Self::Brief,
            "opening" => Self::Opening,
            "stopped" => Self::Stopped,
            "full" => Self::Full,
            "label" => Self::Label,
            noun if noun.starts_with(char::is_alphabetic) => Self::CountOf(noun.to_owned()),
            separator => Self::SeparatedBy(separator.to_owned()),
        }
    }
}

fn template(input: &mut &str) -> Parsed<Template, EmptyError> {
    let optional = delimited('[', template, ']').map(TemplatePart::Optional);
    repeat(0.., alt((words, blank, optional))).map(Template).parse_next(input)
}

fn words(input: &mut &str) -> Parsed<TemplatePart, EmptyError> {
    let bracket = alt(("[[".value("["), "]]".value("]"), "{{".value("{"), "}}".value("}")));
    let plain = take_till(1.., ['[', ']', '{', '}']);
    alt((bracket, plain)).map(|words: &str| TemplatePart::Words(words.to_owned())).parse_next(input)
}

fn blank(input: &mut &str) -> Parsed<TemplatePart, EmptyError> {
    let field = take_till(1.., [':', '}']);
    let form = opt(preceded(':', take_till(0.., '}')));
    let (field, form): (&str, Option<&str>) =
        delimited('{', (field, form), '}').parse_next(input)?;

    let field = field.to_owned();
    let form = form.unwrap_or_default();
    Ok(match form.strip_prefix('?').and_then(|choice| choice.split_once('|')) {
        Some((this, that)) => {
            TemplatePart::Choice { field, this: this.to_owned(), that: that.to_owned() }
        }
        None => TemplatePart::Blank { field, form: ValueForm::parse(form) },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noun_is_told_from_a_separator_by_its_first_character() {
        assert_eq!(ValueForm::parse("action point"), ValueForm::CountOf("action point".into()));
        assert_eq!(ValueForm::parse(", or else "), ValueForm::SeparatedBy(", or else ".into()));
        assert_eq!(ValueForm::parse("or"), ValueForm::Alternatives);
    }
}
