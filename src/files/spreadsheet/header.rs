//! Finds a spreadsheet's header, and with it the file's separator and what each column means.

use std::cmp::Reverse;
use std::sync::Arc;

use super::records::{CsvRecord, records};
use crate::files::column::Column;
use crate::files::row::shown_heading;
use crate::files::{LONGEST_HEADING, MOST_COLUMNS, RosterError};
use crate::rules::model::map::column_name;
use crate::text::fold;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may be, in rows that hold anything.
const ROWS_SEARCHED: usize = 20;

pub struct CsvHeader {
    pub separator: u8,
    pub record: CsvRecord,
}

/// What a heading means, and how to point at its column.
#[derive(Clone)]
pub struct HeadedColumn {
    pub column: Column,
    /// `column B (Brawn)`
    pub place: Arc<str>,
}

impl CsvHeader {
    /// The header is a row that has a heading for the name, under any separator. One that says
    /// `Name` plainly is best, then the widest, and then the highest.
    pub fn find(text: &str) -> Result<Self, RosterError> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let top_rows = records(text, separator).take(ROWS_SEARCHED);
            top_rows.map(move |record| Self { separator, record })
        });
        let best = candidates
            .filter(|header| header.says_name_plainly() || header.hints_at_a_name())
            .min_by_key(|header| {
                (Reverse(header.says_name_plainly()), Reverse(header.width()), header.record.number)
            });
        best.ok_or(RosterError::NoHeader)
    }

    fn says_name_plainly(&self) -> bool {
        self.short_headings().any(|heading| Column::from_heading(heading) == Column::Name)
    }

    fn hints_at_a_name(&self) -> bool {
        self.short_headings().any(could_be_the_name)
    }

    /// Under the wrong separator, a whole line is one field, which is not worth reading.
    fn short_headings(&self) -> impl Iterator<Item = &str> {
        self.record.fields.iter().filter(|heading| (1..=LONGEST_HEADING).contains(&heading.len()))
    }

    fn width(&self) -> usize {
        self.record.fields.iter().filter(|heading| !heading.is_empty()).count()
    }

    /// At least one of them is the name.
    pub fn columns(&self) -> Result<Vec<HeadedColumn>, RosterError> {
        let headings = &self.record.fields;
        if headings.len() > MOST_COLUMNS {
            return Err(RosterError::TooWide);
        }

        let mut columns = Vec::new();
        for (index, heading) in headings.iter().enumerate() {
            let headed = HeadedColumn::new(index, heading);
            if headed.column != Column::Skipped && fold(heading).chars().count() > LONGEST_HEADING {
                return Err(RosterError::LongHeading { column: headed.place });
            }
            columns.push(headed);
        }

        if !columns.iter().any(|headed| headed.column == Column::Name) {
            let index = self.only_hint_at_a_name().ok_or(RosterError::NoHeader)?;
            columns[index].column = Column::Name;
        }
        Ok(columns)
    }

    /// The index of the heading that could be the name, if there is just one.
    fn only_hint_at_a_name(&self) -> Option<usize> {
        let headings = self.record.fields.iter().enumerate();
        let mut hints = headings.filter(|(_, heading)| could_be_the_name(heading));
        match (hints.next(), hints.next()) {
            (Some((index, _)), None) => Some(index),
            _ => None,
        }
    }
}

impl HeadedColumn {
    /// `index` counts from 0.
    pub fn new(index: usize, heading: &str) -> Self {
        let letters = column_name(index as i32);
        let place = if heading.is_empty() {
            format!("column {letters}")
        } else {
            format!("column {letters} ({})", shown_heading(heading))
        };
        Self { column: Column::from_heading(heading), place: place.into() }
    }
}

/// Whether a heading can stand for `Name` where none says so plainly: `Crew name` or `Hero`, but
/// not `Player name` or `Weapon name`.
fn could_be_the_name(heading: &str) -> bool {
    const WORDS_FOR_A_CHARACTER: [&str; 7] =
        ["pc", "hero", "who", "characters", "combatant", "creature", "monster"];
    const SIGNS_OF_ANOTHERS_NAME: [&str; 6] =
        ["player", "user", "real", "discord", "campaign", "#"];

    let folded = fold(&heading.replace(['_', ':', '-'], " "));
    let is_a_name = folded.split(' ').any(|word| word.ends_with("name") || word == "names")
        || WORDS_FOR_A_CHARACTER.contains(&folded.as_str());
    let is_anothers =
        SIGNS_OF_ANOTHERS_NAME.iter().any(|sign| folded.contains(sign)) && !folded.contains("char");
    is_a_name && !is_anothers && matches!(Column::from_heading(heading), Column::Stat { .. })
}
