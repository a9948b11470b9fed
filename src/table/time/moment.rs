//! A day, a time of day or both, as people type them. A word that is not understood refuses it all.

use interim::Dialect;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use super::deadline_settings::offset;
use super::period::{Period, Tense};
use crate::text::{Typed, fold};

const YEAR: i64 = 365 * 24 * 3600;
const FILLERS: [&str; 12] =
    ["until", "till", "til", "to", "since", "on", "at", "the", "of", "this", "next", "last"];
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

/// How often such a day comes round.
#[derive(Clone, Copy, PartialEq)]
enum Recurs {
    Never,
    Daily,
    Weekly,
    Yearly,
}

#[derive(Clone, Copy, PartialEq)]
enum WordKind {
    /// `today`, `tomorrow` or `yesterday`.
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
    let clock = take_clock(&mut words);
    let Some((day, recurs)) = day_of(&words, clock) else { return Vec::new() };
    let now = now.timestamp().to_zoned_datetime(zone);

    let mut readings = Vec::new();
    for dialect in [Dialect::Uk, Dialect::Us] {
        let Some(date) = date_of(&day, &now, dialect) else { continue };
        let mut dates = recurrences(date, recurs);
        dates.retain(|date| !(skips_today && *date == now.date()));
        let all = dates.into_iter().filter_map(|date| reading(date, clock, &now, tense));
        readings.extend(all.min_by_key(|reading| reading.gap.0));
    }
    readings.dedup();
    readings
}

/// With `9 pm` as one word, `5th` as `5`, and `2027-01-05T21:00Z` as three.
fn words_of(typed: &Typed) -> Vec<String> {
    let text = fold(typed.as_str()).replace(',', " ").replace("a.m", "am").replace("p.m", "pm");
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(|word| word.trim_end_matches('.')) {
        let digits = word.trim_end_matches(char::is_alphabetic);
        let is_an_ordinal =
            !digits.is_empty() && ["st", "nd", "rd", "th"].contains(&&word[digits.len()..]);
        if let Some(hour) = words.last_mut().filter(|_| word == "am" || word == "pm") {
            *hour += word;
        } else if is_an_ordinal {
            words.push(digits.to_owned());
        } else if let Some((date, time)) = word.split_once('t')
            && date.parse::<Date>().is_ok()
        {
            let (time, zone) = time.split_at(time.find(['z', '+', '-']).unwrap_or(time.len()));
            words.extend([date, time, zone].map(str::to_owned));
        } else {
            words.push(word.to_owned());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Abbreviations such as `CST` or `BST` have several meanings, and so are not taken.
fn take_zone(words: &mut Vec<String>) -> Option<TimeZone> {
    let zone = match words.last()?.as_str() {
        "utc" | "gmt" | "z" => TimeZone::UTC,
        name if name.contains('/') => TimeZone::get(name).ok()?,
        other => offset(&other.into())?,
    };
    words.pop();
    Some(zone)
}

fn take_clock(words: &mut Vec<String>) -> Option<TimeOfDay> {
    let at = words.iter().position(|word| clock_of(word).is_some())?;
    clock_of(&words.remove(at))
}

fn clock_of(word: &str) -> Option<TimeOfDay> {
    match word {
        "midnight" => return Some(TimeOfDay::Midnight),
        "noon" | "midday" => return Some(TimeOfDay::At(Time::constant(12, 0, 0, 0))),
        _ => {}
    }
    let formats = ["%I%p", "%I:%M%p", "%I.%M%p", "%H:%M", "%H:%M:%S"];
    formats.into_iter().find_map(|format| Time::strptime(format, word).ok()).map(TimeOfDay::At)
}

fn kind_of(word: &str) -> Option<WordKind> {
    let names = |all: &[&str]| word.len() >= 3 && all.iter().any(|name| name.starts_with(word));
    let numbers = Vec::from_iter(word.split(['/', '-']));
    let is_numeric = numbers.iter().all(|number| number.parse::<u16>().is_ok());
    match numbers.len() {
        _ if ["today", "tomorrow", "yesterday"].contains(&word) => Some(WordKind::NearDay),
        _ if word == "week" || names(&WEEKDAYS) => Some(WordKind::Weekday),
        _ if names(&MONTHS) => Some(WordKind::Month),
        _ if !is_numeric => None,
        1 if word.len() == 4 => Some(WordKind::Year),
        1 => Some(WordKind::DayOfMonth),
        2 if word.contains('/') => Some(WordKind::DayAndMonth),
        3 => Some(WordKind::WholeDate),
        _ => None,
    }
}

/// The day in a form that the parser of dates reads whole, since it passes over what follows one.
fn day_of(words: &[String], clock: Option<TimeOfDay>) -> Option<(String, Recurs)> {
    use WordKind::{DayAndMonth, DayOfMonth, Month, NearDay, Weekday, WholeDate, Year};
    let kinds: Vec<WordKind> = words.iter().map(|word| kind_of(word)).collect::<Option<_>>()?;
    let recurs = match kinds[..] {
        [] if clock.is_some() => return Some(("today".to_owned(), Recurs::Daily)),
        [NearDay | WholeDate] | [DayOfMonth, Month, Year] => Recurs::Never,
        [Month, DayOfMonth, Year] => {
            return Some((format!("{} {} {}", words[1], words[0], words[2]), Recurs::Never));
        }
        [Weekday] => Recurs::Weekly,
        [Month | DayAndMonth] | [DayOfMonth, Month] | [Month, DayOfMonth] => Recurs::Yearly,
        _ => return None,
    };
    Some((words.join(" "), recurs))
}

fn date_of(day: &str, now: &ZonedDateTime, dialect: Dialect) -> Option<Date> {
    let local = now.timestamp().as_second() + i64::from(now.offset().seconds());
    let local = time::OffsetDateTime::from_unix_timestamp(local).ok()?;
    let read = interim::parse_date_string(day, local, dialect).ok()?;
    let read = Timestamp::from_second(read.unix_timestamp()).ok()?;
    Some(read.to_zoned_datetime(TimeZone::UTC).date())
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

fn reading(
    date: Date,
    clock: Option<TimeOfDay>,
    now: &ZonedDateTime,
    tense: Tense,
) -> Option<MomentReading> {
    let when = match clock {
        None => date.to_datetime(Time::midnight()),
        Some(TimeOfDay::At(time)) => date.to_datetime(time),
        Some(TimeOfDay::Midnight) => date.tomorrow().ok()?.to_datetime(Time::midnight()),
    };
    let then = when.to_zoned_datetime(now.time_zone().clone()).ok()?;
    let ahead = then.timestamp().as_second() - now.timestamp().as_second();
    let gap = if tense == Tense::Future { ahead } else { -ahead };
    (1..=YEAR).contains(&gap).then_some(MomentReading { when, gap: Period(gap) })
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
            let then = Timestamp::from_second(now.timestamp().as_second() + sign * reading.gap.0);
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
