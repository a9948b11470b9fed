//! A message's text, embeds and pings.

use serde_json::Value;

use super::super::json::{list, text};
use super::super::message::{FilesByName, PRIVATE, embed_texts};
use super::super::request::UploadedFile;
use super::json_field::{JsonField, problems_in, refuse_repeats};
use super::{components, uploads};

const NO_PREVIEWS: u64 = 1 << 2;
const SILENT: u64 = 1 << 12;
const PICTURE_ENDINGS: [&str; 5] = [".png", ".jpg", ".jpeg", ".webp", ".gif"];

/// How a message is sent, which decides the flags that it may have.
#[derive(Clone, Copy)]
pub enum MessageRoute {
    Channel,
    Answer,
    Edit,
}

/// `files` are all that the message will have, with any that an edit leaves on it.
pub fn message(
    body: &Value,
    route: MessageRoute,
    uploads: &[UploadedFile],
    files: &FilesByName,
) -> Vec<String> {
    problems_in(body, |message| {
        message.required().object();
        message.get("content").text(0..=2000);
        message.get("tts").boolean();
        message.get("sticker_ids").items(0..=3);
        message.get("flags").flags(match route {
            MessageRoute::Channel => NO_PREVIEWS | SILENT,
            MessageRoute::Answer => NO_PREVIEWS | SILENT | PRIVATE,
            MessageRoute::Edit => NO_PREVIEWS,
        });
        check_nonce(message);
        check_allowed_mentions(&message.get("allowed_mentions"));
        check_embeds(&message.get("embeds"), files);
        components::check_rows(&message.get("components"));
        uploads::check_uploads(&message.get("attachments"), uploads);
    })
}

pub fn is_empty(body: &Value, files: &FilesByName) -> bool {
    text(&body["content"]).trim().is_empty()
        && list(&body["embeds"]).is_empty()
        && list(&body["components"]).is_empty()
        && files.is_empty()
}

fn check_nonce(message: &JsonField<'_>) {
    let nonce = message.get("nonce");
    if !nonce.value.is_i64() {
        nonce.text(0..=25);
    }
    message.get("enforce_nonce").boolean();
}

fn check_allowed_mentions(allowed: &JsonField<'_>) {
    allowed.object();
    allowed.get("replied_user").boolean();
    let parsed = allowed.get("parse").items(0..=3);
    for kind in &parsed {
        if !["users", "roles", "everyone"].contains(&text(kind.value)) {
            kind.refuse("is no kind of mention");
        }
    }
    for kind in ["users", "roles"] {
        let listed = allowed.get(kind);
        let ids = listed.items(0..=100);
        for id in &ids {
            id.snowflake();
        }
        if !ids.is_empty() && parsed.iter().any(|parsed| parsed.value == kind) {
            listed.refuse("is given, though parse has the same kind");
        }
        refuse_repeats(ids);
    }
    refuse_repeats(parsed);
}

fn check_embeds(embeds: &JsonField<'_>, files: &FilesByName) {
    let mut size = 0;
    for embed in embeds.items(0..=10) {
        check_embed(&embed, files);
        size += embed_texts(embed.value).map(|text| text.trim().chars().count()).sum::<usize>();
    }
    embeds.count(size, "characters in all", 0..=6000);
}

fn check_embed(embed: &JsonField<'_>, files: &FilesByName) {
    embed.get("title").trimmed_text(0..=256);
    embed.get("description").trimmed_text(0..=4096);
    embed.get("url").link(2048);
    embed.get("color").integer(0..=0xFF_FF_FF);

    let timestamp = embed.get("timestamp");
    if timestamp.is_given() && text(timestamp.value).parse::<jiff::Timestamp>().is_err() {
        timestamp.refuse("is not a time");
    }
    let author = embed.get("author");
    if author.object() {
        author.get("name").required().trimmed_text(1..=256);
        author.get("url").link(2048);
        check_picture(&author.get("icon_url"), files);
    }
    let footer = embed.get("footer");
    if footer.object() {
        footer.get("text").required().trimmed_text(1..=2048);
        check_picture(&footer.get("icon_url"), files);
    }
    let mut has_a_picture = false;
    for place in [embed.get("image"), embed.get("thumbnail")] {
        if place.object() {
            check_picture(place.get("url").required(), files);
            has_a_picture = true;
        }
    }
    for field in embed.get("fields").items(0..=25) {
        field.get("name").required().trimmed_text(1..=256);
        field.get("value").required().trimmed_text(1..=1024);
        field.get("inline").boolean();
    }
    if !has_a_picture && embed_texts(embed.value).all(|text| text.trim().is_empty()) {
        embed.refuse("is empty");
    }
}

fn check_picture(address: &JsonField<'_>, files: &FilesByName) {
    let Some(name) = text(address.value).strip_prefix("attachment://") else {
        return address.link(2048);
    };
    if !files.contains_key(name) {
        address.refuse("names a file that is not attached");
    }
    if !PICTURE_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending)) {
        address.refuse("names a file that is no picture");
    }
    // Discord renames such a file, and the address then finds nothing.
    if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter)) {
        address.refuse("names a file whose name Discord would change");
    }
}
