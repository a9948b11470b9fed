//! Everything that talks to Discord.
//!
//! An interaction comes in through the `gateway`. `commands` or `components` turns it into a
//! `Request`, `answer` has the tables decide that, and a `responder` sends back what `render` makes
//! of the result. Every public post is also a row of the outbox, and the `courier` sends those that
//! do not go as a reply, through `rest`. `bot` starts and stops it all.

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
mod picture;
mod render;
mod responder;
mod rest;
mod salvage;
mod wording;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serenity::all::Http;
use tokio_util::task::TaskTracker;

#[cfg(feature = "practice")]
pub use self::background::BackgroundTasks;
pub use self::bot::{Bot, check_token};
use self::courier::Courier;
#[cfg(all(test, feature = "practice"))]
pub use self::custom_id::decode as decode_custom_id;
use self::flood_limit::FloodLimiter;
use self::health::Metrics;
use self::rest::Rest;
use crate::config::Patience;
use crate::ids::ServerId;
use crate::table::Tables;

/// What every handler and background task works with. A clone shares all of it.
#[derive(Clone)]
struct Services {
    tables: Arc<Tables>,
    courier: Courier,
    rest: Arc<Rest>,
    /// For fetching the files that users attach.
    download_client: reqwest::Client,
    /// For sending files, which needs a longer timeout than anything else.
    upload_client: Arc<Http>,
    /// The servers that the bot is a member of.
    servers: Arc<Mutex<HashSet<ServerId>>>,
    invite_link: Arc<str>,
    /// Work in progress, which a clean stop waits for.
    work: TaskTracker,
    flood_limiter: Arc<FloodLimiter>,
    metrics: Arc<Metrics>,
    patience: Patience,
}
