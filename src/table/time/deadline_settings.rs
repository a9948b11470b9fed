//! What a table can change about deadlines.

use std::fmt::{self, Display};

use jiff::tz::{Offset, TimeZone};

use super::period::Period;
use crate::report::messages::news::News;
use crate::rules::model::fact::Remark;
use crate::rules::model::spec::{Setting, SettingValue, vocabulary};
use crate::text::{Typed, fold};

pub const DEADLINE: Setting<Deadline> = Setting { name: "deadline", default: Deadline(None) };

pub const AT_DEADLINE: Setting<Lapse> = Setting { name: "at-deadline", default: Lapse::Act };

pub const SKIP_WEEKENDS: Setting<Weekends> =
    Setting { name: "skip-weekends", default: Weekends(None) };

const OFF: &str = "off";

// What the bot does when a deadline passes.
vocabulary! { pub enum Lapse { Act = "act", Remind = "remind" } }

/// How long each debt is given, unless deadlines are off.
#[derive(Clone)]
pub struct Deadline(pub Option<Period>);

impl Deadline {
    pub fn period(&self) -> Option<Period> {
        self.0
    }
}

impl Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.period() {
            Some(period) => period.fmt(f),
            None => f.write_str(OFF),
        }
    }
}

impl SettingValue for Deadline {
    fn read(typed: &Typed) -> Option<Self> {
        if is_off(typed) {
            return Some(Self(None));
        }
        let period = Period::read(typed)?;
        Some(Self(Some(period)))
    }

    fn choices() -> Vec<String> {
        [OFF, "12 hours", "1 day", "2 days", "3 days", "7 days"].map(String::from).into()
    }

    fn expected() -> Remark {
        News::APeriod { or_off: true }.into()
    }
}

/// The zone whose weekends a deadline skips, if it skips any.
#[derive(Clone)]
pub struct Weekends(Option<TimeZone>);

impl Weekends {
    pub fn zone(&self) -> Option<&TimeZone> {
        self.0.as_ref()
    }
}

impl Display for Weekends {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(zone) = self.zone() else { return f.write_str(OFF) };
        if let Some(name) = zone.iana_name() {
            f.write_str(name)
        } else if let Ok(offset) = zone.to_fixed_offset() {
            write!(f, "UTC{offset}")
        } else {
            Ok(())
        }
    }
}

impl SettingValue for Weekends {
    fn read(typed: &Typed) -> Option<Self> {
        if is_off(typed) {
            return Some(Self(None));
        }
        let zone = match read_offset(typed.as_str()) {
            Some(zone) => zone,
            None => TimeZone::get(&typed.as_str().replace(' ', "_")).ok()?,
        };
        Some(Self(Some(zone)))
    }

    fn choices() -> Vec<String> {
        let mut choices = vec![OFF.to_owned()];
        // The zones that are named for GMT have their signs the other way round.
        let names = jiff::tz::db().available().map(|name| name.to_string());
        choices.extend(names.filter(|name| !name.contains("GMT")));
        for prefix in ["UTC", "GMT"] {
            choices.extend((-12..=14).map(|hours| format!("{prefix}{hours:+}")));
        }
        choices
    }

    fn expected() -> Remark {
        News::AZone.into()
    }
}

fn is_off(typed: &Typed) -> bool {
    [OFF, "none", "no", "false", "0"].contains(&fold(typed.as_str()).as_str())
}

/// Reads `UTC+2` or `-05:30`. `GMT+2` is two hours ahead, though the zone `Etc/GMT+2` is two
/// behind.
pub fn read_offset(text: &str) -> Option<TimeZone> {
    let text = fold(text).replace(' ', "");
    let signed = text.trim_start_matches("utc").trim_start_matches("gmt");
    let sign = if signed.starts_with('-') { -1 } else { 1 };
    let unsigned = signed.strip_prefix(['+', '-'])?;

    let (hours, minutes) = unsigned.split_once(':').unwrap_or((unsigned, "0"));
    let hours: u8 = hours.parse().ok()?;
    let minutes: u8 = minutes.parse().ok()?;
    if hours > 14 || minutes >= 60 {
        return None;
    }

    let seconds = i32::from(hours) * 3600 + i32::from(minutes) * 60;
    Some(TimeZone::fixed(Offset::from_seconds(sign * seconds).ok()?))
}
