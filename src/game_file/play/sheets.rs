//! Reading and showing the numbers on a file game's sheet.

use super::said::Said;
use super::subject::Subject;
use crate::game_file::ruleset::{ANY_NUMBER, NumberRule, Ruleset};
use crate::rules::game::prelude::*;

/// On one sheet of an open game.
const MOST_UNLISTED_NUMBERS: usize = 60;

/// In an open game, the numbers that the file does not name.
pub fn unlisted_numbers<'a>(
    ruleset: &'a Ruleset,
    stats: &'a Stats,
) -> impl Iterator<Item = (&'a Term, i32)> {
    let is_unlisted = |name: &Term| {
        ruleset.is_open && *name != Sheet::SIZE && ruleset.find_number(name.as_str()).is_none()
    };
    stats.0.iter().filter(move |(name, _)| is_unlisted(name)).map(|(name, value)| (name, *value))
}

/// `old`, with the changes that `typed` gives.
pub fn read_stats(ruleset: &Ruleset, spec: &Spec, typed: &Typed, old: &Stats) -> Result<Stats> {
    let mut known = spec.stats.clone();
    if ruleset.is_open {
        add_any_new_names(&mut known, typed, old)?;
    }
    let mut sheet = Sheet { stats: old.clone(), ..Sheet::default() };
    sheet.stats.0.extend(Stats::parse(typed, &known)?.0);

    if unlisted_numbers(ruleset, &sheet.stats).count() > MOST_UNLISTED_NUMBERS {
        return Err(Refusal::because(Said::TooManyNumbers(MOST_UNLISTED_NUMBERS)));
    }
    require_sound(Subject::at_rest(ruleset, &sheet))?;
    Ok(sheet.stats)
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
pub fn require_sound(subject: Subject) -> Result {
    for number in subject.ruleset.numbers() {
        work_out_all_of(number, subject).map_err(|why| {
            Refusal::because(Said::NumberFails { name: number.name().clone(), why })
        })?;
    }
    Ok(())
}

fn work_out_all_of(number: NumberRule, subject: Subject) -> Result<(), DiceError> {
    subject.number(number.name())?;
    if let NumberRule::Track(track) = number {
        subject.bounds(track)?;
        if let Some(out) = &track.out {
            out.requirement.holds(&subject)?;
        }
    }
    Ok(())
}

/// The numbers that are worked out, and those that the game does not name.
pub fn describe_stats(ruleset: &Ruleset, spec: &Spec, stats: &Stats) -> Value {
    let sheet = Sheet { stats: stats.clone(), ..Sheet::default() };
    let subject = Subject::at_rest(ruleset, &sheet);
    let mut pairs = Vec::new();
    for number in ruleset.numbers() {
        let name = number.name();
        let is_shown_already = matches!(number, NumberRule::Stat(_)) || stats.get(name).is_some();
        if !is_shown_already && let Ok(value) = subject.number(name) {
            pairs.push(Phrase::Pair { name: name.clone(), value: value.into() });
        }
    }
    // What an older version of the game had is still the sheet's.
    for (name, &value) in &stats.0 {
        if spec.stats.iter().all(|stat| stat.name != *name) {
            pairs.push(Phrase::Pair { name: name.clone(), value: value.into() });
        }
    }
    Phrase::Dotted(pairs.into()).into()
}

/// What can be added to a roll, beyond the statistics.
pub fn skills(ruleset: &Ruleset, stats: &Stats) -> Vec<Term> {
    let derived = ruleset.derived.iter().map(|derived| &derived.name);
    let unlisted = unlisted_numbers(ruleset, stats).map(|(name, _)| name);
    derived.chain(unlisted).cloned().collect()
}
