//! Rosters as people write them: what is read, what is skipped, and what is said of a fault.

mod round_trip;

use proptest::prelude::*;
use strum::VariantArray;

use super::planning::ImportPlan;
use super::{Format, MOST_CHARACTERS, plan_import, read, write};
use crate::ids::UserId;
use crate::rules::game::{Game, set_ability, sheet_card, sheet_changes};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Audience;
use crate::rules::tests::{GAMES, game};
use crate::testing::seeded;
use crate::text::Name;

fn sf() -> &'static dyn Game {
    game("Crossroads SF")
}

/// Fails with what the user would be told.
fn plan_of(file_name: &str, bytes: &[u8], saved: &[Sheet]) -> Result<ImportPlan, String> {
    let rows = read(file_name, bytes).map_err(|why| why.to_string())?;
    plan_import(&GAMES, &rows, saved, UserId(1), &sf().spec().id).map_err(|why| why.to_string())
}

fn import(file_name: &str, bytes: &[u8], saved: &[Sheet]) -> Result<Vec<Sheet>, String> {
    let imports = plan_of(file_name, bytes, saved)?.imports;
    Ok(imports.into_iter().map(|import| import.new).collect())
}

/// A weapon comes back with its usual values spelt out, so it is compared as it is shown.
fn comparable(sheets: &[Sheet]) -> Vec<String> {
    let mut descriptions = Vec::new();
    for sheet in sheets {
        let unarmed = Sheet { weapons: Default::default(), ..sheet.clone() };
        let card = sheet_card(GAMES.get(&sheet.system).unwrap(), sheet, None, Audience::Gm);
        descriptions.push(format!("{unarmed:?} {card:?}"));
    }
    descriptions
}

fn assert_round_trips(sheets: &[Sheet]) {
    for &format in Format::VARIANTS {
        let file_name = format!("x.{format}");
        let bytes = write(&GAMES, format, sheets).unwrap();

        let read_back = import(&file_name, &bytes, &[]).unwrap();
        assert_eq!(comparable(&read_back), comparable(sheets), "{format}");

        let over_themselves = plan_of(&file_name, &bytes, sheets).unwrap().imports;
        assert!(over_themselves.iter().all(|import| import.preview(&GAMES).is_none()));
    }
}

#[test]
fn the_examples_and_the_awkward_cases_survive_every_format() {
    let awkward = r#"[
        { "name": "=1+1", "npc": true, "avatar": "https://example.com/a.png", "unhealed": { "Minor wounds": 2 },
          "weapons": { "'@x": "Power, 2 Minor, 1 Mortal, Very Long range, reload 2, shots 3, channel 1, p2" },
          "abilities": { "007": { "text": "-1 \"to\" all;\nheal 1 Minor", "speed": "channel 2" } } },
        { "name": "Ünï, the \"2nd\"", "system": "Yzyrra", "unhealed": { "Damage": 3 },
          "stats": "skill Evasion 2, skill Game 1, skill Agilty 4, Stealth (Crossroad) 0, Fire affinity -2, immune to Stun" },
        { "name": "Name", "system": "L-Con", "unhealed": { "Wounded": 1, "Stamina": 2 }, "weapons": { "Coat": "armour 1" } }
    ]"#;
    let mut sheets = import("a.JSON", awkward.as_bytes(), &[]).unwrap();
    for file_name in ["crossroads-sf.csv", "yzyrra.toml", "l-con.json"] {
        let bytes = std::fs::read(format!("examples/{file_name}")).unwrap();
        sheets.extend(import(file_name, &bytes, &[]).unwrap());
    }
    assert_round_trips(&sheets);

    let csv = String::from_utf8(write(&GAMES, Format::Csv, &sheets).unwrap()).unwrap();
    assert!(csv.contains("\r\n\"'=1+1\","), "a formula must be guarded");
}

#[test]
fn the_manuals_samples_are_rosters() {
    let code_blocks = include_str!("../../docs/files.md").split("```").skip(1).step_by(2);
    let mut weapon_counts = Vec::new();
    for block in code_blocks {
        let (language, text) = block.split_once('\n').unwrap();
        let sheets = import(&format!("a.{language}"), text.as_bytes(), &[]).unwrap();
        weapon_counts.push(sheets[0].weapons.len());
    }
    assert_eq!(weapon_counts, [1, 1]);
}

#[test]
fn a_spreadsheet_reads_the_same_however_it_was_saved() {
    let clean = import("a.csv", "Name,Brawn,Agility\nZoë,2,-1\n".as_bytes(), &[]).unwrap();
    let utf16: Vec<u8> = "\u{feff}Name\tBrawn\tAgility\r\nZoë\t2\t-1"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for text in [
        "\u{feff}Our party, 2nd edition;;\r\n\r\nNAME;brawn;AGILITY\r\n;;\r\nZoë;+2;−1\r\n\r\n"
            .as_bytes(),
        "sep=;\nCharacter\n;A;Character name;[B];# Notes\n;-1,0; Zoë ;2.00;tall".as_bytes(),
        "Name,Stats\rZoë,\"B2, A-1\"\rName,Stats".as_bytes(),
        &utf16,
    ] {
        assert_eq!(import("a.csv", text, &[]).unwrap(), clean);
    }
}

#[test]
fn a_fault_names_its_place() {
    for (name, text, fault) in [
        (
            "a.csv",
            &b"Party\n\nName,Brawn\n\"El\nf\",1\n\n\nOrc,2.5"[..],
            "Row 7, column B (Brawn): “2\\.5” is not a whole number",
        ),
        ("a.csv", b"Name,Brawn\nElf,100", "Row 2, column B (Brawn): Brawn"),
        ("a.csv", b"Name,Brwn\nElf,1", "Did you mean Brawn?"),
        ("a.csv", b"Name,Brawn,B\nElf,1,2", "column C (B): This row gives Brawn twice"),
        ("a.csv", b"Name,Brawn\nElf,1,2", "Row 2, column C: This column has no heading"),
        ("a.csv", b"Name,Brawn\nElf,1\nELF,2", "Row 3: ELF is already in row 2"),
        ("a.csv", b"Name,Brawn\n,1", "Row 2: it has no name"),
        (
            "a.csv",
            b"Name,Ability,Ability text\nElf,Sing,\"la\nOrc,,",
            "Row 2: a quotation mark is never closed",
        ),
        ("a.csv", b"Name,Weapon stats\nElf,1 Major", "This weapon has no name"),
        ("a.csv", b"Elf,1", "no header row"),
        ("a.csv", b"Name,Brawn\nElf,1\nTotal,1", "Row 3 looks like a row of totals"),
        ("a.csv", b"Name,Brawn\nElf,1.000", "is not a whole number"),
        ("a.csv", b"Name\n", "no characters"),
        ("a.csv", b"Name\nZo\xeb", "CSV UTF-8"),
        ("a.json", br#"[{"name": "Elf", "B": 1, "B": 2}]"#, "Character 1, “B”: That disagrees"),
        ("a.json", br#"[{"name": "Elf", "weapons": ["Bow"]}]"#, "Character 1, “weapons”"),
        ("a.json", b"[\n{", "line 2"),
        ("a.toml", b"version = 2", "must be the number 1"),
        ("a.toml", b"\n[[characters]]\nname = Elf", "line 3"),
    ] {
        let said = import(name, text, &[]).unwrap_err();
        assert!(said.contains(fault), "{said}");
    }
}

#[test]
fn a_file_has_at_most_500_characters() {
    let crowd: String = (0..=MOST_CHARACTERS).map(|number| format!("\nOrc {number}")).collect();
    let refusal = import("a.csv", format!("Name{crowd}").as_bytes(), &[]).unwrap_err();
    assert!(refusal.contains("more than 500"), "{refusal}");
}

#[test]
fn toml_and_json_have_the_same_limits() {
    let long_key = "k".repeat(101);
    let long_list = format!("[{}0]", "0,".repeat(MOST_CHARACTERS));
    for (key, value, limit) in [
        ("a", "[[[[[0]]]]]", "nested at most 5 deep at line 1"),
        ("a", &long_list, "lists at most 500 characters at line 1"),
        (&long_key, "0", "at most 100 characters at line 1"),
    ] {
        let toml = format!("{key} = {value}");
        let json = format!("{{\"{key}\": {value}}}");
        for (file_name, text) in [("a.toml", toml), ("a.json", json)] {
            let refusal = import(file_name, text.as_bytes(), &[]).unwrap_err();
            assert!(refusal.contains(limit), "{refusal}");
        }
    }
}

#[test]
fn a_blank_cell_leaves_a_saved_sheet_as_it_is() {
    let saved = import("a.csv", b"Name,Brawn,Social,Weapon\nElf,1,2,Bow", &[]).unwrap();
    let merged = import("a.csv", b"Name,Brawn,Social\nelf,,3", &saved).unwrap();
    assert_eq!(crate::report::markdown(sheet_changes(sf(), &saved[0], &merged[0])), "Social 2 → 3");
}

#[test]
fn a_saved_sheet_keeps_its_game() {
    let saved = import("a.csv", b"Name\nElf", &[]).unwrap();
    let refusal = import("a.csv", b"Name,System\nElf,L-Con", &saved).unwrap_err();
    assert!(refusal.contains("a character of Crossroads SF"), "{refusal}");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_name_and_any_text_come_back(name in "[-=+@'\",;|# a-c0-9é\\\\]{1,8}", text in "[-=+@'\",;\n x-z]{0,12}x") {
        let Ok(name) = Name::new(&name.into()) else { return Ok(()) };
        let mut sheet = Sheet::blank(UserId(1), name.clone(), sf().spec().id.clone());
        set_ability(sf(), &mut sheet, &name, Some(&text.into()), None).unwrap();
        assert_round_trips(&[sheet]);
    }
}

#[test]
fn a_fence_and_a_number_format_change_nothing() {
    let plain = import("a.csv", b"Name,Brawn\nElf,2", &[]).unwrap();
    assert_eq!(import("a.csv", b"```csv\nName,Brawn\nElf,2E+00\n```", &[]).unwrap(), plain);
}

#[test]
fn a_weapon_with_no_stats_stays_as_it_was() {
    let saved = import("a.csv", b"Name,Weapon,Weapon stats\nElf,Bow,2 Major", &[]).unwrap();
    assert_eq!(import("a.csv", b"Name,Weapon,Weapon stats\nElf,bow,", &saved).unwrap(), saved);
}

#[test]
fn a_character_can_have_several_weapons_with_no_stats() {
    let file = b"Name,Weapon 1,Weapon 2\nElf,Bow,Sword";
    let saved = import("a.csv", file, &[]).unwrap();
    assert_eq!(saved[0].weapons.len(), 2);
    assert_eq!(import("a.csv", file, &saved).unwrap(), saved);
}

#[test]
fn a_groups_own_columns_are_skipped_by_name() {
    let csv = "Player name,Crew name,Level,Brawn,Weapon 1\nAnn,Elf,4,2,N/A\nBo,Imp,3,—,-";
    let skipped = plan_of("a.csv", csv.as_bytes(), &[]).unwrap().skipped;
    assert_eq!(skipped, ["column A (Player name)".into(), "column C (Level)".into()]);
    assert_eq!(
        import("a.csv", csv.as_bytes(), &[]).unwrap(),
        import("a.csv", b"Name,Brawn\nElf,2\nImp,", &[]).unwrap()
    );

    let json =
        br#"{"campaign": "Salt", "characters": [{"name": "Elf", "notes": ["a"], "age": 90}]}"#;
    assert_eq!(plan_of("a.json", json, &[]).unwrap().skipped.len(), 3);

    let toml = b"[[characters]]\nname = 'Elf'\nborn = 1990-01-01";
    assert_eq!(plan_of("a.toml", toml, &[]).unwrap().skipped, ["“born”".into()]);
}

#[test]
fn a_fault_that_rows_share_is_said_once() {
    let refusal = import("a.csv", b"Name,Brwan\nA,1\nB,2\nC,3", &[]).unwrap_err();
    assert!(refusal.contains("Row 2 and 2 more, column B"), "{refusal}");
    assert_eq!(refusal.lines().count(), 2, "{refusal}");
}

#[test]
fn a_code_fence_around_json_is_named() {
    let refusal = import("a.json", b"```json\n[{\"name\": \"Elf\"}]\n```", &[]).unwrap_err();
    assert!(refusal.contains("code fence"), "{refusal}");
}
