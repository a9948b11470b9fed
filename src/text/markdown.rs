//! Small pieces of Markdown and English.

use std::fmt::{self, Display, Write};

/// Whether a character would reorder the rest of any line that it stands in.
pub fn is_an_override(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Shows text on one line, with nothing in it read as markup.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" ,.'!?".contains(&byte);
        if self.0.starts_with(char::is_alphabetic) && self.0.bytes().all(is_plain) {
            return f.write_str(self.0);
        }
        // The text may open a line, where `#`, `-`, `>` and `1.` start a heading, list or quote.
        let mut opening = true;
        for c in self.0.chars().filter(|&c| !is_an_override(c)) {
            if "\\*_~`|[]<@".contains(c) || (opening && "#->.".contains(c)) {
                f.write_char('\\')?;
            }
            f.write_char(if c.is_whitespace() { ' ' } else { c })?;
            opening &= c.is_ascii_digit() || c.is_whitespace();
        }
        Ok(())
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

/// `a, b and c`
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, " and ")
}

/// `a, b or c`
pub fn listed_or(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, " or ")
}

fn join(items: impl IntoIterator<Item = impl Display>, last_joint: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{}{last_joint}{last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `1 round`, `2 rounds`
pub fn plural(count: u32, noun: &'static str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `+2`, `−1`
pub fn signed(number: impl Into<i64>) -> String {
    let number = number.into();
    format!("{}{}", if number < 0 { '−' } else { '+' }, number.unsigned_abs())
}

/// A number with a true minus sign, which no line mistakes for a bullet.
pub struct Minus(pub i64);

impl Display for Minus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.0 < 0 { "−" } else { "" }, self.0.unsigned_abs())
    }
}

/// Neighbours that are alike become one: `Wounded (× 2)`.
pub fn counted(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let items: Vec<String> = items.into_iter().collect();
    let runs = items.chunk_by(PartialEq::eq).map(|run| match run {
        [only] => only.clone(),
        several => format!("{} (× {})", several[0], several.len()),
    });
    runs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped() {
        for (raw, shown) in [
            ("**x**", r"\*\*x\*\*"),
            ("@everyone", r"\@everyone"),
            ("<@1>", r"\<\@1>"),
            ("[a](b)", r"\[a\](b)"),
            ("# big", r"\# big"),
            ("1. first", r"1\. first"),
            ("-# small", r"\-# small"),
            ("Jean-Luc No. 2", "Jean-Luc No. 2"),
            ("a\n> b", "a > b"),
            ("a\u{202e}b", "ab"),
        ] {
            assert_eq!(Escaped(raw).to_string(), shown);
        }
    }

    #[test]
    fn lists_read_as_english() {
        assert_eq!(listed(["a"]), "a");
        assert_eq!(listed(["a", "b", "c"]), "a, b and c");
        assert_eq!(listed_or(["a", "b"]), "a or b");
    }
}
