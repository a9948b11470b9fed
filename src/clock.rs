use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// A longer gap between heartbeats is an outage.
const LONGEST_GAP: SignedDuration = SignedDuration::from_secs(90);

/// The time of day, and a steady clock that nobody can set. Practice can move both forward.
#[derive(Clone, Debug)]
pub struct Clock {
    started: Instant,
    seconds_ahead: Arc<AtomicI64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { started: Instant::now(), seconds_ahead: Arc::default() }
    }
}

impl Clock {
    fn ahead(&self) -> SignedDuration {
        SignedDuration::from_secs(self.seconds_ahead.load(Ordering::Relaxed))
    }

    pub fn now(&self) -> Timestamp {
        Timestamp::now().checked_add(self.ahead()).unwrap_or(Timestamp::MAX)
    }

    pub fn read(&self) -> Reading {
        let elapsed = SignedDuration::try_from(self.started.elapsed()).unwrap_or_default();
        Reading { wall: self.now(), steady: elapsed.saturating_add(self.ahead()) }
    }

    #[cfg(feature = "practice")]
    pub fn skip(&self, time: SignedDuration) {
        self.seconds_ahead.fetch_add(time.as_secs(), Ordering::Relaxed);
    }
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub wall: Timestamp,
    steady: SignedDuration,
}

/// Play time, which goes on by the steady clock from the last moment that players could reach the bot.
#[derive(Clone, Copy)]
pub struct PlayClock {
    last: Reading,
    /// Unix time less play time, at that moment.
    lost: i64,
    is_stopped: bool,
}

impl PlayClock {
    pub fn start(last: Reading, lost: i64) -> Self {
        Self { last, lost, is_stopped: false }
    }

    /// Whatever the wall clock shows beyond the time that counts is lost.
    fn counting(&self, counted: SignedDuration, wall: Timestamp) -> Now {
        let counted = if self.is_stopped { SignedDuration::ZERO } else { counted };
        let beyond = wall.duration_since(self.last.wall).saturating_sub(counted);
        Now {
            wall,
            play: PlayTime(wall.as_second() - self.lost - beyond.as_secs_f64().round() as i64),
        }
    }

    pub fn at(&self, now: Reading) -> Now {
        self.counting((now.steady - self.last.steady).min(LONGEST_GAP), now.wall)
    }

    /// Players can reach the bot now.
    pub fn beat(&mut self, now: Reading) {
        let gap = Some(now.steady - self.last.steady).filter(|gap| *gap <= LONGEST_GAP);
        *self = Self::start(now, self.counting(gap.unwrap_or_default(), now.wall).lost());
    }

    /// They cannot, and may not have since the last beat.
    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    /// So much time has been skipped with the bot up.
    #[cfg(feature = "practice")]
    pub fn skip(&mut self, time: SignedDuration) {
        let wall = self.last.wall.checked_add(time).unwrap_or(Timestamp::MAX);
        self.last = Reading { wall, steady: self.last.steady.saturating_add(time) };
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
    pub fn lost(self) -> i64 {
        self.wall.as_second() - self.play.0
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(wall: i64, steady: i64) -> Reading {
        let (wall, steady) =
            (Timestamp::from_second(wall).unwrap(), SignedDuration::from_secs(steady));
        Reading { wall, steady }
    }

    #[test]
    fn setting_the_wall_clock_moves_no_deadline() {
        let mut clock = PlayClock::start(reading(1000, 0), 0);
        for step in [-15, 0, 40, 100_000] {
            assert_eq!(clock.at(reading(1010 + step, 10)).play, PlayTime(1010));
        }
        clock.beat(reading(995, 10));
        assert_eq!(clock.at(reading(1000, 15)).play, PlayTime(1015));
    }

    #[test]
    fn time_out_of_reach_does_not_count() {
        let mut clock = PlayClock::start(reading(1000, 0), 0);
        clock.stop();
        assert_eq!(clock.at(reading(1050, 50)).play, PlayTime(1000));
        clock.beat(reading(1050, 50));
        assert_eq!(clock.at(reading(1053, 53)).play, PlayTime(1003));
        clock.beat(reading(1650, 650));
        assert_eq!(clock.at(reading(1651, 651)).play, PlayTime(1001));
    }
}
