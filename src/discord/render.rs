//! Posts, menus and modals as serenity's builders.

use serenity::all::{
    AutocompleteChoice, ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateAttachment,
    CreateButton, CreateEmbed, CreateEmbedFooter, CreateInputText,
    CreateInteractionResponseFollowup, CreateInteractionResponseMessage, CreateMessage,
    CreateModal, CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption,
    EditInteractionResponse, InputTextStyle,
};
use tokio::task::spawn_blocking;

use super::pages::pages;
use super::{custom_id, picture};
use crate::ids::{PostNumber, UserId};
use crate::report;
use crate::rules::model::{Avatar, Choice};
use crate::table::{Attachment, Button, DraftStep, Menu, Modal, Post, Press, Style, Tone};
use crate::text::{Prose, Typed, excerpt};

/// Parts a suggestion's name from its note. No name can hold an em space.
pub const NOTE_MARK: &str = "\u{2003}· ";

pub const BOARD: &str = "The board";
pub const PERHAPS_REPEATED: &str = " · may be a repeat";
const PICTURE_REFUSED: &str = "-# Discord refused this character's picture. Their owner can give another with `/character edit`.";

/// One Discord message.
#[derive(Clone)]
pub struct Message {
    picture: Option<Avatar>,
    has_lost_its_picture: bool,
    pings: Vec<UserId>,
    embed: CreateEmbed,
    rows: Vec<CreateActionRow>,
    /// Names a public message, so that a channel's history can show whether it was posted.
    pub footer: Option<String>,
    pub file: Option<CreateAttachment>,
}

/// The four builders take the same parts, and have no trait in common.
macro_rules! build {
    ($message:ident, $builder:ty, $attach:ident) => {{
        let users = $message.pings.iter().filter(|user| user.0 != 0).map(|user| user.0);
        let mentions: Vec<String> = $message.pings.iter().map(UserId::to_string).collect();
        let builder = <$builder>::new().allowed_mentions(CreateAllowedMentions::new().users(users));
        let embed = $message
            .picture
            .iter()
            .fold($message.embed, |it, picture| it.thumbnail(picture.as_str()));
        let builder = builder.embed(embed).components($message.rows);
        let builder = $message.file.into_iter().fold(builder, <$builder>::$attach);
        let ping = (!mentions.is_empty()).then(|| format!("{}, your turn.", mentions.join(" ")));
        let notice = $message.has_lost_its_picture.then(|| PICTURE_REFUSED.to_owned());
        let content = ping.into_iter().chain(notice).reduce(|a, b| format!("{a}\n{b}"));
        content.into_iter().fold(builder, <$builder>::content)
    }};
}

impl Message {
    fn new(embed: CreateEmbed, rows: Vec<CreateActionRow>) -> Self {
        let (picture, has_lost_its_picture, pings, footer, file) = Default::default();
        Self { picture, has_lost_its_picture, pings, embed, rows, footer, file }
    }

    /// What to send if Discord refuses it, as it does a whole message over one address.
    pub fn without_its_picture(&self) -> Option<Self> {
        self.picture.as_ref().map(|_| Self {
            picture: None,
            has_lost_its_picture: true,
            ..self.clone()
        })
    }

    /// For a message that may be in the channel already, where there is no way to tell.
    pub fn perhaps_repeated(self) -> Self {
        let footer = format!("{}{PERHAPS_REPEATED}", self.footer.as_deref().unwrap_or_default());
        Self { embed: self.embed.footer(CreateEmbedFooter::new(footer)), ..self }
    }

    pub fn response(self) -> CreateInteractionResponseMessage {
        build!(self, CreateInteractionResponseMessage, add_file)
    }

    pub fn follow_up(self) -> CreateInteractionResponseFollowup {
        build!(self, CreateInteractionResponseFollowup, add_file)
    }

    pub fn edit(self) -> EditInteractionResponse {
        build!(self, EditInteractionResponse, new_attachment)
    }

    pub fn rewrite(self) -> serenity::all::EditMessage {
        build!(self, serenity::all::EditMessage, new_attachment)
    }

    pub fn create(self) -> CreateMessage {
        build!(self, CreateMessage, add_file)
    }
}

/// A long post is several messages. The last one, which stays in view, has the pings, the map
/// and the buttons.
pub async fn post(post: &Post, number: Option<PostNumber>) -> Vec<Message> {
    let mut file = file(post).await;
    let pages = pages(post);
    let count = pages.len();
    let messages = pages.into_iter().zip(1..).map(|(page, part)| {
        let mut embed = CreateEmbed::new().colour(colour(post.tone));
        if !page.description.is_empty() {
            embed = embed.description(page.description);
        }
        embed = embed.fields(
            page.fields.into_iter().map(|(name, value, narrow)| (clip(&name, 256), value, narrow)),
        );
        if let Some(title) = &post.title {
            embed = embed.title(clip(title, 256));
        }
        let of = if count > 1 { format!(", part {part} of {count}") } else { String::new() };
        let footer = number.map(|number| format!("Post {}{of}", number.0));
        if let Some(footer) = &footer {
            embed = embed.footer(CreateEmbedFooter::new(footer));
        }
        let (pings, rows) = if part == count {
            (post.pings.clone(), rows(&post.buttons))
        } else {
            Default::default()
        };
        let file = file.take_if(|_| part == count);
        if let Some(picture) = file.as_ref().filter(|file| file.filename.ends_with(".png")) {
            embed = embed.attachment(&picture.filename);
        }
        let picture = post.avatar.clone().filter(|_| part == 1);
        Message { pings, picture, footer, file, ..Message::new(embed, rows) }
    });
    messages.collect()
}

/// A board is one message, so it says when it has had to leave something out.
pub async fn board(board: &Post) -> Option<Message> {
    let messages = post(board, None).await;
    let footer = if messages.len() > 1 {
        format!("{BOARD}. There is more under Status.")
    } else {
        BOARD.to_owned()
    };
    let first = messages.into_iter().next()?;
    Some(Message {
        embed: first.embed.footer(CreateEmbedFooter::new(&footer)),
        footer: Some(footer),
        rows: rows(&board.buttons),
        ..first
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
    let embed =
        CreateEmbed::new().colour(colour(Tone::Plain)).description(clip(&menu.prompt, 4096));
    Message::new(embed, rows)
}

pub fn modal(modal: &Modal) -> CreateModal {
    let id = custom_id::encode(&Press::Draft(modal.draft, DraftStep::Describe(Typed::default())));
    let input = CreateInputText::new(InputTextStyle::Paragraph, modal.label, "description");
    let input = input.max_length(u16::try_from(Prose::MOST).unwrap_or(u16::MAX));
    CreateModal::new(id, clip(&modal.title, 45)).components(vec![CreateActionRow::InputText(input)])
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
    let button = |Button { label, style, press }: &Button| {
        let style =
            if *style == Style::Main { ButtonStyle::Primary } else { ButtonStyle::Secondary };
        CreateButton::new(custom_id::encode(press)).label(clip(label, 80)).style(style)
    };
    buttons
        .chunks(5)
        .take(5)
        .map(|row| CreateActionRow::Buttons(row.iter().map(button).collect()))
        .collect()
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
