//! Reading a condition: comparisons and `has`, joined by `and`, `or` and `not`.

use super::formula::{Known, Usage, formula};
use super::key::Key;
use super::syntax::{after, split, tidy};
use crate::game_file::fault::{FileProblem, quoted};
use crate::game_file::ruleset::WrittenRequirement;
use crate::rules::model::requirement::{Comparison, Requirement, Sign};
use crate::text::fold;

/// Each comes before any that is part of it.
const SIGNS: [(&str, Sign); 7] = [
    ("<=", Sign::AtMost),
    (">=", Sign::AtLeast),
    ("==", Sign::Equal),
    ("!=", Sign::Unequal),
    ("<", Sign::Less),
    (">", Sign::More),
    ("=", Sign::Equal),
];

const OTHER_SPELLINGS: [(&str, &str); 5] =
    [("≥", ">="), ("≤", "<="), ("≠", "!="), ("=<", "<="), ("=>", ">=")];

impl Key<'_> {
    pub fn requirement(self, known: Known) -> Option<WrittenRequirement> {
        let written = self.check(requirement(self.text()?, known))?;
        self.note_lookups(written.requirement.quantities());
        Some(written)
    }
}

pub fn requirement(written: &str, known: Known) -> Result<WrittenRequirement, FileProblem> {
    let text = tidy(written)?;
    let mut plain = text.clone();
    for (other, usual) in OTHER_SPELLINGS {
        plain = plain.replace(other, usual);
    }
    Ok(WrittenRequirement { requirement: clause(&plain, known)?, text })
}

/// `or` binds most loosely, then `and`, and then `not`.
fn clause(text: &str, known: Known) -> Result<Requirement, FileProblem> {
    let each =
        |parts: &[&str]| parts.iter().map(|part| clause(part, known)).collect::<Result<_, _>>();

    let alternatives = split(text, " or ");
    if alternatives.len() > 1 {
        return each(&alternatives).map(Requirement::Any);
    }
    let parts = split(text, " and ");
    if parts.len() > 1 {
        return each(&parts).map(Requirement::All);
    }
    if let Some(negated) = after_not(text) {
        return Ok(Requirement::Not(Box::new(clause(negated, known)?)));
    }
    match comparison(text, known)? {
        Some(comparison) => Ok(Requirement::Compare(Box::new(comparison))),
        None => single(text, known),
    }
}

fn after_not(text: &str) -> Option<&str> {
    let rest = after(text, "not")?;
    let is_the_whole_word = after(text, "not ").is_some() || rest.starts_with('(');
    if is_the_whole_word { Some(rest) } else { None }
}

/// `None` if the text compares nothing.
fn comparison(text: &str, known: Known) -> Result<Option<Comparison>, FileProblem> {
    for (written, sign) in SIGNS {
        match split(text, written)[..] {
            [_] => {}
            [left, right] => {
                let left = formula(left, known, Usage::Number)?;
                let right = formula(right, known, Usage::Number)?;
                return Ok(Some(Comparison { left, sign, right }));
            }
            _ => return Err(FileProblem::ComparesMany(quoted(text))),
        }
    }
    Ok(None)
}

/// A clause in brackets, `target has Shaken`, or `defence.success`.
fn single(text: &str, known: Known) -> Result<Requirement, FileProblem> {
    if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return clause(inner.trim(), known);
    }
    if let [whom, effect] = split(text, " has ")[..] {
        return Ok(Requirement::Status {
            whom: known.whom(whom)?,
            name: known.effect(effect)?,
            is_borne: true,
        });
    }
    if matches!(fold(text).as_str(), "defence.success" | "defense.success") {
        known.quantity(text)?;
        return Ok(Requirement::DefenceSucceeds);
    }
    formula(text, known, Usage::Number)?;
    Err(FileProblem::NotAConditionButANumber(quoted(text)))
}
