//! One channel's queue of posts, and the task that empties it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{Notify, oneshot};
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::{Courier, OutboxPost};
use crate::discord::rest::{History, code};
use crate::discord::wording;
use crate::ids::ChannelId;
use crate::sync::lock;
use crate::table::{Caller, ReplyPermit, Tone};

/// However many commands come, a stuck channel is tried no more often than this.
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);

pub struct ChannelQueue {
    /// The posts behind the one that is being sent.
    pub posts: VecDeque<QueuedPost>,
    /// When the post that is being sent was first owed.
    pub current_owed_since: Option<Timestamp>,
    /// Why nothing can be posted, if nothing can.
    pub delay: Option<DelayCause>,
    /// Ends the task's pause after a failure.
    pub retry: Arc<Notify>,
    pub task: AbortHandle,
    /// Makes a clean stop wait. It is given up during a pause, so a stuck channel holds up no stop.
    busy: Option<TaskTrackerToken>,
    has_had_a_summary: bool,
}

pub struct QueuedPost {
    pub outbox_post: OutboxPost,
    pub origin: PostOrigin,
    pub owed_since: Timestamp,
}

pub enum PostOrigin {
    /// Nobody has tried to send it.
    New,
    /// It goes as this command's reply, if the command is still waiting when its turn comes.
    Reply(oneshot::Sender<ReplyPermit>),
    /// Some or all of it may have been sent already, as by an earlier run.
    PerhapsSent,
}

/// Why a channel's posts are held up.
#[derive(Clone, Copy)]
pub enum DelayCause {
    RateLimited,
    NoAnswer,
    /// With Discord's code.
    Blocked(u32),
}

impl ChannelQueue {
    fn new(task: AbortHandle) -> Self {
        Self {
            posts: VecDeque::new(),
            current_owed_since: None,
            delay: None,
            retry: Arc::default(),
            task,
            busy: None,
            has_had_a_summary: false,
        }
    }

    /// Counts the post that is being sent too.
    pub fn unsent_count(&self) -> usize {
        self.posts.len() + usize::from(self.current_owed_since.is_some())
    }

    /// Where the bot may never be able to post, only a summary is worth keeping replies back for.
    pub fn may_be_passed(&self) -> bool {
        matches!(self.delay, Some(DelayCause::Blocked(_))) && !self.has_had_a_summary
    }

    /// Ends any pause, and counts the queue as work in progress.
    pub fn wake(&mut self, work: &TaskTracker) {
        self.mark_busy(work);
        self.retry.notify_waiters();
    }

    fn mark_busy(&mut self, work: &TaskTracker) {
        self.busy.get_or_insert_with(|| work.token());
    }
}

impl Courier {
    /// Adds a post to its channel's queue, which is started if there is none.
    pub(super) fn enqueue(&self, queued: QueuedPost) {
        let channel = queued.outbox_post.channel;
        let mut queues = lock(&self.queues);
        let queue = queues.entry(channel).or_insert_with(|| {
            let task = tokio::spawn(self.clone().empty_queue(channel));
            ChannelQueue::new(task.abort_handle())
        });
        queue.has_had_a_summary |= queued.outbox_post.post.tone == Tone::Summary;
        queue.posts.push_back(queued);
        queue.wake(&self.work);
    }

    async fn empty_queue(self, channel: ChannelId) {
        // Kept from post to post, since after a crash one page of history accounts for many.
        let mut history = History::default();
        while let Some(QueuedPost { outbox_post, origin, .. }) = self.take_next_post(channel) {
            let message = self.deliver(outbox_post.clone(), origin, &mut history).await;
            self.set_delay(channel, None);
            self.note_sent(&outbox_post, message);
        }
    }

    /// An empty queue is removed under the same lock, so that no post can join one whose task has
    /// ended.
    fn take_next_post(&self, channel: ChannelId) -> Option<QueuedPost> {
        let mut queues = lock(&self.queues);
        let queue = queues.get_mut(&channel)?;
        let Some(next) = queue.posts.pop_front() else {
            queues.remove(&channel);
            return None;
        };
        queue.current_owed_since = Some(next.owed_since);
        Some(next)
    }

    pub(super) fn set_delay(&self, channel: ChannelId, delay: Option<DelayCause>) {
        if let Some(queue) = lock(&self.queues).get_mut(&channel) {
            queue.delay = delay;
        }
    }

    /// Pauses a channel's task for `longest`, or until the queue is woken, as by its next command.
    pub(super) async fn pause(&self, channel: ChannelId, longest: Duration) {
        let earliest_end = Instant::now() + SHORTEST_PAUSE;
        let woken = match lock(&self.queues).get_mut(&channel) {
            Some(queue) => {
                queue.busy = None;
                Arc::clone(&queue.retry).notified_owned()
            }
            None => return,
        };

        timeout(longest, woken).await.ok();
        sleep_until(earliest_end).await;

        if let Some(queue) = lock(&self.queues).get_mut(&channel) {
            queue.mark_busy(&self.work);
        }
    }
}

impl DelayCause {
    /// What to tell someone in the channel.
    pub fn advice(self, caller: &Caller) -> &'static str {
        match self {
            Self::RateLimited => wording::RATE_LIMITED,
            Self::NoAnswer => wording::NO_ANSWER,
            Self::Blocked(code::THREAD_ARCHIVED | code::THREAD_LOCKED) => wording::THREAD_CLOSED,
            Self::Blocked(code::NO_ACCESS)
                if caller.is_in_a_private_thread && caller.bot_lacks.is_empty() =>
            {
                wording::NOT_IN_THE_THREAD
            }
            Self::Blocked(_) => wording::MISSING_PERMISSIONS,
        }
    }
}
