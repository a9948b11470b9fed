//! One post of a book, as HTML: its passages, and its rolls folded away below them.

use maud::{Markup, html};

use crate::ids::PortraitId;
use crate::report::html::html as markdown_to_html;
use crate::report::messages::post::PostText;
use crate::report::{Medium, Passage};
use crate::rules::model::fact::{Audience, Entry, Voice};
use crate::table::output::discord_markup::{paragraphs, without_discord_tags};
use crate::table::output::logged_post::LoggedPost;
use crate::table::output::transcript::marked_text;

pub struct HtmlPost {
    pub html: Box<str>,
    pub portraits: Vec<PortraitId>,
}

impl HtmlPost {
    /// `None` for a post that has nothing to tell this audience.
    pub fn of(post: &LoggedPost, audience: Audience) -> Option<Self> {
        let is_told = |entry: &Entry| audience.knows_of(entry) && is_part_of_the_story(entry);
        let passages = post.passages(audience, Medium::Page, is_told);
        let rolls = rolls_in(post, audience);

        let markup = html! {
            @for passage in &passages { (passage_html(passage)) }
            @if !rolls.is_empty() {
                details {
                    summary { (PostText::CountOfRolls(rolls.len()).plain()) }
                    (lines_html(&rolls))
                }
            }
        };
        let html = markup.into_string();
        if html.is_empty() {
            return None;
        }
        Some(Self {
            html: html.into(),
            portraits: passages.iter().filter_map(portrait_of).collect(),
        })
    }
}

fn is_part_of_the_story(entry: &Entry) -> bool {
    let is_a_bare_roll =
        entry.roll_number().is_some() && entry.action.is_none() && !entry.is_inline();
    let is_unused_prose = entry.speech().is_some_and(|speech| speech.voice == Voice::Unused);
    !is_a_bare_roll && !is_unused_prose
}

/// Each roll of which the audience knows, in full.
fn rolls_in(post: &LoggedPost, audience: Audience) -> Vec<String> {
    let mut rolls = Vec::new();
    for logged in post.entries() {
        if logged.entry.roll_number().is_some() && audience.knows_of(&logged.entry) {
            rolls.push(marked_text(logged, audience));
        }
    }
    rolls
}

fn passage_html(passage: &Passage) -> Markup {
    html! {
        article {
            @if let Some(portrait) = portrait_of(passage) {
                div class={ "face p" (portrait.0) } role="img" aria-label=[&passage.name] {}
            }
            @if let Some(name) = &passage.name { h3 { (name) } }
            @if let Some(prose) = &passage.prose { (markdown_to_html(prose)) }
            @if !passage.lines.is_empty() { div.lines { (lines_html(&passage.lines)) } }
        }
    }
}

/// For lines of the bot's own Markdown.
fn lines_html(lines: &[String]) -> Markup {
    let text = without_discord_tags(&lines.join("\n"));
    markdown_to_html(&paragraphs(&text, "\n").join("\n\n"))
}

fn portrait_of(passage: &Passage) -> Option<PortraitId> {
    passage.picture.as_ref()?.portrait()
}
