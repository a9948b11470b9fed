//! Small pieces of English: lists, plurals and numbers.

use std::fmt::{self, Display};

/// `a, b and c`
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, "and")
}

/// `a, b or c`
pub fn listed_or(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, "or")
}

fn join(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// Neighbours that are alike become one: `Wounded (× 2)`.
pub fn counted(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let items: Vec<String> = items.into_iter().collect();
    let mut counted = Vec::new();
    for run in items.chunk_by(PartialEq::eq) {
        match run {
            [] => {}
            [only] => counted.push(only.clone()),
            [first, ..] => counted.push(format!("{first} (× {})", run.len())),
        }
    }
    counted
}

/// `1 round`, `2 rounds`
pub fn plural(count: u32, noun: &'static str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// `+2`, `−1`
pub fn signed(number: impl Into<i64>) -> String {
    let number = number.into();
    let sign = if number < 0 { '−' } else { '+' };
    format!("{sign}{}", number.unsigned_abs())
}

/// Shows a negative number with a true minus sign, which Markdown does not take for a bullet.
pub struct Minus(pub i64);

impl Display for Minus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "−" } else { "" };
        write!(f, "{sign}{}", self.0.unsigned_abs())
    }
}

/// At most `most` characters of raw text, ending in an ellipsis if any were left out.
pub fn excerpt(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    let kept: String = text.chars().take(most.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english() {
        assert_eq!(listed(["a"]), "a");
        assert_eq!(listed(["a", "b", "c"]), "a, b and c");
        assert_eq!(listed_or(["a", "b"]), "a or b");
    }
}
