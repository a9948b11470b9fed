//! Cutting a post to the sizes of Discord's embeds. Nothing is dropped.

use crate::report::Panel;
use crate::table::Post;
use crate::text::is_an_override;

const DESCRIPTION: usize = 4096;
const FIELD: usize = 1024;
const FIELDS: usize = 25;
/// Of the 6,000 that an embed may hold, the rest is kept for its title and footer.
const TOTAL: usize = 5600;

#[derive(Debug, Default, PartialEq)]
pub struct Page {
    pub description: String,
    /// Name, value, and whether it may stand beside another.
    pub fields: Vec<(String, String, bool)>,
}

/// Discord counts code points. UTF-16 units are never fewer, so they are safe.
fn size(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

impl Page {
    fn size(&self) -> usize {
        size(&self.description)
            + self.fields.iter().map(|(name, value, _)| size(name) + size(value)).sum::<usize>()
    }
}

pub fn pages(post: &Post) -> Vec<Page> {
    let page = |description| Page { description, fields: Vec::new() };
    let mut pages: Vec<Page> = chunks(&post.lines, DESCRIPTION).into_iter().map(page).collect();
    let mut last = pages.pop().unwrap_or_default();
    for Panel { heading, lines, narrow } in &post.panels {
        for (at, value) in chunks(lines, FIELD).into_iter().enumerate() {
            let name = if at == 0 { heading.clone() } else { format!("{heading} (continued)") };
            if last.fields.len() == FIELDS || last.size() + size(&name) + size(&value) > TOTAL {
                pages.push(std::mem::take(&mut last));
            }
            last.fields.push((name, value, *narrow));
        }
    }
    pages.push(last);
    pages
}

/// Joins lines into texts of at most `most`, breaking between lines where it can.
fn chunks(lines: &[String], most: usize) -> Vec<String> {
    let mut chunks: Vec<String> = Vec::new();
    let mut room = 0;
    for piece in lines.iter().flat_map(|line| line.split('\n')).flat_map(|line| pieces(line, most))
    {
        // The log and the outbox may hold text from before overrides were taken out as it is typed.
        let piece = &*piece.replace(is_an_override, "");
        match chunks.last_mut() {
            Some(chunk) if size(piece) < room => {
                chunk.extend(["\n", piece]);
                room -= size(piece) + 1;
            }
            _ if piece.trim().is_empty() => {}
            _ => {
                chunks.push(piece.to_owned());
                room = most - size(piece);
            }
        }
    }
    chunks
}

/// Breaks a long line after a space if it has one, and never between a backslash and its mark.
fn pieces(mut line: &str, most: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while size(line) > most {
        let (mut used, mut escaped, mut anywhere, mut at_space) = (0, false, 0, None);
        for (at, c) in line.char_indices() {
            used += c.len_utf16();
            if used > most {
                break;
            }
            escaped = c == '\\' && !escaped;
            anywhere = if escaped { anywhere } else { at + c.len_utf8() };
            at_space = if c == ' ' { Some(at + 1) } else { at_space };
        }
        let (piece, rest) = line.split_at(at_space.unwrap_or(anywhere));
        pieces.push(piece);
        line = rest;
    }
    pieces.push(line);
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn lines() -> impl Strategy<Value = Vec<String>> {
        let line = ("(a|é|🎲|\\\\\\*| |\n){1,6}", 1..900usize)
            .prop_map(|(unit, times)| unit.repeat(times));
        prop::collection::vec(line, 0..5)
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn pages_fit_and_lose_nothing(lines in lines(), panels in prop::collection::vec(lines(), 0..8)) {
            let ink = |text: String| text.replace([' ', '\n'], "");
            let all = ink(lines.concat() + &panels.concat().concat());
            let panels = panels.into_iter().map(|lines| Panel::wide("Team", lines)).collect();
            let mut shown = String::new();
            for page in pages(&Post { lines, panels, ..Post::default() }) {
                prop_assert!(size(&page.description) <= 4096 && page.size() <= TOTAL && page.fields.len() <= 25);
                shown += &page.description;
                for (_, value, _) in page.fields {
                    prop_assert!((1..=1024).contains(&size(value.trim())) && !value.ends_with('\\'));
                    shown += &value;
                }
            }
            prop_assert_eq!(ink(shown), all);
        }
    }
}
