//! Rows, laid over a user's saved sheets. What a row leaves out stays as it is.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cell::{Cell, Column, Part, Row, portrait_in};
use super::effect::{self, MOST_EFFECTS};
use super::{MOST_CELLS, MOST_FAULTS, RosterError};
use crate::dice::Notation;
use crate::ids::UserId;
use crate::report::markdown;
use crate::rules::game::{Game, Games, set_ability, set_weapon, sheet_changes};
use crate::rules::model::{
    Avatar, GameId, Phrase, Refusal, SavedRolls, SettingValue, Sheet, Stats, Switch, Term,
};
use crate::text::{Name, Prose, Typed, closest, excerpt, fold, pick_word, plural, same};

/// In bytes. An effect's note is the longest, where JSON has escaped all of it.
const LONGEST_CELL: usize = 7 * Prose::MOST;
/// A game file's track can fall this far.
const MOST_HARM: i32 = 19_998;

/// One character of a file: the saved sheet of that name, if there is one, and what it becomes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Import {
    pub old: Option<Sheet>,
    pub new: Sheet,
}

impl Import {
    /// `None` if it changes nothing.
    pub fn preview(&self, games: &Games) -> Option<String> {
        // It is the owner who reads this, so an NPC's numbers are not withheld.
        let open = |sheet: &Sheet| Sheet { npc: false, ..sheet.clone() };
        let Self { old, new } = self;
        let blank = Sheet::new(new.owner, new.name.clone(), new.system.clone(), new.npc);
        let before = old.as_ref().unwrap_or(&blank);
        let mut changes = vec![markdown(Phrase::Commas(sheet_changes(
            games.get(&new.system).ok()?,
            &open(before),
            &open(new),
        )))];
        changes.extend(
            (before.npc != new.npc)
                .then(|| if new.npc { "now an NPC" } else { "no longer an NPC" }.to_owned()),
        );
        let harm = new
            .harm
            .keys()
            .chain(before.harm.keys())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter(|track| before.harm.get(track) != new.harm.get(track));
        changes.extend(
            harm.map(|track| format!("unhealed {track} {}", new.harm.get(track).unwrap_or(&0))),
        );
        if before.effects != new.effects {
            changes.push(plural(new.effects.len() as u32, "lasting effect"));
        }
        changes.retain(|change| !change.is_empty());
        if changes.is_empty() && old.as_ref().is_some_and(|old| old.abilities != new.abilities) {
            changes.push("an ability in other words".to_owned());
        }
        let (name, changes) = (&new.name, changes.join(", "));
        match old {
            Some(_) => (!changes.is_empty()).then(|| format!("Change **{name}**: {changes}")),
            None => Some(format!(
                "Create **{name}** ({}{}): {}",
                new.system,
                if new.npc { ", NPC" } else { "" },
                if changes.is_empty() { "a blank sheet" } else { &changes }
            )),
        }
    }
}

pub struct Plan {
    pub imports: Vec<Import>,
    /// Markdown for each column or key that was not read.
    pub skipped: Vec<Arc<str>>,
}

/// `usual` is the game of a new character whose row names none.
pub fn plan(
    games: &Games,
    rows: &[Row],
    saved: &[Sheet],
    owner: UserId,
    usual: &GameId,
) -> Result<Plan, RosterError> {
    let saved: HashMap<String, &Sheet> =
        saved.iter().map(|sheet| (fold(sheet.name.as_str()), sheet)).collect();
    let (mut imports, mut faults, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
    let rows = Vec::from_iter(rows.iter().map(Row::without_placeholders));
    let numbers = rows.iter().flat_map(|it| &it.cells).filter(|it| whole_number(&it.text).is_ok());
    let (numeric, mut skipped) =
        (BTreeSet::from_iter(numbers.map(|it| &*it.place)), BTreeMap::new());
    for row in &rows {
        if faults.len() >= MOST_FAULTS {
            break;
        }
        let mut reading =
            Reading { games, row, numeric: &numeric, faults: &mut faults, skipped: &mut skipped };
        let Some(name) = reading.name() else { continue };
        if let Some(first) = seen.insert(fold(name.as_str()), &row.place) {
            faults.push((&row.place, format!(": {name} is already in {}.", first.to_lowercase())));
            continue;
        }
        let old = saved.get(&fold(name.as_str())).map(|&old| old.clone());
        if let Some(new) = reading.sheet(old.clone(), |system| {
            Sheet::new(owner, name, system.unwrap_or(usual.clone()), false)
        }) {
            imports.push(Import { old, new });
        }
    }
    let skipped = BTreeMap::from_iter(
        skipped.into_iter().filter(|it| it.1.1).map(|((place, _), (at, _))| (at, place)),
    );
    let mut seen = BTreeSet::new();
    let skipped =
        skipped.into_values().filter(|it| seen.insert(it.clone())).take(MOST_CELLS).collect();
    if faults.is_empty() {
        Ok(Plan { imports, skipped })
    } else {
        Err(RosterError::Faults(said_once(faults)))
    }
}

/// A row's place, and what follows that.
type Fault<'a> = (&'a String, String);

fn said_once(faults: Vec<Fault>) -> Vec<String> {
    let mut alike: Vec<(Fault, usize)> = Vec::new();
    for fault in faults {
        match alike.iter_mut().find(|it| it.0.1 == fault.1) {
            Some((_, more)) => *more += 1,
            None => alike.push((fault, 0)),
        }
    }
    let line = |((place, rest), more)| {
        if more == 0 { format!("{place}{rest}") } else { format!("{place} and {more} more{rest}") }
    };
    alike.into_iter().map(line).collect()
}

struct Reading<'a, 'b> {
    games: &'a Games,
    row: &'a Row,
    /// The columns that hold a number in any row.
    numeric: &'a BTreeSet<&'a str>,
    faults: &'b mut Vec<Fault<'a>>,
    /// For each place in a row and each game: when it was first met, and whether it is skipped.
    skipped: &'b mut BTreeMap<(Arc<str>, Term), (usize, bool)>,
}

impl<'a> Reading<'a, '_> {
    /// Whether a column is the table's own, such as `Player` or `Notes`, and no misspelt statistic.
    fn skips(&self, cell @ Cell { column, .. }: &Cell, game: &dyn Game) -> bool {
        let Column::Stat(_, name) = column else { return *column == Column::Skipped };
        let (spec, is_numeric) = (game.spec(), self.numeric.contains(&*cell.place));
        let mut read = Stats::default();
        if fold(name).is_empty() {
            !is_numeric
        } else if game.read_stats(&format!("{name} 1").into(), &mut read).is_ok() {
            !is_numeric
                && !fold(name).starts_with("skill ")
                && spec.stats.iter().all(|it| read.get(&it.name).is_none())
        } else {
            !is_numeric
                || (!spec.takes_any_skill
                    && closest(name, spec.stats.iter().map(|it| it.name.as_str())).is_none())
        }
    }

    fn cell(&self, column: &Column) -> Option<&'a Cell> {
        self.row.cells.iter().find(|cell| cell.column == *column)
    }

    fn check<T>(&mut self, cell: &Cell, result: Result<T, impl Display>) -> Option<T> {
        result
            .map_err(|why| {
                self.faults.push((
                    &self.row.place,
                    format!(", {}: {}", cell.place, excerpt(&why.to_string(), 400)),
                ))
            })
            .ok()
    }

    fn name(&mut self) -> Option<Name> {
        let fault = match self.cell(&Column::Name) {
            _ if self.row.cells.len() > MOST_CELLS => "it holds more than a sheet can",
            Some(cell) => return self.check(cell, Name::new(&cell.text)),
            None if self.row.cells.iter().all(|cell| cell.column == Column::Skipped) => {
                return None;
            }
            None => "it has no name",
        };
        self.faults.push((&self.row.place, format!(": {fault}.")));
        None
    }

    fn sheet(
        &mut self,
        old: Option<Sheet>,
        blank: impl FnOnce(Option<GameId>) -> Sheet,
    ) -> Option<Sheet> {
        let system = match self.cell(&Column::System) {
            Some(cell) => Some(self.check(cell, self.games.find(&cell.text))?),
            None => None,
        };
        let mut sheet = old.unwrap_or_else(|| blank(system.clone()));
        let (mut given, mut items) = (Stats::default(), BTreeSet::new());
        let (row, game) = (self.row, self.games.get(&sheet.system).ok());
        for cell in &row.cells {
            let key = (cell.place.clone(), sheet.system.0.clone());
            if !self.skipped.contains_key(&key) {
                self.skipped.insert(
                    key.clone(),
                    (self.skipped.len(), game.is_some_and(|game| self.skips(cell, game))),
                );
            }
            if self.skipped[&key].1 {
                continue;
            }
            let applied = match self.cell(&cell.column) {
                _ if cell.text.as_str().len() > LONGEST_CELL => Err("That is too long.".to_owned()),
                Some(first) if first.text != cell.text => {
                    Err(format!("That disagrees with {}.", first.place))
                }
                _ if cell.column == Column::System && system.as_ref() != Some(&sheet.system) => {
                    Err(format!(
                        "Your {} is a character of {}. Use another name.",
                        sheet.name, sheet.system
                    ))
                }
                _ => self.apply(cell, &mut sheet, &mut given, &mut items),
            };
            self.check(cell, applied);
        }
        self.replace_effects(&mut sheet);
        Some(sheet)
    }

    /// Effects have no names to go by, so a row that has any says what all of them are.
    fn replace_effects(&mut self, sheet: &mut Sheet) {
        let mut effects = Vec::new();
        for cell in self.row.cells.iter().filter(|cell| matches!(cell.column, Column::Effect(_))) {
            let read = if effects.len() < MOST_EFFECTS {
                effect::read(cell.text.as_str(), &sheet.effects, sheet.owner)
            } else {
                Err(told(Refusal::TooManyEffects(MOST_EFFECTS)))
            };
            effects.extend(self.check(cell, read));
        }
        if !effects.is_empty() {
            sheet.effects = effects;
        }
    }

    /// `given` and `items` are what the row has set so far.
    fn apply(
        &self,
        Cell { column, text, .. }: &Cell,
        sheet: &mut Sheet,
        given: &mut Stats,
        items: &mut BTreeSet<String>,
    ) -> Result<(), String> {
        let game = self.games.get(&sheet.system).map_err(told)?;
        let part = |column| self.cell(&column).map(|cell| &cell.text);
        let mut item = || match items.insert(fold(text.as_str())) {
            true => Name::new(text).map_err(told),
            false => Err(format!("This character has two things called {text}.")),
        };
        match *column {
            Column::Name | Column::System | Column::Effect(_) | Column::Skipped => {}
            Column::Npc => sheet.npc = yes_or_no(text)?,
            Column::Avatar => {
                sheet.avatar = match portrait_in(text) {
                    Some(id) => Avatar::of_portrait(id),
                    None => Avatar::parse(text).map_err(told)?,
                }
            }
            Column::Stats => set_stats(game, text, sheet, given)?,
            Column::Stat(_, ref name) if fold(name).is_empty() => {
                return Err("This column has no heading.".to_owned());
            }
            // What an older version of a game left on a sheet stays there.
            Column::Stat(_, ref name)
                if sheet
                    .stats
                    .get(&name.to_string().into())
                    .is_some_and(|it| whole_number(text) == Ok(it))
                    && game.spec().file.is_some() => {}
            Column::Unhealed(ref track)
                if sheet
                    .harm
                    .iter()
                    .any(|it| same(it.0.as_str(), track) && whole_number(text) == Ok(*it.1)) => {}
            Column::Stat(_, ref name) => {
                let with = |value| Typed::from(format!("{name} {value}"));
                let aside =
                    |why| format!("{why} To have a column skipped, start its heading with `#`.");
                game.read_stats(&with(1), &mut Stats::default()).map_err(told).map_err(aside)?;
                set_stats(game, &with(whole_number(text).map_err(aside)?), sheet, given)?;
            }
            Column::Unhealed(ref track) => {
                let track =
                    pick_word("lasting harm", &track.into(), &game.spec().harms, |it| it.as_str())
                        .map_err(told)?;
                match whole_number(text)? {
                    0 => drop(sheet.harm.remove(track)),
                    amount @ 1..=MOST_HARM => drop(sheet.harm.insert(track.clone(), amount)),
                    _ => return Err(format!("Unhealed harm is from 0 to {MOST_HARM}.")),
                }
            }
            Column::Weapon(_, Part::Speed) => {
                return Err("A weapon's speed goes in its stats.".to_owned());
            }
            Column::Weapon(number, Part::Name) => {
                let name = item()?;
                let stats = part(Column::Weapon(number, Part::Text));
                let has_it = sheet.weapons.keys().any(|had| same(had.as_str(), name.as_str()));
                // As with any blank cell, what the sheet has stays.
                if stats.is_some() || !has_it {
                    set_weapon(game, sheet, &name, stats).map_err(told)?;
                }
            }
            Column::Ability(number, Part::Name) => {
                let (words, speed) = (
                    part(Column::Ability(number, Part::Text)),
                    part(Column::Ability(number, Part::Speed)),
                );
                set_ability(game, sheet, &item()?, words, speed.cloned()).map_err(told)?;
            }
            Column::Roll(number, Part::Name) => {
                let dice = part(Column::Roll(number, Part::Text));
                set_roll(sheet, &Name::new(text).map_err(told)?, dice)?;
            }
            Column::Roll(_, Part::Speed) => return Err("A saved roll has no speed.".to_owned()),
            Column::Roll(number, Part::Text) => {
                part(Column::Roll(number, Part::Name)).ok_or("This saved roll has no name.")?;
            }
            Column::Weapon(number, _) => {
                part(Column::Weapon(number, Part::Name)).ok_or("This weapon has no name.")?;
            }
            Column::Ability(number, _) => {
                part(Column::Ability(number, Part::Name)).ok_or("This ability has no name.")?;
            }
        }
        Ok(())
    }
}

fn told(why: impl Display) -> String {
    why.to_string()
}

/// The statistics that it names are looked up when it is rolled, since a sheet changes after a
/// roll is saved.
fn set_roll(sheet: &mut Sheet, name: &Name, dice: Option<&Typed>) -> Result<(), String> {
    let rolls = &mut sheet.rolls.0;
    let old = rolls.keys().find(|old| same(old.as_str(), name.as_str())).cloned();
    let Some(dice) = dice else {
        return if old.is_some() { Ok(()) } else { Err(told(Refusal::NoDiceToSave)) };
    };
    if !SavedRolls::can_be_called(name) {
        return Err(told(Refusal::RollNameTaken(name.clone())));
    }
    Notation::parse(dice, &|statistic| Ok((statistic.clone(), 1))).map_err(told)?;
    if let Some(old) = old {
        rolls.remove(&old);
    }
    if rolls.len() >= SavedRolls::MOST {
        return Err(told(Refusal::TooManySaved(SavedRolls::MOST)));
    }
    rolls.insert(Term::named(name), dice.clone());
    Ok(())
}

fn set_stats(
    game: &dyn Game,
    typed: &Typed,
    sheet: &mut Sheet,
    given: &mut Stats,
) -> Result<(), String> {
    let mut these = Stats::default();
    game.read_stats(typed, &mut these).map_err(told)?;
    for (name, value) in these.0 {
        if given.0.insert(name.clone(), value).is_some_and(|earlier| earlier != value) {
            return Err(format!("This row gives {name} twice, differently."));
        }
    }
    game.read_stats(typed, &mut sheet.stats).map_err(told)
}

/// `2`, `+2`, `−1`, or `2.00` or `2E+00` from a column that is formatted so.
fn whole_number(text: &Typed) -> Result<i32, String> {
    let folded = fold(text.as_str());
    // Three decimals could be a thousand.
    let is_ambiguous =
        folded.rsplit_once(['.', ',']).is_some_and(|(_, decimals)| decimals.len() == 3);
    let number = folded
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0 && !is_ambiguous);
    number.map(|number| number as i32).ok_or_else(|| {
        format!("“{}” is not a whole number.", Typed::from(excerpt(text.as_str(), 40)))
    })
}

fn yes_or_no(text: &Typed) -> Result<bool, String> {
    match fold(text.as_str()).as_str() {
        "y" | "x" | "npc" => Ok(true),
        "n" | "pc" => Ok(false),
        _ => Switch::read(text)
            .map(|switch| switch == Switch::On)
            .ok_or_else(|| "That must be yes or no.".to_owned()),
    }
}
