//! Abilities as tables word them. The book gives a notation and no examples.

use super::{HIT, Play, STOPPED, fight};
use crate::rules::model::state::{Owed, RulingSubject};

/// Wren is up, with a sword and an ability called It.
fn knowing(speed: &str, text: &str) -> Play {
    let cast = ["Wren, Players, STR 6 SPR 6", "Beast, Beasts", "Moss, Players", "Wolf, Beasts"];
    let mut play = fight(&cast, &[("gm-rolls", "open")]);
    play.equip("Wren", "Sword", "3 Slash");
    play.teach("Wren", "It", speed, text);
    play
}

impl Play {
    fn owes_a_ruling(&self) -> bool {
        self.situation().debts().iter().any(|debt| debt.owed == Owed::Ruling(RulingSubject::Result))
    }

    /// Wren declares It with these further options, and with an x of 2 if its `text` has one.
    fn use_it(&mut self, text: &str, options: &str) {
        let has_an_x = text.contains("pend x") || text.contains("(x)");
        let spend = if has_an_x { "; spend:2" } else { "" };
        self.declare("Wren", &format!("It{spend}{options}"));
    }

    /// Wren's blow lands on the Beast.
    fn strike(&mut self) {
        self.declare("Wren", "Attack; target:Beast");
        self.defend("Beast", "Dodge", HIT);
    }
}

#[test]
fn one_aimed_at_an_opponent_is_a_clash_that_is_paid_for_won_or_lost() {
    for (text, [strength_cost, spirit_cost], damage, effect) in [
        ("Spend 2 STR: Deal 4 Crush DMG", [2, 0], 4, ""),
        (
            "Elevated, spend x STR: Deal x Slash DMG; Stagger target, 1 round",
            [2, 0],
            2,
            "Staggered",
        ),
        ("Spend x SPR: Deal 2x Shock DMG, psionic, range 8", [0, 2], 4, ""),
        ("Spend (x) STR: Deal (x) Stab DMG", [2, 0], 2, ""),
        ("Spend 1 STR and 1 SPR: Deal 3 Burn DMG", [1, 1], 3, ""),
        ("Spend 2 STR: 4 Crush DMG and Stagger target", [2, 0], 4, "Staggered"),
        ("Spend x STR: Deal x+2 Slash DMG", [2, 0], 4, ""),
        ("Spend 2 SPR: Blind target, two rounds", [0, 2], 0, "Blind"),
        ("Spend 1 SPR: Target is Scared, 1 round", [0, 1], 0, "Scared"),
        ("Spend 2 SPR: Deal 3 Freeze DMG, 6 metres", [0, 2], 3, ""),
        ("Spend x SPR: Reduce target's DEXT by x, 1 round", [0, 2], 0, "Dexterity −2"),
        ("Spend x STR: +x DMG", [2, 0], 5, ""),
        ("Deal 4 Stab DMG to your target; Stagger your opponent", [0, 0], 4, "Staggered"),
        ("Spend 2 STR: Deal 3 Stab DMG, ignores armour", [2, 0], 3, ""),
        ("Spend 1 STR: Deal 2 Crush DMG; Push target 2 metres", [1, 0], 2, ""),
        ("Spend 1 STR: Wrench the target's weapon away", [1, 0], 0, ""),
    ] {
        for (faces, wins) in [(HIT, true), (STOPPED, false)] {
            let mut play = knowing("Normal", text);
            play.give("Wren", "Elevated");
            play.use_it(text, "; target:Beast");
            play.defend("Beast", "Dodge", faces);
            assert_eq!(play.pools("Wren"), [10, 6 - strength_cost, 6 - spirit_cost], "{text}");
            assert_eq!(play.stamina("Beast"), if wins { 10 - damage } else { 10 }, "{text}");
            if wins && !effect.is_empty() {
                assert!(play.effects("Beast").starts_with(effect), "{text}");
            } else {
                assert_eq!(play.effects("Beast"), "", "{text}");
            }
            let is_unread = text.contains("Push") || text.contains("Wrench");
            assert_eq!(play.owes_a_ruling(), wins && is_unread, "{text}");
        }
    }
}

#[test]
fn its_own_advantage_statistic_and_piercing_count_in_its_clash() {
    let mut play = knowing("Normal", "Spend 1 STR: Deal 2 Slash DMG, with advantage");
    play.declare("Wren", "It; target:Beast");
    play.defend("Beast", "Dodge", &[1, 9, 5]);
    assert_eq!(play.stamina("Beast"), 8);

    let mut play = knowing("Fast", "Spend x SPR: Deal 2x Shock DMG, psionic, range 8");
    play.declare("Wren", "It; target:Beast; spend:2");
    play.defend("Beast", "Dodge", HIT);
    play.assert_said("Willpower");

    let mut play = knowing("Normal", "Spend 2 STR: Deal 3 Stab DMG, ignores armour");
    play.equip("Beast", "Hide", "armour 2");
    play.declare("Wren", "It; target:Beast");
    play.defend("Beast", "Dodge", HIT);
    assert_eq!(play.stamina("Beast"), 7);
}

#[test]
fn a_range_in_metres_is_its_reach() {
    for (square, reaches) in [("G1", true), ("H1", false)] {
        let mut play = knowing("Normal", "Spend 2 SPR: Deal 3 Freeze DMG, 6 metres");
        play.lay_out(&["Wren A1", &format!("Beast {square}")]);
        assert_eq!(play.try_declare("Wren", "It; target:Beast").is_ok(), reaches);
    }
}

#[test]
fn two_targets_cost_once_and_each_defends() {
    let mut play = knowing("Normal", "Spend 2 STR: Deal 2 Crush DMG, 2 targets");
    play.declare("Wren", "It; target:Beast, Wolf");
    play.defend("Wolf", "Dodge", HIT);
    play.defend("Beast", "Dodge", &[11]);
    assert_eq!(play.stamina("Wolf"), 8);
    assert_eq!(play.stamina("Beast"), 10);
    assert_eq!(play.strength("Wren"), 4);
}

#[test]
fn one_that_helps_needs_no_roll() {
    for (speed, text, stamina, spirit, effect) in [
        ("Slow", "Spend x SPR: Restore x STM", [7, 5], 4, "Unified"),
        ("Fast", "Spend 1 SPR: Gain Flying, 2 rounds", [5, 5], 5, "Flying"),
        ("Slow", "Unified, spend 3 SPR: Heal 2 STM, all teammates", [7, 7], 3, "Unified"),
    ] {
        let mut play = knowing(speed, text);
        play.give("Wren", "Unified");
        play.adjust("Wren", "Stamina", -5);
        play.adjust("Moss", "Stamina", -5);
        play.use_it(text, "");
        assert_eq!([play.stamina("Wren"), play.stamina("Moss")], stamina, "{text}");
        assert_eq!(play.spirit("Wren"), spirit, "{text}");
        assert!(play.effects("Wren").contains(effect), "{text}");
    }
}

#[test]
fn a_bonus_to_the_next_attack_is_used_once() {
    let mut play = knowing("Fast", "Steady: Next attack deals +2 DMG");
    play.give("Wren", "Steady");
    play.declare("Wren", "It");
    for left in [5, 2] {
        play.strike();
        assert_eq!(play.stamina("Beast"), left);
    }
}

#[test]
fn a_constant_one_counts_only_while_its_condition_holds() {
    for (text, who, condition, check, shows) in [
        ("Supported: +1 DEXT", "Wren", "Supported", "Check; with:DEXT", "= **4**"),
        ("Elevated: Advantage on PERC", "Wren", "Elevated", "Check; with:PERC", "= **7** against"),
    ] {
        for holds in [false, true] {
            let mut play = knowing("Constant", text);
            if holds {
                play.give(who, condition);
            }
            play.act("Wren", check, &[3, 7, 1]);
            assert_eq!(play.said.contains(shows), holds, "{}", play.said);
        }
    }
    let mut play = knowing("Constant", "Target Staggered: +2 DMG");
    play.strike();
    play.give("Beast", "Staggered");
    play.declare("Wren", "Attack; target:Beast");
    play.defend("Beast", "Dodge", &[9, 2, 2]);
    assert_eq!(play.stamina("Beast"), 10 - 3 - 5);
}

#[test]
fn a_condition_is_enforced_or_else_the_gms_to_allow() {
    let mut play = knowing("Normal", "Wounded: Deal 5 Slash DMG");
    play.assert_refused("Wren", "It; target:Beast", "Wounded");
    play.give("Wren", "Wounded");
    play.declare("Wren", "It; target:Beast");

    for is_noted in [false, true] {
        let mut play = knowing("Normal", "In water: Deal 3 Freeze DMG");
        if is_noted {
            play.give("Wren", "In water");
        }
        play.declare("Wren", "It; target:Beast");
        let waits =
            play.situation().debts().iter().any(|debt| matches!(debt.owed, Owed::Ruling(_)));
        assert_eq!(waits, !is_noted);
        if waits {
            play.permit("Wren", None);
        }
        play.defend("Beast", "Dodge", HIT);
        assert_eq!(play.stamina("Beast"), 7);
    }
}

#[test]
fn an_instant_one_goes_off_once_each_time_that_its_conditions_come_true() {
    let mut play = knowing("Instant", "Poisoned, spend 1 SPR: Cure Poisoned");
    for spirit in [5, 4] {
        play.give("Wren", "Poisoned");
        assert_eq!(play.effects("Wren"), "");
        assert_eq!(play.spirit("Wren"), spirit);
    }

    let mut play = knowing("Instant", "STM below 4: Enrage self, 1 round");
    for (change, goes_off) in [(-6, false), (-1, true), (-1, false)] {
        play.adjust("Wren", "Stamina", change);
        assert_eq!(play.said.contains("Enraged"), goes_off, "{}", play.said);
    }
}

#[test]
fn a_defence_that_wins_brings_its_other_effects() {
    for (speed, text, defence, who, effect) in [
        ("Instant", "Successful dodge: Gain Hidden", "Dodge", "Wren", "Hidden"),
        ("Normal", "Spend 1 STR: Block 3; Daze attacker", "Block; with:It", "Beast", "Dazed"),
    ] {
        for (faces, wins) in [(HIT, false), (STOPPED, true)] {
            let mut play = knowing(speed, text);
            play.arm("Beast", "3 Crush");
            play.end_turn();
            play.declare("Beast", "Attack; target:Wren");
            play.defend("Wren", defence, faces);
            assert_eq!(play.effects(who).contains(effect), wins, "{text}");
            assert_eq!(play.stamina("Wren"), if wins { 10 } else { 7 }, "{text}");
        }
    }
}

#[test]
fn a_reading_says_whom_it_falls_on_and_for_how_long() {
    for (text, told) in [
        ("+2 DEXT, 3 rounds", "applies Dexterity +2 for 3 rounds"),
        ("Take 2 DMG; +2 DEXT", "2 basic damage for its user"),
        (
            "Deal 2 Slash DMG to the enemy team",
            "the GM rules on “Deal 2 Slash DMG to the enemy team”",
        ),
    ] {
        knowing("Normal", text).assert_said(told);
    }
}
