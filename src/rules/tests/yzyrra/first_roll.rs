//! Doubles, Bloom and criticals.

use super::{ashoq_against_a_skeleton, fight, yzyrra};
use crate::dice::{Dice, LoadedDice};
use crate::rules::model::roll::{Grade, Modifier, RollRequest, Throw};
use crate::rules::model::spec::Settings;

fn judge(throw: &Throw, against: i64) -> Grade {
    yzyrra().grade_against_number(throw, against, &Settings::default())
}

fn throw(mods: &str, faces: &[u32]) -> Throw {
    let modifiers = Modifier::parse(Some(&mods.into()), yzyrra().spec()).unwrap();
    yzyrra().throw(
        &RollRequest::usual(modifiers),
        &Settings::default(),
        &mut LoadedDice(faces.iter().copied().collect()),
    )
}

#[test]
fn ashoqs_chain_totals_26_and_stuns_once() {
    let mut play = ashoq_against_a_skeleton("1d6, Doubles: Stun", "");
    play.act("Ashoq", "Attack", &[3, 3, 7, 7, 1, 5, 4]);
    play.assert_said("2d10 (3 & 3: Doubles) + (7 & 7: Doubles) + (1 & 5) + Melee Accuracy (0) = **26** against 11: **Hit**");
    assert_eq!(play.effects("Skeleton"), "Stun 3");
    assert_eq!(play.track("Skeleton", "HP"), 95);
}

#[test]
fn of_the_hundred_first_rolls_9_25_and_39_are_doubles() {
    for (mods, expected) in [
        ("b0", 9),
        ("bloom", 25),
        ("Double Bloom", 39),
        ("bloom, double bloom", 39),
        ("bloom, bloom", 39),
    ] {
        let mut doubles = 0;
        for first in 1..=10 {
            for second in 1..=10 {
                if throw(mods, &[first, second, 1, 2]).total > i64::from(first + second) {
                    doubles += 1;
                }
            }
        }
        assert_eq!(doubles, expected, "{mods}");
    }
}

#[test]
fn bloom_widens_only_the_first_roll_and_a_later_pair_of_ones_adds_two() {
    assert_eq!(
        crate::report::markdown(throw("bloom", &[4, 5, 6, 7, 9, 9]).working),
        "2d10 (4 & 5: Doubles by Bloom) + (6 & 7)"
    );
    let throw = throw("b0", &[4, 4, 1, 1, 9, 9]);
    assert_eq!(throw.total, 10);
    assert_eq!(judge(&throw, 10).outcome.as_str(), "Success");
}

#[test]
fn dice_that_always_match_still_stop() {
    struct Fives;
    impl Dice for Fives {
        fn roll(&mut self, _: u32) -> u32 {
            5
        }
    }
    assert_eq!(
        yzyrra().throw(&RollRequest::default(), &Settings::default(), &mut Fives).total,
        300
    );
}

#[test]
fn criticals_go_by_the_first_roll_whatever_the_target() {
    for (faces, against, outcome, how) in [
        (&[10, 8][..], 99, "Critical Success", "Tier 1"),
        (&[10, 9], 99, "Critical Success", "Tier 2"),
        (&[10, 10, 1, 2], 99, "Critical Success", "Tier 3"),
        (&[10, 7], 17, "Success", ""),
        (&[10, 7], 18, "Failure", ""),
        (&[8, 8, 10, 9], 20, "Success", ""),
        (&[1, 1], 0, "Critical Failure", "complication"),
    ] {
        let grade = judge(&throw("b0", faces), against);
        assert_eq!(grade.outcome.as_str(), outcome, "{faces:?}");
        assert!(crate::report::plain(&grade.how).contains(how), "{faces:?}");
    }
}

#[test]
fn a_contested_strain_goes_to_the_higher_total_whatever_the_criticals() {
    for (faces, outcome) in [
        (&[6, 3, 5, 3][..], "Success"),
        (&[6, 3, 5, 4], "Tie"),
        (&[6, 3, 6, 4], "Failure"),
        (&[10, 8, 6, 4], "Critical Success"),
        (&[10, 8, 8, 8, 9, 8], "Failure"),
        (&[8, 8, 9, 8, 10, 8], "Success"),
        (&[1, 1, 1, 2], "Critical Failure"),
    ] {
        let mut play = fight(&["Ashoq, Players", "Orc, Beasts"], &[]);
        play.declare("Ashoq", "Minor; with:Wrestling");
        play.defend("Orc", "Contest; with:AGI", faces);
        play.assert_said(&format!(", **{outcome}**"));
    }
}

#[test]
fn a_crossroad_skill_has_bloom_and_a_second_source_doubles_it() {
    let mut play = fight(&["Ashoq, Players, Stealth 3 (Crossroad), Lore 1", "Orc, Beasts"], &[]);
    for (skill, faces, working) in [
        ("Stealth", [4, 5], "(4 & 5: Doubles by Bloom) + (1 & 2) + Stealth (3)"),
        ("Stealth", [4, 6], "(4 & 6) + Stealth"),
        ("Lore", [4, 5], "(4 & 5) + Lore (1)"),
        ("Baking", [4, 5], "(4 & 5) + Baking, untrained (0)"),
    ] {
        play.act("Ashoq", &format!("Strain; with:{skill}; cost:0"), &[faces, [1, 2]].concat());
        play.assert_said(working);
    }
    play.give("Ashoq", "Bloom");
    play.act("Ashoq", "Strain; with:Stealth; cost:0", &[4, 6, 1, 2]);
    play.assert_said("Doubles by Double Bloom");
    play.assert_refused("Ashoq", "Strain; with:Stelath; cost:0", "Did you mean Stealth");
}
