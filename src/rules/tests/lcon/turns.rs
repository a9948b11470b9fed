//! What fits in a turn, dashing, and the boons that a map shows.

use super::{HIT, beast_and_wren, fight};

#[test]
fn three_actions_of_which_two_roll_even_with_no_die() {
    let mut play = beast_and_wren();
    play.give("Beast", "Wary");
    play.declare("Beast", "Attack");
    play.declare("Beast", "Attack");
    play.assert_refused("Beast", "Check; with:WILL", "only two");
    play.declare("Beast", "Stance; aim:Focused");
    assert_eq!(play.attacks_on("Wren").len(), 2, "both can be answered at once");
    play.defend("Wren", "Dodge", &[5]);
    play.defend("Wren", "Dodge", &[5]);
    assert_eq!(play.whose_turn(), "Round 1 · Wren");
    assert_eq!(play.effects("Beast"), "Focused, Steady");
    play.end_turn();
    play.declare("Beast", "Free Action");
    assert_eq!(play.effects("Beast"), "Focused");
}

#[test]
fn a_dash_is_halved_when_not_preferred_but_never_below_a_metre() {
    for (dash, verb, far, near) in
        [(5, "Dash", "K5", "J5"), (5, "Dash (not", "H5", "G5"), (1, "Dash (not", "G5", "F5")]
    {
        let mut play = fight(&[&format!("Wren, Players, Dash {dash}"), "Beast, Beasts"], &[]);
        play.lay_out(&["Wren E5"]);
        play.assert_refused("Wren", &format!("{verb}; to:{far}"), "Choose a nearer square");
        play.declare("Wren", &format!("{verb}; to:{near}"));
        play.assert_said(&format!("from E5 to {near}"));
    }
}

#[test]
fn a_dash_stops_being_free_if_its_mover_dodges_or_blocks() {
    for (defence, is_free) in [("Dodge", false), ("Block", false), ("Resist", true)] {
        let mut play = beast_and_wren();
        play.give("Beast", "Wary");
        play.declare("Beast", "Attack; when:someone moves");
        play.declare("Wren", "Dash; to:toward Beast");
        play.defend("Wren", defence, &[19, 2]);
        assert_eq!(play.stamina("Wren"), 5, "a delayed attack rolls the reactive die");
        play.act("Wren", "Check; with:WILL", &[]);
        assert_eq!(play.try_declare("Wren", "Check; with:PERC").is_ok(), is_free, "{defence}");
    }
}

#[test]
fn a_queued_action_that_no_longer_works_is_handed_back() {
    let mut play = fight(&["Beast, Beasts", "Wren, Players, STM 1", "Moss, Players"], &[]);
    play.declare("Beast", "Attack; target:Wren");
    play.declare("Beast", "Attack; target:Wren");
    play.defend("Wren", "Dodge", HIT);
    play.assert_said("handed back");
    assert!(play.conflict().is_declaring(play.id("Beast")));
}

#[test]
fn neighbouring_allies_share_a_turn_in_blocks() {
    let cast = ["Wren, Players", "Moss, Players", "Beast, Beasts", "Fern, Players"];
    let mut play = fight(&cast, &[("turns", "blocks")]);
    assert_eq!(play.whose_turn(), "Round 1 · Wren and Moss");
    play.declare("Moss", "Pass");
    play.declare("Wren", "Pass");
    assert_eq!(play.said.matches("turn ends").count(), 1);
    assert_eq!(play.whose_turn(), "Round 1 · Beast");
    fight(&cast, &[]).assert_refused("Moss", "Pass", "not Moss's turn");
}

#[test]
fn a_map_shows_unified_supported_and_unbound_unless_the_gm_says_no() {
    let mut play = fight(&["Wren, Players", "Moss, Players", "Beast, Beasts"], &[]);
    play.lay_out(&["Wren B2", "Moss C3", "Beast J9"]);
    assert_eq!([play.effects("Wren"), play.effects("Beast")], ["Unified, Supported", "Unbound"]);
    play.lift("Wren", "Supported");
    assert_eq!(play.effects("Wren"), "not Supported, Unified");
    play.give("Wren", "Supported");
    assert_eq!(play.effects("Wren"), "Supported, Unified");
    for (square, boons) in [("V2", "Unified, Unbound"), ("W2", "Unbound")] {
        play.lay_out(&["Wren B2", &format!("Moss {square}")]);
        assert_eq!(play.effects("Moss"), boons);
    }
}
