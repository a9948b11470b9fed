//! Flattens one character of a TOML or JSON roster into the cells that a spreadsheet would have.
//!
//! A key that holds one value is read as a heading. Only the tables `stats`, `unhealed`, `weapons`,
//! `abilities` and `saved_rolls`, and the list `lasting_effects`, are looked into.

use std::sync::Arc;

use crate::document::{Content, Node, TableEntry};
use crate::files::column::{Column, ItemKind, ItemPart, ItemSlot};
use crate::files::error::{RosterFault, RosterProblem};
use crate::files::row::{Cell, RosterRow, RowPlace, shown_heading};
use crate::text::fold;

/// The items of a table are numbered from here, past any number that a key such as `weapon 1`
/// gives.
const FIRST_ITEM_NUMBER: usize = 1001;

/// Fails at the first value that has the wrong form.
pub fn row_of(character: Node, place: RowPlace) -> Result<RosterRow, RosterFault> {
    let Content::Table(entries) = character.content else {
        return Err(RosterFault::not_a_character(place));
    };
    let row = RosterRow { place, cells: Vec::new() };
    let mut flattener = Flattener { row, next_item_number: FIRST_ITEM_NUMBER };
    for TableEntry { key, node } in entries {
        flattener.add_key(&key, node.content)?;
    }
    Ok(flattener.row)
}

/// A cell that is there only to have its key named as skipped.
pub fn skipped_cell(key: &str) -> Cell {
    Cell { column: Column::Skipped, place: place_of(key), text: key.into() }
}

struct Flattener {
    row: RosterRow,
    next_item_number: usize,
}

impl Flattener {
    fn add_key(&mut self, key: &str, value: Content) -> Result<(), RosterFault> {
        match value {
            Content::List(effects) if fold(key) == "lasting_effects" => {
                for (effect, number) in effects.into_iter().zip(1..) {
                    self.add_cell(
                        Column::Effect(number),
                        &format!("{key} {number}"),
                        effect.content,
                    )?;
                }
            }
            Content::List(_) | Content::Table(_) | Content::Other if !is_part_of_a_sheet(key) => {
                self.add_skipped(key);
            }
            Content::Table(entries) => {
                for entry in entries {
                    self.add_inner_key(key, entry)?;
                }
            }
            _ => self.add_cell(Column::from_heading(key), key, value)?,
        }
        Ok(())
    }

    /// One entry of the table that is called `table`, such as a weapon of `weapons`.
    fn add_inner_key(&mut self, table: &str, entry: TableEntry) -> Result<(), RosterFault> {
        let TableEntry { key: name, node } = entry;
        if let Some(kind) = kind_of_items_in(table) {
            return self.add_item(kind, &name, node.content);
        }
        let column = match fold(table).as_str() {
            "stats" | "statistics" => Column::stat(&name.replace('_', " ")),
            "unhealed" => Column::Unhealed { track: name.as_str().into() },
            _ => return Err(self.wrong_form(table)),
        };
        self.add_cell(column, &name, node.content)
    }

    /// An item's value is its text, or a table of its details.
    fn add_item(&mut self, kind: ItemKind, name: &str, value: Content) -> Result<(), RosterFault> {
        let slot = ItemSlot { kind, number: self.next_item_number };
        self.next_item_number += 1;
        self.add_text(Column::Item(slot, ItemPart::Name), name, name);

        let Content::Table(details) = value else {
            return self.add_cell(Column::Item(slot, ItemPart::Text), name, value);
        };
        for TableEntry { key, node } in details {
            match fold(&key).as_str() {
                "text" | "stats" | "dice" => {
                    self.add_cell(Column::Item(slot, ItemPart::Text), name, node.content)?;
                }
                "speed" => {
                    self.add_cell(Column::Item(slot, ItemPart::Speed), name, node.content)?
                }
                _ => self.add_skipped(&key),
            }
        }
        Ok(())
    }

    /// Fails unless `value` is one plain value.
    fn add_cell(&mut self, column: Column, key: &str, value: Content) -> Result<(), RosterFault> {
        let text = match value {
            Content::Null => String::new(),
            Content::Flag(flag) => flag.to_string(),
            Content::Integer(number) => number.to_string(),
            Content::Float(number) => number.to_string(),
            Content::Text(text) => text,
            Content::List(_) | Content::Table(_) | Content::Other => {
                return Err(self.wrong_form(key));
            }
        };
        self.add_text(column, key, &text);
        Ok(())
    }

    fn add_skipped(&mut self, key: &str) {
        self.add_text(Column::Skipped, key, key);
    }

    /// Blank text makes no cell.
    fn add_text(&mut self, column: Column, key: &str, text: &str) {
        if !fold(text).is_empty() {
            self.row.cells.push(Cell { column, place: place_of(key), text: text.into() });
        }
    }

    fn wrong_form(&self, key: &str) -> RosterFault {
        RosterFault::of_cell(self.row.place, place_of(key), RosterProblem::WrongForm)
    }
}

/// Under any other key, a list or a table is the user's own, and is skipped.
fn is_part_of_a_sheet(key: &str) -> bool {
    let is_a_known_heading =
        !matches!(Column::from_heading(key), Column::Stat { .. } | Column::Skipped);
    is_a_known_heading || kind_of_items_in(key).is_some()
}

fn kind_of_items_in(table: &str) -> Option<ItemKind> {
    match fold(table).as_str() {
        "weapons" => Some(ItemKind::Weapon),
        "abilities" => Some(ItemKind::Ability),
        "saved_rolls" => Some(ItemKind::SavedRoll),
        _ => None,
    }
}

fn place_of(key: &str) -> Arc<str> {
    format!("“{}”", shown_heading(key)).into()
}
