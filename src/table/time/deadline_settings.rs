//! What a table can change about deadlines.

use jiff::tz::{Offset, TimeZone};

use crate::table::prelude::*;
use crate::table::time::period::Period;

pub const DEADLINE: Setting<Deadline> = Setting { name: "deadline", default: Deadline(None) };

pub const AT_DEADLINE: Setting<Lapse> = Setting { name: "at-deadline", default: Lapse::Act };

pub const SKIP_WEEKENDS: Setting<Weekends> =
    Setting { name: "skip-weekends", default: Weekends(None) };

vocabulary! { pub enum Lapse { Act = "act", Remind = "remind" } }

#[derive(Clone, derive_more::Display)]
#[display("{}", _0.map_or("off".to_owned(), |period| period.to_string()))]
pub struct Deadline(pub Option<Period>);

#[derive(Clone, derive_more::Display)]
#[display("{}", _0.as_ref().map_or("off".to_owned(), name_of))]
pub struct Weekends(pub Option<TimeZone>);

fn name_of(zone: &TimeZone) -> String {
    let offset = || zone.to_fixed_offset().map(|it| format!("UTC{it}")).unwrap_or_default();
    zone.iana_name().map_or_else(offset, str::to_owned)
}

/// `GMT+2` is two hours ahead, though the zone `Etc/GMT+2` is two behind.
pub fn offset(typed: &Typed) -> Option<TimeZone> {
    let text = fold(typed.as_str()).replace(' ', "");
    let text = text.trim_start_matches("utc").trim_start_matches("gmt");
    let (hours, minutes) = text.split_once(':').unwrap_or((text, "0"));
    let (sign, hours) =
        (if text.starts_with('-') { -1 } else { 1 }, hours.strip_prefix(['+', '-'])?);
    let (hours, minutes) = (
        hours.parse::<u8>().ok().filter(|&it| it <= 14)?,
        minutes.parse::<u8>().ok().filter(|&it| it < 60)?,
    );
    Offset::from_seconds(sign * (i32::from(hours) * 3600 + i32::from(minutes) * 60))
        .ok()
        .map(TimeZone::fixed)
}

fn is_off(typed: &Typed) -> bool {
    ["off", "none", "no", "false", "0"].contains(&fold(typed.as_str()).as_str())
}

impl SettingValue for Deadline {
    fn read(typed: &Typed) -> Option<Self> {
        if is_off(typed) { Some(Self(None)) } else { Period::read(typed).map(Some).map(Self) }
    }

    fn choices() -> Vec<String> {
        ["off", "12 hours", "1 day", "2 days", "3 days", "7 days"].map(String::from).into()
    }

    fn expected() -> Remark {
        News::APeriod { or_off: true }.into()
    }
}

impl SettingValue for Weekends {
    fn read(typed: &Typed) -> Option<Self> {
        if is_off(typed) {
            return Some(Self(None));
        }
        offset(typed).or(TimeZone::get(&typed.as_str().replace(' ', "_")).ok()).map(Some).map(Self)
    }

    fn choices() -> Vec<String> {
        ["off".to_owned()]
            .into_iter()
            .chain(
                jiff::tz::db()
                    .available()
                    .map(|name| name.to_string())
                    .filter(|it| !it.contains("GMT")),
            )
            .chain(
                ["UTC", "GMT"]
                    .into_iter()
                    .flat_map(|it| (-12..=14).map(move |hours| format!("{it}{hours:+}"))),
            )
            .collect()
    }

    fn expected() -> Remark {
        News::AZone.into()
    }
}
