//! Abilities: their speeds, their costs, and what the passive ones add.

use super::{HIT, STOPPED, beast_and_wren, fight};
use crate::rules::play::cast::sheets::ask_to_edit;

const LEAP: &str = "Elevated, spend x STR: deal x Slash DMG; Stagger, 1 round";

#[test]
fn saving_an_ability_shows_which_parts_are_automatic() {
    for (text, told) in [
        (
            LEAP,
            "needs its user to be Elevated; costs x Strength; the bot applies x Slash damage and Staggered for 1 round)",
        ),
        (
            "ELEVATED,Spend X strength : Deal X slash damage ;staggered for one round.",
            "needs its user to be Elevated; costs x Strength; the bot applies x Slash damage and Staggered for 1 round)",
        ),
        (
            "At night: Enfeeble target; they glow",
            "the bot applies Feeble; the GM rules on “At night” and “they glow”",
        ),
        (
            "2 SPR: heal 3 STM; cure Poison; −1 PERC, x rounds",
            "Stamina healed by 3, a cure for Poisoned and Perception −1 for x rounds",
        ),
        (
            "deal 2 Burn DMG, to everyone nearby",
            "applies 2 Burn damage; the GM rules on “to everyone nearby”",
        ),
        (
            "deal 2x Shock DMG, psionic, range 10 m",
            "a psionic clash, range 10; the bot applies 2x Shock damage",
        ),
        (
            "Wound; Poison; Burn; Immobilize; Enrage; Scare; Blind; Daze; Exhaust; Confuse; Incapacitate",
            "Wounded, Poisoned, Burned, Immobilised, Enraged, Scared, Blind, Dazed, Exhausted, Confused and Incapacitated",
        ),
    ] {
        let mut play = beast_and_wren();
        play.teach("Wren", "It", "normal", text);
        play.assert_said(told);
    }
}

#[test]
fn costs_are_spent_either_way_and_effects_need_the_win() {
    for (defence, faces, stamina, effect) in
        [("Dodge", HIT, 7, "Staggered"), ("Dodge", STOPPED, 10, ""), ("Resist", STOPPED, 10, "")]
    {
        let mut play = beast_and_wren();
        play.teach("Beast", "Pounce", "Normal", LEAP);
        play.assert_refused("Beast", "Pounce; spend:3", "to be Elevated");
        play.give("Beast", "Elevated");
        play.assert_refused("Beast", "Pounce; spend:5", "costs 5 Strength");
        play.declare("Beast", "Ability; with:Pounce; spend:3");
        play.defend("Wren", defence, faces);
        assert_eq!(play.strength("Beast"), 1);
        assert_eq!(play.stamina("Wren"), stamina);
        assert_eq!(play.effects("Wren"), effect);
    }
}

#[test]
fn a_fast_ability_is_free_even_if_it_rolls_and_a_slow_one_takes_the_turn() {
    let mut play = beast_and_wren();
    for speed in ["Fast", "Normal", "Slow"] {
        play.teach("Beast", &format!("{speed} bite"), speed, "deal 1 DMG");
    }
    play.declare("Beast", "Attack");
    play.assert_refused("Beast", "Slow bite", "takes 3 actions");
    play.declare("Beast", "Normal bite");
    play.assert_refused("Beast", "Normal bite", "only two");
    play.declare("Beast", "Fast bite");
    play.end_turn();
    play.end_turn();
    play.declare("Beast", "Slow bite");
    assert!(!play.conflict().is_declaring(play.id("Beast")));
}

#[test]
fn constant_and_instant_abilities_join_in_while_their_conditions_hold() {
    let mut play = fight(&["Wren, Players, STR 1", "Beast, Beasts, STM 30"], &[]);
    play.teach("Wren", "Poise", "Constant", "Steady: +2 DEXT");
    play.teach("Wren", "Fury", "Instant", "spend 1 STR: +3 DMG");
    play.declare("Wren", "Stance; aim:Focused");
    for (total, stamina) in [("= **11**", 26), ("= **9**", 25)] {
        play.declare("Wren", "Attack");
        play.defend("Beast", "Dodge", HIT);
        play.assert_said(total);
        assert_eq!(play.stamina("Beast"), stamina);
        assert_eq!(play.strength("Wren"), 0);
    }
}

#[test]
fn a_helpful_ability_needs_no_roll_and_an_ability_can_block() {
    let mut play = fight(&["Moss, Players, SPR 9", "Beast, Beasts", "Wren, Players"], &[]);
    play.teach(
        "Moss",
        "Mend",
        "Normal",
        "spend x SPR: heal 2x STM; cure Wounded; gain Flying, 2 rounds",
    );
    play.teach("Moss", "Ward", "Instant", "spend x SPR: block x");
    play.arm("Beast", "4 Crush");
    play.give("Wren", "Wounded");
    play.adjust("Wren", "Stamina", -5);
    play.declare("Moss", "Mend; target:Wren; spend:2");
    assert_eq!(play.stamina("Wren"), 8);
    assert_eq!(play.effects("Wren"), "Flying");
    play.end_turn();
    play.declare("Beast", "Attack; target:Moss");
    play.defend("Moss", "Block", STOPPED);
    assert_eq!(play.pools("Moss"), [10, 0, 3]);
}

#[test]
fn armour_and_absorbing_count_once_for_a_blow_of_two_types() {
    let mut play = fight(&["Mage, Players", "Wren, Guards, STM 10 STR 4 SPR 4 Armour 1"], &[]);
    play.teach("Mage", "Flare", "Normal", "deal 3 Slash DMG; deal 3 Burn DMG");
    play.equip("Wren", "Buckler", "block 2");
    play.declare("Mage", "Flare");
    play.defend("Wren", "Block; absorb:3", HIT);
    assert_eq!(play.pools("Wren"), [8, 2, 3]);
}

#[test]
fn a_passive_needs_the_win_and_its_timed_penalty_goes_to_the_target() {
    for (dice, stamina, effects) in [(HIT, 4, "Dexterity −1"), (STOPPED, 8, "")] {
        let mut play = fight(&["Mage, Players", "Wren, Guards"], &[]);
        play.arm("Mage", "4 Slash");
        play.teach("Mage", "Cruel", "Constant", "+2 DMG; -1 DEXT, 1 round");
        play.declare("Mage", "Attack");
        play.defend("Wren", "Resist", dice);
        assert_eq!(play.stamina("Wren"), stamina);
        assert_eq!(play.effects("Wren"), effects);
        assert!(!play.said.contains("Cruel ("));
    }
}

#[test]
fn a_constant_ability_joins_rolls_outside_the_turns_while_its_condition_holds() {
    let mut play = fight(&["Mage, Players, WILL 1", "Wren, Guards"], &[]);
    play.teach("Mage", "Fury", "Constant", "Enraged: +2 WILL");
    assert_eq!(play.added("Mage", "Willpower"), 1);
    play.give("Mage", "Enraged");
    assert_eq!(play.added("Mage", "Willpower"), 3);
}

#[test]
fn an_unanswered_attack_falls_with_its_attacker() {
    let mut play = fight(&["Mage, Players", "Wren, Guards", "Ally, Players"], &[]);
    play.declare("Mage", "Attack");
    play.adjust("Mage", "Stamina", -10);
    play.assert_said("comes to nothing");
    assert!(play.attacks_on("Wren").is_empty());
}

#[test]
fn a_second_request_to_change_a_sheet_adds_to_the_first() {
    let mut play = fight(&["Mage, Players", "Wren, Guards"], &[]);
    let id = play.id("Mage");
    for stats in ["DEXT 2", "WILL 3"] {
        let mut sheet = play.conflict().cast[id].sheet.clone();
        play.situation().rules.game.read_stats(&stats.into(), &mut sheet.stats).unwrap();
        play.step(|situation, context| ask_to_edit(situation, id, sheet, context)).unwrap();
    }
    play.permit("Mage", None);
    assert_eq!(play.stat("Mage", "Dexterity"), 2);
    assert_eq!(play.stat("Mage", "Willpower"), 3);
}
