//! The bot's clocks: the time of day, and play time.
//!
//! Deadlines are kept in play time, which follows a monotonic clock, and stands still while players
//! cannot reach the bot. So setting the system's clock moves no deadline, and an outage moves them
//! all at once. Play time is stored every 30 s, and the next start goes on from there.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// A longer gap between two beats of the play clock is an outage.
const LONGEST_GAP: SignedDuration = SignedDuration::from_secs(90);

/// Seconds on a clock that stands still while the bot is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayTime(pub i64);

impl std::ops::Add<i64> for PlayTime {
    type Output = Self;

    fn add(self, seconds: i64) -> Self {
        Self(self.0.saturating_add(seconds))
    }
}

/// One instant, as the time of day and as play time.
#[derive(Clone, Copy)]
pub struct Now {
    pub wall: Timestamp,
    pub play: PlayTime,
}

impl Now {
    /// How many seconds play time is behind Unix time.
    pub fn seconds_lost(self) -> i64 {
        self.wall.as_second() - self.play.0
    }

    /// The time of day at which a play time will come, if the bot stays up.
    pub fn wall_time_of(self, time: PlayTime) -> Timestamp {
        let seconds_to_go = time.0 - self.play.0;
        Timestamp::from_second(self.wall.as_second() + seconds_to_go).unwrap_or(Timestamp::MAX)
    }
}

/// The system's time of day, and a monotonic clock that nobody can set. Practice can move both
/// forward.
#[derive(Clone, Debug)]
pub struct Clock {
    started: Instant,
    seconds_skipped: Arc<AtomicI64>,
}

/// What a [`Clock`] shows at one instant.
#[derive(Clone, Copy)]
pub struct ClockReading {
    pub wall: Timestamp,
    /// Since the clock was made.
    monotonic: SignedDuration,
}

impl Default for Clock {
    fn default() -> Self {
        Self { started: Instant::now(), seconds_skipped: Arc::default() }
    }
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        Timestamp::now().checked_add(self.skipped()).unwrap_or(Timestamp::MAX)
    }

    pub fn read(&self) -> ClockReading {
        let elapsed = SignedDuration::try_from(self.started.elapsed()).unwrap_or_default();
        ClockReading { wall: self.now(), monotonic: elapsed.saturating_add(self.skipped()) }
    }

    #[cfg(feature = "practice")]
    pub fn skip(&self, time: SignedDuration) {
        self.seconds_skipped.fetch_add(time.as_secs(), Ordering::Relaxed);
    }

    fn skipped(&self) -> SignedDuration {
        SignedDuration::from_secs(self.seconds_skipped.load(Ordering::Relaxed))
    }
}

/// Works out play time, by counting on from the last moment at which players could reach the bot.
#[derive(Clone, Copy)]
pub struct PlayClock {
    last_beat: ClockReading,
    /// How far play time was behind Unix time at the last beat.
    seconds_lost: i64,
    is_stopped: bool,
}

impl PlayClock {
    pub fn start(reading: ClockReading, seconds_lost: i64) -> Self {
        Self { last_beat: reading, seconds_lost, is_stopped: false }
    }

    pub fn at(&self, reading: ClockReading) -> Now {
        let gap = reading.monotonic - self.last_beat.monotonic;
        self.after_playing(gap.min(LONGEST_GAP), reading.wall)
    }

    /// Notes that players can reach the bot now.
    pub fn note_reachable(&mut self, reading: ClockReading) {
        let gap = reading.monotonic - self.last_beat.monotonic;
        let played = if gap <= LONGEST_GAP { gap } else { SignedDuration::ZERO };
        let now = self.after_playing(played, reading.wall);
        *self = Self::start(reading, now.seconds_lost());
    }

    /// Notes that players cannot reach the bot, and may not have been able to since the last beat.
    pub fn note_unreachable(&mut self) {
        self.is_stopped = true;
    }

    /// Counts time that the [`Clock`] has skipped as played, however long it is.
    #[cfg(feature = "practice")]
    pub fn skip(&mut self, time: SignedDuration) {
        self.last_beat = ClockReading {
            wall: self.last_beat.wall.checked_add(time).unwrap_or(Timestamp::MAX),
            monotonic: self.last_beat.monotonic.saturating_add(time),
        };
    }

    /// The instant `wall`, if only `played` of the time since the last beat counts. A stopped clock
    /// counts none of it.
    fn after_playing(&self, played: SignedDuration, wall: Timestamp) -> Now {
        let played = if self.is_stopped { SignedDuration::ZERO } else { played };
        let newly_lost = wall.duration_since(self.last_beat.wall).saturating_sub(played);
        let seconds_newly_lost = newly_lost.as_secs_f64().round() as i64;
        Now { wall, play: PlayTime(wall.as_second() - self.seconds_lost - seconds_newly_lost) }
    }
}

/// Markup for a time, which Discord shows in each reader's own zone.
pub fn timestamp_markup(time: Timestamp) -> String {
    format!("<t:{0}:f> (<t:{0}:R>)", time.as_second())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(wall: i64, monotonic: i64) -> ClockReading {
        ClockReading {
            wall: Timestamp::from_second(wall).unwrap(),
            monotonic: SignedDuration::from_secs(monotonic),
        }
    }

    #[test]
    fn setting_the_wall_clock_moves_no_deadline() {
        let mut clock = PlayClock::start(reading(1000, 0), 0);
        for step in [-15, 0, 40, 100_000] {
            assert_eq!(clock.at(reading(1010 + step, 10)).play, PlayTime(1010));
        }
        clock.note_reachable(reading(995, 10));
        assert_eq!(clock.at(reading(1000, 15)).play, PlayTime(1015));
    }

    #[test]
    fn time_out_of_reach_does_not_count() {
        let mut clock = PlayClock::start(reading(1000, 0), 0);
        clock.note_unreachable();
        assert_eq!(clock.at(reading(1050, 50)).play, PlayTime(1000));
        clock.note_reachable(reading(1050, 50));
        assert_eq!(clock.at(reading(1053, 53)).play, PlayTime(1003));
        clock.note_reachable(reading(1650, 650));
        assert_eq!(clock.at(reading(1651, 651)).play, PlayTime(1001));
    }
}
