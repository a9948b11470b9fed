//! The gateway's sessions: when to open one, and whether players can reach the bot through it.
//!
//! serenity's own queue opens sockets with no timeout and logs in with no back-off, so the bot
//! starts each shard itself, and leaves serenity to run it.

mod session;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use serenity::all::{
    Client, Framework, GatewayIntents, RawEventHandler, Shard, ShardId, ShardInfo,
};
use tokio::sync::{Mutex, Notify, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::discord::rest::{Rest, RestError, SessionStartLimit, persist};
use crate::discord::without_secrets;

/// The one intent tells of servers and channels that come and go.
pub const INTENTS: GatewayIntents = GatewayIntents::GUILDS;
/// Between heartbeats of our own. Discord's interval is longer than a short deadline.
const PULSE: Duration = Duration::from_secs(5);
const ACK_WITHIN: Duration = Duration::from_secs(3);
/// How long a socket may take to open, and a session may go without an ack.
const GIVE_UP: Duration = Duration::from_secs(20);
/// Discord's rule for any two logins.
const BETWEEN_LOGINS: Duration = Duration::from_secs(5);
const LONGEST_BACKOFF: Duration = Duration::from_secs(900);
/// With fewer of the day's 1,000 logins left, they are spread over the time that is left.
const FEW_LOGINS: u32 = 100;
const LOGINS_KEPT_BACK: u32 = 10;

#[derive(Clone, Copy, Default)]
struct ShardStatus {
    /// When the last heartbeat that was acknowledged was sent.
    acked: Option<Instant>,
    latency: Option<Duration>,
}

/// What is known of each shard.
#[derive(Clone)]
pub struct GatewayStatus {
    shards: watch::Sender<Vec<ShardStatus>>,
    wanted: Arc<Notify>,
}

fn last_ack(shards: &[ShardStatus]) -> Option<Instant> {
    shards.iter().map(|pulse| pulse.acked).min().flatten()
}

impl GatewayStatus {
    pub fn new(shards: u32) -> Self {
        Self {
            shards: watch::Sender::new(vec![ShardStatus::default(); shards as usize]),
            wanted: Arc::default(),
        }
    }

    /// When every shard was last known to be connected, if that was a moment ago.
    pub fn connected(&self) -> Option<Instant> {
        last_ack(&self.shards.borrow()).filter(|at| at.elapsed() < PULSE + 2 * ACK_WITHIN)
    }

    /// Asks Discord, there and then.
    pub async fn confirm(&self) -> bool {
        let (asked, mut shards) = (Instant::now(), self.shards.subscribe());
        self.wanted.notify_waiters();
        timeout(ACK_WITHIN, shards.wait_for(|all| last_ack(all) >= Some(asked))).await.is_ok()
    }

    pub fn latency(&self) -> Option<Duration> {
        self.shards.borrow().iter().filter_map(|pulse| pulse.latency).max()
    }

    fn shard_count(&self) -> u32 {
        u32::try_from(self.shards.borrow().len()).unwrap_or(1)
    }

    fn start_over(&self, shards: u32) {
        self.shards.send_replace(vec![ShardStatus::default(); shards as usize]);
    }

    fn note(&self, shard: ShardId, change: impl FnOnce(&mut ShardStatus)) {
        self.shards.send_modify(|all| all.get_mut(shard.0 as usize).map_or((), change));
    }
}

pub struct Gateway {
    pub client: Client,
    pub rest: Arc<Rest>,
    pub framework: Arc<dyn Framework>,
    pub events: Arc<dyn RawEventHandler>,
    pub pulses: GatewayStatus,
    pub next_login: Mutex<Instant>,
}

enum Login {
    Open(Box<Shard>),
    /// Discord now wants this many.
    Resharded(u32),
}

/// Why every shard stops.
#[derive(derive_more::From)]
enum Interruption {
    #[from]
    Refused(RestError),
    Resharded(u32),
}

impl Gateway {
    /// Keeps every shard connected, until Discord refuses the bot for good.
    pub async fn run(&self) -> RestError {
        // A shard that ends asks serenity's queue for another, which then waits here for ever.
        std::mem::forget(Arc::clone(&self.client.ws_url).lock_owned().await);
        loop {
            let total = self.pulses.shard_count();
            let shards = (0..total).map(|id| self.keep(ShardInfo { id: ShardId(id), total }));
            match try_join_all(shards).await {
                Err(Interruption::Refused(failure)) => return failure,
                Err(Interruption::Resharded(shards)) => {
                    tracing::info!(shards, "Discord wants another number of shards");
                    self.pulses.start_over(shards);
                }
                Ok(_) => return RestError::Rejected(0),
            }
        }
    }

    async fn keep(&self, info: ShardInfo) -> Result<Infallible, Interruption> {
        let mut backoff = Duration::ZERO;
        loop {
            let shard = match persist("open the gateway", || self.log_in(info)).await? {
                Login::Open(shard) => shard,
                Login::Resharded(shards) => return Err(Interruption::Resharded(shards)),
            };
            let began = Instant::now();
            session::attend(self, *shard).await?;
            self.pulses.note(info.id, |pulse| *pulse = ShardStatus::default());
            if began.elapsed() > LONGEST_BACKOFF {
                backoff = Duration::ZERO;
            }
            tracing::warn!(
                shard = info.id.0,
                seconds = backoff.as_secs(),
                "a session ended; logging in again"
            );
            sleep(backoff).await;
            backoff = (backoff * 2 + BETWEEN_LOGINS).min(LONGEST_BACKOFF);
        }
    }

    /// Discord resets the token at the 1,000th login in a day, so each one asks how many are left.
    async fn log_in(&self, info: ShardInfo) -> Result<Login, RestError> {
        let mut next_login = self.next_login.lock().await;
        sleep_until(*next_login).await;
        let door = self.rest.door().await?;
        // serenity does not tell why a session was closed, and too few shards is one cause.
        if door.shards.max(1) != info.total {
            return Ok(Login::Resharded(door.shards.max(1)));
        }
        let SessionStartLimit { remaining, reset_after } = door.session_start_limit;
        if remaining < FEW_LOGINS {
            let wait = Duration::from_millis(reset_after)
                / remaining.saturating_sub(LOGINS_KEPT_BACK).max(1);
            tracing::warn!(
                remaining,
                seconds = wait.as_secs(),
                "few logins are left today, so this one waits"
            );
            sleep(wait).await;
        }
        let opening = Shard::new(
            Arc::new(Mutex::new(door.url)),
            self.client.http.token(),
            info,
            INTENTS,
            None,
        );
        let opened =
            timeout(GIVE_UP, opening).await.map_err(|_| RestError::Unsure("timed out".into()))?;
        *next_login = Instant::now() + BETWEEN_LOGINS;
        let shard = opened.map_err(|error| RestError::Unsure(without_secrets(&error)))?;
        Ok(Login::Open(Box::new(shard)))
    }
}
