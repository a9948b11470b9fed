//! Taking the text of a condition or a change apart.

use crate::game_file::fault::FileProblem;
use crate::text::plain_sign;

const LONGEST: usize = 400;

/// With plain spaces and signs for those that look like them.
pub fn tidy(text: &str) -> Result<String, FileProblem> {
    if text.chars().count() > LONGEST {
        return Err(FileProblem::TooLong(LONGEST));
    }
    let plain: String = text
        .chars()
        .map(|letter| if letter.is_whitespace() { ' ' } else { plain_sign(letter) })
        .collect();
    Ok(plain.trim().to_owned())
}

/// Parts a text wherever a mark or a word stands in no bracket.
pub fn split<'a>(text: &'a str, joint: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (index, letter) in text.char_indices() {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        if depth == 0 && index >= start && after(&text[index..], joint).is_some() {
            parts.push(text[start..index].trim());
            start = index + joint.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// What follows a prefix, which may be in any letter case.
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    if start.eq_ignore_ascii_case(prefix) { Some(rest.trim()) } else { None }
}

pub fn without_brackets(name: &str) -> String {
    name.replace(['[', ']'], "").trim().to_owned()
}
