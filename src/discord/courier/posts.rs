//! Sending one channel's posts, each once, whatever goes wrong.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;

use super::{Depot, PostOrigin, QueuedPost};
use crate::discord::background::note;
use crate::discord::render::{self, Message};
use crate::discord::rest::{ARCHIVED, History, NO_ACCESS, RestError, UNKNOWN_CHANNEL};
use crate::ids::{ChannelId, MessageId};
use crate::store::{Delivery, Owing};
use crate::sync::lock;
use crate::table::{Caller, Post, Receipt, Tone};

const FIRST_RETRY: Duration = Duration::from_millis(500);
const FIRST_RETRY_WHEN_BLOCKED: Duration = Duration::from_secs(5);
const LONGEST_WAIT_WHEN_LIMITED: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_secs(30 * 60);

const NO_PERMISSION: u32 = 50013;

const LOCKED: u32 = 160_005;
const NO_UPLOADS: u32 = 400_001;

#[derive(Clone, Copy)]
pub enum DelayCause {
    Slowed,
    Unanswered,
    /// With Discord's code.
    Blocked(u32),
}

impl DelayCause {
    pub fn advice(self, caller: &Caller) -> &'static str {
        match self {
            Self::Slowed => "Discord has asked me to slow down.",
            Self::Unanswered => "Discord is not answering me.",
            Self::Blocked(ARCHIVED | LOCKED) => {
                "This thread is locked or archived, and needs reopening."
            }
            Self::Blocked(NO_ACCESS)
                if caller.is_in_a_private_thread && caller.bot_lacks.is_empty() =>
            {
                "This is a private thread. To bring me in, mention me in a message here."
            }
            Self::Blocked(_) => {
                "I need View Channel, Embed Links, and Send Messages (in a thread, Send Messages in Threads)."
            }
        }
    }
}

impl Depot {
    pub(super) async fn drive(self: Arc<Self>, channel: ChannelId) {
        // After a crash, one page accounts for many posts.
        let mut history = History::new();
        while let Some(parcel) = self.next_parcel(channel) {
            let (owing, message) = (parcel.owing.clone(), self.deliver(parcel, &mut history).await);
            self.report(channel, None);
            self.note_sent(&owing, message);
        }
    }

    pub(super) fn note_sent(&self, owing: &Owing<Arc<Post>>, message: Option<MessageId>) {
        let (channel, post, at) = (owing.channel, owing.number, self.tables.now().play);
        lock(&self.sent)
            .push((Delivery { channel, post, message, at }, owing.post.tone == Tone::Summary));
        self.has_sent.notify_one();
    }

    fn next_parcel(&self, channel: ChannelId) -> Option<QueuedPost> {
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
        QueuedPost { mut owing, origin, .. }: QueuedPost,
        history: &mut History,
    ) -> Option<MessageId> {
        let (mut sent, mut in_doubt) = match origin {
            PostOrigin::Fresh => (Vec::new(), false),
            PostOrigin::Backlog => (Vec::new(), true),
            PostOrigin::Reply(call) => {
                let (turn, arrived) = oneshot::channel();
                let is_waiting = call.send(turn).is_ok();
                match arrived.await {
                    Ok(None) => (Vec::new(), false),
                    Ok(Some(Receipt { message, is_whole: true })) => return message,
                    Ok(Some(Receipt { message, is_whole: false })) => (vec![message], false),
                    // A reply that failed may still have arrived, with only its answer lost.
                    Err(_) => (Vec::new(), is_waiting),
                }
            }
        };
        let (mut failures, mut replaced, mut unarchived) = (0_u32, false, false);
        while let Err(failure) =
            self.attempt(&owing, &mut sent, in_doubt.then_some(&mut *history)).await
        {
            let (channel, post) = (owing.channel.0, owing.number.0);
            let backoff =
                |first: Duration| first.saturating_mul(1 << failures.min(16)).min(LONGEST_WAIT);
            match failure {
                RestError::RateLimited(wait) => {
                    // Discord bans an address that earns too many of these, so each waits longer.
                    let wait = wait.max(backoff(FIRST_RETRY / 5).min(LONGEST_WAIT_WHEN_LIMITED));
                    let is_long = wait > FIRST_RETRY_WHEN_BLOCKED;
                    self.report(owing.channel, is_long.then_some(DelayCause::Slowed));
                    tokio::time::sleep(wait).await;
                }
                RestError::Unsure(problem) => {
                    tracing::warn!(channel, post, problem, "a post may not have arrived");
                    in_doubt = true;
                    self.report(owing.channel, (failures >= 3).then_some(DelayCause::Unanswered));
                    self.pause(owing.channel, backoff(FIRST_RETRY)).await;
                }
                RestError::Blocked(ARCHIVED) if !unarchived => {
                    unarchived = true;
                    self.rest.unarchive(owing.channel).await.ok();
                }
                // It may be only files that are not allowed, and the words say where everyone is.
                RestError::Blocked(NO_PERMISSION | NO_UPLOADS)
                    if owing.post.map.is_some() || !owing.post.portraits().is_empty() =>
                {
                    Arc::make_mut(&mut owing.post).drop_files();
                }
                RestError::Blocked(code) => {
                    tracing::warn!(
                        channel,
                        post,
                        code,
                        "not allowed to post, so the backlog waits"
                    );
                    self.report(owing.channel, Some(DelayCause::Blocked(code)));
                    self.pause(owing.channel, backoff(FIRST_RETRY_WHEN_BLOCKED)).await;
                }
                RestError::Rejected(code) if !replaced => {
                    tracing::error!(channel, post, code, "a post was rejected");
                    owing.post = Arc::new(owing.post.in_place_of_rejected());
                    (sent, replaced) = (Vec::new(), true);
                    // Its own cause would repeat the nonce of a part that did arrive.
                    owing.cause.0 += 1;
                }
                RestError::Rejected(code) | RestError::Gone(code) => {
                    tracing::error!(channel, post, code, "a post can never be sent");
                    self.note_if_deleted(owing.channel, code).await;
                    return None;
                }
                RestError::TokenRejected => {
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
    ) -> Result<(), RestError> {
        let messages = render::post(&owing.post, Some(owing.number), &self.tables).await;
        let mut may_repeat = false;
        if let Some((posted, last)) = history.zip(messages.last().and_then(|it| it.footer.as_ref()))
        {
            if posted.iter().all(|(footer, _)| footer != last) {
                let read = self
                    .rest
                    .history(owing.channel, owing.cause.0, |footer| footer == last)
                    .await?;
                (may_repeat, *posted) = (read.is_none(), read.unwrap_or_default());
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
            let message = if may_repeat { message.perhaps_repeated() } else { message };
            sent.push(self.rest.post(owing.channel, message, &nonce(owing, sent.len())).await?);
        }
        Ok(())
    }

    /// The gateway's word of a deletion is lost if it comes between sessions.
    pub(super) async fn note_if_deleted(&self, channel: ChannelId, code: u32) {
        if code == UNKNOWN_CHANNEL {
            note("a deleted channel", self.tables.stop_waiting(channel).await);
        }
    }

    fn report(&self, channel: ChannelId, trouble: Option<DelayCause>) {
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
fn nonce(owing: &Owing<Arc<Post>>, part: usize) -> String {
    format!("{:016x}{:05x}{:04x}", owing.cause.0, owing.number.0 & 0xf_ffff, part & 0xffff)
}
