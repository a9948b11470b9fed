//! Social Conflicts.

use super::{
    COMPENSATING_FAILURE, FAILURE, GREAT_SUCCESS, PARTIAL_SUCCESS, Play, SUCCESS, faces, social,
};
use crate::rules::model::fact::Refusal;
use crate::rules::model::spec::ModeId;

#[test]
fn each_outcome_of_an_offensive_action_against_two_targets() {
    for (total, attackers_decorum, targets_standing, attackers_effects) in [
        (GREAT_SUCCESS, 2, 1, ""),
        (SUCCESS, 2, 2, ""),
        (PARTIAL_SUCCESS, 1, 2, ""),
        (COMPENSATING_FAILURE, 2, 3, "a1 on next action"),
        (FAILURE, 1, 3, ""),
    ] {
        let mut play = social(&["Elf, A", "Noble, B, Standing 3", "Page, B, Standing 3"]);
        play.declare("Elf", "Offensive; target:Noble, Page; with:S; aim:lower their Standing");
        play.roll("Elf", &faces(total));
        assert_eq!(play.standing_and_decorum("Elf"), (2, attackers_decorum), "{total}");
        assert_eq!(play.track("Noble", "Standing"), 3, "only the actor's part is at once");

        play.defend("Noble", "Waive", &[]);
        play.defend("Page", "Waive", &[]);
        assert_eq!(play.track("Noble", "Standing"), targets_standing, "{total}");
        assert_eq!(play.track("Page", "Standing"), targets_standing, "{total}");
        assert_eq!(play.standing_and_decorum("Elf"), (2, attackers_decorum), "{total}");
        assert_eq!(play.effects("Elf"), attackers_effects, "{total}");
    }
}

#[test]
fn each_outcome_of_a_defence() {
    for (total, standing, decorum, effects) in [
        (GREAT_SUCCESS, 3, 3, ""),
        (SUCCESS, 3, 2, ""),
        (PARTIAL_SUCCESS, 3, 2, "d1 on next action"),
        (COMPENSATING_FAILURE, 2, 2, "a1 on next action"),
        (FAILURE, 2, 2, ""),
    ] {
        let mut play = social(&["Elf, A", "Noble, B"]);
        play.declare("Elf", "Offensive; with:S");
        // A poor attack leaves the difficulty as the number to beat.
        play.roll("Elf", &faces(3));
        play.defend("Noble", "Defensive; with:W; aim:raise my Standing", &faces(total));
        assert_eq!(play.standing_and_decorum("Noble"), (standing, decorum), "{total}");
        assert_eq!(play.effects("Noble"), effects, "{total}");
    }
}

#[test]
fn each_outcome_of_a_manoeuvre() {
    for (total, allys_effects, own_effects) in [
        (GREAT_SUCCESS, "a2 on defences", ""),
        (SUCCESS, "a1 on defences", ""),
        (PARTIAL_SUCCESS, "a1 on defences", "d1 on next action"),
        (COMPENSATING_FAILURE, "", "a1 on next action"),
        (FAILURE, "", ""),
    ] {
        let mut play = social(&["Elf, A", "Dwarf, A", "Noble, B"]);
        play.declare("Elf", "Manoeuvre; target:Dwarf; with:S; aim:defences");
        play.declare("Dwarf", "Pass");
        play.roll("Elf", &faces(total));
        assert_eq!(play.effects("Dwarf"), allys_effects, "{total}");
        assert_eq!(play.effects("Elf"), own_effects, "{total}");
        play.end_turn();
        assert_eq!(play.effects("Dwarf"), "", "it ends with the team's next turn");
    }
}

#[test]
fn recovering_takes_one_off_what_the_attacker_gains_from_that_target() {
    let mut play = social(&["Elf, A", "Noble, B, W5", "Page, B"]);
    play.declare("Elf", "Offensive; target:Noble, Page; with:S");
    play.roll("Elf", &faces(16));
    play.defend("Noble", "Defensive; with:W", &faces(13));
    assert_eq!(play.standing_and_decorum("Elf"), (2, 2));
    play.defend("Page", "Waive", &[]);
    assert_eq!(play.standing_and_decorum("Elf"), (2 + 1 + 2, 2));
}

#[test]
fn a_fall_costs_the_team_standing_even_if_an_ally_mends_it_that_turn() {
    let mut play = social(&["Elf, A, Decorum 1", "Dwarf, A", "Noble, B"]);
    play.declare("Elf", "Offensive; with:S");
    play.declare("Dwarf", "Manoeuvre; target:Elf; with:S; aim:restore");
    play.roll("Elf", &faces(3));
    play.roll("Dwarf", &faces(18));
    play.defend("Noble", "Waive", &[]);
    assert_eq!(play.standing_and_decorum("Elf"), (1, 1), "restored only to its start");
    assert_eq!(play.standing_and_decorum("Dwarf"), (1, 2));
}

#[test]
fn the_out_of_action_neither_act_nor_are_attacked_until_restored() {
    let mut play = social(&["Noble, B", "Elf, A", "Dwarf, A"]);
    play.adjust("Elf", "Decorum", -5);
    assert!(matches!(
        play.try_declare("Noble", "Offensive; target:Elf; with:S"),
        Err(Refusal::BadTarget { .. })
    ));
    play.end_turn();
    assert!(matches!(play.try_declare("Elf", "Pass"), Err(Refusal::OutOfAction(_))));
    play.declare("Dwarf", "Manoeuvre; target:Elf; with:S; aim:restore");
    play.roll("Dwarf", &faces(12));
    play.assert_said("back In Action");
    play.declare("Noble", "Offensive; target:Elf; with:S");
}

#[test]
fn withdrawing_lasts_until_the_characters_next_turn() {
    let mut play = social(&["Elf, A", "Noble, B"]);
    play.declare("Elf", "Manoeuvre; with:A; aim:withdraw");
    play.roll("Elf", &faces(12));
    assert!(matches!(play.try_declare("Noble", "Offensive; with:S"), Err(Refusal::NoTargets(_))));
    play.end_turn();
    play.end_turn();
    play.declare("Noble", "Offensive; with:S");
}

#[test]
fn repetition_looks_at_the_previous_round_only_and_keeps_defences_apart() {
    for setting in ["on", "off"] {
        let cast = ["Elf, A", "Noble, B, Standing 9"];
        let mut play = Play::new(ModeId::Social, &cast, &[("repetition", setting)]);

        for (statistic, repeats) in [("S", false), ("S", true), ("K", false), ("S", false)] {
            let has_disadvantage = repeats && setting == "on";
            play.declare("Elf", &format!("Offensive; with:{statistic}; aim:lower their Standing"));
            play.roll("Elf", &[5; 4]);
            assert_eq!(play.said.contains("d1 (Repetition)"), has_disadvantage);
            play.defend("Noble", &format!("Defensive; with:{statistic}"), &[1; 4]);
            assert_eq!(play.said.contains("d1 (Repetition)"), has_disadvantage);
            play.end_turn();
        }
    }
}

#[test]
fn a_next_action_modifier_skips_defences_and_survives_a_hand_back() {
    let mut play = social(&["Noble, B", "Page, B", "Elf, A"]);
    play.give("Elf", "a2");
    play.declare("Noble", "Offensive; with:S");
    play.declare("Page", "Pass");
    play.roll("Noble", &faces(12));
    play.defend("Elf", "Defensive; with:W", &faces(3));
    play.assert_said("3d6 (1, 1, 1)");
    play.declare("Elf", "Offensive; target:Page; with:S");
    play.remove("Page");
    play.declare("Elf", "Offensive; with:S");
    play.roll("Elf", &[6; 4]);
    play.assert_said("a2 (GM), d1 (changed plan)");
    assert_eq!(play.effects("Elf"), "");
}

#[test]
fn immediate_effects_land_as_each_target_answers_and_can_still_be_corrected() {
    let mut play =
        Play::new(ModeId::Social, &["Elf, A", "Noble, B", "Page, B"], &[("effects", "immediate")]);
    play.declare("Elf", "Offensive; target:Noble, Page; with:S; aim:lower their Decorum");
    play.roll("Elf", &faces(16));
    play.defend("Noble", "Waive", &[]);
    assert_eq!(play.standing_and_decorum("Noble"), (2, 0));
    assert_eq!(play.standing_and_decorum("Page"), (2, 2));
    play.correct(1, Some("Success"), None);
    play.defend("Page", "Waive", &[]);
    assert_eq!(play.standing_and_decorum("Noble"), (2, 1));
    assert_eq!(play.standing_and_decorum("Page"), (2, 1), "and nobody fell");
}

#[test]
fn correcting_an_attack_judges_its_defences_again_on_the_same_dice() {
    let mut play = Play::new(ModeId::Social, &["Elf, A", "Noble, B"], &[("auto-end-turn", "off")]);
    play.declare("Elf", "Offensive; with:S; aim:lower their Standing");
    play.roll("Elf", &faces(12));
    play.defend("Noble", "Defensive; with:W", &faces(14));
    play.correct(1, None, Some("b5"));
    play.assert_said("= **14** against 17: **Failure**");
    play.end_turn();
    assert_eq!(play.standing_and_decorum("Noble"), (0, 2));
}

#[test]
fn a_correction_that_undoes_a_fall_gives_back_the_defence() {
    let settings = [("effects", "immediate"), ("auto-end-turn", "off")];
    let mut play = Play::new(ModeId::Social, &["Elf, A", "Dwarf, A", "Noble, B"], &settings);
    play.declare("Elf", "Offensive; with:S; aim:lower their Decorum");
    play.declare("Dwarf", "Offensive; with:S; aim:lower their Standing");
    play.roll("Elf", &faces(18));
    play.roll("Dwarf", &faces(12));
    play.defend("Noble", "Waive", &[]);
    play.assert_said("cannot answer Dwarf");
    for (outcome, mods) in [(Some("Failure"), None), (None, Some("b1"))] {
        play.correct(1, outcome, mods);
        assert_eq!(
            play.standing_and_decorum("Noble"),
            (2, 2),
            "and the ruling outlasts a later bonus"
        );
    }
    play.defend("Noble", "Defensive; with:W", &faces(14));
    assert_eq!(play.standing_and_decorum("Noble"), (2, 2));
}

#[test]
fn declaring_again_keeps_the_gms_modifiers() {
    let mut play = social(&["Elf, A", "Dwarf, A", "Noble, B"]);
    play.declare("Elf", "Offensive; with:S");
    play.permit("Elf", Some("d2"));
    play.declare("Elf", "Offensive; with:K");
    play.declare("Dwarf", "Pass");
    play.roll("Elf", &[4; 5]);
    play.assert_said("Modifiers: d2 (GM)");
}

#[test]
fn an_ability_restores_decorum_only_to_where_it_began() {
    let mut play = social(&["Elf, A", "Noble, B"]);
    play.teach("Elf", "Poise", "single", "restore 2 Decorum");
    play.adjust("Elf", "Decorum", -1);
    play.declare("Elf", "Manoeuvre; with:S; aim:Poise");
    play.roll("Elf", &faces(13));
    assert_eq!(play.track("Elf", "Decorum"), 2);
}
