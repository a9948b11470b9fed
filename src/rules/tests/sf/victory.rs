//! Winning a Social Conflict.

use super::{Play, faces};
use crate::report;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::GoalInput;
use crate::rules::play::cast::lifecycle::set_goal;
use crate::rules::play::cast::membership::ally_teams;
use crate::rules::play::view::summary::scoreboard;

const CAST: [&str; 5] = ["Elf, A", "Dwarf, A", "Noble, B", "Page, B", "Priest, C"];

fn with_goal(goal: GoalInput) -> Play {
    let mut play = Play::new(ModeId::Social, &CAST, &[("auto-end-turn", "off")]);
    play.step(|situation, context| set_goal(situation, &goal, context)).unwrap();
    play
}

fn with_target(standing: u32, scorer: &str) -> Play {
    with_goal(GoalInput {
        target: Some(standing),
        scorer: Some(scorer.into()),
        ..GoalInput::default()
    })
}

/// Makes the changes, ends the turn, and gives the verdict if there is one.
fn verdict_after(play: &mut Play, track: &str, changes: &[(&str, i32)]) -> Option<String> {
    for &(who, amount) in changes {
        play.adjust(who, track, amount);
    }
    assert!(!play.conflict().is_over(), "victory waits for the end of the turn");

    play.end_turn();
    if !play.conflict().is_over() {
        return None;
    }
    let last_section = scoreboard(&play.situation()).sections.pop().unwrap();
    Some(report::markdown(last_section.heading))
}

#[test]
fn team_standing_rounds_down() {
    let mut play = with_target(4, "team");
    assert_eq!(verdict_after(&mut play, "Standing", &[("Elf", 3)]), None);
    assert_eq!(verdict_after(&mut play, "Standing", &[("Dwarf", 1)]).unwrap(), "Victory for A");
}

#[test]
fn a_character_can_reach_the_target_for_their_team() {
    assert_eq!(
        verdict_after(&mut with_target(4, "any character"), "Standing", &[("Page", 2)]).unwrap(),
        "Victory for B"
    );
    let mut named = with_target(4, "Elf");
    assert_eq!(verdict_after(&mut named, "Standing", &[("Page", 2)]), None);
    assert_eq!(verdict_after(&mut named, "Standing", &[("Elf", 2)]).unwrap(), "Victory for A");
}

#[test]
fn teams_that_qualify_together_go_by_team_standing_or_draw() {
    for (priests_gain, verdict) in [(3, "Victory for C"), (2, "A draw")] {
        let mut play = with_target(4, "team");
        let gains = [("Elf", 4), ("Priest", priests_gain)];
        assert_eq!(verdict_after(&mut play, "Standing", &gains).unwrap(), verdict);
    }
}

#[test]
fn the_best_standing_wins_when_the_last_round_ends() {
    for (scorer, winner) in [("team", "Victory for C"), ("character", "Victory for A")] {
        let mut play = with_goal(GoalInput {
            rounds: Some(1),
            scorer: Some(scorer.into()),
            ..GoalInput::default()
        });
        assert_eq!(
            verdict_after(&mut play, "Standing", &[("Elf", 3), ("Dwarf", -2), ("Priest", 1)]),
            None
        );
        assert_eq!(verdict_after(&mut play, "Standing", &[]), None);
        assert_eq!(verdict_after(&mut play, "Standing", &[]).unwrap(), winner);
    }
}

#[test]
fn the_last_side_with_decorum_wins_whatever_the_standing() {
    let mut play = with_target(5, "team");
    play.adjust("Priest", "Standing", 9);
    assert_eq!(verdict_after(&mut play, "Decorum", &[("Priest", -2), ("Noble", -2)]), None);
    assert_eq!(verdict_after(&mut play, "Decorum", &[("Page", -2)]).unwrap(), "Victory for A");
}

#[test]
fn allies_win_together() {
    let mut play = with_goal(GoalInput::default());
    play.step(|situation, context| {
        ally_teams(situation, [&"C".into(), &"A".into()], false, context)
    })
    .unwrap();
    assert_eq!(
        verdict_after(&mut play, "Decorum", &[("Noble", -2), ("Page", -2)]).unwrap(),
        "Victory for A and C"
    );
}

#[test]
fn nobody_left_is_a_draw() {
    let everyone = ["Elf", "Dwarf", "Noble", "Page", "Priest"].map(|who| (who, -2));
    assert_eq!(
        verdict_after(&mut with_goal(GoalInput::default()), "Decorum", &everyone).unwrap(),
        "A draw"
    );
}

#[test]
fn eliminating_a_named_character_or_enough_of_them_wins() {
    let mut named =
        with_goal(GoalInput { eliminate: Some("Noble".into()), ..GoalInput::default() });
    assert_eq!(verdict_after(&mut named, "Decorum", &[("Dwarf", -2)]), None);
    // It is B's own turn, so both of its opponents qualify, and C has the higher Standing.
    assert_eq!(verdict_after(&mut named, "Decorum", &[("Noble", -2)]).unwrap(), "Victory for C");

    let mut counted = with_goal(GoalInput { eliminations: Some(2), ..GoalInput::default() });
    assert_eq!(verdict_after(&mut counted, "Decorum", &[("Priest", -2)]), None);
    assert_eq!(verdict_after(&mut counted, "Decorum", &[("Noble", -2)]).unwrap(), "Victory for A");
}

#[test]
fn the_side_that_did_it_wins_before_a_bystander() {
    let mut play = with_goal(GoalInput { eliminate: Some("Noble".into()), ..GoalInput::default() });
    play.adjust("Priest", "Standing", 5);
    assert_eq!(verdict_after(&mut play, "Decorum", &[("Noble", -2)]).unwrap(), "Victory for A");
}

#[test]
fn leaving_after_the_dice_does_not_change_the_verdict() {
    let leaves = |goal, aim, leaver| {
        let mut play = with_goal(goal);
        play.adjust("Priest", "Standing", -1);
        play.declare("Elf", &format!("Offensive; target:Noble; with:S; aim:{aim}"));
        play.declare("Dwarf", "Pass");
        play.roll("Elf", &faces(18));
        play.remove(leaver);
        play.load_dice(&faces(3));
        verdict_after(&mut play, "Standing", &[])
    };
    assert_eq!(
        leaves(GoalInput { target: Some(4), ..GoalInput::default() }, "raise", "Dwarf"),
        None
    );
    let named = GoalInput { eliminate: Some("Noble".into()), ..GoalInput::default() };
    assert_eq!(leaves(named, "lower their Decorum", "Noble").unwrap(), "Victory for A");
}
