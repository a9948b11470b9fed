//! Reads CSV into rows, passing over what people leave around a table: a title, empty rows, a
//! repeated header, or a code fence.

use super::guard::unguarded;
use super::header::{CsvHeader, HeadedColumn};
use super::records::{CsvRecord, records};
use crate::files::column::Column;
use crate::files::error::{RosterError, RosterFault, RosterProblem};
use crate::files::row::{Cell, RosterRow, RowPlace};
use crate::files::{MOST_CELLS, MOST_CHARACTERS};
use crate::text::fold;

/// A last row that is added to the text. The CSV reader does not report a quotation mark that is
/// never closed, but only such a mark can swallow this row.
const END_MARK: &str = "\u{4}end";

pub fn read(text: &str) -> Result<Vec<RosterRow>, RosterError> {
    let text = format!("{}\n{END_MARK}", text.replace("\r\n", "\n").replace('\r', "\n"));
    let header = CsvHeader::find(&text)?;
    let columns = header.columns()?;

    let mut body = records_below(&header, &text)?;
    body.pop_if(|record| record.is_only("```"));
    if let Some(last) = body.last()
        && is_a_row_of_totals(last, &columns)
    {
        return Err(RosterError::RowOfTotals { row: RowPlace::Spreadsheet(last.number) });
    }
    Ok(body.into_iter().map(|record| row_of(&record, &columns)).collect())
}

/// Without the end mark, or any repeat of the header.
fn records_below(header: &CsvHeader, text: &str) -> Result<Vec<CsvRecord>, RosterError> {
    let top = &header.record;
    // One too many, and the end mark, are enough to tell that there are too many.
    let mut body: Vec<_> = records(text, header.separator)
        .filter(|record| record.number > top.number && record.fields != top.fields)
        .take(MOST_CHARACTERS + 2)
        .collect();
    let last = body.pop();
    if body.len() > MOST_CHARACTERS {
        return Err(RosterError::TooMany);
    }

    let last = last.as_ref().unwrap_or(top);
    if !last.is_only(END_MARK) {
        let row = RowPlace::Spreadsheet(last.number);
        return Err(RosterFault::of_row(row, RosterProblem::UnclosedQuote).into());
    }
    Ok(body)
}

/// A character who is really called `Total` shows it by naming a game.
fn is_a_row_of_totals(record: &CsvRecord, columns: &[HeadedColumn]) -> bool {
    let name = folded_field(record, columns, Column::Name);
    let names_a_game = !folded_field(record, columns, Column::System).is_empty();
    let words_for_totals = ["total", "totals", "grand total", "sum", "average"];
    words_for_totals.contains(&name.trim_end_matches(':')) && !names_a_game
}

/// Empty if there is no such column.
fn folded_field(record: &CsvRecord, columns: &[HeadedColumn], wanted: Column) -> String {
    let index = columns.iter().position(|headed| headed.column == wanted);
    fold(index.and_then(|index| record.fields.get(index)).unwrap_or_default())
}

fn row_of(record: &CsvRecord, columns: &[HeadedColumn]) -> RosterRow {
    let filled = record.fields.iter().enumerate().filter(|(_, text)| !fold(text).is_empty());
    let mut cells = Vec::new();
    // One cell too many is enough to have the row refused.
    for (index, text) in filled.take(MOST_CELLS + 1) {
        let HeadedColumn { column, place } = match columns.get(index) {
            Some(headed) => headed.clone(),
            None => HeadedColumn::new(index, ""),
        };
        cells.push(Cell { column, place, text: unguarded(text).into() });
    }
    RosterRow { place: RowPlace::Spreadsheet(record.number), cells }
}
