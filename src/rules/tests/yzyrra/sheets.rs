//! Reading a sheet's statistics, skills, affinities and immunities.

use super::yzyrra;
use crate::dice::Mods;
use crate::ids::UserId;
use crate::rules::model::character::{Condition, Sheet};
use crate::rules::model::fact::Refusal;
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::{Settings, Term};
use crate::text::Name;

/// A sheet on which each of these has been typed in turn.
fn sheet(edits: &[&str]) -> Result<Sheet, Refusal> {
    let mut sheet = Sheet::blank(UserId(1), Name::fixed("Ashoq"), yzyrra().spec().id.clone());
    for edit in edits {
        yzyrra().read_stats(&edit.into(), &mut sheet.stats)?;
    }
    Ok(sheet)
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
fn an_affinity_or_an_accuracy_can_be_rolled() {
    let sheet = sheet(&["AGI 3, Fire affinity 4"]).unwrap();
    let added = |name| {
        Modifier::sum_of_statistics(&yzyrra().statistic_modifiers(
            &sheet,
            &Condition::default(),
            &Term::fixed(name),
            &Settings::default(),
        ))
    };
    assert_eq!(["fire affinity", "melee accuracy", "Juggling"].map(added), [4, 3, 0]);
    let stated = Modifier::parse(Some(&"+2 Bloom".into()), yzyrra().spec()).unwrap();
    assert_eq!(Modifier::sum_of_mods(&stated), Mods { bonus: 2, ..Mods::advantage(1) });
}
