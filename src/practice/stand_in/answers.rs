//! The routes that answer an interaction.

use serde_json::json;

use super::checks;
use super::kinds::{callback, interaction};
use super::request::RequestBody;
use super::rest::RestResult;
use super::rest_error::RestError;
use super::world::{Message, SentInteraction, World, text};

const FIRST_RESPONSE_SECONDS: u64 = 3;
const TOKEN_SECONDS: u64 = 15 * 60;
const THINKING: &str = "Thinking…";

impl World {
    /// Returns the id of the reply.
    pub(super) fn callback(
        &mut self,
        id: u64,
        token: &str,
        body: RequestBody,
    ) -> Result<Option<u64>, RestError> {
        let exchange = self.exchanges.get(&id).cloned().ok_or(RestError::UNKNOWN_INTERACTION)?;
        if exchange.payload["token"] != token {
            let problem = "an interaction was answered with another's token";
            return Err(self.violation(problem, RestError::UNKNOWN_INTERACTION));
        }
        if exchange.response.is_some() {
            let problem = "an interaction was answered twice";
            return Err(self.violation(problem, RestError::ALREADY_ANSWERED));
        }
        let is_slow = self.uploads_are_slow && !body.uploads.is_empty();
        if is_slow || self.seconds_since(id) >= FIRST_RESPONSE_SECONDS {
            return Err(RestError::UNKNOWN_INTERACTION);
        }
        let response = body.json;
        self.check(checks::response(&exchange.payload, &response))?;

        let channel = channel_of(&exchange);
        let message = RequestBody { json: response["data"].clone(), uploads: body.uploads };
        let reply = match (response["type"].as_u64(), exchange.source) {
            (Some(callback::MESSAGE), _) => Some(self.store(channel, Some(&exchange), message)?.id),
            (Some(callback::DEFERRED_MESSAGE), _) => {
                let json = json!({ "content": THINKING, "flags": message.json["flags"] });
                Some(
                    self.store(
                        channel,
                        Some(&exchange),
                        RequestBody { json, ..RequestBody::default() },
                    )?
                    .id,
                )
            }
            (Some(callback::UPDATE), Some(source)) => {
                self.edit(source, message)?;
                Some(source)
            }
            _ => None,
        };
        self.exchanges.insert(id, SentInteraction { response: Some(response), reply, ..exchange });
        Ok(reply)
    }

    pub(super) fn follow_up(&mut self, token: &str, body: RequestBody) -> RestResult {
        let exchange = self.answered(token)?;
        self.store(channel_of(&exchange), Some(&exchange), body).map(Message::wire)
    }

    pub(super) fn edit_reply(&mut self, token: &str, mut body: RequestBody) -> RestResult {
        let id = self.answered(token)?.reply.ok_or(RestError::UNKNOWN_MESSAGE)?;
        // That is only how a deferred reply is shown, and no content of its own.
        let is_deferred = self.message(id).is_some_and(|reply| reply.body["content"] == THINKING);
        if is_deferred && let Some(fields) = body.json.as_object_mut() {
            fields.entry("content").or_insert_with(|| "".into());
        }
        self.edit(id, body)
    }

    /// An interaction whose token is still good.
    fn answered(&mut self, token: &str) -> Result<SentInteraction, RestError> {
        let found = self.exchanges.iter().rfind(|(_, exchange)| exchange.payload["token"] == token);
        let (&id, exchange) = found.ok_or(RestError::UNKNOWN_WEBHOOK)?;
        let exchange = exchange.clone();
        if exchange.response.is_none() || exchange.payload["type"] == interaction::AUTOCOMPLETE {
            return Err(RestError::UNKNOWN_WEBHOOK);
        }
        if self.seconds_since(id) > TOKEN_SECONDS {
            return Err(RestError::EXPIRED_TOKEN);
        }
        Ok(exchange)
    }
}

fn channel_of(exchange: &SentInteraction) -> u64 {
    text(&exchange.payload["channel_id"]).parse().unwrap_or_default()
}
