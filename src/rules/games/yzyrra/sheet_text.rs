//! Reads a sheet's numbers as they are typed.
//!
//! A name that is no statistic is a skill, unless a word beside it marks it as something else, as
//! in `Fire affinity 2`. A heading does that for the parts that follow:
//! `Affinities: Fire 2, Water 1`.

use super::SPEC;
use super::entry::{EntryKind, SheetEntry, all_entries};
use super::said::Said;
use crate::rules::game::lexeme::{Lexeme, Punctuation, capitalised_name};
use crate::rules::game::prelude::*;
use crate::text::is_a_typo_for;

/// For sheets and for weapons. `·` is what a sheet's card puts between its numbers.
pub const PUNCTUATION: Punctuation = Punctuation {
    separators: &[',', ';', '\n', '|', '/', '·', '，'],
    gaps: ":=()[]\"“”",
    has_signed_numbers: true,
};

/// Of skills, affinities and immunities together.
const MOST_ENTRIES: usize = 60;

const CROSSROAD: &[&str] = &["crossroad", "crossroads"];
const IMMUNE: &[&str] = &["immune", "immunity", "immunities"];
/// The words that mark a name as an entry of each kind. Where a name has several, the first counts.
const MARKS: [(&[&str], EntryKind); 4] = [
    (IMMUNE, EntryKind::Immunity),
    (&["affinity", "affinities"], EntryKind::Affinity),
    (CROSSROAD, EntryKind::CrossroadSkill),
    (&["skill", "skills"], EntryKind::Skill),
];

/// Other ways to write a statistic: what is typed, and what is meant.
const SPELLINGS: [(&str, &str); 11] = [
    ("defence", "defense"),
    ("magic ", "magical "),
    ("hit points", "hp"),
    ("hitpoints", "hp"),
    ("maximum ", ""),
    ("max ", ""),
    ("magical resistance", "resistance"),
    ("agility agi", "agility"),
    ("wits wit", "wits"),
    ("health", "hp"),
    ("movement", "move"),
];
/// Each of these could mean several statistics, and is unlikely to be a skill.
const VAGUE_NAMES: [&str; 5] = ["evasion", "accuracy", "armor", "armour", "resist"];

/// Reads `AGI 2, Stealth 3 (Crossroad), Fire affinity 2, immune to Stun` into a sheet's numbers.
pub fn read(typed: &Typed, stats: &mut Stats) -> Result {
    let mut given = Stats::default();
    let mut heading = None;
    for part in PUNCTUATION.parts(&with_starred_names_apart(typed)) {
        heading = read_part(&part, heading, &mut given)?;
    }

    for (key, value) in given.0 {
        set(stats, key, value);
    }
    if all_entries(stats).count() > MOST_ENTRIES {
        return Err(Refusal::because(Said::TooManyEntries(MOST_ENTRIES)));
    }
    Ok(())
}

/// A star that touches the front of a name starts a new part, so that it marks that name.
fn with_starred_names_apart(typed: &Typed) -> String {
    let mut words = Vec::new();
    for word in typed.as_str().split(' ') {
        if word.strip_prefix('*').is_some_and(|name| name.starts_with(char::is_alphabetic)) {
            words.push(",");
        }
        words.push(word);
    }
    words.join(" ")
}

/// Adds what one part says to `given`, and gives the heading that holds for the next part.
fn read_part(
    part: &Typed,
    earlier_heading: Option<EntryKind>,
    given: &mut Stats,
) -> Result<Option<EntryKind>> {
    let unreadable = || Refusal::because(Said::Unreadable(part.clone()));
    let lexemes =
        with_stars_spelled_out(PUNCTUATION.lexemes(part.as_str()).ok_or_else(unreadable)?);

    // `Immune to:` heads only bare names.
    let has_only_names = lexemes.iter().all(|lexeme| lexeme.word().is_some());
    let fits_this_part = |kind: &EntryKind| *kind != EntryKind::Immunity || has_only_names;
    let latest_heading = heading_of(&lexemes).or(earlier_heading.filter(fits_this_part));
    let heading = latest_heading.filter(fits_this_part);

    let numbers = if heading == Some(EntryKind::Immunity) {
        listed_immunities(&lexemes)
    } else {
        named_numbers(&lexemes).ok_or_else(unreadable)?
    };
    for TypedNumber { name, value } in numbers {
        // The `d` of `Bite 1d6` is no skill.
        let is_dice = matches!(name[..], [word] if word.is("d"));
        if name.is_empty() || is_dice {
            return Err(unreadable());
        }
        let key = key_for(&name, heading)?;
        if let Some(entry) = SheetEntry::from_stored(&key, value) {
            if entry.kind == EntryKind::Immunity && !(0..=1).contains(&value) {
                return Err(unreadable());
            }
            if !STATISTIC_RANGE.contains(&value) {
                return Err(Refusal::out_of_range(&key, &STATISTIC_RANGE));
            }
        }
        given.put(&key, value, &SPEC.stats)?;
    }
    Ok(latest_heading)
}

/// A star is short for `Crossroad`.
fn with_stars_spelled_out(mut lexemes: Vec<Lexeme>) -> Vec<Lexeme> {
    for lexeme in &mut lexemes {
        if *lexeme == Lexeme::Star {
            *lexeme = Lexeme::Word("Crossroad".to_owned());
        }
    }
    lexemes
}

/// The heading that a part starts with, if any.
fn heading_of(lexemes: &[Lexeme]) -> Option<EntryKind> {
    match lexemes {
        [first, second, ..] if first.is_any_of(CROSSROAD) && second.is("skills") => {
            Some(EntryKind::CrossroadSkill)
        }
        [first, ..] if first.is("skills") => Some(EntryKind::Skill),
        [first, ..] if first.is("affinities") => Some(EntryKind::Affinity),
        [first, ..] if first.is_any_of(IMMUNE) => Some(EntryKind::Immunity),
        _ => None,
    }
}

/// A number, and the words that went with it, marks included.
struct TypedNumber<'a> {
    name: Vec<&'a Lexeme>,
    value: i32,
}

/// `immune to Stun and Poison`
fn listed_immunities(lexemes: &[Lexeme]) -> Vec<TypedNumber<'_>> {
    let names = lexemes.split(|lexeme| lexeme.is("and")).filter(|name| !name.is_empty());
    names.map(|name| TypedNumber { name: name.iter().collect(), value: 1 }).collect()
}

/// `AGI 2 WIT 1` or `2 AGI 1 WIT`. A part keeps to the order that it starts in.
fn named_numbers(lexemes: &[Lexeme]) -> Option<Vec<TypedNumber<'_>>> {
    if lexemes.first()?.number().is_none() {
        return names_then_numbers(lexemes);
    }
    let mut numbers = Vec::new();
    for lexeme in lexemes {
        match lexeme.number() {
            Some(value) => numbers.push(TypedNumber { name: Vec::new(), value }),
            None => numbers.last_mut()?.name.push(lexeme),
        }
    }
    Some(numbers)
}

fn names_then_numbers(lexemes: &[Lexeme]) -> Option<Vec<TypedNumber<'_>>> {
    let mut numbers: Vec<TypedNumber> = Vec::new();
    let mut name = Vec::new();
    for lexeme in lexemes {
        if let Some(value) = lexeme.number() {
            if name.is_empty() {
                return None;
            }
            numbers.push(TypedNumber { name: std::mem::take(&mut name), value });
        } else if name.is_empty()
            && lexeme.is_any_of(CROSSROAD)
            && let Some(previous) = numbers.last_mut()
        {
            // In `Stealth 3 (Crossroad)`, the mark comes after the number.
            previous.name.push(lexeme);
        } else {
            name.push(lexeme);
        }
    }

    // Only an immunity can do without a number.
    if name.iter().any(|word| word.is_any_of(IMMUNE)) {
        numbers.push(TypedNumber { name, value: 1 });
    } else if !name.is_empty() {
        return None;
    }
    Some(numbers)
}

/// What a number with these words is stored under: a statistic's name, or an entry's key.
fn key_for(words: &[&Lexeme], heading: Option<EntryKind>) -> Result<Term> {
    let marked_kind = marked_kind(words);
    let name = name_without_marks(words)?;
    let mut respelled = fold(name.as_str());
    for (typed, meant) in SPELLINGS {
        respelled = respelled.replace(typed, meant);
    }

    if let Some(statistic) = SPEC.stats.iter().find(|spec| spec.is_called(&respelled)) {
        match marked_kind {
            None | Some(EntryKind::Skill) => return Ok(statistic.name.clone()),
            Some(EntryKind::CrossroadSkill) => {
                return Err(Refusal::because(Said::NoSuchSkill(statistic.name.clone())));
            }
            Some(EntryKind::Affinity | EntryKind::Immunity) => {}
        }
    }
    if let Some(kind) = marked_kind.or(heading) {
        return Ok(kind.key(&name));
    }

    // Nothing says that it is a skill, so it may be a mistake for a statistic.
    if VAGUE_NAMES.contains(&respelled.as_str()) {
        return Err(Refusal::because(Said::WhichRating(name)));
    }
    match SPEC.stats.iter().find(|spec| is_a_typo_for(&respelled, spec.name.as_str())) {
        Some(near) => {
            Err(Refusal::because(Said::DidYouMean { statistic: near.name.clone(), name }))
        }
        None => Ok(EntryKind::Skill.key(&name)),
    }
}

fn marked_kind(words: &[&Lexeme]) -> Option<EntryKind> {
    let is_among_the_words = |mark: &[&str]| words.iter().any(|word| word.is_any_of(mark));
    MARKS.into_iter().find(|(mark, _)| is_among_the_words(mark)).map(|(_, kind)| kind)
}

/// Also leaves out the small words of `immune to Stun`, `and Lore` and `Stealth rank`.
fn name_without_marks(words: &[&Lexeme]) -> Result<Term> {
    let mut name = Vec::new();
    for (position, &word) in words.iter().enumerate() {
        let is_a_mark = MARKS.iter().any(|(mark, _)| word.is_any_of(mark));
        let is_padding = (position < 2 && word.is("to"))
            || (position == 0 && word.is("and"))
            || (position > 0 && word.is("rank"));
        if !is_a_mark && !is_padding {
            name.push(word);
        }
    }
    capitalised_name(name)
}

/// Puts one number on a sheet. An entry replaces any that has its name in another spelling, and a
/// skill replaces one of the other kind.
fn set(stats: &mut Stats, key: Term, value: i32) {
    let Some(entry) = SheetEntry::from_stored(&key, value) else {
        stats.0.insert(key, value);
        return;
    };
    let is_replaced = |old: SheetEntry| {
        let is_alike = old.kind == entry.kind || (old.kind.is_a_skill() && entry.kind.is_a_skill());
        is_alike && old.is_called(&entry.name)
    };
    stats.0.retain(|key, value| !SheetEntry::from_stored(key, *value).is_some_and(is_replaced));

    // A Crossroad skill has its Bloom at any rank. Any other entry of 0 is taken off the sheet.
    if value != 0 || entry.kind == EntryKind::CrossroadSkill {
        stats.0.insert(key, value);
    }
}
