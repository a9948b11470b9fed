//! A phrase as bare words, and the game's names among them.

use super::{Magnitude, Status, Whom};
use crate::rules::model::*;
use crate::text::fold;

const FILLERS: [&str; 32] = [
    "the", "a", "an", "to", "on", "for", "of", "is", "are", "be", "gain", "gains", "get", "gets",
    "give", "gives", "grant", "grants", "inflict", "inflicts", "apply", "knock", "knocks",
    "knocked", "roll", "rolls", "point", "points", "its", "their", "lasts", "becomes",
];
const USER: [&str; 8] = ["self", "myself", "yourself", "user", "you", "your", "my", "become"];
const TARGET: [&str; 6] = ["target", "attacker", "enemy", "opponent", "foe", "victim"];
const TEAM: [&str; 4] = ["team", "teammates", "allies", "party"];
const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const SPELLINGS: [(&str, &str); 9] = [
    ("armor", "armour"),
    ("defense", "defence"),
    ("meter", "metre"),
    ("'s", ""),
    ("×", "x"),
    ("x + ", "x+"),
    ("x - ", "x-"),
    (" + x", "+x"),
    ("+ ", "+"),
];

/// Without the words that only pad it out, or that say whom it is about.
pub struct Words {
    all: Vec<String>,
    pub whom: Option<Whom>,
    /// With them all.
    pub text: String,
}

impl Words {
    pub fn of(phrase: &str, spec: &Spec) -> Self {
        let spellings = SPELLINGS.iter().chain(spec.lexicon.spellings);
        let text = fold(phrase)
            .replace(['(', ')', '[', ']', '.', '!', '"'], "")
            .replace(" a round", " 1 round");
        let text = spellings.fold(text, |text, (theirs, ours)| text.replace(theirs, ours));
        let (mut all, mut whom) = (Vec::<String>::new(), None);
        let mut is_owned = false;
        for word in text.split(' ').flat_map(apart) {
            let named = [(&USER[..], Whom::User), (&TARGET, Whom::Target), (&TEAM, Whom::Team)];
            match named.into_iter().find(|(words, _)| words.contains(&word)) {
                // The other side's team is more than the bot can aim at.
                Some((_, Whom::Team)) if whom == Some(Whom::Target) => all.push(word.to_owned()),
                Some((_, Whom::Target)) if is_owned => whom = Some(Whom::Target),
                Some((_, Whom::Team)) => {
                    all.pop_if(|last| ["all", "whole", "each"].contains(&last.as_str()));
                    whom = Some(Whom::Team);
                }
                Some((_, named)) => whom = whom.or(Some(named)),
                None if word.is_empty() || FILLERS.contains(&word) => {}
                None => all.push(
                    NUMBERS
                        .iter()
                        .position(|it| *it == word)
                        .map_or(word.to_owned(), |at| (at + 1).to_string()),
                ),
            }
            is_owned = ["your", "my"].contains(&word);
        }
        Self { all, whom, text }
    }

    pub fn all(&self) -> Vec<&str> {
        self.all.iter().map(String::as_str).collect()
    }
}

/// `double-bloom` is two words, and `6m` is too.
fn apart(word: &str) -> Vec<&str> {
    match word.strip_suffix('m').filter(|metres| metres.parse::<u8>().is_ok()) {
        Some(metres) => vec![metres, "m"],
        None if word
            .split('-')
            .all(|part| part.len() > 1 && part.chars().all(char::is_alphabetic)) =>
        {
            word.split('-').collect()
        }
        None => vec![word],
    }
}

impl Magnitude {
    /// `3`, `-x`, `2x` or `x+2`
    pub fn read(word: &str) -> Option<Self> {
        let mut starts = word.match_indices(['+', '-']).map(|(at, _)| at).filter(|at| *at > 0);
        let (first, second) = word.split_at(starts.next_back().unwrap_or(word.len()));
        let number = |text: &str| text.parse::<i32>().ok().filter(|n| (-99..=99).contains(n));
        let term = |text: &str| match text.strip_suffix('x') {
            Some("" | "+") => Some((0, 1)),
            Some("-") => Some((0, -1)),
            Some(times) => Some((0, number(times)?)),
            None => Some((number(text)?, 0)),
        };
        let (first, second) =
            (term(first)?, if second.is_empty() { (0, 0) } else { term(second)? });
        let is_a_span = first.1 == 0 && second.0 != 0;
        (!is_a_span).then_some(Self { fixed: first.0 + second.0, times_x: first.1 + second.1 })
    }

    pub fn positive(word: &str) -> Option<Self> {
        Self::read(word).filter(|it| it.at(1000) > 0)
    }

    pub fn negated(self) -> Self {
        Self { fixed: -self.fixed, times_x: -self.times_x }
    }
}

fn spelled(name: &str) -> String {
    name.to_lowercase().replace("defense", "defence").replace(" of ", " ")
}

/// By its name, or by the abbreviation that the sheet has for it.
pub fn named<'a>(
    words: &[&str],
    terms: impl IntoIterator<Item = &'a Term>,
    spec: &Spec,
) -> Option<Term> {
    let text = words.join(" ");
    let is_it = |term: &&Term| {
        let short = spec.stats.iter().find(|it| it.name == **term).and_then(|it| it.short.as_ref());
        let bare = |name: &str| name.trim_end_matches('s').trim_end_matches(" wound").to_owned();
        [*term]
            .into_iter()
            .chain(short)
            .any(|name| bare(&spelled(&fold(name.as_str()))) == bare(&text))
    };
    terms.into_iter().filter(|_| !text.is_empty()).find(is_it).cloned()
}

/// A status, or the verb that gives it: `Staggered`, `staggers` or `Stagger`.
pub fn status(words: &[&str], spec: &Spec) -> Option<Status> {
    let stem = |text: &str| {
        let stem =
            ["ed", "es", "e"].iter().find_map(|ending| text.strip_suffix(ending)).unwrap_or(text);
        let mut letters = Vec::from_iter(stem.trim_end_matches('s').chars());
        letters.dedup();
        if letters.len() < 3 { text.chars().collect() } else { letters }
    };
    let wanted = stem(&words.join(" "));
    spec.lexicon.statuses().find(|it| stem(&spelled(it.name.as_str())) == wanted)
}
