//! A message of the bot's, as the stand-in keeps it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::json::{list, text, user_json};

/// The flag of a message that only one user sees.
pub const PRIVATE: u64 = 1 << 6;

#[derive(Clone, Debug, Default)]
pub struct BotMessage {
    pub id: u64,
    pub channel: u64,
    /// The one user who can see it, if it is private.
    pub only_for: Option<String>,
    /// The JSON that the bot sent, with its edits applied.
    pub body: Value,
    pub edits: u32,
    /// A snowflake from when it was posted or last edited.
    pub written: u64,
    pub is_pinned: bool,
    pub files: FilesByName,
    /// What was typed for the command that it answers, which anyone who sees it can read.
    #[allow(dead_code, reason = "only tests look for what was typed")]
    pub options: Value,
}

pub type FilesByName = BTreeMap<String, Vec<u8>>;

impl BotMessage {
    pub fn embeds(&self) -> &[Value] {
        list(&self.body["embeds"])
    }

    pub fn is_public(&self) -> bool {
        self.only_for.is_none()
    }

    pub fn is_public_in(&self, channel: u64) -> bool {
        self.channel == channel && self.is_public()
    }

    pub fn is_a_board(&self) -> bool {
        self.embeds().iter().any(|embed| text(&embed["footer"]["text"]).starts_with("The board"))
    }

    /// Its buttons and menus.
    pub fn controls(&self) -> impl Iterator<Item = &Value> {
        list(&self.body["components"]).iter().flat_map(|row| list(&row["components"]))
    }

    pub fn has_controls(&self) -> bool {
        self.controls().next().is_some()
    }

    /// All that it says, a line for each part.
    #[allow(dead_code, reason = "only tests read messages this way")]
    pub fn text(&self) -> String {
        let mut parts = vec![text(&self.body["content"])];
        for embed in self.embeds() {
            parts.extend(embed_texts(embed));
        }
        parts.join("\n")
    }

    /// The message as Discord would send it to the bot.
    pub(super) fn to_json(&self) -> Value {
        json!({
            "id": self.id.to_string(),
            "channel_id": self.channel.to_string(),
            "author": user_json("bot"),
            "content": text(&self.body["content"]),
            "embeds": self.embeds(),
            "components": list(&self.body["components"]),
            "flags": if self.is_public() { 0 } else { PRIVATE },
            "timestamp": "2026-01-01T00:00:00Z",
            "type": 0,
            "tts": false,
            "pinned": false,
            "mention_everyone": false,
            "mentions": [],
            "mention_roles": [],
            "attachments": [],
        })
    }
}

/// The texts that count toward a message's 6,000 characters.
pub fn embed_texts(embed: &Value) -> impl Iterator<Item = &str> {
    let mut parts = vec![&embed["author"]["name"], &embed["title"], &embed["description"]];
    for field in list(&embed["fields"]) {
        parts.extend([&field["name"], &field["value"]]);
    }
    parts.push(&embed["footer"]["text"]);
    parts.into_iter().filter_map(Value::as_str)
}
