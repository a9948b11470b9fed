//! CSV as a spreadsheet saves it: a row for each character, and a column for each statistic.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cell::{Cell, Column, Row, cells_of};
use super::{LONGEST_HEADING, MOST_CHARACTERS, MOST_COLUMNS, RosterError, syntax};
use crate::rules::game::Game;
use crate::rules::model::{Sheet, column_name};
use crate::text::{Escaped, excerpt, fold};

/// How far down the header may be, in rows that hold anything.
const TITLE_ROWS: usize = 20;
/// A last row of our own, which only an unclosed quote can swallow.
const END: &str = "\u{4}end";

/// The rows that hold anything, each with the number that a spreadsheet gives it.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut number = 0;
    let numbered =
        reader.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
            // The reader passes over empty lines, and counts them as the start of the next record.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            number +=
                1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
            (number, record)
        });
    numbered.filter(|(_, record)| record.iter().any(|cell| !fold(cell).is_empty()))
}

pub fn read(text: &str) -> Result<Vec<Row>, RosterError> {
    let text = format!("{}\n{END}", text.replace("\r\n", "\n").replace('\r', "\n"));
    // The header is the widest row with a `Name`, under whichever separator makes it widest.
    let headers = [b',', b';', b'\t', b'|'].into_iter().flat_map(|separator| {
        let named = rows(&text, separator).take(TITLE_ROWS).filter(|(_, row)| {
            row.iter().any(|cell| {
                (1..=LONGEST_HEADING).contains(&cell.len())
                    && (Column::of(cell) == Column::Name || Column::could_be_the_name(cell))
            })
        });
        named.map(move |(number, header)| (separator, number, header))
    });
    let width = |header: &csv::StringRecord| header.iter().filter(|cell| !cell.is_empty()).count();
    let (separator, top, header) = headers
        .min_by_key(|(_, number, header)| {
            let is_plain = header
                .iter()
                .any(|it| it.len() <= LONGEST_HEADING && Column::of(it) == Column::Name);
            (!is_plain, std::cmp::Reverse(width(header)), *number)
        })
        .ok_or(RosterError::NoHeader)?;
    let columns = columns(&header)?;

    let mut body: Vec<_> = rows(&text, separator)
        .filter(|(number, row)| *number > top && *row != header)
        .take(MOST_CHARACTERS + 2)
        .collect();
    match body.pop() {
        _ if body.len() > MOST_CHARACTERS => return Err(RosterError::TooMany),
        Some((_, last)) if last.iter().eq([END]) => {}
        last => {
            let number = last.map_or(top, |(number, _)| number);
            return Err(RosterError::Faults(vec![format!(
                "Row {number}: a quotation mark is never closed."
            )]));
        }
    }
    let is_fence = |row: &csv::StringRecord| row.iter().eq(["```"]);
    body.pop_if(|(_, row)| is_fence(row));
    if let Some((number, _)) = body.last().filter(|(_, row)| sums_up(row, &columns)) {
        return Err(RosterError::Faults(vec![format!(
            "Row {number} looks like a row of totals. Delete it or, if it is a character, name its game in a `System` column."
        )]));
    }
    let row = |(number, record): (usize, csv::StringRecord)| {
        let cells = record.iter().enumerate().filter(|(_, text)| !fold(text).is_empty()).map(
            |(at, text)| {
                let (column, place) = columns.get(at).cloned().unwrap_or_else(|| column(at, ""));
                Cell { column, place, text: unguarded(text).into() }
            },
        );
        Row { place: format!("Row {number}"), cells: cells.take(super::MOST_CELLS + 1).collect() }
    };
    Ok(body.into_iter().map(row).collect())
}

/// What a heading means, and how to point at its column.
fn column(at: usize, heading: &str) -> (Column, Arc<str>) {
    let named = (!heading.is_empty()).then(|| format!(" ({})", Escaped(&excerpt(heading, 40))));
    (
        Column::of(heading),
        format!("column {}{}", column_name(at as i32), named.unwrap_or_default()).into(),
    )
}

fn columns(header: &csv::StringRecord) -> Result<Vec<(Column, Arc<str>)>, RosterError> {
    if header.len() > MOST_COLUMNS {
        return Err(RosterError::TooWide);
    }
    let read = |(at, heading): (usize, &str)| match column(at, heading) {
        (column, place)
            if column != Column::Skipped && fold(heading).chars().count() > LONGEST_HEADING =>
        {
            Err(RosterError::LongHeading(place.to_string()))
        }
        read => Ok(read),
    };
    let mut all: Vec<_> = header.iter().enumerate().map(read).collect::<Result<_, _>>()?;
    if all.iter().all(|it| it.0 != Column::Name) {
        let names =
            Vec::from_iter(all.iter_mut().zip(header).filter(|it| Column::could_be_the_name(it.1)));
        match <[_; 1]>::try_from(names) {
            Ok([(only, _)]) => only.0 = Column::Name,
            Err(_) => return Err(RosterError::NoHeader),
        }
    }
    Ok(all)
}

fn sums_up(row: &csv::StringRecord, columns: &[(Column, Arc<str>)]) -> bool {
    let cell = |wanted| {
        columns
            .iter()
            .zip(row)
            .find(|((column, _), _)| *column == wanted)
            .map(|(_, text)| fold(text))
            .unwrap_or_default()
    };
    let name = cell(Column::Name);
    cell(Column::System).is_empty()
        && matches!(
            name.trim_end_matches(':'),
            "total" | "totals" | "grand total" | "sum" | "average"
        )
}

/// Whether a spreadsheet would take it for a formula, a number or a date, once any guards are off.
fn needs_a_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || (bare.starts_with(|c: char| c.is_ascii_digit()) && !bare.contains(char::is_alphabetic))
}

fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_a_guard(rest)).unwrap_or(text)
}

pub fn write(sheets: &[(&dyn Game, &Sheet)]) -> Result<Vec<u8>, RosterError> {
    let rows: Vec<BTreeMap<Column, String>> =
        sheets.iter().map(|sheet| cells_of(*sheet).into_iter().collect()).collect();
    // Two games may share a statistic's name, and then they share its column.
    let mut seen = BTreeSet::new();
    let columns: BTreeSet<&Column> = rows.iter().flat_map(BTreeMap::keys).collect();
    let headings: Vec<String> = columns
        .into_iter()
        .map(Column::heading)
        .filter(|heading| seen.insert(heading.clone()))
        .collect();

    // Excel reads UTF-8 only after a byte-order mark.
    let mut writer = csv::WriterBuilder::new();
    writer.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::NonNumeric);
    let mut writer = writer.from_writer(Vec::from("\u{feff}"));
    writer.write_record(&headings).map_err(syntax)?;
    for row in rows {
        let guarded = row.into_iter().map(|(column, text)| {
            let is_text = !matches!(column, Column::Stat(..) | Column::Unhealed(_));
            (
                column.heading(),
                if is_text && needs_a_guard(&text) { format!("'{text}") } else { text },
            )
        });
        let row: BTreeMap<String, String> = guarded.collect();
        writer
            .write_record(
                headings.iter().map(|heading| row.get(heading).map_or("", String::as_str)),
            )
            .map_err(syntax)?;
    }
    writer.into_inner().map_err(syntax)
}
