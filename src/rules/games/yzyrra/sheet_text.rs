//! A sheet's numbers as they are typed.

use super::SPEC;
use super::said::Said;
use super::statistic::Entry;
use crate::rules::game::lexeme::{Lexeme, Punctuation, capitalised_name};
use crate::rules::game::prelude::*;
use crate::text::is_a_slip_for;

/// Of skills, affinities and immunities together.
const MOST_ENTRIES: usize = 60;

/// For sheets and for weapons. It takes a line as a sheet's card shows it, with its `·`.
pub const PUNCTUATION: Punctuation = Punctuation {
    separators: &[',', ';', '\n', '|', '/', '·', '，'],
    gaps: ":=()[]\"“”",
    has_signed_numbers: true,
};

/// Reads `AGI 2, Stealth 3 (Crossroad), Fire affinity 2, immune to Stun`.
pub fn read(typed: &Typed, stats: &mut Stats) -> Result {
    let mut given = Stats::default();
    let mut heading = None;
    for part in PUNCTUATION.parts(stars_apart(typed).as_str()) {
        let tokens = PUNCTUATION.lexemes(part.as_str());
        let unreadable = || Refusal::because(Said::Unreadable(part.clone()));
        let tokens = with_stars_spelled_out(tokens.ok_or_else(unreadable)?);
        let is_a_list = tokens.iter().all(|token| token.word().is_some());
        // An immunity heads only the bare names that follow it.
        heading =
            heading_of(&tokens).or(heading.filter(|&kind| kind != Entry::Immunity || is_a_list));
        let pairs = match heading {
            Some(Entry::Immunity) if is_a_list => tokens
                .split(|token| token.is_any_of(&["and"]))
                .filter(|name| !name.is_empty())
                .map(|name| (name.iter().collect(), 1))
                .collect(),
            _ => pairs(&tokens).ok_or_else(unreadable)?,
        };
        for (name, value) in pairs {
            if name.is_empty() {
                return Err(unreadable());
            }
            let key = key(&name, heading.filter(|&kind| kind != Entry::Immunity || is_a_list))?;
            let is_dice = matches!(name[..], [only] if only.is_any_of(&["d"]));
            if is_dice
                || (Entry::of(&key).is_some_and(|(kind, _)| kind == Entry::Immunity)
                    && !(0..=1).contains(&value))
            {
                return Err(unreadable());
            }
            if Entry::of(&key).is_some() && !STATISTIC.contains(&value) {
                return Err(Refusal::out_of_range(&key, &STATISTIC));
            }
            given.put(&key, value, &SPEC.stats)?;
        }
    }
    for (key, value) in given.0 {
        let entry = Entry::of(&key);
        if let Some((kind, name)) = &entry {
            let is_it = |(other, theirs): (Entry, Term)| {
                (other == *kind || (other.is_a_skill() && kind.is_a_skill()))
                    && same(theirs.as_str(), name.as_str())
            };
            stats.0.retain(|old, _| !Entry::of(old).is_some_and(is_it));
        }
        // A Crossroad skill has its Bloom at any rank. Anything else of 0 is taken off the sheet.
        if value != 0 || entry.is_none_or(|(kind, _)| kind == Entry::CrossroadSkill) {
            stats.0.insert(key, value);
        }
    }
    match stats.0.keys().filter_map(Entry::of).count() {
        ..=MOST_ENTRIES => Ok(()),
        _ => Err(Refusal::because(Said::TooManyEntries(MOST_ENTRIES))),
    }
}

const CROSSROAD: &[&str] = &["crossroad", "crossroads"];
const IMMUNE: &[&str] = &["immune", "immunity", "immunities"];
const AFFINITY: &[&str] = &["affinity", "affinities"];

/// A star that touches the front of a name starts a new part, and marks that name.
fn stars_apart(typed: &Typed) -> Typed {
    let words = typed.as_str().split(' ').map(|word| match word.strip_prefix('*') {
        Some(name) if name.starts_with(char::is_alphabetic) => [", ", word].concat(),
        _ => word.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ").into()
}

/// A star is short for `Crossroad`.
fn with_stars_spelled_out(mut tokens: Vec<Lexeme>) -> Vec<Lexeme> {
    for token in &mut tokens {
        if *token == Lexeme::Star {
            *token = Lexeme::Word("Crossroad".to_owned());
        }
    }
    tokens
}

/// `Affinities:` and the like, which hold for the parts that follow too.
fn heading_of(tokens: &[Lexeme]) -> Option<Entry> {
    match tokens {
        [first, second, ..] if first.is_any_of(CROSSROAD) && second.is_any_of(&["skills"]) => {
            Some(Entry::CrossroadSkill)
        }
        [first, ..] if first.is_any_of(&["skills"]) => Some(Entry::Skill),
        [first, ..] if first.is_any_of(&["affinities"]) => Some(Entry::Affinity),
        [first, ..] if first.is_any_of(IMMUNE) => Some(Entry::Immunity),
        _ => None,
    }
}

/// Each run of words with its number, whichever comes first.
fn pairs(tokens: &[Lexeme]) -> Option<Vec<(Vec<&Lexeme>, i32)>> {
    let numbers_first = tokens.first()?.number().is_some();
    let mut pairs: Vec<(Vec<&Lexeme>, Option<i32>)> = Vec::new();
    for token in tokens {
        match (token.number(), pairs.last_mut()) {
            (Some(number), _) if numbers_first => pairs.push((Vec::new(), Some(number))),
            (Some(number), Some((_, blank @ None))) => *blank = Some(number),
            (Some(_), _) => return None,
            (None, Some((name, value)))
                if numbers_first || value.is_none() || token.is_any_of(CROSSROAD) =>
            {
                name.push(token)
            }
            (None, _) => pairs.push((vec![token], None)),
        }
    }
    let complete = |(name, value): (Vec<_>, Option<i32>)| {
        let is_immunity = name.iter().any(|token: &&Lexeme| token.is_any_of(IMMUNE));
        Some((name, value.or(is_immunity.then_some(1))?))
    };
    pairs.into_iter().map(complete).collect()
}

fn key(tokens: &[&Lexeme], heading: Option<Entry>) -> Result<Term> {
    let marks = [
        (IMMUNE, Entry::Immunity),
        (AFFINITY, Entry::Affinity),
        (CROSSROAD, Entry::CrossroadSkill),
        (&["skill", "skills"], Entry::Skill),
    ];
    let is_marked = |mark| tokens.iter().any(|token| token.is_any_of(mark));
    let kind = marks.iter().find(|(mark, _)| is_marked(mark)).map(|(_, kind)| *kind);
    let is_own = |(at, token): &(usize, &&Lexeme)| {
        !(marks.iter().any(|(mark, _)| token.is_any_of(mark))
            || (*at < 2 && token.is_any_of(&["to"]))
            || (*at == 0 && token.is_any_of(&["and"]))
            || (*at > 0 && token.is_any_of(&["rank"])))
    };
    let name = capitalised_name(tokens.iter().enumerate().filter(is_own).map(|(_, token)| *token))?;
    let spellings = [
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
    let spelled = spellings
        .iter()
        .fold(fold(name.as_str()), |text, (theirs, ours)| text.replace(theirs, ours));

    let near = SPEC.stats.iter().find(|spec| is_a_slip_for(&spelled, spec.name.as_str()));
    match (kind, SPEC.stats.iter().find(|spec| spec.is_called(&spelled)), near) {
        (None | Some(Entry::Skill), Some(spec), _) => Ok(spec.name.clone()),
        (Some(Entry::CrossroadSkill), Some(spec), _) => {
            Err(Refusal::because(Said::NoSuchSkill(spec.name.clone())))
        }
        (None, ..)
            if heading.is_none()
                && ["evasion", "accuracy", "armor", "armour", "resist"]
                    .contains(&spelled.as_str()) =>
        {
            Err(Refusal::because(Said::WhichRating(name)))
        }
        (None, _, Some(near)) if heading.is_none() => {
            Err(Refusal::because(Said::DidYouMean { statistic: near.name.clone(), name }))
        }
        (kind, ..) => Ok(kind.or(heading).unwrap_or(Entry::Skill).key(&name)),
    }
}
