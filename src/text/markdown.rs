//! Keeping users' text from being read as Markdown.

use std::fmt::{self, Display, Write};

/// These are markup wherever they stand.
const MARKS: &str = "\\*_~`|[]<@";
/// At the start of a line, `#`, `-`, `>` and `1.` begin a heading, a list or a quote.
const OPENING_MARKS: &str = "#->.";

/// Shows text on one line, with nothing in it read as markup.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The text may open a line, and does until it has something other than digits and spaces.
        let mut is_opening = true;
        for character in self.0.chars() {
            if is_a_direction_override(character) {
                continue;
            }
            if MARKS.contains(character) || (is_opening && OPENING_MARKS.contains(character)) {
                f.write_char('\\')?;
            }
            f.write_char(if character.is_whitespace() { ' ' } else { character })?;
            is_opening &= character.is_ascii_digit() || character.is_whitespace();
        }
        Ok(())
    }
}

/// Whether a character overrides the direction of text, and so would reorder the rest of its line.
pub fn is_a_direction_override(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Parts each `[label](address)` with a space, so that the address shows.
pub fn unmasked(text: &str) -> String {
    let mut shown = String::new();
    let mut follows_a_label = false;
    for character in text.chars() {
        if character == '(' && follows_a_label {
            shown.push(' ');
        }
        shown.push(character);

        // Discord may drop what cannot be seen, and so join a label to its address.
        let is_surely_kept = character.is_ascii_graphic()
            || character.is_alphanumeric()
            || matches!(character, ' ' | '\n');
        if is_surely_kept {
            follows_a_label = character == ']';
        }
    }
    shown
}

/// The text in a code block, to be copied. Zero-width spaces keep its backticks from closing that.
pub fn in_a_code_block(text: &str) -> String {
    format!("```\n{}\n```", text.replace("``", "`\u{200b}`\u{200b}"))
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
    fn no_link_keeps_its_mask() {
        assert_eq!(unmasked("[a](b) [c]\u{200b}(d) *e*(f)"), "[a] (b) [c]\u{200b} (d) *e*(f)");
    }
}
