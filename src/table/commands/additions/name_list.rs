//! Reading a list of new NPCs, such as `Orc x3, Wolf`.
//!
//! A comma or an "and" may part two names or stand inside one, so what could be either is asked
//! about. Semicolons always part names, and quotation marks always make one.

use crate::report::messages::denial::Denial;
use crate::table::error::Result;
use crate::text::{Typed, list_items, same_name};

const TIMES_SIGNS: [char; 4] = ['x', 'X', '×', '*'];
/// After a comma, each of these goes on with the name before: `Ash, the Bold`.
const EPITHET_WORDS: [&str; 10] =
    ["the", "of", "son", "daughter", "jr", "jr.", "sr", "sr.", "esq", "esq."];

pub struct CountedName {
    pub name: Typed,
    pub count: Option<u32>,
}

impl CountedName {
    pub fn uncounted(name: Typed) -> Self {
        Self { name, count: None }
    }

    fn read(text: &str) -> Self {
        match split_off_count(text) {
            Some((name, count)) => Self { name: name.into(), count: Some(count) },
            None => Self::uncounted(text.into()),
        }
    }
}

/// What the parts of some typed text come to.
enum PartsMeaning {
    OneName,
    ANameEach,
    Doubtful,
}

pub fn read_name_list(typed: &Typed) -> Result<Vec<CountedName>> {
    let text = typed.as_str();
    if let Some(name) = inside_quotation_marks(text) {
        return Ok(vec![CountedName::uncounted(name.into())]);
    }
    let parts = parts_of(text);
    if parts.is_empty() {
        return Ok(vec![CountedName::uncounted(typed.clone())]);
    }

    match meaning_of(text, &parts) {
        PartsMeaning::OneName => Ok(vec![CountedName::read(text)]),
        PartsMeaning::ANameEach => Ok(parts.into_iter().map(CountedName::read).collect()),
        PartsMeaning::Doubtful => {
            let as_several = spelt_as_a_list(&parts);
            Err(Denial::OneOrSeveral { as_one: typed.clone(), as_several }.into())
        }
    }
}

fn inside_quotation_marks(text: &str) -> Option<&str> {
    let inside = text.strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])?;
    if inside.contains(['"', '“', '”']) { None } else { Some(inside) }
}

fn parts_of(text: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = if text.contains(';') {
        text.split(';').map(str::trim).collect()
    } else {
        list_items(text).collect()
    };
    parts.retain(|part| !part.is_empty());
    parts
}

fn meaning_of(text: &str, parts: &[&str]) -> PartsMeaning {
    if text.contains(';') {
        return PartsMeaning::ANameEach;
    }
    if parts.iter().any(|part| split_off_bare_number(part).is_some()) {
        return PartsMeaning::Doubtful;
    }

    let has_an_epithet = parts.iter().skip(1).any(|part| is_an_epithet(part));
    let has_a_comma = text.contains(',');
    let is_clearly_a_list = match *parts {
        [_, _] if has_an_epithet && has_a_comma => return PartsMeaning::OneName,
        [first, second] => {
            let is_one_word = |name: &str| !name.contains(' ');
            split_off_count(first).is_some()
                || (has_a_comma && is_one_word(second))
                || split_off_count(second).is_some_and(|(name, _count)| is_one_word(name))
        }
        _ => !has_an_epithet,
    };
    if is_clearly_a_list { PartsMeaning::ANameEach } else { PartsMeaning::Doubtful }
}

fn is_an_epithet(part: &str) -> bool {
    let first_word = part.split(' ').next().unwrap_or_default();
    EPITHET_WORDS.iter().any(|word| same_name(word, first_word))
}

/// What to type, to leave no doubt that each part is a name.
fn spelt_as_a_list(parts: &[&str]) -> Typed {
    let mut names = Vec::new();
    for &part in parts {
        names.push(match split_off_bare_number(part) {
            Some((name, count)) => format!("{name} x{count}"),
            None => part.to_owned(),
        });
    }
    names.join("; ").into()
}

/// The name and the count in `Orc x3`, `Orc (x3)` or `3x Orc`.
fn split_off_count(text: &str) -> Option<(&str, u32)> {
    let (name, count) = split_off_trailing_count(text).or_else(|| split_off_leading_count(text))?;
    if name.is_empty() { None } else { Some((name, count)) }
}

fn split_off_trailing_count(text: &str) -> Option<(&str, u32)> {
    let text = text.trim_end_matches(')');
    let before_digits = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = text.strip_prefix(before_digits)?;
    let name = before_digits.trim_end().strip_suffix(TIMES_SIGNS)?.strip_suffix([' ', '('])?;
    Some((name.trim(), digits.parse().ok()?))
}

fn split_off_leading_count(text: &str) -> Option<(&str, u32)> {
    let (digits, name) = text.split_once(TIMES_SIGNS)?;
    Some((name.strip_prefix(' ')?.trim(), digits.trim().parse().ok()?))
}

/// The name and the number in `3 Orcs`, where the number may be a count or part of the name.
fn split_off_bare_number(text: &str) -> Option<(&str, u8)> {
    if split_off_count(text).is_some() {
        return None;
    }
    let (digits, name) = text.split_once(' ')?;
    Some((name, digits.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::error::TableError;

    /// Each name that is read, as `name:count`.
    fn read(text: &str) -> Result<String> {
        let mut names = Vec::new();
        for CountedName { name, count } in read_name_list(&text.into())? {
            names.push(format!("{}:{}", name.as_str(), count.unwrap_or(1)));
        }
        Ok(names.join(" "))
    }

    #[test]
    fn a_clear_list_is_read_with_its_counts() {
        for (typed, meant) in [
            ("Ape, Bat and Cat", "Ape:1 Bat:1 Cat:1"),
            ("Ape, Bat", "Ape:1 Bat:1"),
            ("Orc x3, 2× Wolf", "Orc:3 Wolf:2"),
            ("Orc (x3)", "Orc:3"),
            ("Ash, the Bold", "Ash, the Bold:1"),
            ("Lynx 3", "Lynx 3:1"),
            ("Box3", "Box3:1"),
            ("“Salt and Pepper”", "Salt and Pepper:1"),
        ] {
            assert_eq!(read(typed).unwrap(), meant);
        }
    }

    #[test]
    fn what_could_be_one_name_is_asked_about_and_both_answers_work() {
        for (typed, meant_as_several) in [
            ("Salt and Pepper", "Salt:1 Pepper:1"),
            ("Vex, Queen of Ash", "Vex:1 Queen of Ash:1"),
            ("3 Orcs", "Orcs:3"),
        ] {
            let Err(TableError::Denied(Denial::OneOrSeveral { as_one, as_several })) = read(typed)
            else {
                panic!("{typed} is not asked about")
            };
            assert_eq!(read(as_several.as_str()).unwrap(), meant_as_several);
            assert_eq!(read(&format!("\"{}\"", as_one.as_str())).unwrap(), format!("{typed}:1"));
        }
    }
}
