//! The records of a CSV text, numbered as a spreadsheet numbers its rows.

use crate::text::fold;

pub struct CsvRecord {
    /// Counted from 1. An empty line counts, and a line break within a cell does not.
    pub number: usize,
    pub fields: csv::StringRecord,
}

impl CsvRecord {
    pub fn is_only(&self, text: &str) -> bool {
        self.fields.iter().eq([text])
    }
}

/// The records that hold anything. Each line of `text` must end in `\n` alone.
pub fn records(text: &str, separator: u8) -> impl Iterator<Item = CsvRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());

    let mut number = 0;
    let numbered = reader.into_records().flatten().map(move |fields| {
        number += empty_lines_before(&fields, text) + 1;
        CsvRecord { number, fields }
    });
    numbered.filter(|record| record.fields.iter().any(|field| !fold(field).is_empty()))
}

/// The reader passes over empty lines, and counts them as the start of the next record.
fn empty_lines_before(fields: &csv::StringRecord, text: &str) -> usize {
    let start = fields.position().map_or(0, |position| position.byte() as usize);
    let from_the_start = text.as_bytes().get(start..).unwrap_or_default();
    from_the_start.iter().take_while(|&&byte| byte == b'\n').count()
}
