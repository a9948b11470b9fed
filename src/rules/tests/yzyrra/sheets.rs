use crate::dice::Mods;
use crate::ids::UserId;
use crate::rules::model::{Condition, Modifier, Refusal, Sheet, Term};
use crate::rules::tests::game;
use crate::text::Name;

fn sheet(stats: &[&str]) -> Result<Sheet, Refusal> {
    let mut sheet =
        Sheet::new(UserId(1), Name::fixed("Ashoq"), game("Yzyrra").spec().id.clone(), false);
    stats
        .iter()
        .try_for_each(|stats| game("Yzyrra").read_stats(&stats.into(), &mut sheet.stats))
        .map(|()| sheet)
}

fn weapon(text: &str) -> String {
    let game = game("Yzyrra");
    game.read_weapon(&text.into()).map_or_else(
        |why| why.to_string(),
        |weapon| crate::report::plain(&game.describe_weapon(&weapon)),
    )
}

#[test]
fn statistics_read_the_same_however_they_are_typed() {
    let clean = sheet(&[
        "Agility 2, Wits -1, Defense 3, Stealth 3 (Crossroad), Fire affinity 2, immune to Stun",
    ])
    .unwrap();
    for typed in [
        "AGI2 WIT−1 def 3 stealth* 3 affinity fire 2 immune to stun",
        "agi: +2; wit = –1; Defence 3; Crossroad skill Stealth 3; Fire Affinity (2); Stun immunity.",
        "+2 AGI, -1 WIT, 3 DEF, 3 Stealth (crossroad), 2 fire affinity, immune: Stun",
    ] {
        assert_eq!(sheet(&[typed]).unwrap(), clean, "{typed}");
    }
    assert_eq!(
        sheet(&["Lore 2, Stealth 1*", "LORE 0, stealth 2"]).unwrap(),
        sheet(&["Stealth 2"]).unwrap()
    );
}

#[test]
fn a_slip_does_not_become_a_skill() {
    for (typed, cause) in [
        ("Agilty 2", "Did you mean Agility"),
        ("Stealth", "can't read"),
        ("AGI - 2", "can't read"),
        ("Lore 2.5", "can't read"),
        ("Lore 100", "from −99 to 99"),
        ("AGI 1, Agility 2", "twice"),
    ] {
        assert!(sheet(&[typed]).unwrap_err().to_string().contains(cause), "{typed}");
    }
    assert!(sheet(&["skill Love 2"]).is_ok());
}

#[test]
fn weapons_are_read_with_or_without_commas() {
    let club = "1d8+1, melee, Fast, MC 17, range 1, Accuracy −1, Doubles: Stun";
    for typed in [
        club,
        "d8 + 1 fast mc17 doubles stun accuracy -1",
        "Doubles effect: Stun; damage 1D8+1; minimum critical 17; speed Fast; -1 accuracy",
    ] {
        assert_eq!(weapon(typed), club, "{typed}");
    }
    let bolt = "2d6, magical, Normal, MC 18, range 20, Element: Fire";
    for typed in [bolt, "2d6 fire spell", "2d6, magic: Fire", "2d6, element fire"] {
        assert_eq!(weapon(typed), bolt, "{typed}");
    }
    for (typed, cause) in [
        ("Fast", "needs its damage"),
        ("2d6 spell", "needs its element"),
        ("1d6 fast slow", "twice"),
        ("1d6, sharp", "“sharp”"),
        ("99d6", "from 1 to 20"),
    ] {
        assert!(weapon(typed).contains(cause), "{typed}: {}", weapon(typed));
    }
}

#[test]
fn headings_hold_for_the_names_that_follow_them() {
    let clean = sheet(&["HP 24, Resistance 2, Stealth 2, Lore 3*, Fire affinity 4, Water affinity 2, immune to Stun, immune to Poison"]).unwrap();
    for typed in [
        "Max HP 24 · Magic Resistance 2 · Crossroad skills: Lore +3 · Skills: Stealth +2 · Affinities: Fire +4 · Water +2 · Immune to: Stun · Poison",
        "immune to Stun and Poison, Stealth Rank 2 *Lore 3, Affinities: Fire 4, Water 2, Hitpoints 24, RES 2",
    ] {
        assert_eq!(sheet(&[typed]).unwrap(), clean, "{typed}");
    }
    for (typed, cause) in [
        ("Evasion 12", "Which is"),
        ("Bite 1d6", "can't read"),
        ("immune to Stun AGI 3", "can't read"),
        ("HP 18/24", "one whole number"),
    ] {
        assert!(sheet(&[typed]).unwrap_err().to_string().contains(cause), "{typed}");
    }
}

#[test]
fn a_doubles_effect_takes_any_name() {
    for (typed, end) in [
        ("1d6, Doubles: Stunned", "Doubles: Stun"),
        ("1d6, Doubles: Armor Break", "Doubles: Armor Break"),
        ("1d6, Doubles: Slow", "Normal, MC 18, range 1, Doubles: Slow"),
        ("1d6, Doubles: none", "range 1"),
        ("1d6, spell of Fire", "Element: Fire"),
        ("Grants +2 Fire affinity", "Fire affinity +2"),
    ] {
        assert!(weapon(typed).ends_with(end), "{typed}: {}", weapon(typed));
    }
    assert!(weapon("1d6, Doubles: Stun and Bleed").contains("twice"));
}

#[test]
fn an_affinity_or_an_accuracy_can_be_rolled() {
    let sheet = sheet(&["AGI 3, Fire affinity 4"]).unwrap();
    let added = |name| {
        Modifier::statistics(&game("Yzyrra").statistic_modifiers(
            &sheet,
            &Condition::default(),
            &Term::fixed(name),
            &crate::rules::model::Settings::default(),
        ))
    };
    assert_eq!(["fire affinity", "melee accuracy", "Juggling"].map(added), [4, 3, 0]);
    let stated = Modifier::stated(Some(&"+2 Bloom".into()), game("Yzyrra").spec()).unwrap();
    assert_eq!(Modifier::net(&stated), Mods { bonus: 2, ..Mods::advantage(1) });
}

#[test]
fn a_star_in_a_weapon_is_not_the_word_crossroad() {
    assert!(weapon("1d6, Doubles: *Stun*").contains("can't read"));
}
