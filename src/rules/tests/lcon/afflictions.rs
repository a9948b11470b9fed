//! The afflictions, and how long each lasts.

use super::{HIT, beast_and_wren, fight};
use crate::rules::model::fact::Refusal;

#[test]
fn three_afflictions_lower_a_maximum_until_a_full_rest() {
    let mut play = beast_and_wren();
    for affliction in ["Wounded", "Wounded", "Poisoned", "Burned"] {
        play.give("Wren", affliction);
    }
    play.adjust("Wren", "Stamina", -3);
    for (amount, left) in [(Some(1), [6, 3, 3]), (Some(9), [8, 3, 3]), (None, [10, 4, 4])] {
        play.rest("Wren", amount).unwrap();
        assert_eq!(play.pools("Wren"), left);
    }
}

#[test]
fn the_incapacitated_stay_down_and_die_of_unabsorbed_damage() {
    let mut play = fight(&["Beast, Beasts", "Wren, Players, STM 2 STR 4", "Moss, Players"], &[]);
    play.arm("Beast", "4 Crush");
    play.declare("Beast", "Attack; target:Wren");
    play.defend("Wren", "Dodge", HIT);
    play.adjust("Wren", "Stamina", 1);
    assert_eq!(play.effects("Wren"), "Incapacitated");
    play.act("Beast", "Finish Off", &[5]);
    assert_eq!(play.effects("Wren"), "Incapacitated");
    assert_eq!(play.pools("Wren"), [1, 0, 0]);
    play.end_turn();
    assert_eq!(play.whose_turn(), "Round 1 · Moss");
    play.end_turn();
    play.act("Beast", "Finish Off", &[5]);
    assert_eq!(play.effects("Wren"), "Dead");
    assert!(matches!(play.rest("Wren", None), Err(Refusal::Unharmed)));
}

#[test]
fn one_round_ends_as_the_order_comes_back_to_where_it_began() {
    let mut play = beast_and_wren();
    play.give("Wren", "Immobilised");
    play.end_turn();
    play.assert_refused("Wren", "Dash; to:toward Beast", "Immobilised");
    play.end_turn();
    assert_eq!(play.effects("Wren"), "");
}

#[test]
fn enraged_and_scared_force_a_stance() {
    for (affliction, die) in [("Enraged", "1d20"), ("Scared", "no die")] {
        let mut play = fight(&["Wren, Players", "Beast, Beasts"], &[]);
        play.give("Wren", affliction);
        play.assert_refused("Wren", "Stance; aim:Neutral", "holds them");
        play.declare("Wren", "Attack");
        play.defend("Beast", "Dodge", &[]);
        play.assert_said(die);
    }
}

#[test]
fn three_afflictions_give_disadvantage_on_one_statistic_each() {
    for (affliction, hindered) in [("Blind", "PERC"), ("Staggered", "DEXT"), ("Dazed", "WILL")] {
        for stat in ["PERC", "DEXT", "WILL"] {
            let mut play = fight(&["Wren, Players", "Beast, Beasts"], &[]);
            play.give("Wren", affliction);
            play.act("Wren", &format!("Check; with:{stat}"), &[9, 3, 1]);
            play.assert_said(if stat == hindered { "= **3**" } else { "= **9**" });
        }
    }
}

#[test]
fn exhausted_costs_an_action_of_the_next_turn_only() {
    let mut play = beast_and_wren();
    play.give("Beast", "Exhausted");
    for actions in [3, 2, 3] {
        assert_eq!(play.situation().actions_left(play.id("Beast")), actions);
        play.end_turn();
        play.end_turn();
    }
}

#[test]
fn confused_moves_a_turn_back_and_a_round_ends_where_it_would_have() {
    for (who, turns) in [("B", "1A 1C 1B 2A 2C 2B"), ("C", "1A 1B 2A 2C 2B 3A")] {
        let mut play = fight(&["A, Players", "B, Foes", "C, Players"], &[]);
        play.give(who, "Confused");
        for round_and_name in turns.split(' ') {
            let (round, name) = round_and_name.split_at(1);
            assert_eq!(play.whose_turn(), format!("Round {round} · {name}"));
            play.end_turn();
        }
    }
}
