//! One session on the gateway, which serenity's runner keeps and the bot watches.
//!
//! After some closes the runner loops on the dead socket without yielding, until it has something
//! to send. So it has a thread of its own, and is given something to send when it stops yielding.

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

use super::{ACK_WITHIN, GIVE_UP, Gateway, PULSE};
use crate::discord::rest::RestError;

/// How often the runner's thread shows that it still yields.
const BETWEEN_SIGNS: Duration = Duration::from_millis(500);
const STUCK_AFTER: Duration = Duration::from_secs(1);

struct Session<'a> {
    gateway: &'a Gateway,
    id: ShardId,
    messenger: ShardMessenger,
    dispatches: Arc<Dispatches>,
    /// Changes whenever the runner's thread shows that it yields, and closes as the runner ends.
    signs: watch::Receiver<()>,
}

/// serenity keeps the sequence number to itself. Dispatches are numbered from 1, so it is their count.
struct Dispatches {
    count: AtomicU64,
    handler: Arc<dyn RawEventHandler>,
}

#[serenity::async_trait]
impl RawEventHandler for Dispatches {
    async fn raw_event(&self, ctx: Context, event: Event) {
        self.count.fetch_add(1, Ordering::Relaxed);
        self.handler.raw_event(ctx, event).await;
    }
}

/// Runs one session to its end.
pub async fn attend(gateway: &Gateway, shard: Shard) -> Result<(), RestError> {
    let id = shard.shard_info().id;
    let manager = &gateway.client.shard_manager;
    let dispatches =
        Arc::new(Dispatches { count: AtomicU64::new(0), handler: Arc::clone(&gateway.events) });
    let runner = ShardRunner::new(ShardRunnerOptions {
        data: Arc::clone(&gateway.client.data),
        event_handlers: Vec::new(),
        raw_event_handlers: vec![dispatches.clone()],
        framework: Some(Arc::clone(&gateway.framework)),
        manager: Arc::clone(manager),
        shard,
        http: Arc::clone(&gateway.client.http),
    });
    let (sign, signs) = watch::channel(());
    let messenger = ShardMessenger::new(&runner);
    let session = Session { gateway, id, messenger, dispatches, signs };
    let runner_tx = session.messenger.clone();
    let info = ShardRunnerInfo { latency: None, runner_tx, stage: ConnectionStage::Disconnected };
    manager.runners.lock().await.insert(id, info);

    let runtime = Handle::current();
    let running = spawn_blocking(move || runtime.block_on(run(runner, sign)));
    tokio::select! {
        ended = running => ended.unwrap_or(Ok(())),
        () = session.take_pulses() => Ok(()),
        () = session.free_when_stuck() => Ok(()),
    }
}

/// Stops the runner once nobody watches for signs.
async fn run(mut runner: ShardRunner, sign: watch::Sender<()>) -> Result<(), RestError> {
    let give_signs = async {
        while sign.send(()).is_ok() {
            sleep(BETWEEN_SIGNS).await;
        }
    };
    tokio::select! {
        biased;
        () = sign.closed() => Ok(()),
        () = give_signs => Ok(()),
        ended = Box::pin(runner.run()) => match ended {
            Ok(()) => Ok(()),
            Err(serenity::Error::Gateway(GatewayError::InvalidAuthentication)) => {
                Err(RestError::TokenRejected)
            }
            Err(_) => Err(RestError::Rejected(0)),
        },
    }
}

impl Session<'_> {
    /// A heartbeat does a live socket no harm, and on a dead one it ends the runner.
    async fn free_when_stuck(&self) {
        let mut signs = self.signs.clone();
        loop {
            match timeout(STUCK_AFTER, signs.changed()).await {
                Ok(Ok(())) => {}
                // The runner has ended, and its outcome is on the way.
                Ok(Err(_)) => return std::future::pending().await,
                Err(_) => self.send_heartbeat(),
            }
        }
    }

    /// Returns once the session has been silent for too long.
    async fn take_pulses(&self) {
        let pulses = &self.gateway.pulses;
        let mut alive = Instant::now();
        while alive.elapsed() < GIVE_UP {
            let wanted = pulses.wanted.notified();
            let sent = Instant::now();
            let is_acked = timeout(ACK_WITHIN, self.heartbeat()).await.is_ok();
            pulses.note(self.id, |pulse| pulse.acked = is_acked.then_some(sent));
            if is_acked {
                alive = sent;
                timeout(PULSE, wanted).await.ok();
            }
        }
    }

    /// serenity's only sign of an ack is that it writes down a latency. That is a true one when
    /// the heartbeat was its own.
    async fn heartbeat(&self) {
        let mut is_sent = false;
        loop {
            let mut runners = self.gateway.client.shard_manager.runners.lock().await;
            if let Some(runner) = runners.get_mut(&self.id)
                && runner.stage == ConnectionStage::Connected
                && self.sequence().is_some()
            {
                let latency = runner.latency.take();
                if !is_sent {
                    let pulses = &self.gateway.pulses;
                    pulses.note(self.id, |pulse| pulse.latency = latency.or(pulse.latency));
                    self.send_heartbeat();
                    is_sent = true;
                } else if latency.is_some() {
                    return;
                }
            }
            drop(runners);
            sleep(Duration::from_millis(100)).await;
        }
    }

    fn sequence(&self) -> Option<u64> {
        match self.dispatches.count.load(Ordering::Relaxed) {
            0 => None,
            count => Some(count),
        }
    }

    fn send_heartbeat(&self) {
        let heartbeat = json!({ "op": 1, "d": self.sequence() });
        self.messenger.websocket_message(heartbeat.to_string().into());
    }
}

/// A runner that is stuck would otherwise keep the process from stopping.
impl Drop for Session<'_> {
    fn drop(&mut self) {
        let is_running = self.signs.has_changed().is_ok();
        if is_running {
            self.send_heartbeat();
        }
    }
}
