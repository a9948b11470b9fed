//! Whether players can reach the bot through the gateway.
//!
//! Discord's own interval between heartbeats is longer than a short deadline. So each shard sends
//! one of its own every 5 s, and another before any deadline falls. A shard counts as connected
//! while those are acknowledged.

use std::sync::Arc;
use std::time::Duration;

use serenity::all::ShardId;
use tokio::sync::futures::Notified;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout};

pub const BETWEEN_HEARTBEATS: Duration = Duration::from_secs(5);
/// How long Discord may take to acknowledge a heartbeat.
pub const ACK_TIMEOUT: Duration = Duration::from_secs(3);

/// What the heartbeats show of each shard. A clone shares it.
#[derive(Clone)]
pub struct GatewayStatus {
    shards: watch::Sender<Vec<ShardStatus>>,
    /// Asks every shard for a heartbeat now.
    heartbeat_request: Arc<Notify>,
}

#[derive(Clone, Copy, Default)]
struct ShardStatus {
    /// When the last heartbeat was sent, if it was acknowledged.
    acked: Option<Instant>,
    latency: Option<Duration>,
}

impl GatewayStatus {
    pub fn new(shard_count: u32) -> Self {
        Self {
            shards: watch::Sender::new(vec![ShardStatus::default(); shard_count as usize]),
            heartbeat_request: Arc::default(),
        }
    }

    /// When every shard was last known to be connected. `None` unless that was a moment ago.
    pub fn recent_ack(&self) -> Option<Instant> {
        let ack = oldest_ack(&self.shards.borrow())?;
        let is_recent = ack.elapsed() < BETWEEN_HEARTBEATS + 2 * ACK_TIMEOUT;
        if is_recent { Some(ack) } else { None }
    }

    /// Has every shard send a heartbeat now, and says whether all were acknowledged in time.
    pub async fn confirm_connection(&self) -> bool {
        let asked = Instant::now();
        let mut shards = self.shards.subscribe();
        self.heartbeat_request.notify_waiters();

        let all_acked =
            shards.wait_for(|shards| oldest_ack(shards).is_some_and(|ack| ack >= asked));
        timeout(ACK_TIMEOUT, all_acked).await.is_ok()
    }

    /// The latency of the slowest shard.
    pub fn latency(&self) -> Option<Duration> {
        self.shards.borrow().iter().filter_map(|shard| shard.latency).max()
    }

    pub(super) fn shard_count(&self) -> u32 {
        u32::try_from(self.shards.borrow().len()).unwrap_or(1)
    }

    /// Starts again with so many shards, none of them connected.
    pub(super) fn reset(&self, shard_count: u32) {
        self.shards.send_replace(vec![ShardStatus::default(); shard_count as usize]);
    }

    /// Ready once a heartbeat has been asked for, at any time after this call.
    pub(super) fn next_heartbeat_request(&self) -> Notified<'_> {
        self.heartbeat_request.notified()
    }

    pub(super) fn note_ack(&self, shard: ShardId, heartbeat_sent: Instant) {
        self.update(shard, |status| status.acked = Some(heartbeat_sent));
    }

    pub(super) fn note_missed_ack(&self, shard: ShardId) {
        self.update(shard, |status| status.acked = None);
    }

    pub(super) fn note_latency(&self, shard: ShardId, latency: Duration) {
        self.update(shard, |status| status.latency = Some(latency));
    }

    pub(super) fn note_disconnected(&self, shard: ShardId) {
        self.update(shard, |status| *status = ShardStatus::default());
    }

    fn update(&self, shard: ShardId, change: impl FnOnce(&mut ShardStatus)) {
        self.shards.send_modify(|shards| {
            if let Some(status) = shards.get_mut(shard.0 as usize) {
                change(status);
            }
        });
    }
}

/// `None` if any shard has no ack, since `None` is less than any time.
fn oldest_ack(shards: &[ShardStatus]) -> Option<Instant> {
    shards.iter().map(|shard| shard.acked).min().flatten()
}
