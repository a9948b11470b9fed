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

use winnow::combinator::{alt, delimited, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::token::take_till;
use winnow::{Parser, Result as Parsed};

/// A line of wording, taken apart.
#[derive(Debug, PartialEq)]
pub struct Template(pub Vec<Part>);

#[derive(Debug, PartialEq)]
pub enum Part {
    Words(String),
    Blank { field: String, form: String },
    Choice { field: String, this: String, that: String },
    Optional(Template),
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
                Part::Words(_) => {}
                Part::Blank { field, .. } | Part::Choice { field, .. } => {
                    fields.push(field.as_str())
                }
                Part::Optional(inner) => fields.extend(inner.fields()),
            }
        }
        fields
    }
}

fn template(input: &mut &str) -> Parsed<Template, EmptyError> {
    let optional = delimited('[', template, ']').map(Part::Optional);
    repeat(0.., alt((words, blank, optional))).map(Template).parse_next(input)
}

fn words(input: &mut &str) -> Parsed<Part, EmptyError> {
    let bracket = alt(("[[".value("["), "]]".value("]"), "{{".value("{"), "}}".value("}")));
    let plain = take_till(1.., ['[', ']', '{', '}']);
    alt((bracket, plain)).map(|words: &str| Part::Words(words.to_owned())).parse_next(input)
}

fn blank(input: &mut &str) -> Parsed<Part, EmptyError> {
    let field = take_till(1.., [':', '}']);
    let form = opt(preceded(':', take_till(0.., '}')));
    let (field, form): (&str, Option<&str>) =
        delimited('{', (field, form), '}').parse_next(input)?;

    let field = field.to_owned();
    let form = form.unwrap_or_default();
    Ok(match form.strip_prefix('?').and_then(|choice| choice.split_once('|')) {
        Some((this, that)) => Part::Choice { field, this: this.to_owned(), that: that.to_owned() },
        None => Part::Blank { field, form: form.to_owned() },
    })
}
