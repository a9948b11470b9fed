//! What a file says about one character, whatever its format.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::column::{Column, ItemKind, ItemPart, ItemSlot};
use crate::text::{Escaped, Typed, excerpt, fold};

/// What people and spreadsheets put in a cell that has nothing to say.
const PLACEHOLDERS: [&str; 7] = ["n/a", "n.a.", "na", "-", "--", "---", "#n/a"];

#[derive(Clone, Debug)]
pub struct RosterRow {
    pub(super) place: RowPlace,
    /// Blank cells are left out.
    pub(super) cells: Vec<Cell>,
}

/// Where a character is in their file, counted from 1.
#[derive(Clone, Copy, Debug, derive_more::Display)]
pub enum RowPlace {
    #[display("Row {_0}")]
    Spreadsheet(usize),
    #[display("Character {_0}")]
    List(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub column: Column,
    /// Markdown for where the cell is in its row: `column B (Brawn)`, or a key in quotation marks.
    /// All the cells of a spreadsheet's column share one.
    pub place: Arc<str>,
    pub text: Typed,
}

impl RosterRow {
    /// The first, if the row has that column twice.
    pub(super) fn cell(&self, column: &Column) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.column == *column)
    }

    pub(super) fn item_text(&self, slot: ItemSlot, part: ItemPart) -> Option<&Typed> {
        self.cell(&Column::Item(slot, part)).map(|cell| &cell.text)
    }

    /// Without the cells that hold only `N/A` or a dash.
    ///
    /// A character can be called that. So can an item, which keeps its name and its text unless
    /// none of its cells says anything.
    pub(super) fn without_placeholders(&self) -> Self {
        let real_items = self.real_items();
        let stays = |cell: &&Cell| match cell.column {
            Column::Name => true,
            Column::Item(slot, part) if !is_optional(slot.kind, part) => real_items.contains(&slot),
            _ => !cell.is_a_placeholder(),
        };
        Self { place: self.place, cells: self.cells.iter().filter(stays).cloned().collect() }
    }

    /// The items that have a cell with more in it than a placeholder or `none`.
    fn real_items(&self) -> BTreeSet<ItemSlot> {
        let mut slots = BTreeSet::new();
        for cell in &self.cells {
            if let Column::Item(slot, _) = cell.column
                && !cell.is_a_placeholder()
                && fold(cell.text.as_str()) != "none"
            {
                slots.insert(slot);
            }
        }
        slots
    }
}

impl Cell {
    fn is_a_placeholder(&self) -> bool {
        PLACEHOLDERS.contains(&fold(self.text.as_str()).as_str())
    }
}

/// Whether an item of this kind is whole without this part.
fn is_optional(kind: ItemKind, part: ItemPart) -> bool {
    matches!(
        (kind, part),
        (ItemKind::Weapon, ItemPart::Text) | (ItemKind::Ability, ItemPart::Speed)
    )
}

/// A heading or a key, cut short and escaped to go in a cell's `place`.
pub(super) fn shown_heading(heading: &str) -> String {
    Escaped(&excerpt(heading, 40)).to_string()
}
