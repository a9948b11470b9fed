//! The parsers of users' text, for the targets in `fuzz/`. No other build has this module.

use std::sync::LazyLock;

use strum::VariantArray;

use crate::dice::{Dice, Notation};
use crate::files::{self, Format};
use crate::game_file::{FileGame, bundled};
use crate::ids::UserId;
use crate::report::markdown;
use crate::rules::game::{Game, Games, set_ability, set_weapon, sheet_card};
use crate::rules::model::{Audience, Refusal, Settings, Sheet};
use crate::text::{Name, Typed};

static GAMES: LazyLock<Games> = LazyLock::new(bundled);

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
    assert!(!notation.in_words().is_empty());
    if let (Ok(rolls), Ok(spread)) = (notation.roll(&mut InTurn(0)), notation.spread()) {
        assert!(rolls.iter().all(|it| !it.working().to_string().is_empty()));
        assert!((spread.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-6);
    }
}

/// Makes a change to a sheet of each game. Whatever is accepted must survive being exported.
fn on_each_sheet(change: impl Fn(&dyn Game, &mut Sheet, &Name) -> Result<(), Refusal>) {
    let Ok(name) = Name::new(&"Ann".into()) else { return };
    for game in GAMES.all() {
        let mut sheet = Sheet::new(UserId(1), name.clone(), game.spec().id.clone(), false);
        if change(game, &mut sheet, &name).is_ok() {
            assert_round_trips(&[sheet]);
        }
    }
}

fn assert_round_trips(sheets: &[Sheet]) {
    let shown = |it: &Sheet| {
        (it.name.clone(), GAMES.get(&it.system).map(|game| sheet_card(game, it, Audience::Gm)).ok())
    };
    for &format in Format::VARIANTS {
        let again = files::write(&GAMES, format, sheets).and_then(|bytes| import(format, &bytes));
        let again = again.map(|sheets| Vec::from_iter(sheets.iter().map(shown)));
        assert_eq!(
            again.map_err(|why| why.to_string()),
            Ok(sheets.iter().map(shown).collect()),
            "{format}"
        );
    }
}

fn import(format: Format, bytes: &[u8]) -> Result<Vec<Sheet>, files::RosterError> {
    let rows = files::read(&format!("roster.{format}"), bytes)?;
    let usual = &GAMES.chosen(&Settings::default()).spec().id;
    let imports = files::plan(&GAMES, &rows, &[], UserId(1), usual)?.imports;
    Ok(imports.into_iter().map(|import| import.new).collect())
}

/// A character's statistics, and a weapon's.
pub fn stats(text: &str) {
    on_each_sheet(|game, sheet, _| game.read_stats(&text.into(), &mut sheet.stats));
    on_each_sheet(|game, sheet, name| set_weapon(game, sheet, name, Some(&text.into())));
}

/// An ability's text, with its speed after a `|`.
pub fn ability(text: &str) {
    let (text, speed) =
        text.split_once('|').map_or((text, None), |(text, speed)| (text, Some(speed)));
    let speed = speed.filter(|speed| !speed.trim().is_empty());
    let Ok(name) = Name::new(&"Ann".into()) else { return };
    // A sheet keeps the text as it is, so exporting it would only slow the search.
    for game in GAMES.all() {
        let mut sheet = Sheet::new(UserId(1), name.clone(), game.spec().id.clone(), false);
        if set_ability(game, &mut sheet, &name, Some(&text.into()), speed.map(Into::into)).is_err()
        {
            continue;
        }
        for ability in sheet.abilities.values() {
            let reading = ability.reading(game.spec());
            assert!(
                !reading.clauses.is_empty(),
                "an ability must do something, or leave it to the GM"
            );
            markdown(reading.told(game.spec()));
        }
    }
}

pub fn roster(bytes: &[u8]) {
    for &format in Format::VARIANTS {
        match import(format, bytes) {
            Ok(sheets) => assert_round_trips(&sheets),
            Err(why) => assert!(!why.to_string().is_empty()),
        }
    }
}

/// A game file, and the first rolls of any that is accepted.
pub fn game(bytes: &[u8]) {
    match FileGame::read(bytes) {
        Ok(game) => {
            let (sheet, settings) = (Sheet::default(), Settings::default());
            for mode in game.modes() {
                let condition = mode.enter(&sheet, &settings);
                for stat in &Game::spec(&game).stats {
                    let request = game.request(&sheet, &condition, Some(&stat.name), &settings);
                    let throw = game.throw(&request, &settings, &mut InTurn(0));
                    game.grade_against_number(&throw, 7, &settings);
                }
            }
            sheet_card(&game, &sheet, Audience::Gm);
        }
        Err(why) => assert!(!why.to_string().is_empty()),
    }
}
