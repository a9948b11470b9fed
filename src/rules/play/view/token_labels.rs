//! A short label for each token on the map, which stays the same as others come and go.
//!
//! An Elf is `El`. Numbered Orcs are `O·1` and `O·2`, and a numbered Ogre is `Og·1` once the Orcs
//! have the O. No label reads as a square.

use std::collections::BTreeMap;

use crate::rules::game::Situation;
use crate::rules::model::character::ActorId;
use crate::text::fold;

/// The map's font has the Latin, Greek and Cyrillic alphabets, which end here.
const END_OF_THE_FONT: char = '\u{500}';

pub type TokenLabels = BTreeMap<ActorId, String>;

/// The letters that are taken by one name, or by all the names that differ only in their number.
struct LabelStem {
    name: String,
    numbering: Numbering,
    letters: String,
}

/// Whether a name ends in a number, as `Orc 2` does.
#[derive(Clone, Copy, PartialEq)]
enum Numbering {
    Numbered,
    Unnumbered,
}

/// With no map there are none.
pub fn token_labels(situation: &Situation) -> TokenLabels {
    let mut labels = TokenLabels::new();
    if situation.map.is_none() {
        return labels;
    }

    let mut stems = Vec::new();
    for (id, actor) in situation.cast.everyone_ever() {
        let name = fold(actor.name().as_str());
        let label = match name.rsplit_once(' ') {
            Some((stem, number)) if number.parse::<u8>().is_ok() => {
                letters_for(stem, Numbering::Numbered, &mut stems) + "·" + number
            }
            _ => letters_for(&name, Numbering::Unnumbered, &mut stems),
        };
        labels.insert(id, label);
    }
    labels
}

/// The letters that a name has already, or else the best that are free, which it then takes.
fn letters_for(name: &str, numbering: Numbering, stems: &mut Vec<LabelStem>) -> String {
    if let Some(stem) = stems.iter().find(|stem| stem.name == name && stem.numbering == numbering) {
        return stem.letters.clone();
    }

    let is_free = |letters: &String| stems.iter().all(|stem| stem.letters != *letters);
    let mut candidates = initials(name, numbering).into_iter().chain(any_two_letters());
    let letters = candidates.find(is_free).unwrap_or_default();
    stems.push(LabelStem { name: name.to_owned(), numbering, letters: letters.clone() });
    letters
}

/// Letters that suit a folded name, best first. Beside a number, one letter fits best.
fn initials(name: &str, numbering: Numbering) -> Vec<String> {
    let characters = name.trim_start_matches("the ").chars();
    let mut letters =
        characters.filter(|&letter| letter.is_alphabetic() && letter < END_OF_THE_FONT);
    let Some(first) = letters.next() else { return Vec::new() };
    let initial = first.to_uppercase().to_string();

    let mut candidates: Vec<String> =
        letters.map(|second| initial.clone() + &second.to_string()).collect();
    match numbering {
        Numbering::Numbered => candidates.insert(0, initial),
        Numbering::Unnumbered => candidates.push(initial),
    }
    candidates
}

/// From `Za`, since few names would want those.
fn any_two_letters() -> impl Iterator<Item = String> {
    let starting_with = |first| ('a'..='z').map(move |second| [first, second].iter().collect());
    ('A'..='Z').rev().flat_map(starting_with)
}
