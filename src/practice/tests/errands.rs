//! What a GM does to a character reaches the fight that they are in, from any thread.

use super::stage::{CAMPAIGN, Stage};

/// Imre is fighting at the docks, and Sela is not. The stage is in a private thread.
fn with_a_fight_elsewhere() -> Stage {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play(
        "in town/docks
        gm /conflict start
        gm /conflict add name:Rat
        ann /conflict join
        gm /conflict begin first:Players
        in town/!cellar
        mention",
    );
    stage
}

#[test]
fn harm_and_rest_land_in_the_fight_and_on_the_others_sheets() {
    let mut stage = with_a_fight_elsewhere();
    stage.shows("gm /gm damage who:party amount:3", "Passed on to the fight in");
    stage.shows("bo /character show", "Damage: 3");
    stage.shows("in town/docks\ngm /conflict status", "17/20");

    stage.play("in town\ngm /gm rest who:party");
    stage.hides("bo /character show", "Damage");
    stage.shows("in town/docks\ngm /conflict status", "20/20");
    stage.shows("gm /gm undo\ngm /conflict status", "17/20");
}

#[test]
fn an_effect_is_given_and_taken_off_in_the_fight() {
    let mut stage = with_a_fight_elsewhere();
    stage.play("gm /gm effect character:Imre effect:Soaked");
    stage.shows("in town/docks\ngm /conflict status", "Soaked");
    stage.play("in town\ngm /gm effect character:party effect:Soaked remove:True");
    stage.hides("in town/docks\ngm /conflict status", "Soaked");
}

#[test]
fn a_reason_stays_where_it_was_written() {
    let mut stage = with_a_fight_elsewhere();
    stage.shows("gm /gm adjust character:Imre track:HP by:-2 reason:Heron", "Heron");
    stage.shows("in town/docks\ngm /conflict status", "18/20");
    assert!(!stage.posted_in("town/docks").contains("Heron"));
}

#[test]
fn the_gm_hears_of_what_the_fight_refuses_and_undoes_nothing_else_unasked() {
    let mut stage = with_a_fight_elsewhere();
    stage.play("gm /gm damage who:Sela amount:3");
    stage.shows("gm /gm rest who:Imre", "Nothing was done in");
    assert!(stage.refused("gm /gm undo").contains("Undo anyway"));
    stage.shows("bo /character show", "Damage: 3");
}

#[test]
fn effects_given_and_taken_while_a_fight_gathers_are_in_it() {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play(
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
        let shown = stage.play(lines);
        assert!(shown.contains("Cursed") && !shown.contains("Soaked"), "{shown}");
    }
}

#[test]
fn an_undo_says_that_the_part_in_the_fight_would_stand() {
    let mut stage = with_a_fight_elsewhere();
    stage.play("gm /gm damage who:party amount:3");
    assert!(stage.refused("gm /gm undo").contains("another thread"));
    stage.hides("gm press Undo anyway\nbo /character show", "Damage");
}
