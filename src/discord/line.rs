//! The way back to whoever sent an interaction: its first response, and what follows that.

use serde::Deserialize;
use serenity::all::{
    self as api, CreateInteractionResponse as Response, CreateInteractionResponseMessage, Http,
    HttpError,
};
use serenity::builder::Builder;

use super::render::{self, Message};
use super::rest::INVALID_BODY;
use super::without_secrets;
use crate::ids::MessageId;
use crate::table::Post;

/// What an interaction came from. A private menu or page is replaced by the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Menu,
    Page,
    Other,
}

pub struct Line<'a> {
    pub http: &'a Http,
    pub id: api::InteractionId,
    pub token: &'a str,
    pub source: Source,
}

/// Where a message goes.
#[derive(Clone, Copy)]
pub enum Way<'a> {
    Reply,
    PrivateReply,
    /// In place of the message that the interaction came from.
    Replacement,
    /// In place of "thinking", through a client that has time for a file.
    FillIn(&'a Http),
    PrivateFollowUp,
    /// The same, through that client.
    Upload(&'a Http),
}

impl Line<'_> {
    pub async fn refuse(&self, why: &str) {
        self.send_all(Way::PrivateReply, render::note(&Post::refusal(&why, None)).await).await;
    }

    pub async fn defer(&self) {
        self.respond(Response::Defer(CreateInteractionResponseMessage::new().ephemeral(true)))
            .await;
    }

    pub async fn respond(&self, response: Response) {
        arrival(response.execute(self.http, (self.id, self.token)).await);
    }

    /// The first goes that `way`, and the rest follow it in private.
    pub async fn send_all(&self, mut way: Way<'_>, messages: Vec<Message>) {
        for message in messages {
            if self.send(way, message).await.is_none() {
                return;
            }
            way = Way::PrivateFollowUp;
        }
    }

    /// `None` if it may not have arrived. A public reply comes back with its id.
    pub async fn send(&self, way: Way<'_>, message: Message) -> Option<Option<MessageId>> {
        let plainer = message.without_its_picture();
        arrival(match (self.attempt(way, message).await, plainer) {
            (Err(error), Some(plainer)) if is_invalid(&error) => self.attempt(way, plainer).await,
            (sent, _) => sent,
        })
    }

    async fn attempt(&self, way: Way<'_>, message: Message) -> serenity::Result<Option<MessageId>> {
        let (http, token) = (self.http, self.token);
        let response = match way {
            Way::Reply => return self.reply_in_public(message).await,
            Way::PrivateReply => Response::Message(message.response().ephemeral(true)),
            Way::Replacement => Response::UpdateMessage(message.response()),
            Way::FillIn(patient) => {
                return message.edit().execute(patient, token).await.map(|_| None);
            }
            Way::PrivateFollowUp | Way::Upload(_) => {
                let http = if let Way::Upload(patient) = way { patient } else { http };
                let follow_up = message.follow_up().ephemeral(true);
                return follow_up.execute(http, (None, token)).await.map(|_| None);
            }
        };
        response.execute(http, (self.id, token)).await.map(|()| None)
    }

    /// Asks for the reply's id in the same request, which serenity's own call cannot.
    async fn reply_in_public(&self, message: Message) -> serenity::Result<Option<MessageId>> {
        #[derive(Deserialize)]
        struct Callback {
            resource: Resource,
        }
        #[derive(Deserialize)]
        struct Resource {
            message: Posted,
        }
        #[derive(Deserialize)]
        struct Posted {
            id: api::MessageId,
        }

        let files = message.files.clone();
        let json = serde_json::to_string(&Response::Message(message.response()))?;
        let request = api::Request::new(
            api::Route::InteractionResponse { interaction_id: self.id, token: self.token },
            api::LightMethod::Post,
        )
        .params(Some(vec![("with_response", "true".to_owned())]));
        let request = match files.is_empty() {
            true => request.body(Some(json.into_bytes())),
            false => request.multipart(Some(api::Multipart {
                upload: api::MultipartUpload::Attachments(files),
                fields: Vec::new(),
                payload_json: Some(json),
            })),
        };
        let callback = self.http.request(request).await?.json::<Callback>().await;
        Ok(callback.ok().map(|callback| MessageId(callback.resource.message.id.get())))
    }
}

fn is_invalid(error: &serenity::Error) -> bool {
    matches!(error, serenity::Error::Http(HttpError::UnsuccessfulRequest(it)) if it.error.code == INVALID_BODY as isize)
}

fn arrival<T>(result: serenity::Result<T>) -> Option<T> {
    result
        .inspect_err(|error| {
            tracing::warn!(problem = without_secrets(error), "an answer did not arrive")
        })
        .ok()
}
