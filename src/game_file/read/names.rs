//! The names that a file gives to things, and finding a thing by one.

use std::collections::{BTreeMap, BTreeSet};

use super::key::Key;
use super::syntax::without_brackets;
use crate::dice::is_notation;
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::Ruleset;
use crate::rules::model::action::Verb;
use crate::rules::model::spec::Term;
use crate::text::{Name, fold, same_name};

/// Words that mean something in an expression, a condition or a change. `bonus` does too, but a
/// file may take it for a number of its own.
const RESERVED: &[&str] = &[
    "self",
    "target",
    "weapon",
    "defence",
    "count",
    "and",
    "or",
    "not",
    "has",
    "gets",
    "loses",
    "if",
    "unarmed",
    "initiative roll",
    "stat",
    "total",
    "against",
    "margin",
    "natural",
    "highest",
    "lowest",
];

/// A key that names something of the game's own, as `Health` does in `[tracks.Health]`.
pub struct NamedKey<'a> {
    pub name: Term,
    pub key: Key<'a>,
}

/// The folded names of one kind of thing, so far.
#[derive(Default)]
pub struct TakenNames(BTreeSet<String>);

impl TakenNames {
    pub fn only(built_in: &Verb) -> Self {
        Self(BTreeSet::from([fold(built_in.as_str())]))
    }

    /// A key that is no name at all is left out.
    pub fn take<'a>(&mut self, keys: Vec<Key<'a>>) -> Vec<NamedKey<'a>> {
        self.take_checked(keys, |_| None)
    }

    /// For names that stand in expressions, and beside numbers in `stats`.
    pub fn take_for_expressions<'a>(&mut self, keys: Vec<Key<'a>>) -> Vec<NamedKey<'a>> {
        self.take_checked(keys, |written| {
            let folded = fold(written);
            if RESERVED.contains(&folded.as_str()) || is_notation(&folded) {
                Some(FileProblem::NameReserved(quoted(written)))
            } else if !folded.chars().all(|letter| letter.is_alphabetic() || letter == ' ') {
                Some(FileProblem::NameNotLetters(quoted(written)))
            } else {
                None
            }
        })
    }

    fn take_checked<'a>(
        &mut self,
        keys: Vec<Key<'a>>,
        problem_with: impl Fn(&str) -> Option<FileProblem>,
    ) -> Vec<NamedKey<'a>> {
        let mut named = Vec::new();
        for key in keys {
            let Some(name) = key.check(Name::new(&key.written.into()).map_err(FileProblem::Text))
            else {
                continue;
            };
            if !self.insert(key.written) {
                key.fault(FileProblem::NameTaken(quoted(key.written)));
            } else if let Some(problem) = problem_with(key.written) {
                key.fault(problem);
            }
            named.push(NamedKey { name: Term::named(&name), key });
        }
        named
    }

    /// Says whether it was free.
    pub fn insert(&mut self, name: &str) -> bool {
        self.0.insert(fold(name))
    }
}

/// The one of `known` that `written` means, in any letter case.
pub fn find<'a>(
    what: NameKind,
    written: &str,
    known: impl Iterator<Item = &'a Term> + Clone,
) -> Result<Term, FileProblem> {
    match known.clone().find(|name| same_name(name.as_str(), written)) {
        Some(name) => Ok(name.clone()),
        None => Err(FileProblem::unknown(what, written, known.map(Term::as_str))),
    }
}

/// The same among names that are kept by their folded spellings.
pub fn find_folded(
    what: NameKind,
    written: &str,
    known: &BTreeMap<String, Term>,
) -> Result<Term, FileProblem> {
    let written = without_brackets(written);
    let found = known.get(&fold(&written)).cloned();
    found.ok_or_else(|| FileProblem::unknown(what, &written, known.values().map(Term::as_str)))
}

pub fn number_called(written: &str, ruleset: &Ruleset) -> Result<Term, FileProblem> {
    let known = ruleset.numbers().map(|number| number.name().as_str());
    let number = ruleset.find_number(written);
    number
        .map(|number| number.name().clone())
        .ok_or_else(|| FileProblem::unknown(NameKind::AStatistic, written, known))
}
