//! Deciding an interaction, and answering it within Discord's three seconds.

use crate::rosters::RosterError;
use crate::table::Receipt;
use std::time::Duration;
use std::time::Instant;

use serde::Deserialize;
use serenity::all as api;
use serenity::all::{
    CreateInteractionResponse as Response, CreateInteractionResponseMessage, Http,
};
use serenity::builder::Builder;

use super::flood::Errand;
use super::render::{self, Message};
use super::{Shared, without_secrets};
use crate::ids::{InteractionId, MessageId};
use crate::store::StoreError;
use crate::table::{Answer, Button, Caller, DraftStep, Post, Press, Request};

/// Past this, a private "thinking" buys time, and the courier posts the public part.
const PATIENCE: Duration = Duration::from_millis(1500);

/// What an interaction came from. A private menu or page is replaced by the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Menu,
    Page,
    Other,
}

/// The way back to whoever sent an interaction.
pub struct Line<'a> {
    pub http: &'a Http,
    pub id: api::InteractionId,
    pub token: &'a str,
    pub source: Source,
}

impl Line<'_> {
    /// A request may take time to get ready, and fail, as when it has a file to fetch.
    pub async fn serve(
        &self,
        shared: &Shared,
        caller: Option<Caller>,
        errand: Errand,
        request: impl Future<Output = Result<Request, RosterError>> + Send + 'static,
    ) {
        let Some(caller) = caller else {
            return self
                .refuse("Crossroads works in a server's channels and threads, not here.")
                .await;
        };
        let (_busy, came) = (shared.work.token(), Instant::now());
        let place = shared.floodgate.queue(caller.user, errand);
        let Some(turn) = place.filter(|_| shared.floodgate.admits(caller.user, came)) else {
            shared.vitals.floods.inc();
            return self.refuse("That is too many commands at once. Wait ten seconds.").await;
        };
        let (id, owned) = (InteractionId(self.id.get()), shared.clone());
        // A task of its own, so that a panic is an answer too. Drawing a map counts toward the wait.
        let mut decision = tokio::spawn(async move {
            let _turn = turn.await;
            let answer = match request.await {
                Ok(request) => owned.tables.handle(id, &caller, request, &owned.courier).await,
                Err(why) => Ok(Answer::Refused(Post::refusal(&why, None))),
            };
            prepare(answer.unwrap_or_else(|error| owned.fault(&error))).await
        });
        let (decided, deferred) = match tokio::time::timeout(PATIENCE, &mut decision).await {
            Ok(decided) => (decided, false),
            Err(_) => {
                self.first(Response::Defer(
                    CreateInteractionResponseMessage::new().ephemeral(true),
                ))
                .await;
                (decision.await, true)
            }
        };
        let (answer, messages) = match decided {
            Ok(prepared) => prepared,
            Err(_) => prepare(shared.fault(&StoreError::Panic)).await,
        };
        if deferred {
            self.answer_late(answer, messages).await
        } else {
            self.answer(answer, messages).await
        }
        shared.vitals.answers.observe(came.elapsed().as_secs_f64());
    }

    pub async fn serve_now(&self, shared: &Shared, caller: Option<Caller>, request: Request) {
        let errand = if request.is_slow() { Errand::Slow } else { Errand::Quick };
        self.serve(shared, caller, errand, async { Ok(request) }).await;
    }

    pub async fn refuse(&self, why: &str) {
        self.answer_privately(render::post(&Post::refusal(&why, None), None).await).await;
    }

    async fn answer(&self, answer: Answer, messages: Vec<Message>) {
        match answer {
            Answer::Repeated => {}
            Answer::Modal(modal) => drop(self.first(Response::Modal(render::modal(&modal))).await),
            Answer::Menu(_) if self.source == Source::Menu => self.replace(messages).await,
            Answer::Private(_) if self.source == Source::Page => self.replace(messages).await,
            Answer::Public { receipt, aside, .. } => {
                let is_whole = messages.len() == 1;
                let Some(first) = messages.into_iter().next() else { return };
                if let Some(message) = self.reply_in_public(first).await {
                    receipt.send(Receipt { message, is_whole }).ok();
                    if let Some(aside) = aside {
                        self.follow_up(render::post(&aside, None).await).await;
                    }
                }
            }
            _ => self.answer_privately(messages).await,
        }
    }

    async fn answer_privately(&self, mut messages: Vec<Message>) {
        let rest = messages.split_off(messages.len().min(1));
        if let Some(first) = messages.pop()
            && self.first(Response::Message(first.response().ephemeral(true))).await
        {
            self.follow_up(rest).await;
        }
    }

    async fn replace(&self, mut messages: Vec<Message>) {
        let rest = messages.split_off(messages.len().min(1));
        if let Some(first) = messages.pop()
            && self.first(Response::UpdateMessage(first.response())).await
        {
            self.follow_up(rest).await;
        }
    }

    async fn answer_late(&self, answer: Answer, messages: Vec<Message>) {
        let post = match answer {
            Answer::Repeated => return,
            Answer::Menu(_) | Answer::Private(_) | Answer::Refused(_) => {
                return self.fill_in(messages).await;
            }
            Answer::Public { aside, .. } => {
                aside.unwrap_or_else(|| Post::plain("Done. It is posted in the channel."))
            }
            // A modal can only be a first response.
            Answer::Modal(modal) => Post {
                buttons: vec![Button::main(
                    "Continue",
                    Press::Draft(modal.draft, DraftStep::Continue),
                )],
                ..Post::plain("There is one thing left to fill in.")
            },
        };
        self.fill_in(render::post(&post, None).await).await;
    }

    async fn fill_in(&self, mut messages: Vec<Message>) {
        let rest = messages.split_off(messages.len().min(1));
        if let Some(first) = messages.pop()
            && arrived(first.edit().execute(self.http, self.token).await)
        {
            self.follow_up(rest).await;
        }
    }

    /// Asks for the reply's id in the same request, which serenity's own call cannot.
    async fn reply_in_public(&self, message: Message) -> Option<Option<MessageId>> {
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

        let file = message.file.clone();
        let json = serde_json::to_string(&Response::Message(message.response())).ok()?;
        let request = api::Request::new(
            api::Route::InteractionResponse { interaction_id: self.id, token: self.token },
            api::LightMethod::Post,
        )
        .params(Some(vec![("with_response", "true".to_owned())]));
        let request = match file {
            None => request.body(Some(json.into_bytes())),
            Some(file) => request.multipart(Some(api::Multipart {
                upload: api::MultipartUpload::Attachments(vec![file]),
                fields: Vec::new(),
                payload_json: Some(json),
            })),
        };
        let callback = arrival(self.http.request(request).await)?.json::<Callback>().await;
        Some(callback.ok().map(|callback| MessageId(callback.resource.message.id.get())))
    }

    async fn first(&self, response: Response) -> bool {
        arrived(response.execute(self.http, (self.id, self.token)).await)
    }

    async fn follow_up(&self, messages: Vec<Message>) {
        for message in messages {
            arrived(
                message.follow_up().ephemeral(true).execute(self.http, (None, self.token)).await,
            );
        }
    }
}

async fn prepare(answer: Answer) -> (Answer, Vec<Message>) {
    let messages = match &answer {
        Answer::Public { post, number, .. } => render::post(post, Some(*number)).await,
        Answer::Private(post) | Answer::Refused(post) => render::post(post, None).await,
        Answer::Menu(menu) => vec![render::menu(menu)],
        Answer::Modal(_) | Answer::Repeated => Vec::new(),
    };
    (answer, messages)
}

fn arrival<T>(result: serenity::Result<T>) -> Option<T> {
    result
        .inspect_err(|error| {
            tracing::warn!(problem = without_secrets(error), "an answer did not arrive")
        })
        .ok()
}

fn arrived<T>(result: serenity::Result<T>) -> bool {
    arrival(result).is_some()
}

impl Shared {
    fn fault(&self, error: &StoreError) -> Answer {
        tracing::error!(%error, "a command failed");
        self.vitals.faults.inc();
        let why = match error {
            StoreError::DamagedTable => {
                "What I have stored for this channel is damaged. Someone with Manage Server can clear it with `/gm reset`, which keeps the log."
            }
            _ => {
                "Something went wrong on my side, and nothing was changed. Try again; if it goes on, tell the bot's host."
            }
        };
        Answer::Refused(Post::refusal(&why, None))
    }
}
