//! Attacks, defences and crits, with the rulebook's own examples.

use super::{HIT, STOPPED, beast_and_wren, fight};

#[test]
fn the_rulebooks_beast_is_dodged_blocked_and_resisted() {
    for (defence, faces, left) in [
        ("Dodge", STOPPED, [10, 4, 4]),
        ("Dodge", HIT, [5, 4, 4]),
        ("Block", STOPPED, [7, 4, 4]),
        ("Block", HIT, [5, 4, 4]),
        ("Block; absorb:2", STOPPED, [9, 2, 4]),
        ("Block; absorb:9", STOPPED, [10, 1, 4]),
        ("Block; absorb:9", HIT, [9, 0, 4]),
        ("Resist", STOPPED, [7, 4, 4]),
        ("Resist", HIT, [5, 4, 4]),
        ("Waive", HIT, [5, 4, 4]),
    ] {
        let mut play = beast_and_wren();
        play.declare("Beast", "Attack");
        play.defend("Wren", defence, faces);
        assert_eq!(play.pools("Wren"), left, "{defence} {faces:?}");
    }
}

#[test]
fn the_rulebooks_beast_is_counter_attacked_and_either_may_absorb() {
    for (absorb, faces, beast, wren) in [
        (0, STOPPED, [7, 4, 0], [10, 4, 4]),
        (0, HIT, [10, 4, 0], [5, 4, 4]),
        (2, STOPPED, [9, 2, 0], [10, 4, 4]),
        (2, HIT, [10, 4, 0], [7, 2, 4]),
    ] {
        let mut play = beast_and_wren();
        play.end_turn();
        play.declare("Wren", "Attack; when:the bell rings");
        play.declare("Beast", &format!("Attack; absorb:{absorb}"));
        play.defend("Wren", &format!("Counter; absorb:{absorb}"), faces);
        assert_eq!(play.pools("Beast"), beast);
        assert_eq!(play.pools("Wren"), wren);
        assert!(play.conflict().held_by(play.id("Wren")).is_none());
    }
}

#[test]
fn an_attack_delayed_for_an_attack_counters_it_without_a_visit() {
    let mut play = beast_and_wren();
    play.end_turn();
    play.declare("Wren", "Attack; when:someone attacks me");
    play.act("Beast", "Attack", STOPPED);
    assert_eq!([play.stamina("Beast"), play.stamina("Wren")], [7, 10]);
}

#[test]
fn a_defence_needs_what_the_book_says_it_does() {
    for (defence, cause) in [
        ("Block", "needs gear"),
        ("Counter", "was delayed"),
        ("Dodge; absorb:1", "takes no `absorb`"),
        ("Resist; absorb:1", "takes no `absorb`"),
    ] {
        let mut play = fight(&["Beast, Beasts", "Wren, Players"], &[]);
        play.declare("Beast", "Attack");
        let refusal = play.try_defend("Wren", defence, HIT).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        play.defend("Wren", "Dodge", HIT);
        assert_eq!(play.stamina("Wren"), 9, "a basic attack deals 1");
    }
}

#[test]
fn the_unaware_only_resist_and_an_attack_ends_hiding() {
    for (who, effect) in [("Wren", "Unaware"), ("Beast", "Hidden")] {
        let mut play = beast_and_wren();
        play.give(who, effect);
        play.act("Beast", "Attack", STOPPED);
        play.assert_said("Resist");
        assert_eq!(play.stamina("Wren"), 7);
        assert_eq!(play.effects("Beast"), "");
    }
}

#[test]
fn each_damage_type_has_its_crit() {
    for (kind, effect, left) in [
        ("Crush", "Feeble", [8, 4, 4]),
        ("Slash", "Wounded", [7, 4, 4]),
        ("Stab", "", [7, 4, 4]),
        ("Burn", "Burned", [8, 4, 3]),
        ("Freeze", "Immobilised", [8, 4, 4]),
        ("Shock", "Confused", [8, 4, 4]),
        ("Drain", "Exhausted", [8, 4, 4]),
        ("Toxic", "Poisoned", [8, 3, 4]),
    ] {
        let mut play = beast_and_wren();
        play.equip("Beast", "Claws", &format!("3 {kind}"));
        play.equip("Wren", "Mail", "armour 1");
        play.declare("Beast", "Attack");
        play.defend("Wren", "Dodge", &[12, 11]);
        assert_eq!(play.effects("Wren"), effect, "{kind}");
        assert_eq!(play.pools("Wren"), left, "{kind}");
    }
}

#[test]
fn a_critical_dodge_staggers_and_a_critical_block_dazes() {
    for (defence, effect) in [("Dodge", "Staggered"), ("Block", "Dazed"), ("Resist", "")] {
        let mut play = beast_and_wren();
        play.declare("Beast", "Attack");
        play.defend("Wren", defence, &[11, 12]);
        assert_eq!(play.effects("Beast"), effect);
    }
}

#[test]
fn damage_goes_through_feeble_armour_the_defence_and_then_spirit() {
    for (defence, left) in [("Resist", [7, 4, 4]), ("Block; absorb:1", [8, 4, 3])] {
        let mut play = beast_and_wren();
        play.equip("Beast", "Claws", "6 Burn");
        play.equip("Wren", "Mail", "armor 2");
        play.give("Wren", "Feeble");
        play.declare("Beast", "Attack");
        play.defend("Wren", defence, STOPPED);
        assert_eq!(play.pools("Wren"), left);
    }
}

#[test]
fn a_stance_picks_the_die_and_the_kind_of_attack_the_statistic() {
    for (stance, gear, active, reactive) in [
        ("Focused", "melee", "1d20 (5) + Dexterity", "no die + Dexterity"),
        ("Wary", "ranged", "no die + Perception", "1d20 (5) + Dexterity"),
        ("Neutral", "psionic", "1d12 (5) + Willpower", "1d12 (5) + Dexterity"),
    ] {
        let mut play = fight(&["Ash, Foes, DEXT 1", "Wren, Players"], &[]);
        play.arm("Ash", gear);
        play.give("Ash", stance);
        play.give("Wren", stance);
        play.declare("Ash", "Attack");
        play.defend("Wren", "Dodge", &[5, 5, 1, 2]);
        let (attack, defence) = play.said.split_once("answers").unwrap();
        assert!(attack.contains(active) && defence.contains(reactive), "{}", play.said);
    }
}

#[test]
fn the_rulebooks_check_in_a_turn_ignores_the_stance() {
    let mut play =
        fight(&["Wren, Players, DEXT 7", "Beast, Beasts"], &[("time", "3"), ("gm-rolls", "open")]);
    play.give("Wren", "Wary");
    play.act("Wren", "Check; with:DEXT", &[5, 8]);
    play.assert_said("= **12** against 11: **Passed**");
}

#[test]
fn a_corrected_clash_takes_its_damage_back() {
    let mut play = beast_and_wren();
    play.declare("Beast", "Attack");
    play.defend("Wren", "Dodge", &[12, 2]);
    let attack_roll = play.entries.iter().find_map(|entry| entry.roll_number()).unwrap();
    play.correct(attack_roll.0, Some("Lost"), None);
    assert_eq!(play.stamina("Wren"), 10);
    assert_eq!(play.effects("Wren"), "");
}

#[test]
fn gear_is_read_as_people_type_it() {
    for text in [
        "5 slash, range 2 m, block 1",
        "SLASH 5; Range: 2; Defence 1",
        "damage 5, Slash, 2m range, 1 block",
        "5 Slash DMG range 2 block 1",
        "Offence 5, type: slash, melee, range 2, defense 1",
    ] {
        let mut play = beast_and_wren();
        play.equip("Wren", "It", text);
        play.assert_said("(5 Slash, melee, range 2 m, block 1)");
    }
}

#[test]
fn another_statistic_for_an_attack_waits_for_the_gm() {
    let mut play = beast_and_wren();
    play.end_turn();
    play.declare("Wren", "Attack; stat:WILL");
    assert!(play.attacks_on("Beast").is_empty());
    play.permit("Wren", None);
    play.defend("Beast", "Dodge", HIT);
    play.assert_said("Willpower");
}
