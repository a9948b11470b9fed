//! Sending one channel's posts, each once, whatever goes wrong.

use std::sync::Arc;
use std::time::Duration;

use serenity::all::Nonce;

use super::rest::Failure;
use super::{Depot, Origin, Parcel, lock};
use crate::discord::render::{self, Message};
use crate::ids::ChannelId;
use crate::store::Owing;
use crate::table::Post;

const FIRST_RETRY: Duration = Duration::from_millis(500);
const FIRST_RETRY_WHEN_BLOCKED: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(30 * 60);

impl Depot {
    pub(super) async fn drive(self: Arc<Self>, channel: ChannelId) {
        while let Some(parcel) = self.next_parcel(channel) {
            let number = parcel.owing.number;
            self.deliver(parcel).await;
            lock(&self.sent).insert(channel, number);
            self.has_sent.notify_one();
        }
    }

    fn next_parcel(&self, channel: ChannelId) -> Option<Parcel> {
        let mut lanes = lock(&self.lanes);
        let parcel = lanes.get_mut(&channel)?.queue.pop_front();
        if parcel.is_none() {
            lanes.remove(&channel);
        }
        parcel
    }

    async fn deliver(&self, Parcel { mut owing, origin }: Parcel) {
        let (mut parts_sent, mut in_doubt) = match origin {
            Origin::Fresh => (0, false),
            Origin::Backlog => (0, true),
            // A reply that failed may still have arrived, with only its answer lost.
            Origin::Reply(arrived) => arrived.await.map_or((0, true), |()| (1, false)),
        };
        let (mut failures, mut replaced) = (0_u32, false);
        while let Err(failure) = self.attempt(&owing, &mut parts_sent, in_doubt).await {
            let (channel, post) = (owing.channel.0, owing.number.0);
            let backoff =
                |first: Duration| first.saturating_mul(1 << failures.min(16)).min(LONGEST_WAIT);
            match failure {
                Failure::RateLimited(wait) => {
                    tokio::time::sleep(wait).await;
                    continue;
                }
                Failure::Unsure(problem) => {
                    tracing::warn!(channel, post, problem, "a post may not have arrived");
                    in_doubt = true;
                    self.pause(owing.channel, backoff(FIRST_RETRY)).await;
                }
                // It may be only files that are not allowed, and the words say where everyone is.
                Failure::Blocked(_) if owing.post.map.is_some() => {
                    Arc::make_mut(&mut owing.post).map = None
                }
                Failure::Blocked(code) => {
                    tracing::warn!(
                        channel,
                        post,
                        code,
                        "not allowed to post, so the backlog waits"
                    );
                    self.pause(owing.channel, backoff(FIRST_RETRY_WHEN_BLOCKED)).await;
                }
                Failure::Rejected(code) if !replaced => {
                    tracing::error!(channel, post, code, "a post was rejected");
                    owing.post = Arc::new(owing.post.in_place_of_rejected());
                    (parts_sent, replaced) = (0, true);
                    // Its own cause would repeat the nonce of a part that did arrive.
                    owing.cause.0 += 1;
                }
                Failure::Rejected(code) | Failure::Gone(code) => {
                    return tracing::error!(channel, post, code, "a post can never be sent");
                }
                Failure::TokenRejected => {
                    self.token_rejected.cancel();
                    self.pause(owing.channel, LONGEST_WAIT).await;
                }
            }
            failures += 1;
        }
    }

    async fn attempt(
        &self,
        owing: &Owing<Arc<Post>>,
        parts_sent: &mut usize,
        in_doubt: bool,
    ) -> Result<(), Failure> {
        let messages = render::post(&owing.post, Some(owing.number)).await;
        if in_doubt && let Some(Message { footer: Some(last), .. }) = messages.last() {
            let posted = self.rest.footers_after(owing.channel, owing.cause, last).await?;
            let found = messages
                .iter()
                .rposition(|m| m.footer.as_ref().is_some_and(|f| posted.contains(f)));
            *parts_sent = found.map_or(*parts_sent, |at| at + 1);
        }
        for message in messages.into_iter().skip(*parts_sent) {
            let picture = message.picture.clone();
            let message = message.create().nonce(nonce(owing, *parts_sent)).enforce_nonce(true);
            self.rest.post(owing.channel, &message, picture).await?;
            *parts_sent += 1;
        }
        Ok(())
    }

    /// Waits out `time`, or until the channel's next command.
    async fn pause(&self, channel: ChannelId, time: Duration) {
        let woken = lock(&self.lanes).get_mut(&channel).map(|lane| {
            lane.busy = None;
            Arc::clone(&lane.wake).notified_owned()
        });
        if let Some(woken) = woken {
            tokio::time::timeout(time, woken).await.ok();
        }
        if let Some(lane) = lock(&self.lanes).get_mut(&channel) {
            lane.busy.get_or_insert_with(|| self.work.token());
        }
    }
}

/// Nonces are shared by all of a bot's channels, and have at most 25 characters.
fn nonce(owing: &Owing<Arc<Post>>, part: usize) -> Nonce {
    Nonce::String(format!(
        "{:016x}{:05x}{:04x}",
        owing.cause.0,
        owing.number.0 & 0xf_ffff,
        part & 0xffff
    ))
}
