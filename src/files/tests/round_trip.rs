//! Any sheet of any bundled game survives export and import whole, in every format.

use std::sync::LazyLock;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use strum::VariantArray;

use crate::dice::Mods;
use crate::files::{Format, plan, read, write};
use crate::ids::{Identity, PortraitId, UserId};
use crate::rules::game::{Game, Games, House, set_ability, set_weapon};
use crate::rules::model::{Avatar, Effect, Moment, Rolls, Settings, Sheet, Term, Until, What};
use crate::rules::play::calls::free_roll::save_roll;
use crate::text::{Authored, Name, Typed};

static GAMES: LazyLock<Games> = LazyLock::new(crate::game_file::bundled);

const OWNER: UserId = UserId(1);
const SEEDS: u64 = 25;
/// With those that a spreadsheet, or a roster's own headings, would take for something else.
const NAMES: [&str; 16] = [
    "Longbow",
    "Ünï \"2nd\"",
    "=1+1",
    "'@x",
    "007",
    "Name",
    "Game",
    "Weapon",
    "Notes",
    "a, b; c",
    "N/A",
    "Saved roll",
    "Stats",
    "Total",
    "Sleight of hand",
    "Unhealed pride",
];
const WEAPONS: [&str; 7] = [
    "",
    "Agility, 2 Minor, Long range, reload 2",
    "armour 1",
    "damage 2d6",
    "1d8",
    "damage 3",
    "Sharp 4, range 3",
];
const ABILITIES: [&str; 4] = ["heal 1 Minor", "-1 \"to\" all;\nsings", "=SUM(A1)", "'tis 2, or 3"];
const DICE: [&str; 6] = ["1d20+5", "-1+d6", "4d6kh3 # a, \"b\"", "d20 adv; 2d6", "3x d8", "12"];

/// Makes sheets as commands would, so whatever a game refuses is left off.
struct Maker {
    random: StdRng,
    game: &'static dyn Game,
}

impl Maker {
    fn one_of(&mut self, all: &[&str]) -> Typed {
        all.choose(&mut self.random).unwrap().into()
    }

    fn name(&mut self) -> Name {
        Name::new(&self.one_of(&NAMES)).unwrap()
    }

    fn effect(&mut self) -> Effect {
        let mods = Mods { advantage: self.random.random_range(-2..=2), bonus: 1, piercing: 0 };
        let term = Term::named(&self.name());
        let what = match self.random.random_range(0..6) {
            0 => What::Mods(mods, Rolls::Defences),
            1 => What::ModsWith(mods, term),
            2 => What::Stat(term, -2),
            3 => What::Named(term),
            4 => What::Valued(term, 3),
            _ => What::Note(Authored { by: OWNER, text: self.one_of(&ABILITIES) }),
        };
        let ends = [Until::Removed, Until::NextAction, Until::Moment(Moment { round: 3, slot: 0 })];
        Effect {
            what,
            source: Term::fixed("GM"),
            until: *ends.choose(&mut self.random).unwrap(),
            spelling: self.random.random_bool(0.5).then(|| Term::fixed("+2")),
        }
    }

    fn sheet(&mut self) -> Sheet {
        let spec = self.game.spec();
        let mut sheet = Sheet::new(OWNER, self.name(), spec.id.clone(), self.random.random());
        sheet.avatar = match self.random.random_range(0..3) {
            0 => Avatar::parse(&"https://example.com/a.png?b=1,2".into()).unwrap(),
            1 => Avatar::of_portrait(PortraitId(12)),
            _ => None,
        };
        let house = House { games: &GAMES, settings: &Settings::default() };
        for _ in 0..self.random.random_range(0..8) {
            let own = spec.stats.choose(&mut self.random).map(|stat| stat.name.as_str());
            let coined = self.name();
            for name in own.into_iter().chain([coined.as_str()]) {
                let typed = format!("{name} {}", self.random.random_range(-3..12));
                let mut stats = sheet.stats.clone();
                if self.game.read_stats(&typed.into(), &mut stats).is_ok() {
                    sheet.stats = stats;
                }
            }
            set_weapon(self.game, &mut sheet, &self.name(), Some(&self.one_of(&WEAPONS))).ok();
            let speed = [None, Some("double"), Some("2 AP"), Some("Fast")];
            let speed = speed.choose(&mut self.random).unwrap().map(Typed::from);
            let text = self.one_of(&ABILITIES);
            set_ability(self.game, &mut sheet, &self.name(), Some(&text), speed).ok();
            let mut dice = self.one_of(&DICE);
            if let Some(stat) = own.filter(|_| self.random.random()) {
                dice = format!("2d6 + [{stat}]").into();
            }
            save_roll(&mut sheet, &self.name(), Some(dice), house).ok();
            if let Some(track) = spec.harms.choose(&mut self.random) {
                sheet.harm.insert(track.clone(), self.random.random_range(1..2000));
            }
            sheet.effects.push(self.effect());
        }
        sheet
    }
}

/// Each field, as what is compared and whether it holds anything. A new one stops this compiling.
fn fields(game: &dyn Game, sheet: &Sheet) -> Vec<(&'static str, String, bool)> {
    let Sheet {
        id,
        owner,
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
    assert_eq!((*id, *owner), (Identity::NEW, OWNER));
    // A weapon comes back with its usual values spelt out, so it is compared as it is shown.
    let mut shown = Vec::new();
    for (name, weapon) in weapons {
        shown.push((name, game.describe_weapon(weapon)));
    }
    vec![
        ("name", format!("{name:?}"), true),
        ("system", format!("{system:?}"), true),
        ("npc", format!("{npc:?}"), *npc),
        ("avatar", format!("{avatar:?}"), avatar.is_some()),
        ("stats", format!("{stats:?}"), !stats.0.is_empty()),
        ("weapons", format!("{shown:?}"), !weapons.is_empty()),
        ("abilities", format!("{abilities:?}"), !abilities.is_empty()),
        ("rolls", format!("{rolls:?}"), !rolls.is_empty()),
        ("harm", format!("{harm:?}"), !harm.is_empty()),
        ("effects", format!("{effects:?}"), !effects.is_empty()),
    ]
}

/// Into an empty list, and then over the sheets themselves, which must change nothing.
fn assert_survive(sheets: &[Sheet]) {
    let usual = &GAMES.chosen(&Settings::default()).spec().id;
    for format in Format::VARIANTS {
        let file = write(&GAMES, *format, sheets).unwrap();
        let text = String::from_utf8_lossy(&file);
        let rows = read(&format!("a.{format}"), &file).unwrap();
        for saved in [&[], sheets] {
            let planned = plan(&GAMES, &rows, saved, OWNER, usual);
            let planned = planned.unwrap_or_else(|why| panic!("{why}\n{text}"));
            assert_eq!(
                (planned.imports.len(), planned.skipped),
                (sheets.len(), Vec::new()),
                "{text}"
            );
            for (import, sheet) in planned.imports.iter().zip(sheets) {
                let game = GAMES.get(&sheet.system).unwrap();
                for (back, sent) in fields(game, &import.new).into_iter().zip(fields(game, sheet)) {
                    assert_eq!(back, sent, "{text}");
                }
                assert_eq!(import.preview(&GAMES).is_some(), saved.is_empty(), "{text}");
            }
        }
    }
}

#[test]
fn any_sheet_survives_alone_and_among_those_of_other_games() {
    let mut filled = Vec::new();
    for seed in 0..SEEDS {
        let mut mixed = Vec::new();
        for (game, number) in GAMES.all().zip(1..) {
            let random = StdRng::seed_from_u64(seed * 100 + number);
            let sheet = Maker { random, game }.sheet();
            assert_survive(std::slice::from_ref(&sheet));
            filled.extend(fields(game, &sheet));
            mixed.push(Sheet { name: sheet.name.numbered(number as usize), ..sheet });
        }
        assert_survive(&mixed);
    }
    for (field, ..) in &filled {
        let is_tried = filled.iter().any(|(other, _, holds)| other == field && *holds);
        assert!(is_tried, "no sheet had any {field}");
    }
}

#[test]
fn an_effect_that_no_gm_could_give_is_refused() {
    for effect in [
        r#"{"what":{"Stat":["Brawn",2147483647]},"source":"GM","until":"Removed"}"#,
        r#"{"what":{"Against":["Grudge",59,"Orc"]},"source":"GM","until":"Removed"}"#,
        "Blessed",
    ] {
        assert!(crate::files::effect::read(effect, &[], OWNER).is_err(), "{effect}");
    }
}
