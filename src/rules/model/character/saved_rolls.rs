//! Dice that a sheet keeps under a name.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::dice::Notation;
use crate::rules::model::*;
use crate::text::{Name, Typed, fold};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRolls(pub BTreeMap<Term, Typed>);

impl SavedRolls {
    pub const MOST: usize = 50;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether dice that use such a name can be told from dice that do not.
    pub fn can_be_called(name: &Name) -> bool {
        let name = name.as_str();
        let is_notation = |text: &str| Notation::plain(text).is_ok_and(|it| it.label.is_none());
        name.starts_with(char::is_alphabetic)
            && !name.contains('#')
            && !is_notation(name)
            && !is_notation(&["d6 ", name].concat())
    }

    /// Where their names stand in some dice, as whole words. The longest name wins.
    fn named_in(&self, text: &str) -> Vec<(Range<usize>, &Term, &Typed)> {
        let names = BTreeMap::from_iter(self.0.iter().map(|it| (fold(it.0.as_str()), it)));
        let text = text.split('#').next().filter(|_| !self.is_empty()).unwrap_or_default();
        let is_word = |c: char| c.is_alphanumeric();
        let is_an_edge = |&at: &usize| {
            text.is_char_boundary(at)
                && !(text[..at].ends_with(is_word) && text[at..].starts_with(is_word))
        };
        let (edges, mut found) = (Vec::from_iter((0..=text.len()).filter(is_an_edge)), Vec::new());
        let mut from = 0;
        for &start in &edges {
            let ends = edges.iter().rev().filter(|&&end| {
                start >= from && (start + 1..=start + 4 * Name::MOST).contains(&end)
            });
            let mut spans =
                ends.map(|&end| start..end).filter(|it| text[it.clone()].trim().len() == it.len());
            if let Some((span, &(name, dice))) =
                spans.find_map(|it| Some((it.clone(), names.get(&fold(&text[it]))?)))
            {
                from = span.end;
                found.push((span, name, dice));
            }
        }
        found
    }

    pub fn names_one(&self, typed: &Typed) -> bool {
        !self.named_in(typed.as_str()).is_empty()
    }

    /// The dice with each name written out, and those names.
    pub fn written_out(&self, typed: &Typed) -> (Typed, Vec<Term>) {
        let (text, mut whole, mut from) = (typed.as_str(), String::new(), 0);
        let found = self.named_in(text);
        for (span, _, dice) in &found {
            let (before, after) = (text[..span.start].trim(), text[span.end..].trim());
            let is_added = (before.is_empty() || before.ends_with('+'))
                && !after.starts_with(['*', '×', 'x', '/', '÷']);
            let bracketed = ["(", dice.as_str(), ")"].concat();
            // Mods at its end are for the whole roll, so a sum can follow only in brackets.
            let can_follow = Notation::parse(&[dice.as_str(), after].join(" ").into(), &|it| {
                Ok((it.clone(), 0))
            })
            .is_ok();
            let written = if is_added && (after.is_empty() || can_follow) {
                dice.as_str()
            } else {
                &bracketed
            };
            whole.extend([&text[from..span.start], written]);
            from = span.end;
        }
        ((whole + &text[from..]).into(), found.into_iter().map(|it| it.1.clone()).collect())
    }
}
