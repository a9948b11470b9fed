//! What the bot does unasked: its heartbeat, deadlines, boards and old servers.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::Services;
use super::gateway::GatewayStatus;
use crate::store::StoreError;

const TICK: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);
const TICKS_A_HEARTBEAT: u64 = 30;

#[derive(Clone)]
pub struct BackgroundTasks(pub(super) Services);

pub fn note<T>(chore: &'static str, result: Result<T, StoreError>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!(%error, chore, "a chore failed")).ok()
}

impl BackgroundTasks {
    /// Nobody is late while they cannot reach the bot, so it keeps time only while it is connected.
    pub(super) async fn keep_time(&self, pulses: &GatewayStatus) {
        let Services { tables, courier, metrics, .. } = &self.0;
        let (mut ticks, mut last_ack) = (0, None);
        loop {
            let may_ring = tables.may_ring() && pulses.confirm().await;
            let ack = pulses.connected();
            if ack.is_none() || ack != std::mem::replace(&mut last_ack, ack) {
                tables.note_reach(ack.is_some());
            }
            if ack.is_some() && ticks % TICKS_A_HEARTBEAT == 0 {
                let is_stored = note("heartbeat", tables.beat().await).is_some();
                metrics.can_write.store(is_stored, Ordering::Relaxed);
            }
            ticks = if ack.is_some() { ticks + 1 } else { 0 };
            let next_tick = tokio::time::Instant::now() + TICK;
            while may_ring
                && note("deadlines", tables.ring(courier.postbox()).await) == Some(true)
                && tokio::time::Instant::now() < next_tick
            {}
            tokio::time::sleep(TICK).await;
        }
    }

    pub(super) async fn keep_boards(&self) {
        loop {
            tokio::time::sleep(TICK).await;
            note("boards", self.0.courier.refresh_boards(false).await);
        }
    }

    pub(super) async fn keep_editing(&self) {
        loop {
            tokio::time::sleep(TICK).await;
            note("edits", self.0.courier.make_edits(false).await);
        }
    }

    pub(super) async fn keep_house(&self) {
        loop {
            note("erasing", self.0.erase_the_departed().await);
            tokio::time::sleep(HOUR).await;
        }
    }

    /// Once the runtime has gone, the writer may still be finishing what it was given.
    #[cfg(feature = "practice")]
    pub async fn let_go(self) {
        self.0.tables.close().await.ok();
    }

    /// Lets so many seconds pass with the bot up, doing each chore as it falls due. `passed` hears
    /// of each stretch.
    #[cfg(feature = "practice")]
    pub async fn pass(&self, mut seconds: i64, passed: impl Fn(i64)) -> Result<(), StoreError> {
        let Services { tables, courier, work, .. } = &self.0;
        loop {
            work.wait().await;
            courier.flush().await;
            if tables.ring(courier.postbox()).await?
                || courier.make_edits(true).await?
                || courier.refresh_boards(true).await?
            {
                continue;
            }
            if seconds == 0 {
                return Ok(());
            }
            let stretch = tables.skip(seconds).await?;
            passed(stretch);
            seconds -= stretch;
        }
    }
}
