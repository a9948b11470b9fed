//! The file as TOML with line numbers, and the faults that are found in it.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use toml::de::{DeTable, DeValue};

use super::MOST_BYTES;
use crate::text::{Escaped, Typed, closest, excerpt, fold, listed_or};

/// Of each kind of thing.
pub const MOST: usize = 100;

/// Each with its line, as Markdown.
#[derive(Debug, Default, PartialEq)]
pub struct Faults(pub Vec<(usize, String)>);

impl std::error::Error for Faults {}

impl Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(line, why): &(usize, String)| {
            if *line == 0 { why.clone() } else { format!("Line {line}: {why}") }
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(line)).join("\n"))
    }
}

pub fn decode(bytes: &[u8]) -> Result<String, Faults> {
    let refuse = |why: &str| Err(Faults(vec![(0, why.to_owned())]));
    if bytes.len() > MOST_BYTES as usize {
        return refuse("A game file can be at most 64 kB.");
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (_, _, true) => refuse("That file is not UTF-8 text. Save it as plain text, in UTF-8."),
        (text, ..) => Ok(text.replace("\r\n", "\n")),
    }
}

pub fn quoted(text: &str) -> String {
    format!("“{}”", Escaped(&excerpt(text, 60)))
}

/// `There is no roll called “chek”. Did you mean “check”?`
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known = Vec::from_iter(known);
    let advice = match closest(name, known.iter().copied()) {
        Some(near) => format!(" Did you mean {}?", quoted(near)),
        None if (1..=16).contains(&known.len()) => {
            format!(" There is {}.", listed_or(known.into_iter().map(quoted)))
        }
        None => String::new(),
    };
    format!("There is no {what} called {}.{advice}", quoted(name))
}

pub struct Source {
    /// Where each line ends.
    ends: Vec<usize>,
    faults: RefCell<Vec<(usize, String)>>,
}

/// A key with its value.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    source: &'a Source,
    pub key: &'a str,
    pub line: usize,
    pub value: &'a DeValue<'a>,
}

/// A table whose keys are fixed.
pub struct Keys<'a>(Vec<(&'static str, Node<'a>)>, Node<'a>);

impl Source {
    /// Gives `read` the whole file, unless it is not TOML.
    pub fn read<T>(text: &str, read: impl FnOnce(Node) -> T) -> Result<T, Faults> {
        let source = Self {
            ends: text.match_indices('\n').map(|it| it.0).collect(),
            faults: RefCell::default(),
        };
        let (table, errors) = DeTable::parse_recoverable(text);
        for error in &errors {
            let line = source.line_at(error.span().map_or(0, |it| it.start));
            let written = text.lines().nth(line - 1).unwrap_or_default();
            let why = match () {
                () if written.trim_start().starts_with("```") => {
                    "The file is still inside a Markdown code fence. Delete this line.".to_owned()
                }
                () if written.contains(['“', '”']) => {
                    "Its quotation marks are curly. Use straight ones.".to_owned()
                }
                () => format!(
                    "This is not TOML: {}. Words and dice go in quotation marks, and so does a name with a space. Yes and no are `true` and `false`.",
                    Escaped(error.message().trim())
                ),
            };
            if source.faults.borrow().last().is_none_or(|last| last.0 != line) {
                source.faults.borrow_mut().push((line, why));
            }
        }
        let top = DeValue::Table(table.into_inner());
        let read = errors
            .is_empty()
            .then(|| read(Node { source: &source, key: "the file", line: 1, value: &top }));
        let mut faults = source.faults.take();
        faults.sort();
        faults.dedup();
        read.filter(|_| faults.is_empty()).ok_or(Faults(faults))
    }

    fn line_at(&self, byte: usize) -> usize {
        self.ends.partition_point(|&end| end < byte) + 1
    }
}

impl<'a> Node<'a> {
    pub fn fault(self, why: impl Display) {
        self.source.faults.borrow_mut().push((self.line, why.to_string()));
    }

    pub fn check<T>(self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|why| self.fault(why)).ok()
    }

    fn expect<T>(self, value: Option<T>, what: impl Display) -> Option<T> {
        self.check(value.ok_or_else(|| format!("{} must be {what}.", quoted(self.key))))
    }

    /// In the order of the file.
    pub fn entries(self) -> Vec<Self> {
        let mut all =
            Vec::from_iter(self.expect(self.value.as_table(), "a table").into_iter().flatten());
        all.sort_by_key(|(key, _)| key.span().start);
        if all.len() > MOST {
            self.fault(format!("{} can hold at most {MOST} things.", quoted(self.key)));
        }
        let node = |(key, value): (&'a toml::Spanned<_>, &'a toml::Spanned<_>)| {
            let name: &toml::de::DeString = key.get_ref();
            Self {
                key: name,
                line: self.source.line_at(key.span().start),
                value: value.get_ref(),
                ..self
            }
        };
        all.into_iter().take(MOST).map(node).collect()
    }

    pub fn keys(self, known: &[&'static str]) -> Keys<'a> {
        let mut found: Vec<(&str, Self)> = Vec::new();
        for node in self.entries() {
            let plain = fold(node.key).replace(['_', ' '], "-").replace("defense", "defence");
            match known.iter().find(|it| **it == plain) {
                Some(key) if found.iter().any(|it| it.0 == *key) => {
                    node.fault(format!("{} is given twice.", quoted(key)))
                }
                Some(key) => found.push((key, node)),
                None => node.fault(unknown("key", node.key, known.iter().copied())),
            }
        }
        Keys(found, self)
    }

    /// One thing stands for a list of it.
    pub fn items(self) -> Vec<Self> {
        let Some(all) = self.value.as_array() else { return vec![self] };
        if all.len() > MOST {
            self.fault(format!("{} can hold at most {MOST} things.", quoted(self.key)));
        }
        all.iter()
            .take(MOST)
            .map(|it| Self {
                line: self.source.line_at(it.span().start),
                value: it.get_ref(),
                ..self
            })
            .collect()
    }

    pub fn text(self) -> Option<&'a str> {
        self.expect(self.value.as_str(), "text in quotation marks")
    }

    pub fn words(self) -> Option<Typed> {
        self.check(crate::text::Prose::new(&self.text()?.into())).map(|it| it.as_str().into())
    }

    pub fn flag(self) -> Option<bool> {
        self.expect(self.value.as_bool(), "true or false")
    }

    pub fn integer(self) -> Option<i64> {
        self.value.as_integer().and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok())
    }

    pub fn number(self, range: RangeInclusive<i32>) -> Option<i32> {
        let number = self.integer().or_else(|| self.value.as_str()?.trim().parse().ok());
        let number = number.and_then(|it| i32::try_from(it).ok()).filter(|it| range.contains(it));
        self.expect(
            number,
            format_args!("a whole number from {} to {}", range.start(), range.end()),
        )
    }

    /// A number needs no quotation marks.
    pub fn expression(self) -> Option<String> {
        self.integer().map(|it| it.to_string()).or_else(|| self.text().map(str::to_owned))
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text()?;
        let found = choices.iter().find(|it| it.0 == fold(text).replace(['_', ' '], "-"));
        self.check(found.map(|it| it.1).ok_or_else(|| {
            unknown(&format!("choice of {}", quoted(self.key)), text, choices.iter().map(|it| it.0))
        }))
    }
}

impl<'a> Keys<'a> {
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.0.iter().find(|it| it.0 == key).map(|it| it.1)
    }

    pub fn need(&self, key: &str) -> Option<Node<'a>> {
        self.1.check(
            self.get(key).ok_or_else(|| format!("{} needs {}.", quoted(self.1.key), quoted(key))),
        )
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key).and_then(Node::flag).unwrap_or(false)
    }

    pub fn entries(&self, key: &str) -> Vec<Node<'a>> {
        self.get(key).map(Node::entries).unwrap_or_default()
    }

    pub fn items(&self, key: &str) -> Vec<Node<'a>> {
        self.get(key).map(Node::items).unwrap_or_default()
    }
}
