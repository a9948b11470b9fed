//! Combat without a map: attacks, wounds, stances, and held actions.

use super::{
    COMPENSATING_FAILURE, FAILURE, GREAT_SUCCESS, PARTIAL_SUCCESS, Play, SUCCESS, combat_at, faces,
};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::Opening;

fn melee(cast: &[&str]) -> Play {
    combat_at("Adjacent", cast)
}

impl Play {
    /// Minor, Major, Mortal, armour hits and excess.
    fn marks(&self, who: &str) -> [i32; 5] {
        ["Minor wounds", "Major wounds", "Mortal wounds", "Armour hits", "Excess wounds"]
            .map(|track| self.track(who, track))
    }
}

#[test]
fn each_outcome_of_an_attack() {
    for (total, minor_wounds, major_wounds, attackers_effects) in [
        (GREAT_SUCCESS, 0, 1, ""),
        (SUCCESS, 1, 0, ""),
        (PARTIAL_SUCCESS, 1, 0, "d1 on next action"),
        (COMPENSATING_FAILURE, 0, 0, "a1 on next action"),
        (FAILURE, 0, 0, ""),
    ] {
        let mut play = melee(&["Elf, A", "Orc, B, T1"]);
        play.declare("Elf", "Attack");
        play.roll("Elf", &faces(total));
        play.defend("Orc", "Resist", &faces(9));
        assert_eq!(play.track("Orc", "Minor wounds"), minor_wounds, "{total}");
        assert_eq!(play.track("Orc", "Major wounds"), major_wounds, "{total}");
        assert_eq!(play.effects("Elf"), attackers_effects, "{total}");
    }
}

#[test]
fn wounds_spill_into_worse_boxes_and_armour_takes_the_worst_first() {
    for (sheet, weapon, marks) in [
        ("B0", "5 Minor", [3, 2, 0, 0, 0]),
        ("B0", "6 Minor", [3, 2, 1, 0, 0]),
        ("B0", "2 Mortal", [0, 0, 1, 0, 1]),
        ("AV1", "1 Minor, 1 Mortal", [1, 0, 0, 1, 0]),
        ("AV2", "3 Major, p1", [0, 2, 0, 1, 0]),
        ("AV2", "1 Major, p2", [0, 1, 0, 0, 0]),
    ] {
        let mut play = melee(&["Elf, A", &format!("Orc, B, {sheet}")]);
        play.arm("Elf", weapon);
        play.declare("Elf", "Attack");
        play.roll("Elf", &faces(SUCCESS));
        play.defend("Orc", "Waive", &[]);

        assert_eq!(play.marks("Orc"), marks, "{weapon}");
        assert_eq!(play.conflict().is_over(), play.track("Orc", "Excess wounds") > 0, "{weapon}");
    }
}

#[test]
fn healing_a_wound_brings_a_character_back() {
    let mut play = melee(&["Elf, A", "Orc, B", "Goblin, B"]);
    play.adjust("Orc", "Mortal", 2);
    assert!(!play.situation().is_able(play.id("Orc")));
    play.adjust("Orc", "Mortal", -1);
    assert_eq!(play.marks("Orc"), [0; 5]);
}

#[test]
fn a_turn_has_two_actions_and_one_move() {
    for (first, second, cause) in [
        ("Quick Attack", "Attack", "takes 2 actions, and this turn has 1 action left"),
        ("Move; to:away from Orc", "Walk; to:toward Orc", "moves once a turn"),
        ("Brace", "Jump", "all of this turn's actions are declared"),
        ("Quick Attack; when:someone moves", "Jump", "all of this turn's actions are declared"),
        ("Jump", "Quick Attack; when:someone moves", "would take 2 actions"),
        ("Jump", "Wait", "waiting takes the first action"),
        ("Crawl", "Jump", "they are Prone"),
        ("Stance; aim:Basic", "Attack; when:someone moves", "cannot be held"),
    ] {
        let mut play = melee(&["Elf, A", "Dwarf, A", "Orc, B"]);
        play.declare("Elf", first);
        play.assert_refused("Elf", second, cause);
        play.declare("Elf", "Attack; replace");
    }
}

#[test]
fn stances_bracing_and_lying_prone_modify_avoidance() {
    for (turn, defence, modifiers) in [
        (&["Stance; aim:Offensive"][..], "Resist", "d2 (Offensive stance)"),
        (
            &["Stance; aim:Offensive", "Stance; aim:Defensive; with:Block"],
            "Block",
            "a1 (Defensive stance)",
        ),
        (&["Stance; aim:Defensive; with:Block"], "Dodge", ""),
        (&["Brace; target:Orc"], "Parry", "a1 (Braced)"),
        (&["Brace; target:Goblin"], "Parry", ""),
        (&["Crawl"], "Dodge", "d1 (Prone)"),
        (&["Crawl"], "Parry", ""),
        (&["Crawl", "Stand"], "Dodge", ""),
    ] {
        let mut play = melee(&["Elf, A", "Orc, B", "Goblin, B"]);
        let elfs_turn = play.conflict().turn_ticket();
        for action in turn {
            play.declare("Elf", action);
        }
        if play.conflict().turn_ticket() == elfs_turn {
            play.end_turn();
        }
        play.declare("Orc", "Attack");
        play.declare("Goblin", "Pass");
        play.roll("Orc", &faces(3));
        play.defend("Elf", defence, &[6; 5]);
        let shown = play.said.lines().find_map(|line| line.strip_prefix("Modifiers: "));
        assert_eq!(shown.unwrap_or_default(), modifiers, "{turn:?} {defence}");
    }
}

#[test]
fn each_band_past_a_weapon_gives_d1_and_melee_stretches_only_one() {
    for (weapon, range, expected) in [
        ("Short", "Short", Some("3d6 (")),
        ("Short", "Long", Some("d2 (range)")),
        ("Adjacent", "Close", Some("d1 (range)")),
        ("Adjacent", "Short", None),
        ("Touch", "Adjacent", Some("3d6 (")),
        ("Touch", "Close", None),
    ] {
        let mut play = combat_at(range, &["Elf, A", "Orc, B"]);
        play.arm("Elf", weapon);
        assert_eq!(
            play.try_declare("Elf", "Attack").is_ok(),
            expected.is_some(),
            "{weapon} at {range}"
        );
        if let Some(expected) = expected {
            play.roll("Elf", &[3; 5]);
            play.assert_said(expected);
        }
    }
}

#[test]
fn a_reload_and_a_spell_span_turns() {
    let mut play = melee(&["Elf, A", "Orc, B"]);
    play.arm("Elf", "Short, reload 3, channel 1");
    play.assert_refused("Elf", "Attack", "channelled 0 of 1");
    play.declare("Elf", "Channel");
    play.declare("Elf", "Quick Attack");
    play.end_turn();
    play.end_turn();
    play.assert_refused("Elf", "Attack", "empty");
    play.declare("Elf", "Reload");
    assert_eq!(play.effects("Elf").matches("Weapon reloaded 2/3").count(), 1);
    play.end_turn();
    play.declare("Elf", "Reload");
    play.declare("Elf", "Channel");
    assert!(play.effects("Elf").ends_with("Weapon channelled 1/1"));
    assert!(!play.effects("Elf").contains("fired"));
}

#[test]
fn a_held_action_is_lost_at_the_next_turn_and_ignores_other_people() {
    let mut play = melee(&["Elf, A", "Orc, B", "Goblin, B"]);
    play.declare("Elf", "Quick Attack; when:if the Goblin attacks.");
    play.declare("Orc", "Attack");
    play.declare("Goblin", "Pass");
    assert!(!play.said.contains("interrupts"));
    play.end_turn();
    play.assert_said("held Quick Attack was not used");
}

#[test]
fn an_interruption_that_misses_lets_the_action_go_on() {
    let mut play = Play::new(ModeId::Combat, &["Elf, A", "Orc, B"], &[]);
    play.declare("Elf", "Quick Attack; when:someone comes in range");
    play.load_dice(&[1; 4]);
    play.declare("Orc", "Charge");
    play.assert_said("Quick Attack against Orc at Adjacent range");
    assert_eq!(play.situation().debts().len(), 1, "the Charge waits for the answer");
    play.defend("Orc", "Dodge", &faces(18));
    play.roll("Orc", &faces(12));
    play.defend("Elf", "Waive", &[]);
    assert_eq!(play.track("Elf", "Minor wounds"), 1);
}

#[test]
fn waiting_for_an_ally_who_fells_the_target_costs_nothing_to_change() {
    let mut play = melee(&["Elf, A", "Dwarf, A", "Orc, B, Minor 0 Major 0 Mortal 0", "Goblin, B"]);
    play.declare("Elf", "Wait");
    play.declare("Elf", "Quick Attack; target:Orc");
    play.declare("Dwarf", "Attack; target:Orc");
    play.roll("Dwarf", &faces(12));
    play.defend("Orc", "Waive", &[]);
    play.assert_said("handed back");
    play.assert_refused("Elf", "Attack", "1 action left");
    play.declare("Elf", "Quick Attack");
    play.roll("Elf", &[3; 4]);
    play.assert_said("Modifiers: d1 (Quick Attack)");
    assert!(!play.said.contains("changed plan"));
}

#[test]
fn the_gm_can_rule_on_either_roll_of_an_exchange() {
    for number in [1, 2] {
        let mut play =
            Play::gather(ModeId::Combat, &["Elf, A", "Orc, B"], &[("auto-end-turn", "off")]);
        play.begin(Opening { first: Some("A".into()), ..Opening::default() });
        play.declare("Elf", "Charge");
        play.roll("Elf", &faces(3));
        play.defend("Orc", "Dodge", &faces(18));
        play.correct(number, Some("Great"), None);
        play.end_turn();
        assert_eq!(play.marks("Orc"), [0, 1, 0, 0, 0]);
    }
}

#[test]
fn after_a_surprise_round_fewest_surprised_then_higher_average_goes_first() {
    let mut play = Play::gather(
        ModeId::Combat,
        &["Elf, A, C2", "Dwarf, A", "Orc, B", "Goblin, B", "Wolf, C", "Cub, C"],
        &[],
    );
    play.load_dice(&[1, 4, 6, 2, 2, 1, 6]);
    play.begin(Opening {
        surprised: Some("A, B, Cub".into()),
        stat: Some("C".into()),
        ..Opening::default()
    });
    play.assert_said("Wolf, then Orc, then Dwarf, then Elf, then Cub, then Goblin. Turn order: C, then B, then A.");
}

#[test]
fn waiving_a_poor_attack_does_not_make_it_miss() {
    let mut play = melee(&["Elf, A", "Orc, B"]);
    play.declare("Elf", "Attack");
    play.roll("Elf", &faces(3));
    play.defend("Orc", "Waive", &[]);
    assert_eq!(play.track("Orc", "Minor wounds"), 1);
}

#[test]
fn a_charge_at_someone_who_slips_away_is_spent() {
    let mut play = Play::new(ModeId::Combat, &["Elf, A", "Orc, B"], &[]);
    play.declare("Elf", "Move; to:away from Orc; when:Orc comes in range");
    play.declare("Orc", "Charge");
    play.assert_said("Charge comes to nothing. Elf is out of reach.");
}

#[test]
fn no_distance_changes_by_more_than_the_move_and_allies_who_go_together_stay_together() {
    let mut play = combat_at("Very Long", &["Elf, A", "Dwarf, A", "Orc, B"]);
    play.declare("Elf", "Move; to:toward Orc");
    play.declare("Dwarf", "Move; to:toward Orc");
    play.end_turn();
    play.assert_said("Orc: Long to Elf's group");
    play.assert_said("Together: Elf and Dwarf");
    play.end_turn();
    play.declare("Elf", "Move; to:toward Orc");
    play.end_turn();
    play.assert_said("Dwarf: Close to Elf");
}

#[test]
fn an_ability_lasts_through_its_users_next_turn_and_only_a_single_one_can_be_held() {
    let mut play = melee(&["Elf, A", "Orc, B"]);
    play.teach("Elf", "Hex", "double", "Unaware; Prone; Brawn −1 for 2 rounds");
    play.assert_refused("Elf", "Activate; target:Orc; when:someone moves", "would take 3 actions");
    play.declare("Elf", "Activate; target:Orc");
    for effects in [
        "Unaware, Prone, Brawn −1",
        "Unaware, Prone, Brawn −1",
        "Prone, Brawn −1",
        "Prone, Brawn −1",
        "Prone",
    ] {
        assert_eq!(play.effects("Orc"), effects);
        play.end_turn();
    }
}

#[test]
fn overruling_the_shot_that_stopped_a_charge_gives_the_turn_back() {
    let cast = ["Elf, A", "Orc, B, Minor 0 Major 0 Mortal 0"];
    let mut play = Play::new(ModeId::Combat, &cast, &[("auto-end-turn", "off")]);
    play.arm("Elf", "Short, channel 1");
    play.assert_refused("Elf", "Quick Attack; when:someone charges", "Channel it first");
    play.arm("Elf", "Short");
    play.declare("Elf", "Quick Attack; when:someone charges");
    play.end_turn();
    play.declare("Orc", "Charge");
    play.defend("Orc", "Waive", &[]);
    play.assert_said("Charge comes to nothing");
    play.correct(1, Some("Failure"), None);
    play.roll("Orc", &faces(12));
    play.assert_said("Charge against Elf");
}

#[test]
fn an_abilitys_range_counts_without_a_map() {
    let mut play = Play::new(ModeId::Combat, &["Elf, A", "Orc, B"], &[]);
    play.teach("Elf", "Trip", "single", "Prone, range 2");
    play.assert_refused(
        "Elf",
        "Activate Ability; target:Orc",
        "Close range, out of reach for Trip",
    );
    play.teach("Elf", "Trip", "single", "Prone, range 5");
    play.declare("Elf", "Activate Ability; target:Orc");
}
