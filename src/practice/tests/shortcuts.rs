//! The GM's shortcuts do what a GM would.

use super::fights::{TABLE, crossroads_sf, l_con, yzyrra};
use super::tester::Tester;

#[test]
fn roll_for_npcs_answers_attacks_that_waited_behind_another() {
    let mut tester = l_con("", "Players");
    tester.play("ann /declare action:Attack\nann /declare action:Attack\nann /done\ndice 8 4 ...");
    tester.shows("gm press Roll for NPCs", "Waiting on Orrin to declare");
}

#[test]
fn spread_walks_past_nobody_who_can_be_attacked() {
    let mut tester = Tester::after(
        "gm /conflict start kind:Combat
        gm /conflict add name:Orc
        ann /character create name:Elf
        ann /conflict join
        bo /character create name:Odo
        bo /conflict join
        gm /conflict add name:Goblin
        gm /map create width:14 height:4
        gm /map place character:Elf at:E2
        gm /map place character:Odo at:E3
        gm /map place character:Orc at:L2
        gm /map place character:Goblin at:N2
        gm /map place character:Odo at:K2
        gm /map place character:Elf at:A2
        gm /conflict begin first:Opponents",
    );
    tester.posts(
        "gm /declare action:Attack as:all NPCs target:spread times:0 done:True",
        "Odo to defend against Orc and Goblin",
    );
}

#[test]
fn a_routine_goes_on_to_the_next_target_and_its_words_are_posted_once() {
    for target in ["weakest", "Orrin"] {
        let mut tester = l_con(
            "gm /conflict add name:Cub stats:PERC -3\ngm /gm damage who:Orrin amount:9",
            "Opponents",
        );
        tester.play(&format!(
            "gm /declare action:Attack as:all NPCs target:{target} times:0 done:True description:They come.
            dice 11 2 ..."
        ));
        tester.shows("bo /defend action:Dodge", "Wren to defend against Beast");
        tester.shows("ann /defend action:Dodge", "Wren to defend against Cub");
        tester.has_not_posted("handed back");
        assert_eq!(tester.posted_in(TABLE).matches("They come.").count(), 1);
    }
}

#[test]
fn a_group_is_armed_in_one_step() {
    let mut tester = crossroads_sf("Combat", "gm /conflict add name:Guard x2", "Opponents");
    tester.refused("gm /character weapon name:Pistol stats:Short as:everyone");
    tester.refused("ann /character weapon name:Pistol stats:Short as:all NPCs");
    tester.play("gm /character weapon name:Pistol stats:Short as:all NPCs");
    tester.shows("gm /character show name:Guard 2", "Pistol");
    tester.hides("gm /gm undo\ngm /character show name:Orc", "Pistol");
}

#[test]
fn a_held_action_that_only_the_gm_can_fire_has_a_button() {
    let mut tester = l_con("", "Players");
    tester.play("ann /declare action:Attack when:the bell rings");
    tester.refused("ann press Fire Wren's action");
    tester.posts("gm press Fire Wren's action", "held action is fired by the GM");
    tester.refused("gm press Fire Wren's action");
}

#[test]
fn a_refusal_says_that_there_are_no_stances() {
    let why = yzyrra("", "Players").refused("ann /stance stance:Wary");
    assert!(why.contains("has no stances"), "{why}");
}

#[test]
fn a_character_of_ones_own_is_told_of_its_weapon() {
    let mut tester = Tester::after("gm /conflict start encounter:Wolves at the Ford");
    tester.shows(
        "bo press Join\nbo press Make my own\nbo submit Merlin | WILL 4",
        "You start with a weapon",
    );
}
