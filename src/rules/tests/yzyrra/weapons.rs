//! Reading weapons, spells and armour.

use super::yzyrra;

/// The weapon as it is told, or else the refusal.
fn weapon(text: &str) -> String {
    match yzyrra().read_weapon(&text.into()) {
        Ok(weapon) => crate::report::plain(&yzyrra().describe_weapon(&weapon)),
        Err(refusal) => refusal.to_string(),
    }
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
fn a_star_in_a_weapon_is_not_the_word_crossroad() {
    assert!(weapon("1d6, Doubles: *Stun*").contains("can't read"));
}

#[test]
fn a_signed_number_after_dice_goes_with_whatever_needs_it() {
    for (typed, start) in [
        ("1d6 +1 accuracy", "1d6, melee, Normal, MC 18, range 1, Accuracy +1"),
        ("1d6 +1 accuracy 2", "1d6+1, melee, Normal, MC 18, range 1, Accuracy +2"),
        ("2d6+1+d4+1d4+2", "2d6+2d4+3,"),
    ] {
        assert!(weapon(typed).starts_with(start), "{typed}: {}", weapon(typed));
    }
}
