//! Reading the numbers on a file game's sheet.

use super::said::Said;
use super::subject::{Bounds, Subject};
use crate::game_file::ruleset::{ANY_NUMBER, Feature, FeatureKind, NumberRule, Ruleset, TrackRule};
use crate::rules::game::prelude::*;
use crate::text::closest;

/// On one sheet of an open game.
const MOST_UNLISTED_NUMBERS: usize = 60;

/// In an open game, the numbers that the file does not name.
pub fn unlisted_numbers<'a>(
    ruleset: &'a Ruleset,
    stats: &'a Stats,
) -> impl Iterator<Item = (&'a Term, i32)> {
    let is_unlisted = |name: &Term| {
        ruleset.is_open
            && *name != Sheet::SIZE
            && ruleset.entry(name).is_none()
            && ruleset.find_number(name.as_str()).is_none()
    };
    stats.0.iter().filter(move |(name, _)| is_unlisted(name)).map(|(name, value)| (name, *value))
}

/// `old`, with the changes that `typed` gives.
pub fn read_stats(ruleset: &Ruleset, spec: &Spec, typed: &Typed, old: &Stats) -> Result<Stats> {
    let mut sheet = Sheet { stats: old.clone(), ..Sheet::default() };
    let typed = &take_out_the_entries(ruleset, typed, &mut sheet.stats)?;
    let mut known = spec.stats.clone();
    if ruleset.is_open {
        add_any_new_names(&mut known, typed, old)?;
    }
    let numbers = Stats::parse(typed, &known)
        .map_err(|refusal| near_an_entry(ruleset, typed).unwrap_or(refusal))?;
    sheet.stats.0.extend(numbers.0);

    if unlisted_numbers(ruleset, &sheet.stats).count() > MOST_UNLISTED_NUMBERS {
        return Err(Refusal::because(Said::TooManyNumbers(MOST_UNLISTED_NUMBERS)));
    }
    require_sound(&Subject::at_rest(ruleset, &sheet))?;
    Ok(sheet.stats)
}

/// Gives `stats` each part that is an entry, perhaps with its rank, and returns the other parts. A
/// rank of 0 takes the entry away.
fn take_out_the_entries(ruleset: &Ruleset, typed: &Typed, stats: &mut Stats) -> Result<Typed> {
    let mut others = Vec::new();
    for part in typed.as_str().split([',', ';']) {
        let Some((entry, rank)) = entry_and_rank(ruleset, part) else {
            others.push(part);
            continue;
        };
        match entry.kind {
            FeatureKind::Entry { ranks, .. } if !(0..=ranks).contains(&rank) => {
                return Err(Refusal::out_of_range(&entry.name, &(0..=ranks)));
            }
            _ if rank == 0 => stats.0.remove(&entry.name),
            _ => stats.0.insert(entry.name.clone(), rank),
        };
    }
    Ok(others.join(",").into())
}

fn entry_and_rank<'a>(ruleset: &'a Ruleset, part: &str) -> Option<(&'a Feature, i32)> {
    let entry = |name: &str| ruleset.catalogue.find(name).filter(|feature| !feature.is_an_effect());
    let part = part.trim();
    if let Some(whole) = entry(part) {
        return Some((whole, 1));
    }
    let name = part.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((entry(name.trim_end_matches([' ', ':', '=', '+']))?, part[name.len()..].parse().ok()?))
}

/// The refusal for a part that is nearly the name of an entry.
fn near_an_entry(ruleset: &Ruleset, typed: &Typed) -> Option<Refusal> {
    const MOST_PARTS_TRIED: usize = 20;
    typed.as_str().split([',', ';']).take(MOST_PARTS_TRIED).find_map(|part| {
        let name = part
            .trim()
            .trim_end_matches(|letter: char| letter.is_ascii_digit() || " +-".contains(letter));
        if ruleset.find_number(name).is_some() {
            return None;
        }
        let nearest = closest(name, ruleset.catalogue.entries().map(|entry| entry.name.as_str()))?;
        Some(Refusal::because(Said::NoSuchEntry { typed: name.into(), nearest: nearest.into() }))
    })
}

/// A name that the sheet already has keeps its spelling.
fn add_any_new_names(known: &mut Vec<StatSpec>, typed: &Typed, old: &Stats) -> Result {
    for words in typed.as_str().split(|letter: char| !letter.is_alphabetic() && letter != ' ') {
        let written = words.trim().trim_start_matches("and ");
        if written.is_empty() || known.iter().any(|stat| stat.is_called(written)) {
            continue;
        }
        let name = match old.0.keys().find(|name| same_name(name.as_str(), written)) {
            Some(name) => name.clone(),
            None => Term::named(&Name::new(&written.into())?),
        };
        known.push(StatSpec::count(name, None, ANY_NUMBER));
    }
    Ok(())
}

/// Refuses a character with a number that cannot be worked out, as by a division by zero.
pub fn require_sound(subject: &Subject) -> Result {
    for number in subject.ruleset.numbers() {
        work_out_all_of(number, subject).map_err(|why| {
            Refusal::because(Said::NumberFails { name: number.name().clone(), why })
        })?;
    }
    Ok(())
}

fn work_out_all_of(number: NumberRule, subject: &Subject) -> Result<(), DiceError> {
    subject.number(number.name())?;
    if let NumberRule::Track(track) = number {
        subject.bounds(track)?;
        if let Some(out) = &track.out {
            out.requirement.holds(subject)?;
        }
    }
    Ok(())
}

/// What can be added to a roll, beyond the statistics.
pub fn skills(ruleset: &Ruleset, stats: &Stats) -> Vec<Term> {
    let derived = ruleset.derived.iter().map(|derived| &derived.name);
    let unlisted = unlisted_numbers(ruleset, stats).map(|(name, _)| name);
    let sheet = Sheet { stats: stats.clone(), ..Sheet::default() };
    let subject = Subject::at_rest(ruleset, &sheet);
    let has_room =
        |track: &&TrackRule| subject.bounds(track).is_ok_and(|Bounds { least, most }| least < most);
    let tracks = ruleset.tracks.iter().filter(has_room).map(|track| &track.name);
    derived.chain(unlisted).chain(tracks).cloned().collect()
}
