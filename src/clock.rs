use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// The time of day. Practice can move it forward.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    seconds_ahead: Arc<AtomicI64>,
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        let ahead = SignedDuration::from_secs(self.seconds_ahead.load(Ordering::Relaxed));
        Timestamp::now().checked_add(ahead).unwrap_or(Timestamp::MAX)
    }

    #[cfg(feature = "practice")]
    pub fn skip(&self, time: SignedDuration) {
        self.seconds_ahead.fetch_add(time.as_secs(), Ordering::Relaxed);
    }
}

/// Seconds on a clock that stands still while the bot is down. Deadlines are kept on it, so an
/// outage moves them all at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayTime(pub i64);

impl std::ops::Add<i64> for PlayTime {
    type Output = Self;

    fn add(self, seconds: i64) -> Self {
        Self(self.0.saturating_add(seconds))
    }
}

/// One instant on both clocks.
#[derive(Clone, Copy)]
pub struct Now {
    pub wall: Timestamp,
    pub play: PlayTime,
}

impl Now {
    /// When a play time will come, if the bot stays up.
    pub fn on_the_wall(self, time: PlayTime) -> Timestamp {
        Timestamp::from_second(self.wall.as_second() + (time.0 - self.play.0))
            .unwrap_or(Timestamp::MAX)
    }
}

/// A time that Discord shows in each reader's own zone.
pub fn for_each_reader(time: Timestamp) -> String {
    format!("<t:{0}:f> (<t:{0}:R>)", time.as_second())
}
