//! Posts, menus and modals as serenity's builders.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serenity::all::{
    AutocompleteChoice, ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateAttachment,
    CreateButton, CreateEmbed, CreateEmbedAuthor, CreateEmbedFooter, CreateInputText,
    CreateInteractionResponseFollowup, CreateInteractionResponseMessage, CreateMessage,
    CreateModal, CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption,
    EditInteractionResponse, EditMessage, InputTextStyle, Nonce,
};
use tokio::task::spawn_blocking;

use super::payload::Payload;
use super::pings::Pings;
use super::rest::{INVALID_BODY, RestError};
use super::{custom_id, picture};
use crate::ids::{PortraitId, PostNumber, UserId};
use crate::report;
use crate::rules::model::{Avatar, Choice};
use crate::table::{
    Attachment, Button, DraftStep, Embed, Menu, Modal, Post, Press, Style, Tables, Tone, pages,
};
use crate::text::{Authored, Typed, excerpt};

/// Parts a suggestion's name from its note. No name can hold an em space.
pub const NOTE_MARK: &str = "\u{2003}· ";

const MOST_FILES: usize = 10;
const MOST_ROWS: usize = 5;
const BUTTONS_IN_A_ROW: usize = 5;
const POST: &str = "Post ";
/// Parchment, which none of the bot's own lines has.
const PROSE: u32 = 0xC9_A6_6B;
pub const BOARD: &str = "The board";
pub const PERHAPS_REPEATED: &str = " · may be a repeat";
const PICTURE_REFUSED: &str = "-# Discord refused this character's picture. Their owner can give another with `/character edit`.";
const EXTRAS_REFUSED: &str = "-# Discord refused this message, so here it is without its files, pings and buttons. `/todo` shows what you owe.";

/// One Discord message.
#[derive(Clone, Default)]
pub struct Message {
    /// Who is notified, and the words that do it.
    pings: BTreeSet<UserId>,
    content: Vec<String>,
    /// Each with its picture, which Discord may refuse.
    embeds: Vec<(CreateEmbed, Option<Avatar>)>,
    /// The name of the file that the last embed shows.
    image: Option<String>,
    rows: Vec<CreateActionRow>,
    /// Names a public message, so that a channel's history can show whether it was posted.
    pub footer: Option<String>,
    files: Vec<CreateAttachment>,
}

/// The builders take the same parts, and have no trait in common.
macro_rules! build {
    ($message:ident, $builder:ty, $attach:ident) => {{
        let users = $message.pings.iter().filter(|user| user.0 != 0).map(|user| user.0);
        let builder = <$builder>::new().allowed_mentions(CreateAllowedMentions::new().users(users));
        let builder = builder.embeds(embeds($message.embeds, $message.image, $message.footer));
        let builder = $message.files.into_iter().fold(builder, <$builder>::$attach);
        let content = $message.content.into_iter().reduce(|a, b| a + "\n" + &b);
        content.into_iter().fold(builder, <$builder>::content)
    }};
}

/// The image and the footer go on the last.
fn embeds(
    all: Vec<(CreateEmbed, Option<Avatar>)>,
    image: Option<String>,
    footer: Option<String>,
) -> Vec<CreateEmbed> {
    let mut embeds = Vec::new();
    for (mut embed, picture) in all {
        if let Some(picture) = picture {
            embed = embed.thumbnail(picture.as_str());
        }
        embeds.push(embed);
    }
    if let Some(mut last) = embeds.pop() {
        if let Some(filename) = image {
            last = last.attachment(filename);
        }
        if let Some(footer) = footer {
            last = last.footer(CreateEmbedFooter::new(footer));
        }
        embeds.push(last);
    }
    embeds
}

impl Message {
    /// Discord refuses a whole message over any one part, so while it calls this one invalid, a
    /// plainer one is sent.
    pub async fn send_by<T, F>(mut self, send: impl Fn(Self) -> F) -> Result<T, RestError>
    where
        F: Future<Output = Result<T, RestError>>,
    {
        loop {
            let plainer = self.without_links().or_else(|| self.words_alone());
            match (send(self).await, plainer) {
                (Err(RestError::Rejected(INVALID_BODY)), Some(plainer)) => self = plainer,
                (sent, _) => return sent,
            }
        }
    }

    /// `None` if it has no picture from an address, which is the likeliest part to be refused.
    fn without_links(&self) -> Option<Self> {
        let is_a_link = |picture: &Avatar| picture.link().is_some();
        if !self.embeds.iter().any(|(_, picture)| picture.as_ref().is_some_and(is_a_link)) {
            return None;
        }
        let mut plainer = self.clone();
        for (_, picture) in &mut plainer.embeds {
            picture.take_if(|picture| is_a_link(picture));
        }
        plainer.content.push(PICTURE_REFUSED.to_owned());
        Some(plainer)
    }

    /// `None` if it is only words already.
    fn words_alone(&self) -> Option<Self> {
        if self.files.is_empty() && self.pings.is_empty() && self.rows.is_empty() {
            return None;
        }
        let mut content = self.content.clone();
        content.retain(|line| line != PICTURE_REFUSED);
        content.push(EXTRAS_REFUSED.to_owned());
        Some(Self {
            content,
            embeds: self.embeds.iter().map(|(embed, _)| (embed.clone(), None)).collect(),
            footer: self.footer.clone(),
            ..Self::default()
        })
    }

    /// For a message that may be in the channel already, where there is no way to tell.
    pub fn perhaps_repeated(self) -> Self {
        Self { footer: Some(self.footer.unwrap_or_default() + PERHAPS_REPEATED), ..self }
    }

    pub fn response(self) -> CreateInteractionResponseMessage {
        build!(self, CreateInteractionResponseMessage, add_file).components(self.rows)
    }

    pub fn follow_up(self) -> CreateInteractionResponseFollowup {
        build!(self, CreateInteractionResponseFollowup, add_file).components(self.rows)
    }

    pub fn edit(self) -> EditInteractionResponse {
        build!(self, EditInteractionResponse, new_attachment).components(self.rows)
    }

    pub fn reply(mut self) -> Payload {
        let files = std::mem::take(&mut self.files);
        Payload::new(self.response(), files).into_reply()
    }

    /// An edit of the whole message.
    pub fn rewrite(mut self) -> Payload {
        let files = std::mem::take(&mut self.files);
        let content = self.content.join("\n");
        let edit = build!(self, EditMessage, new_attachment).content(content).components(self.rows);
        Payload::new(edit, files)
    }

    /// An edit that leaves the pings and buttons as they were posted.
    pub fn retell(mut self) -> Payload {
        let files = std::mem::take(&mut self.files);
        Payload::new(build!(self, EditMessage, new_attachment), files)
    }

    pub fn create(mut self, nonce: &str) -> Payload {
        let files = std::mem::take(&mut self.files);
        let message = build!(self, CreateMessage, add_file).components(self.rows);
        Payload::new(message.nonce(Nonce::String(nonce.to_owned())).enforce_nonce(true), files)
    }
}

/// A long post is several messages. The last one, which stays in view, has the pings, the map
/// and the buttons.
pub async fn post(post: &Post, number: Option<PostNumber>, tables: &Tables) -> Vec<Message> {
    messages(post, number, &tables.portraits_for(post).await).await
}

/// For a post that has no number and no portrait.
pub async fn note(post: &Post) -> Vec<Message> {
    messages(post, None, &BTreeMap::new()).await
}

async fn messages(
    post: &Post,
    number: Option<PostNumber>,
    portraits: &BTreeMap<PortraitId, Vec<u8>>,
) -> Vec<Message> {
    let pages = pages(post);
    let count = pages.len();
    let file = file(post).await;
    let most_portraits = MOST_FILES - usize::from(file.is_some());
    let message = |(mut page, part): (Vec<Embed>, usize)| {
        let mut files = BTreeMap::new();
        for picture in page.iter_mut().map(|it| &mut it.picture) {
            let Some(id) = picture.as_ref().and_then(Avatar::portrait) else { continue };
            let has_room = files.len() < most_portraits || files.contains_key(&id);
            match portraits.get(&id) {
                Some(jpeg) if has_room => {
                    let name = format!("portrait-{}.jpg", id.0);
                    files.insert(id, CreateAttachment::bytes(jpeg.clone(), name));
                }
                _ => *picture = None,
            }
        }
        let files = files.into_values().collect();
        let of = if count > 1 { format!(", part {part} of {count}") } else { String::new() };
        let embeds = page.into_iter().map(|it| embed(it, post.tone)).collect();
        Message {
            embeds,
            files,
            footer: number.map(|it| format!("{POST}{}{of}", it.0)),
            ..Message::default()
        }
    };
    let mut messages = Vec::from_iter(pages.into_iter().zip(1..).map(message));
    if let Some(last) = messages.last_mut() {
        if let Some(picture) = file.as_ref().filter(|file| file.filename.ends_with(".png")) {
            last.image = Some(picture.filename.clone());
        }
        last.files.extend(file);
        let Pings { users, lines } = Pings::of(post);
        last.pings = users;
        last.content = lines;
        last.rows = rows(&post.buttons);
    }
    messages
}

/// The number of the post that a message with this footer is.
pub fn number_in(footer: &str) -> Option<PostNumber> {
    footer.strip_prefix(POST)?.split([' ', ',']).next()?.parse().ok().map(PostNumber)
}

fn embed(
    Embed { author, title, picture, description, fields }: Embed,
    tone: Tone,
) -> (CreateEmbed, Option<Avatar>) {
    let mut embed = CreateEmbed::new().colour(if author.is_some() { PROSE } else { colour(tone) });
    embed = author.into_iter().map(CreateEmbedAuthor::new).fold(embed, CreateEmbed::author);
    embed = title.iter().map(|it| clip(it, 256)).fold(embed, CreateEmbed::title);
    if !description.is_empty() {
        embed = embed.description(description);
    }
    (
        embed.fields(
            fields.into_iter().map(|(name, value, narrow)| (clip(&name, 256), value, narrow)),
        ),
        picture,
    )
}

/// A board is one message, so it says when it has had to leave something out.
pub async fn board(board: &Post) -> Option<Message> {
    let messages = note(board).await;
    let footer = if messages.len() > 1 {
        format!("{BOARD}. There is more under Status.")
    } else {
        BOARD.to_owned()
    };
    Some(Message {
        footer: Some(footer),
        rows: rows(&board.buttons),
        ..messages.into_iter().next()?
    })
}

/// Drawing takes long enough to stall other channels, so it has a thread of its own.
async fn file(post: &Post) -> Option<CreateAttachment> {
    let (name, alt, png) = match (post.attachment.clone(), post.map.clone()) {
        (Some(Attachment::File { name, bytes }), _) => {
            return Some(CreateAttachment::bytes(bytes, name));
        }
        (Some(Attachment::Charts(charts)), _) => (
            "odds.png",
            "A bar chart of the chances above.".to_owned(),
            spawn_blocking(move || picture::chart::png(&charts)),
        ),
        (None, Some(map)) => {
            ("map.png", clip(&map.alt, 1024), spawn_blocking(move || picture::map::png(&map)))
        }
        (None, None) => return None,
    };
    Some(CreateAttachment::bytes(png.await.ok()??, name).description(alt))
}

pub fn menu(menu: &Menu) -> Message {
    let options = menu.choices.iter().map(|(place, Choice { name, note, .. })| {
        let note = &report::plain(note);
        let option = CreateSelectMenuOption::new(clip(name.as_str(), 100), place.to_string());
        if note.is_empty() { option } else { option.description(clip(note, 100)) }
    });
    let id = custom_id::encode(&Press::Draft(menu.draft, DraftStep::Pick(Vec::new())));
    let most = u8::try_from(menu.choices.len()).ok().filter(|_| menu.many).unwrap_or(1);
    let select =
        CreateSelectMenu::new(id, CreateSelectMenuKind::String { options: options.collect() });
    let mut rows = rows(&menu.buttons);
    rows.insert(0, CreateActionRow::SelectMenu(select.max_values(most)));
    rows.truncate(MOST_ROWS);
    let embed =
        CreateEmbed::new().colour(colour(Tone::Plain)).description(clip(&menu.prompt, 4096));
    Message { embeds: vec![(embed, None)], rows, ..Message::default() }
}

pub fn modal(modal: &Modal) -> CreateModal {
    let input = CreateInputText::new(InputTextStyle::Paragraph, modal.label, "description");
    let input = input.max_length(u16::try_from(Authored::MOST_PROSE).unwrap_or(u16::MAX));
    let input = modal.value.iter().map(Typed::as_str).fold(input, CreateInputText::value);
    let name = modal
        .asks_for_a_name()
        .then(|| CreateInputText::new(InputTextStyle::Short, "Name", "name"));
    let inputs = [name.clone(), Some(input.required(name.is_none()))].into_iter().flatten();
    CreateModal::new(custom_id::encode(&modal.press), clip(&modal.title, 45))
        .components(inputs.map(CreateActionRow::InputText).collect())
}

pub fn suggestions(choices: Vec<Choice>) -> Vec<AutocompleteChoice> {
    let suggestion = |Choice { name, note, .. }| {
        let note = report::plain(&note);
        let mark = if note.is_empty() { "" } else { NOTE_MARK };
        let label = clip(&format!("{}{mark}{note}", name.as_str()), 100);
        AutocompleteChoice::new(label, clip(name.as_str(), 100))
    };
    choices.into_iter().take(25).map(suggestion).collect()
}

fn rows(buttons: &[Button]) -> Vec<CreateActionRow> {
    let mut ids = HashSet::new();
    let mut distinct = Vec::new();
    for Button { label, style, press } in buttons {
        let id = custom_id::encode(press);
        let style = match style {
            Style::Main => ButtonStyle::Primary,
            Style::Other => ButtonStyle::Secondary,
        };
        // Discord refuses an id that comes twice, as one may where two posts are joined.
        if ids.insert(id.clone()) {
            distinct.push(CreateButton::new(id).label(clip(label, 80)).style(style));
        }
    }
    let rows = distinct.chunks(BUTTONS_IN_A_ROW).take(MOST_ROWS);
    rows.map(|row| CreateActionRow::Buttons(row.to_vec())).collect()
}

/// Labels and headings only point at text that is shown whole elsewhere.
fn clip(text: &str, most: usize) -> String {
    let wide = text.chars().take(most).filter(|c| c.len_utf16() == 2).count();
    excerpt(text, most - wide.min(most / 2))
}

fn colour(tone: Tone) -> u32 {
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

    #[test]
    fn a_button_that_comes_twice_is_shown_once() {
        let status = Button::other("Status", Press::Status);
        let rows = serde_json::to_value(rows(&[status.clone(), status])).unwrap();
        assert_eq!(rows[0]["components"].as_array().unwrap().len(), 1);
    }

    #[tokio::test]
    async fn the_tenth_portrait_gives_way_to_another_file() {
        let portraits = BTreeMap::from_iter((1..=10).map(|id| (PortraitId(id), vec![0])));
        let speech = |id: &PortraitId| Passage {
            name: Some("Elf".to_owned()),
            picture: Avatar::of_portrait(*id),
            prose: Some("Hello.".to_owned()),
            lines: Vec::new(),
        };
        let post = Post {
            passages: portraits.keys().map(speech).collect(),
            attachment: Some(Attachment::File { name: "log.md".to_owned(), bytes: vec![0] }),
            ..Post::default()
        };
        let messages = messages(&post, None, &portraits).await;
        let pictured = messages[0].embeds.iter().filter(|(_, picture)| picture.is_some());
        assert_eq!((messages[0].files.len(), pictured.count()), (10, 9));
    }
}
