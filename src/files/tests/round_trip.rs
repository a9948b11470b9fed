//! Any sheet of any bundled game survives export and import whole, in every format.

use std::sync::LazyLock;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use strum::VariantArray;

use crate::dice::Mods;
use crate::files::{Format, plan_import, read, write};
use crate::ids::{Identity, PortraitId, UserId};
use crate::rules::game::{Game, Games, TableGames, set_ability, set_weapon};
use crate::rules::model::character::{AffectedRolls, Avatar, Effect, EffectKind, Sheet, Until};
use crate::rules::model::spec::{Settings, Term};
use crate::rules::model::state::Moment;
use crate::rules::play::calls::saved_roll::save_roll;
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
struct SheetMaker {
    random: StdRng,
    game: &'static dyn Game,
}

impl SheetMaker {
    fn one_of(&mut self, choices: &[&str]) -> Typed {
        choices.choose(&mut self.random).unwrap().into()
    }

    fn name(&mut self) -> Name {
        Name::new(&self.one_of(&NAMES)).unwrap()
    }

    fn effect(&mut self) -> Effect {
        let mods = Mods { advantage: self.random.random_range(-2..=2), bonus: 1, piercing: 0 };
        let term = Term::named(&self.name());
        let what = match self.random.random_range(0..6) {
            0 => EffectKind::Mods(mods, AffectedRolls::Defences),
            1 => EffectKind::ModsWith(mods, term),
            2 => EffectKind::Stat(term, -2),
            3 => EffectKind::Named(term),
            4 => EffectKind::Valued(term, 3),
            _ => EffectKind::Note(Authored { by: OWNER, text: self.one_of(&ABILITIES) }),
        };
        let ends = [Until::Removed, Until::NextAction, Until::Moment(Moment { round: 3, slot: 0 })];
        Effect {
            giving: None,
            kind: what,
            source: Term::fixed("GM"),
            until: *ends.choose(&mut self.random).unwrap(),
            spelling: self.random.random_bool(0.5).then(|| Term::fixed("+2")),
        }
    }

    fn sheet(&mut self) -> Sheet {
        let spec = self.game.spec();
        let mut sheet = Sheet {
            npc: self.random.random(),
            ..Sheet::blank(OWNER, self.name(), spec.id.clone())
        };
        sheet.avatar = match self.random.random_range(0..3) {
            0 => Avatar::parse(&"https://example.com/a.png?b=1,2".into()).unwrap(),
            1 => Avatar::of_portrait(PortraitId(12)),
            _ => None,
        };
        for _ in 0..self.random.random_range(0..8) {
            self.add_one_of_everything(&mut sheet);
        }
        sheet
    }

    fn add_one_of_everything(&mut self, sheet: &mut Sheet) {
        let spec = self.game.spec();
        let fixed_stat = spec.stats.choose(&mut self.random).map(|stat| stat.name.as_str());
        let skill = self.name();
        if let Some(stat) = fixed_stat {
            self.set_stat(sheet, stat);
        }
        self.set_stat(sheet, skill.as_str());

        set_weapon(self.game, sheet, &self.name(), Some(&self.one_of(&WEAPONS))).ok();
        self.add_ability(sheet);
        self.add_saved_roll(sheet, fixed_stat);
        if let Some(track) = spec.lasting_tracks.choose(&mut self.random) {
            sheet.harm.insert(track.clone(), self.random.random_range(1..2000));
        }
        sheet.effects.push(self.effect());
    }

    fn set_stat(&mut self, sheet: &mut Sheet, name: &str) {
        let typed = format!("{name} {}", self.random.random_range(-3..12));
        let mut stats = sheet.stats.clone();
        if self.game.read_stats(&typed.into(), &mut stats).is_ok() {
            sheet.stats = stats;
        }
    }

    fn add_ability(&mut self, sheet: &mut Sheet) {
        let speeds = [None, Some("double"), Some("2 AP"), Some("Fast")];
        let speed = speeds.choose(&mut self.random).unwrap().map(Typed::from);
        let text = self.one_of(&ABILITIES);
        set_ability(self.game, sheet, &self.name(), Some(&text), speed).ok();
    }

    /// Half of them name `stat`, if there is one.
    fn add_saved_roll(&mut self, sheet: &mut Sheet, stat: Option<&str>) {
        let mut dice = self.one_of(&DICE);
        if let Some(stat) = stat
            && self.random.random()
        {
            dice = format!("2d6 + [{stat}]").into();
        }
        let table_games = TableGames { games: &GAMES, settings: &Settings::default() };
        save_roll(sheet, &self.name(), Some(dice), table_games).ok();
    }
}

/// One field of a sheet, in the form in which it is compared.
#[derive(Debug, PartialEq)]
struct SheetField {
    name: &'static str,
    value: String,
    holds_anything: bool,
}

/// A new field of `Sheet` stops this compiling.
fn fields(game: &dyn Game, sheet: &Sheet) -> Vec<SheetField> {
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
        SheetField { name: "name", value: format!("{name:?}"), holds_anything: true },
        SheetField { name: "system", value: format!("{system:?}"), holds_anything: true },
        SheetField { name: "npc", value: format!("{npc:?}"), holds_anything: *npc },
        SheetField {
            name: "avatar",
            value: format!("{avatar:?}"),
            holds_anything: avatar.is_some(),
        },
        SheetField {
            name: "stats",
            value: format!("{stats:?}"),
            holds_anything: !stats.0.is_empty(),
        },
        SheetField {
            name: "weapons",
            value: format!("{shown:?}"),
            holds_anything: !weapons.is_empty(),
        },
        SheetField {
            name: "abilities",
            value: format!("{abilities:?}"),
            holds_anything: !abilities.is_empty(),
        },
        SheetField {
            name: "rolls",
            value: format!("{rolls:?}"),
            holds_anything: !rolls.is_empty(),
        },
        SheetField { name: "harm", value: format!("{harm:?}"), holds_anything: !harm.is_empty() },
        SheetField {
            name: "effects",
            value: format!("{effects:?}"),
            holds_anything: !effects.is_empty(),
        },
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
            let planned = plan_import(&GAMES, &rows, saved, OWNER, usual);
            let planned = planned.unwrap_or_else(|why| panic!("{why}\n{text}"));
            assert_eq!(planned.imports.len(), sheets.len(), "{text}");
            assert_eq!(planned.skipped, [], "{text}");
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
    let mut fields_made = Vec::new();
    for seed in 0..SEEDS {
        let mut mixed = Vec::new();
        for (game, number) in GAMES.all().zip(1..) {
            let random = StdRng::seed_from_u64(seed * 100 + number);
            let sheet = SheetMaker { random, game }.sheet();
            assert_survive(std::slice::from_ref(&sheet));
            fields_made.extend(fields(game, &sheet));
            mixed.push(Sheet { name: sheet.name.numbered(number as usize), ..sheet });
        }
        assert_survive(&mixed);
    }
    for SheetField { name, .. } in &fields_made {
        let is_tried = fields_made.iter().any(|field| field.name == *name && field.holds_anything);
        assert!(is_tried, "no sheet had any {name}");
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
