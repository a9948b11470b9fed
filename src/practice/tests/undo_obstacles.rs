//! Where a step cannot be taken back truly, the GM is told why, and nothing changes unasked.

use super::tester::{CAMPAIGN, Tester};

/// Roll #3 has dealt Imre 4 damage, in a fight in `town/docks` that is over.
fn after_a_wound() -> Tester {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "in town/docks
        gm /conflict start
        gm /conflict add name:Rat stats:HP 30
        ann /conflict join
        dice 9 8 1 2
        gm /conflict begin first:Opponents
        dice 9 8 4
        gm /declare action:Attack target:Imre
        gm /conflict end",
    );
    tester
}

#[test]
fn a_correction_takes_no_healed_wound_off_a_later_one() {
    for place in ["town/docks", "town/chapel"] {
        let mut tester = after_a_wound();
        tester.play(&format!("in {place}\ngm /gm rest who:Imre\ngm /gm damage who:Imre amount:4"));
        tester.play("in town/docks");
        let why = tester.refused("gm /gm outcome roll:3 outcome:Failure");
        assert!(why.contains("Imre has been healed since"), "{why}");
        tester.shows("ann /character show", "Damage: 4");

        tester.play(&format!("in {place}\ngm /gm undo\ngm /gm undo\nin town/docks"));
        tester
            .hides("gm /gm outcome roll:3 outcome:Failure\nin town\nann /character show", "Damage");
    }
}

#[test]
fn wounds_that_only_add_up_are_taken_back_in_any_order() {
    let mut tester = after_a_wound();
    tester.play("in town/chapel\ngm /gm damage who:Imre amount:6\nin town/docks");
    tester.shows("gm /gm undo\ngm /gm undo\nin town\nann /character show", "Damage: 6");
}

#[test]
fn an_undo_takes_no_healed_wound_off_a_later_one() {
    let mut tester = after_a_wound();
    tester.play("in town/chapel\ngm /gm rest who:Imre\ngm /gm damage who:Imre amount:4");
    tester.play("in town/docks\ngm /gm undo");
    assert!(tester.refused("gm /gm undo").contains("**Imre** has been healed since"));
    tester.shows("gm press Undo anyway", "stays as it is");
    tester.refused("gm press Undo anyway");
    tester.shows("in town\nann /character show", "Damage: 4");
}

#[test]
fn an_undo_overwrites_no_later_edit_of_a_sheet() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "gm /conflict start
        ann /conflict join
        ann /character edit name:Imre stats:Agility 2
        in elsewhere
        ann /character edit name:Imre stats:Agility 3
        in town",
    );
    assert!(tester.refused("gm /gm undo").contains("sheet has changed since"));
}

#[test]
fn undoing_a_gift_that_has_been_used_up_makes_nothing_new() {
    for limit in ["max:3", ""] {
        let mut tester = Tester::after(CAMPAIGN);
        tester.play(&format!(
            "gm /track set name:Potions value:2 {limit} for:Imre
            in town/docks
            ann /track give name:Potions to:Sela amount:2
            in town/chapel
            bo /track change name:Potions by:-1
            in town/docks"
        ));
        let tracks = tester.play("gm /track show");
        assert!(tester.refused("gm /gm undo").contains("**Sela** · Potions has changed since"));
        tester.shows("gm /gm undo anyway:True", "The tracks stay as they are.");
        assert_eq!(tester.play("gm /track show"), tracks);
    }
}

#[test]
fn an_undo_straight_after_what_is_no_step_takes_back_nothing_unasked() {
    for stray in [
        "ann /say text:Wrong game.",
        "eve /character create name:Odo\neve /say text:Wrong game.",
        "cy /character create name:Odo\ncy /campaign join",
        "ann /roll dice:1d6",
        "gm /settings set name:deadline value:1 day",
    ] {
        let mut tester = Tester::after(CAMPAIGN);
        tester.play(&format!("bo /say text:Sela jumps [[1d20]].\n{stray}"));
        let why = tester.refused("gm /gm undo");
        assert!(why.contains("Nothing has been undone") && why.contains("Roll #1"), "{why}");
        tester.shows("gm press Undo anyway", "Roll #1 undone");
    }
}

#[test]
fn a_gm_who_is_going_back_step_by_step_is_not_asked_again() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play("bo /say text:One [[1d20]].\nann /say text:Talk.\nbo /say text:Two [[1d20]].");
    tester.shows("eve /roll dice:1d6\ngm /gm undo\ngm /gm undo", "Roll #1 undone");
}

#[test]
fn an_undone_inline_die_cannot_be_spent_on_another_roll() {
    for between in [
        "/roll dice:1d20 secret:True",
        "/roll dice:1d20",
        "/whisper to:GM text:[[1d20]]",
        "/say text:[[1d8]]",
    ] {
        let mut tester = Tester::after(CAMPAIGN);
        tester.play("gm /scene start name:One\ndice 1\nann /say text:I try [[1d20]]\ngm /gm undo");
        tester.play(&format!("dice 7 ...\nann {between}"));
        tester.shows("ann /say text:I try [[1d20]]", "1d20 (1)");
    }
}
