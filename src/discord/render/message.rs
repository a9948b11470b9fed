//! One message on its way to Discord, and the forms in which it can be sent.

use std::collections::BTreeSet;

use serenity::all::{
    CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateEmbed, CreateEmbedFooter,
    CreateInteractionResponseFollowup, CreateInteractionResponseMessage, CreateMessage,
    EditInteractionResponse, EditMessage, Nonce,
};

use super::footer;
use crate::discord::rest::{Payload, RestError, code};
use crate::discord::wording;
use crate::ids::UserId;
use crate::rules::model::character::Avatar;

#[derive(Clone, Default)]
pub struct OutgoingMessage {
    /// The only users whom the message may notify.
    pub(super) pinged: BTreeSet<UserId>,
    /// The lines of plain text above the embeds.
    pub(super) content: Vec<String>,
    pub(super) embeds: Vec<OutgoingEmbed>,
    /// The name of the file that the last embed shows.
    pub(super) image: Option<String>,
    /// Names a public message, so that a channel's history can show whether it was posted.
    pub footer: Option<String>,
    pub(super) rows: Vec<CreateActionRow>,
    /// Even a partial edit sends the rows.
    pub(super) has_changing_rows: bool,
    pub(super) files: Vec<CreateAttachment>,
}

/// An embed whose thumbnail is kept apart, so that it can be left out if Discord refuses it.
#[derive(Clone)]
pub(super) struct OutgoingEmbed {
    pub body: CreateEmbed,
    pub thumbnail: Option<Avatar>,
}

impl OutgoingEmbed {
    fn has_a_linked_thumbnail(&self) -> bool {
        self.thumbnail.as_ref().is_some_and(|thumbnail| thumbnail.link().is_some())
    }
}

/// Starts one of serenity's builders with all of a message but its rows. `$attach` is the builder's
/// method for adding a file. It is a macro because the builders have no trait in common.
macro_rules! builder_without_rows {
    ($message:ident, $builder:ty, $attach:ident) => {{
        let mut builder = <$builder>::new()
            .allowed_mentions(allowed_mentions(&$message.pinged))
            .embeds(finish_embeds($message.embeds, $message.image, $message.footer));
        for file in $message.files {
            builder = builder.$attach(file);
        }
        if !$message.content.is_empty() {
            builder = builder.content($message.content.join("\n"));
        }
        builder
    }};
}

impl OutgoingMessage {
    /// Discord refuses a whole message over any one part. So for as long as it calls this message
    /// invalid, a plainer one is sent: first without linked pictures, and then as its words alone.
    pub async fn send_with_fallbacks<T, F>(self, send: impl Fn(Self) -> F) -> Result<T, RestError>
    where
        F: Future<Output = Result<T, RestError>>,
    {
        let mut message = self;
        loop {
            let plainer = message.without_linked_thumbnails().or_else(|| message.words_alone());
            let sent = send(message).await;
            let is_invalid = matches!(sent, Err(RestError::Rejected(code::INVALID_BODY)));
            match plainer {
                Some(plainer) if is_invalid => message = plainer,
                _ => return sent,
            }
        }
    }

    /// A picture from an address is the likeliest part to be refused. `None` if there is none.
    fn without_linked_thumbnails(&self) -> Option<Self> {
        if !self.embeds.iter().any(OutgoingEmbed::has_a_linked_thumbnail) {
            return None;
        }
        let mut plainer = self.clone();
        for embed in &mut plainer.embeds {
            if embed.has_a_linked_thumbnail() {
                embed.thumbnail = None;
            }
        }
        plainer.content.push(wording::PICTURE_REFUSED.to_owned());
        Some(plainer)
    }

    /// `None` if the message is only words already.
    fn words_alone(&self) -> Option<Self> {
        if self.files.is_empty() && self.pinged.is_empty() && self.rows.is_empty() {
            return None;
        }
        let mut content = self.content.clone();
        content.retain(|line| line != wording::PICTURE_REFUSED);
        content.push(wording::EXTRAS_REFUSED.to_owned());

        let mut embeds = self.embeds.clone();
        for embed in &mut embeds {
            embed.thumbnail = None;
        }
        Some(Self { content, embeds, footer: self.footer.clone(), ..Self::default() })
    }

    /// For a message that may be in the channel already, when there is no way to tell.
    pub fn mark_as_a_possible_repeat(&mut self) {
        self.footer.get_or_insert_default().push_str(footer::MAY_BE_A_REPEAT);
    }

    pub fn into_response(self) -> CreateInteractionResponseMessage {
        builder_without_rows!(self, CreateInteractionResponseMessage, add_file)
            .components(self.rows)
    }

    pub fn into_follow_up(self) -> CreateInteractionResponseFollowup {
        builder_without_rows!(self, CreateInteractionResponseFollowup, add_file)
            .components(self.rows)
    }

    pub fn into_response_edit(self) -> EditInteractionResponse {
        builder_without_rows!(self, EditInteractionResponse, new_attachment).components(self.rows)
    }

    /// An interaction's public first response.
    pub fn into_reply(mut self) -> Payload {
        let files = std::mem::take(&mut self.files);
        Payload::new(self.into_response(), files).into_reply()
    }

    pub fn into_new_message(mut self, nonce: &str) -> Payload {
        let files = std::mem::take(&mut self.files);
        let message = builder_without_rows!(self, CreateMessage, add_file)
            .components(self.rows)
            .nonce(Nonce::String(nonce.to_owned()))
            .enforce_nonce(true);
        Payload::new(message, files)
    }

    /// An edit that leaves nothing of the old message.
    pub fn into_whole_edit(mut self) -> Payload {
        let files = std::mem::take(&mut self.files);
        // Even empty content is sent, since that clears the old.
        let edit = builder_without_rows!(self, EditMessage, new_attachment)
            .content(self.content.join("\n"))
            .components(self.rows);
        Payload::new(edit, files)
    }

    /// An edit that leaves the pings as they were posted, and the buttons too unless they change.
    pub fn into_partial_edit(mut self) -> Payload {
        let files = std::mem::take(&mut self.files);
        let mut edit = builder_without_rows!(self, EditMessage, new_attachment);
        if self.has_changing_rows {
            edit = edit.components(self.rows);
        }
        Payload::new(edit, files)
    }
}

fn allowed_mentions(pinged: &BTreeSet<UserId>) -> CreateAllowedMentions {
    let users = pinged.iter().filter(|&&user| user != UserId::ERASED);
    CreateAllowedMentions::new().users(users.map(|user| user.0))
}

/// Gives each embed its thumbnail, and the last one the image and the footer.
fn finish_embeds(
    embeds: Vec<OutgoingEmbed>,
    image: Option<String>,
    footer: Option<String>,
) -> Vec<CreateEmbed> {
    let mut finished = Vec::new();
    for OutgoingEmbed { mut body, thumbnail } in embeds {
        if let Some(thumbnail) = thumbnail {
            body = body.thumbnail(thumbnail.as_str());
        }
        finished.push(body);
    }

    if let Some(mut last) = finished.pop() {
        if let Some(filename) = image {
            last = last.attachment(filename);
        }
        if let Some(footer) = footer {
            last = last.footer(CreateEmbedFooter::new(footer));
        }
        finished.push(last);
    }
    finished
}
