//! Turning the tables' posts into Discord messages.
//!
//! A long post is several messages, each with a footer that names it. The last, which stays in
//! view, has the pings, the file and the buttons.
//!
//! Prose has an embed to itself, so no Markdown in it can reach the bot's lines. A portrait is
//! stored, and uploaded with each message that shows it.

mod controls;
pub mod footer;
mod message;
mod pings;

use std::collections::BTreeMap;

use serenity::all::{CreateAttachment, CreateEmbed, CreateEmbedAuthor};
use tokio::task::spawn_blocking;

use self::controls::button_rows;
pub use self::controls::{NOTE_SEPARATOR, menu, modal, suggestions};
use self::message::OutgoingEmbed;
pub use self::message::OutgoingMessage;
use self::pings::Pings;
use super::{picture, wording};
use crate::ids::{PortraitId, PostNumber};
use crate::rules::model::character::Avatar;
use crate::table::{Attachment, Embed, EmbedField, Post, Tables, Tone, pages};
use crate::text::excerpt;

const MOST_FILES: usize = 10;
/// Of an embed's title, or a field's name.
const LONGEST_HEADING: usize = 256;
const LONGEST_FILE_DESCRIPTION: usize = 1024;
/// Parchment, which none of the bot's own lines has.
const PROSE_COLOUR: u32 = 0xC9_A6_6B;

/// The JPEG of each portrait that a post shows.
type PortraitFiles = BTreeMap<PortraitId, Vec<u8>>;

/// Renders a post with its portraits. Only a public post has a `number`.
pub async fn post(
    post: &Post,
    number: Option<PostNumber>,
    tables: &Tables,
) -> Vec<OutgoingMessage> {
    let portraits = tables.portraits_for(post).await;
    messages(post, number, &portraits).await
}

/// Renders a post that has no number and no portrait.
pub async fn note(post: &Post) -> Vec<OutgoingMessage> {
    messages(post, None, &PortraitFiles::new()).await
}

/// Renders as much of a board as fits in one message.
pub async fn board(board: &Post) -> Option<OutgoingMessage> {
    let messages = note(board).await;
    let footer = footer::of_board(messages.len());
    let first = messages.into_iter().next()?;
    Some(OutgoingMessage { footer: Some(footer), rows: button_rows(&board.buttons), ..first })
}

async fn messages(
    post: &Post,
    number: Option<PostNumber>,
    portraits: &PortraitFiles,
) -> Vec<OutgoingMessage> {
    let pages = pages(post);
    let part_count = pages.len();
    let file = attached_file(post).await;
    let most_portraits = if file.is_some() { MOST_FILES - 1 } else { MOST_FILES };

    let mut messages = Vec::new();
    for (index, mut page) in pages.into_iter().enumerate() {
        let files = attach_portraits(&mut page, portraits, most_portraits);
        let embeds = page.into_iter().map(|embed| render_embed(embed, post.tone)).collect();
        let footer = number.map(|number| footer::of_post(number, index + 1, part_count));
        messages.push(OutgoingMessage { embeds, files, footer, ..OutgoingMessage::default() });
    }

    if let Some(last) = messages.last_mut() {
        if let Some(file) = file {
            if file.filename.ends_with(".png") {
                last.image = Some(file.filename.clone());
            }
            last.files.push(file);
        }
        let pings = Pings::of(post);
        last.pinged = pings.users;
        last.content = pings.lines;
        last.rows = button_rows(&post.buttons);
        last.has_changing_rows = post.has_changing_buttons;
    }
    messages
}

/// Gives the files of the portraits on a page. An embed loses its portrait if that is missing, or
/// if the message has no room for it.
fn attach_portraits(
    page: &mut [Embed],
    portraits: &PortraitFiles,
    most_portraits: usize,
) -> Vec<CreateAttachment> {
    let mut files = BTreeMap::new();
    for embed in page {
        let Some(id) = embed.picture.as_ref().and_then(Avatar::portrait) else { continue };
        let has_room = files.len() < most_portraits || files.contains_key(&id);
        match portraits.get(&id) {
            Some(jpeg) if has_room => {
                let filename = format!("portrait-{}.jpg", id.0);
                files.insert(id, CreateAttachment::bytes(jpeg.clone(), filename));
            }
            _ => embed.picture = None,
        }
    }
    files.into_values().collect()
}

fn render_embed(embed: Embed, tone: Tone) -> OutgoingEmbed {
    // Only prose has an author.
    let mut body = match embed.author {
        Some(author) => {
            CreateEmbed::new().colour(PROSE_COLOUR).author(CreateEmbedAuthor::new(author))
        }
        None => CreateEmbed::new().colour(colour_of(tone)),
    };
    if let Some(title) = embed.title {
        body = body.title(clip(&title, LONGEST_HEADING));
    }
    if !embed.description.is_empty() {
        body = body.description(embed.description);
    }
    for EmbedField { name, value, is_inline } in embed.fields {
        body = body.field(clip(&name, LONGEST_HEADING), value, is_inline);
    }
    OutgoingEmbed { body, thumbnail: embed.picture }
}

/// The post's one file besides portraits: a document, a chart or its map.
async fn attached_file(post: &Post) -> Option<CreateAttachment> {
    match post.attachment.clone() {
        Some(Attachment::File { name, bytes }) => Some(CreateAttachment::bytes(bytes, name)),
        Some(Attachment::Charts(charts)) => {
            let png = draw(move || picture::chart::png(&charts)).await?;
            Some(CreateAttachment::bytes(png, "odds.png").description(wording::CHART_DESCRIPTION))
        }
        None => {
            let map = post.map.clone()?;
            let description = clip(&map.alt, LONGEST_FILE_DESCRIPTION);
            let png = draw(move || picture::map::png(&map)).await?;
            Some(CreateAttachment::bytes(png, "map.png").description(description))
        }
    }
}

/// Drawing takes long enough to stall other channels, so it has a thread of its own.
async fn draw(drawing: impl FnOnce() -> Option<Vec<u8>> + Send + 'static) -> Option<Vec<u8>> {
    spawn_blocking(drawing).await.ok()?
}

/// Shortens a label or a heading, which only points at text that is shown whole elsewhere. Discord
/// measures `longest` in UTF-16, where some characters count twice.
fn clip(text: &str, longest: usize) -> String {
    let counted_twice = text.chars().take(longest).filter(|c| c.len_utf16() == 2).count();
    excerpt(text, longest - counted_twice.min(longest / 2))
}

fn colour_of(tone: Tone) -> u32 {
    match tone {
        Tone::Plain => 0x99_AA_B5,
        Tone::Summary => 0x58_65_F2,
        Tone::Refusal => 0xE6_7E_22,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Passage;

    fn speech_with(portrait: PortraitId) -> Passage {
        Passage {
            name: Some("Elf".to_owned()),
            picture: Avatar::of_portrait(portrait),
            prose: Some("Hello.".to_owned()),
            lines: Vec::new(),
        }
    }

    #[tokio::test]
    async fn the_tenth_portrait_gives_way_to_another_file() {
        let portraits: PortraitFiles = (1..=10).map(|id| (PortraitId(id), vec![0])).collect();
        let post = Post {
            passages: portraits.keys().copied().map(speech_with).collect(),
            attachment: Some(Attachment::File { name: "log.md".to_owned(), bytes: vec![0] }),
            ..Post::default()
        };

        let message = &messages(&post, None, &portraits).await[0];
        let with_portraits = message.embeds.iter().filter(|embed| embed.thumbnail.is_some());
        assert_eq!(with_portraits.count(), 9);
        assert_eq!(message.files.len(), 10);
    }
}
