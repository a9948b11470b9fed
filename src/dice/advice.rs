//! What to say of text that follows a complete roll. It is never a comment, but it is often one of
//! a few slips. A spelling is offered only if it can be read, and with what it would do.

use super::Notation;
use super::grammar::Statistics;
use crate::text::{closest, fold, listed_or};

/// A spelling of ours, and what it does.
type Meaning = (&'static str, &'static str);

/// What other bots and plain English say, and each thing that it can mean here. The longest come first.
const SYNONYMS: &[(&[&str], &[Meaning])] = &[
    (&["drop the lowest", "drop lowest", "drop low"], &[("dl", "to drop the lowest")]),
    (&["drop the highest", "drop highest", "drop high"], &[("dh", "to drop the highest")]),
    (
        &["keep the lowest", "keep lowest", "keep low", "lowest", "worst"],
        &[("kl", "to keep the lowest")],
    ),
    (
        &["keep the highest", "keep highest", "keep high", "keep best", "keep", "highest", "best"],
        &[("kh", "to keep the highest")],
    ),
    (&["drop"], &[("dl", "to drop the lowest"), ("dh", "to drop the highest")]),
    (
        &["rerolling", "reroll", "r"],
        &[("ro", "to reroll once"), ("rr", "to reroll until it stops")],
    ),
    (&["exploding", "explodes", "explode", "ie", "e"], &[("!", "to explode on the highest face")]),
    (&["successes", "target", "cs", "t"], &[(">=", "to count the dice that reach that")]),
    (&["plus", "and"], &[(" + ", "to add it")]),
    (&["minus"], &[(" - ", "to take it off")]),
    (&["times"], &[(" * ", "to multiply")]),
];

const NO_ADVICE: &str = "`/help topic:dice` lists the notation.";

pub fn on_leftover(before: &str, rest: &str, statistics: Statistics) -> String {
    let (before, typed) = (before.trim(), rest.trim());
    let rest = fold(typed);
    let is_a_number = before.parse::<u32>().is_ok();
    let word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let after = |word: &str| {
        rest.strip_prefix(word)
            .filter(|it| !it.starts_with(char::is_alphabetic))
            .map(str::trim_start)
    };
    let synonym = SYNONYMS
        .iter()
        .find_map(|(words, means)| Some((words.iter().find_map(|it| after(it))?, *means)));
    let (tail, has_a_digit) =
        (rest[word.len()..].trim_start(), rest.contains(|c: char| c.is_ascii_digit()));
    let ways: Vec<(String, &str)> = match (word, synonym) {
        _ if rest.starts_with([')', '}']) => return "That bracket was never opened.".into(),
        _ if rest.starts_with('.') => return "Only whole numbers work.".into(),
        _ if rest.starts_with(['<', '>', '=']) => {
            return "Straight after dice, that counts successes. For a total that must be reached, put the number in the option `against`.".into();
        }
        ("vs" | "v" | "versus" | "dc" | "tn" | "against", _) => {
            return "Put the number in the option `against`.".into();
        }
        ("d", _) => {
            return "Say how many sides, as in `3d6`, or how much Disadvantage, as in `3d6 d1`."
                .into();
        }
        ("e" | "ie" | "explode" | "explodes" | "exploding", _)
            if tail.starts_with(|c: char| c.is_ascii_digit() || "<>=".contains(c)) =>
        {
            return ONLY_THE_HIGHEST.into();
        }
        _ if before.ends_with('!') && rest.starts_with(|c: char| c.is_ascii_digit()) => {
            return ONLY_THE_HIGHEST.into();
        }
        ("x", _) => vec![
            (format!("({before}) * {tail}"), "to multiply"),
            (format!("{tail}x {before}"), "to repeat it"),
        ],
        ("half" | "halved", _) => vec![(format!("({before}) / 2"), "to halve it")],
        ("double" | "doubled", _) => vec![(format!("({before}) * 2"), "to double it")],
        ("twice", _) => vec![(format!("2x {before}"), "to repeat it")],
        ("t" | "k", _) if is_a_number => {
            vec![(format!("{before}d{tail}"), "for dice of so many sides")]
        }
        (_, Some((tail, means))) => {
            // `reroll 1s`
            let tail =
                tail.strip_suffix('s').filter(|it| it.parse::<u32>().is_ok()).unwrap_or(tail);
            means.iter().map(|(ours, does)| (format!("{before}{ours}{tail}"), *does)).collect()
        }
        _ if rest.starts_with(',') => {
            // The comma may be a wide one, of several bytes.
            let after_comma: String = typed.chars().skip(1).collect();
            vec![
                (format!("{before};{after_comma}"), "for separate rolls"),
                (format!("{before} +{after_comma}"), "to add them up"),
            ]
        }
        _ if word.is_empty()
            || Notation::plain(typed).is_ok()
            || statistics(&word.into()).is_ok() =>
        {
            let has_dice = Notation::plain(typed).is_ok_and(|it| !it.groups.is_empty());
            let apart = if is_a_number {
                (format!("{before}x {typed}"), "to repeat it")
            } else {
                (format!("{before}; {typed}"), "for separate rolls")
            };
            has_dice
                .then_some(apart)
                .into_iter()
                .chain([(format!("{before} + {typed}"), "to add it")])
                .collect()
        }
        _ => {
            match closest(word, ["adv", "advantage", "dis", "disadvantage", "kh", "kl", "dh", "dl"])
            {
                Some(near) => vec![(format!("{before} {near}{tail}"), "if that is what you meant")],
                // A label would swallow whatever a number or a mark was meant to do.
                None if word.chars().count() < 3
                    || has_a_digit
                    || rest.contains(['+', '!', ';']) =>
                {
                    Vec::new()
                }
                None => vec![(format!("{before} # {typed}"), "if it is a label")],
            }
        }
    };
    let works = |(way, _): &(String, _)| {
        !way.contains(['`', '\\']) && Notation::read(way, statistics, false).is_ok()
    };
    let offers =
        Vec::from_iter(ways.into_iter().filter(works).map(|(way, does)| format!("`{way}` {does}")));
    if offers.is_empty() { NO_ADVICE.to_owned() } else { format!("Roll {}.", listed_or(offers)) }
}

const ONLY_THE_HIGHEST: &str =
    "Dice here explode only on their highest face. `/help topic:dice` shows how.";
