//! One session on the gateway, which serenity's runner keeps and the bot watches.
//!
//! The bot ends a session that has gone 20 s without acknowledging a heartbeat.
//!
//! After some closes the runner loops on the dead socket without yielding, until it has something
//! to send. So it has a thread of its own, and is given a heartbeat to send when it stops yielding.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::json;
use serenity::all::{
    ConnectionStage, Context, Event, GatewayError, RawEventHandler, Shard, ShardId, ShardMessenger,
    ShardRunner, ShardRunnerInfo, ShardRunnerOptions,
};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout};

use super::Gateway;
use super::status::{ACK_TIMEOUT, BETWEEN_HEARTBEATS};
use crate::discord::rest::{RestError, code};

/// How long a session may go without an ack.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);
const BETWEEN_LOOKS_FOR_AN_ACK: Duration = Duration::from_millis(100);
/// How often the runner's thread shows that it still yields.
const BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_millis(500);
const STUCK_AFTER: Duration = Duration::from_secs(1);

/// Runs one session to its end. An error means that Discord refuses the bot for good.
pub async fn run(gateway: &Gateway, shard: Shard) -> Result<(), RestError> {
    let id = shard.shard_info().id;
    let manager = &gateway.client.shard_manager;
    let event_counter = Arc::new(EventCounter {
        count: AtomicU64::new(0),
        handler: Arc::clone(&gateway.event_handler),
    });
    let runner = ShardRunner::new(ShardRunnerOptions {
        data: Arc::clone(&gateway.client.data),
        event_handlers: Vec::new(),
        raw_event_handlers: vec![event_counter.clone()],
        framework: Some(Arc::clone(&gateway.framework)),
        manager: Arc::clone(manager),
        shard,
        http: Arc::clone(&gateway.client.http),
    });
    let (sign_sender, signs_of_life) = watch::channel(());
    let messenger = ShardMessenger::new(&runner);
    let watchdog = Watchdog { gateway, shard: id, messenger, event_counter, signs_of_life };

    // The runner writes its stage and its latency into this entry, where the watchdog reads them.
    let info = ShardRunnerInfo {
        latency: None,
        runner_tx: watchdog.messenger.clone(),
        stage: ConnectionStage::Disconnected,
    };
    manager.runners.lock().await.insert(id, info);

    let runtime = Handle::current();
    let running = spawn_blocking(move || runtime.block_on(run_while_watched(runner, sign_sender)));
    tokio::select! {
        ended = running => ended.unwrap_or(Ok(())),
        () = watchdog.send_heartbeats_until_silence() => Ok(()),
        () = watchdog.free_runner_when_stuck() => Ok(()),
    }
}

/// Runs the runner and gives signs of life, until it ends or the watchdog is dropped.
async fn run_while_watched(
    mut runner: ShardRunner,
    sign_sender: watch::Sender<()>,
) -> Result<(), RestError> {
    let give_signs_of_life = async {
        while sign_sender.send(()).is_ok() {
            sleep(BETWEEN_SIGNS_OF_LIFE).await;
        }
    };
    tokio::select! {
        biased;
        () = sign_sender.closed() => Ok(()),
        () = give_signs_of_life => Ok(()),
        ended = Box::pin(runner.run()) => match ended {
            Ok(()) => Ok(()),
            Err(serenity::Error::Gateway(GatewayError::InvalidAuthentication)) => {
                Err(RestError::TokenRejected)
            }
            Err(_) => Err(RestError::Rejected(code::NONE)),
        },
    }
}

/// Watches a runner from outside its thread.
struct Watchdog<'a> {
    gateway: &'a Gateway,
    shard: ShardId,
    messenger: ShardMessenger,
    event_counter: Arc<EventCounter>,
    /// Changes whenever the runner's thread shows that it yields, and closes as the runner ends.
    signs_of_life: watch::Receiver<()>,
}

impl Watchdog<'_> {
    /// A heartbeat does a live socket no harm, and on a dead one it ends the runner.
    async fn free_runner_when_stuck(&self) {
        let mut signs_of_life = self.signs_of_life.clone();
        loop {
            match timeout(STUCK_AFTER, signs_of_life.changed()).await {
                Ok(Ok(())) => {}
                // The runner has ended, and its outcome is on the way.
                Ok(Err(_closed)) => return std::future::pending().await,
                Err(_elapsed) => self.send_heartbeat(),
            }
        }
    }

    async fn send_heartbeats_until_silence(&self) {
        let status = &self.gateway.status;
        let mut last_known_alive = Instant::now();
        while last_known_alive.elapsed() < LONGEST_SILENCE {
            // Made first, so that a request that comes during this heartbeat is not missed.
            let request = status.next_heartbeat_request();
            let sent = Instant::now();
            if timeout(ACK_TIMEOUT, self.exchange_heartbeat()).await.is_ok() {
                status.note_ack(self.shard, sent);
                last_known_alive = sent;
                timeout(BETWEEN_HEARTBEATS, request).await.ok();
            } else {
                status.note_missed_ack(self.shard);
            }
        }
    }

    /// Sends a heartbeat once the shard is connected, and returns when it is acknowledged.
    ///
    /// serenity's only sign of an ack is that it writes down a latency. The figure is true only for
    /// serenity's own heartbeats, so only one that is there before ours is sent is kept.
    async fn exchange_heartbeat(&self) {
        let mut is_sent = false;
        loop {
            let mut runners = self.gateway.client.shard_manager.runners.lock().await;
            if let Some(runner) = runners.get_mut(&self.shard)
                && runner.stage == ConnectionStage::Connected
                && self.event_counter.sequence_number().is_some()
            {
                let latency = runner.latency.take();
                if !is_sent {
                    if let Some(latency) = latency {
                        self.gateway.status.note_latency(self.shard, latency);
                    }
                    self.send_heartbeat();
                    is_sent = true;
                } else if latency.is_some() {
                    return;
                }
            }
            drop(runners);
            sleep(BETWEEN_LOOKS_FOR_AN_ACK).await;
        }
    }

    fn send_heartbeat(&self) {
        let heartbeat = json!({ "op": 1, "d": self.event_counter.sequence_number() });
        self.messenger.websocket_message(heartbeat.to_string().into());
    }
}

/// Frees a runner that is stuck, which would otherwise keep the process from stopping.
impl Drop for Watchdog<'_> {
    fn drop(&mut self) {
        let is_runner_alive = self.signs_of_life.has_changed().is_ok();
        if is_runner_alive {
            self.send_heartbeat();
        }
    }
}

/// Counts a session's events on their way to the handler. A heartbeat needs the number of the last
/// event, which serenity keeps to itself. Events are numbered from 1, so that is their count.
struct EventCounter {
    count: AtomicU64,
    handler: Arc<dyn RawEventHandler>,
}

impl EventCounter {
    /// `None` before the first event.
    fn sequence_number(&self) -> Option<u64> {
        match self.count.load(Ordering::Relaxed) {
            0 => None,
            count => Some(count),
        }
    }
}

#[serenity::async_trait]
impl RawEventHandler for EventCounter {
    async fn raw_event(&self, context: Context, event: Event) {
        self.count.fetch_add(1, Ordering::Relaxed);
        self.handler.raw_event(context, event).await;
    }
}
