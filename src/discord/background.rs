//! What the bot does unasked: it keeps play time, serves deadlines, edits posts and boards, and
//! erases the servers that it has left.

use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Services;
use super::courier::Urgency;
use super::gateway::GatewayStatus;
use crate::store::StoreError;

const TICK: Duration = Duration::from_secs(1);
const BETWEEN_ERASURES: Duration = Duration::from_secs(3600);
/// How often play time is stored, for the next start to go on from.
const TICKS_BETWEEN_SAVES: u64 = 30;

#[derive(Clone)]
pub struct BackgroundTasks {
    services: Services,
}

impl BackgroundTasks {
    pub(super) fn new(services: Services) -> Self {
        Self { services }
    }

    /// Runs every task for ever.
    pub(super) async fn run(&self, gateway: &GatewayStatus) {
        tokio::join!(
            self.keep_time(gateway),
            self.keep_refreshing_boards(),
            self.keep_editing_posts(),
            self.keep_erasing_departed_servers()
        );
    }

    /// Nobody is late while they cannot reach the bot, so play time passes, and deadlines fall,
    /// only while the gateway is connected.
    async fn keep_time(&self, gateway: &GatewayStatus) {
        let tables = &self.services.tables;
        let mut ticks_connected = 0;
        let mut previous_ack = None;
        loop {
            let may_serve_deadlines =
                tables.may_have_a_deadline_due() && gateway.confirm_connection().await;

            if let Some(ack) = gateway.recent_ack() {
                if previous_ack != Some(ack) {
                    previous_ack = Some(ack);
                    tables.note_reachable();
                }
                if ticks_connected % TICKS_BETWEEN_SAVES == 0 {
                    self.save_play_time().await;
                }
                ticks_connected += 1;
            } else {
                tables.note_unreachable();
                ticks_connected = 0;
            }

            if may_serve_deadlines {
                self.serve_deadlines_for_a_tick().await;
            }
            sleep(TICK).await;
        }
    }

    /// This write is also the test of the database that `/health` reports.
    async fn save_play_time(&self) {
        let Services { tables, metrics, .. } = &self.services;
        let is_saved = log_failure("heartbeat", tables.save_play_time().await).is_some();
        metrics.can_write.store(is_saved, Ordering::Relaxed);
    }

    /// Serves one table after another, until none is due or a tick has passed.
    async fn serve_deadlines_for_a_tick(&self) {
        let Services { tables, courier, .. } = &self.services;
        let end_of_tick = Instant::now() + TICK;
        loop {
            let was_one_due =
                log_failure("deadlines", tables.serve_a_deadline(courier.postbox()).await);
            if was_one_due != Some(true) || Instant::now() >= end_of_tick {
                return;
            }
        }
    }

    async fn keep_refreshing_boards(&self) {
        loop {
            sleep(TICK).await;
            log_failure("boards", self.services.courier.refresh_boards(Urgency::WhenDue).await);
        }
    }

    async fn keep_editing_posts(&self) {
        loop {
            sleep(TICK).await;
            log_failure("edits", self.services.courier.start_edits(Urgency::WhenDue).await);
        }
    }

    async fn keep_erasing_departed_servers(&self) {
        loop {
            log_failure("erasing", self.services.erase_departed_servers().await);
            sleep(BETWEEN_ERASURES).await;
        }
    }
}

/// Practice runs the tasks itself, so that it decides when time passes.
#[cfg(feature = "practice")]
impl BackgroundTasks {
    /// Closes the database. The writer may still be finishing its work after the runtime has gone.
    pub async fn close_database(self) {
        self.services.tables.close().await.ok();
    }

    /// Lets so many seconds pass with the bot up, and does each task as it falls due. `on_skip` is
    /// told the length of each stretch of time that is skipped.
    pub async fn pass_time(
        &self,
        mut seconds: i64,
        on_skip: impl Fn(i64),
    ) -> Result<(), StoreError> {
        let Services { tables, courier, work, .. } = &self.services;
        loop {
            work.wait().await;
            courier.clear_sent_posts().await;
            let was_anything_due = tables.serve_a_deadline(courier.postbox()).await?
                || courier.start_edits(Urgency::Early).await?
                || courier.refresh_boards(Urgency::Early).await?;
            if was_anything_due {
                continue;
            }
            if seconds == 0 {
                return Ok(());
            }

            let skipped = tables.skip(seconds).await?;
            on_skip(skipped);
            seconds -= skipped;
        }
    }
}

/// Logs the failure of work that no user is waiting for.
pub fn log_failure<T>(chore: &'static str, result: Result<T, StoreError>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!(%error, chore, "a chore failed")).ok()
}
