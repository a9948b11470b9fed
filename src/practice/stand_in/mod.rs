//! A stand-in for Discord on loopback: a gateway, the routes that the bot uses, and their limits.
//!
//! It depends on nothing else in the crate, so that tests of the real process can share it.

mod answers;
mod checks;
mod client;
mod gateway;
mod kinds;
mod messages;
pub mod permissions;
mod request;
mod rest;
mod rest_error;
mod typed_command;
pub mod world;

use axum::serve::ListenerExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{any, get};
use tokio::net::TcpListener;
use tokio::sync::watch;

pub use self::client::{ClientError, Seat, operate};
pub use self::typed_command::{id_of, next_words};
pub use self::world::{Message, World, list, text};

/// Far longer than anything takes. It only turns a hang into an error.
const GIVE_UP: Duration = Duration::from_secs(60);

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
        let stand_in = Self { url, world: Arc::default(), changed: watch::channel(()).0 };
        let routes = Router::new()
            .route("/gateway", get(gateway::upgrade))
            .route("/attachments/{id}", get(rest::download))
            .route("/api/v10/{*path}", any(rest::serve));
        tokio::spawn(
            axum::serve(
                listener.tap_io(|stream| drop(stream.set_nodelay(true))),
                routes.layer(DefaultBodyLimit::disable()).with_state(stand_in.clone()),
            )
            .into_future(),
        );
        Ok(stand_in)
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until `probe` finds what it is looking for. `None` means that it never did.
    pub async fn until<T>(&self, probe: impl Fn(&World) -> Option<T>) -> Option<T> {
        let mut changes = self.changed.subscribe();
        let found = async {
            loop {
                if let Some(found) = probe(&self.world()) {
                    return Some(found);
                }
                changes.changed().await.ok()?;
            }
        };
        tokio::time::timeout(GIVE_UP, found).await.ok().flatten()
    }
}
