//! Having an interaction decided, and answering it within Discord's three seconds.
//!
//! A public post is in the outbox by the time that it is answered. When its turn in the channel
//! comes, it goes back as the interaction's response, while the courier holds the channel's later
//! posts. The courier posts it instead if the command carried a secret, if its turn has not come in
//! 0.7 s, if the response fails, or if the process dies.
//!
//! A decision that takes over 1.5 s is deferred privately, and the courier posts its public part.
//! An answer with a file is always deferred, since the three seconds include the upload.
//!
//! While a channel's posts are stuck, each sender sees their own post in private, with the reason.

use std::time::Instant;

use serenity::all::CreateInteractionResponse;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::flood_limit::{QueuePermit, QueuePlace, WorkKind};
use super::render::OutgoingMessage;
use super::responder::{InteractionSource, Responder, ResponseMethod};
use super::{Services, render, wording};
use crate::ids::InteractionId;
use crate::store::StoreError;
use crate::table::{
    Attachment, Button, Caller, DeliveredReply, Handled, Modal, Post, Postbox, ReplyPermit,
    Request, TableError, Tables,
};

/// What was decided, ready to be sent.
struct RenderedAnswer {
    handled: Handled,
    /// Empty for an answer that is not sent as these messages, such as a modal.
    messages: Vec<OutgoingMessage>,
    /// While this is held, the sender's next slow command waits.
    permit: Option<QueuePermit>,
}

/// Whether an interaction's one first response is still to be given.
#[derive(Clone, Copy, PartialEq)]
enum FirstResponse {
    Unused,
    /// It was a private "thinking", which the answer must fill in.
    Deferred,
}

impl Responder<'_> {
    /// Decides a request and answers it. There is no `caller` outside a server.
    pub async fn serve(&self, services: &Services, caller: Option<Caller>, request: Request) {
        let kind = if request.is_slow() { WorkKind::Slow } else { WorkKind::Quick };
        let may_open_a_conflict = request.may_open_a_conflict();
        let _busy = services.work.token();
        self.serve_when_ready(services, caller.as_ref(), kind, async { Ok(request) }).await;

        // Permissions do not show whether the bot has been let into a private thread.
        if let Some(caller) = caller
            && caller.is_in_a_private_thread
            && may_open_a_conflict
            && let Some(advice) = services.courier.advice_if_shut_out(&caller).await
        {
            self.follow_up(Post::plain(wording::cannot_post_summaries(advice))).await;
        }
    }

    /// Serves a request that may take time to get ready, or fail to, as when it has a file to
    /// fetch.
    pub async fn serve_when_ready(
        &self,
        services: &Services,
        caller: Option<&Caller>,
        kind: WorkKind,
        request: impl Future<Output = Result<Request, TableError>> + Send + 'static,
    ) {
        let Some(caller) = caller else {
            return self.refuse(wording::NOT_IN_A_SERVER).await;
        };
        let _busy = services.work.token();
        let arrived = Instant::now();
        let Some(place) = services.flood_limiter.admit_command(caller.user, kind, arrived) else {
            services.metrics.floods.inc();
            return self.refuse(wording::TOO_MANY_COMMANDS).await;
        };

        // The decision has a task of its own, so that a panic is answered too.
        let id = InteractionId(self.id.get());
        let deciding = decide(services.clone(), id, caller.clone(), place, request);
        let (answer, first_response) = self.wait_or_defer(services, tokio::spawn(deciding)).await;

        let RenderedAnswer { handled, messages, permit: _permit } = answer;
        self.answer(services, caller, handled, messages, first_response).await;
        services.metrics.answer_seconds.observe(arrived.elapsed().as_secs_f64());

        if let Some(advice) = services.note_use_of_server(caller.server).await {
            self.follow_up(Post::plain(advice)).await;
        }
    }

    /// Waits for a decision, and defers the interaction if that takes too long.
    async fn wait_or_defer(
        &self,
        services: &Services,
        mut decision: JoinHandle<RenderedAnswer>,
    ) -> (RenderedAnswer, FirstResponse) {
        let mut first_response = FirstResponse::Unused;
        let decided = match timeout(services.patience.for_a_decision, &mut decision).await {
            Ok(decided) => decided,
            Err(_) => {
                self.defer().await;
                first_response = FirstResponse::Deferred;
                decision.await
            }
        };
        let answer = match decided {
            Ok(answer) => answer,
            Err(_) => {
                let refusal = report_failure(services, &StoreError::Panic);
                render_answer(refusal, &services.tables).await
            }
        };
        (answer, first_response)
    }

    async fn answer(
        &self,
        services: &Services,
        caller: &Caller,
        handled: Handled,
        messages: Vec<OutgoingMessage>,
        first_response: FirstResponse,
    ) {
        let is_deferred = first_response == FirstResponse::Deferred;
        let fill_in = ResponseMethod::FillIn(&services.upload_client);
        let privately = if is_deferred { fill_in } else { ResponseMethod::PrivateReply };

        match handled {
            Handled::Repeated => {}
            Handled::Public { post, mut turn, is_secret, aside, .. } => {
                if !is_secret
                    && !is_deferred
                    && let Ok(Ok(reply_permit)) =
                        timeout(services.patience.for_earlier_posts, &mut turn).await
                {
                    return self.reply(services, reply_permit, &post, messages, aside).await;
                }
                let delay = services.courier.delay_advice(caller);
                self.send_all(privately, acknowledgement(&post, aside, delay).await).await;
                // If the post's turn came meanwhile, the courier is told that it was not sent.
                if let Ok(reply_permit) = turn.try_recv() {
                    reply_permit.send(None).ok();
                }
            }
            Handled::Files(posts) => {
                if !is_deferred {
                    self.defer().await;
                }
                self.send_files(services, posts).await;
            }
            // A modal can only be a first response, and never one to another modal.
            Handled::Modal(modal) if is_deferred || self.source == InteractionSource::Form => {
                self.send_all(privately, offer_to_open(&modal).await).await;
            }
            Handled::Modal(modal) => {
                self.respond(CreateInteractionResponse::Modal(render::modal(&modal))).await;
            }
            _ if is_deferred => self.send_all(fill_in, messages).await,
            Handled::Private(Post { attachment: Some(Attachment::File { .. }), .. }) => {
                self.defer().await;
                self.send_all(fill_in, messages).await;
            }
            Handled::Menu(_) if self.source == InteractionSource::Menu => {
                self.send_all(ResponseMethod::Replacement, messages).await;
            }
            Handled::Private(_) if self.source == InteractionSource::Page => {
                self.send_all(ResponseMethod::Replacement, messages).await;
            }
            Handled::Private(_) | Handled::Refused(_) | Handled::Menu(_) => {
                self.send_all(privately, messages).await;
            }
        }
    }

    /// Sends the first of a post's messages as the public reply. The courier sends any others.
    async fn reply(
        &self,
        services: &Services,
        reply_permit: ReplyPermit,
        post: &Post,
        messages: Vec<OutgoingMessage>,
        aside: Option<Post>,
    ) {
        let is_whole = messages.len() == 1;
        let Some(first) = messages.into_iter().next() else { return };
        // Dropping the clearance leaves the courier to find out whether the reply arrived.
        let Ok(message) = self.send(ResponseMethod::PublicReply(&services.rest), first).await
        else {
            return;
        };

        // Only a character's message is likely to be edited while the token lasts.
        if let Some(message) = message
            && !post.passages.is_empty()
        {
            services.courier.remember_reply_token(message, self.token);
        }
        reply_permit.send(Some(DeliveredReply { message, is_whole })).ok();
        if let Some(aside) = aside {
            self.follow_up(aside).await;
        }
    }

    /// Renders and sends one post at a time, so that only one file is ever copied.
    async fn send_files(&self, services: &Services, posts: Vec<Post>) {
        let mut method = ResponseMethod::FillIn(&services.upload_client);
        for post in posts {
            self.send_all(method, render::note(&post).await).await;
            method = ResponseMethod::FileFollowUp(&services.upload_client);
        }
    }

    async fn follow_up(&self, note: Post) {
        self.send_all(ResponseMethod::PrivateFollowUp, render::note(&note).await).await;
    }
}

/// Decides a request once the sender's earlier ones are done. It renders the answer too, so that
/// drawing a map counts toward the time before deferring.
async fn decide(
    services: Services,
    id: InteractionId,
    caller: Caller,
    place: QueuePlace,
    request: impl Future<Output = Result<Request, TableError>>,
) -> RenderedAnswer {
    let is_slow = place.kind == WorkKind::Slow;
    let permit = place.wait().await;

    let handled = match request.await {
        Ok(request) => {
            services.tables.handle(id, &caller, request, services.courier.postbox()).await
        }
        Err(denial) => Ok(Handled::Refused(Post::refusal(&denial, None))),
    };
    let handled = handled.unwrap_or_else(|error| report_failure(&services, &error));

    let mut answer = render_answer(handled, &services.tables).await;
    // A slow answer may be a large file, so the sender's next one waits until this one has gone.
    if is_slow {
        answer.permit = Some(permit);
    }
    answer
}

async fn render_answer(handled: Handled, tables: &Tables) -> RenderedAnswer {
    let messages = match &handled {
        Handled::Public { post, number, is_secret: false, .. } => {
            render::post(post, Some(*number), tables).await
        }
        Handled::Private(post) | Handled::Refused(post) => render::post(post, None, tables).await,
        Handled::Menu(menu) => vec![render::menu(menu)],
        Handled::Public { .. } | Handled::Files(_) | Handled::Modal(_) | Handled::Repeated => {
            Vec::new()
        }
    };
    RenderedAnswer { handled, messages, permit: None }
}

/// Logs and counts a failure on the bot's side, and gives the refusal that tells the sender.
fn report_failure(services: &Services, error: &StoreError) -> Handled {
    tracing::error!(%error, "a command failed");
    services.metrics.faults.inc();
    let reason = match error {
        StoreError::DamagedTable => wording::DAMAGED_TABLE,
        _ => wording::INTERNAL_ERROR,
    };
    Handled::Refused(Post::refusal(&reason, None))
}

/// What the sender is told in private when the courier is to send their post. `delay` is why the
/// channel's posts are held up, if they are.
async fn acknowledgement(
    post: &Post,
    aside: Option<Post>,
    delay: Option<&str>,
) -> Vec<OutgoingMessage> {
    let mut notes = Vec::new();
    if delay.is_some() {
        let preview = Post {
            title: post.title.clone(),
            passages: post.passages.clone(),
            lines: post.lines.clone(),
            panels: post.panels.clone(),
            ..Post::default()
        };
        notes.push(preview.with_delay_warning(delay));
    }
    notes.extend(aside);
    if notes.is_empty() {
        notes.push(Post::plain(wording::POST_FOLLOWS));
    }

    let mut messages = Vec::new();
    for note in notes {
        messages.extend(render::note(&note).await);
    }
    messages
}

/// A button that opens the modal, for when the modal itself cannot be the response.
async fn offer_to_open(modal: &Modal) -> Vec<OutgoingMessage> {
    let buttons = vec![Button::main(wording::OPEN_FORM_BUTTON, modal.opener())];
    render::note(&Post { buttons, ..Post::plain(wording::FORM_REMAINS) }).await
}
