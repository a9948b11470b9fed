//! Keeping the bot connected to Discord's gateway.
//!
//! serenity's own queue opens sockets with no timeout, and logs in with no back-off. So the bot
//! starts each shard itself, and leaves serenity only to run it. Each login takes the number of
//! shards that Discord wants at that moment.
//!
//! `session` watches one connection with heartbeats of its own, and `status` is what those tell the
//! rest of the bot.

mod session;
mod status;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use serenity::all::{
    Client, Framework, GatewayIntents, RawEventHandler, Shard, ShardId, ShardInfo,
};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until, timeout};

pub use self::status::GatewayStatus;
use crate::discord::rest::{Rest, RestError, SessionStartLimit, code, retry_until_settled};

/// The one intent tells of servers and channels that come and go.
pub const INTENTS: GatewayIntents = GatewayIntents::GUILDS;
/// How long a socket may take to open.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Discord's rule for any two logins.
const BETWEEN_LOGINS: Duration = Duration::from_secs(5);
/// A session that lasts longer than this also starts the back-off again from nothing.
const LONGEST_BACKOFF: Duration = Duration::from_secs(900);
/// With fewer of the day's 1,000 logins left, they are spread over the time that is left.
const FEW_LOGINS: u32 = 100;
const LOGINS_KEPT_BACK: u32 = 10;

pub struct Gateway {
    pub client: Client,
    pub rest: Arc<Rest>,
    pub framework: Arc<dyn Framework>,
    pub event_handler: Arc<dyn RawEventHandler>,
    pub status: GatewayStatus,
    /// The earliest time for the next login. A shard holds the lock while it logs in.
    pub next_login: Mutex<Instant>,
}

enum LoginOutcome {
    Opened(Box<Shard>),
    Resharded { shard_count: u32 },
}

/// Why every shard stops.
#[derive(derive_more::From)]
enum Interruption {
    #[from]
    Refused(RestError),
    Resharded {
        shard_count: u32,
    },
}

impl Gateway {
    /// Keeps every shard connected, until Discord refuses the bot for good.
    pub async fn run(&self) -> RestError {
        // A shard that ends asks serenity's queue for another. With this lock never released, the
        // queue waits for ever instead of opening one.
        std::mem::forget(Arc::clone(&self.client.ws_url).lock_owned().await);
        loop {
            let total = self.status.shard_count();
            let shards = (0..total).map(|id| ShardInfo { id: ShardId(id), total });
            match try_join_all(shards.map(|shard| self.keep_connected(shard))).await {
                Err(Interruption::Refused(error)) => return error,
                Err(Interruption::Resharded { shard_count }) => {
                    tracing::info!(shards = shard_count, "Discord wants another number of shards");
                    self.status.reset(shard_count);
                }
                // Only with no shards at all, since none ever finishes.
                Ok(_) => return RestError::Rejected(code::NONE),
            }
        }
    }

    /// Runs one session of a shard after another.
    async fn keep_connected(&self, info: ShardInfo) -> Result<Infallible, Interruption> {
        let mut backoff = Duration::ZERO;
        loop {
            let shard = match retry_until_settled("open the gateway", || self.log_in(info)).await? {
                LoginOutcome::Opened(shard) => shard,
                LoginOutcome::Resharded { shard_count } => {
                    return Err(Interruption::Resharded { shard_count });
                }
            };
            let began = Instant::now();
            session::run(self, *shard).await?;
            self.status.note_disconnected(info.id);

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

    async fn log_in(&self, info: ShardInfo) -> Result<LoginOutcome, RestError> {
        let mut next_login = self.next_login.lock().await;
        sleep_until(*next_login).await;

        // serenity does not tell why a session was closed, and too few shards is one cause.
        let gateway_info = self.rest.gateway_info().await?;
        let shard_count = gateway_info.shard_count();
        if shard_count != info.total {
            return Ok(LoginOutcome::Resharded { shard_count });
        }
        wait_if_few_logins_remain(&gateway_info.session_start_limit).await;

        let url = Arc::new(Mutex::new(gateway_info.url));
        let opening = Shard::new(url, self.client.http.token(), info, INTENTS, None);
        let opened = timeout(CONNECT_TIMEOUT, opening).await.map_err(|_| RestError::timed_out())?;
        *next_login = Instant::now() + BETWEEN_LOGINS;
        match opened {
            Ok(shard) => Ok(LoginOutcome::Opened(Box::new(shard))),
            Err(error) => Err(RestError::unsure_of_serenity(&error)),
        }
    }
}

/// Discord resets the bot's token at the 1,000th login in a day.
async fn wait_if_few_logins_remain(limit: &SessionStartLimit) {
    let remaining = limit.remaining;
    if remaining >= FEW_LOGINS {
        return;
    }
    let usable_logins = remaining.saturating_sub(LOGINS_KEPT_BACK).max(1);
    let wait = Duration::from_millis(limit.reset_after) / usable_logins;
    tracing::warn!(
        remaining,
        seconds = wait.as_secs(),
        "few logins are left today, so this one waits"
    );
    sleep(wait).await;
}
