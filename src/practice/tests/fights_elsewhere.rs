//! What a GM does to a character reaches the fight that they are in, from any thread.

use super::tester::{CAMPAIGN, Tester};

/// Imre is fighting at the docks, and Sela is not. The tester is in a private thread.
fn with_a_fight_elsewhere() -> Tester {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "in town/docks
        gm /conflict start
        gm /conflict add name:Rat
        ann /conflict join
        gm /conflict begin first:Players
        in town/!cellar
        mention",
    );
    tester
}

#[test]
fn harm_and_rest_land_in_the_fight_and_on_the_others_sheets() {
    let mut tester = with_a_fight_elsewhere();
    tester.shows("gm /gm damage who:party amount:3", "Passed on to the fight in");
    tester.shows("bo /character show", "Damage: 3");
    tester.shows("in town/docks\ngm /conflict status", "17/20");

    tester.play("in town\ngm /gm rest who:party");
    tester.hides("bo /character show", "Damage");
    tester.shows("in town/docks\ngm /conflict status", "20/20");
    tester.shows("gm /gm undo\ngm /conflict status", "17/20");
}

#[test]
fn an_effect_is_given_and_taken_off_in_the_fight() {
    let mut tester = with_a_fight_elsewhere();
    tester.play("gm /gm effect character:Imre effect:Soaked");
    tester.shows("in town/docks\ngm /conflict status", "Soaked");
    tester.play("in town\ngm /gm effect character:party effect:Soaked remove:True");
    tester.hides("in town/docks\ngm /conflict status", "Soaked");
}

#[test]
fn a_reason_stays_where_it_was_written() {
    let mut tester = with_a_fight_elsewhere();
    tester.shows("gm /gm adjust character:Imre track:HP by:-2 reason:Heron", "Heron");
    tester.shows("in town/docks\ngm /conflict status", "18/20");
    assert!(!tester.posted_in("town/docks").contains("Heron"));
}

#[test]
fn the_gm_hears_of_what_the_fight_refuses_and_undoes_nothing_else_unasked() {
    let mut tester = with_a_fight_elsewhere();
    tester.play("gm /gm damage who:Sela amount:3");
    tester.shows("gm /gm rest who:Imre", "Nothing was done in");
    assert!(tester.refused("gm /gm undo").contains("Undo anyway"));
    tester.shows("bo /character show", "Damage: 3");
}

#[test]
fn effects_given_and_taken_while_a_fight_gathers_are_in_it() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "gm /gm effect character:Imre effect:Soaked
        in town/docks
        gm /conflict start
        gm /conflict add name:Rat
        ann /conflict join
        in town
        gm /gm effect character:Imre effect:Cursed
        gm /gm effect character:Imre effect:Soaked remove:True
        in town/docks
        gm /conflict begin first:Players",
    );
    for lines in ["gm /standing", "gm /conflict end\nann /character show"] {
        let shown = tester.play(lines);
        assert!(shown.contains("Cursed") && !shown.contains("Soaked"), "{shown}");
    }
}

#[test]
fn an_undo_says_that_the_part_in_the_fight_would_stand() {
    let mut tester = with_a_fight_elsewhere();
    tester.play("gm /gm damage who:party amount:3");
    assert!(tester.refused("gm /gm undo").contains("another thread"));
    tester.hides("gm press Undo anyway\nbo /character show", "Damage");
}
