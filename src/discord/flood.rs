//! The limit on how fast one user may send commands.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::ids::UserId;
use crate::sync::lock;

const WINDOW: Duration = Duration::from_secs(10);

/// A sliding window. A token bucket would let twice the limit through in its first ten seconds.
pub struct Floodgate {
    limit: NonZeroU32,
    recent: Mutex<Recent>,
}

#[derive(Default)]
struct Recent {
    /// Everyone's commands within the window, oldest first.
    commands: VecDeque<(Instant, UserId)>,
    counts: HashMap<UserId, u32>,
}

impl Floodgate {
    pub fn new(limit: NonZeroU32) -> Self {
        Self { limit, recent: Mutex::default() }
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
        let (gate, start) = (Floodgate::new(NonZeroU32::new(2).unwrap()), Instant::now());
        let admits =
            |(user, second)| gate.admits(UserId(user), start + Duration::from_secs(second));
        let sent = [(1, 0), (1, 6), (1, 9), (2, 9), (1, 10), (1, 15), (1, 16), (3, 30)];
        assert_eq!(sent.map(admits), [true, true, false, true, true, false, true, true]);
        assert_eq!(lock(&gate.recent).counts.len(), 1);
    }
}
