//! A length of time as people type it, and the weekends that it may skip.

use std::fmt::{self, Display};

use jiff::civil::Weekday;
use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize};

use crate::text::{Typed, fold, plural};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

const SHORTEST: i64 = 10;
pub const LONGEST: i64 = 365 * DAY;

/// Each is replaced with something plainer, in this order.
const IDIOMS: [(&str, &str); 8] = [
    ("a day and a half", "1.5 days"),
    ("half an ", "0.5 "),
    ("half a ", "0.5 "),
    ("a couple of ", "2 "),
    ("a fortnight", "2 weeks"),
    ("fortnight", "2 weeks"),
    (" and a half ", ".5 "),
    (" and ", " "),
];
const FILLERS: [&str; 4] = ["for", "in", "about", "by"];
const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// In seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period(pub i64);

/// Whether a time is counted back from now, or on from it.
#[derive(Clone, Copy, PartialEq)]
pub enum Tense {
    Past,
    Future,
}

impl Period {
    /// Reads `24h`, `a day and a half` and the like.
    pub fn read(typed: &Typed) -> Option<Self> {
        let seconds = parse_seconds(&with_digits(typed))?;
        // The parser's year is a little over 365 days.
        if !(SHORTEST..=LONGEST + DAY).contains(&seconds) {
            return None;
        }
        Some(Self(seconds.min(LONGEST)))
    }

    pub fn seconds(self) -> i64 {
        self.0
    }

    /// The seconds from `start` until this much time has passed. Given a zone, its weekends do not
    /// count.
    pub fn seconds_from(self, start: Timestamp, weekends_zone: Option<&TimeZone>) -> i64 {
        let Some(zone) = weekends_zone else { return self.seconds() };

        let mut reached = start.to_zoned_datetime(zone.clone());
        let mut seconds_left = self.seconds();
        while let Ok(midnight) = reached.tomorrow().and_then(|tomorrow| tomorrow.start_of_day()) {
            if !matches!(reached.weekday(), Weekday::Saturday | Weekday::Sunday) {
                let rest_of_the_day =
                    midnight.timestamp().as_second() - reached.timestamp().as_second();
                if seconds_left < rest_of_the_day {
                    break;
                }
                seconds_left -= rest_of_the_day;
            }
            reached = midnight;
        }
        reached.timestamp().as_second() - start.as_second() + seconds_left
    }
}

/// `for a couple of days` as `2 days`.
fn with_digits(typed: &Typed) -> String {
    let mut text = fold(typed.as_str());
    for (idiom, plainer) in IDIOMS {
        text = text.replace(idiom, plainer);
    }

    let mut words = Vec::new();
    for word in text.trim_end_matches('.').split(' ') {
        if word == "a" || word == "an" {
            words.push("1".to_owned());
        } else if let Some(number) = NUMBER_WORDS.iter().position(|&number| number == word) {
            words.push(number.to_string());
        } else if !FILLERS.contains(&word) {
            words.push(word.to_owned());
        }
    }
    // The idiom `and a half` has joined its `.5` to the word before.
    words.join(" ").replace("two.5", "2.5").replace("one.5", "1.5")
}

/// jiff's spans have no fractions of a day, and no months of a set length. humantime reads those.
fn parse_seconds(text: &str) -> Option<i64> {
    if let Ok(span) = text.parse::<Span>()
        && let Ok(duration) = span.to_duration(SpanRelativeTo::days_are_24_hours())
    {
        return Some(duration.as_secs());
    }
    humantime::parse_duration(text).ok()?.as_secs().try_into().ok()
}

/// `1 day 12 hours`, which [`Period::read`] reads back.
impl Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        let mut seconds_left = self.seconds();
        for (unit, name) in [(DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")] {
            let count = seconds_left / unit;
            seconds_left %= unit;
            if count > 0 {
                parts.push(plural(count as u32, name));
            }
        }
        f.write_str(&parts.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_read_as_people_type_them_and_as_they_are_shown() {
        for (typed, seconds) in [
            ("24h", DAY),
            ("2 Days", 2 * DAY),
            ("a week", 7 * DAY),
            ("1 day and 12 hours", DAY * 3 / 2),
            ("1.5h", 5400),
            ("10s", 10),
            ("for two days", 2 * DAY),
            ("1.5 days", DAY * 3 / 2),
            ("half a day", DAY / 2),
            ("a fortnight", 14 * DAY),
            ("1 month", 2_630_016),
        ] {
            let period = Period::read(&typed.into()).unwrap();
            assert_eq!(period.seconds(), seconds, "{typed}");
            assert_eq!(Period::read(&period.to_string().into()), Some(period), "{typed}");
        }
    }

    #[test]
    fn a_period_needs_a_unit_and_a_length_within_bounds() {
        for typed in ["24", "9s", "-2h", "2 years", "soon"] {
            assert_eq!(Period::read(&typed.into()), None, "{typed}");
        }
    }

    #[test]
    fn weekends_are_skipped_in_their_own_zone_across_a_change_of_clocks() {
        let zone = TimeZone::get("Europe/London").unwrap();
        for (start, end) in [
            ("2027-03-24T18:00Z", "2027-03-25T18:00Z"),
            ("2027-03-26T18:00Z", "2027-03-29T17:00Z"),
            ("2027-03-27T09:00Z", "2027-03-29T23:00Z"),
        ] {
            let start: Timestamp = start.parse().unwrap();
            let end: Timestamp = end.parse().unwrap();
            let seconds = Period(DAY).seconds_from(start, Some(&zone));
            assert_eq!(seconds, end.as_second() - start.as_second());
        }
    }
}
