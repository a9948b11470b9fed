//! The limits on how fast one user may send commands, and on how many are worked on at once.
//!
//! Each user has one quick command, one slow one and one keystroke in hand at a time. Their others
//! wait in queues of their own, so that one user's burst keeps nobody else waiting.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::ids::UserId;
use crate::sync::lock;

/// The window slides. A token bucket would let twice the limit through in its first ten seconds.
const WINDOW: Duration = Duration::from_secs(10);

pub struct FloodLimiter {
    /// The most commands that a user may send within the window, or have in one queue.
    limit: NonZeroU32,
    recent: Mutex<RecentCommands>,
    /// A queue is a semaphore of one permit. Each place in it holds a strong reference, so the
    /// count of those is its length.
    queues: Mutex<HashMap<(UserId, WorkKind), Weak<Semaphore>>>,
}

/// Which of a user's queues a piece of work waits in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WorkKind {
    Quick,
    Slow,
    Keystroke,
}

/// A place in one of a user's queues.
pub struct QueuePlace {
    pub kind: WorkKind,
    queue: Arc<Semaphore>,
}

/// The head of a queue. The next in it waits until this is dropped.
pub struct QueuePermit {
    _permit: Option<OwnedSemaphorePermit>,
}

impl FloodLimiter {
    pub fn new(limit: NonZeroU32) -> Self {
        Self { limit, recent: Mutex::default(), queues: Mutex::default() }
    }

    /// Queues a command, unless the user's queue is full or they have sent too many of late.
    pub fn admit_command(&self, user: UserId, kind: WorkKind, now: Instant) -> Option<QueuePlace> {
        let place = self.join_queue(user, kind)?;
        if self.count_command(user, now) { Some(place) } else { None }
    }

    /// `None` if the queue is full.
    pub fn join_queue(&self, user: UserId, kind: WorkKind) -> Option<QueuePlace> {
        let mut queues = lock(&self.queues);
        queues.retain(|_, queue| queue.strong_count() > 0);

        let existing = queues.get(&(user, kind)).and_then(Weak::upgrade);
        let queue = existing.unwrap_or_else(|| Arc::new(Semaphore::new(1)));
        queues.insert((user, kind), Arc::downgrade(&queue));
        if Arc::strong_count(&queue) > self.limit.get() as usize {
            return None;
        }
        Some(QueuePlace { kind, queue })
    }

    /// Says whether a command is within the limit. One that is not does not count.
    fn count_command(&self, user: UserId, now: Instant) -> bool {
        let mut recent = lock(&self.recent);
        recent.forget_old(now);

        let count = recent.counts.entry(user).or_default();
        if *count >= self.limit.get() {
            return false;
        }
        *count += 1;
        recent.commands.push_back(CountedCommand { user, sent: now });
        true
    }
}

impl QueuePlace {
    pub async fn wait(self) -> QueuePermit {
        // Acquiring fails only if the semaphore is closed, which it never is.
        QueuePermit { _permit: self.queue.acquire_owned().await.ok() }
    }
}

/// Everyone's commands within the window.
#[derive(Default)]
struct RecentCommands {
    /// Oldest first.
    commands: VecDeque<CountedCommand>,
    counts: HashMap<UserId, u32>,
}

struct CountedCommand {
    user: UserId,
    sent: Instant,
}

impl RecentCommands {
    fn forget_old(&mut self, now: Instant) {
        while let Some(old) = self.commands.pop_front_if(|command| now - command.sent >= WINDOW) {
            match self.counts.get_mut(&old.user) {
                Some(count) if *count > 1 => *count -= 1,
                _ => {
                    self.counts.remove(&old.user);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    const ANN: UserId = UserId(1);
    const BOB: UserId = UserId(2);
    const CAT: UserId = UserId(3);

    fn limiter_of_two() -> FloodLimiter {
        FloodLimiter::new(NonZeroU32::new(2).unwrap())
    }

    #[test]
    fn it_counts_each_users_last_ten_seconds_and_then_forgets_them() {
        let limiter = limiter_of_two();
        let start = Instant::now();
        let admits =
            |user, second| limiter.count_command(user, start + Duration::from_secs(second));

        assert!(admits(ANN, 0));
        assert!(admits(ANN, 6));
        assert!(!admits(ANN, 9));
        assert!(admits(BOB, 9));
        assert!(admits(ANN, 10));
        assert!(!admits(ANN, 15));
        assert!(admits(ANN, 16));

        assert!(admits(CAT, 30));
        assert_eq!(lock(&limiter.recent).counts.len(), 1);
    }

    #[tokio::test]
    async fn a_users_work_waits_only_for_their_own_of_that_kind() {
        let limiter = limiter_of_two();
        let first = limiter.join_queue(ANN, WorkKind::Slow).unwrap().wait().await;
        let mut second = Box::pin(limiter.join_queue(ANN, WorkKind::Slow).unwrap().wait());
        assert!(second.as_mut().now_or_never().is_none());
        assert!(limiter.join_queue(ANN, WorkKind::Slow).is_none());

        for (user, kind) in [(ANN, WorkKind::Quick), (BOB, WorkKind::Slow)] {
            assert!(limiter.join_queue(user, kind).unwrap().wait().now_or_never().is_some());
        }

        drop(first);
        assert!(second.now_or_never().is_some());
    }
}
