//! A length of time as people type it, and the weekends that it may skip.

use std::fmt::{self, Display};

use jiff::civil::Weekday;
use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize};

use crate::text::{Typed, fold, plural};

const DAY: i64 = 24 * 3600;

/// In seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period(pub i64);

#[derive(Clone, Copy, PartialEq)]
pub enum Tense {
    Past,
    Future,
}

impl Period {
    pub fn read(typed: &Typed) -> Option<Self> {
        const COUNTS: [&str; 13] = [
            "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
            "eleven", "twelve",
        ];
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
        let text = IDIOMS
            .iter()
            .fold(fold(typed.as_str()), |text, (idiom, plain)| text.replace(idiom, plain));
        let word = |word: &str| match (word, COUNTS.iter().position(|it| *it == word)) {
            ("for" | "in" | "about" | "by", _) => None,
            ("a" | "an", _) => Some("1".to_owned()),
            (_, count) => Some(count.map_or(word.to_owned(), |it| it.to_string())),
        };
        let text = Vec::from_iter(text.trim_end_matches('.').split(' ').filter_map(word))
            .join(" ")
            .replace("two.5", "2.5")
            .replace("one.5", "1.5");
        // jiff's spans have no fractions of a day, and no months of a set length.
        let exact = text
            .parse::<Span>()
            .ok()
            .and_then(|it| it.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
        let seconds = exact
            .map(|it| it.as_secs())
            .or_else(|| humantime::parse_duration(&text).ok()?.as_secs().try_into().ok())?;
        (10..=366 * DAY).contains(&seconds).then_some(Self(seconds.min(365 * DAY)))
    }

    /// The seconds from `start` until this much time has passed on weekdays in `zone`, or on any days.
    pub fn from(self, start: Timestamp, zone: Option<&TimeZone>) -> i64 {
        let Some(zone) = zone else { return self.0 };
        let (mut day, mut left) = (start.to_zoned_datetime(zone.clone()), self.0);
        while let Ok(next) = day.tomorrow().and_then(|next| next.start_of_day()) {
            if !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday) {
                let length = next.timestamp().as_second() - day.timestamp().as_second();
                if left < length {
                    break;
                }
                left -= length;
            }
            day = next;
        }
        day.timestamp().as_second() - start.as_second() + left
    }
}

impl Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [self.0 / DAY, self.0 / 3600 % 24, self.0 / 60 % 60, self.0 % 60];
        let parts = counts.into_iter().zip(["day", "hour", "minute", "second"]);
        let parts =
            parts.filter(|(count, _)| *count > 0).map(|(count, unit)| plural(count as u32, unit));
        f.write_str(&parts.collect::<Vec<_>>().join(" "))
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
            assert_eq!(
                (period.0, Period::read(&period.to_string().into())),
                (seconds, Some(period))
            );
        }
        assert_eq!(
            ["24", "9s", "-2h", "2 years", "soon"].map(|typed| Period::read(&typed.into())),
            [None; 5]
        );
    }

    #[test]
    fn weekends_are_skipped_in_their_own_zone_across_a_change_of_clocks() {
        let zone = TimeZone::get("Europe/London").unwrap();
        for (start, end) in [
            ("2027-03-24T18:00Z", "2027-03-25T18:00Z"),
            ("2027-03-26T18:00Z", "2027-03-29T17:00Z"),
            ("2027-03-27T09:00Z", "2027-03-29T23:00Z"),
        ] {
            let [start, end] = [start, end].map(|time| time.parse::<Timestamp>().unwrap());
            assert_eq!(Period(DAY).from(start, Some(&zone)), end.as_second() - start.as_second());
        }
    }
}
