//! The courier's requests. serenity, with its limiter off, would drop a 429's `retry_after`.

use crate::ids::ServerId;
use std::num::NonZeroU32;
use std::time::Duration;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use reqwest::header::{AUTHORIZATION, USER_AGENT};
use reqwest::multipart::{Form, Part};
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serenity::all::{CreateAttachment, CreateMessage};
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::config::Config;
use crate::ids::MessageId;
use crate::ids::{ChannelId, InteractionId};
use reqwest::header::CONTENT_LENGTH;
use serenity::all::{EditMessage, EditThread};

/// Discord allows a bot 50 requests in any second: this many at once, and as many again through it.
const PACE: NonZeroU32 = NonZeroU32::MIN.saturating_add(23);
const HISTORY_PAGE: usize = 100;
const HISTORY_PAGES: usize = 10;

pub struct Rest {
    web: reqwest::Client,
    base: String,
    authorization: String,
    pace: DefaultDirectRateLimiter,
    /// The end of a global rate limit.
    quiet_until: Mutex<Instant>,
}

#[derive(Debug, PartialEq)]
pub enum Failure {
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
struct Problem {
    code: u32,
    retry_after: Option<f64>,
    global: bool,
}

#[derive(Deserialize)]
struct Posted {
    id: serenity::all::MessageId,
    #[serde(default)]
    embeds: Vec<serenity::all::Embed>,
}

impl Rest {
    pub fn new(config: &Config, web: reqwest::Client) -> Self {
        let base = config.api_url.as_ref().map_or("https://discord.com", |url| url.as_str());
        Self {
            web,
            base: format!("{}/api/v10", base.trim_end_matches('/')),
            authorization: format!("Bot {}", config.token),
            pace: RateLimiter::direct(Quota::per_second(PACE)),
            quiet_until: Mutex::new(Instant::now()),
        }
    }

    pub async fn post(
        &self,
        channel: ChannelId,
        message: &CreateMessage,
        file: Option<CreateAttachment>,
    ) -> Result<Option<MessageId>, Failure> {
        let request = self.web.post(self.messages(channel));
        let request = match file {
            None => request.json(message),
            Some(file) => {
                let json = serde_json::to_string(message).map_err(|_| Failure::Rejected(0))?;
                let file = Part::bytes(file.data).file_name(file.filename);
                request.multipart(Form::new().text("payload_json", json).part("files[0]", file))
            }
        };
        Ok(self
            .send(request)
            .await?
            .json::<Posted>()
            .await
            .ok()
            .map(|posted| MessageId(posted.id.get())))
    }

    pub async fn edit(
        &self,
        channel: ChannelId,
        id: MessageId,
        message: &EditMessage,
    ) -> Result<(), Failure> {
        self.send(self.web.patch(format!("{}/{}", self.messages(channel), id.0)).json(message))
            .await
            .map(drop)
    }

    /// serenity has only the deprecated routes for pins.
    pub async fn pin(
        &self,
        channel: ChannelId,
        id: MessageId,
        pinned: bool,
    ) -> Result<(), Failure> {
        let url = format!("{}/pins/{}", self.messages(channel), id.0);
        self.send(if pinned {
            self.web.put(url).header(CONTENT_LENGTH, 0)
        } else {
            self.web.delete(url)
        })
        .await
        .map(drop)
    }

    pub async fn unarchive(&self, thread: ChannelId) -> Result<(), Failure> {
        self.send(
            self.web
                .patch(format!("{}/channels/{}", self.base, thread.0))
                .json(&EditThread::new().archived(false)),
        )
        .await
        .map(drop)
    }

    pub async fn look_up(&self, server: ServerId) -> Result<(), Failure> {
        self.send(self.web.get(format!("{}/guilds/{}", self.base, server.0))).await.map(drop)
    }

    /// The footers and ids of the messages after `cause`, as far as the one with `wanted`.
    pub async fn footers_after(
        &self,
        channel: ChannelId,
        cause: InteractionId,
        wanted: &str,
    ) -> Result<Vec<(String, MessageId)>, Failure> {
        let (mut footers, mut after) = (Vec::new(), cause.0);
        for _ in 0..HISTORY_PAGES {
            let url = format!("{}?after={after}&limit={HISTORY_PAGE}", self.messages(channel));
            let page: Vec<Posted> = match self.send(self.web.get(url)).await {
                Ok(response) => response
                    .json()
                    .await
                    .map_err(|_| Failure::Unsure("unreadable history".into()))?,
                // With no history to go by, a second copy is better than none.
                Err(Failure::Blocked(_)) => break,
                Err(failure) => return Err(failure),
            };
            let is_last = page.len() < HISTORY_PAGE;
            after = page.iter().map(|posted| posted.id.get()).max().unwrap_or(after);
            footers.extend(page.into_iter().filter_map(|posted| {
                Some((posted.embeds.into_iter().next()?.footer?.text, MessageId(posted.id.get())))
            }));
            if is_last || footers.iter().any(|(footer, _)| footer == wanted) {
                break;
            }
        }
        Ok(footers)
    }

    fn messages(&self, channel: ChannelId) -> String {
        format!("{}/channels/{}/messages", self.base, channel.0)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let quiet_until = *self.quiet_until.lock().await;
        tokio::time::sleep_until(quiet_until).await;
        self.pace.until_ready().await;
        let request = request
            .header(AUTHORIZATION, &self.authorization)
            .header(USER_AGENT, serenity::constants::USER_AGENT);
        let response = request
            .send()
            .await
            .map_err(|error| Failure::Unsure(error.without_url().to_string()))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let header = response
            .headers()
            .get("retry-after")
            .and_then(|value| value.to_str().ok()?.parse().ok());
        let mut problem: Problem = response.json().await.unwrap_or_default();
        problem.retry_after = problem.retry_after.or(header);
        let failure = classify(status, &problem);
        if let (Failure::RateLimited(wait), true) = (&failure, problem.global) {
            *self.quiet_until.lock().await = Instant::now() + *wait;
        }
        Err(failure)
    }
}

/// Goes by Discord's code first, since one code comes with several statuses.
fn classify(status: StatusCode, problem: &Problem) -> Failure {
    match (status, problem.code) {
        (StatusCode::TOO_MANY_REQUESTS, _) => {
            let seconds = problem.retry_after.unwrap_or(5.0).clamp(0.05, 86_400.0);
            Failure::RateLimited(
                Duration::try_from_secs_f64(seconds).unwrap_or(Duration::from_secs(5)),
            )
        }
        (StatusCode::UNAUTHORIZED, _) => Failure::TokenRejected,
        // An unknown channel or server; a repeated nonce whose message was deleted.
        (_, code @ (10003 | 10004 | 10008)) => Failure::Gone(code),
        // A body that is invalid, empty or too large, the wrong kind of channel, or a filter.
        (
            _,
            code @ (50035 | 50006 | 50109 | 40005 | 50045 | 50008 | 50024 | 40058 | 200_000
            | 240_000),
        ) => Failure::Rejected(code),
        (_, code) if status.is_client_error() && code != 130_000 => Failure::Blocked(code),
        _ => Failure::Unsure(format!("HTTP {}", status.as_u16())),
    }
}
