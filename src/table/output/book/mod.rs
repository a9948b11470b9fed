//! The story as a book: HTML files that need no network and no script.
//!
//! A [`Book`] takes log entries a few at a time, turns each post into HTML, and sorts the posts
//! into a chapter for each scene or conflict. It is then bound into as many volumes as Discord's
//! limit on a file needs. `maud` escapes the page, and `report::html` lets none of a user's markup,
//! links or images through.

mod html_post;
mod volume;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use self::html_post::HtmlPost;
use self::volume::{BYTES_FOR_A_CHAPTER, BYTES_FOR_A_PORTRAIT, MOST_BYTES_IN_A_VOLUME, Volume};
use super::logged_post::{LoggedPost, OpenPosts};
use crate::ids::{ChannelId, LogNumber, PortraitId, Ticket};
use crate::report::messages::post::PostText;
use crate::rules::model::fact::Audience;
use crate::store::LoggedEntry;
use crate::text::Typed;

/// A table, and the scene or conflict that was on there, if any was.
pub type ChapterKey = (ChannelId, Option<Ticket>);

#[derive(Default)]
pub struct Book {
    chapters: Vec<BookChapter>,
    /// The place in `chapters` of each table's latest.
    latest_chapters: BTreeMap<ChannelId, usize>,
    /// The posts that are in no chapter yet.
    open_posts: OpenPosts,
    /// The audience of each entry of `open_posts`, by its place in the log.
    audiences: BTreeMap<LogNumber, Audience>,
    portraits: BTreeSet<PortraitId>,
    /// Of the chapters, without their portraits.
    bytes: usize,
    most_bytes: usize,
}

struct BookChapter {
    channel: ChannelId,
    /// Its scene's or conflict's. An interlude between those has none.
    ticket: Option<Ticket>,
    began: Timestamp,
    posts: Vec<HtmlPost>,
    has_prose: bool,
}

/// What a book needs besides its posts.
pub struct BookDetails {
    pub title: String,
    /// A sentence that says whether the book has secrets in it.
    pub note: &'static str,
    /// Of the scenes and conflicts.
    pub names: BTreeMap<ChapterKey, Typed>,
    /// As JPEGs.
    pub portraits: BTreeMap<PortraitId, Vec<u8>>,
}

impl Book {
    pub const MOST_PORTRAITS_IN_A_FILE: usize = MOST_BYTES_IN_A_VOLUME / BYTES_FOR_A_PORTRAIT;

    pub fn of_up_to(most_bytes: usize) -> Self {
        Self { most_bytes, ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        self.bytes + self.portraits.len() * BYTES_FOR_A_PORTRAIT >= self.most_bytes
    }

    /// The tables whose posts it has.
    pub fn channels(&self) -> Vec<ChannelId> {
        self.latest_chapters.keys().copied().collect()
    }

    pub fn portraits(&self) -> &BTreeSet<PortraitId> {
        &self.portraits
    }

    /// Takes entries, oldest first, and returns the place in the log of the last that it took.
    pub fn add_while_there_is_room(
        &mut self,
        entries: Vec<(LoggedEntry, Audience)>,
    ) -> Option<LogNumber> {
        let mut last_added = None;
        for (logged, audience) in entries {
            if self.is_full() {
                break;
            }
            last_added = Some(logged.place);
            self.audiences.insert(logged.place, audience);
            if let Some(closed) = self.open_posts.add(logged) {
                self.add_post(&closed);
            }
        }
        last_added
    }

    /// The book with its last posts in their chapters, once there are no more entries.
    pub fn finished(mut self) -> Self {
        for post in self.open_posts.close() {
            self.add_post(&post);
        }
        self
    }

    fn add_post(&mut self, post: &LoggedPost) {
        let audience = self.take_audience(post);
        let Some(html_post) = HtmlPost::of(post, audience) else { return };
        self.bytes += html_post.html.len();
        self.portraits.extend(&html_post.portraits);

        let chapter = self.chapter_for(post.first());
        chapter.has_prose |= post.entries().iter().any(|logged| logged.entry.speech().is_some());
        chapter.posts.push(html_post);
    }

    /// A post is told to one audience, so that is the narrowest that any of its entries has.
    fn take_audience(&mut self, post: &LoggedPost) -> Audience {
        let mut narrowest = Audience::Gm;
        for logged in post.entries() {
            let audience = self.audiences.remove(&logged.place).unwrap_or(Audience::Table);
            if narrowest == Audience::Gm || audience == Audience::Table {
                narrowest = audience;
            }
        }
        narrowest
    }

    /// The latest chapter of an entry's table, or a new one if that is of another scene or
    /// conflict.
    fn chapter_for(&mut self, logged: &LoggedEntry) -> &mut BookChapter {
        let channel = logged.stamp.channel;
        let ticket = logged.stamp.during.map(|(ticket, _round)| ticket);
        if let Some(&latest) = self.latest_chapters.get(&channel)
            && self.chapters[latest].ticket == ticket
        {
            return &mut self.chapters[latest];
        }

        let place = self.chapters.len();
        let began = logged.stamp.at;
        self.chapters.push(BookChapter {
            channel,
            ticket,
            began,
            posts: Vec::new(),
            has_prose: false,
        });
        self.latest_chapters.insert(channel, place);
        self.bytes += BYTES_FOR_A_CHAPTER;
        &mut self.chapters[place]
    }

    /// Makes as many files as it takes, each whole in itself.
    pub fn bind(self, details: &BookDetails) -> Vec<Vec<u8>> {
        let mut files = Vec::new();
        let mut volume = Volume::default();
        let mut begun = BTreeSet::new();
        for mut chapter in self.chapters {
            if !chapter.is_worth_telling(&begun) {
                continue;
            }
            let mut needs_a_heading = true;
            // Each post is freed as it is copied, so that the book is never in memory twice.
            for post in std::mem::take(&mut chapter.posts) {
                if !volume.has_room_for(&post) {
                    files.push(volume.into_file(details, Some(files.len() + 1)));
                    volume = Volume::default();
                    needs_a_heading = true;
                }
                if needs_a_heading {
                    volume.start_section(chapter.title(details, &begun), chapter.began);
                    begun.insert(chapter.key());
                    needs_a_heading = false;
                }
                volume.add(post);
            }
        }

        if !volume.is_empty() {
            let part = if files.is_empty() { None } else { Some(files.len() + 1) };
            files.push(volume.into_file(details, part));
        }
        files
    }
}

impl BookChapter {
    fn key(&self) -> ChapterKey {
        (self.channel, self.ticket)
    }

    /// Notices alone make no interlude. Nor does a scene need a second chapter if it goes on after
    /// a fight only to end.
    fn is_worth_telling(&self, begun: &BTreeSet<ChapterKey>) -> bool {
        let only_ends = self.posts.len() == 1 && begun.contains(&self.key());
        self.has_prose || (self.ticket.is_some() && !only_ends)
    }

    fn title(&self, details: &BookDetails, begun: &BTreeSet<ChapterKey>) -> String {
        let name = details.names.get(&self.key()).cloned();
        let is_continued = self.ticket.is_some() && begun.contains(&self.key());
        PostText::ChapterTitle { name, is_continued }.plain()
    }
}
