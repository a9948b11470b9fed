//! The gateway's sessions: when to open one, and whether players can reach the bot through it.
//!
//! serenity's own queue opens sockets with no timeout and logs in with no back-off, so the bot
//! starts each shard itself, and leaves serenity to run it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use serenity::all::{
    Client, ConnectionStage, Framework, GatewayError, GatewayIntents, RawEventHandler, Shard,
    ShardId, ShardInfo, ShardManager, ShardMessenger, ShardRunner, ShardRunnerInfo,
    ShardRunnerOptions,
};
use tokio::sync::{Mutex, Notify, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::rest::{Failure, Logins, Rest, persist};
use super::without_secrets;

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
struct Pulse {
    /// When the last heartbeat that was acknowledged was sent.
    acked: Option<Instant>,
    latency: Option<Duration>,
}

/// What is known of each shard.
#[derive(Clone)]
pub struct Pulses {
    shards: watch::Sender<Vec<Pulse>>,
    wanted: Arc<Notify>,
}

fn last_ack(shards: &[Pulse]) -> Option<Instant> {
    shards.iter().map(|pulse| pulse.acked).min().flatten()
}

impl Pulses {
    pub fn new(shards: u32) -> Self {
        Self {
            shards: watch::Sender::new(vec![Pulse::default(); shards as usize]),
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

    fn note(&self, shard: ShardId, change: impl FnOnce(&mut Pulse)) {
        self.shards.send_modify(|all| all.get_mut(shard.0 as usize).map_or((), change));
    }
}

pub struct Gateway {
    pub client: Client,
    pub rest: Arc<Rest>,
    pub framework: Arc<dyn Framework>,
    pub events: Arc<dyn RawEventHandler>,
    pub pulses: Pulses,
    pub next_login: Mutex<Instant>,
}

impl Gateway {
    /// Keeps every shard connected, until Discord refuses the bot for good.
    pub async fn run(&self) -> Failure {
        // A shard that ends asks serenity's queue for another, which then waits here for ever.
        std::mem::forget(Arc::clone(&self.client.ws_url).lock_owned().await);
        let total = u32::try_from(self.pulses.shards.borrow().len()).unwrap_or(1);
        let shards = (0..total).map(|id| self.keep(ShardInfo { id: ShardId(id), total }));
        try_join_all(shards).await.err().unwrap_or(Failure::TokenRejected)
    }

    async fn keep(&self, info: ShardInfo) -> Result<(), Failure> {
        let mut backoff = Duration::ZERO;
        loop {
            let shard = persist("open the gateway", || self.log_in(info)).await?;
            let began = Instant::now();
            self.attend(shard).await?;
            self.pulses.note(info.id, |pulse| *pulse = Pulse::default());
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
    async fn log_in(&self, info: ShardInfo) -> Result<Shard, Failure> {
        let mut next_login = self.next_login.lock().await;
        sleep_until(*next_login).await;
        let door = self.rest.door().await?;
        let Logins { remaining, reset_after } = door.session_start_limit;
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
            timeout(GIVE_UP, opening).await.map_err(|_| Failure::Unsure("timed out".into()))?;
        *next_login = Instant::now() + BETWEEN_LOGINS;
        opened.map_err(|error| Failure::Unsure(without_secrets(&error)))
    }

    /// Runs one session to its end.
    async fn attend(&self, shard: Shard) -> Result<(), Failure> {
        let (id, manager) = (shard.shard_info().id, &self.client.shard_manager);
        let mut runner = ShardRunner::new(ShardRunnerOptions {
            data: Arc::clone(&self.client.data),
            event_handlers: Vec::new(),
            raw_event_handlers: vec![Arc::clone(&self.events)],
            framework: Some(Arc::clone(&self.framework)),
            manager: Arc::clone(manager),
            shard,
            http: Arc::clone(&self.client.http),
        });
        let runner_tx = ShardMessenger::new(&runner);
        let info =
            ShardRunnerInfo { latency: None, runner_tx, stage: ConnectionStage::Disconnected };
        manager.runners.lock().await.insert(id, info);
        let running =
            AbortOnDropHandle::new(tokio::spawn(async move { Box::pin(runner.run()).await }));
        tokio::select! {
            ended = running => match ended {
                Ok(Err(serenity::Error::Gateway(GatewayError::InvalidAuthentication))) => Err(Failure::TokenRejected),
                Ok(Err(_)) => Err(Failure::Rejected(0)),
                _ => Ok(()),
            },
            () = self.take_pulses(manager, id) => Ok(()),
        }
    }

    /// Returns once the session has been silent for too long.
    async fn take_pulses(&self, manager: &ShardManager, id: ShardId) {
        let mut alive = Instant::now();
        while alive.elapsed() < GIVE_UP {
            let (wanted, sent) = (self.pulses.wanted.notified(), Instant::now());
            let is_acked = timeout(ACK_WITHIN, self.heartbeat(manager, id)).await.is_ok();
            self.pulses.note(id, |pulse| pulse.acked = is_acked.then_some(sent));
            if is_acked {
                alive = sent;
                timeout(PULSE, wanted).await.ok();
            }
        }
    }

    /// serenity's only sign of an ack is that it writes down a latency. That is a true one when
    /// the heartbeat was its own.
    async fn heartbeat(&self, manager: &ShardManager, id: ShardId) {
        let mut is_sent = false;
        loop {
            let mut runners = manager.runners.lock().await;
            if let Some(runner) =
                runners.get_mut(&id).filter(|it| it.stage == ConnectionStage::Connected)
            {
                match (runner.latency.take(), is_sent) {
                    (Some(_), true) => return,
                    (None, true) => {}
                    (latency, false) => {
                        self.pulses.note(id, |pulse| pulse.latency = latency.or(pulse.latency));
                        runner.runner_tx.websocket_message(r#"{"op":1,"d":null}"#.into());
                        is_sent = true;
                    }
                }
            }
            drop(runners);
            sleep(Duration::from_millis(100)).await;
        }
    }
}
