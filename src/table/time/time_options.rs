//! Reading a command's option that gives a length of time, and refusing one that cannot be read.

use jiff::civil::Time;
use jiff::tz::TimeZone;

use super::deadline_settings::SKIP_WEEKENDS;
use super::moment::{MomentReading, readings};
use super::period::{Period, Tense};
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::table::error::{Result, TableError};
use crate::table::open::OpenTable;
use crate::text::{Typed, fold};

pub fn read_period(option: &'static str, typed: Typed) -> Result<Period> {
    Period::read(&typed).ok_or_else(|| bad_value(option, typed, News::APeriod { or_off: false }))
}

/// Reads a period, or else a moment, as the time until it or since it. A moment that names no zone
/// is in that of the setting `skip-weekends`, or else in UTC.
pub fn read_period_or_moment(
    table: &OpenTable,
    option: &'static str,
    typed: Typed,
    tense: Tense,
) -> Result<Period> {
    let without_ago = Typed::from(fold(typed.as_str()).trim_end_matches(" ago"));
    if let Some(period) = Period::read(&without_ago) {
        return Ok(period);
    }

    let zone = table.settings.get(&SKIP_WEEKENDS).zone().cloned().unwrap_or(TimeZone::UTC);
    match readings(&typed, &table.now.wall.to_zoned_datetime(zone), tense).as_slice() {
        [] => Err(bad_value(option, typed, News::APeriodOrADay)),
        [only] => Ok(only.gap),
        [one, other, ..] => {
            Err(Denial::WhichDate { one: as_typed_plainly(one), other: as_typed_plainly(other) }
                .into())
        }
    }
}

/// What could be typed to get this reading and no other.
fn as_typed_plainly(reading: &MomentReading) -> Markdown {
    let has_a_time = reading.when.time() != Time::midnight();
    let format = if has_a_time { "`%-d %b %R`" } else { "`%-d %b`" };
    Markdown(reading.when.strftime(format).to_string())
}

fn bad_value(option: &'static str, typed: Typed, expected: News) -> TableError {
    Denial::BadValue { name: option, typed, expected: expected.into() }.into()
}
