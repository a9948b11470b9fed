//! Reduces a phrase to bare words, in one spelling.

use crate::rules::model::ability::Whom;
use crate::rules::model::spec::Spec;
use crate::text::fold;

const FILLERS: [&str; 32] = [
    "the", "a", "an", "to", "on", "for", "of", "is", "are", "be", "gain", "gains", "get", "gets",
    "give", "gives", "grant", "grants", "inflict", "inflicts", "apply", "knock", "knocks",
    "knocked", "roll", "rolls", "point", "points", "its", "their", "lasts", "becomes",
];
const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// What is typed, and what is meant. The last four keep a sum such as `x + 2` in one word.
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

/// A phrase without the words that only pad it out, or that say whom it is about.
pub struct BareWords {
    words: Vec<String>,
    pub whom: Option<Whom>,
    /// The phrase, folded and respelled, with no word left out.
    pub full_text: String,
}

impl BareWords {
    pub fn of(phrase: &str, spec: &Spec) -> Self {
        let full_text = respelled(phrase, spec);
        let mut words: Vec<String> = Vec::new();
        let mut whom = None;
        let mut previous_word = "";

        for word in full_text.split(' ').flat_map(split_compound) {
            match whom_named_by(word) {
                // The bot cannot aim at `the enemy team`, so that phrase must stay unreadable.
                Some(Whom::Team) if whom == Some(Whom::Target) => words.push(word.to_owned()),
                Some(Whom::Team) => {
                    words.pop_if(|last| ["all", "whole", "each"].contains(&last.as_str()));
                    whom = Some(Whom::Team);
                }
                // `your target` is not about the user.
                Some(Whom::Target) if ["your", "my"].contains(&previous_word) => {
                    whom = Some(Whom::Target);
                }
                Some(named) => whom = whom.or(Some(named)),
                None if word.is_empty() || FILLERS.contains(&word) => {}
                None => words.push(in_digits(word)),
            }
            previous_word = word;
        }
        Self { words, whom, full_text }
    }

    pub fn words(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }
}

/// The words that are not among `unwanted`.
pub fn without<'a>(words: &[&'a str], unwanted: &[&str]) -> Vec<&'a str> {
    words.iter().copied().filter(|word| !unwanted.contains(word)).collect()
}

fn respelled(phrase: &str, spec: &Spec) -> String {
    let mut text = fold(phrase)
        .replace(['(', ')', '[', ']', '.', '!', '"'], "")
        .replace(" a round", " 1 round");
    for (typed, meant) in SPELLINGS.iter().chain(spec.lexicon.spellings) {
        text = text.replace(typed, meant);
    }
    text
}

/// `double-bloom` is two words, and `6m` is too.
fn split_compound(word: &str) -> Vec<&str> {
    if let Some(metres) = word.strip_suffix('m')
        && metres.parse::<u8>().is_ok()
    {
        return vec![metres, "m"];
    }
    let parts: Vec<&str> = word.split('-').collect();
    let is_a_word = |part: &&str| part.len() > 1 && part.chars().all(char::is_alphabetic);
    if parts.iter().all(is_a_word) { parts } else { vec![word] }
}

fn whom_named_by(word: &str) -> Option<Whom> {
    match word {
        "self" | "myself" | "yourself" | "user" | "you" | "your" | "my" | "become" => {
            Some(Whom::User)
        }
        "target" | "attacker" | "enemy" | "opponent" | "foe" | "victim" => Some(Whom::Target),
        "team" | "teammates" | "allies" | "party" => Some(Whom::Team),
        _ => None,
    }
}

/// `two` becomes `2`. Any other word stays as it is.
pub fn in_digits(word: &str) -> String {
    match NUMBERS.iter().position(|number| *number == word) {
        Some(index) => (index + 1).to_string(),
        None => word.to_owned(),
    }
}
