//! Finds which of a game's terms some bare words name.

use super::AbilityReader;
use crate::rules::model::ability::Status;
use crate::rules::model::spec::Term;
use crate::text::fold;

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
        let is_meant =
            |name: &Term| singular(&as_bare_words(&fold(name.as_str()))) == singular(&text);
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
        let wanted = stem(&words.join(" "));
        let mut statuses = self.spec.lexicon.statuses();
        statuses.find(|status| stem(&as_bare_words(status.name.as_str())) == wanted)
    }
}

/// A word as a name of the players' own, if it is long enough to be one.
pub fn coined_name(word: &str) -> Option<Term> {
    if word.len() <= 2 || !word.chars().all(char::is_alphabetic) {
        return None;
    }
    let mut letters = word.chars();
    let initial = letters.next()?;
    let name: String = initial.to_uppercase().chain(letters).collect();
    Some(name.into())
}

/// A game's term, spelled as it would be among a phrase's bare words.
fn as_bare_words(name: &str) -> String {
    name.to_lowercase().replace("defense", "defence").replace(" of ", " ")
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
