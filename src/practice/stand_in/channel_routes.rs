//! Posting, editing, pinning and listing a channel's messages.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::checks::{self, MessageRoute};
use super::json::{list, text};
use super::message::{BotMessage, FilesByName, PRIVATE};
use super::permissions::{
    ATTACH_FILES, EMBED_LINKS, PIN_MESSAGES, READ_MESSAGE_HISTORY, SEND_MESSAGES,
    SEND_MESSAGES_IN_THREADS,
};
use super::refusal::RestRefusal;
use super::request::{RequestBody, UploadedFile};
use super::rest::RestResult;
use super::snowflake::millis_of;
use super::world::{SentInteraction, World};

/// For how long Discord knows a repeated post by its nonce.
const NONCE_SECONDS: u64 = 120;
const MOST_PINS: usize = 250;
const USUAL_PAGE_SIZE: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Pinning {
    Pin,
    Unpin,
}

impl World {
    pub(super) fn post(&mut self, channel: u64, body: RequestBody) -> RestResult {
        let is_a_thread = self.parents.contains_key(&channel);
        let send = if is_a_thread { SEND_MESSAGES_IN_THREADS } else { SEND_MESSAGES };
        self.require(channel, send | EMBED_LINKS | permission_for_files(&body))?;
        self.check_post_interval(channel)?;

        if let Some(earlier) = self.recent_post_with_the_nonce(&body.json) {
            return Ok(earlier.to_json());
        }
        self.store(channel, None, body).map(BotMessage::to_json)
    }

    fn check_post_interval(&mut self, channel: u64) -> Result<(), RestRefusal> {
        let now = millis_of(self.next_id());
        // One millisecond is allowed for rounding.
        if let Some(last_post) = self.last_posts.insert(channel, now)
            && let Some(interval) = self.post_interval
            && now + 1 < last_post + interval
        {
            let problem = "a post came before its rate limit was over";
            return Err(self.violation(problem, RestRefusal::RATE_LIMITED));
        }
        Ok(())
    }

    fn recent_post_with_the_nonce(&mut self, body: &Value) -> Option<BotMessage> {
        if body["enforce_nonce"] != true {
            return None;
        }
        let has_the_nonce = |message: &&BotMessage| message.body["nonce"] == body["nonce"];
        let earlier = self.messages.iter().rfind(has_the_nonce)?.clone();
        if self.seconds_since(earlier.id) < NONCE_SECONDS { Some(earlier) } else { None }
    }

    /// Checks and keeps a new message, which can be private only if it answers an interaction.
    pub(super) fn store(
        &mut self,
        channel: u64,
        answering: Option<&SentInteraction>,
        body: RequestBody,
    ) -> Result<&BotMessage, RestRefusal> {
        let route = if answering.is_some() { MessageRoute::Answer } else { MessageRoute::Channel };
        let files = files_by_name(&body.uploads);
        self.refuse_if_any(checks::message(&body.json, route, &body.uploads, &files))?;
        self.check_as_it_will_stand(&body.json, &files)?;

        let id = self.next_id();
        let mut message = BotMessage { id, written: id, channel, files, ..BotMessage::default() };
        if let Some(interaction) = answering {
            message.options = interaction.payload["data"]["options"].clone();
            if body.json["flags"].as_u64().unwrap_or(0) & PRIVATE != 0 {
                message.only_for = Some(interaction.user.clone());
            }
        }
        message.body = body.json;
        self.messages.push(message);
        self.messages.last().ok_or(RestRefusal::UNKNOWN_MESSAGE)
    }

    pub(super) fn edit_post(&mut self, channel: u64, id: u64, body: RequestBody) -> RestResult {
        self.public_message(channel, id)?;
        self.require(channel, permission_for_files(&body))?;
        self.edit(id, body)
    }

    /// What an edit leaves out stays as it was, its files included.
    pub(super) fn edit(&mut self, id: u64, body: RequestBody) -> RestResult {
        let index = self.messages.iter().rposition(|message| message.id == id);
        let index = index.ok_or(RestRefusal::UNKNOWN_MESSAGE)?;
        let mut edited = self.messages[index].clone();
        if body.json.get("attachments").is_some() {
            edited.files.clear();
        }
        edited.files.extend(files_by_name(&body.uploads));
        self.refuse_if_any(checks::message(
            &body.json,
            MessageRoute::Edit,
            &body.uploads,
            &edited.files,
        ))?;
        for (part, value) in body.json.as_object().into_iter().flatten() {
            edited.body[part] = value.clone();
        }
        self.check_as_it_will_stand(&edited.body, &edited.files)?;

        edited.written = self.next_id();
        edited.edits += 1;
        let json = edited.to_json();
        self.messages[index] = edited;
        Ok(json)
    }

    /// The checks that need the whole message, which an edit does not send.
    fn check_as_it_will_stand(
        &mut self,
        body: &Value,
        files: &FilesByName,
    ) -> Result<(), RestRefusal> {
        if checks::is_empty(body, files) {
            return Err(self.violation("the message is empty", RestRefusal::EMPTY_MESSAGE));
        }
        // No violation, since the bot cannot know which addresses Discord dislikes.
        if list(&body["embeds"]).iter().any(has_an_unlikely_picture) {
            return Err(RestRefusal::INVALID_BODY);
        }
        Ok(())
    }

    pub(super) fn pin(&mut self, channel: u64, id: u64, pinning: Pinning) -> RestResult {
        self.require(channel, PIN_MESSAGES)?;
        let pins = self.messages.iter().filter(|pin| pin.is_pinned && pin.channel == channel);
        let other_pins = pins.filter(|pin| pin.id != id).count();
        let message = self.public_message(channel, id)?;
        if pinning == Pinning::Pin && other_pins >= MOST_PINS {
            return Err(RestRefusal::TOO_MANY_PINS);
        }
        message.is_pinned = pinning == Pinning::Pin;
        Ok(Value::Null)
    }

    /// The first messages after an id, or else the latest; newest first.
    pub(super) fn history(&mut self, channel: u64, query: &Value) -> RestResult {
        self.refuse_if_any(checks::history(query))?;
        if !self.bot_has(channel, READ_MESSAGE_HISTORY) {
            return Ok(json!([]));
        }
        let after: Option<u64> = text(&query["after"]).parse().ok();
        let limit: usize = text(&query["limit"]).parse().unwrap_or(USUAL_PAGE_SIZE);
        let first_id = after.unwrap_or(0).saturating_add(1);

        // Only a page's worth of the bot's own are turned into JSON, since a channel may be long.
        let is_listed =
            |message: &&BotMessage| message.is_public_in(channel) && message.id >= first_id;
        let mut from_the_bot: Vec<&BotMessage> = self.messages.iter().filter(is_listed).collect();
        if after.is_none() {
            from_the_bot.reverse();
        }
        let mut by_id = BTreeMap::new();
        for message in from_the_bot.into_iter().take(limit) {
            by_id.insert(message.id, message.to_json());
        }
        for ((_, id), message) in self.strangers.range((channel, first_id)..=(channel, u64::MAX)) {
            by_id.insert(*id, message.clone());
        }

        let too_new = if after.is_some() { by_id.len().saturating_sub(limit) } else { 0 };
        Ok(by_id.into_values().rev().skip(too_new).take(limit).collect())
    }

    /// A channel's routes find neither a private reply nor another channel's message.
    fn public_message(&mut self, channel: u64, id: u64) -> Result<&mut BotMessage, RestRefusal> {
        let found = self
            .messages
            .iter_mut()
            .rfind(|message| message.id == id && message.is_public_in(channel));
        found.ok_or(RestRefusal::UNKNOWN_MESSAGE)
    }

    fn require(&self, channel: u64, permissions: u64) -> Result<(), RestRefusal> {
        if self.bot_has(channel, permissions) { Ok(()) } else { Err(RestRefusal::NO_PERMISSION) }
    }
}

fn permission_for_files(body: &RequestBody) -> u64 {
    if body.uploads.is_empty() { 0 } else { ATTACH_FILES }
}

fn files_by_name(uploads: &[UploadedFile]) -> FilesByName {
    uploads.iter().map(|upload| (upload.filename.clone(), upload.bytes.clone())).collect()
}

/// Discord's test of an address is unpublished. This one refuses a host with a one-letter ending.
fn has_an_unlikely_picture(embed: &Value) -> bool {
    let Some(address) = text(&embed["thumbnail"]["url"]).strip_prefix("https://") else {
        return false;
    };
    let host = address.split('/').next().unwrap_or_default();
    host.rsplit('.').next().is_some_and(|ending| ending.len() < 2)
}
