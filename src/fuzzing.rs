//! What the targets in `fuzz/` run: each parser of users' text, with what must hold of its result.
//!
//! Only a build with `--cfg fuzzing` has this module. Nothing here is random, so that a failure can
//! be repeated from its input.

use std::sync::LazyLock;

use strum::VariantArray;

use crate::dice::{CyclingDice, Notation};
use crate::files::{self, Format, RosterError};
use crate::game_file::{FileGame, bundled};
use crate::ids::UserId;
use crate::report::markdown;
use crate::rules::game::{Game, Games, set_ability, set_weapon, sheet_card};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Audience;
use crate::rules::model::spec::Settings;
use crate::text::{Name, Typed};

static GAMES: LazyLock<Games> = LazyLock::new(bundled);

const OWNER: UserId = UserId(1);

/// Dice notation. A roll has a working, and its chances add up to 1.
pub fn dice(text: &str) {
    let notation = match Notation::parse(&text.into(), &any_short_statistic) {
        Ok(notation) => notation,
        Err(why) => return assert_is_worded(why),
    };
    assert!(!notation.in_words().is_empty());

    let rolls = notation.roll(&mut CyclingDice::default());
    let (Ok(rolls), Ok(spread)) = (rolls, notation.spread()) else { return };
    for roll in rolls {
        assert_is_worded(roll.working());
    }
    let total_chance: f64 = spread.iter().map(|(_, chance)| chance).sum();
    assert!((total_chance - 1.0).abs() < 1e-6);
}

/// A character's statistics, and a weapon's. Whatever a game accepts survives being exported.
pub fn stats(text: &str) {
    let typed = Typed::from(text);
    for game in GAMES.all() {
        let Some(blank) = blank_sheet(game) else { return };

        let mut with_stats = blank.clone();
        if game.read_stats(&typed, &mut with_stats.stats).is_ok() {
            assert_round_trips(&[with_stats]);
        }

        let mut with_a_weapon = blank.clone();
        if set_weapon(game, &mut with_a_weapon, &blank.name, Some(&typed)).is_ok() {
            assert_round_trips(&[with_a_weapon]);
        }
    }
}

/// An ability's text, with its speed after a `|`. A sheet keeps the text as it is, so exporting it
/// would only slow the search.
pub fn ability(input: &str) {
    let (text, speed) = input.split_once('|').unwrap_or((input, ""));
    let text = Typed::from(text);
    let speed = if speed.trim().is_empty() { None } else { Some(Typed::from(speed)) };

    for game in GAMES.all() {
        let Some(mut sheet) = blank_sheet(game) else { return };
        let name = sheet.name.clone();
        if set_ability(game, &mut sheet, &name, Some(&text), speed.clone()).is_err() {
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

/// A roster, read as each format. Whatever is accepted survives being exported.
pub fn roster(bytes: &[u8]) {
    for &format in Format::VARIANTS {
        match import(format, bytes) {
            Ok(sheets) => assert_round_trips(&sheets),
            Err(why) => assert_is_worded(why),
        }
    }
}

/// A game file, and the first rolls of any that is accepted.
pub fn game(bytes: &[u8]) {
    let game = match FileGame::check(bytes) {
        Ok(game) => game,
        Err(why) => return assert_is_worded(why),
    };
    let sheet = Sheet::default();
    let settings = Settings::default();
    for mode in game.modes() {
        let condition = mode.enter(&sheet, &settings);
        for stat in &Game::spec(&game).stats {
            let request = game.request(&sheet, &condition, Some(&stat.name), &settings);
            let throw = game.throw(&request, &settings, &mut CyclingDice::default());
            game.grade_against_number(&throw, 7, &settings);
        }
    }
    sheet_card(&game, &sheet, None, Audience::Gm);
    assert!(!markdown(game.manual()).is_empty());
}

/// Long names are unknown, so that the search reaches both answers.
fn any_short_statistic(name: &Typed) -> Result<(Typed, i64), String> {
    if name.as_str().len() < 9 { Ok((name.clone(), 2)) } else { Err(String::new()) }
}

fn blank_sheet(game: &dyn Game) -> Option<Sheet> {
    let name = Name::new(&"Ann".into()).ok()?;
    Some(Sheet::blank(OWNER, name, game.spec().id.clone()))
}

fn import(format: Format, bytes: &[u8]) -> Result<Vec<Sheet>, RosterError> {
    let rows = files::read(&format!("roster.{format}"), bytes)?;
    let usual_game = &GAMES.chosen(&Settings::default()).spec().id;
    let imports = files::plan(&GAMES, &rows, &[], OWNER, usual_game)?.imports;
    Ok(imports.into_iter().map(|import| import.new).collect())
}

fn assert_is_worded(value: impl ToString) {
    assert!(!value.to_string().is_empty());
}

fn assert_round_trips(sheets: &[Sheet]) {
    let exported: Vec<_> = sheets.iter().map(as_shown).collect();
    for &format in Format::VARIANTS {
        let read_back = files::write(&GAMES, format, sheets)
            .and_then(|bytes| import(format, &bytes))
            .map(|sheets| sheets.iter().map(as_shown).collect::<Vec<_>>())
            .map_err(|why| why.to_string());
        assert_eq!(read_back.as_ref(), Ok(&exported), "{format}");
    }
}

/// A weapon comes back with its usual values spelt out, so sheets are compared as they are shown.
fn as_shown(sheet: &Sheet) -> String {
    let card = GAMES.get(&sheet.system).map(|game| sheet_card(game, sheet, None, Audience::Gm));
    format!("{:?} {:?}", sheet.name, card.ok())
}
