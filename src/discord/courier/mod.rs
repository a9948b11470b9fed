//! Empties the outbox: each channel's posts in order, and no channel held up by another.

mod boards;
mod edits;
mod posts;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{Notify, oneshot};
use tokio::task::AbortHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use self::posts::DelayCause;
use super::rest::{NO_ACCESS, Rest, RestError};
use crate::ids::{ChannelId, ServerId};
use crate::store::{Delivery, Owing};
use crate::sync::lock;
use crate::table::{Caller, Clearance, Post, Postbox, Receipt, Tables, Tone};

/// Sent posts are cleared together. After a crash, the channel's history accounts for them.
const CLEARING_DELAY: Duration = Duration::from_secs(1);
const UNKNOWN_SERVER: u32 = 10004;

#[derive(Clone)]
pub struct Courier(Arc<Depot>);

struct Depot {
    rest: Arc<Rest>,
    tables: Arc<Tables>,
    work: TaskTracker,
    /// A channel has a lane, and a task that drives it, only while it is owed something.
    lanes: Mutex<HashMap<ChannelId, ChannelQueue>>,
    /// The channels whose edits are in hand.
    editing: Mutex<HashSet<ChannelId>>,
    replies: Mutex<edits::Replies>,
    /// Each with whether it is a summary.
    sent: Mutex<Vec<(Delivery, bool)>>,
    has_sent: Notify,
    flushing: tokio::sync::Mutex<()>,
    token_rejected: CancellationToken,
}

#[derive(Default)]
struct ChannelQueue {
    queue: VecDeque<QueuedPost>,
    /// A new command here is a reason to try a stuck channel again.
    wake: Arc<Notify>,
    /// Given up while the lane waits, so that a stuck channel holds up no clean stop.
    busy: Option<TaskTrackerToken>,
    /// Why nothing can be posted.
    trouble: Option<DelayCause>,
    has_had_a_summary: bool,
    /// When the post in hand was first owed.
    since: Option<Timestamp>,
    driver: Option<AbortHandle>,
}

struct QueuedPost {
    owing: Owing<Arc<Post>>,
    origin: PostOrigin,
    since: Timestamp,
}

enum PostOrigin {
    Fresh,
    /// It goes as a command's reply, if that is still waiting when its turn comes.
    Reply(oneshot::Sender<Clearance>),
    /// It may have been sent already, as by an earlier run.
    Backlog,
}

impl Courier {
    pub fn start(
        rest: Arc<Rest>,
        tables: Arc<Tables>,
        work: TaskTracker,
        backlog: Vec<Owing<Arc<Post>>>,
    ) -> Self {
        let (lanes, editing, replies, sent, has_sent, flushing, token_rejected) =
            Default::default();
        let courier = Self(Arc::new(Depot {
            rest,
            tables,
            work,
            lanes,
            editing,
            replies,
            sent,
            has_sent,
            flushing,
            token_rejected,
        }));
        for owing in backlog {
            let since = owing.cause.time();
            courier.queue(QueuedPost { owing, origin: PostOrigin::Backlog, since });
        }
        let clerk = courier.clone();
        tokio::spawn(async move {
            loop {
                clerk.0.has_sent.notified().await;
                tokio::time::sleep(CLEARING_DELAY).await;
                clerk.flush().await;
            }
        });
        courier
    }

    pub fn postbox(&self) -> Arc<dyn Postbox> {
        Arc::new(self.clone())
    }

    pub async fn token_rejected(&self) {
        self.0.token_rejected.cancelled().await;
    }

    /// How many posts are waiting, and how long the oldest has.
    pub fn backlog(&self) -> (usize, Duration) {
        let lanes = lock(&self.0.lanes);
        let posts =
            lanes.values().map(|lane| lane.queue.len() + usize::from(lane.since.is_some())).sum();
        let oldest = lanes.values().filter_map(|lane| lane.since).min();
        (
            posts,
            oldest
                .and_then(|since| Timestamp::now().duration_since(since).try_into().ok())
                .unwrap_or_default(),
        )
    }

    /// Gives up on a channel whose posts have been erased.
    pub fn abandon(&self, channel: ChannelId) {
        if let Some(driver) = lock(&self.0.lanes).remove(&channel).and_then(|lane| lane.driver) {
            driver.abort();
        }
    }

    /// The bot has been let into a channel, so whatever is held there is tried again.
    pub fn wake(&self, channel: ChannelId) {
        if let Some(lane) = lock(&self.0.lanes).get_mut(&channel) {
            lane.busy.get_or_insert_with(|| self.0.work.token());
            lane.wake.notify_waiters();
        }
    }

    /// What to do about it, if the bot cannot get in where the caller is. Permissions do not show that.
    pub async fn test_access(&self, caller: &Caller) -> Option<&'static str> {
        let refusal = self.0.rest.look_in(caller.channel).await;
        (refusal == Err(RestError::Blocked(NO_ACCESS)))
            .then(|| DelayCause::Blocked(NO_ACCESS).advice(caller))
    }

    /// `None` if Discord does not say.
    pub async fn is_in(&self, server: ServerId) -> Option<bool> {
        match self.0.rest.look_up(server).await {
            Ok(()) => Some(true),
            Err(RestError::Gone(UNKNOWN_SERVER) | RestError::Blocked(NO_ACCESS)) => Some(false),
            Err(_) => None,
        }
    }

    /// Clears what has been sent from the outbox.
    pub async fn flush(&self) {
        let _one_at_a_time = self.0.flushing.lock().await;
        let sent = lock(&self.0.sent).clone();
        let count = sent.len();
        if count == 0 {
            return;
        }
        match self.0.tables.clear(sent).await {
            Ok(()) => drop(lock(&self.0.sent).drain(..count)),
            Err(error) => {
                tracing::warn!(%error, "could not clear the outbox");
                self.0.has_sent.notify_one();
            }
        }
    }

    /// Gives a reply its turn at once. Whatever of it is not sent that way joins the queue.
    async fn let_pass(self, owing: Owing<Arc<Post>>, call: oneshot::Sender<Clearance>) {
        let (turn, arrived) = oneshot::channel();
        call.send(turn).ok();
        let origin = match arrived.await {
            Ok(Some(Receipt { message, is_whole: true })) => {
                return self.0.note_sent(&owing, message);
            }
            Ok(None) => PostOrigin::Fresh,
            _ => PostOrigin::Backlog,
        };
        self.queue(QueuedPost { owing, origin, since: Timestamp::now() });
    }

    fn queue(&self, parcel: QueuedPost) {
        let channel = parcel.owing.channel;
        let mut lanes = lock(&self.0.lanes);
        let lane = lanes.entry(channel).or_insert_with(|| {
            let driver = tokio::spawn(Arc::clone(&self.0).drive(channel)).abort_handle();
            ChannelQueue { driver: Some(driver), ..ChannelQueue::default() }
        });
        lane.has_had_a_summary |= parcel.owing.post.tone == Tone::Summary;
        lane.queue.push_back(parcel);
        lane.busy.get_or_insert_with(|| self.0.work.token());
        lane.wake.notify_waiters();
    }
}

impl Postbox for Courier {
    fn waiting(&self, channel: ChannelId) -> usize {
        lock(&self.0.lanes).get(&channel).map_or(0, |lane| lane.queue.len())
    }

    /// Being asked is a sign that someone is there, who may have put it right.
    fn trouble(&self, caller: &Caller) -> Option<&'static str> {
        let lanes = lock(&self.0.lanes);
        let lane = lanes.get(&caller.channel)?;
        lane.trouble.inspect(|_| lane.wake.notify_waiters()).map(|trouble| trouble.advice(caller))
    }

    fn accept(&self, owing: Owing<Arc<Post>>, reply: Option<oneshot::Sender<Clearance>>) {
        // Where the bot may never be able to post, only a summary is worth keeping replies back for.
        let may_be_passed = |lane: &ChannelQueue| {
            matches!(lane.trouble, Some(DelayCause::Blocked(_))) && !lane.has_had_a_summary
        };
        let reply = match reply {
            Some(call) if lock(&self.0.lanes).get(&owing.channel).is_some_and(may_be_passed) => {
                self.0.work.spawn(self.clone().let_pass(owing, call));
                return;
            }
            other => other,
        };
        self.queue(QueuedPost {
            owing,
            origin: reply.map_or(PostOrigin::Fresh, PostOrigin::Reply),
            since: Timestamp::now(),
        });
    }
}
