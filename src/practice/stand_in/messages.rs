//! Posting, editing, pinning and listing a channel's messages.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::checks::{self, Route};
use super::permissions::{
    ATTACH_FILES, EMBED_LINKS, PIN_MESSAGES, READ_MESSAGE_HISTORY, SEND_MESSAGES,
    SEND_MESSAGES_IN_THREADS,
};
use super::request::{RequestBody, UploadedFile};
use super::rest::RestResult;
use super::rest_error::RestError;
use super::world::{Files, Message, PRIVATE, SentInteraction, World, list, text};

const NONCE_SECONDS: u64 = 120;
const MOST_PINS: usize = 250;

#[derive(Clone, Copy, PartialEq)]
pub enum Pinning {
    Pin,
    Unpin,
}

impl World {
    pub(super) fn post(&mut self, channel: u64, body: RequestBody) -> RestResult {
        let is_a_thread = self.parents.contains_key(&channel);
        let send = if is_a_thread { SEND_MESSAGES_IN_THREADS } else { SEND_MESSAGES };
        self.require(channel, send | EMBED_LINKS | needed_for_files(&body))?;

        let now = self.next_id() >> 22;
        let last = self.last_posts.insert(channel, now);
        if let (Some(last), Some(interval)) = (last, self.post_interval)
            && now + 1 < last + interval
        {
            let problem = "a post came before its rate limit was over";
            return Err(self.violation(problem, RestError::RATE_LIMITED));
        }
        let nonce = &body.json["nonce"];
        if body.json["enforce_nonce"] == true
            && let Some(earlier) =
                self.messages.iter().rfind(|message| message.body["nonce"] == *nonce).cloned()
            && self.seconds_since(earlier.id) < NONCE_SECONDS
        {
            return Ok(earlier.wire());
        }
        self.store(channel, None, body).map(Message::wire)
    }

    pub(super) fn store(
        &mut self,
        channel: u64,
        answers: Option<&SentInteraction>,
        body: RequestBody,
    ) -> Result<&Message, RestError> {
        let route = if answers.is_some() { Route::Answer } else { Route::Channel };
        let files = by_name(&body.uploads);
        self.check(checks::message(&body.json, route, &body.uploads, &files))?;
        self.check_whole(&body.json, &files)?;

        let id = self.next_id();
        let mut message = Message { id, written: id, channel, files, ..Message::default() };
        if let Some(exchange) = answers {
            message.options = exchange.payload["data"]["options"].clone();
            if body.json["flags"].as_u64().unwrap_or(0) & PRIVATE != 0 {
                message.only_for = Some(exchange.user.clone());
            }
        }
        message.body = body.json;
        self.messages.push(message);
        self.messages.last().ok_or(RestError::UNKNOWN_MESSAGE)
    }

    pub(super) fn edit_post(&mut self, channel: u64, id: u64, body: RequestBody) -> RestResult {
        self.public_message(channel, id)?;
        self.require(channel, needed_for_files(&body))?;
        self.edit(id, body)
    }

    /// What an edit leaves out stays as it was, its files included.
    pub(super) fn edit(&mut self, id: u64, body: RequestBody) -> RestResult {
        let at = self.messages.iter().rposition(|message| message.id == id);
        let at = at.ok_or(RestError::UNKNOWN_MESSAGE)?;
        let mut edited = self.messages[at].clone();
        if body.json.get("attachments").is_some() {
            edited.files.clear();
        }
        edited.files.extend(by_name(&body.uploads));
        self.check(checks::message(&body.json, Route::Edit, &body.uploads, &edited.files))?;
        for (part, value) in body.json.as_object().into_iter().flatten() {
            edited.body[part] = value.clone();
        }
        self.check_whole(&edited.body, &edited.files)?;

        edited.written = self.next_id();
        edited.edits += 1;
        let wire = edited.wire();
        self.messages[at] = edited;
        Ok(wire)
    }

    /// What can be told only from the message as it will stand.
    fn check_whole(&mut self, body: &Value, files: &Files) -> Result<(), RestError> {
        if checks::is_empty(body, files) {
            return Err(self.violation("the message is empty", RestError::EMPTY_MESSAGE));
        }
        // No violation, since the bot cannot know which addresses Discord dislikes.
        if list(&body["embeds"]).iter().any(has_an_unlikely_picture) {
            return Err(RestError::INVALID_BODY);
        }
        Ok(())
    }

    pub(super) fn pin(&mut self, channel: u64, id: u64, pinning: Pinning) -> RestResult {
        self.require(channel, PIN_MESSAGES)?;
        let is_another_pin = |it: &&Message| it.is_pinned && it.channel == channel && it.id != id;
        let pins = self.messages.iter().filter(is_another_pin).count();
        let message = self.public_message(channel, id)?;
        if pinning == Pinning::Pin && pins >= MOST_PINS {
            return Err(RestError::TOO_MANY_PINS);
        }
        message.is_pinned = pinning == Pinning::Pin;
        Ok(Value::Null)
    }

    /// The first messages after an id, or else the latest; newest first.
    pub(super) fn history(&mut self, channel: u64, query: &Value) -> RestResult {
        self.check(checks::history(query))?;
        if !self.bot_has(channel, READ_MESSAGE_HISTORY) {
            return Ok(json!([]));
        }
        let after: Option<u64> = text(&query["after"]).parse().ok();
        let limit: usize = text(&query["limit"]).parse().unwrap_or(50);
        let first = after.unwrap_or(0).saturating_add(1);

        let is_listed = |it: &&Message| it.is_public_in(channel) && it.id >= first;
        let mut own = Vec::from_iter(self.messages.iter().filter(is_listed));
        if after.is_none() {
            own.reverse();
        }
        let mut all = BTreeMap::new();
        for message in own.into_iter().take(limit) {
            all.insert(message.id, message.wire());
        }
        for ((_, id), message) in self.strangers.range((channel, first)..=(channel, u64::MAX)) {
            all.insert(*id, message.clone());
        }
        let too_new = if after.is_some() { all.len().saturating_sub(limit) } else { 0 };
        Ok(all.into_values().rev().skip(too_new).take(limit).collect())
    }

    /// A channel's routes find neither a private reply nor another channel's message.
    fn public_message(&mut self, channel: u64, id: u64) -> Result<&mut Message, RestError> {
        let found = self.messages.iter_mut().rfind(|it| it.id == id && it.is_public_in(channel));
        found.ok_or(RestError::UNKNOWN_MESSAGE)
    }

    fn require(&self, channel: u64, permissions: u64) -> Result<(), RestError> {
        if self.bot_has(channel, permissions) { Ok(()) } else { Err(RestError::NO_PERMISSION) }
    }
}

fn needed_for_files(body: &RequestBody) -> u64 {
    if body.uploads.is_empty() { 0 } else { ATTACH_FILES }
}

fn by_name(uploads: &[UploadedFile]) -> Files {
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
