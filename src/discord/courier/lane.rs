//! Sending one channel's posts, each once, whatever goes wrong.

use crate::table::Receipt;
use std::sync::Arc;
use std::time::Duration;

use serenity::all::Nonce;

use super::rest::Failure;
use super::{Depot, Origin, Parcel, lock};
use crate::discord::render::{self, Message};
use crate::ids::{ChannelId, MessageId};
use crate::store::{Delivery, Owing};
use crate::table::Post;

const FIRST_RETRY: Duration = Duration::from_millis(500);
const FIRST_RETRY_WHEN_BLOCKED: Duration = Duration::from_secs(5);
const LONGEST_WAIT_WHEN_LIMITED: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_secs(30 * 60);

const NO_PERMISSION: u32 = 50013;
const ARCHIVED: u32 = 50083;
const LOCKED: u32 = 160_005;
const NO_UPLOADS: u32 = 400_001;

/// The footers last read from the channel. After a crash, one page accounts for many posts.
type History = Vec<(String, MessageId)>;

fn advice(code: u32) -> &'static str {
    match code {
        ARCHIVED | LOCKED => "This thread is locked or archived, and needs reopening.",
        _ => {
            "I need View Channel, Embed Links, and Send Messages (in a thread, Send Messages in Threads)."
        }
    }
}

impl Depot {
    pub(super) async fn drive(self: Arc<Self>, channel: ChannelId) {
        let mut history = History::new();
        while let Some(parcel) = self.next_parcel(channel) {
            let (post, message) = (parcel.owing.number, self.deliver(parcel, &mut history).await);
            self.report(channel, None);
            lock(&self.sent).push(Delivery { channel, post, message, at: self.tables.now().play });
            self.has_sent.notify_one();
        }
    }

    fn next_parcel(&self, channel: ChannelId) -> Option<Parcel> {
        let mut lanes = lock(&self.lanes);
        let lane = lanes.get_mut(&channel)?;
        let parcel = lane.queue.pop_front();
        lane.since = parcel.as_ref().map(|parcel| parcel.since);
        if parcel.is_none() {
            lanes.remove(&channel);
        }
        parcel
    }

    async fn deliver(
        &self,
        Parcel { mut owing, origin, .. }: Parcel,
        history: &mut History,
    ) -> Option<MessageId> {
        let (mut sent, mut in_doubt) = match origin {
            Origin::Fresh => (Vec::new(), false),
            Origin::Backlog => (Vec::new(), true),
            Origin::Reply(arrived) => match arrived.await {
                Ok(Receipt { message, is_whole: true }) => return message,
                Ok(Receipt { message, is_whole: false }) => (vec![message], false),
                // A reply that failed may still have arrived, with only its answer lost.
                Err(_) => (Vec::new(), true),
            },
        };
        let (mut failures, mut replaced, mut unarchived) = (0_u32, false, false);
        while let Err(failure) =
            self.attempt(&owing, &mut sent, in_doubt.then_some(&mut *history)).await
        {
            let (channel, post) = (owing.channel.0, owing.number.0);
            let backoff =
                |first: Duration| first.saturating_mul(1 << failures.min(16)).min(LONGEST_WAIT);
            match failure {
                Failure::RateLimited(wait) => {
                    // Discord bans an address that earns too many of these, so each waits longer.
                    let wait = wait.max(backoff(FIRST_RETRY / 5).min(LONGEST_WAIT_WHEN_LIMITED));
                    let is_long = wait > FIRST_RETRY_WHEN_BLOCKED;
                    self.report(
                        owing.channel,
                        is_long.then_some("Discord has asked me to slow down."),
                    );
                    tokio::time::sleep(wait).await;
                }
                Failure::Unsure(problem) => {
                    tracing::warn!(channel, post, problem, "a post may not have arrived");
                    in_doubt = true;
                    self.report(
                        owing.channel,
                        (failures >= 3).then_some("Discord is not answering me."),
                    );
                    self.pause(owing.channel, backoff(FIRST_RETRY)).await;
                }
                Failure::Blocked(ARCHIVED) if !unarchived => {
                    unarchived = true;
                    self.rest.unarchive(owing.channel).await.ok();
                }
                // It may be only files that are not allowed, and the words say where everyone is.
                Failure::Blocked(NO_PERMISSION | NO_UPLOADS) if owing.post.map.is_some() => {
                    Arc::make_mut(&mut owing.post).map = None
                }
                Failure::Blocked(code) => {
                    tracing::warn!(
                        channel,
                        post,
                        code,
                        "not allowed to post, so the backlog waits"
                    );
                    self.report(owing.channel, Some(advice(code)));
                    self.pause(owing.channel, backoff(FIRST_RETRY_WHEN_BLOCKED)).await;
                }
                Failure::Rejected(code) if !replaced => {
                    tracing::error!(channel, post, code, "a post was rejected");
                    owing.post = Arc::new(owing.post.in_place_of_rejected());
                    (sent, replaced) = (Vec::new(), true);
                    // Its own cause would repeat the nonce of a part that did arrive.
                    owing.cause.0 += 1;
                }
                Failure::Rejected(code) | Failure::Gone(code) => {
                    tracing::error!(channel, post, code, "a post can never be sent");
                    return None;
                }
                Failure::TokenRejected => {
                    self.token_rejected.cancel();
                    self.pause(owing.channel, LONGEST_WAIT).await;
                }
            }
            failures = failures.saturating_add(1);
        }
        sent.into_iter().flatten().next()
    }

    /// `history` is given when the post may be there already.
    async fn attempt(
        &self,
        owing: &Owing<Arc<Post>>,
        sent: &mut Vec<Option<MessageId>>,
        history: Option<&mut History>,
    ) -> Result<(), Failure> {
        let messages = render::post(&owing.post, Some(owing.number)).await;
        if let Some((posted, last)) = history.zip(messages.last().and_then(|it| it.footer.as_ref()))
        {
            if posted.iter().all(|(footer, _)| footer != last) {
                *posted = self.rest.footers_after(owing.channel, owing.cause, last).await?;
            }
            let id_of = |message: &Message| {
                posted
                    .iter()
                    .find(|(footer, _)| Some(footer) == message.footer.as_ref())
                    .map(|(_, id)| *id)
            };
            if let Some(last) = messages.iter().rposition(|message| id_of(message).is_some()) {
                *sent = messages.iter().take(last + 1).map(id_of).collect();
            }
        }
        for message in messages.into_iter().skip(sent.len()) {
            let file = message.file.clone();
            let message = message.create().nonce(nonce(owing, sent.len())).enforce_nonce(true);
            sent.push(self.rest.post(owing.channel, &message, file).await?);
        }
        Ok(())
    }

    fn report(&self, channel: ChannelId, trouble: Option<&'static str>) {
        if let Some(lane) = lock(&self.lanes).get_mut(&channel) {
            lane.trouble = trouble;
        }
    }

    /// Waits out `time`, or until the channel's next command.
    async fn pause(&self, channel: ChannelId, time: Duration) {
        let earliest = tokio::time::Instant::now() + FIRST_RETRY;
        let woken = lock(&self.lanes).get_mut(&channel).map(|lane| {
            lane.busy = None;
            Arc::clone(&lane.wake).notified_owned()
        });
        if let Some(woken) = woken {
            tokio::time::timeout(time, woken).await.ok();
            // However many commands come, a stuck channel is not tried in a tight loop.
            tokio::time::sleep_until(earliest).await;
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
