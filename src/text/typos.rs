//! Guessing which word a user mistyped.

use super::{Name, fold};

/// How alike two names must be for one to be suggested for the other, from 0 to 1.
const LEAST_LIKENESS: f64 = 0.6;

/// The candidate that `typed` is most likely a typo for. Of several that tie, it is the last.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let mut closest = None;
    let mut likeness_to_reach = LEAST_LIKENESS;
    for candidate in candidates {
        let folded = fold(candidate);
        if !are_worth_comparing(&typed, &folded) {
            continue;
        }
        let likeness = strsim::normalized_damerau_levenshtein(&typed, &folded);
        if likeness >= likeness_to_reach {
            closest = Some(candidate);
            likeness_to_reach = likeness;
        }
    }
    closest
}

/// Comparing costs the product of the lengths, and very different lengths cannot be alike.
fn are_worth_comparing(first: &str, second: &str) -> bool {
    let first_length = first.chars().count();
    let second_length = second.chars().count();
    let shorter = first_length.min(second_length);
    let longer = first_length.max(second_length);
    longer <= Name::MOST_FOLDED && shorter as f64 >= LEAST_LIKENESS * longer as f64
}

/// Whether `typed` is one keystroke away from `word`. Different words seldom are, unless they are
/// very short.
pub fn is_a_typo_for(typed: &str, word: &str) -> bool {
    if word.len() <= 3 {
        return false;
    }
    let typed = fold(typed);
    let word = fold(word);
    let difference_in_length = typed.chars().count().abs_diff(word.chars().count());
    difference_in_length <= 1 && strsim::damerau_levenshtein(&typed, &word) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_longer_than_any_name_is_not_compared() {
        let long = "\u{fdfa}".repeat(37);
        assert_eq!(closest(&long, [format!("{long}1").as_str()]), None);
    }
}
