use proptest::prelude::*;

use super::*;
use crate::rules::model::{ModeId, Owed, Refusal};
use crate::rules::play::gm::ruling::permit;
use crate::rules::play::turn::defend::defend;
use crate::testing::seeded;

/// Totals for each outcome against 10, best first.
const TOTALS: [u32; 5] = [16, 12, 10, 8, 7];

fn social(cast: &[&str]) -> Play {
    Play::new(ModeId::Social, cast, &[])
}

impl Play {
    fn scores(&self, who: &str) -> (i32, i32) {
        (self.track(who, "Standing"), self.track(who, "Decorum"))
    }
}

#[test]
fn each_outcome_of_an_offensive_action_against_two_targets() {
    let expected = [
        ((2, 2), 1, ""),
        ((2, 2), 2, ""),
        ((2, 1), 2, ""),
        ((2, 2), 3, "a1 on next action"),
        ((2, 1), 3, ""),
    ];
    for (total, (attacker, target, effects)) in TOTALS.into_iter().zip(expected) {
        let mut play = social(&["Elf, A", "Noble, B, Standing 3", "Page, B, Standing 3"]);
        play.declare("Elf", "Offensive; target:Noble, Page; with:S; aim:lower their Standing");
        play.roll("Elf", &faces(total));
        assert_eq!(
            (play.scores("Elf"), play.track("Noble", "Standing")),
            (attacker, 3),
            "only the actor's part is at once"
        );
        play.defend("Noble", "Waive", &[]);
        play.defend("Page", "Waive", &[]);
        assert_eq!(
            ["Noble", "Page"].map(|who| play.track(who, "Standing")),
            [target; 2],
            "{total}"
        );
        assert_eq!(
            (play.scores("Elf"), play.effects("Elf").as_str()),
            (attacker, effects),
            "{total}"
        );
    }
}

#[test]
fn each_outcome_of_a_defence() {
    let expected = [
        ((3, 3), ""),
        ((3, 2), ""),
        ((3, 2), "d1 on next action"),
        ((2, 2), "a1 on next action"),
        ((2, 2), ""),
    ];
    for (total, (scores, effects)) in TOTALS.into_iter().zip(expected) {
        let mut play = social(&["Elf, A", "Noble, B"]);
        play.declare("Elf", "Offensive; with:S");
        // A poor attack leaves the difficulty as the number to beat.
        play.roll("Elf", &faces(3));
        play.defend("Noble", "Defensive; with:W; aim:raise my Standing", &faces(total));
        assert_eq!(
            (play.scores("Noble"), play.effects("Noble").as_str()),
            (scores, effects),
            "{total}"
        );
    }
}

#[test]
fn each_outcome_of_a_manoeuvre() {
    let expected = [
        ("a2 on defences", ""),
        ("a1 on defences", ""),
        ("a1 on defences", "d1 on next action"),
        ("", "a1 on next action"),
        ("", ""),
    ];
    for (total, (ally, own)) in TOTALS.into_iter().zip(expected) {
        let mut play = social(&["Elf, A", "Dwarf, A", "Noble, B"]);
        play.declare("Elf", "Manoeuvre; target:Dwarf; with:S; aim:defences");
        play.declare("Dwarf", "Pass");
        play.roll("Elf", &faces(total));
        assert_eq!([play.effects("Dwarf"), play.effects("Elf")], [ally, own], "{total}");
        play.next();
        assert_eq!(play.effects("Dwarf"), "", "it ends with the team's next turn");
    }
}

#[test]
fn recovering_takes_one_off_what_the_attacker_gains_from_that_target() {
    let mut play = social(&["Elf, A", "Noble, B, W5", "Page, B"]);
    play.declare("Elf", "Offensive; target:Noble, Page; with:S");
    play.roll("Elf", &faces(16));
    play.defend("Noble", "Defensive; with:W", &faces(13));
    assert_eq!(play.scores("Elf"), (2, 2));
    play.defend("Page", "Waive", &[]);
    assert_eq!(play.scores("Elf"), (2 + 1 + 2, 2));
}

#[test]
fn a_fall_costs_the_team_standing_even_if_an_ally_mends_it_that_turn() {
    let mut play = social(&["Elf, A, Decorum 1", "Dwarf, A", "Noble, B"]);
    play.declare("Elf", "Offensive; with:S");
    play.declare("Dwarf", "Manoeuvre; target:Elf; with:S; aim:restore");
    play.roll("Elf", &faces(3));
    play.roll("Dwarf", &faces(18));
    play.defend("Noble", "Waive", &[]);
    assert_eq!(
        [play.scores("Elf"), play.scores("Dwarf")],
        [(1, 1), (1, 2)],
        "restored only to its start"
    );
}

#[test]
fn the_out_of_action_neither_act_nor_are_attacked_until_restored() {
    let mut play = social(&["Noble, B", "Elf, A", "Dwarf, A"]);
    play.adjust("Elf", "Decorum", -5);
    assert!(matches!(
        play.try_declare("Noble", "Offensive; target:Elf; with:S"),
        Err(Refusal::BadTarget { .. })
    ));
    play.next();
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
    play.next();
    play.next();
    play.declare("Noble", "Offensive; with:S");
}

#[test]
fn repetition_looks_at_the_previous_round_only_and_keeps_defences_apart() {
    for (setting, expected) in [("on", [false, true, false, false]), ("off", [false; 4])] {
        let mut play = Play::new(
            ModeId::Social,
            &["Elf, A", "Noble, B, Standing 9"],
            &[("repetition", setting)],
        );
        let rounds = ["S", "S", "K", "S"].map(|stat| {
            play.declare("Elf", &format!("Offensive; with:{stat}; aim:lower their Standing"));
            play.roll("Elf", &[5; 4]);
            let repeated = play.said.contains("d1 (Repetition)");
            play.defend("Noble", &format!("Defensive; with:{stat}"), &[1; 4]);
            assert_eq!(play.said.contains("d1 (Repetition)"), repeated);
            play.next();
            repeated
        });
        assert_eq!(rounds, expected);
    }
}

#[test]
fn a_next_action_modifier_skips_defences_and_survives_a_hand_back() {
    let mut play = social(&["Noble, B", "Page, B", "Elf, A"]);
    let elf = play.id("Elf");
    play.step(|c, cx| give_effect(c, elf, &words("a2"), None, cx)).unwrap();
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
    assert_eq!([play.scores("Noble"), play.scores("Page")], [(2, 0), (2, 2)]);
    play.correct(1, Some("Success"), None);
    play.defend("Page", "Waive", &[]);
    assert_eq!([play.scores("Noble"), play.scores("Page")], [(2, 1); 2], "and nobody fell");
}

#[test]
fn correcting_an_attack_judges_its_defences_again_on_the_same_dice() {
    let mut play = Play::new(ModeId::Social, &["Elf, A", "Noble, B"], &[("auto-end-turn", "off")]);
    play.declare("Elf", "Offensive; with:S; aim:lower their Standing");
    play.roll("Elf", &faces(12));
    play.defend("Noble", "Defensive; with:W", &faces(14));
    play.correct(1, None, Some("b5"));
    play.assert_said("= **14** against 17: **Failure**");
    play.next();
    assert_eq!(play.scores("Noble"), (0, 2));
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
        assert_eq!(play.scores("Noble"), (2, 2), "and the ruling outlasts a later bonus");
    }
    play.defend("Noble", "Defensive; with:W", &faces(14));
    assert_eq!(play.scores("Noble"), (2, 2));
}

#[test]
fn declaring_again_keeps_the_gms_modifiers() {
    let mut play = social(&["Elf, A", "Dwarf, A", "Noble, B"]);
    play.declare("Elf", "Offensive; with:S");
    play.step(|c, cx| permit(c, &"Elf".into(), Some(&"d2".into()), false, cx)).unwrap();
    play.declare("Elf", "Offensive; with:K");
    play.declare("Dwarf", "Pass");
    play.roll("Elf", &[4; 5]);
    play.assert_said("Modifiers: d2 (GM)");
}

const TEAM: [&str; 3] = ["Elf", "Dwarf", "Human"];
const FOES: [&str; 2] = ["Noble", "Page"];

fn declaration() -> impl Strategy<Value = String> {
    prop_oneof![
        "Offensive; with:S; target:(Noble|Page|Noble, Page); aim:(raise|lower their Standing|lower their Decorum)",
        "Manoeuvre; with:S; target:(Elf|Dwarf|Human); aim:(next action|defences|restore|withdraw)",
    ]
}

fn defence() -> impl Strategy<Value = String> {
    "Waive|Defensive; with:W; aim:(recover|raise|lower their Standing|lower their Decorum)"
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn posting_order_does_not_change_a_turn(
        starts in prop::array::uniform5((0..3, 1..3)),
        actions in prop::array::uniform3((declaration(), 3..=18u32)),
        defences in prop::array::uniform3(prop::array::uniform2((defence(), 3..=18u32))),
        orders in prop::array::uniform2(prop::collection::vec(any::<prop::sample::Index>(), 12)),
    ) {
        let cast = TEAM.iter().map(|who| (who, "A")).chain(FOES.iter().map(|who| (who, "B"))).zip(starts);
        let cast: Vec<_> = cast.map(|((who, team), (s, d))| format!("{who}, {team}, Standing {s} Decorum {d}")).collect();
        let results = orders.map(|order| {
            let mut play = social(&cast.iter().map(String::as_str).collect::<Vec<_>>());
            let turn = play.conflict().turn_ticket();
            for choice in order {
                if play.conflict().turn_ticket() != turn {
                    break;
                }
                let debt = choice.get(&play.now().debts()).clone();
                let place = |among: &[&str], id| among.iter().position(|who| play.id(who) == id).unwrap();
                match debt.owed {
                    Owed::Declaration(id) => play.declare(debt.name.as_str(), &actions[place(&TEAM, id)].0.clone()),
                    Owed::Roll(id) => play.roll(debt.name.as_str(), &faces(actions[place(&TEAM, id)].1)),
                    Owed::Defence { target, attacker } => {
                        let (text, total) = &defences[place(&TEAM, attacker)][place(&FOES, target)];
                        play.dice.0 = faces(*total).into();
                        play.step(|c, cx| defend(c, debt.ticket, &input(text), cx)).unwrap();
                    }
                    other => unreachable!("{other:?}"),
                }
            }
            assert_ne!(play.conflict().turn_ticket(), turn);
            let result = |who: &&str| {
                let mut effects: Vec<_> = play.effects(who).split(", ").map(String::from).collect();
                effects.sort();
                (play.scores(who), effects)
            };
            (TEAM.iter().chain(&FOES).map(result).collect::<Vec<_>>(), play.conflict().is_over())
        });
        prop_assert_eq!(&results[0], &results[1]);
    }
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
