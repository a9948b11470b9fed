//! The limit on how fast one user may send commands.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use crate::ids::UserId;
use crate::sync::lock;

const WINDOW: Duration = Duration::from_secs(10);

/// A sliding window. A token bucket would let twice the limit through in its first ten seconds.
pub struct FloodLimiter {
    limit: NonZeroU32,
    recent: Mutex<Recent>,
    lines: Mutex<HashMap<(UserId, WorkKind), Weak<Semaphore>>>,
}

/// Each user has one of each kind in hand at a time, so that their burst keeps nobody else waiting.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WorkKind {
    Quick,
    Slow,
    Keystroke,
}

#[derive(Default)]
struct Recent {
    /// Everyone's commands within the window, oldest first.
    commands: VecDeque<(Instant, UserId)>,
    counts: HashMap<UserId, u32>,
}

impl FloodLimiter {
    pub fn new(limit: NonZeroU32) -> Self {
        Self { limit, recent: Mutex::default(), lines: Mutex::default() }
    }

    /// Their place in their own line, unless the limit's worth of errands is waiting there already.
    pub fn queue(
        &self,
        user: UserId,
        errand: WorkKind,
    ) -> Option<impl Future<Output = impl Sized + use<>> + use<>> {
        let mut lines = lock(&self.lines);
        lines.retain(|_, line| line.strong_count() > 0);
        let line = lines.get(&(user, errand)).and_then(Weak::upgrade);
        let line = line.unwrap_or_else(|| Arc::new(Semaphore::new(1)));
        lines.insert((user, errand), Arc::downgrade(&line));
        (Arc::strong_count(&line) <= self.limit.get() as usize).then(|| line.acquire_owned())
    }

    /// A command that is turned away does not count.
    pub fn admits(&self, user: UserId, now: Instant) -> bool {
        let Recent { commands, counts } = &mut *lock(&self.recent);
        while let Some((_, sender)) = commands.pop_front_if(|(at, _)| now - *at >= WINDOW) {
            match counts.get_mut(&sender) {
                Some(count @ 2..) => *count -= 1,
                _ => drop(counts.remove(&sender)),
            }
        }
        let count = counts.entry(user).or_default();
        let is_admitted = *count < self.limit.get();
        if is_admitted {
            *count += 1;
            commands.push_back((now, user));
        }
        is_admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_each_users_last_ten_seconds_and_then_forgets_them() {
        let (gate, start) = (FloodLimiter::new(NonZeroU32::new(2).unwrap()), Instant::now());
        let admits =
            |(user, second)| gate.admits(UserId(user), start + Duration::from_secs(second));
        let sent = [(1, 0), (1, 6), (1, 9), (2, 9), (1, 10), (1, 15), (1, 16), (3, 30)];
        assert_eq!(sent.map(admits), [true, true, false, true, true, false, true, true]);
        assert_eq!(lock(&gate.recent).counts.len(), 1);
    }

    #[tokio::test]
    async fn a_users_errands_wait_only_for_their_own_of_that_kind() {
        use futures_util::FutureExt;
        let gate = FloodLimiter::new(NonZeroU32::new(2).unwrap());
        let first = gate.queue(UserId(1), WorkKind::Slow).unwrap().await;
        let mut second = Box::pin(gate.queue(UserId(1), WorkKind::Slow).unwrap());
        assert!(second.as_mut().now_or_never().is_none());
        assert!(gate.queue(UserId(1), WorkKind::Slow).is_none());
        for (user, errand) in [(1, WorkKind::Quick), (2, WorkKind::Slow)] {
            assert!(gate.queue(UserId(user), errand).unwrap().now_or_never().is_some());
        }
        drop(first);
        assert!(second.now_or_never().is_some());
    }
}
