//! Filling a remark's values into its line of wording.
//!
//! | In a line | Gives |
//! |---|---|
//! | `{0}` | The first value. A list reads `a, b and c`. |
//! | `{0:, }`, `{0:or}` | A list with that between its items, or as `a, b or c` |
//! | `{0:round}` | A number and its noun: `2 rounds` |
//! | `{0:quote}`, `{0:brief}`, `{0:full}`, `{0:label}` | Words, an action or an effect in that form |
//! | `{0:stopped}` | What a defence does to an attack: `is dodged` |
//! | `{0:clause}` | A sentence without its full stop |
//! | `{0:?this\|that}` | `this` for a true flag, a list of one, or a value that is there |
//! | `[, with {0}]` | Nothing at all if a value inside is missing or false |

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::sync::LazyLock;

use crate::rules::model::{Refusal, Remark, Value};
use crate::text::{listed, listed_or};

const PAGES: &str = concat!(
    include_str!("wording/ability.toml"),
    include_str!("wording/notice.toml"),
    include_str!("wording/phrase.toml"),
    include_str!("wording/refusal.toml"),
    include_str!("wording/setting.toml"),
    include_str!("wording/story.toml"),
    include_str!("wording/table.toml"),
    include_str!("wording/lcon.toml"),
    include_str!("wording/sf.toml"),
    include_str!("wording/yzyrra.toml"),
);

/// By `page.Key`.
pub(super) static WORDING: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let pages: HashMap<String, HashMap<String, String>> = toml::from_str(PAGES).unwrap_or_default();
    let keyed = |(page, lines): (String, HashMap<_, _>)| {
        lines.into_iter().map(move |(key, line)| (format!("{page}.{key}"), line))
    };
    pages.into_iter().flat_map(keyed).collect()
});

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writer {
    Markdown,
    /// Markdown for a reader who has not learnt the notation.
    Story,
    Plain,
}

/// Whatever in it is still marked as secret is left out.
pub fn markdown(value: impl Into<Value>) -> String {
    Writer::Markdown.value(&value.into(), "")
}

pub fn plain(value: &Value) -> String {
    Writer::Plain.value(value, "")
}

pub fn about_setting(name: &str) -> &'static str {
    WORDING.get(&format!("setting.{name}")).map_or("", String::as_str)
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&markdown(self.clone()))
    }
}

impl std::error::Error for Refusal {}

impl Writer {
    pub fn remark(self, Remark(key, values): &Remark) -> String {
        let Some(mut rest) = WORDING.get(key.as_str()).map(String::as_str) else {
            return format!("{key}: {}", self.list(values, ", "));
        };
        let mut text = String::new();
        while let Some((before, (optional, after))) =
            rest.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
        {
            self.fill(&mut text, before, values);
            let mark = text.len();
            if !self.fill(&mut text, optional, values) {
                text.truncate(mark);
            }
            rest = after;
        }
        self.fill(&mut text, rest, values);
        text
    }

    /// Says whether every value that the line asks for was there.
    fn fill(self, text: &mut String, line: &str, values: &[Value]) -> bool {
        let (mut parts, mut is_whole) = (line.split(['{', '}']), true);
        while let Some(words) = parts.next() {
            *text += words;
            let Some(blank) = parts.next() else { break };
            let (place, form) = blank.split_once(':').unwrap_or((blank, ""));
            let value = place.parse().ok().and_then(|at: usize| values.get(at));
            let Some(value) = value else { continue };
            let choice = form.strip_prefix('?').and_then(|choice| choice.split_once('|'));
            let shown = self.value(value, if choice.is_some() { "" } else { form });
            let is_there = !shown.is_empty() || *value == Value::Flag(true);
            is_whole &= is_there;
            *text += match (choice, value) {
                // With nothing to say for one, it asks only whether there are any.
                (Some((one, many)), Value::List(all))
                    if !one.is_empty() && self.lines(all).len() > 1 =>
                {
                    many
                }
                (Some((this, _)), _) if is_there => this,
                (Some((_, that)), _) => that,
                (None, _) => &shown,
            };
        }
        is_whole
    }

    pub fn list(self, values: &[Value], form: &str) -> String {
        let items = self.lines(values);
        match form {
            "" => listed(items),
            "or" => listed_or(items),
            between => items.join(between),
        }
    }

    /// Those that say anything.
    pub fn lines(self, values: &[Value]) -> Vec<String> {
        values.iter().map(|value| self.value(value, "")).filter(|it| !it.is_empty()).collect()
    }
}
