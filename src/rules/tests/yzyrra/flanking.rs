use super::fight;
use crate::rules::model::Square;

/// Who has Bloom, with the enemy's top left square at (0, 0). It must be the same under all eight
/// rotations and reflections.
fn blooms(size: i32, allies: &[(i32, i32)]) -> Vec<bool> {
    let names = &["A", "B", "C", "D", "E", "F"][..allies.len()];
    let turned = (0..8).map(|turn| {
        let mut cast: Vec<String> = names.iter().map(|name| format!("{name}, Players")).collect();
        cast.push(format!("Ogre, Beasts, Size {size}"));
        let mut play = fight(&Vec::from_iter(cast.iter().map(String::as_str)), &[]);
        let places = allies.iter().zip(names).map(|(&(x, y), name)| {
            let flip = |at: i32, bit: i32| if turn & bit == 0 { at } else { size - 1 - at };
            let (x, y) =
                if turn & 4 == 0 { (flip(x, 1), flip(y, 2)) } else { (flip(y, 1), flip(x, 2)) };
            format!("{name} {}", Square(x + 9, y + 9))
        });
        let places: Vec<String> = places.chain(["Ogre J10".into()]).collect();
        play.lay_out(&Vec::from_iter(places.iter().map(String::as_str)));
        names.iter().map(|name| play.effects(name) == "Bloom against Ogre").collect::<Vec<_>>()
    });
    turned
        .reduce(|a, b| {
            assert_eq!(a, b);
            a
        })
        .unwrap()
}

#[test]
fn one_attacker_grants_three_four_and_five_blooms() {
    for (size, attacker, granted) in [
        (1, (-1, 0), &[(1, -1), (1, 0), (1, 1)][..]),
        (1, (-1, -1), &[(1, 0), (1, 1), (0, 1)]),
        (2, (-1, 0), &[(2, -1), (2, 0), (2, 1), (2, 2)]),
        (2, (-1, -1), &[(2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]),
    ] {
        assert!(!blooms(size, granted).contains(&true), "{granted:?}");
        assert!(!blooms(size, &[granted, &[attacker]].concat()).contains(&false), "{granted:?}");
    }
}

#[test]
fn support_needs_a_shared_side_and_does_not_chain() {
    assert_eq!(blooms(1, &[(-1, 0), (1, 0), (0, 1)]), [true, true, false]);
    assert_eq!(
        blooms(1, &[(-1, 0), (1, 0), (1, 1), (0, 1), (2, 0)]),
        [true, true, true, false, false]
    );
    assert_eq!(blooms(1, &[(-1, 0), (1, 1)]), [false, false]);
    assert_eq!(blooms(2, &[(-1, 0), (2, 0), (2, -1), (1, 2)]), [true, true, true, false]);
    assert_eq!(blooms(2, &[(-1, -1), (2, 1), (2, 0), (0, 2)]), [true, true, true, false]);
}

#[test]
fn flanking_counts_against_that_enemy_while_the_partner_stands() {
    let mut play = fight(&["A, Players", "B, Players", "Orc, Beasts", "Imp, Beasts"], &[]);
    play.lay_out(&["A C3", "Orc D3", "B E3", "Imp C4"]);
    play.act("A", "Attack; target:Imp", &[4, 5]);
    play.assert_said("(4 & 5) +");
    play.act("A", "Attack; target:Orc", &[4, 5, 1, 2, 1]);
    play.assert_said("Modifiers: Bloom (flanking)");
    play.adjust("B", "HP", -20);
    assert_eq!(play.effects("A"), "");
}
