//! The story as HTML files that need no network and no script.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::logged_post::{LoggedPost, gather};
use super::transcript::{marks, outside_discord};
use crate::report::html::html as from_markdown;
use crate::report::{Medium, Passage};
use crate::store::Logged;
use crate::table::prelude::*;

pub use self::BookDetails as Binding;

/// The rest of what Discord takes is for the contents and the headings.
const MOST_IN_A_FILE: usize = Attachment::MOST_BYTES - 500_000;
/// In Base64, with its rule of style.
const LARGEST_PORTRAIT: usize = 27_000;
/// What a chapter adds to a file, with its line in the contents.
const CHAPTER: usize = 1000;

/// A table, and the scene or conflict that was on there, if any was.
pub type ChapterKey = (ChannelId, Option<Ticket>);

#[derive(Default)]
pub struct Book {
    chapters: Vec<BookChapter>,
    /// Each table's latest.
    open: BTreeMap<ChannelId, usize>,
    /// The posts to which later entries may still belong.
    unset: Vec<LoggedPost>,
    /// Whose reading is wanted of each of their entries, by its place in the log.
    audiences: BTreeMap<LogNumber, Audience>,
    portraits: BTreeSet<PortraitId>,
    /// In bytes, as is `most`.
    size: usize,
    most: usize,
}

struct BookChapter {
    part: ChapterKey,
    began: Timestamp,
    leaves: Vec<HtmlPost>,
    /// Notices alone make no chapter between scenes.
    has_prose: bool,
}

/// One post, set in type.
struct HtmlPost {
    html: Box<str>,
    portraits: Vec<PortraitId>,
}

/// What a book needs besides its posts.
pub struct BookDetails {
    pub title: String,
    /// Whether it has secrets in it.
    pub note: &'static str,
    pub names: BTreeMap<ChapterKey, Typed>,
    pub portraits: BTreeMap<PortraitId, Vec<u8>>,
}

/// One file, while it is being filled.
#[derive(Default)]
struct Volume {
    /// Each one's title, when it began, and its posts.
    chapters: Vec<(String, Timestamp, String)>,
    portraits: BTreeSet<PortraitId>,
    size: usize,
}

impl Book {
    pub const MOST_PORTRAITS_IN_A_FILE: usize = MOST_IN_A_FILE / LARGEST_PORTRAIT;

    pub fn of_up_to(bytes: usize) -> Self {
        Self { most: bytes, ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        self.size + self.portraits.len() * LARGEST_PORTRAIT >= self.most
    }

    /// Takes entries, oldest first, and returns the place of the last that it took.
    pub fn add_while_there_is_room(
        &mut self,
        entries: Vec<(Logged, Audience)>,
    ) -> Option<LogNumber> {
        let mut last_added = None;
        for (logged, audience) in entries {
            if self.is_full() {
                break;
            }
            last_added = Some(logged.place);
            self.audiences.insert(logged.place, audience);
            for post in gather(&mut self.unset, [logged]) {
                self.set(&post);
            }
        }
        last_added
    }

    /// With its last posts set too.
    pub fn finished(mut self) -> Self {
        for post in std::mem::take(&mut self.unset) {
            self.set(&post);
        }
        self
    }

    /// A post is told to one audience, so it is the narrowest that any of its entries has.
    fn take_audience(&mut self, post: &LoggedPost) -> Audience {
        let mut narrowest = Audience::Gm;
        for logged in &post.0 {
            let audience = self.audiences.remove(&logged.place).unwrap_or(Audience::Table);
            if narrowest == Audience::Gm || audience == Audience::Table {
                narrowest = audience;
            }
        }
        narrowest
    }

    fn set(&mut self, post: &LoggedPost) {
        let audience = self.take_audience(post);
        let stamp = post.first().stamp;
        let Some(leaf) = leaf(post, audience) else { return };
        let part = (stamp.channel, stamp.during.map(|it| it.0));
        let open =
            self.open.get(&stamp.channel).copied().filter(|&at| self.chapters[at].part == part);
        let at = open.unwrap_or_else(|| {
            self.size += CHAPTER;
            self.chapters.push(BookChapter {
                part,
                began: stamp.at,
                leaves: Vec::new(),
                has_prose: false,
            });
            self.chapters.len() - 1
        });
        self.open.insert(stamp.channel, at);
        self.size += leaf.html.len();
        self.portraits.extend(&leaf.portraits);
        self.chapters[at].has_prose |= post.0.iter().any(|it| it.entry.speech().is_some());
        self.chapters[at].leaves.push(leaf);
    }

    pub fn channels(&self) -> Vec<ChannelId> {
        self.open.keys().copied().collect()
    }

    pub fn portraits(&self) -> &BTreeSet<PortraitId> {
        &self.portraits
    }

    /// As many files as it takes, each whole in itself.
    pub fn bind(self, binding: &BookDetails) -> Vec<Vec<u8>> {
        let (mut files, mut volume, mut begun) = (Vec::new(), Volume::default(), BTreeSet::new());
        for BookChapter { part, began, leaves, has_prose } in
            self.chapters.into_iter().filter(|it| it.part.1.is_some() || it.has_prose)
        {
            // A scene that goes on after a fight only to end needs no chapter for that.
            if !has_prose && leaves.len() == 1 && begun.contains(&part) {
                continue;
            }
            let mut is_open = false;
            for HtmlPost { html, portraits } in leaves {
                if volume.size + html.len() + volume.portraits.len() * LARGEST_PORTRAIT
                    > MOST_IN_A_FILE
                {
                    files.push(std::mem::take(&mut volume).file(binding, Some(files.len() + 1)));
                    is_open = false;
                }
                if !std::mem::replace(&mut is_open, true) {
                    let name = binding.names.get(&part).map_or("Interlude", Typed::as_str);
                    let again =
                        if begun.insert(part) || part.1.is_none() { "" } else { ", continued" };
                    volume.chapters.push((format!("{name}{again}"), began, String::new()));
                    volume.size += CHAPTER;
                }
                volume.chapters.last_mut().into_iter().for_each(|it| it.2 += &html);
                volume.portraits.extend(portraits);
                volume.size += html.len();
            }
        }
        if volume.size > 0 {
            files.push(volume.file(binding, (!files.is_empty()).then_some(files.len() + 1)));
        }
        files
    }
}

impl Volume {
    fn file(
        self,
        BookDetails { title, note, portraits, .. }: &BookDetails,
        number: Option<usize>,
    ) -> Vec<u8> {
        let day = |at: &Timestamp| at.strftime("%-d %B %Y").to_string();
        let face = |id: &PortraitId| {
            Some(format!(
                ".p{}{{background-image:url(data:image/jpeg;base64,{})}}\n",
                id.0,
                BASE64_STANDARD.encode(portraits.get(id)?)
            ))
        };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                    title { (title) }
                    style { (PreEscaped(include_str!("book.css"))) @for rule in self.portraits.iter().filter_map(face) { (PreEscaped(rule)) } }
                }
                body {
                    header { h1 { (title) } @if let Some(number) = number { p { "Part " (number) } } p { (note) } }
                    @if self.chapters.len() > 1 {
                        nav {
                            h2 { "Contents" }
                            ol { @for (at, (name, began, _)) in self.chapters.iter().enumerate() {
                                li { a href={ "#c" (at) } { (name) } " " time { (day(began)) } }
                            } }
                        }
                    }
                    @for (at, (name, began, posts)) in self.chapters.into_iter().enumerate() {
                        section id={ "c" (at) } { h2 { (name) } p.date { (day(&began)) } (PreEscaped(posts)) }
                    }
                }
            }
        };
        let mut bytes = page.0.into_bytes();
        bytes.shrink_to_fit();
        bytes
    }
}

/// The bot's own Markdown, in which a quotation ends with its line.
fn lines(all: &[String]) -> Markup {
    let text = outside_discord(&all.join("\n"));
    let lines = Vec::from_iter(text.lines());
    let runs = lines.chunk_by(|a, b| a.starts_with('>') == b.starts_with('>'));
    from_markdown(&Vec::from_iter(runs.map(|run| run.join("\n"))).join("\n\n"))
}

/// `None` for a post that has nothing to tell this reader.
fn leaf(post: &LoggedPost, audience: Audience) -> Option<HtmlPost> {
    let is_a_bare_roll =
        |it: &Entry| it.number().is_some() && it.action.is_none() && !it.is_inline();
    let is_told = |it: &Entry| {
        audience.knows_of(it)
            && !is_a_bare_roll(it)
            && it.speech().is_none_or(|it| it.voice != Voice::Unused)
    };
    let passages = post.passages(audience, Medium::Page, is_told);
    let roll = |it| {
        String::from_iter(marks(it, audience).map(|it| format!("({it}) ")))
            + &report::fact(audience.entry(&it.entry), Detail::Full)
    };
    let is_a_known_roll = |entry: &Entry| entry.number().is_some() && audience.knows_of(entry);
    let rolls = Vec::from_iter(post.0.iter().filter(|it| is_a_known_roll(&it.entry)).map(roll));
    let portrait = |it: &Passage| it.picture.as_ref()?.portrait();
    let page = html! {
        @for it in &passages {
            article {
                @if let Some(id) = portrait(it) { div class={ "face p" (id.0) } role="img" aria-label=[&it.name] {} }
                @if let Some(name) = &it.name { h3 { (name) } }
                @if let Some(prose) = &it.prose { (from_markdown(prose)) }
                @if !it.lines.is_empty() { div.lines { (lines(&it.lines)) } }
            }
        }
        @if !rolls.is_empty() {
            details { summary { (crate::text::plural(rolls.len() as u32, "roll")) } (lines(&rolls)) }
        }
    };
    (!page.0.is_empty()).then(|| HtmlPost {
        html: page.0.into(),
        portraits: passages.iter().filter_map(portrait).collect(),
    })
}
