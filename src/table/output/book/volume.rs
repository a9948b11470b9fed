//! One file of a book, with its own contents, style and portraits.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::BookDetails;
use super::html_post::HtmlPost;
use crate::ids::PortraitId;
use crate::report::messages::post::PostText;
use crate::table::Attachment;

/// The rest of what Discord takes is for the page's head, its contents and its headings.
pub const MOST_BYTES_IN_A_VOLUME: usize = Attachment::MOST_BYTES - 500_000;
/// The most that one takes in Base64, with its rule of style.
pub const BYTES_FOR_A_PORTRAIT: usize = 27_000;
/// What its heading adds to a file, with its line in the contents.
pub const BYTES_FOR_A_CHAPTER: usize = 1000;

/// The page can load nothing, and run nothing.
const SECURITY_POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

#[derive(Default)]
pub struct Volume {
    sections: Vec<VolumeSection>,
    portraits: BTreeSet<PortraitId>,
    /// Of the sections, without their portraits.
    bytes: usize,
}

/// As much of a chapter as is in this volume.
struct VolumeSection {
    title: String,
    began: Timestamp,
    html: String,
}

impl Volume {
    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    pub fn has_room_for(&self, post: &HtmlPost) -> bool {
        let bytes_in_portraits = self.portraits.len() * BYTES_FOR_A_PORTRAIT;
        self.bytes + bytes_in_portraits + post.html.len() <= MOST_BYTES_IN_A_VOLUME
    }

    pub fn start_section(&mut self, title: String, began: Timestamp) {
        self.sections.push(VolumeSection { title, began, html: String::new() });
        self.bytes += BYTES_FOR_A_CHAPTER;
    }

    /// Adds a post to the section that was last started.
    pub fn add(&mut self, post: HtmlPost) {
        if let Some(section) = self.sections.last_mut() {
            section.html += &post.html;
        }
        self.portraits.extend(post.portraits);
        self.bytes += post.html.len();
    }

    /// `part` is its number, if the book has several volumes.
    pub fn into_file(self, details: &BookDetails, part: Option<usize>) -> Vec<u8> {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                (self.head(details))
                body {
                    header {
                        h1 { (details.title) }
                        @if let Some(part) = part { p { (PostText::BookPart(part).plain()) } }
                        p { (details.note) }
                    }
                    @if self.sections.len() > 1 { (self.contents()) }
                    @for (place, section) in self.sections.into_iter().enumerate() {
                        section id={ "c" (place) } {
                            h2 { (section.title) }
                            p.date { (date_of(section.began)) }
                            (PreEscaped(section.html))
                        }
                    }
                }
            }
        };
        let mut bytes = page.into_string().into_bytes();
        bytes.shrink_to_fit();
        bytes
    }

    fn head(&self, details: &BookDetails) -> Markup {
        html! {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(SECURITY_POLICY);
                title { (details.title) }
                style {
                    (PreEscaped(include_str!("book.css")))
                    @for &id in &self.portraits {
                        @if let Some(jpeg) = details.portraits.get(&id) {
                            (PreEscaped(style_of_a_portrait(id, jpeg)))
                        }
                    }
                }
            }
        }
    }

    fn contents(&self) -> Markup {
        html! {
            nav {
                h2 { (PostText::BookContents.plain()) }
                ol {
                    @for (place, section) in self.sections.iter().enumerate() {
                        li {
                            a href={ "#c" (place) } { (section.title) }
                            " "
                            time { (date_of(section.began)) }
                        }
                    }
                }
            }
        }
    }
}

/// A portrait is a rule of style, so that it is in the file once however often it is shown.
fn style_of_a_portrait(PortraitId(id): PortraitId, jpeg: &[u8]) -> String {
    let base64 = BASE64_STANDARD.encode(jpeg);
    format!(".p{id}{{background-image:url(data:image/jpeg;base64,{base64})}}\n")
}

fn date_of(time: Timestamp) -> String {
    time.strftime("%-d %B %Y").to_string()
}
