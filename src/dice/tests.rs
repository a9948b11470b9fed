//! The notation from end to end: what is read, what it rolls, and what is said when it cannot be.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::pool::DicePool;
use super::source::LoadedDice;
use super::{Dice, DiceError, Doubt, Mods, Notation, Random, Working};
use crate::testing::seeded;
use crate::text::{Typed, pick};

fn look_up_statistic(typed: &Typed) -> Result<(Typed, i64), String> {
    match pick("statistic", typed, [("Brawn", 2), ("Agility", -1)], |(name, _)| name) {
        Ok((name, value)) => Ok((name.into(), value)),
        Err(why) => Err(why.to_string()),
    }
}

fn parse(text: &str) -> Result<Notation, DiceError> {
    Notation::parse(&text.into(), &look_up_statistic)
}

fn first_working(text: &str) -> Result<Working, DiceError> {
    Ok(parse(text)?.roll(&mut Random)?[0].working())
}

fn refusal(text: &str) -> String {
    first_working(text).unwrap_err().to_string()
}

/// The total of each repeat, when the dice show 1, 2 and 3.
fn totals(notation: &Notation) -> Vec<i64> {
    let results = notation.roll(&mut LoadedDice([1, 2, 3].into())).unwrap();
    results.iter().map(|result| result.total).collect()
}

/// Whatever stands in backticks must be a whole roll, unless it names an option or a part of one.
fn assert_advice_is_accepted(advice: &str) {
    for spelling in advice.split('`').skip(1).step_by(2) {
        let is_no_roll = ["against", "stat", "+", "/help topic:dice"].contains(&spelling)
            || spelling.starts_with("dl");
        assert!(is_no_roll || parse(spelling).is_ok(), "{spelling} in {advice}");
    }
}

#[test]
fn known_answers() {
    for line in include_str!("known.txt").lines().skip(1) {
        let columns: Vec<_> = line.split('|').map(str::trim).collect();
        let [text, faces, working, total] = columns[..] else { panic!("{line}") };
        let faces = faces.split_whitespace().map(|face| face.parse().unwrap());
        let mut dice = LoadedDice(faces.collect());

        let notation = parse(text).unwrap_or_else(|error| panic!("{line}: {error}"));
        let rolled = notation.roll(&mut dice).unwrap().remove(0);

        assert_eq!(rolled.working().to_string(), working, "{line}");
        assert_eq!(rolled.total.to_string(), total, "{line}");
        let LoadedDice(unused_faces) = dice;
        assert!(unused_faces.is_empty(), "{line}");
    }
}

#[test]
fn repeats_and_labels() {
    let notation = parse("3x d6 + 1 # Loot #2").unwrap();
    assert_eq!(totals(&notation), [2, 3, 4]);
    assert_eq!(notation.label, Some("Loot #2".into()));
}

#[test]
fn a_second_reading_is_mentioned() {
    for (text, doubt) in [
        ("4d6d1", Some(Doubt::Disadvantage { steps: 1, could_be_dropped: true })),
        ("2d6 d8", Some(Doubt::Disadvantage { steps: 8, could_be_dropped: false })),
        ("4d6b3", Some(Doubt::Bonus)),
        ("3d6b2", None),
        ("2d20 adv", Some(Doubt::TwoTwenties)),
        ("4d6dl1", None),
        ("d20 dis 2", None),
        ("2d10>=10", Some(Doubt::Counts)),
        ("d66", Some(Doubt::TensAndUnits)),
        ("+d20", Some(Doubt::Signed)),
        ("d20+d4 adv", Some(Doubt::LaterDice)),
        ("d20 adv+d4", None),
        ("{3d6, 3d6}kh1", Some(Doubt::KeepsSingleDice)),
        ("{d6, d8}kh1", None),
        ("2d6 min 3", Some(Doubt::LimitsEachDie)),
        ("d20 # hit; d6 # damage", Some(Doubt::DiceInTheLabel)),
        ("d20 # slowly; quietly", None),
    ] {
        assert_eq!(parse(text).unwrap().doubts, doubt.as_slice(), "{text}");
        if let Some(doubt) = doubt {
            assert_advice_is_accepted(&doubt.to_string());
        }
    }
}

#[test]
fn several_rolls_and_their_counts() {
    for (text, expected) in [
        ("3#d6+5", vec![6, 7, 8]),
        ("2× d6", vec![1, 2]),
        ("d6+9; 2x d6;", vec![10, 2, 3]),
        ("3 # Loot", vec![3]),
        ("2#d6 # Loot", vec![1, 2]),
    ] {
        assert_eq!(totals(&parse(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn a_roll_is_described_in_words() {
    let words = parse("2x 4d6kh3 + Brawn; d20 dis n1 # Hit").unwrap().in_words();
    assert_eq!(
        words,
        "2 rolls of 4d6 (keep the highest 3) + Brawn (2); then 1d20 (roll 1 more and drop the highest) − 1, labelled “Hit”"
    );
}

#[test]
fn unknown_text_is_refused_with_its_position_and_advice() {
    for (text, parts) in [
        ("3d6 sneak", ["“sneak” at position 5", "`3d6 # sneak` if it is a label"]),
        ("3d6−2 Brawn", ["“Brawn” at position 7", "`3d6-2 + Brawn` to add it"]),
        ("8d6 half", ["position 5", "`(8d6) / 2` to halve it"]),
        ("3d6 knife", ["“knife” at position 5", "`3d6 # knife`"]),
        ("3d6 + Brwan", ["“Brwan” at position 7", "Did you mean Brawn?"]),
        ("d20 advv", ["position 5", "`d20 adv`"]),
        ("3d6 +", ["position 6", "should come here"]),
        ("(3d6", ["position 5", "closing bracket"]),
        ("3d6)", ["position 4", "never opened"]),
        ("3d6*1.5", ["position 6", "whole numbers"]),
        ("3d6 x 2", ["position 5", "`(3d6) * 2` to multiply or `2x 3d6` to repeat it"]),
        ("3d6+2>=10", ["position 6", "`against`"]),
        ("Brawn", ["no dice", "`stat`"]),
        ("3d", ["position 2", "how many sides"]),
        ("3d6!!!", ["position 4", "notation"]),
        ("6 3d6", ["`6x 3d6`", "`6 + 3d6`"]),
        ("4d6r1", ["`4d6ro1`", "`4d6rr1`"]),
        ("4d6 reroll 1s", ["`4d6ro1`", "`4d6rr1`"]),
        ("4d6 drop lowest", ["position 5", "`4d6dl`"]),
        ("3d10 e8", ["position 6", "explode only"]),
        ("3d10!8", ["position 6", "explode only"]),
        ("d20+5 vs 14", ["position 7", "`against`"]),
        ("d00", ["`d%`", "tens"]),
        ("2d6>=7", ["counts", "`against`"]),
        ("d20, 2d6", ["`d20; 2d6`", "`d20 + 2d6`"]),
        ("d20，2d6", ["`d20;2d6`", "`d20 +2d6`"]),
        ("d20 fire +2", ["position 5", "notation"]),
        ("max(4d6)", ["two values", "`4d6kh1`"]),
        ("{d20+5, d20}kh1", ["only dice", "max("]),
    ] {
        let said = refusal(text);
        assert!(parts.iter().all(|part| said.contains(part)), "{text}: {said}");
        assert_advice_is_accepted(&said);
    }
}

#[test]
fn limits_are_named() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert!(parse(&nested(20)).is_ok());
    assert!(parse("1000d10000").unwrap().roll(&mut Random).is_ok());
    for (text, error) in [
        ("1d1!", DiceError::Endless),
        ("d6rr<7", DiceError::Endless),
        ("9999999d999999999", DiceError::TooManyDice),
        ("1000d6 + d6", DiceError::TooManyDice),
        ("1000d2!", DiceError::TooManyDice),
        ("3d6 a2000000000", DiceError::TooManyDice),
        ("2x 501d6", DiceError::TooManyDice),
        ("d10001", DiceError::Sides),
        ("d0", DiceError::Sides),
        ("51x 1", DiceError::Repeats),
        ("30x 1; 30x 1", DiceError::Repeats),
        ("(2000)d6", DiceError::TooManyDice),
        ("1/0", DiceError::DivisionByZero),
        ("9999999999*9999999999", DiceError::Overflow),
        ("5 a1", DiceError::NoDice),
        (&nested(21), DiceError::TooDeep),
        (&"1".repeat(201), DiceError::TooLong),
    ] {
        assert_eq!(refusal(text), error.to_string(), "{text}");
    }
}

#[test]
fn modifiers_alone() {
    let read = |text: &str| Mods::parse(&text.into()).map(|mods| mods.to_string());
    assert_eq!(read("A2, d1 +3 −1 p1").unwrap(), "a1 b2 p1");
    assert_eq!(read("dis").unwrap(), "d1");
    assert!(read("a1 x").unwrap_err().to_string().contains("position 4"));
    for (typed, meant) in [
        ("disadvantage 2", "d2"),
        ("2 adv", "a2"),
        ("adv +2", "a1 b2"),
        ("a1d2", "d1"),
        ("+d1", "d1"),
        ("penalty 2", "n2"),
    ] {
        assert_eq!(read(typed).unwrap(), meant, "{typed}");
    }
    for dice in ["+1d4", "+d4", "a1-d4", "2d4"] {
        assert_eq!(read(dice), Err(DiceError::DiceInMods), "{dice}");
    }
}

#[test]
fn fair_dice_show_every_face_and_no_other() {
    let faces: BTreeSet<_> = (0..2000).map(|_| Random.roll(6)).collect();
    assert_eq!(faces, BTreeSet::from([1, 2, 3, 4, 5, 6]));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_rolls_or_says_why_not(text in "[0-9dDkhlrof!<>=+*/()x#abnp%{},;miw −é\\[\\]-]{0,24}") {
        match first_working(&text) {
            Ok(working) => prop_assert!(!crate::report::plain(&working.into()).is_empty()),
            Err(error) => prop_assert!(error.to_string().ends_with(['.', '?'])),
        }
    }

    #[test]
    fn every_spelling_that_is_suggested_is_accepted(
        text in "(2|6 |d20|3d6|4d6kh3|d10!|\\(d4\\)|Brawn|\\+2|-| |,|;|x|r|e|t|k|w|1|<3|>=7|d00|drop|keep|lowest|plus|twice|vs|advv|sneak|max\\(|\\{|\\}|\\)|#){1,6}"
    ) {
        match parse(&text) {
            Ok(notation) => {
                for doubt in notation.doubts {
                    assert_advice_is_accepted(&doubt.to_string());
                }
            }
            Err(why) => assert_advice_is_accepted(&why.to_string()),
        }
    }

    #[test]
    fn advantage_keeps_the_best_three(faces in prop::collection::vec(1..=6u32, 3..8)) {
        let advantage = faces.len() as i8 - 3;
        let pool = DicePool::plain(3, 6, advantage, &mut LoadedDice(faces.clone().into()));
        let mut sorted = faces;
        sorted.sort_unstable();
        prop_assert_eq!(pool.total(), i64::from(sorted.iter().rev().take(3).sum::<u32>()));
    }
}
