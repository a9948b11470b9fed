//! The parsers of users' text, for the targets in `fuzz/`. No other build has this module.

use strum::VariantArray;

use crate::dice::{Dice, Notation};
use crate::files::{self, Format};
use crate::ids::UserId;
use crate::rules::model::{Audience, GameId, Sheet};
use crate::text::{Name, Typed};

/// Dice that depend only on the input, so that a failure can be repeated.
struct InTurn(u32);

impl Dice for InTurn {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_add(1);
        self.0 % sides.max(1) + 1
    }
}

pub fn dice(text: &str) {
    let statistic = |name: &Typed| {
        if name.as_str().len() < 9 { Ok((name.clone(), 2)) } else { Err(String::new()) }
    };
    let notation = match Notation::parse(&text.into(), &statistic) {
        Ok(notation) => notation,
        Err(why) => return drop(why.to_string()),
    };
    if let (Ok(rolls), Ok(spread)) = (notation.roll(&mut InTurn(0)), notation.spread()) {
        assert!(!rolls.is_empty());
        assert!((spread.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-6);
    }
}

/// Makes a change to a sheet of each game. Whatever is accepted must survive being exported.
fn on_each_sheet(change: impl Fn(&mut Sheet, &Name) -> Result<(), String>) {
    let Ok(name) = Name::new(&"Ann".into()) else { return };
    for system in GameId::all() {
        let mut sheet = Sheet::new(UserId(1), name.clone(), system, false);
        if change(&mut sheet, &name).is_ok() {
            assert_round_trips(&[sheet]);
        }
    }
}

fn assert_round_trips(sheets: &[Sheet]) {
    let shown = |sheet: &Sheet| (sheet.name.clone(), sheet.card(Audience::Gm));
    for &format in Format::VARIANTS {
        let again = files::write(format, sheets).and_then(|bytes| import(format, &bytes));
        let again = again.map(|sheets| Vec::from_iter(sheets.iter().map(shown)));
        assert_eq!(
            again.map_err(|why| why.to_string()),
            Ok(sheets.iter().map(shown).collect()),
            "{format}"
        );
    }
}

fn import(format: Format, bytes: &[u8]) -> Result<Vec<Sheet>, rosters::RosterError> {
    let rows = files::read(&format!("roster.{format}"), bytes)?;
    let imports = files::plan(&rows, &[], UserId(1), GameId::DEFAULT)?;
    Ok(imports.into_iter().map(|import| import.new).collect())
}

/// A character's statistics, and a weapon's.
pub fn stats(text: &str) {
    on_each_sheet(|sheet, _| sheet.set_stats(Some(&text.into())).map_err(|why| why.to_string()));
    on_each_sheet(|sheet, name| {
        sheet.set_weapon(name, Some(&text.into())).map_err(|why| why.to_string())
    });
}

/// An ability's text, with its speed after a `|`.
pub fn ability(text: &str) {
    let (text, speed) =
        text.split_once('|').map_or((text, None), |(text, speed)| (text, Some(speed)));
    let speed = speed.filter(|speed| !speed.trim().is_empty());
    on_each_sheet(|sheet, name| {
        sheet
            .set_ability(name, Some(&text.into()), speed.map(Into::into))
            .map_err(|why| why.to_string())
    });
}

pub fn roster(bytes: &[u8]) {
    for &format in Format::VARIANTS {
        match import(format, bytes) {
            Ok(sheets) => assert_round_trips(&sheets),
            Err(why) => assert!(!why.to_string().is_empty()),
        }
    }
}
