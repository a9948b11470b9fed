//! Deciding an interaction, and answering it within Discord's three seconds.

use std::time::{Duration, Instant};

use serenity::all::CreateInteractionResponse as Response;
use tokio::time::timeout;

use super::courier::Courier;
use super::flood_limit::WorkKind;
use super::render::Message;
use super::responder::{InteractionSource, Responder, ResponseMethod};
use super::rest::Rest;
use super::{Services, render};
use crate::ids::InteractionId;
use crate::store::StoreError;
use crate::table::{
    Attachment, Button, Caller, Clearance, Denial, Handled, Post, Postbox, Receipt, Request, Tables,
};

/// Past this, a private "thinking" buys time, and the courier posts the public part.
const PATIENCE: Duration = Duration::from_millis(1500);
/// How long a reply waits for the channel's earlier posts, before it joins them in the queue.
const PATIENCE_WITH_THE_QUEUE: Duration = Duration::from_millis(700);

impl Responder<'_> {
    pub async fn serve_now(&self, services: &Services, caller: Option<Caller>, request: Request) {
        let errand = if request.is_slow() { WorkKind::Slow } else { WorkKind::Quick };
        let opens =
            caller.clone().filter(|it| it.is_in_a_private_thread && request.may_open_a_conflict());
        let _busy = services.work.token();
        self.serve(services, caller, errand, async { Ok(request) }).await;
        if let Some(caller) = opens
            && let Some(advice) = services.courier.test_access(&caller).await
        {
            self.add(Post::plain(format!(
                "**I cannot post the turn summaries here yet.** {advice}"
            )))
            .await;
        }
    }

    /// A request may take time to get ready, and fail, as when it has a file to fetch.
    pub async fn serve(
        &self,
        services: &Services,
        caller: Option<Caller>,
        errand: WorkKind,
        request: impl Future<Output = Result<Request, Denial>> + Send + 'static,
    ) {
        let Some(caller) = caller else {
            return self
                .refuse("Crossroads works in a server's channels and threads, not here.")
                .await;
        };
        let (_busy, came) = (services.work.token(), Instant::now());
        let place = services.flood_limiter.queue(caller.user, errand);
        let Some(turn) = place.filter(|_| services.flood_limiter.admits(caller.user, came)) else {
            services.metrics.floods.inc();
            return self.refuse("That is too many commands at once. Wait ten seconds.").await;
        };
        let (id, owned, sender) = (InteractionId(self.id.get()), services.clone(), caller.clone());
        // A task of its own, so that a panic is an answer too. Drawing a map counts toward the wait.
        let mut decision = tokio::spawn(async move {
            let turn = turn.await;
            let answer = match request.await {
                Ok(request) => {
                    owned.tables.handle(id, &sender, request, owned.courier.postbox()).await
                }
                Err(why) => Ok(Handled::Refused(Post::refusal(&why, None))),
            };
            let answer = answer.unwrap_or_else(|error| owned.fault(&error));
            let prepared = prepare(answer, &owned.tables).await;
            // A slow answer may be a large file, so a member's next waits until this one has gone.
            let kept_turn = if errand == WorkKind::Slow { Some(turn) } else { None };
            (prepared, kept_turn)
        });
        let (decided, is_late) = match timeout(PATIENCE, &mut decision).await {
            Ok(decided) => (decided, false),
            Err(_) => {
                self.defer().await;
                (decision.await, true)
            }
        };
        let ((answer, messages), _turn) = match decided {
            Ok(prepared) => prepared,
            Err(_) => (prepare(services.fault(&StoreError::Panic), &services.tables).await, None),
        };
        self.answer(services, &caller, answer, messages, is_late).await;
        services.metrics.answers.observe(came.elapsed().as_secs_f64());
        if let Some(advice) = services.note_use(caller.server).await {
            self.add(Post::plain(advice)).await;
        }
    }

    async fn answer(
        &self,
        services: &Services,
        caller: &Caller,
        answer: Handled,
        mut messages: Vec<Message>,
        is_late: bool,
    ) {
        let private = if is_late {
            ResponseMethod::FillIn(&services.patient)
        } else {
            ResponseMethod::PrivateReply
        };
        let way = match answer {
            Handled::Repeated => return,
            Handled::Public { post, mut turn, is_secret, aside, .. } => {
                if !(is_secret || is_late)
                    && let Ok(Ok(turn)) = timeout(PATIENCE_WITH_THE_QUEUE, &mut turn).await
                {
                    // Only a character's message is edited soon after.
                    let courier = Some(&services.courier).filter(|_| !post.passages.is_empty());
                    return self.reply(&services.rest, turn, messages, aside, courier).await;
                }
                let trouble = services.courier.trouble(caller);
                self.send_all(private, in_place_of(&post, aside, trouble).await).await;
                if let Ok(turn) = turn.try_recv() {
                    turn.send(None).ok();
                }
                return;
            }
            Handled::Files(posts) => {
                if !is_late {
                    self.defer().await;
                }
                // One at a time, so that only one is ever copied.
                let mut way = ResponseMethod::FillIn(&services.patient);
                for post in posts {
                    self.send_all(way, render::note(&post).await).await;
                    way = ResponseMethod::Upload(&services.patient);
                }
                return;
            }
            Handled::Modal(modal) if !is_late && self.source != InteractionSource::Form => {
                return self.respond(Response::Modal(render::modal(&modal))).await;
            }
            // A modal can only be a first response, and never one to another modal.
            Handled::Modal(modal) => {
                let buttons = vec![Button::main("Continue", modal.opener())];
                let post = Post { buttons, ..Post::plain("There is one thing left to fill in.") };
                messages = render::note(&post).await;
                private
            }
            _ if is_late => private,
            // The three seconds include the upload.
            Handled::Private(Post { attachment: Some(Attachment::File { .. }), .. }) => {
                self.defer().await;
                ResponseMethod::FillIn(&services.patient)
            }
            Handled::Menu(_) if self.source == InteractionSource::Menu => {
                ResponseMethod::Replacement
            }
            Handled::Private(_) if self.source == InteractionSource::Page => {
                ResponseMethod::Replacement
            }
            _ => private,
        };
        self.send_all(way, messages).await;
    }

    /// Only the first of a long post's messages is the reply. The courier sends the rest.
    async fn reply(
        &self,
        rest: &Rest,
        turn: Clearance,
        messages: Vec<Message>,
        aside: Option<Post>,
        editor: Option<&Courier>,
    ) {
        let is_whole = messages.len() == 1;
        let Some(first) = messages.into_iter().next() else { return };
        if let Some(message) = self.send(ResponseMethod::Reply(rest), first).await {
            if let Some((editor, id)) = editor.zip(message) {
                editor.note_reply(id, self.token);
            }
            turn.send(Some(Receipt { message, is_whole })).ok();
            if let Some(aside) = aside {
                self.add(aside).await;
            }
        }
    }

    async fn add(&self, aside: Post) {
        self.send_all(ResponseMethod::PrivateFollowUp, render::note(&aside).await).await;
    }
}

/// What the sender is told of a post that the courier sends. If that is held up, they see it now.
async fn in_place_of(post: &Post, aside: Option<Post>, trouble: Option<&str>) -> Vec<Message> {
    let held = trouble.map(|_| {
        let (title, lines) = (post.title.clone(), post.lines.clone());
        let (passages, panels) = (post.passages.clone(), post.panels.clone());
        Post { passages, title, lines, panels, ..Post::default() }.warning(trouble)
    });
    let done = (held.is_none() && aside.is_none())
        .then(|| Post::plain("Done. It follows in the channel."));
    let mut messages = Vec::new();
    for post in [held, aside, done].into_iter().flatten() {
        messages.extend(render::note(&post).await);
    }
    messages
}

async fn prepare(answer: Handled, tables: &Tables) -> (Handled, Vec<Message>) {
    let messages = match &answer {
        Handled::Public { post, number, is_secret: false, .. } => {
            render::post(post, Some(*number), tables).await
        }
        Handled::Private(post) | Handled::Refused(post) => render::post(post, None, tables).await,
        Handled::Menu(menu) => vec![render::menu(menu)],
        Handled::Public { .. } | Handled::Files(_) | Handled::Modal(_) | Handled::Repeated => {
            Vec::new()
        }
    };
    (answer, messages)
}

impl Services {
    fn fault(&self, error: &StoreError) -> Handled {
        tracing::error!(%error, "a command failed");
        self.metrics.faults.inc();
        let why = match error {
            StoreError::DamagedTable => {
                "What I have stored for this channel is damaged. Someone with Manage Server can clear it with `/gm reset`, which keeps the log."
            }
            _ => {
                "Something went wrong on my side, and nothing was changed. Try again; if it goes on, tell the bot's host."
            }
        };
        Handled::Refused(Post::refusal(&why, None))
    }
}
