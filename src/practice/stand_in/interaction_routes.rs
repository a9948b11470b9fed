//! The routes that answer an interaction.

use serde_json::json;

use super::checks;
use super::json::text;
use super::kinds::callback;
use super::message::BotMessage;
use super::refusal::RestRefusal;
use super::request::RequestBody;
use super::rest::RestResult;
use super::world::{SentInteraction, World};

const FIRST_RESPONSE_SECONDS: u64 = 3;
const TOKEN_SECONDS: u64 = 15 * 60;
const THINKING: &str = "Thinking…";

impl World {
    /// Returns the id of the message that the response made or updated.
    pub(super) fn take_first_response(
        &mut self,
        id: u64,
        token: &str,
        body: RequestBody,
    ) -> Result<Option<u64>, RestRefusal> {
        let interaction =
            self.interactions.get(&id).cloned().ok_or(RestRefusal::UNKNOWN_INTERACTION)?;
        if interaction.payload["token"] != token {
            let problem = "an interaction was answered with another's token";
            return Err(self.violation(problem, RestRefusal::UNKNOWN_INTERACTION));
        }
        if interaction.response.is_some() {
            let problem = "an interaction was answered twice";
            return Err(self.violation(problem, RestRefusal::ALREADY_ANSWERED));
        }
        let is_slow = self.uploads_are_slow && !body.uploads.is_empty();
        let is_late = self.seconds_since(id) >= FIRST_RESPONSE_SECONDS && !self.is_patient;
        if is_slow || is_late {
            return Err(RestRefusal::UNKNOWN_INTERACTION);
        }
        let response = body.json;
        self.refuse_if_any(checks::response(&interaction.payload, &response))?;

        let message = RequestBody { json: response["data"].clone(), uploads: body.uploads };
        let reply = self.show_response(&interaction, response["type"].as_u64(), message)?;
        let answered = SentInteraction { response: Some(response), reply, ..interaction };
        self.interactions.insert(id, answered);
        Ok(reply)
    }

    /// Posts or updates a message, if the response is of a kind that does, and returns its id.
    fn show_response(
        &mut self,
        interaction: &SentInteraction,
        kind: Option<u64>,
        message: RequestBody,
    ) -> Result<Option<u64>, RestRefusal> {
        let channel = channel_of(interaction);
        match (kind, interaction.source) {
            (Some(callback::MESSAGE), _) => {
                let reply = self.store(channel, Some(interaction), message)?;
                Ok(Some(reply.id))
            }
            (Some(callback::DEFERRED_MESSAGE), _) => {
                let json = json!({ "content": THINKING, "flags": message.json["flags"] });
                let placeholder = RequestBody { json, uploads: Vec::new() };
                let reply = self.store(channel, Some(interaction), placeholder)?;
                Ok(Some(reply.id))
            }
            (Some(callback::UPDATE), Some(source)) => {
                self.edit(source, message)?;
                Ok(Some(source))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn follow_up(&mut self, token: &str, body: RequestBody) -> RestResult {
        let interaction = self.answered_interaction(token)?;
        self.store(channel_of(&interaction), Some(&interaction), body).map(BotMessage::to_json)
    }

    pub(super) fn edit_reply(&mut self, token: &str, mut body: RequestBody) -> RestResult {
        let id = self.answered_interaction(token)?.reply.ok_or(RestRefusal::UNKNOWN_MESSAGE)?;
        // “Thinking…” is only how a deferred reply is shown, so an edit does not keep it.
        let is_deferred = self.message(id).is_some_and(|reply| reply.body["content"] == THINKING);
        if is_deferred && let Some(fields) = body.json.as_object_mut() {
            fields.entry("content").or_insert_with(|| "".into());
        }
        self.edit(id, body)
    }

    /// The interaction that has this token, if the token is still good.
    fn answered_interaction(&mut self, token: &str) -> Result<SentInteraction, RestRefusal> {
        let found = self
            .interactions
            .iter()
            .rfind(|(_, interaction)| interaction.payload["token"] == token);
        let (&id, interaction) = found.ok_or(RestRefusal::UNKNOWN_WEBHOOK)?;
        let interaction = interaction.clone();
        if interaction.response.is_none() || interaction.is_a_keystroke() {
            return Err(RestRefusal::UNKNOWN_WEBHOOK);
        }
        if self.seconds_since(id) > TOKEN_SECONDS {
            return Err(RestRefusal::EXPIRED_TOKEN);
        }
        Ok(interaction)
    }
}

fn channel_of(interaction: &SentInteraction) -> u64 {
    text(&interaction.payload["channel_id"]).parse().unwrap_or_default()
}
