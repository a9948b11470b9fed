//! Showing prose elsewhere than in its own post, with its `||spoilers||` still hidden.

use super::inline_rolls::roll_spans;
use super::{Escaped, excerpt, with_results};

const BARS: &str = "||";
/// Starts a line of small print.
const SMALL: &str = "-# ";

/// The prose as a block quote among the bot's own lines, where only its spoilers are markup. Each
/// line is led by a line break.
pub fn quoted(text: &str) -> String {
    let mut escaped = String::new();
    for stretch in stretches(text) {
        let lines: Vec<String> =
            stretch.text.split('\n').map(|line| stretch.escape(line)).collect();
        escaped += &lines.join("\n");
    }

    let mut quote = String::new();
    for line in escaped.lines().map(str::trim) {
        if !line.is_empty() {
            quote += &format!("\n> {line}");
        }
    }
    quote
}

/// The start of the prose, as raw text with no spoiler in it.
pub fn excerpt_without_spoilers(text: &str, most: usize) -> String {
    let mut shown = String::new();
    for stretch in stretches(&with_results(text, &[])) {
        shown += if stretch.is_a_spoiler { "(spoiler)" } else { stretch.text };
    }
    excerpt(&shown, most)
}

/// For each inline roll, whether it stands between spoiler bars.
pub fn spoilered_rolls(text: &str) -> Vec<bool> {
    let bars: Vec<usize> = text.match_indices(BARS).map(|(position, _)| position).collect();
    let (pairs, _unpaired) = bars.as_chunks::<2>();
    let is_in_a_spoiler =
        |position: usize| pairs.iter().any(|&[open, close]| open < position && position < close);
    roll_spans(text).iter().map(|span| is_in_a_spoiler(span.start)).collect()
}

/// Puts each of the bot's own lines between spoiler bars.
pub fn as_spoilers(lines: &str) -> String {
    let mut barred = Vec::new();
    for line in lines.split('\n') {
        barred.push(match line.strip_prefix(SMALL) {
            Some(small_print) => format!("{SMALL}{BARS}{small_print}{BARS}"),
            None if line.trim().is_empty() => String::new(),
            None => format!("{BARS}{line}{BARS}"),
        });
    }
    barred.join("\n")
}

/// The text between one spoiler mark and the next.
struct Stretch<'a> {
    text: &'a str,
    is_a_spoiler: bool,
}

impl Stretch<'_> {
    /// One of its lines, with bars of its own if it is in a spoiler.
    fn escape(&self, line: &str) -> String {
        if self.is_a_spoiler && !line.trim().is_empty() {
            format!("{BARS}{}{BARS}", Escaped(line))
        } else {
            Escaped(line).to_string()
        }
    }
}

/// A last mark that has no partner is only text.
fn stretches(text: &str) -> Vec<Stretch<'_>> {
    let spoilers = text.matches(BARS).count() / 2;
    let texts = text.splitn(2 * spoilers + 1, BARS);
    texts.enumerate().map(|(index, text)| Stretch { text, is_a_spoiler: index % 2 == 1 }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_escaped_and_gives_no_spoiler_away() {
        assert_eq!(quoted("Bows.\n\n# Shouts"), "\n> Bows.\n> \\# Shouts");
        assert_eq!(quoted("a ||b\nc|| d ||"), "\n> a ||b||\n> ||c|| d \\|\\|");
        assert_eq!(excerpt_without_spoilers("He is ||her brother||.", 12), "He is (spoi…");
    }

    #[test]
    fn a_roll_is_a_spoiler_only_between_a_pair_of_bars() {
        let text = "[[d4]] ||a [[d6]]\nb [[d8]]|| [[d10]] || [[d12]]";
        assert_eq!(spoilered_rolls(text), [false, true, true, false, false]);
    }
}
