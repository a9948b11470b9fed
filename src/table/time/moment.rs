//! A day, a time of day or both, as people type them. A word that is not understood refuses it all.
//!
//! The zone and the time of day are read here. The words that are left must have one of a few known
//! shapes, and only then go to `interim`, which would pass over whatever follows a date.

use interim::Dialect;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use super::deadline_settings::read_offset;
use super::period::{LONGEST, Period, Tense};
use crate::text::{Typed, fold};

const FILLERS: [&str; 12] =
    ["until", "till", "til", "to", "since", "on", "at", "the", "of", "this", "next", "last"];
const NEAR_DAYS: [&str; 3] = ["today", "tomorrow", "yesterday"];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// One way of reading what was typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MomentReading {
    /// On the clock of its own zone.
    pub when: DateTime,
    /// Between then and now.
    pub gap: Period,
}

#[derive(Clone, Copy)]
enum TimeOfDay {
    At(Time),
    /// `Friday midnight` is as Friday ends.
    Midnight,
}

/// A day as it was named, in words that `interim` reads whole.
struct NamedDay {
    text: String,
    recurs: Recurs,
}

/// How often a day of that name comes round.
#[derive(Clone, Copy, PartialEq)]
enum Recurs {
    Never,
    Daily,
    Weekly,
    Yearly,
}

#[derive(Clone, Copy, PartialEq)]
enum WordKind {
    /// `today`, `tomorrow` or `yesterday`
    NearDay,
    Weekday,
    Month,
    DayOfMonth,
    Year,
    /// `5/1`
    DayAndMonth,
    /// `5/1/27` or `2027-01-05`
    WholeDate,
}

/// The nearest such moment within a year, as each way of writing dates reads it. Without a time of
/// day it is the day's start, and without a zone it is in that of `now`.
pub fn readings(typed: &Typed, now: &ZonedDateTime, tense: Tense) -> Vec<MomentReading> {
    let mut words = words_of(typed);
    let skips_today = words.iter().any(|word| word == "next" || word == "last");
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    let zone = take_zone(&mut words).unwrap_or_else(|| now.time_zone().clone());
    let time_of_day = take_time_of_day(&mut words);
    let Some(day) = named_day(&words, time_of_day) else { return Vec::new() };
    let now = now.timestamp().to_zoned_datetime(zone);

    let mut readings = Vec::new();
    for dialect in [Dialect::Uk, Dialect::Us] {
        let Some(date) = date_of(&day.text, &now, dialect) else { continue };
        let mut dates = recurrences(date, day.recurs);
        if skips_today {
            dates.retain(|&date| date != now.date());
        }
        let possible = dates.into_iter().filter_map(|date| reading(date, time_of_day, &now, tense));
        readings.extend(possible.min_by_key(|reading| reading.gap.seconds()));
    }
    readings.dedup();
    readings
}

/// With `9 pm` as one word, `5th` as `5`, and `2027-01-05T21:00Z` as three.
fn words_of(typed: &Typed) -> Vec<String> {
    let text = fold(typed.as_str()).replace(',', " ").replace("a.m", "am").replace("p.m", "pm");
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(|word| word.trim_end_matches('.')) {
        if matches!(word, "am" | "pm")
            && let Some(hour) = words.last_mut()
        {
            hour.push_str(word);
        } else if let Some(number) = number_of_an_ordinal(word) {
            words.push(number.to_owned());
        } else if let Some(parts) = parts_of_a_timestamp(word) {
            words.extend(parts.map(str::to_owned));
        } else {
            words.push(word.to_owned());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The `5` of `5th`.
fn number_of_an_ordinal(word: &str) -> Option<&str> {
    let number = word.trim_end_matches(char::is_alphabetic);
    let ending = word.strip_prefix(number)?;
    if !number.is_empty() && matches!(ending, "st" | "nd" | "rd" | "th") {
        Some(number)
    } else {
        None
    }
}

/// The date, the time and the zone of `2027-01-05t21:00z`. The zone may be empty.
fn parts_of_a_timestamp(word: &str) -> Option<[&str; 3]> {
    let (date, rest) = word.split_once('t')?;
    date.parse::<Date>().ok()?;
    let (time, zone) = rest.split_at(rest.find(['z', '+', '-']).unwrap_or(rest.len()));
    Some([date, time, zone])
}

/// Takes the last word if it is a zone. Abbreviations such as `CST` or `BST` have several meanings,
/// and so are not taken.
fn take_zone(words: &mut Vec<String>) -> Option<TimeZone> {
    let zone = match words.last()?.as_str() {
        "utc" | "gmt" | "z" => TimeZone::UTC,
        name if name.contains('/') => TimeZone::get(name).ok()?,
        other => read_offset(other)?,
    };
    words.pop();
    Some(zone)
}

fn take_time_of_day(words: &mut Vec<String>) -> Option<TimeOfDay> {
    let place = words.iter().position(|word| read_time_of_day(word).is_some())?;
    read_time_of_day(&words.remove(place))
}

fn read_time_of_day(word: &str) -> Option<TimeOfDay> {
    const FORMATS: [&str; 5] = ["%I%p", "%I:%M%p", "%I.%M%p", "%H:%M", "%H:%M:%S"];
    match word {
        "midnight" => Some(TimeOfDay::Midnight),
        "noon" | "midday" => Some(TimeOfDay::At(Time::constant(12, 0, 0, 0))),
        _ => FORMATS.iter().find_map(|format| Time::strptime(format, word).ok()).map(TimeOfDay::At),
    }
}

/// `None` unless the words, in their order, name a day and nothing else.
fn named_day(words: &[String], time_of_day: Option<TimeOfDay>) -> Option<NamedDay> {
    use WordKind::{DayAndMonth, DayOfMonth, Month, NearDay, Weekday, WholeDate, Year};
    if words.is_empty() && time_of_day.is_some() {
        return Some(NamedDay { text: "today".to_owned(), recurs: Recurs::Daily });
    }

    let kinds: Vec<WordKind> = words.iter().map(|word| kind_of(word)).collect::<Option<_>>()?;
    let recurs = match kinds.as_slice() {
        [NearDay | WholeDate] | [DayOfMonth, Month, Year] | [Month, DayOfMonth, Year] => {
            Recurs::Never
        }
        [Weekday] => Recurs::Weekly,
        [Month | DayAndMonth] | [DayOfMonth, Month] | [Month, DayOfMonth] => Recurs::Yearly,
        _ => return None,
    };

    let mut words = words.to_vec();
    if kinds == [Month, DayOfMonth, Year] {
        // `interim` reads the year only if the day comes first.
        words.swap(0, 1);
    }
    Some(NamedDay { text: words.join(" "), recurs })
}

fn kind_of(word: &str) -> Option<WordKind> {
    if NEAR_DAYS.contains(&word) {
        return Some(WordKind::NearDay);
    }
    if word == "week" || abbreviates(word, &WEEKDAYS) {
        return Some(WordKind::Weekday);
    }
    if abbreviates(word, &MONTHS) {
        return Some(WordKind::Month);
    }

    let numbers: Vec<&str> = word.split(['/', '-']).collect();
    if numbers.iter().any(|number| number.parse::<u16>().is_err()) {
        return None;
    }
    match numbers.len() {
        1 if word.len() == 4 => Some(WordKind::Year),
        1 => Some(WordKind::DayOfMonth),
        2 if word.contains('/') => Some(WordKind::DayAndMonth),
        3 => Some(WordKind::WholeDate),
        _ => None,
    }
}

/// Whether a word is one of the names, or at least its first three letters.
fn abbreviates(word: &str, names: &[&str]) -> bool {
    word.len() >= 3 && names.iter().any(|name| name.starts_with(word))
}

/// `interim` knows no zones, so it is given the local time as if that were UTC.
fn date_of(day: &str, now: &ZonedDateTime, dialect: Dialect) -> Option<Date> {
    let local_seconds = now.timestamp().as_second() + i64::from(now.offset().seconds());
    let local_now = time::OffsetDateTime::from_unix_timestamp(local_seconds).ok()?;
    let parsed = interim::parse_date_string(day, local_now, dialect).ok()?;
    let timestamp = Timestamp::from_second(parsed.unix_timestamp()).ok()?;
    Some(timestamp.to_zoned_datetime(TimeZone::UTC).date())
}

/// The date, with the last such before it and the next after.
fn recurrences(date: Date, recurs: Recurs) -> Vec<Date> {
    let step = match recurs {
        Recurs::Never => return vec![date],
        Recurs::Daily => Span::new().days(1),
        Recurs::Weekly => Span::new().weeks(1),
        Recurs::Yearly => Span::new().years(1),
    };
    [date.checked_sub(step), Ok(date), date.checked_add(step)].into_iter().flatten().collect()
}

/// `None` if that moment is on the wrong side of `now`, or over a year from it.
fn reading(
    date: Date,
    time_of_day: Option<TimeOfDay>,
    now: &ZonedDateTime,
    tense: Tense,
) -> Option<MomentReading> {
    let when = match time_of_day {
        None => date.to_datetime(Time::midnight()),
        Some(TimeOfDay::At(time)) => date.to_datetime(time),
        Some(TimeOfDay::Midnight) => date.tomorrow().ok()?.to_datetime(Time::midnight()),
    };
    let then = when.to_zoned_datetime(now.time_zone().clone()).ok()?;

    let seconds_ahead = then.timestamp().as_second() - now.timestamp().as_second();
    let gap = match tense {
        Tense::Future => seconds_ahead,
        Tense::Past => -seconds_ahead,
    };
    if (1..=LONGEST).contains(&gap) { Some(MomentReading { when, gap: Period(gap) }) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each reading in UTC, from noon on Wednesday 30 December 2026 in Paris.
    fn read(typed: &str, tense: Tense) -> String {
        let now: ZonedDateTime = "2026-12-30T12:00[Europe/Paris]".parse().unwrap();
        let sign = if tense == Tense::Future { 1 } else { -1 };
        let mut shown = Vec::new();
        for reading in readings(&typed.into(), &now, tense) {
            let seconds_ahead = sign * reading.gap.seconds();
            let then = Timestamp::from_second(now.timestamp().as_second() + seconds_ahead);
            shown.push(then.unwrap().strftime("%F %R").to_string());
        }
        shown.join(", ")
    }

    #[test]
    fn a_day_starts_in_the_tables_zone_and_a_date_can_have_two_readings() {
        for (typed, expected) in [
            ("until Monday", "2027-01-03 23:00"),
            ("Wednesday", "2027-01-05 23:00"),
            ("next week", "2027-01-05 23:00"),
            ("tomorrow", "2026-12-30 23:00"),
            ("till the 5th of Jan", "2027-01-04 23:00"),
            ("Jan 5", "2027-01-04 23:00"),
            ("January 5, 2027", "2027-01-04 23:00"),
            ("March", "2027-02-28 23:00"),
            ("2027-02-01", "2027-01-31 23:00"),
            ("5/1", "2027-01-04 23:00, 2027-04-30 22:00"),
            ("25/1", "2027-01-24 23:00"),
        ] {
            assert_eq!(read(typed, Tense::Future), expected, "{typed}");
        }
        assert_eq!(read("last Monday", Tense::Past), "2026-12-27 23:00");
    }

    #[test]
    fn a_time_of_day_and_its_zone_are_kept() {
        for (typed, expected) in [
            ("until Monday 9pm", "2027-01-04 20:00"),
            ("tomorrow at 11:30 p.m.", "2026-12-31 22:30"),
            ("9am on 5 Jan", "2027-01-05 08:00"),
            ("5 Jan 21:00", "2027-01-05 20:00"),
            ("Wednesday 6pm", "2026-12-30 17:00"),
            ("next Wednesday 6pm", "2027-01-06 17:00"),
            ("9am", "2026-12-31 08:00"),
            ("Friday noon", "2027-01-01 11:00"),
            ("Friday 12am", "2026-12-31 23:00"),
            ("Friday midnight", "2027-01-01 23:00"),
            ("Monday 9pm UTC", "2027-01-04 21:00"),
            ("Monday 9pm GMT-5", "2027-01-05 02:00"),
            ("Monday 9pm America/New_York", "2027-01-05 02:00"),
            ("2027-01-05T21:00+02:00", "2027-01-05 19:00"),
        ] {
            assert_eq!(read(typed, Tense::Future), expected, "{typed}");
        }
        assert_eq!(read("yesterday 6pm", Tense::Past), "2026-12-29 17:00");
        assert_eq!(read("since 9am", Tense::Past), "2026-12-30 08:00");
    }

    #[test]
    fn no_word_is_passed_over() {
        for typed in [
            "yesterday",
            "24",
            "soon",
            "tomorrow evening",
            "Monday 9",
            "Monday 9pm CST",
            "Monday 25:00",
            "Monday 13pm",
            "Monday 9am 9pm",
            "Monday or Tuesday",
            "next month",
            "3 days 9pm",
            "today 9am",
        ] {
            assert_eq!(read(typed, Tense::Future), "", "{typed}");
        }
    }
}
