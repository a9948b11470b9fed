//! The courier, which sends what is in the outbox, and keeps posted messages up to date.
//!
//! Every public message is a row of the outbox, a command's own reply included. The courier gives
//! each channel a queue and a task of its own, so a channel's posts go in order, and no channel
//! holds up another. `posts` sends one post, whatever goes wrong. The rows of sent posts are
//! cleared about once a second, in one write.
//!
//! A post that may be a command's reply waits in the queue like any other. When its turn comes, the
//! courier gives the command a [`ReplyPermit`], and holds the later posts until it hears how the
//! reply went. A reply may pass posts that are stuck for want of a permission, since that may never
//! be given, but it never passes a summary.
//!
//! `edits` and `boards` change messages that are already posted. They have no place in the queues.
//!
//! Answers to interactions do not count toward the bot's allowance of requests. So a post goes as a
//! command's reply where it can, and is then edited through that interaction's token.

mod boards;
mod edits;
mod posts;
mod queue;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{Notify, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::edits::ReplyTokens;
use self::queue::{ChannelQueue, DelayCause, PostOrigin, QueuedPost};
use super::background::log_failure;
use super::rest::{Rest, RestError, code};
use crate::ids::{ChannelId, MessageId};
use crate::store::{Delivery, OwedPost};
use crate::sync::lock;
use crate::table::{Caller, DeliveredReply, Post, Postbox, ReplyPermit, SentPost, Tables, Tone};

/// How long sent posts gather before they are cleared from the outbox. After a crash in that time,
/// the channel's history shows that they were sent.
const CLEARING_DELAY: Duration = Duration::from_secs(1);

/// A row of the outbox.
type OutboxPost = OwedPost<Arc<Post>>;

/// A clone is the same courier.
#[derive(Clone)]
pub struct Courier {
    rest: Arc<Rest>,
    tables: Arc<Tables>,
    /// Work in progress, which a clean stop waits for.
    work: TaskTracker,
    /// A channel has a queue, and a task that empties it, only while it is owed a post.
    queues: Arc<Mutex<HashMap<ChannelId, ChannelQueue>>>,
    sent: Arc<SentPosts>,
    channels_being_edited: Arc<Mutex<HashSet<ChannelId>>>,
    reply_tokens: Arc<Mutex<ReplyTokens>>,
    token_rejected: CancellationToken,
}

/// The posts that have been sent, but are still in the outbox.
#[derive(Default)]
struct SentPosts {
    deliveries: Mutex<Vec<SentPost>>,
    needs_clearing: Notify,
    /// Held while they are cleared, so that none is cleared twice.
    clearing: tokio::sync::Mutex<()>,
}

/// Whether edits and boards wait for more changes to gather, as they usually do.
#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    WhenDue,
    Early,
}

/// The posts that are waiting, in all channels.
pub struct Backlog {
    pub posts: usize,
    pub longest_wait: Duration,
}

impl Courier {
    /// `left_over` is what an earlier run committed, and may not have sent.
    pub fn start(
        rest: Arc<Rest>,
        tables: Arc<Tables>,
        work: TaskTracker,
        left_over: Vec<OutboxPost>,
    ) -> Self {
        let courier = Self {
            rest,
            tables,
            work,
            queues: Arc::default(),
            sent: Arc::default(),
            channels_being_edited: Arc::default(),
            reply_tokens: Arc::default(),
            token_rejected: CancellationToken::new(),
        };
        for outbox_post in left_over {
            let owed_since = outbox_post.cause.time();
            courier.enqueue(QueuedPost {
                outbox_post,
                origin: PostOrigin::PerhapsSent,
                owed_since,
            });
        }
        tokio::spawn(courier.clone().keep_clearing_sent_posts());
        courier
    }

    pub fn postbox(&self) -> Arc<dyn Postbox> {
        Arc::new(self.clone())
    }

    pub async fn wait_for_token_rejection(&self) {
        self.token_rejected.cancelled().await;
    }

    pub fn backlog(&self) -> Backlog {
        let queues = lock(&self.queues);
        let posts = queues.values().map(ChannelQueue::unsent_count).sum();
        let oldest = queues.values().filter_map(|queue| queue.current_owed_since).min();
        let longest_wait = match oldest {
            Some(since) => Timestamp::now().duration_since(since).try_into().unwrap_or_default(),
            None => Duration::ZERO,
        };
        Backlog { posts, longest_wait }
    }

    /// Gives up on a channel whose posts have been erased.
    pub fn abandon(&self, channel: ChannelId) {
        if let Some(queue) = lock(&self.queues).remove(&channel) {
            queue.task.abort();
        }
    }

    /// Tries a stuck channel again at once, as when the bot has been let into it.
    pub fn retry_now(&self, channel: ChannelId) {
        if let Some(queue) = lock(&self.queues).get_mut(&channel) {
            queue.wake(&self.work);
        }
    }

    /// Asks Discord whether the bot can get in where the caller is, and says what to do if not.
    pub async fn advice_if_shut_out(&self, caller: &Caller) -> Option<&'static str> {
        match self.rest.check_channel(caller.channel).await {
            Err(RestError::Blocked(code::NO_ACCESS)) => {
                Some(DelayCause::Blocked(code::NO_ACCESS).advice(caller))
            }
            _ => None,
        }
    }

    /// Clears what has been sent from the outbox.
    pub async fn clear_sent_posts(&self) {
        let _one_at_a_time = self.sent.clearing.lock().await;
        let deliveries = lock(&self.sent.deliveries).clone();
        let count = deliveries.len();
        if count == 0 {
            return;
        }
        match self.tables.note_delivered(deliveries).await {
            Ok(()) => {
                // More may have been sent during the write.
                lock(&self.sent.deliveries).drain(..count);
            }
            Err(error) => {
                tracing::warn!(%error, "could not clear the outbox");
                self.sent.needs_clearing.notify_one();
            }
        }
    }

    async fn keep_clearing_sent_posts(self) {
        loop {
            self.sent.needs_clearing.notified().await;
            tokio::time::sleep(CLEARING_DELAY).await;
            self.clear_sent_posts().await;
        }
    }

    /// Marks a post for clearing. `message` is its first message, if that is known.
    fn note_sent(&self, outbox_post: &OutboxPost, message: Option<MessageId>) {
        let at = self.tables.now().play;
        let delivery =
            Delivery { channel: outbox_post.channel, post: outbox_post.number, message, at };
        let is_a_summary = outbox_post.post.tone == Tone::Summary;
        lock(&self.sent.deliveries).push(SentPost { delivery, is_a_summary });
        self.sent.needs_clearing.notify_one();
    }

    /// Stops a channel's deadlines if an error says that it is gone. The gateway's own word of a
    /// deletion is lost if it comes between sessions.
    async fn note_if_channel_deleted(&self, channel: ChannelId, error_code: u32) {
        if error_code == code::UNKNOWN_CHANNEL {
            log_failure("a deleted channel", self.tables.stop_waiting(channel).await);
        }
    }

    fn may_a_reply_pass(&self, channel: ChannelId) -> bool {
        lock(&self.queues).get(&channel).is_some_and(ChannelQueue::may_be_passed)
    }

    /// Clears a reply to go at once. Whatever of the post is not sent that way joins the queue.
    async fn let_reply_pass(self, outbox_post: OutboxPost, command: oneshot::Sender<ReplyPermit>) {
        let (reply_permit, receipt) = oneshot::channel();
        command.send(reply_permit).ok();
        let origin = match receipt.await {
            Ok(Some(DeliveredReply { message, is_whole: true })) => {
                return self.note_sent(&outbox_post, message);
            }
            Ok(None) => PostOrigin::New,
            Ok(Some(DeliveredReply { is_whole: false, .. })) | Err(_) => PostOrigin::PerhapsSent,
        };
        self.enqueue(QueuedPost { outbox_post, origin, owed_since: Timestamp::now() });
    }
}

impl Postbox for Courier {
    fn accept(&self, outbox_post: OutboxPost, reply: Option<oneshot::Sender<ReplyPermit>>) {
        let origin = match reply {
            Some(command) if self.may_a_reply_pass(outbox_post.channel) => {
                self.work.spawn(self.clone().let_reply_pass(outbox_post, command));
                return;
            }
            Some(command) => PostOrigin::Reply(command),
            None => PostOrigin::New,
        };
        self.enqueue(QueuedPost { outbox_post, origin, owed_since: Timestamp::now() });
    }

    fn waiting(&self, channel: ChannelId) -> usize {
        lock(&self.queues).get(&channel).map_or(0, |queue| queue.posts.len())
    }

    fn delay_advice(&self, caller: &Caller) -> Option<&'static str> {
        let queues = lock(&self.queues);
        let queue = queues.get(&caller.channel)?;
        let cause = queue.delay?;
        // Someone is in the channel, who may have put it right.
        queue.retry.notify_waiters();
        Some(cause.advice(caller))
    }
}

/// A rate limit's wait, rounded up to the whole seconds in which edits and boards are put off.
fn seconds_until_retry(wait: Duration) -> Option<i64> {
    i64::try_from(wait.as_secs() + 1).ok()
}
