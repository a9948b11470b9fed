//! Lays one row over one sheet, a cell at a time. What the row leaves out stays as it is.

use std::collections::BTreeSet;

use super::column::{Column, ItemKind, ItemPart, ItemSlot};
use super::effect::{self, MOST_EFFECTS};
use super::error::{RosterFault, RosterProblem};
use super::row::{Cell, RosterRow};
use super::skipping::SkippedColumns;
use super::spelling::{read_avatar, read_is_npc, read_whole_number, stats_named_by};
use crate::dice::Notation;
use crate::rules::game::{Game, Games, set_ability, set_weapon};
use crate::rules::model::character::{SavedRolls, Sheet};
use crate::rules::model::fact::Refusal;
use crate::rules::model::spec::{Stats, Term};
use crate::text::{AbilityText, Name, Typed, fold, pick_word, same_name};

/// In bytes. An effect's note is the longest, where JSON has escaped all of it.
const LONGEST_CELL: usize = 7 * AbilityText::MOST_CHARACTERS;
/// A game file's track can fall this far.
const MOST_HARM: i32 = 19_998;

/// Gives the changed sheet, or a fault for each cell that cannot go on it.
pub fn merge_row(
    games: &Games,
    row: &RosterRow,
    sheet: Sheet,
    skipped: &mut SkippedColumns,
) -> Result<Sheet, Vec<RosterFault>> {
    let game = games.get(&sheet.system).ok();
    let mut merge = RowMerge {
        games,
        row,
        sheet,
        stats_given: Stats::default(),
        item_names_given: BTreeSet::new(),
        faults: Vec::new(),
    };

    for cell in &row.cells {
        if game.is_some_and(|game| skipped.skip(cell, game)) {
            continue;
        }
        if let Err(problem) = merge.apply_cell(cell) {
            merge.note_fault(cell, problem);
        }
    }
    merge.replace_effects();

    if merge.faults.is_empty() { Ok(merge.sheet) } else { Err(merge.faults) }
}

/// A sheet, part of the way through a row.
struct RowMerge<'a> {
    games: &'a Games,
    row: &'a RosterRow,
    sheet: Sheet,
    /// By the row's cells so far.
    stats_given: Stats,
    /// The folded names of the row's weapons and abilities so far.
    item_names_given: BTreeSet<String>,
    faults: Vec<RosterFault>,
}

impl RowMerge<'_> {
    fn note_fault(&mut self, cell: &Cell, problem: RosterProblem) {
        self.faults.push(RosterFault::of_cell(self.row.place, cell.place.clone(), problem));
    }

    fn apply_cell(&mut self, cell: &Cell) -> Result<(), RosterProblem> {
        self.check_cell(cell)?;

        let game = self.games.get(&self.sheet.system)?;
        let text = &cell.text;
        match &cell.column {
            // The name and the game chose the sheet, and the effects are read together at the end.
            Column::Name | Column::System | Column::Effect(_) | Column::Skipped => {}
            Column::Npc => self.sheet.npc = read_is_npc(text)?,
            Column::Avatar => self.sheet.avatar = read_avatar(text)?,
            Column::Stats => self.set_stats(game, text)?,
            Column::Stat { name, .. } => self.set_one_stat(game, name, text)?,
            Column::Unhealed { track } => self.set_harm(game, track, text)?,
            Column::Item(slot, ItemPart::Name) => self.set_item(game, *slot, text)?,
            Column::Item(slot, part) => self.check_detail_of_item(*slot, *part)?,
        }
        Ok(())
    }

    /// What can be wrong with a cell before the game is asked about it.
    fn check_cell(&self, cell: &Cell) -> Result<(), RosterProblem> {
        if cell.text.as_str().len() > LONGEST_CELL {
            return Err(RosterProblem::LongCell);
        }
        if let Some(first) = self.row.cell(&cell.column)
            && first.text != cell.text
        {
            return Err(RosterProblem::Disagreement { other_cell: first.place.clone() });
        }

        let Sheet { name, system, .. } = &self.sheet;
        if cell.column == Column::System && self.games.find(&cell.text)? != *system {
            return Err(RosterProblem::AnotherGame { name: name.clone(), game: system.clone() });
        }
        Ok(())
    }

    /// `typed` is as for `/character create`.
    fn set_stats(&mut self, game: &dyn Game, typed: &Typed) -> Result<(), RosterProblem> {
        let mut stats = Stats::default();
        game.read_stats(typed, &mut stats)?;
        for (statistic, value) in stats.0 {
            let earlier = self.stats_given.0.insert(statistic.clone(), value);
            if earlier.is_some_and(|earlier| earlier != value) {
                return Err(RosterProblem::StatisticTwice { statistic });
            }
        }
        Ok(game.read_stats(typed, &mut self.sheet.stats)?)
    }

    fn set_one_stat(
        &mut self,
        game: &dyn Game,
        heading: &str,
        text: &Typed,
    ) -> Result<(), RosterProblem> {
        if fold(heading).is_empty() {
            return Err(RosterProblem::NoHeading);
        }
        let value = read_whole_number(text);

        // What an older version of a game file left on a sheet stays there.
        if let Ok(value) = value
            && game.spec().file.is_some()
            && self.sheet.stats.get(&heading.to_owned().into()) == Some(value)
        {
            return Ok(());
        }

        let with_a_hint = |problem| RosterProblem::NotAStatistic { problem: Box::new(problem) };
        stats_named_by(game, heading).map_err(|refusal| with_a_hint(refusal.into()))?;
        let value = value.map_err(with_a_hint)?;
        self.set_stats(game, &format!("{heading} {value}").into())
    }

    fn set_harm(
        &mut self,
        game: &dyn Game,
        track: &str,
        text: &Typed,
    ) -> Result<(), RosterProblem> {
        let harm = &mut self.sheet.harm;
        let amount = read_whole_number(text);

        // Harm that the sheet has already stays, even on a track that the game does not list.
        if let Ok(amount) = amount
            && harm.iter().any(|(known, &had)| same_name(known.as_str(), track) && had == amount)
        {
            return Ok(());
        }

        let tracks = &game.spec().lasting_tracks;
        let track = pick_word("lasting harm", &track.into(), tracks, |track| track.as_str())?;
        match amount? {
            0 => harm.remove(track),
            amount @ 1..=MOST_HARM => harm.insert(track.clone(), amount),
            _ => return Err(RosterProblem::HarmOutOfRange { most: MOST_HARM }),
        };
        Ok(())
    }

    /// An item is set at the cell that has its name, from all the cells of its slot.
    fn set_item(
        &mut self,
        game: &dyn Game,
        slot: ItemSlot,
        name: &Typed,
    ) -> Result<(), RosterProblem> {
        let text = self.row.item_text(slot, ItemPart::Text);
        match slot.kind {
            ItemKind::Weapon => {
                let name = self.claim_item_name(name)?;
                let mut known_names = self.sheet.weapons.keys();
                let is_known = known_names.any(|known| same_name(known.as_str(), name.as_str()));
                // With no stats, a weapon that the sheet has stays as it is, as for any blank cell.
                if text.is_some() || !is_known {
                    set_weapon(game, &mut self.sheet, &name, text)?;
                }
            }
            ItemKind::Ability => {
                let name = self.claim_item_name(name)?;
                let speed = self.row.item_text(slot, ItemPart::Speed).cloned();
                set_ability(game, &mut self.sheet, &name, text, speed)?;
            }
            ItemKind::SavedRoll => set_saved_roll(&mut self.sheet.rolls, &Name::new(name)?, text)?,
        }
        Ok(())
    }

    /// Reads the name of a weapon or an ability, which no later one in the row can then have.
    fn claim_item_name(&mut self, name: &Typed) -> Result<Name, RosterProblem> {
        if !self.item_names_given.insert(fold(name.as_str())) {
            return Err(RosterProblem::ItemTwice { name: name.clone() });
        }
        Ok(Name::new(name)?)
    }

    /// An item's text or speed is read with its name. Here it need only belong to an item.
    fn check_detail_of_item(&self, slot: ItemSlot, part: ItemPart) -> Result<(), RosterProblem> {
        let has_a_name = self.row.item_text(slot, ItemPart::Name).is_some();
        match (slot.kind, part) {
            (ItemKind::Weapon, ItemPart::Speed) => Err(RosterProblem::SpeedOfAWeapon),
            (ItemKind::SavedRoll, ItemPart::Speed) => Err(RosterProblem::SpeedOfASavedRoll),
            _ if has_a_name => Ok(()),
            _ => Err(RosterProblem::NamelessItem { kind: slot.kind }),
        }
    }

    /// Effects have no names to go by, so a row that has any says what all of them are.
    fn replace_effects(&mut self) {
        let mut effects = Vec::new();
        for cell in self.row.cells.iter().filter(|cell| matches!(cell.column, Column::Effect(_))) {
            if effects.len() == MOST_EFFECTS {
                self.note_fault(cell, Refusal::TooManyEffects(MOST_EFFECTS).into());
                continue;
            }
            match effect::read(cell.text.as_str(), &self.sheet.effects, self.sheet.owner) {
                Ok(effect) => effects.push(effect),
                Err(problem) => self.note_fault(cell, problem),
            }
        }
        if !effects.is_empty() {
            self.sheet.effects = effects;
        }
    }
}

/// With no dice, a roll that is saved already stays as it is.
fn set_saved_roll(
    SavedRolls(rolls): &mut SavedRolls,
    name: &Name,
    dice: Option<&Typed>,
) -> Result<(), RosterProblem> {
    let old_name = rolls.keys().find(|old| same_name(old.as_str(), name.as_str())).cloned();
    let Some(dice) = dice else {
        return if old_name.is_some() { Ok(()) } else { Err(Refusal::NoDiceToSave.into()) };
    };
    if !SavedRolls::can_be_called(name) {
        return Err(Refusal::RollNameTaken(name.clone()).into());
    }
    // Any statistic will do here. Each is looked up when the roll is made, since a sheet changes
    // after a roll is saved.
    Notation::parse(dice, &|statistic| Ok((statistic.clone(), 1)))?;

    if let Some(old_name) = old_name {
        rolls.remove(&old_name);
    }
    if rolls.len() >= SavedRolls::MOST {
        return Err(Refusal::TooManySaved(SavedRolls::MOST).into());
    }
    rolls.insert(Term::named(name), dice.clone());
    Ok(())
}
