//! Cutting a post into embeds, and those into messages, of the sizes that Discord takes. Nothing is
//! dropped.
//!
//! Prose has an embed to itself, so that no Markdown in it can reach the bot's lines.

use super::chunks::{chunks_of_lines, chunks_of_prose, size_of_text};
use super::post::Post;
use crate::report::messages::Markdown;
use crate::report::messages::post::PostText;
use crate::report::{Panel, Passage, markdown};
use crate::rules::model::character::Avatar;
use crate::text::Escaped;

const LONGEST_DESCRIPTION: usize = 4096;
const LONGEST_FIELD: usize = 1024;
const MOST_FIELDS_IN_AN_EMBED: usize = 25;
const MOST_EMBEDS_IN_A_MESSAGE: usize = 10;
/// Of the 6,000 that a message may hold, the rest is kept for its footer.
const LONGEST_MESSAGE: usize = 5900;
/// What a message that may be edited keeps free, for marking its rolls as undone.
const ROOM_FOR_EDITS: usize = 400;

#[derive(Debug, Default)]
pub struct Embed {
    /// Who speaks, as raw text. Only prose has one.
    pub author: Option<String>,
    pub title: Option<String>,
    pub picture: Option<Avatar>,
    pub description: String,
    pub fields: Vec<EmbedField>,
}

#[derive(Clone, Debug)]
pub struct EmbedField {
    pub name: String,
    pub value: String,
    /// It may stand beside another.
    pub is_inline: bool,
}

impl Embed {
    fn size(&self) -> usize {
        let mut size = size_of_text(&self.description);
        size += self.author.as_deref().map_or(0, size_of_text);
        size += self.title.as_deref().map_or(0, size_of_text);
        for EmbedField { name, value, .. } in &self.fields {
            size += size_of_text(name) + size_of_text(value);
        }
        size
    }

    fn has_room_for_a_field(&self, name: &str, value: &str) -> bool {
        self.fields.len() < MOST_FIELDS_IN_AN_EMBED
            && self.size() + size_of_text(name) + size_of_text(value) <= LONGEST_MESSAGE
    }
}

/// The embeds of each message.
pub fn pages(post: &Post) -> Vec<Vec<Embed>> {
    let mut pages: Vec<Vec<Embed>> = Vec::new();
    for embed in embeds_of(post) {
        match pages.last_mut() {
            Some(page) if has_room_for(page, &embed) => page.push(embed),
            _ => pages.push(vec![embed]),
        }
    }
    pages
}

/// Only a post that is one message can be edited.
pub fn fits_in_a_message(post: &Post) -> bool {
    match pages(post).as_slice() {
        [page] => size_of_page(page) + ROOM_FOR_EDITS <= LONGEST_MESSAGE,
        _ => false,
    }
}

fn has_room_for(page: &[Embed], embed: &Embed) -> bool {
    page.len() < MOST_EMBEDS_IN_A_MESSAGE && size_of_page(page) + embed.size() <= LONGEST_MESSAGE
}

fn size_of_page(page: &[Embed]) -> usize {
    page.iter().map(Embed::size).sum()
}

fn embeds_of(post: &Post) -> Vec<Embed> {
    let mut embeds: Vec<Embed> = post.passages.iter().flat_map(embeds_of_a_passage).collect();

    // Panels go under the last of the bot's own lines, which may be a passage's.
    let has_its_own_text = post.title.is_some() || !post.lines.is_empty();
    let ends_in_the_bots_lines = embeds.last().is_some_and(|last| last.author.is_none());
    if has_its_own_text || !ends_in_the_bots_lines {
        embeds.extend(embeds_of_lines(post.title.clone(), post.avatar.clone(), &post.lines));
    }
    for panel in &post.panels {
        add_panel(&mut embeds, panel);
    }

    if embeds.len() > 1 {
        embeds.pop_if(|last| last.size() == 0);
    }
    embeds
}

/// Adds a panel as fields of the last embed, and of new ones if that fills.
fn add_panel(embeds: &mut Vec<Embed>, Panel { heading, lines, narrow }: &Panel) {
    for (place, value) in chunks_of_lines(lines, LONGEST_FIELD).into_iter().enumerate() {
        let name = match place {
            0 => heading.clone(),
            _ => markdown(PostText::PanelContinued(Markdown(heading.clone()))),
        };
        match embeds.last_mut() {
            Some(last) if last.has_room_for_a_field(&name, &value) => {
                last.fields.push(EmbedField { name, value, is_inline: *narrow });
            }
            _ => embeds.push(Embed {
                fields: vec![EmbedField { name, value, is_inline: *narrow }],
                ..Embed::default()
            }),
        }
    }
}

fn embeds_of_a_passage(Passage { name, picture, prose, lines }: &Passage) -> Vec<Embed> {
    let Some(prose) = prose else {
        let title = name.as_deref().map(|name| Escaped(name).to_string());
        return embeds_of_lines(title, picture.clone(), lines);
    };

    let mut embeds = Vec::new();
    for description in chunks_of_prose(prose, LONGEST_DESCRIPTION) {
        let picture = if embeds.is_empty() { picture.clone() } else { None };
        embeds.push(Embed { author: name.clone(), picture, description, ..Embed::default() });
    }
    for description in chunks_of_lines(lines, LONGEST_DESCRIPTION) {
        embeds.push(Embed { description, ..Embed::default() });
    }
    embeds
}

/// At least one embed. The first has the title and the picture.
fn embeds_of_lines(title: Option<String>, picture: Option<Avatar>, lines: &[String]) -> Vec<Embed> {
    let mut chunks = chunks_of_lines(lines, LONGEST_DESCRIPTION).into_iter();
    let description = chunks.next().unwrap_or_default();
    let mut embeds = vec![Embed { title, picture, description, ..Embed::default() }];
    embeds.extend(chunks.map(|description| Embed { description, ..Embed::default() }));
    embeds
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Long lines of wide characters, escapes, spaces and line breaks.
    fn awkward_lines() -> impl Strategy<Value = Vec<String>> {
        let unit = "(a|é|🎲|\\\\\\*| |\n){1,6}";
        let line = (unit, 1..900usize).prop_map(|(unit, times)| unit.repeat(times));
        vec(line, 0..5)
    }

    fn without_whitespace(text: &str) -> String {
        text.replace([' ', '\n'], "")
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn pages_fit_and_lose_nothing(lines in awkward_lines(), panels in vec(awkward_lines(), 0..8)) {
            let written = lines.concat() + &panels.concat().concat();
            let panels = panels.into_iter().map(|lines| Panel::wide("Team", lines)).collect();
            let pages = pages(&Post { lines, panels, ..Post::default() });
            for page in &pages {
                prop_assert!(size_of_page(page) <= LONGEST_MESSAGE && page.len() <= 10);
            }

            let mut shown = String::new();
            for embed in pages.into_iter().flatten() {
                prop_assert!(size_of_text(&embed.description) <= 4096 && embed.fields.len() <= 25);
                shown += &embed.description;
                for EmbedField { value, .. } in embed.fields {
                    prop_assert!((1..=1024).contains(&size_of_text(value.trim())));
                    prop_assert!(!value.ends_with('\\'));
                    shown += &value;
                }
            }
            prop_assert_eq!(without_whitespace(&shown), without_whitespace(&written));
        }
    }
}
