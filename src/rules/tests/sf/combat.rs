use proptest::prelude::*;

use super::*;
use crate::rules::model::{ModeId, Opening, Owed, Terrain};
use crate::rules::play::cast::map::paint;
use crate::rules::play::gm::ruling::give_ruling;
use crate::rules::play::turn::perform::roll_owed;
use crate::testing::seeded;

/// A fight whose teams start Adjacent.
fn melee(cast: &[&str]) -> Play {
    let mut play = Play::gather(ModeId::Combat, cast, &[]);
    play.begin(Opening {
        first: Some("A".into()),
        range: Some("Adjacent".into()),
        ..Opening::default()
    });
    play
}

impl Play {
    /// Minor, Major, Mortal, armour hits and excess.
    fn marks(&self, who: &str) -> [i32; 5] {
        ["Minor wounds", "Major wounds", "Mortal wounds", "Armour hits", "Excess wounds"]
            .map(|track| self.track(who, track))
    }

    /// Elf's plain Success against Orc with `weapon`, and then Orc's turn passed.
    fn hit(&mut self, weapon: &str) {
        self.arm("Elf", weapon);
        self.declare("Elf", "Attack");
        self.roll("Elf", &faces(12));
        self.defend("Orc", "Waive", &[]);
    }
}

#[test]
fn each_outcome_of_an_attack() {
    let expected = [
        (16, [0, 1], ""),
        (12, [1, 0], ""),
        (10, [1, 0], "d1 on next action"),
        (8, [0, 0], "a1 on next action"),
        (7, [0, 0], ""),
    ];
    for (total, wounds, effects) in expected {
        let mut play = melee(&["Elf, A", "Orc, B, T1"]);
        play.declare("Elf", "Attack");
        play.roll("Elf", &faces(total));
        play.defend("Orc", "Resist", &faces(9));
        assert_eq!(
            (&play.marks("Orc")[..2], play.effects("Elf").as_str()),
            (&wounds[..], effects),
            "{total}"
        );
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
        play.hit(weapon);
        assert_eq!(
            (play.marks("Orc"), play.conflict().is_over()),
            (marks, marks[4] > 0),
            "{weapon}"
        );
    }
}

#[test]
fn healing_a_wound_brings_a_character_back() {
    let mut play = melee(&["Elf, A", "Orc, B", "Goblin, B"]);
    play.adjust("Orc", "Mortal", 2);
    assert!(!play.now().is_able(play.id("Orc")));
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
        let round = play.conflict().turn_ticket();
        turn.iter().for_each(|action| play.declare("Elf", action));
        if play.conflict().turn_ticket() == round {
            play.next();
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
        let mut play = Play::gather(ModeId::Combat, &["Elf, A", "Orc, B"], &[]);
        play.begin(Opening {
            first: Some("A".into()),
            range: Some(range.into()),
            ..Opening::default()
        });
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
    play.next();
    play.next();
    play.assert_refused("Elf", "Attack", "empty");
    play.declare("Elf", "Reload");
    assert_eq!(play.effects("Elf").matches("Weapon reloaded 2/3").count(), 1);
    play.next();
    play.declare("Elf", "Reload");
    play.declare("Elf", "Channel");
    assert!(
        play.effects("Elf").ends_with("Weapon channelled 1/1")
            && !play.effects("Elf").contains("fired")
    );
}

#[test]
fn a_held_action_is_lost_at_the_next_turn_and_ignores_other_people() {
    let mut play = melee(&["Elf, A", "Orc, B", "Goblin, B"]);
    play.declare("Elf", "Quick Attack; when:if the Goblin attacks.");
    play.declare("Orc", "Attack");
    play.declare("Goblin", "Pass");
    assert!(!play.said.contains("interrupts"));
    play.next();
    play.assert_said("held Quick Attack was not used");
}

#[test]
fn an_interruption_that_misses_lets_the_action_go_on() {
    let mut play = Play::new(ModeId::Combat, &["Elf, A", "Orc, B"], &[]);
    play.declare("Elf", "Quick Attack; when:someone comes in range");
    play.dice.0 = [1; 4].into();
    play.declare("Orc", "Charge");
    play.assert_said("Quick Attack against Orc at Adjacent range");
    assert_eq!(play.now().debts().len(), 1, "the Charge waits for the answer");
    play.defend("Orc", "Dodge", &faces(18));
    play.roll("Orc", &faces(12));
    play.defend("Elf", "Waive", &[]);
    assert_eq!(play.marks("Elf")[0], 1);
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
        play.next();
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
    play.dice.0 = [1, 4, 6, 2, 2, 1, 6].into();
    play.begin(Opening {
        surprised: Some("A, B, Cub".into()),
        stat: Some("C".into()),
        ..Opening::default()
    });
    play.assert_said("Wolf, then Orc, then Dwarf, then Elf, then Cub, then Goblin. Turn order: C, then B, then A.");
}

fn combat_action() -> impl Strategy<Value = String> {
    prop_oneof![
        "(Attack|Quick Attack|Charge|Brace|Wait|Activate Ability); target:(Elf|Dwarf|Orc|Goblin)",
        "(Move|Run|Walk|Crawl|Climb|Leap); to:([A-F][1-5]|toward Elf|toward Orc|away from Goblin)",
        "(Quick Attack|Jump|Move; to:toward Dwarf); when:someone (moves|attacks|charges|comes in range)",
        "Stand|Reload|Pass|Stance; aim:Offensive|Quick Attack; target:Orc; replace",
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_fight_can_always_be_moved_on(
        has_map in any::<bool>(),
        steps in prop::collection::vec((0..6usize, combat_action(), prop::array::uniform32(1..=6u32)), 80),
    ) {
        let cast = ["Elf, A", "Dwarf, A", "Orc, B, Size 2", "Goblin, B"];
        let mut play = Play::new(ModeId::Combat, &cast, &[]);
        play.arm("Elf", "Short, reload 1");
        if has_map {
            play.step(|c, cx| create_map(c, 6, 5, cx)).unwrap();
            play.step(|c, cx| paint(c, &"C1:C2".into(), Terrain::Difficult, cx)).unwrap();
        }
        for (choice, action, faces) in steps {
            let Ok(conflict) = play.state.conflict() else { break };
            let (debts, turn) = (conflict.debts(), conflict.turn_ticket());
            let debt = debts[choice % debts.len()].clone();
            play.dice.0 = faces.into();
            match debt.owed {
                Owed::Declaration(_) if choice == 5 => {
                    play.next();
                    prop_assert_ne!(play.conflict().turn_ticket(), turn);
                }
                Owed::Declaration(_) => drop(play.try_declare(debt.name.as_str(), &action)),
                Owed::Ruling(_) => play.step(|c, cx| give_ruling(c, debt.ticket, (true, None), cx)).unwrap(),
                _ => play.step(|c, cx| {
                    roll_owed(c, debt.ticket, cx);
                    Ok(())
                }).unwrap(),
            }
            let mut squares: Vec<_> = play.conflict().cast.present().flat_map(|(_, a)| a.condition.place).flat_map(|p| p.squares()).collect();
            squares.sort();
            prop_assert!(squares.windows(2).all(|pair| pair[0] != pair[1]), "two stand on one square: {}", play.said);
            prop_assert!(play.now().debts().iter().all(|debt| debt.owed != Owed::EndOfTurn), "stuck: {}", play.said);
        }
    }
}

#[test]
fn waiving_a_poor_attack_does_not_make_it_miss() {
    let mut play = melee(&["Elf, A", "Orc, B"]);
    play.declare("Elf", "Attack");
    play.roll("Elf", &faces(3));
    play.defend("Orc", "Waive", &[]);
    assert_eq!(play.marks("Orc")[0], 1);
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
    let mut play = Play::gather(ModeId::Combat, &["Elf, A", "Dwarf, A", "Orc, B"], &[]);
    play.begin(Opening {
        first: Some("A".into()),
        range: Some("Very Long".into()),
        ..Opening::default()
    });
    play.declare("Elf", "Move; to:toward Orc");
    play.declare("Dwarf", "Move; to:toward Orc");
    play.next();
    play.assert_said("Orc: Long to Elf's group");
    play.assert_said("Together: Elf and Dwarf");
    play.next();
    play.declare("Elf", "Move; to:toward Orc");
    play.next();
    play.assert_said("Dwarf: Close to Elf");
}

#[test]
fn an_ability_lasts_through_its_users_next_turn_and_only_a_single_one_can_be_held() {
    let mut play = melee(&["Elf, A", "Orc, B"]);
    play.teach("Elf", "Hex", "double", "Unaware; Prone; Brawn −1 for 2 rounds");
    play.assert_refused("Elf", "Activate; target:Orc; when:someone moves", "would take 3 actions");
    play.declare("Elf", "Activate; target:Orc");
    let turns = [(); 5].map(|()| {
        let effects = play.effects("Orc");
        play.next();
        effects
    });
    let all = "Unaware, Prone, Brawn −1";
    assert_eq!(turns, [all, all, "Prone, Brawn −1", "Prone, Brawn −1", "Prone"]);
}

#[test]
fn overruling_the_shot_that_stopped_a_charge_gives_the_turn_back() {
    let cast = ["Elf, A", "Orc, B, Minor 0 Major 0 Mortal 0"];
    let mut play = Play::new(ModeId::Combat, &cast, &[("auto-end-turn", "off")]);
    play.arm("Elf", "Short, channel 1");
    play.assert_refused("Elf", "Quick Attack; when:someone charges", "Channel it first");
    play.arm("Elf", "Short");
    play.declare("Elf", "Quick Attack; when:someone charges");
    play.next();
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
