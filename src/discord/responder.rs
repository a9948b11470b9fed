//! The way back to whoever sent an interaction: its first response, and what follows that.

use serenity::all::{
    self as api, CreateInteractionResponse as Response, CreateInteractionResponseMessage, Http,
    HttpError,
};
use serenity::builder::Builder;

use super::render::{self, Message};
use super::rest::{INVALID_BODY, Rest, RestError};
use super::without_secrets;
use crate::ids::MessageId;
use crate::table::Post;

/// What an interaction came from. A private menu or page is replaced by the next.
#[derive(Clone, Copy, PartialEq)]
pub enum InteractionSource {
    Menu,
    Page,
    Form,
    Other,
}

pub struct Responder<'a> {
    pub http: &'a Http,
    pub id: api::InteractionId,
    pub token: &'a str,
    pub source: InteractionSource,
}

/// Where a message goes.
#[derive(Clone, Copy)]
pub enum ResponseMethod<'a> {
    Reply(&'a Rest),
    PrivateReply,
    /// In place of the message that the interaction came from.
    Replacement,
    /// In place of "thinking", through a client that has time for a file.
    FillIn(&'a Http),
    PrivateFollowUp,
    /// The same, through that client.
    Upload(&'a Http),
}

impl Responder<'_> {
    pub async fn refuse(&self, why: &str) {
        self.send_all(ResponseMethod::PrivateReply, render::note(&Post::refusal(&why, None)).await)
            .await;
    }

    pub async fn defer(&self) {
        self.respond(Response::Defer(CreateInteractionResponseMessage::new().ephemeral(true)))
            .await;
    }

    pub async fn respond(&self, response: Response) {
        arrival(self.call_back(response).await.map_err(failure));
    }

    /// The first goes that `way`, and the rest follow it in private.
    pub async fn send_all(&self, mut way: ResponseMethod<'_>, messages: Vec<Message>) {
        for message in messages {
            if self.send(way, message).await.is_none() {
                return;
            }
            way = ResponseMethod::PrivateFollowUp;
        }
    }

    /// `None` if it may not have arrived. A public reply comes back with its id.
    pub async fn send(
        &self,
        way: ResponseMethod<'_>,
        message: Message,
    ) -> Option<Option<MessageId>> {
        arrival(message.send_by(|message| self.attempt(way, message)).await)
    }

    async fn attempt(
        &self,
        way: ResponseMethod<'_>,
        message: Message,
    ) -> Result<Option<MessageId>, RestError> {
        let follow_up = async |http: &Http, message: Message| {
            message.follow_up().ephemeral(true).execute(http, (None, self.token)).await.map(drop)
        };
        let sent = match way {
            ResponseMethod::Reply(rest) => return rest.reply(self.id, self.token, message).await,
            ResponseMethod::PrivateReply => {
                self.call_back(Response::Message(message.response().ephemeral(true))).await
            }
            ResponseMethod::Replacement => {
                self.call_back(Response::UpdateMessage(message.response())).await
            }
            ResponseMethod::FillIn(patient) => {
                message.edit().execute(patient, self.token).await.map(drop)
            }
            ResponseMethod::PrivateFollowUp => follow_up(self.http, message).await,
            ResponseMethod::Upload(patient) => follow_up(patient, message).await,
        };
        sent.map(|()| None).map_err(failure)
    }

    async fn call_back(&self, response: Response) -> serenity::Result<()> {
        response.execute(self.http, (self.id, self.token)).await
    }
}

fn failure(error: serenity::Error) -> RestError {
    match &error {
        serenity::Error::Http(HttpError::UnsuccessfulRequest(response))
            if response.error.code == INVALID_BODY as isize =>
        {
            RestError::Rejected(INVALID_BODY)
        }
        _ => RestError::Unsure(without_secrets(&error)),
    }
}

fn arrival<T>(result: Result<T, RestError>) -> Option<T> {
    result.inspect_err(|problem| tracing::warn!(?problem, "an answer did not arrive")).ok()
}
