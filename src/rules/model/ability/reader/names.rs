//! Finds which of a game's terms some bare words name.

use super::AbilityReader;
use super::words::BareWords;
use crate::rules::model::ability::Status;
use crate::rules::model::ability::lexicon::StatusIndex;
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold};

impl AbilityReader<'_> {
    /// By its name, or by the abbreviation that the sheet has for it.
    pub fn term_among<'t>(
        &self,
        words: &[&str],
        terms: impl IntoIterator<Item = &'t Term>,
    ) -> Option<Term> {
        let text = words.join(" ");
        if text.is_empty() {
            return None;
        }
        let is_meant = |name: &Term| singular(&self.as_bare_words(name)) == singular(&text);
        let mut terms = terms.into_iter();
        terms.find(|term| is_meant(term) || self.abbreviation(term).is_some_and(is_meant)).cloned()
    }

    fn abbreviation(&self, term: &Term) -> Option<&Term> {
        self.spec.stats.iter().find(|stat| stat.name == *term)?.abbreviation.as_ref()
    }

    pub fn spent_track(&self, words: &[&str]) -> Option<Term> {
        self.term_among(words, &self.spec.lexicon.spent)
    }

    /// A statistic or a skill that can be added to a roll.
    pub fn rolled_statistic(&self, words: &[&str]) -> Option<Term> {
        let statistics = self.spec.rolled_stats().map(|stat| &stat.name);
        self.term_among(words, statistics.chain(self.skills))
    }

    /// A status, or the verb that gives it: `Staggered`, `staggers` or `Stagger`.
    pub fn status(&self, words: &[&str]) -> Option<Status> {
        self.status_index().by_stem.get(&stem(&words.join(" "))).cloned()
    }

    /// The status that has just this name, whatever words are in that.
    pub fn status_called(&self, text: &Typed) -> Option<Status> {
        self.status_index().by_folded_name.get(&fold(text.as_str())).cloned()
    }

    fn status_index(&self) -> &StatusIndex {
        self.spec.lexicon.status_index.get_or_init(|| {
            let mut index = StatusIndex::default();
            for status in self.spec.lexicon.statuses() {
                let stem = stem(&self.as_bare_words(&status.name));
                if !stem.is_empty() {
                    index.by_stem.entry(stem).or_insert_with(|| status.clone());
                }
                index.by_folded_name.entry(fold(status.name.as_str())).or_insert(status);
            }
            index
        })
    }

    /// A game's term, spelled as it would be among a phrase's bare words.
    fn as_bare_words(&self, name: &Term) -> String {
        BareWords::of(name.as_str(), self.spec).words().join(" ")
    }

    /// In a game whose sheets can have any track, a word or two that may name one.
    pub fn coined_track(&self, words: &[&str]) -> Option<Term> {
        let is_a_word = |word: &&str| word.chars().all(char::is_alphabetic);
        let could_be_a_name = matches!(words.len(), 1 | 2) && words.iter().all(is_a_word);
        if !self.spec.lexicon.takes_any_track || !could_be_a_name {
            return None;
        }
        match words {
            [initials] if initials.len() <= 2 => Some(initials.to_uppercase().into()),
            _ => Some(with_a_capital(&words.join(" "))),
        }
    }
}

/// A word as a name of the players' own, if it is long enough to be one.
pub fn coined_name(word: &str) -> Option<Term> {
    if word.len() <= 2 || !word.chars().all(char::is_alphabetic) {
        return None;
    }
    Some(with_a_capital(word))
}

fn with_a_capital(text: &str) -> Term {
    let mut letters = text.chars();
    let initial = letters.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(letters).collect::<String>().into()
}

/// `minor wounds`, `minor wound` and `minor` are all the same.
fn singular(name: &str) -> &str {
    name.trim_end_matches('s').trim_end_matches(" wound")
}

/// A word without its ending or its doubled letters, so that `stunned` is the same as `stuns`.
fn stem(word: &str) -> Vec<char> {
    let endings = ["ed", "es", "e"];
    let shortened = endings.iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    let mut letters: Vec<char> = shortened.trim_end_matches('s').chars().collect();
    letters.dedup();
    // Too little is left of `fed` to tell it from other words.
    if letters.len() < 3 { word.chars().collect() } else { letters }
}
