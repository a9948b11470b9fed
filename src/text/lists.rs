//! Reading a list that a user typed, such as `Elf, Dwarf and Orc`.

use std::collections::HashSet;
use std::ops::Range;

use super::{Name, PickError, Typed, fold, pick};

const SEPARATORS: [&str; 6] = [",", ";", "，", "、", " and ", " & "];
/// A character takes up to four bytes.
const MOST_BYTES_IN_A_NAME: usize = 4 * Name::MOST_CHARACTERS;

/// Picks each name in a list, once. A name may itself hold a comma or an "and".
pub fn pick_many<T: Copy + PartialEq>(
    what: &'static str,
    typed: &Typed,
    items: &[(T, &str)],
) -> Result<Vec<T>, PickError> {
    let folded_names: HashSet<String> = items.iter().map(|(_, name)| fold(name)).collect();
    let mut picked = Vec::new();
    // A long list may repeat one name, and each pick reads every item.
    let mut already_read = HashSet::new();

    let mut rest = typed.as_str();
    while !rest.is_empty() {
        let separator = separator_after_first_name(rest, &folded_names);
        let piece = rest[..separator.start].trim();
        rest = &rest[separator.end..];
        if piece.is_empty() || !already_read.insert(piece) {
            continue;
        }

        let (item, _) = pick(what, &Typed::from(piece), items, |(_, name)| name)?;
        if !picked.contains(item) {
            picked.push(*item);
        }
    }
    Ok(picked)
}

/// What stands between a list's separators.
pub fn list_items(list: &str) -> impl Iterator<Item = &str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    while start < list.len() {
        let separator = next_separator(list, start);
        pieces.push(list[start..separator.start].trim());
        start = separator.end;
    }
    pieces.into_iter()
}

/// The separator after the longest whole name that the list starts with, or else its first.
fn separator_after_first_name(list: &str, folded_names: &HashSet<String>) -> Range<usize> {
    let mut separator = next_separator(list, 0);
    let mut chosen = separator.clone();
    while separator.start < list.len() {
        separator = next_separator(list, separator.end);
        if separator.start > MOST_BYTES_IN_A_NAME {
            break;
        }
        if folded_names.contains(&fold(&list[..separator.start])) {
            chosen = separator.clone();
        }
    }
    chosen
}

/// Where the first separator from `start` on is. The end of the list counts as an empty one.
fn next_separator(list: &str, start: usize) -> Range<usize> {
    for (offset, _) in list[start..].char_indices() {
        let position = start + offset;
        for separator in SEPARATORS {
            if list[position..].starts_with(separator) {
                return position..position + separator.len();
            }
        }
    }
    list.len()..list.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_take_any_separator_and_names_that_hold_one() {
        let names = ["Dan", "Daniel", "Zoë", "Ash, the Bold", "Salt and Pepper"];
        let items = names.map(|name| (name, name));
        let picked = |typed: &str| pick_many("character", &typed.into(), &items).unwrap();
        assert_eq!(picked("Dan; zoe and Daniel, dan,"), ["Dan", "Zoë", "Daniel"]);
        assert_eq!(
            picked("Dan, Ash, the Bold, and Salt and Pepper"),
            ["Dan", "Ash, the Bold", "Salt and Pepper"]
        );
    }
}
