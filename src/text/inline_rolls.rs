//! The rolls that stand in prose, such as `[[d20 + DEX]]`.

use std::ops::Range;

const OPEN: &str = "[[";
const CLOSE: &str = "]]";

/// What stands in each `[[…]]`.
pub fn inline_rolls(text: &str) -> Vec<&str> {
    roll_spans(text).iter().map(|span| inside(text, span).trim()).collect()
}

/// The prose with `results` in the places of its rolls. What was typed for a roll is never shown
/// here, since it may be a hidden character's number.
pub fn with_results(text: &str, results: &[String]) -> String {
    let mut shown = String::new();
    let mut copied_up_to = 0;
    for (index, span) in roll_spans(text).into_iter().enumerate() {
        shown += &text[copied_up_to..span.start];
        shown += "🎲";
        if let Some(result) = results.get(index) {
            shown += result;
        }
        copied_up_to = span.end;
    }
    shown + &text[copied_up_to..]
}

/// Where each roll is, with its brackets. A backslash before the brackets keeps them as text.
pub(super) fn roll_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut position = 0;
    while let Some(offset) = text[position..].find(CLOSE) {
        let close = position + offset;
        let Some(offset) = text[position..close].rfind(OPEN) else {
            position = close + CLOSE.len();
            continue;
        };
        let innermost = position + offset..close + CLOSE.len();
        let span = widened_for_statistics(text, innermost, position);
        position = span.end;

        let roll = inside(text, &span);
        let is_escaped = text[..span.start].ends_with('\\');
        if !roll.trim().is_empty() && !roll.contains('\n') && !is_escaped {
            spans.push(span);
        }
    }
    spans
}

/// A roll may begin or end with a statistic in square brackets, as in `[[d20+[DEX]]]`. The
/// innermost pair of brackets then has one of the statistic's, so the span takes in one more, but
/// none before `earliest`.
fn widened_for_statistics(text: &str, mut span: Range<usize>, earliest: usize) -> Range<usize> {
    let brackets: String = inside(text, &span).matches(['[', ']']).collect();
    if brackets.starts_with(']') && text[earliest..span.start].ends_with('[') {
        span.start -= 1;
    }
    if brackets.ends_with('[') && text[span.end..].starts_with(']') {
        span.end += 1;
    }
    span
}

fn inside<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    &text[span.start + OPEN.len()..span.end - CLOSE.len()]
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
        assert!(inline_rolls(r"\[[[DEX]+d20]]").is_empty());
    }
}
