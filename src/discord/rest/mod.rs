//! The requests that the bot sends to Discord's REST API itself.
//!
//! serenity's rate limiter is off, because it ignores `DISCORD_API_URL` and keeps an entry for
//! every interaction. With it off, serenity drops a 429's `retry_after`. So every request that
//! needs the bot's token goes through reqwest here, and is paced by `rate_limits`.

pub mod code;
mod error;
mod history;
mod payload;
mod rate_limits;

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_LENGTH, USER_AGENT};
use reqwest::{RequestBuilder, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serenity::all::{self as api, ApplicationId, CreateCommand, EditThread};

use self::error::ErrorBody;
pub use self::error::RestError;
pub use self::history::History;
pub use self::payload::Payload;
use self::rate_limits::{Bucket, RateLimits};
use super::render::OutgoingMessage;
use crate::config::Config;
use crate::ids::{ChannelId, MessageId, ServerId};

const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

/// A client for Discord's REST API.
pub struct Rest {
    client: reqwest::Client,
    base_url: String,
    authorization: String,
    rate_limits: RateLimits,
    /// Known once the application has been looked up.
    own_ids: OnceLock<OwnIds>,
}

struct OwnIds {
    application: ApplicationId,
    user: api::UserId,
}

impl Rest {
    pub fn new(config: &Config, client: reqwest::Client) -> Self {
        let host = config.api_url.as_ref().map_or("https://discord.com", |url| url.as_str());
        Self {
            client,
            base_url: format!("{}/api/v10", host.trim_end_matches('/')),
            authorization: format!("Bot {}", config.token),
            rate_limits: RateLimits::new(config.request_limit),
            own_ids: OnceLock::new(),
        }
    }

    /// Looks up the bot's application, and remembers its ids for later requests.
    pub async fn application(&self) -> Result<Application, RestError> {
        let url = format!("{}/oauth2/applications/@me", self.base_url);
        let application: Application = self.get_json(url).await?;
        let user = match &application.bot {
            Some(bot) => bot.id,
            None => application.id.get().into(),
        };
        self.own_ids.get_or_init(|| OwnIds { application: application.id, user });
        Ok(application)
    }

    pub async fn gateway_info(&self) -> Result<GatewayInfo, RestError> {
        self.get_json(format!("{}/gateway/bot", self.base_url)).await
    }

    pub async fn register_commands(
        &self,
        application: ApplicationId,
        commands: &[CreateCommand],
    ) -> Result<(), RestError> {
        let url = format!("{}/applications/{application}/commands", self.base_url);
        self.send(self.client.put(url).json(commands)).await?;
        Ok(())
    }

    /// Posts a message, and gives its id if the answer can be read. For a few minutes, Discord
    /// answers a repeated nonce with the first message, and posts nothing.
    pub async fn post(
        &self,
        channel: ChannelId,
        message: OutgoingMessage,
        nonce: &str,
    ) -> Result<Option<MessageId>, RestError> {
        let url = self.messages_url(channel);
        let post = |message: OutgoingMessage| {
            self.send(message.into_new_message(nonce).put_in(self.client.post(&url)))
        };
        let response = message.send_with_fallbacks(post).await?;
        let posted = response.json::<WithId<api::MessageId>>().await.ok();
        Ok(posted.map(|posted| MessageId(posted.id.get())))
    }

    /// Replaces the whole of a message.
    pub async fn replace_message(
        &self,
        channel: ChannelId,
        id: MessageId,
        message: OutgoingMessage,
    ) -> Result<(), RestError> {
        self.edit(channel, id, message, OutgoingMessage::into_whole_edit).await
    }

    /// Edits a message, but leaves its buttons as they were posted.
    pub async fn update_message(
        &self,
        channel: ChannelId,
        id: MessageId,
        message: OutgoingMessage,
    ) -> Result<(), RestError> {
        self.edit(channel, id, message, OutgoingMessage::into_partial_edit).await
    }

    async fn edit(
        &self,
        channel: ChannelId,
        id: MessageId,
        message: OutgoingMessage,
        into_payload: fn(OutgoingMessage) -> Payload,
    ) -> Result<(), RestError> {
        let url = format!("{}/{}", self.messages_url(channel), id.0);
        let edit = |message| self.send(into_payload(message).put_in(self.client.patch(&url)));
        message.send_with_fallbacks(edit).await?;
        Ok(())
    }

    /// Gives an interaction a public first response. It asks for the reply's id, which serenity's
    /// own call cannot.
    pub async fn reply(
        &self,
        interaction: api::InteractionId,
        token: &str,
        message: OutgoingMessage,
    ) -> Result<Option<MessageId>, RestError> {
        let base_url = &self.base_url;
        let url =
            format!("{base_url}/interactions/{interaction}/{token}/callback?with_response=true");
        let request = message.into_reply().put_in(self.client.post(url));
        let response = self.send_unpaced(request).await?;
        let callback = response.json::<CallbackResponse>().await.ok();
        Ok(callback.map(|callback| MessageId(callback.resource.message.id.get())))
    }

    /// Updates a command's reply through the interaction's token, and says whether that worked.
    pub async fn update_reply(&self, token: &str, message: OutgoingMessage) -> bool {
        let Some(OwnIds { application, .. }) = self.own_ids.get() else { return false };
        let url = format!("{}/webhooks/{application}/{token}/messages/@original", self.base_url);
        let request = message.into_partial_edit().put_in(self.client.patch(url));
        self.send_unpaced(request).await.is_ok()
    }

    pub async fn pin(&self, channel: ChannelId, message: MessageId) -> Result<(), RestError> {
        self.send(self.client.put(self.pin_url(channel, message)).header(CONTENT_LENGTH, 0))
            .await?;
        Ok(())
    }

    pub async fn unpin(&self, channel: ChannelId, message: MessageId) -> Result<(), RestError> {
        self.send(self.client.delete(self.pin_url(channel, message))).await?;
        Ok(())
    }

    pub async fn unarchive(&self, thread: ChannelId) -> Result<(), RestError> {
        let edit = EditThread::new().archived(false);
        self.send(self.client.patch(self.channel_url(thread)).json(&edit)).await?;
        Ok(())
    }

    /// Succeeds if the bot is in the server.
    pub async fn check_server(&self, server: ServerId) -> Result<(), RestError> {
        self.send(self.client.get(format!("{}/guilds/{}", self.base_url, server.0))).await?;
        Ok(())
    }

    /// Succeeds if the bot can see the channel.
    pub async fn check_channel(&self, channel: ChannelId) -> Result<(), RestError> {
        self.send(self.client.get(self.channel_url(channel))).await?;
        Ok(())
    }

    /// Whether any request is waiting for its share of the bot's allowance.
    pub fn is_busy(&self) -> bool {
        self.rate_limits.is_any_request_waiting()
    }

    fn channel_url(&self, channel: ChannelId) -> String {
        format!("{}/channels/{}", self.base_url, channel.0)
    }

    fn messages_url(&self, channel: ChannelId) -> String {
        format!("{}/messages", self.channel_url(channel))
    }

    fn pin_url(&self, channel: ChannelId, message: MessageId) -> String {
        format!("{}/pins/{}", self.messages_url(channel), message.0)
    }

    async fn get_json<T: DeserializeOwned>(&self, url: String) -> Result<T, RestError> {
        let response = self.send(self.client.get(url)).await?;
        response.json().await.map_err(|_| RestError::unreadable_answer())
    }

    /// Sends a request when the rate limits allow, and notes what the answer says of them.
    async fn send(&self, request: RequestBuilder) -> Result<Response, RestError> {
        let request = self.with_headers(request).build()?;
        let bucket = Bucket::of(&request);
        self.rate_limits.wait_to_send(&bucket).await?;

        let response = self.client.execute(request).await?;
        if number_in_header(&response, "x-ratelimit-remaining") == Some(0.0)
            && let Some(seconds) = number_in_header(&response, "x-ratelimit-reset-after")
        {
            self.rate_limits.pause_bucket(bucket.clone(), error::bounded_wait(seconds));
        }
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }

        let retry_after = number_in_header(&response, "retry-after");
        let mut body: ErrorBody = response.json().await.unwrap_or_default();
        body.retry_after = body.retry_after.or(retry_after);
        let error = RestError::from_response(status, &body);
        match error {
            RestError::RateLimited(wait) if body.global => self.rate_limits.pause_everything(wait),
            RestError::RateLimited(wait) => self.rate_limits.pause_bucket(bucket, wait),
            _ => {}
        }
        Err(error)
    }

    /// A request with an interaction's token counts toward no limit of the bot's, so it never
    /// waits.
    async fn send_unpaced(&self, request: RequestBuilder) -> Result<Response, RestError> {
        let response = self.with_headers(request).send().await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.json().await.unwrap_or_default();
        Err(RestError::from_response(status, &body))
    }

    fn with_headers(&self, request: RequestBuilder) -> RequestBuilder {
        request
            .header(AUTHORIZATION, &self.authorization)
            .header(USER_AGENT, serenity::constants::USER_AGENT)
    }
}

fn number_in_header(response: &Response, name: &str) -> Option<f64> {
    response.headers().get(name)?.to_str().ok()?.parse().ok()
}

/// Repeats a request while it fails for a reason that may pass: a rate limit, or a fault of
/// Discord's or of the network. `task` names the request in the log.
pub async fn retry_until_settled<T, F>(task: &str, request: impl Fn() -> F) -> Result<T, RestError>
where
    F: Future<Output = Result<T, RestError>>,
{
    let mut backoff = FIRST_BACKOFF;
    loop {
        let (wait, problem) = match request().await {
            Err(RestError::RateLimited(wait)) => (wait.max(backoff / 2), "a rate limit".to_owned()),
            Err(RestError::Unsure(problem)) => (backoff, problem),
            // With no code it is not Discord that refuses, but something on the way.
            Err(RestError::Blocked(code::NONE)) => (backoff, "a refusal with no code".to_owned()),
            settled => return settled,
        };
        tracing::warn!(problem, seconds = wait.as_secs(), "could not {task}, so I will try again");
        tokio::time::sleep(wait).await;
        backoff = (backoff * 2).min(LONGEST_BACKOFF);
    }
}

// Discord's answers. Each type has only the fields that the bot needs, so that nothing odd in the
// others can spoil it.

#[derive(Deserialize)]
pub struct Application {
    pub id: ApplicationId,
    pub name: String,
    bot: Option<WithId<api::UserId>>,
}

/// Where and how the bot may connect to the gateway.
#[derive(Deserialize)]
pub struct GatewayInfo {
    pub url: String,
    shards: u32,
    pub session_start_limit: SessionStartLimit,
}

impl GatewayInfo {
    pub fn shard_count(&self) -> u32 {
        self.shards.max(1)
    }
}

/// What is left of the day's logins.
#[derive(Deserialize)]
pub struct SessionStartLimit {
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
}

/// Any object, of which only the id is read.
#[derive(Deserialize)]
struct WithId<T> {
    id: T,
}

/// What an interaction's first response made.
#[derive(Deserialize)]
struct CallbackResponse {
    resource: CallbackResource,
}

#[derive(Deserialize)]
struct CallbackResource {
    message: WithId<api::MessageId>,
}
