//! Sending messages back to whoever sent an interaction: its first response, and what follows that.

use serenity::all::{
    CreateInteractionResponse, CreateInteractionResponseMessage, Http, InteractionId,
};
use serenity::builder::Builder;

use super::render::{self, OutgoingMessage};
use super::rest::{Rest, RestError};
use crate::ids::MessageId;
use crate::table::Post;

/// The means of answering one interaction.
pub struct Responder<'a> {
    pub http: &'a Http,
    pub id: InteractionId,
    pub token: &'a str,
    pub source: InteractionSource,
}

/// What an interaction came from, as far as that changes how it is answered.
#[derive(Clone, Copy, PartialEq)]
pub enum InteractionSource {
    /// A draft's private menu, which its next menu replaces.
    Menu,
    /// A private page of the log or the help, which the next page replaces.
    Page,
    /// A modal, which cannot be answered with another.
    Form,
    Other,
}

/// How a message is sent. A method that may carry a large file holds the client for uploads.
#[derive(Clone, Copy)]
pub enum ResponseMethod<'a> {
    PublicReply(&'a Rest),
    PrivateReply,
    /// In place of the message that the interaction came from.
    Replacement,
    /// In place of the "thinking" of a deferred interaction.
    FillIn(&'a Http),
    PrivateFollowUp,
    FileFollowUp(&'a Http),
}

impl Responder<'_> {
    pub async fn refuse(&self, reason: &str) {
        let messages = render::note(&Post::refusal(&reason, None)).await;
        self.send_all(ResponseMethod::PrivateReply, messages).await;
    }

    /// Shows the sender a private "thinking", which buys time for the answer.
    pub async fn defer(&self) {
        let thinking = CreateInteractionResponseMessage::new().ephemeral(true);
        self.respond(CreateInteractionResponse::Defer(thinking)).await;
    }

    /// Gives a first response that is not a message.
    pub async fn respond(&self, response: CreateInteractionResponse) {
        if let Err(error) = self.send_response(response).await {
            log_lost_answer(&RestError::from_serenity(&error));
        }
    }

    /// Sends the first message by `method`, and the rest as private follow-ups. It stops at a
    /// failure.
    pub async fn send_all(&self, mut method: ResponseMethod<'_>, messages: Vec<OutgoingMessage>) {
        for message in messages {
            if self.send(method, message).await.is_err() {
                return;
            }
            method = ResponseMethod::PrivateFollowUp;
        }
    }

    /// Sends a message, and logs any failure. Only a public reply comes back with its id.
    pub async fn send(
        &self,
        method: ResponseMethod<'_>,
        message: OutgoingMessage,
    ) -> Result<Option<MessageId>, RestError> {
        let sent = message.send_with_fallbacks(|message| self.send_once(method, message)).await;
        sent.inspect_err(log_lost_answer)
    }

    async fn send_once(
        &self,
        method: ResponseMethod<'_>,
        message: OutgoingMessage,
    ) -> Result<Option<MessageId>, RestError> {
        let sent = match method {
            ResponseMethod::PublicReply(rest) => {
                return rest.reply(self.id, self.token, message).await;
            }
            ResponseMethod::PrivateReply => {
                let reply = message.into_response().ephemeral(true);
                self.send_response(CreateInteractionResponse::Message(reply)).await
            }
            ResponseMethod::Replacement => {
                let replacement = message.into_response();
                self.send_response(CreateInteractionResponse::UpdateMessage(replacement)).await
            }
            ResponseMethod::FillIn(upload_client) => {
                message.into_response_edit().execute(upload_client, self.token).await.map(drop)
            }
            ResponseMethod::PrivateFollowUp => self.send_follow_up(self.http, message).await,
            ResponseMethod::FileFollowUp(upload_client) => {
                self.send_follow_up(upload_client, message).await
            }
        };
        match sent {
            Ok(()) => Ok(None),
            Err(error) => Err(RestError::from_serenity(&error)),
        }
    }

    async fn send_response(&self, response: CreateInteractionResponse) -> serenity::Result<()> {
        response.execute(self.http, (self.id, self.token)).await
    }

    async fn send_follow_up(&self, http: &Http, message: OutgoingMessage) -> serenity::Result<()> {
        let follow_up = message.into_follow_up().ephemeral(true);
        follow_up.execute(http, (None, self.token)).await?;
        Ok(())
    }
}

fn log_lost_answer(problem: &RestError) {
    tracing::warn!(?problem, "an answer did not arrive");
}
