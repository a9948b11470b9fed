use proptest::prelude::*;

use super::*;
use crate::testing::seeded;
use crate::text::{Typed, pick};

fn parse(text: &str) -> Result<Notation, DiceError> {
    Notation::parse(&text.into(), &|typed: &Typed| {
        pick("statistic", typed, [("Brawn", 2), ("Agility", -1)], |stat| stat.0)
            .map(|(name, value)| (name.into(), value))
            .map_err(|miss| miss.to_string())
    })
}

fn refusal(text: &str) -> String {
    parse(text).and_then(|roll| roll.roll(&mut Random).map(drop)).unwrap_err().to_string()
}

#[test]
fn known_answers() {
    for line in include_str!("known.txt").lines().skip(1) {
        let parts: Vec<_> = line.split('|').map(str::trim).collect();
        let mut dice = Loaded(parts[1].split_whitespace().map(|f| f.parse().unwrap()).collect());
        let notation = parse(parts[0]).unwrap_or_else(|error| panic!("{line}: {error}"));
        let rolled = notation.roll(&mut dice).unwrap().remove(0);
        assert_eq!([rolled.working().to_string(), rolled.total.to_string()], parts[2..], "{line}");
        assert!(dice.0.is_empty(), "{line}");
    }
}

#[test]
fn repeats_and_labels() {
    let notation = parse("3x d6 + 1 # Loot #2").unwrap();
    let rolled = notation.roll(&mut Loaded([1, 2, 3].into())).unwrap();
    assert_eq!(rolled.iter().map(|r| r.total).collect::<Vec<_>>(), [2, 3, 4]);
    assert_eq!(notation.label, Some("Loot #2".into()));
}

#[test]
fn only_a_numbered_d_is_explained() {
    assert_eq!(parse("4d6d1").unwrap().doubtful_disadvantage(), Some(1));
    assert_eq!(parse("4d6dl1").unwrap().doubtful_disadvantage(), None);
    assert_eq!(parse("d20 dis").unwrap().doubtful_disadvantage(), None);
}

#[test]
fn unknown_text_is_refused_with_its_position_and_advice() {
    for (text, parts) in [
        ("3d6 sneak", ["“sneak” at position 5", "put `#` before it"]),
        ("3d6−2 Brawn", ["“Brawn” at position 7", "put `+` before it"]),
        ("3d6 knife", ["“knife” at position 5", "put `#` before it"]),
        ("3d6 + Brwan", ["“Brwan” at position 7", "Did you mean Brawn?"]),
        ("d20 advv", ["position 5", "Did you mean `adv`?"]),
        ("3d6 +", ["position 6", "should come here"]),
        ("(3d6", ["position 5", "closing bracket"]),
        ("3d6)", ["position 4", "never opened"]),
        ("3d6*1.5", ["position 6", "whole numbers"]),
        ("3d6 x 2", ["position 5", "use `*`"]),
        ("3d6+2>=10", ["position 6", "use `against`"]),
        ("Brawn", ["no dice", "`stat`"]),
        ("3d", ["position 2", "how many sides"]),
        ("3d6!!", ["position 4", "notation"]),
    ] {
        let said = refusal(text);
        assert!(parts.iter().all(|part| said.contains(part)), "{text}: {said}");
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
    assert!(read("+1d4").is_err(), "a die is not a bonus followed by Disadvantage");
}

#[test]
fn fair_dice_show_every_face_and_no_other() {
    let faces: std::collections::BTreeSet<_> = (0..2000).map(|_| Random.roll(6)).collect();
    assert_eq!(Vec::from_iter(faces), [1, 2, 3, 4, 5, 6]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_rolls_or_says_why_not(text in "[0-9dDkhlrof!<>=+*/()x#abnp% −é\\[\\]-]{0,24}") {
        match parse(&text).and_then(|n| Ok(n.roll(&mut Random)?.remove(0).working())) {
            Ok(working) => prop_assert!(!crate::report::plain(&working.into()).is_empty()),
            Err(error) => prop_assert!(error.to_string().ends_with(['.', '?'])),
        }
    }

    #[test]
    fn advantage_keeps_the_best_three(faces in prop::collection::vec(1..=6u32, 3..8)) {
        let pool = Pool::plain(3, 6, faces.len() as i8 - 3, &mut Loaded(faces.clone().into()));
        let mut sorted = faces;
        sorted.sort_unstable();
        prop_assert_eq!(pool.total(), i64::from(sorted.iter().rev().take(3).sum::<u32>()));
    }
}
