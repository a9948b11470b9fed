//! A stand-in for Discord on loopback: a gateway, the routes that the bot uses, and their limits.
//!
//! All that it remembers is one [`World`]. People change that through `client`, and the bot through
//! `gateway` and `rest`. A request that is the bot's own fault is noted as a violation.
//!
//! It depends on nothing else in the crate, so that tests of the real process can share it.

mod channel_routes;
mod checks;
mod client;
mod controls;
mod gateway;
mod interaction_routes;
mod json;
pub mod kinds;
mod message;
pub mod permissions;
mod refusal;
mod request;
mod rest;
pub mod snowflake;
mod typed_command;
pub mod world;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{any, get};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::sync::watch;

pub use self::client::{ChannelMember, ClientError};
pub use self::controls::{LabelMatch, entries_of, press_data, text_boxes};
pub use self::json::{list, text};
pub use self::message::BotMessage;
pub use self::snowflake::id_of;
pub use self::typed_command::next_words;
pub use self::world::World;

/// Far longer than anything takes. It only turns a hang into an error.
const GIVE_UP: Duration = Duration::from_secs(60);

/// A handle on a running stand-in.
#[derive(Clone)]
pub struct StandIn {
    pub url: String,
    world: Arc<Mutex<World>>,
    changed: watch::Sender<()>,
}

impl StandIn {
    /// The one token that it accepts.
    pub const TOKEN: &str = "practice.token.only";

    pub async fn start() -> std::io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let stand_in = Self { url, world: Arc::default(), changed: watch::Sender::new(()) };

        let routes = Router::new()
            .route("/gateway", get(gateway::upgrade))
            .route("/attachments/{id}", get(rest::download))
            .route("/api/v10/{*path}", any(rest::serve))
            .layer(DefaultBodyLimit::disable())
            .with_state(stand_in.clone());
        let listener = listener.tap_io(|stream| {
            stream.set_nodelay(true).ok();
        });
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(stand_in)
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until `probe` finds what it is looking for. `None` means that it never did.
    pub async fn until<T>(&self, probe: impl Fn(&World) -> Option<T>) -> Option<T> {
        let mut changes = self.changed.subscribe();
        let search = async {
            loop {
                if let Some(found) = probe(&self.world()) {
                    return Some(found);
                }
                changes.changed().await.ok()?;
            }
        };
        tokio::time::timeout(GIVE_UP, search).await.ok().flatten()
    }

    /// Has everyone who waits in [`Self::until`] look again.
    fn announce_change(&self) {
        self.changed.send_replace(());
    }
}
