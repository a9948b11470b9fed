//! Dice that a sheet keeps under a name, so that `/roll Sneak + 2` can stand for `2d6+3 + 2`.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::dice::Notation;
use crate::rules::model::spec::Term;
use crate::text::{Name, Typed, fold};

/// No name is longer, since a character takes at most four bytes.
const MOST_BYTES_IN_A_NAME: usize = 4 * Name::MOST_CHARACTERS;

/// Each name, with its dice as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRolls(pub BTreeMap<Term, Typed>);

/// A saved roll's name, where it stands in some typed dice.
struct SavedRollUse<'a> {
    span: Range<usize>,
    name: &'a Term,
    dice: &'a Typed,
}

impl SavedRolls {
    /// On one sheet.
    pub const MOST: usize = 50;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a roll may have this name: one that could never be taken for dice, or for mods.
    pub fn can_be_called(name: &Name) -> bool {
        let name = name.as_str();
        let is_notation = |text: &str| {
            Notation::parse_without_statistics(text).is_ok_and(|notation| notation.label.is_none())
        };
        name.starts_with(char::is_alphabetic)
            && !name.contains('#')
            && !is_notation(name)
            && !is_notation(&["d6 ", name].concat())
    }

    /// Whether some typed dice use any saved roll.
    pub fn is_used_in(&self, typed: &Typed) -> bool {
        !self.uses_in(typed.as_str()).is_empty()
    }

    /// The typed dice with each saved roll written out, and the names of those rolls.
    pub fn written_out(&self, typed: &Typed) -> (Typed, Vec<Term>) {
        let text = typed.as_str();
        let mut written = String::new();
        let mut names = Vec::new();
        let mut copied_up_to = 0;
        for SavedRollUse { span, name, dice } in self.uses_in(text) {
            written += &text[copied_up_to..span.start];
            if needs_brackets(&text[..span.start], dice.as_str(), &text[span.end..]) {
                written.extend(["(", dice.as_str(), ")"]);
            } else {
                written += dice.as_str();
            }
            names.push(name.clone());
            copied_up_to = span.end;
        }
        written += &text[copied_up_to..];
        (written.into(), names)
    }

    /// Where saved rolls are named, as whole words, from left to right. The longest name wins.
    fn uses_in(&self, text: &str) -> Vec<SavedRollUse<'_>> {
        if self.is_empty() {
            return Vec::new();
        }
        // What follows a `#` is a label.
        let text = text.split('#').next().unwrap_or_default();
        let by_folded_name: BTreeMap<_, _> =
            self.0.iter().map(|(name, dice)| (fold(name.as_str()), (name, dice))).collect();
        let edges = word_edges(text);

        let mut uses = Vec::new();
        let mut end_of_last_use = 0;
        for &start in &edges {
            if start < end_of_last_use {
                continue;
            }
            let possible_ends = start + 1..=start + MOST_BYTES_IN_A_NAME;
            for &end in edges.iter().rev().filter(|end| possible_ends.contains(end)) {
                let words = &text[start..end];
                if words.trim() == words
                    && let Some(&(name, dice)) = by_folded_name.get(&fold(words))
                {
                    uses.push(SavedRollUse { span: start..end, name, dice });
                    end_of_last_use = end;
                    break;
                }
            }
        }
        uses
    }
}

/// Each offset at which the text can be cut without cutting a word.
fn word_edges(text: &str) -> Vec<usize> {
    let is_an_edge = |&offset: &usize| {
        let Some((before, after)) = text.split_at_checked(offset) else { return false };
        !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
    };
    (0..=text.len()).filter(is_an_edge).collect()
}

/// Whether saved dice would mean something else if they stood bare between `before` and `after`.
fn needs_brackets(before: &str, dice: &str, after: &str) -> bool {
    let before = before.trim();
    let after = after.trim();
    let is_added = before.is_empty() || before.ends_with('+');
    let is_scaled = after.starts_with(['*', '×', 'x', '/', '÷']);
    if !is_added || is_scaled {
        return true;
    }
    if after.is_empty() {
        return false;
    }

    // Mods at the end of the dice are for the whole roll, so no sum can follow them.
    let joined = Typed::from([dice, after].join(" "));
    Notation::parse(&joined, &|statistic| Ok((statistic.clone(), 0))).is_err()
}
