//! Discord's side: slash commands, buttons, suggestions, rendering, and the courier.

mod answer;
mod background;
mod bot;
mod caller;
mod commands;
mod components;
mod courier;
mod custom_id;
mod events;
mod flood_limit;
mod gateway;
mod health;
mod membership;
mod payload;
mod picture;
mod pings;
mod render;
mod responder;
mod rest;
mod salvage;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use tokio_util::task::TaskTracker;

#[cfg(feature = "practice")]
pub use self::background::BackgroundTasks as Chores;
pub use self::bot::{Bot, check_token};
use self::courier::Courier;
#[cfg(all(test, feature = "practice"))]
pub use self::custom_id::decode as decode_custom_id;
use crate::ids::ServerId;
use crate::table::Tables;

/// What every handler shares.
#[derive(Clone)]
struct Services {
    tables: Arc<Tables>,
    courier: Courier,
    rest: Arc<rest::Rest>,
    /// For fetching the files that users attach.
    web: reqwest::Client,
    /// For sending files, which takes longer than anything else may.
    patient: Arc<serenity::all::Http>,
    /// Those that the bot is a member of.
    servers: Arc<Mutex<HashSet<ServerId>>>,
    invite: Arc<str>,
    /// Work in hand, which a clean stop waits for.
    work: TaskTracker,
    flood_limiter: Arc<flood_limit::FloodLimiter>,
    metrics: Arc<health::Metrics>,
}

/// Handlers answer their own errors, so that each gets a reply.
type Never = std::convert::Infallible;
type CommandContext<'a> = poise::Context<'a, Services, Never>;

/// An error's status and code. Its own text may hold a URL, and so a token.
fn without_secrets(error: &serenity::Error) -> String {
    use serenity::all::HttpError;
    match error {
        serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) => {
            format!("HTTP {}, code {}", response.status_code.as_u16(), response.error.code)
        }
        serenity::Error::Http(HttpError::Request(error)) if error.is_timeout() => {
            "timed out".to_owned()
        }
        serenity::Error::Http(_) => "no connection".to_owned(),
        serenity::Error::Json(_) => "an answer that could not be read".to_owned(),
        other => other.to_string(),
    }
}
