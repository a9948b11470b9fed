//! The requests that need the bot's token. serenity, with its limiter off, would drop a 429's `retry_after`.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use reqwest::header::{AUTHORIZATION, CONTENT_LENGTH, USER_AGENT};
use reqwest::{Method, Request, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serenity::all::{ApplicationId, CreateCommand, EditThread, InteractionId, UserId};
use tokio::sync::RwLock;
use tokio::time::Instant;

use super::payload::Payload;
use super::render::{Message, PERHAPS_REPEATED};
use crate::config::Config;
use crate::ids::{ChannelId, MessageId, ServerId};
use crate::sync::lock;

pub const UNKNOWN_CHANNEL: u32 = 10003;
pub const UNKNOWN_MESSAGE: u32 = 10008;
pub const ARCHIVED: u32 = 50083;
pub const NO_ACCESS: u32 = 50001;
pub const INVALID_BODY: u32 = 50035;
/// Discord may say so of a command's reply, once its token has run out.
const NOT_THE_AUTHOR: u32 = 50005;
/// A longer wait for a rate limit is left to the caller, who may have other things to do.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// How often an edit looks whether the posts have gone.
const GIVING_WAY: Duration = Duration::from_millis(25);
const HISTORY_PAGE: usize = 100;
const HISTORY_PAGES: usize = 10;

pub struct Rest {
    web: reqwest::Client,
    base: String,
    authorization: String,
    pace: DefaultDirectRateLimiter,
    /// Read by each post while it waits for its turn.
    posting: RwLock<()>,
    /// The queue of everything else.
    editing: tokio::sync::Mutex<()>,
    application: OnceLock<ApplicationId>,
    /// The end of a global rate limit.
    quiet_until: Mutex<Instant>,
    /// The routes whose allowance is used up, and until when.
    spent: Mutex<HashMap<Bucket, Instant>>,
    /// The bot's own user.
    me: OnceLock<UserId>,
}

/// A method, and a path without any message's id.
type Bucket = (Method, String);

#[derive(Deserialize)]
pub struct Application {
    pub id: ApplicationId,
    pub name: String,
    bot: Option<WithId<UserId>>,
}

#[derive(Deserialize)]
pub struct GatewayInfo {
    pub url: String,
    pub shards: u32,
    pub session_start_limit: SessionStartLimit,
}

#[derive(Deserialize)]
pub struct SessionStartLimit {
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
}

/// The footers and ids of the bot's own messages.
pub type History = Vec<(String, MessageId)>;

#[derive(Debug, PartialEq)]
pub enum RestError {
    RateLimited(Duration),
    /// It may have been posted all the same.
    Unsure(String),
    /// It needs a person to act, with Discord's code for why.
    Blocked(u32),
    /// There is nowhere to post it.
    Gone(u32),
    /// This message will never be accepted, though another might be.
    Rejected(u32),
    TokenRejected,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    code: u32,
    retry_after: Option<f64>,
    global: bool,
}

#[derive(Deserialize)]
struct WithId<T> {
    id: T,
}

#[derive(Deserialize)]
struct Callback {
    resource: Resource,
}

#[derive(Deserialize)]
struct Resource {
    message: WithId<serenity::all::MessageId>,
}

/// Only what is needed of a message, so that nothing odd in the rest can spoil it.
#[derive(Deserialize)]
struct Posted {
    id: serenity::all::MessageId,
    author: WithId<UserId>,
    #[serde(default)]
    embeds: Vec<serde_json::Value>,
}

/// Waits out whatever passes: a rate limit, a fault of Discord's, or of the network.
pub async fn persist<T, F>(doing: &str, request: impl Fn() -> F) -> Result<T, RestError>
where
    F: Future<Output = Result<T, RestError>>,
{
    let mut backoff = Duration::from_secs(1);
    loop {
        let (wait, problem) = match request().await {
            Err(RestError::RateLimited(wait)) => (wait.max(backoff / 2), "a rate limit".to_owned()),
            Err(RestError::Unsure(problem)) => (backoff, problem),
            // With no code it is not Discord that refuses, but something on the way.
            Err(RestError::Blocked(0)) => (backoff, "a refusal with no code".to_owned()),
            settled => return settled,
        };
        tracing::warn!(problem, seconds = wait.as_secs(), "could not {doing}, so I will try again");
        tokio::time::sleep(wait).await;
        backoff = (backoff * 2).min(Duration::from_secs(60));
    }
}

impl Rest {
    pub fn new(config: &Config, web: reqwest::Client) -> Self {
        let base = config.api_url.as_ref().map_or("https://discord.com", |url| url.as_str());
        Self {
            web,
            base: format!("{}/api/v10", base.trim_end_matches('/')),
            authorization: format!("Bot {}", config.token),
            pace: RateLimiter::direct(quota(config.request_limit)),
            posting: RwLock::default(),
            editing: Default::default(),
            application: OnceLock::new(),
            quiet_until: Mutex::new(Instant::now()),
            spent: Mutex::default(),
            me: OnceLock::new(),
        }
    }

    pub async fn application(&self) -> Result<Application, RestError> {
        let application: Application =
            self.get(format!("{}/oauth2/applications/@me", self.base)).await?;
        self.application.get_or_init(|| application.id);
        self.me.get_or_init(|| {
            application.bot.as_ref().map_or(application.id.get().into(), |bot| bot.id)
        });
        Ok(application)
    }

    pub async fn door(&self) -> Result<GatewayInfo, RestError> {
        self.get(format!("{}/gateway/bot", self.base)).await
    }

    pub async fn register(
        &self,
        id: ApplicationId,
        commands: &[CreateCommand],
    ) -> Result<(), RestError> {
        let url = format!("{}/applications/{id}/commands", self.base);
        self.send(self.web.put(url).json(commands)).await.map(drop)
    }

    async fn get<T: DeserializeOwned>(&self, url: String) -> Result<T, RestError> {
        let response = self.send(self.web.get(url)).await?;
        response
            .json()
            .await
            .map_err(|_| RestError::Unsure("an answer that could not be read".into()))
    }

    /// Within a few minutes, Discord answers a nonce that it has had with the first message.
    pub async fn post(
        &self,
        channel: ChannelId,
        message: Message,
        nonce: &str,
    ) -> Result<Option<MessageId>, RestError> {
        let url = self.messages(channel);
        let post = |message: Message| self.send(message.create(nonce).put_in(self.web.post(&url)));
        let posted = message.send_by(post).await?.json::<WithId<serenity::all::MessageId>>().await;
        Ok(posted.ok().map(|posted| MessageId(posted.id.get())))
    }

    /// `payload` is [`Message::rewrite`] or [`Message::retell`].
    pub async fn edit(
        &self,
        channel: ChannelId,
        id: MessageId,
        message: Message,
        payload: fn(Message) -> Payload,
    ) -> Result<(), RestError> {
        let url = format!("{}/{}", self.messages(channel), id.0);
        let edit = |message| self.send(payload(message).put_in(self.web.patch(&url)));
        message.send_by(edit).await.map(drop)
    }

    /// A public first response. It asks for the reply's id, which serenity's own call cannot.
    pub async fn reply(
        &self,
        id: InteractionId,
        token: &str,
        message: Message,
    ) -> Result<Option<MessageId>, RestError> {
        let url = format!("{}/interactions/{id}/{token}/callback?with_response=true", self.base);
        let response = self.answer(message.reply().put_in(self.web.post(url))).await?;
        let callback = response.json::<Callback>().await;
        Ok(callback.ok().map(|callback| MessageId(callback.resource.message.id.get())))
    }

    /// Edits a command's reply, while its token lasts.
    pub async fn retell_reply(&self, token: &str, message: Message) -> Option<()> {
        let application = self.application.get()?;
        let url = format!("{}/webhooks/{application}/{token}/messages/@original", self.base);
        self.answer(message.retell().put_in(self.web.patch(url))).await.ok().map(drop)
    }

    /// What goes by an interaction's token counts toward no limit of the bot's, so it never waits.
    async fn answer(&self, request: RequestBuilder) -> Result<Response, RestError> {
        let response = self.signed(request).send().await.map_err(unsure)?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        Err(classify(status, &response.json().await.unwrap_or_default()))
    }

    /// serenity has only the deprecated routes for pins.
    pub async fn pin(
        &self,
        channel: ChannelId,
        id: MessageId,
        pinned: bool,
    ) -> Result<(), RestError> {
        let url = format!("{}/pins/{}", self.messages(channel), id.0);
        self.send(if pinned {
            self.web.put(url).header(CONTENT_LENGTH, 0)
        } else {
            self.web.delete(url)
        })
        .await
        .map(drop)
    }

    pub async fn unarchive(&self, thread: ChannelId) -> Result<(), RestError> {
        self.send(
            self.web
                .patch(format!("{}/channels/{}", self.base, thread.0))
                .json(&EditThread::new().archived(false)),
        )
        .await
        .map(drop)
    }

    pub async fn look_up(&self, server: ServerId) -> Result<(), RestError> {
        self.send(self.web.get(format!("{}/guilds/{}", self.base, server.0))).await.map(drop)
    }

    pub async fn look_in(&self, channel: ChannelId) -> Result<(), RestError> {
        self.send(self.web.get(format!("{}/channels/{}", self.base, channel.0))).await.map(drop)
    }

    /// What the bot has posted after an id, as far as a footer that is `wanted`. `None` if the
    /// history cannot show whether there is one.
    pub async fn history(
        &self,
        channel: ChannelId,
        mut after: u64,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<History>, RestError> {
        let mut footers = History::new();
        for number in 0..HISTORY_PAGES {
            let Some(page) =
                self.page(channel, format!("after={after}&limit={HISTORY_PAGE}")).await?
            else {
                break;
            };
            // Without Read Message History, Discord lists nothing at all.
            if number == 0 && page.is_empty() {
                let any = self.page(channel, "limit=1".to_owned()).await?;
                return Ok(any.filter(|page| !page.is_empty()).map(|_| footers));
            }
            after = page.iter().map(|posted| posted.id.get()).max().unwrap_or(after);
            let own = page.iter().filter(|posted| Some(&posted.author.id) == self.me.get());
            footers.extend(own.filter_map(|posted| {
                let footer = posted.embeds.last()?["footer"]["text"].as_str()?;
                Some((
                    footer.trim_end_matches(PERHAPS_REPEATED).to_owned(),
                    MessageId(posted.id.get()),
                ))
            }));
            if page.len() < HISTORY_PAGE || footers.iter().any(|(footer, _)| wanted(footer)) {
                return Ok(Some(footers));
            }
        }
        Ok(None)
    }

    async fn page(
        &self,
        channel: ChannelId,
        query: String,
    ) -> Result<Option<Vec<Posted>>, RestError> {
        match self.send(self.web.get(format!("{}?{query}", self.messages(channel)))).await {
            Ok(response) => Ok(response.json().await.ok()),
            Err(RestError::Blocked(code)) if code != NO_ACCESS => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    fn signed(&self, request: RequestBuilder) -> RequestBuilder {
        request
            .header(AUTHORIZATION, &self.authorization)
            .header(USER_AGENT, serenity::constants::USER_AGENT)
    }

    fn messages(&self, channel: ChannelId) -> String {
        format!("{}/channels/{}/messages", self.base, channel.0)
    }

    /// Whether any request is waiting for its turn.
    pub fn is_pressed(&self) -> bool {
        self.posting.try_write().is_err() || self.editing.try_lock().is_err()
    }

    /// A post may hold a ping or a summary, so it waits behind at most one edit.
    async fn wait_for_a_turn(&self, method: &Method) {
        if [Method::POST, Method::GET].contains(method) {
            let _posting = self.posting.read().await;
            return self.pace.until_ready().await;
        }
        let _first = self.editing.lock().await;
        while self.posting.try_write().is_err() {
            tokio::time::sleep(GIVING_WAY).await;
        }
        self.pace.until_ready().await;
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, RestError> {
        let request = self.signed(request).build().map_err(unsure)?;
        let bucket = bucket(&request);
        self.wait_out_limits(&bucket).await?;
        self.wait_for_a_turn(request.method()).await;
        // Another request may have met a limit while this one waited for its turn.
        self.wait_out_limits(&bucket).await?;

        let response = self.web.execute(request).await.map_err(unsure)?;
        let header = |name| response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok();
        if let (Some(0.0), Some(after)) =
            (header("x-ratelimit-remaining"), header("x-ratelimit-reset-after"))
        {
            self.note_spent(bucket.clone(), seconds(after));
        }
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let retry_after = header("retry-after");
        let mut problem: ErrorBody = response.json().await.unwrap_or_default();
        problem.retry_after = problem.retry_after.or(retry_after);
        let failure = classify(status, &problem);
        match failure {
            RestError::RateLimited(wait) if problem.global => {
                *lock(&self.quiet_until) = Instant::now() + wait;
            }
            RestError::RateLimited(wait) => self.note_spent(bucket, wait),
            _ => {}
        }
        Err(failure)
    }

    async fn wait_out_limits(&self, bucket: &Bucket) -> Result<(), RestError> {
        loop {
            let mut until = *lock(&self.quiet_until);
            if let Some(spent_until) = lock(&self.spent).get(bucket) {
                until = until.max(*spent_until);
            }
            let wait = until.saturating_duration_since(Instant::now());
            if wait.is_zero() {
                return Ok(());
            }
            if wait > LONGEST_PAUSE {
                return Err(RestError::RateLimited(wait));
            }
            tokio::time::sleep(wait).await;
        }
    }

    /// A limit is for the route and channel, so it holds for posts and boards alike.
    fn note_spent(&self, bucket: Bucket, wait: Duration) {
        let now = Instant::now();
        let mut spent = lock(&self.spent);
        spent.retain(|_, until| *until > now);
        let until = spent.entry(bucket).or_insert(now);
        *until = (now + wait).max(*until);
    }
}

/// No second holds more than `limit`: four fifths of it go through the second, and a sixth at once.
fn quota(limit: NonZeroU32) -> Quota {
    let part = |part: u32| NonZeroU32::new(part.min(1_000_000)).unwrap_or(NonZeroU32::MIN);
    Quota::per_second(part(limit.get() / 5 * 4)).allow_burst(part(limit.get() / 6))
}

/// An address may hold a token.
fn unsure(error: reqwest::Error) -> RestError {
    RestError::Unsure(error.without_url().to_string())
}

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.clamp(0.05, 86_400.0)).unwrap_or(Duration::from_secs(5))
}

fn bucket(request: &Request) -> Bucket {
    let path = request.url().path();
    let route =
        if path.contains("/messages/") { path.trim_end_matches(char::is_numeric) } else { path };
    (request.method().clone(), route.to_owned())
}

/// Goes by Discord's code first, since one code comes with several statuses.
fn classify(status: StatusCode, problem: &ErrorBody) -> RestError {
    match (status, problem.code) {
        (StatusCode::TOO_MANY_REQUESTS, _) => {
            RestError::RateLimited(seconds(problem.retry_after.unwrap_or(5.0)))
        }
        (StatusCode::UNAUTHORIZED, _) => RestError::TokenRejected,
        // An unknown channel or server; a repeated nonce whose message was deleted.
        (_, code @ (10003 | 10004 | 10008)) => RestError::Gone(code),
        // A body that is invalid, empty or too large, the wrong kind of channel, or a filter.
        (
            _,
            code @ (50035 | 50006 | 50109 | 40005 | 50045 | 50008 | 50024 | 40058 | 200_000
            | 240_000),
        ) => RestError::Rejected(code),
        (_, NOT_THE_AUTHOR) => RestError::Rejected(NOT_THE_AUTHOR),
        (_, code) if status.is_client_error() && code != 130_000 => RestError::Blocked(code),
        _ => RestError::Unsure(format!("HTTP {}", status.as_u16())),
    }
}
