//! Writes sheets as CSV that a spreadsheet opens without changing any of it.

use std::collections::{BTreeMap, BTreeSet};

use super::guard::guarded;
use crate::files::column::{Column, ItemKind, ItemPart, ItemSlot};
use crate::files::spelling::{spell_avatar, spell_stat};
use crate::files::{RosterError, SheetToExport, effect};
use crate::report::plain;
use crate::rules::game::Game;
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::Stats;

/// Excel reads UTF-8 only after this.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text of one sheet's cells.
type ExportedCells = BTreeMap<Column, String>;

pub fn write(exports: &[SheetToExport]) -> Result<Vec<u8>, RosterError> {
    let rows: Vec<ExportedCells> = exports.iter().copied().map(cells_of).collect();
    let headings = headings_of(&rows);

    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(&headings).map_err(RosterError::syntax)?;
    for cells in rows {
        let fields = fields_by_heading(cells);
        let record = headings.iter().map(|heading| fields.get(heading).map_or("", String::as_str));
        writer.write_record(record).map_err(RosterError::syntax)?;
    }
    writer.into_inner().map_err(RosterError::syntax)
}

/// Two games may share a statistic's name, and then they share its column.
fn headings_of(rows: &[ExportedCells]) -> Vec<String> {
    let columns: BTreeSet<&Column> = rows.iter().flat_map(BTreeMap::keys).collect();
    let mut seen = BTreeSet::new();
    let headings = columns.into_iter().map(Column::heading);
    headings.filter(|heading| seen.insert(heading.clone())).collect()
}

fn fields_by_heading(cells: ExportedCells) -> BTreeMap<String, String> {
    let mut fields = BTreeMap::new();
    for (column, text) in cells {
        let is_a_number = matches!(column, Column::Stat { .. } | Column::Unhealed { .. });
        fields.insert(column.heading(), if is_a_number { text } else { guarded(text) });
    }
    fields
}

fn cells_of(SheetToExport { game, sheet }: SheetToExport) -> ExportedCells {
    // Every field is named, so that a new one cannot be forgotten. A sheet's id and its owner are
    // those of whoever imports it.
    let Sheet {
        id: _,
        owner: _,
        name,
        system,
        npc,
        avatar,
        stats,
        weapons,
        abilities,
        rolls,
        harm,
        effects,
    } = sheet;

    let mut cells = cells_of_stats(game, stats);
    cells.insert(Column::Name, name.as_str().to_owned());
    cells.insert(Column::System, system.0.as_str().to_owned());
    cells.insert(Column::Npc, if *npc { "yes" } else { "no" }.to_owned());
    if let Some(avatar) = avatar {
        cells.insert(Column::Avatar, spell_avatar(avatar));
    }
    for (track, amount) in harm {
        cells.insert(Column::Unhealed { track: track.as_str().into() }, amount.to_string());
    }
    for (effect, number) in effects.iter().zip(1..) {
        cells.insert(Column::Effect(number), effect::write(effect));
    }

    let mut put = |slot, part, text: &str| cells.insert(Column::Item(slot, part), text.to_owned());
    for ((name, weapon), slot) in weapons.iter().zip(slots(ItemKind::Weapon)) {
        put(slot, ItemPart::Name, name.as_str());
        put(slot, ItemPart::Text, &plain(&game.describe_weapon(weapon)));
    }
    for ((name, ability), slot) in abilities.iter().zip(slots(ItemKind::Ability)) {
        put(slot, ItemPart::Name, name.as_str());
        put(slot, ItemPart::Text, ability.text.as_str());
        if let Some(speed) = &ability.speed {
            put(slot, ItemPart::Speed, speed.as_str());
        }
    }
    for ((name, dice), slot) in rolls.0.iter().zip(slots(ItemKind::SavedRoll)) {
        put(slot, ItemPart::Name, name.as_str());
        put(slot, ItemPart::Text, dice.as_str());
    }
    cells
}

fn slots(kind: ItemKind) -> impl Iterator<Item = ItemSlot> {
    (1..).map(move |number| ItemSlot { kind, number })
}

/// A skill can be called `Game` or `Weapon`, and then cannot head a column. It goes under `Stats`.
fn cells_of_stats(game: &dyn Game, stats: &Stats) -> ExportedCells {
    let mut cells = ExportedCells::new();
    let mut without_a_column = Vec::new();
    for (name, value) in &stats.0 {
        let heading = spell_stat(game, name);
        if matches!(Column::from_heading(&heading), Column::Stat { .. }) {
            let rank = game.spec().stats.iter().position(|stat| stat.name == *name);
            let column = Column::Stat { rank: rank.unwrap_or(usize::MAX), name: heading.into() };
            cells.insert(column, value.to_string());
        } else {
            without_a_column.push(format!("{heading} {value}"));
        }
    }
    if !without_a_column.is_empty() {
        cells.insert(Column::Stats, without_a_column.join(", "));
    }
    cells
}
