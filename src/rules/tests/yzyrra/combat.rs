//! Attacks, Action Points, Stun and Heat.

use super::{ashoq_against_a_skeleton, fight};
use crate::rules::model::map::Terrain;
use crate::rules::play::cast::map::paint;
use crate::rules::play::turn::gm_triggers::fire_by_hand;

#[test]
fn a_minimum_critical_of_17_gives_two_to_five_times_the_damage() {
    for (faces, damage) in [
        (&[10, 6, 4][..], 4),
        (&[10, 7, 4], 8),
        (&[10, 8, 4], 12),
        (&[10, 9, 4], 16),
        (&[10, 10, 1, 2, 4], 20),
    ] {
        let mut play = ashoq_against_a_skeleton("1d6, MC 17", "");
        play.act("Ashoq", "Attack", faces);
        assert_eq!(99 - play.track("Skeleton", "HP"), damage, "{faces:?}");
    }
}

#[test]
fn a_critical_can_roll_its_damage_again_and_hits_any_evasion() {
    let mut play = fight(
        &["Ashoq, Players", "Orc, Beasts, Melee Evasion 99, DEF 11"],
        &[("critical-damage", "reroll")],
    );
    play.arm("Ashoq", "1d6+1");
    play.act("Ashoq", "Attack", &[10, 9, 1, 2, 6]);
    assert_eq!(play.track("Orc", "HP"), 8);
}

#[test]
fn damage_must_exceed_defense_or_resistance_or_it_is_halved() {
    for (weapon, rolled, dealt) in [
        ("1d8", 6, 6),
        ("1d8", 5, 3),
        ("1d8 ranged", 4, 2),
        ("1d8, Fire spell", 4, 4),
        ("1d8, Fire spell", 3, 2),
    ] {
        let mut play = ashoq_against_a_skeleton(weapon, "Defense 5, Resistance 3");
        play.act("Ashoq", "Attack", &[9, 5, rolled]);
        assert_eq!(99 - play.track("Skeleton", "HP"), dealt, "{weapon} {rolled}");
    }
}

#[test]
fn each_accuracy_faces_the_matching_evasion() {
    for (weapon, said) in [
        ("1d6, Accuracy +1", "Melee Accuracy (4) = **14** against 13: **Hit**"),
        ("1d6, ranged", "Ranged Accuracy (1) = **11** against 11: **Hit**"),
        ("1d6, Fire spell", "Magical Accuracy (5) = **15** against 17: **Miss**"),
        ("1d6, Frost spell", "Magical Accuracy (0) = **10** against 11: **Miss**"),
    ] {
        let mut play = fight(
            &["Ashoq, Players, AGI 3 WIT 1 Fire affinity 5", "Orc, Beasts, WIT 2, fire affinity 4"],
            &[],
        );
        play.arm("Ashoq", weapon);
        play.equip("Orc", "Mail", "armour, Fire affinity +2");
        play.act("Ashoq", "Attack", &[6, 4, 1]);
        play.assert_said(said);
    }
}

#[test]
fn a_doubles_effect_needs_doubles_on_the_first_roll_and_no_immunity_but_no_hit() {
    for (sheet, mods, faces, effects) in [
        ("", "bloom", &[4, 5, 1, 2, 1][..], "Stun 5"),
        ("", "b0", &[2, 2, 1, 2], "Stun 2"),
        ("immune to stun", "b0", &[6, 6, 1, 2, 1], ""),
        ("", "b0", &[9, 5, 3, 3], ""),
    ] {
        let mut play = ashoq_against_a_skeleton("2d6, Doubles: Stun", sheet);
        play.act("Ashoq", &format!("Attack; mods:{mods}"), faces);
        assert_eq!(play.effects("Skeleton"), effects, "{faces:?}");
    }
}

#[test]
fn stun_takes_its_value_from_the_next_turn_only() {
    let mut play = ashoq_against_a_skeleton("1d6", "");
    let mut left = Vec::new();
    play.give("Skeleton", "Stun 3");
    for _ in 0..2 {
        play.end_turn();
        left.push(play.situation().actions_left(play.id("Skeleton")));
        play.end_turn();
    }
    assert_eq!(left, [2, 5]);
    play.give("Skeleton", "Stun 7");
    play.end_turn();
    assert_eq!(play.whose_turn(), "Round 4 · Ashoq");
    assert_eq!(play.effects("Skeleton"), "");
}

#[test]
fn actions_cost_what_is_published() {
    for (weapon, action, cost) in [
        ("1d4 Fast", "Attack", 2),
        ("1d4", "Attack", 3),
        ("1d4 slow", "Attack", 4),
        ("1d4", "Talk", 0),
        ("1d4", "Drop", 0),
        ("1d4", "Aim", 1),
        ("1d4", "Sustain", 1),
        ("1d4", "Move; to:toward Skeleton", 1),
        ("1d4", "Move (d; to:toward Skeleton", 2),
        ("1d4", "Minor; with:AGI", 1),
        ("1d4", "Major; with:AGI", 2),
        ("1d4", "Anything; cost:4", 4),
    ] {
        let mut play = ashoq_against_a_skeleton(weapon, "");
        play.act("Ashoq", action, &[2, 3]);
        assert_eq!(5 - play.situation().actions_left(play.id("Ashoq")), cost, "{action}");
    }
    let mut play = ashoq_against_a_skeleton("1d4", "");
    play.act("Ashoq", "Attack", &[2, 3]);
    play.assert_refused("Ashoq", "Attack", "would take 3 AP, and this turn has 2 AP left");
}

#[test]
fn a_move_covers_five_squares_and_costs_two_over_difficult_terrain() {
    let mut play = ashoq_against_a_skeleton("1d4", "");
    play.lay_out(&["Ashoq A5", "Skeleton Z5"]);
    play.step(|situation, context| paint(situation, &"G1:K30".into(), Terrain::Difficult, context))
        .unwrap();
    play.assert_refused("Ashoq", "Move; to:A11", "allows 5");
    play.assert_refused("Ashoq", "Attack", "this reaches 1");
    play.declare("Ashoq", "Move; to:F5");
    play.assert_said("(1 AP)");
    play.declare("Ashoq", "Move; to:K5");
    play.assert_said("(2 AP, over difficult terrain)");
}

#[test]
fn a_pair_of_ones_ends_the_turn_reckless_and_the_gm_grants_an_opportunistic_attack() {
    let mut play = ashoq_against_a_skeleton("1d4 Fast", "");
    play.act("Ashoq", "Attack", &[1, 1]);
    assert_eq!(play.whose_turn(), "Round 1 · Skeleton");
    assert_eq!(play.effects("Ashoq"), "Reckless");

    let skeleton = play.id("Skeleton");
    play.dice.0.extend([9, 5, 3]);
    play.step(|situation, context| {
        fire_by_hand(situation, skeleton, Some(&"Ashoq".into()), context)
    })
    .unwrap();
    assert_eq!(play.track("Ashoq", "HP"), 17);
    assert_eq!(play.situation().actions_left(skeleton), 5);

    play.end_turn();
    assert_eq!(play.effects("Ashoq"), "");
    assert_eq!(play.track("Ashoq", "Heat"), 1);
}

#[test]
fn a_corrected_attack_keeps_its_damage_dice() {
    let mut play = ashoq_against_a_skeleton("1d20 Fast", "");
    play.act("Ashoq", "Attack", &[9, 5, 13]);
    for (outcome, left) in [("Critical Hit", 73), ("Miss", 99), ("Hit", 86)] {
        play.correct(3, Some(outcome), None);
        assert_eq!(play.track("Skeleton", "HP"), left);
    }
}

#[test]
fn allies_next_to_each_other_share_a_turn_in_blocks() {
    let play = fight(&["A, Players", "B, Players", "C, Beasts"], &[("turns", "blocks")]);
    assert_eq!(play.whose_turn(), "Round 1 · A and B");
}

#[test]
fn a_change_to_plain_accuracy_or_evasion_counts_for_each_kind() {
    let mut play = ashoq_against_a_skeleton("1d4", "");
    play.give("Ashoq", "Accuracy +20");
    play.give("Skeleton", "Evasion +40");
    play.act("Ashoq", "Attack", &[9, 5]);
    play.assert_said("Melee Accuracy (20) = **34** against 51");
}

#[test]
fn one_roll_at_several_targets_has_only_the_bloom_that_it_has_against_all() {
    for targets in ["Wight, Ghoul", "Ghoul, Wight"] {
        let mut play = fight(&["Ashoq, Players", "Wight, Beasts", "Ghoul, Beasts"], &[]);
        play.arm("Ashoq", "1d4, 2 targets");
        play.give("Ashoq", "Bloom against Wight");
        play.act("Ashoq", &format!("Attack; target:{targets}"), &[4, 5, 1, 2]);
        play.assert_said("= **9**");
    }
}
