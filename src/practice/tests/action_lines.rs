//! An action's line says what landed, in its game's words, and what a defender's choice turns on.

use super::fights::{crossroads_sf, l_con, yzyrra};

#[test]
fn healing_and_damage_are_told_as_far_as_they_went() {
    let mut tester = l_con("ann /character ability name:Mend text:heal 5 STM", "Players");
    tester.posts("ann /declare action:Mend", "Stamina unchanged");
    tester.posts("gm /gm damage who:Wren amount:2\nann /declare action:Mend", "Stamina +2");
    tester.has_not_posted("Stamina +5");

    let mut tester = yzyrra("gm /character weapon name:Maul stats:1d4+40 as:Wight", "Opponents");
    tester.posts(
        "dice 9 8 1\ngm /declare action:Attack with:Maul target:Imre",
        "HP −20, **Out of Action**",
    );
}

#[test]
fn what_is_absorbed_is_told_with_the_blow() {
    let mut tester = l_con("ann /character weapon name:Buckler stats:block 1", "Opponents");
    tester.posts("gm /declare action:Attack with:Claws target:Wren", "Claws at Wren (5 Slash)");
    tester.posts(
        "dice 9 2\nann /defend action:Block absorb:3",
        "hits · 5 Slash damage, Stamina −2, Strength −3 · 🎲 against Block 7",
    );
}

#[test]
fn a_blow_that_has_yet_to_land_is_no_wound() {
    let mut tester =
        crossroads_sf("Combat", "ann /character edit name:Elf stats:AV 2", "Opponents");
    tester.posts("gm /declare action:Attack\ndice 5 4 4\ngm /roll", "awaits the defence · 🎲 13");
    tester.posts(
        "dice 3 3 4\nann /defend action:Dodge",
        "hits · 1 Minor damage · 🎲 13 against Dodge 10",
    );
    tester.has_posted("Armour hits 0 → 1");
}

#[test]
fn a_death_is_told_and_its_player_is_called() {
    let mut tester = l_con("", "Opponents");
    tester.play("gm /gm damage who:Orrin amount:10");
    tester.posts("gm /declare action:Finish Off with:Claws target:Orrin", "Dead");
    tester.has_posted("your character is dead");
}

#[test]
fn a_counter_attack_that_loses_is_told() {
    let mut tester = l_con("", "Players");
    tester.play("ann /declare action:Attack when:someone attacks me\nbo /done\ndice 11 2");
    tester.posts("gm /declare action:Attack with:Claws target:Wren", "against Counter-Attack 7");
}

#[test]
fn a_contest_is_told_by_its_outcome_with_either_sides_complication() {
    let mut tester = yzyrra("", "Players");
    tester.play("ann /declare action:Minor contested strain with:Lore target:Wight\ndice 5 3 4 3");
    tester.posts("gm /defend with:WIT", "Tie · nothing changes · 🎲 9 against Wits 9");

    let mut tester = yzyrra("", "Opponents");
    tester.play("gm /declare action:Minor contested strain with:WIT target:Imre\ndice 5 3 1 1");
    tester.posts("ann /defend with:WIT", "the GM adds a complication for the defender");
}

#[test]
fn a_social_defender_knows_how_the_offensive_went() {
    let mut tester = crossroads_sf("Social", "", "Opponents");
    tester.play("gm /declare action:Offensive with:Social description:Pah.\ndice 4 4 3");
    tester.posts("gm /roll", "Partial Success · awaits the defence");
    tester.posts(
        "dice 6 6 3\nann /defend with:Willpower description:Hm.",
        "Partial Success · answered with a Success (recover)",
    );
}

#[test]
fn a_lost_turn_and_the_end_of_an_effect_are_told() {
    let mut tester = yzyrra("", "Opponents");
    tester.posts(
        "gm /gm effect character:Imre effect:Stun 5\ngm /done",
        "**Imre** loses the turn: Stun 5",
    );
    tester.posts("bo /done", "no longer Stun 5");
}

#[test]
fn a_corrected_result_stands_where_the_old_one_is_struck_out() {
    let mut tester = crossroads_sf("Combat", "", "Opponents");
    tester.play("gm /declare action:Attack\ndice 5 5 5 2 2 3\ngm /roll\nann /defend action:Dodge\nann /done");
    tester.play("gm /declare action:Attack");
    tester.posts(
        "gm /gm outcome roll:1 mods:n12",
        "**(corrected)** · is dodged · 🎲 3 against Dodge 7",
    );
    tester.has_not_posted("Nothing that players can see");

    // The present turn still has its own message.
    tester.shows("dice 4 4 4\ngm /roll", "(edited)");
}

#[test]
fn an_overruled_one_and_one_has_no_complication() {
    let mut tester = yzyrra("", "Players");
    tester.play("dice 1 1\nann /declare action:Attack\ndice 2");
    let corrected = tester.play("gm /gm outcome roll:4 outcome:Success");
    let standing = corrected.rsplit("(corrected)").next().unwrap();
    assert!(standing.contains("hits") && !standing.contains("complication"), "{corrected}");
}

#[test]
fn an_action_that_was_never_done_is_struck_out() {
    let mut tester = crossroads_sf("Social", "", "Players");
    tester.play("ann /declare action:Offensive with:Social description:A jibe.");
    tester.play("ann /declare action:Manoeuvre with:Cognisance description:A look round.");
    tester.posts("gm /gm permit character:Elf", "~~Offensive at Orc");
    tester.has_not_posted("A jibe.\n");
    tester.has_not_posted("Asks the GM");
}

#[test]
fn only_crossroads_sf_writes_modifiers_in_letters() {
    for (mut tester, name, stat, advantage) in [
        (yzyrra("", "Players"), "Imre", "AGI", "Bloom"),
        (l_con("", "Players"), "Wren", "DEXT", "Advantage"),
    ] {
        let words = format!("{advantage} and +2 on next action");
        tester.posts(&format!("gm /gm effect character:{name} effect:a1 b2"), &words);
        tester.play(&format!("gm /gm effect character:{name} effect:a1 b2 remove:True"));
        tester.hides(&format!("ann /roll stat:{stat} mods:+1"), "b1");
        tester.has_not_posted("b2 on");
    }
    crossroads_sf("Combat", "", "Players").posts("gm /gm effect character:Elf effect:+2", "b2 on");
}

#[test]
fn correcting_an_offensive_tells_its_answer_afresh() {
    let mut tester = crossroads_sf("Social", "", "Players");
    tester
        .play("ann /declare action:Offensive with:Social aim:lower their Decorum description:Ha.");
    tester.play("dice 4 4 4\nann /roll\ndice 5 5 5\ngm /defend with:Willpower description:Hm.");
    tester.posts(
        "gm /gm outcome roll:1 outcome:Great Success",
        "Great Success · answered with a Success (recover) · Decorum −1 · 🎲 12 against Willpower 15",
    );
}
