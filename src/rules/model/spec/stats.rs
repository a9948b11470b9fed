//! A sheet's numbers, and the forgiving way in which they are typed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};

use super::{StatSpec, Term};
use crate::rules::model::fact::{Refusal, Result};
use crate::text::{Typed, fold};

/// The numbers of a sheet or a weapon, by name. One that was never given is not here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats(pub BTreeMap<Term, i32>);

impl Stats {
    /// Reads `B2 A-1`, `brawn 2, agility: −1` or `+2 Brawn`.
    pub fn parse(typed: &Typed, specs: &[StatSpec]) -> Result<Self> {
        let text = fold(typed.as_str());
        let mut rest = text.trim_start_matches(is_separator);
        // The first pair sets the order for all, or `B2 A1` could be read as `B`, `2 A`, `1`.
        let starts_with_a_number = number.parse_peek(rest).is_ok();
        let next_pair = if starts_with_a_number { number_then_name } else { name_then_number };

        let mut stats = Self::default();
        while !rest.is_empty() {
            let unread = rest;
            let (name, value) = next_pair(&mut rest).map_err(|_| unreadable(unread, specs))?;
            stats.put(StatSpec::find(specs, &name.into())?, value, specs)?;
            rest = rest.trim_start_matches(is_separator);
        }
        Ok(stats)
    }

    pub fn get(&self, name: &Term) -> Option<i32> {
        self.0.get(name).copied()
    }

    /// Adds a number. Refuses one that is out of its range, or was given before with another value.
    pub fn put(&mut self, name: &Term, value: i32, specs: &[StatSpec]) -> Result {
        let forbids_it = |spec: &&StatSpec| spec.name == *name && !spec.range.contains(&value);
        if let Some(spec) = specs.iter().find(forbids_it) {
            return Err(Refusal::out_of_range(name, &spec.range));
        }
        match self.0.insert(name.clone(), value) {
            Some(earlier) if earlier != value => Err(Refusal::StatTwice(name.clone())),
            _ => Ok(()),
        }
    }
}

/// The refusal takes its example from the game's first two statistics.
fn unreadable(text: &str, specs: &[StatSpec]) -> Refusal {
    let mut examples = specs.iter().map(|spec| spec.name.clone());
    Refusal::Stats { typed: text.into(), first: examples.next(), second: examples.next() }
}

fn is_separator(character: char) -> bool {
    " ,;/|·•.)\"".contains(character)
}

fn name_then_number<'a>(input: &mut &'a str) -> Result<(&'a str, i32), EmptyError> {
    (terminated(name, gap), number).parse_next(input)
}

fn number_then_name<'a>(input: &mut &'a str) -> Result<(&'a str, i32), EmptyError> {
    let (value, name) = (terminated(number, gap), name).parse_next(input)?;
    Ok((name, value))
}

fn name<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let is_in_a_name = |character: char| character.is_alphabetic() || " []".contains(character);
    preceded(opt("and "), take_while(1.., is_in_a_name)).parse_next(input)
}

/// What may stand between a name and its number.
fn gap(input: &mut &str) -> Result<(), EmptyError> {
    take_while(0.., [' ', ':', '=', '(']).void().parse_next(input)
}

/// The sign must touch its digits: in `Brawn - 2` the dash may be only a separator.
fn number(input: &mut &str) -> Result<i32, EmptyError> {
    let sign = alt(('-'.value(-1), opt('+').value(1))).parse_next(input)?;
    let fraction = ('.', one_of('0'..='9'));
    let digits = terminated(digit1, not(fraction)).parse_next(input)?;
    // Too many digits are then refused as out of range, which says more than "unreadable".
    Ok(sign * digits.parse().unwrap_or(i32::MAX))
}

#[cfg(test)]
mod tests {
    use super::{Result, Stats, Term};

    fn parse(text: &str) -> Result<Stats> {
        Stats::parse(&text.into(), &crate::rules::games::sf::SPEC.stats)
    }

    #[test]
    fn every_way_of_typing_gives_the_same_sheet() {
        let expected = [("Agility", -1), ("Brawn", 2), ("Social", 3)];
        let expected = Stats(expected.map(|(name, value)| (Term::fixed(name), value)).into());
        for text in [
            "B2 A-1 S3",
            "b2a-1s3",
            "brawn 2, agility: −1; SOCIAL=+3.",
            "[B] 2 / [A]gility –1 / [S] 3",
            "Brawn (+2)\nAgility (-1)\n\nSocial (+3)",
            "+2 Brawn, -1 Agility, 3 soc",
            "Brawn 2, Agility -1 and Social 3",
        ] {
            assert_eq!(parse(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn doubtful_input_names_its_cause() {
        for (text, cause) in [
            ("B2 Agility - 1", "“agility - 1”"),
            ("B2.5", "“b2.5”"),
            ("B2 Agility", "“agility”"),
            ("Brwan 2", "Did you mean Brawn?"),
            ("B100", "from −99 to 99"),
            ("B99999999999", "from −99 to 99"),
            ("B2 brawn 3", "Brawn is given twice"),
        ] {
            let said = parse(text).unwrap_err().to_string();
            assert!(said.contains(cause), "{text}: {said}");
        }
    }
}
