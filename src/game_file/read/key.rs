//! Getting a value of the right kind from a key of the file, or else noting a fault on its line.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use crate::document::{Content, Node};
use crate::game_file::fault::{Fault, FileProblem, Findings, Lookups, NameKind, quoted};
use crate::rules::model::formula::Quantity;
use crate::text::{AbilityText, Name, Typed, fold};

/// In one table or list.
const MOST_THINGS: usize = 100;

/// Keys of the whole file. One that is written at the end of it falls into the last part.
const OFTEN_MISPLACED: [&str; 6] = ["version", "credit", "open", "rests", "mods", "mods-against"];

/// A key with its value. An item of a list goes by the list's key.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub written: &'a str,
    node: &'a Node,
    findings: &'a RefCell<Findings>,
}

/// A table whose keys are the format's own.
#[derive(Clone)]
pub struct Table<'a> {
    whole: Key<'a>,
    /// Each by the format's spelling.
    keys: Vec<(&'static str, Key<'a>)>,
}

impl<'a> Key<'a> {
    pub fn whole_file(node: &'a Node, findings: &'a RefCell<Findings>) -> Self {
        Self { written: "the file", node, findings }
    }

    pub fn line(self) -> usize {
        self.node.line
    }

    pub fn fault(self, problem: FileProblem) {
        self.findings.borrow_mut().faults.push(Fault::at(self.line(), problem));
    }

    /// Notes the problem, if there is one.
    pub fn check<T>(self, result: Result<T, FileProblem>) -> Option<T> {
        result.map_err(|problem| self.fault(problem)).ok()
    }

    pub fn note_lookups(self, quantities: Vec<Quantity>) {
        let lookups = Lookups { line: self.line(), key: self.written.to_owned(), quantities };
        self.findings.borrow_mut().lookups.push(lookups);
    }

    pub fn is_a_table(self) -> bool {
        matches!(self.node.content, Content::Table(_))
    }

    pub fn is_a_list(self) -> bool {
        matches!(self.node.content, Content::List(_))
    }

    /// Those of a table whose keys are names of the game's own.
    pub fn keys(self) -> Vec<Self> {
        self.keys_up_to(MOST_THINGS)
    }

    pub fn keys_up_to(self, most: usize) -> Vec<Self> {
        let Content::Table(properties) = &self.node.content else {
            self.fault(FileProblem::NotATable(quoted(self.written)));
            return Vec::new();
        };
        let within_the_limit = self.limited(properties, most).iter();
        within_the_limit
            .map(|property| Self { written: &property.key, node: &property.node, ..self })
            .collect()
    }

    /// One thing stands for a list of it.
    pub fn items(self) -> Vec<Self> {
        let Content::List(nodes) = &self.node.content else { return vec![self] };
        self.limited(nodes, MOST_THINGS).iter().map(|node| Self { node, ..self }).collect()
    }

    fn limited<T>(self, things: &[T], most: usize) -> &[T] {
        if things.len() <= most {
            return things;
        }
        self.fault(FileProblem::TooManyThings { key: quoted(self.written), most });
        &things[..most]
    }

    pub fn count_faults(self) -> usize {
        self.findings.borrow().faults.len()
    }

    pub fn is_a_flag(self) -> bool {
        matches!(self.node.content, Content::Flag(_))
    }

    pub fn table(self, known: &[&'static str]) -> Table<'a> {
        let mut table = Table { whole: self, keys: Vec::new() };
        for key in self.keys() {
            let spelling = format_spelling(key.written).replace("defense", "defence");
            match known.iter().find(|known| **known == spelling) {
                Some(known) if table.get(known).is_some() => {
                    key.fault(FileProblem::GivenTwice(quoted(known)))
                }
                Some(known) => table.keys.push((known, key)),
                None if OFTEN_MISPLACED.contains(&spelling.as_str()) => {
                    key.fault(FileProblem::BelongsAtTheTop(quoted(key.written)))
                }
                None => key.fault(FileProblem::unknown(
                    NameKind::AKey,
                    key.written,
                    known.iter().copied(),
                )),
            }
        }
        table
    }

    pub fn text(self) -> Option<&'a str> {
        if let Content::Text(text) = &self.node.content {
            return Some(text);
        }
        self.fault(FileProblem::NotWords(quoted(self.written)));
        None
    }

    pub fn name(self) -> Option<Name> {
        self.check(Name::new(&self.text()?.into()).map_err(FileProblem::Text))
    }

    pub fn prose(self) -> Option<Typed> {
        let prose =
            self.check(AbilityText::new(&self.text()?.into()).map_err(FileProblem::Text))?;
        Some(prose.as_str().into())
    }

    /// A number needs no quotation marks.
    pub fn expression(self) -> Option<String> {
        match self.integer() {
            Some(number) => Some(number.to_string()),
            None => self.text().map(str::to_owned),
        }
    }

    pub fn flag(self) -> Option<bool> {
        if let Content::Flag(flag) = self.node.content {
            return Some(flag);
        }
        self.fault(FileProblem::NotAFlag(quoted(self.written)));
        None
    }

    /// Anything else is no fault.
    pub fn integer(self) -> Option<i64> {
        if let Content::Integer(number) = self.node.content { Some(number) } else { None }
    }

    /// As `1` or `1.0`, with or without quotation marks. Anything else is no fault.
    pub fn is_one(self) -> bool {
        match &self.node.content {
            Content::Integer(number) => *number == 1,
            Content::Float(number) => *number == 1.0,
            Content::Text(text) => matches!(text.trim(), "1" | "1.0"),
            _ => false,
        }
    }

    /// With or without quotation marks.
    pub fn number(self, range: RangeInclusive<i32>) -> Option<i32> {
        let number = match &self.node.content {
            Content::Integer(number) => i32::try_from(*number).ok(),
            Content::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        if number.is_some_and(|number| range.contains(&number)) {
            return number;
        }
        let (least, most) = range.into_inner();
        self.fault(FileProblem::NotANumber { key: quoted(self.written), least, most });
        None
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text()?;
        let spelling = format_spelling(text);
        if let Some((_, choice)) = choices.iter().find(|(word, _)| *word == spelling) {
            return Some(*choice);
        }
        let what = NameKind::AChoiceOf(quoted(self.written));
        self.fault(FileProblem::unknown(what, text, choices.iter().map(|(word, _)| *word)));
        None
    }
}

/// `End of turn` and `end_of_turn` are `end-of-turn`.
pub fn format_spelling(written: &str) -> String {
    fold(written).replace(['_', ' '], "-")
}

impl<'a> Table<'a> {
    pub fn get(&self, wanted: &str) -> Option<Key<'a>> {
        self.keys.iter().find(|(spelling, _)| *spelling == wanted).map(|(_, key)| *key)
    }

    pub fn need(&self, wanted: &str) -> Option<Key<'a>> {
        let key = self.get(wanted);
        if key.is_none() {
            self.whole.fault(FileProblem::Needs {
                table: quoted(self.whole.written),
                key: quoted(wanted),
            });
        }
        key
    }

    /// Notes a fault if one key is there without another.
    pub fn require_with(&self, wanted: &str, other: &str) {
        if let (Some(key), None) = (self.get(wanted), self.get(other)) {
            key.fault(FileProblem::NeedsTheKey { key: quoted(wanted), other: quoted(other) });
        }
    }

    /// One that is missing is false.
    pub fn flag(&self, wanted: &str) -> bool {
        self.get(wanted).and_then(Key::flag).unwrap_or(false)
    }

    pub fn keys_of(&self, wanted: &str) -> Vec<Key<'a>> {
        self.get(wanted).map(Key::keys).unwrap_or_default()
    }

    pub fn items_of(&self, wanted: &str) -> Vec<Key<'a>> {
        self.get(wanted).map(Key::items).unwrap_or_default()
    }

    /// One that is missing is empty.
    pub fn table(&self, wanted: &str, known: &[&'static str]) -> Self {
        match self.get(wanted) {
            Some(key) => key.table(known),
            None => Self { whole: self.whole, keys: Vec::new() },
        }
    }
}
