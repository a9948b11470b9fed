//! What a table can change about deadlines.

use jiff::tz::TimeZone;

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
#[display("{}", _0.as_ref().and_then(TimeZone::iana_name).unwrap_or("off"))]
pub struct Weekends(pub Option<TimeZone>);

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
        News::APeriod(true).into()
    }
}

impl SettingValue for Weekends {
    fn read(typed: &Typed) -> Option<Self> {
        if is_off(typed) {
            return Some(Self(None));
        }
        TimeZone::get(&typed.as_str().replace(' ', "_")).ok().map(Some).map(Self)
    }

    fn choices() -> Vec<String> {
        ["off".to_owned()]
            .into_iter()
            .chain(jiff::tz::db().available().map(|name| name.to_string()))
            .collect()
    }

    fn expected() -> Remark {
        News::AZone.into()
    }
}
