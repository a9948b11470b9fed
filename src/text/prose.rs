//! Prose: the one kind of users' text that keeps its Markdown, and the rolls that stand in it.

use std::ops::Range;

use super::markdown::{Escaped, excerpt};

/// Where each `[[…]]` is, with its brackets. A backslash before one keeps it as text.
fn places(text: &str) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    let mut from = 0;
    while let Some(close) = text[from..].find("]]").map(|at| from + at) {
        let Some(open) = text[from..close].rfind("[[").map(|at| from + at) else {
            from = close + 2;
            continue;
        };
        let place = with_its_own_brackets(text, from, open..close + 2);
        let inside = &text[place.start + 2..place.end - 2];
        let is_escaped = text[..place.start].ends_with('\\');
        from = place.end;
        if !(inside.trim().is_empty() || inside.contains('\n') || is_escaped) {
            places.push(place);
        }
    }
    places
}

/// A roll may begin or end with a statistic in square brackets, as in `[[d20+[DEX]]]`. `place` has
/// the innermost pair at each end, and may widen as far back as `earliest`.
fn with_its_own_brackets(text: &str, earliest: usize, mut place: Range<usize>) -> Range<usize> {
    let inside = &text[place.start + 2..place.end - 2];
    let mut brackets = inside.chars().filter(|c| matches!(c, '[' | ']'));
    let first = brackets.next();
    let last = brackets.next_back().or(first);
    if first == Some(']') && text[earliest..place.start].ends_with('[') {
        place.start -= 1;
    }
    if last == Some('[') && text[place.end..].starts_with(']') {
        place.end += 1;
    }
    place
}

/// What stands in each `[[…]]`.
pub fn inline_rolls(text: &str) -> Vec<&str> {
    places(text).into_iter().map(|at| text[at.start + 2..at.end - 2].trim()).collect()
}

/// The prose with `results` in the places of its rolls. What was typed for a roll is never shown
/// here, since it may be a hidden character's number.
pub fn with_results(text: &str, results: &[String]) -> String {
    let (mut shown, mut from) = (String::new(), 0);
    for (nth, place) in places(text).into_iter().enumerate() {
        shown.extend([&text[from..place.start], "🎲", results.get(nth).map_or("", String::as_str)]);
        from = place.end;
    }
    shown + &text[from..]
}

/// Parts each `[label](address)` with a space, so that the address shows.
pub fn unmasked(text: &str) -> String {
    let (mut shown, mut follows_a_label) = (String::new(), false);
    for c in text.chars() {
        shown.extend((c == '(' && follows_a_label).then_some(' '));
        shown.push(c);
        // Discord may drop what cannot be seen.
        if c.is_ascii_graphic() || c.is_alphanumeric() || " \n".contains(c) {
            follows_a_label = c == ']';
        }
    }
    shown
}

/// The stretches between spoiler marks, each with whether it is a spoiler.
fn stretches(text: &str) -> impl Iterator<Item = (bool, &str)> {
    let marks = text.matches("||").count() / 2 * 2;
    text.splitn(marks + 1, "||").enumerate().map(|(at, stretch)| (at % 2 == 1, stretch))
}

/// For each inline roll, whether it stands between spoiler bars.
pub fn spoilered_rolls(text: &str) -> Vec<bool> {
    let bars = Vec::from_iter(text.match_indices("||").map(|(at, _)| at));
    let is_barred = |roll: &Range<usize>| {
        bars.chunks_exact(2).any(|pair| pair[0] < roll.start && roll.start < pair[1])
    };
    places(text).iter().map(is_barred).collect()
}

/// Puts each of the bot's own lines between spoiler bars.
pub fn behind_bars(lines: &str) -> String {
    let mut barred = Vec::new();
    for line in lines.split('\n') {
        barred.push(match line.strip_prefix("-# ") {
            Some(small) => format!("-# ||{small}||"),
            None if line.trim().is_empty() => String::new(),
            None => format!("||{line}||"),
        });
    }
    barred.join("\n")
}

/// As a block quote among the bot's own lines, where only its spoilers are markup. Each line is
/// led by a line break.
pub fn quoted(text: &str) -> String {
    let mut lines = vec![String::new()];
    for (is_a_spoiler, stretch) in stretches(text) {
        for (at, part) in stretch.split('\n').enumerate() {
            lines.extend((at > 0).then(String::new));
            let mark = if is_a_spoiler && !part.trim().is_empty() { "||" } else { "" };
            lines
                .last_mut()
                .into_iter()
                .for_each(|line| *line += &format!("{mark}{}{mark}", Escaped(part)));
        }
    }
    let lines = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    lines.map(|line| format!("\n> {line}")).collect()
}

/// Its start, as raw text with no spoiler in it.
pub fn opening(text: &str, most: usize) -> String {
    let text = with_results(text, &[]);
    let open =
        stretches(&text).map(|(is_a_spoiler, it)| if is_a_spoiler { "(spoiler)" } else { it });
    excerpt(&String::from_iter(open), most)
}

/// Exactly as it was typed, to be copied.
pub fn verbatim(text: &str) -> String {
    format!("```\n{}\n```", text.replace("``", "`\u{200b}`\u{200b}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_are_found_and_replaced_in_order() {
        let text = r"[[[1d6]]] then [[ Stealth ]], not \[[2d6]], [[]] or ]] [[";
        assert_eq!(inline_rolls(text), ["1d6", "Stealth"]);
        assert_eq!(
            with_results(text, &["4".into()]),
            r"[🎲4] then 🎲, not \[[2d6]], [[]] or ]] [["
        );
    }

    #[test]
    fn no_link_keeps_its_mask() {
        assert_eq!(unmasked("[a](b) [c]\u{200b}(d) *e*(f)"), "[a] (b) [c]\u{200b} (d) *e*(f)");
    }

    #[test]
    fn a_quote_is_escaped_and_gives_no_spoiler_away() {
        assert_eq!(quoted("Bows.\n\n# Shouts"), "\n> Bows.\n> \\# Shouts");
        assert_eq!(quoted("a ||b\nc|| d ||"), "\n> a ||b||\n> ||c|| d \\|\\|");
        assert_eq!(opening("He is ||her brother||.", 12), "He is (spoi…");
    }

    #[test]
    fn a_roll_keeps_the_brackets_of_its_statistics() {
        for (text, roll, shown) in [
            ("[[d20+[DEX]]].", "d20+[DEX]", "🎲7."),
            ("[[[DEX]+d20]]", "[DEX]+d20", "🎲7"),
            ("[[[STR]+d6+[Sleight of hand]]]", "[STR]+d6+[Sleight of hand]", "🎲7"),
            ("[aside [[d20+[DEX]]]]", "d20+[DEX]", "[aside 🎲7]"),
            ("[[[d6+[B]+1]]]", "d6+[B]+1", "[🎲7]"),
        ] {
            assert_eq!(inline_rolls(text), [roll]);
            assert_eq!(with_results(text, &["7".into()]), shown);
        }
        assert_eq!(inline_rolls("[[d6+[A]]][[[B]+d8]]"), ["d6+[A]", "[B]+d8"]);
        assert_eq!(inline_rolls(r"\[[[DEX]+d20]]"), [""; 0]);
    }

    #[test]
    fn a_roll_is_a_spoiler_only_between_a_pair_of_bars() {
        let text = "[[d4]] ||a [[d6]]\nb [[d8]]|| [[d10]] || [[d12]]";
        assert_eq!(spoilered_rolls(text), [false, true, true, false, false]);
    }
}
