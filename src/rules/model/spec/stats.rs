//! A sheet's numbers, and the forgiving way in which they are typed.

use std::collections::BTreeMap;
use winnow::ascii::digit1;
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};
use winnow::{Parser, Result as Parsed};

use serde::{Deserialize, Serialize};

use crate::rules::model::{Refusal, Result, StatSpec, Term};
use crate::text::{Typed, fold};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats(pub BTreeMap<Term, i32>);

impl Stats {
    /// Reads `B2 A-1`, `brawn 2, agility: −1` or `+2 Brawn`.
    pub fn parse(typed: &Typed, specs: &[StatSpec]) -> Result<Self> {
        let text = fold(typed.as_str());
        let mut rest = text.trim_start_matches(is_separator);
        let numbers_first = number.parse_peek(rest).is_ok();
        let (mut stats, example) =
            (Self::default(), |at: usize| specs.get(at).map(|it| it.name.clone()));
        while !rest.is_empty() {
            let unreadable =
                Refusal::Stats { typed: rest.into(), first: example(0), second: example(1) };
            let pair = if numbers_first {
                (number, gap, name).map(|(n, (), name)| (name, n)).parse_next(&mut rest)
            } else {
                (name, gap, number).map(|(name, (), n)| (name, n)).parse_next(&mut rest)
            };
            let (name, value) = pair.map_err(|_| unreadable)?;
            stats.put(StatSpec::find(specs, &name.into())?, value, specs)?;
            rest = rest.trim_start_matches(is_separator);
        }
        Ok(stats)
    }

    pub fn get(&self, name: &Term) -> Option<i32> {
        self.0.get(name).copied()
    }

    pub fn put(&mut self, name: &Term, value: i32, specs: &[StatSpec]) -> Result {
        if let Some(spec) = specs.iter().find(|s| s.name == *name && !s.range.contains(&value)) {
            return Err(Refusal::out_of_range(name, &spec.range));
        }
        match self.0.insert(name.clone(), value) {
            Some(before) if before != value => Err(Refusal::StatTwice(name.clone())),
            _ => Ok(()),
        }
    }
}

fn is_separator(c: char) -> bool {
    " ,;/|·•.)\"".contains(c)
}

fn name<'a>(input: &mut &'a str) -> Parsed<&'a str, EmptyError> {
    let letters = take_while(1.., |c: char| c.is_alphabetic() || " []".contains(c));
    preceded(opt("and "), letters).parse_next(input)
}

fn gap(input: &mut &str) -> Parsed<(), EmptyError> {
    take_while(0.., [' ', ':', '=', '(']).void().parse_next(input)
}

/// The sign must touch its digits: in `Brawn - 2` the dash may be only a separator.
fn number(input: &mut &str) -> Parsed<i32, EmptyError> {
    let sign = alt(('-'.value(-1), opt('+').value(1)));
    let digits = digit1.map(|digits: &str| digits.parse().unwrap_or(i32::MAX));
    let whole = terminated(digits, not(('.', one_of('0'..='9'))));
    (sign, whole).map(|(sign, size)| sign * size).parse_next(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Stats> {
        Stats::parse(&text.into(), &crate::rules::games::sf::SPEC.stats)
    }

    #[test]
    fn every_way_of_typing_gives_the_same_sheet() {
        let expected = [("Agility", -1), ("Brawn", 2), ("Social", 3)];
        let expected = Stats(expected.into_iter().map(|(k, v)| (Term::fixed(k), v)).collect());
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
