//! Cutting a post to the sizes of Discord's embeds. Nothing is dropped.

use super::post::Post;
use crate::report::{Panel, Passage};
use crate::rules::model::Avatar;
use crate::text::{Escaped, is_an_override};

const DESCRIPTION: usize = 4096;
const FIELD: usize = 1024;
const FIELDS: usize = 25;
const EMBEDS: usize = 10;
/// Of the 6,000 that a message may hold, the rest is kept for its footer.
const TOTAL: usize = 5900;
/// What a message that may be edited keeps free, for marking its rolls as undone.
const SLACK: usize = 400;

#[derive(Debug, Default)]
pub struct Embed {
    /// Who speaks, as raw text. Only prose has one, and prose shares an embed with nothing else.
    pub author: Option<String>,
    pub title: Option<String>,
    pub picture: Option<Avatar>,
    pub description: String,
    /// Name, value, and whether it may stand beside another.
    pub fields: Vec<(String, String, bool)>,
}

impl Embed {
    fn size(&self) -> usize {
        let fields = self.fields.iter().flat_map(|(name, value, _)| [name, value]);
        self.author
            .iter()
            .chain(&self.title)
            .chain([&self.description])
            .chain(fields)
            .map(|it| size(it))
            .sum()
    }
}

/// The embeds of each message.
pub fn pages(post: &Post) -> Vec<Vec<Embed>> {
    let mut embeds = Vec::from_iter(post.passages.iter().flat_map(passage));
    // A prompt goes under the last of the bot's own lines.
    let joins = post.title.is_none() && post.lines.is_empty();
    let own = embeds.pop_if(|it| joins && it.author.is_none());
    let mut rest = own.map_or_else(
        || headed(post.title.clone(), post.avatar.clone(), &post.lines),
        |it| vec![it],
    );
    let mut last = rest.pop().unwrap_or_default();
    embeds.append(&mut rest);
    for Panel { heading, lines, narrow } in &post.panels {
        for (at, value) in chunks(lines, FIELD).into_iter().enumerate() {
            let name = if at == 0 { heading.clone() } else { format!("{heading} (continued)") };
            if last.fields.len() == FIELDS || last.size() + size(&name) + size(&value) > TOTAL {
                embeds.push(std::mem::take(&mut last));
            }
            last.fields.push((name, value, *narrow));
        }
    }
    embeds.extend((last.size() > 0 || embeds.is_empty()).then_some(last));
    let mut pages: Vec<Vec<Embed>> = Vec::new();
    for embed in embeds {
        match pages.last_mut() {
            Some(page) if page.len() < EMBEDS && total(page) + embed.size() <= TOTAL => {
                page.push(embed)
            }
            _ => pages.push(vec![embed]),
        }
    }
    pages
}

fn total(page: &[Embed]) -> usize {
    page.iter().map(Embed::size).sum()
}

/// Only a post that is one message can be edited.
pub fn fits_in_a_message(post: &Post) -> bool {
    matches!(&pages(post)[..], [only] if total(only) + SLACK <= TOTAL)
}

fn passage(Passage { name, picture, prose, lines }: &Passage) -> Vec<Embed> {
    let Some(prose) = prose else {
        return headed(name.as_deref().map(|it| Escaped(it).to_string()), picture.clone(), lines);
    };
    let mut picture = picture.clone();
    let spoken = |description| Embed {
        author: name.clone(),
        picture: picture.take(),
        description,
        ..Embed::default()
    };
    let own = headed(None, None, lines).into_iter().filter(|it| it.size() > 0);
    cut_prose(prose).into_iter().map(spoken).chain(own).collect()
}

fn headed(title: Option<String>, picture: Option<Avatar>, lines: &[String]) -> Vec<Embed> {
    let mut chunks = chunks(lines, DESCRIPTION).into_iter();
    let first = Embed {
        title,
        picture,
        description: chunks.next().unwrap_or_default(),
        ..Embed::default()
    };
    [first]
        .into_iter()
        .chain(chunks.map(|description| Embed { description, ..Embed::default() }))
        .collect()
}

/// A spoiler or a block of code that is cut is closed, and opened again after the cut.
fn cut_prose(prose: &str) -> Vec<String> {
    const MARKS: [(&str, &str, &str); 2] = [("```", "\n```", "```\n"), ("||", "||", "||")];
    let mut parts = chunks(&[prose.to_owned()], DESCRIPTION - 8);
    for at in 1..parts.len() {
        if let Some((_, close, open)) =
            MARKS.iter().find(|it| parts[at - 1].matches(it.0).count() % 2 == 1)
        {
            parts[at - 1] += close;
            parts[at].insert_str(0, open);
        }
    }
    parts
}

/// Discord counts code points. UTF-16 units are never fewer, so they are safe.
fn size(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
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

    #[test]
    fn a_spoiler_that_is_cut_stays_hidden_on_both_sides() {
        let parts = cut_prose(&format!("||{}||", "🎲 ".repeat(1900)));
        assert_eq!(parts.len(), 2);
        assert!(
            parts
                .iter()
                .all(|it| it.starts_with("||") && it.ends_with("||") && size(it) <= DESCRIPTION)
        );
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn pages_fit_and_lose_nothing(lines in lines(), panels in prop::collection::vec(lines(), 0..8)) {
            let ink = |text: String| text.replace([' ', '\n'], "");
            let all = ink(lines.concat() + &panels.concat().concat());
            let panels = panels.into_iter().map(|lines| Panel::wide("Team", lines)).collect();
            let mut shown = String::new();
            let pages = pages(&Post { lines, panels, ..Post::default() });
            prop_assert!(pages.iter().all(|page| total(page) <= TOTAL && page.len() <= 10));
            for page in pages.into_iter().flatten() {
                prop_assert!(size(&page.description) <= 4096 && page.fields.len() <= 25);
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
