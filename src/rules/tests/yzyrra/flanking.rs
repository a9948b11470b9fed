//! Who has Bloom from flanking, in the positions that the rulebook pictures.

use super::fight;
use crate::rules::model::map::Square;

/// Across and down from the enemy's top left square.
type Offset = (i32, i32);

/// Which of the allies have Bloom. That must be the same under all eight rotations and reflections.
fn blooms(enemy_size: i32, allies: &[Offset]) -> Vec<bool> {
    let expected = blooms_as_placed(enemy_size, allies);
    let mut turned = allies.to_vec();
    for _ in 0..4 {
        turned = turned.iter().map(|&(across, down)| (enemy_size - 1 - down, across)).collect();
        let mirrored: Vec<Offset> = turned.iter().map(|&(across, down)| (down, across)).collect();
        assert_eq!(blooms_as_placed(enemy_size, &turned), expected, "{turned:?}");
        assert_eq!(blooms_as_placed(enemy_size, &mirrored), expected, "{mirrored:?}");
    }
    expected
}

fn blooms_as_placed(enemy_size: i32, allies: &[Offset]) -> Vec<bool> {
    let names = &["A", "B", "C", "D", "E", "F"][..allies.len()];
    let mut cast = Vec::new();
    let mut places = Vec::new();
    for (name, (across, down)) in names.iter().zip(allies) {
        cast.push(format!("{name}, Players"));
        places.push(format!("{name} {}", Square(9 + across, 9 + down)));
    }
    cast.push(format!("Ogre, Beasts, Size {enemy_size}"));
    places.push(format!("Ogre {}", Square(9, 9)));

    let mut play = fight(&as_strs(&cast), &[]);
    play.lay_out(&as_strs(&places));
    names.iter().map(|name| play.effects(name) == "Bloom against Ogre").collect()
}

fn as_strs(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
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
