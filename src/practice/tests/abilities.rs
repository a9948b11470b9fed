//! No part of an ability is skipped, and none does more than it says.

use super::fights::{crossroads_sf, l_con, yzyrra};

#[test]
fn an_instant_ability_can_wait_for_its_user_to_fall() {
    let ability = "ann /character ability name:Last Stand speed:Instant text:Incapacitated, spend 4 SPR: cure Incapacitated";
    let mut tester = l_con(ability, "Opponents");
    tester.posts("gm /gm damage who:Wren amount:20", "Last Stand goes off");
    tester.shows("ann /standing", "STM 1/20, STR 4/4, SPR 0/4");
}

#[test]
fn reviving_gives_a_point_only_where_nothing_heals() {
    for (text, stamina) in
        [("cure Incapacitated; heal 3 STM", "STM 3/10"), ("cure Incapacitated", "STM 1/10")]
    {
        let mut tester =
            l_con(&format!("ann /character ability name:Revive text:{text}"), "Players");
        tester.play("gm /gm damage who:Orrin amount:10\nann /declare action:Revive target:Orrin");
        tester.shows("ann /standing", stamina);
    }
}

#[test]
fn an_unread_effect_of_a_constant_ability_goes_with_each_winning_blow() {
    let mut tester = l_con(
        "ann /character ability name:Brutal text:+1 DMG; knock target over speed:Constant",
        "Players",
    );
    tester.play("ann /declare action:Attack\ndice 2 11\ngm /defend action:Dodge");
    tester.has_not_posted("Wren's result");
    tester.posts(
        "ann /declare action:Attack\ndice 11 2\ngm /defend action:Dodge",
        "2 basic damage, the GM rules on “knock target over”",
    );
}

#[test]
fn any_other_unplayed_part_of_a_passive_ability_is_put_to_the_gm_once() {
    let ability = "ann /character ability name:Owl text:sees in the dark speed:Constant";
    for mut tester in [l_con(ability, "Players"), crossroads_sf("Combat", ability, "Players")] {
        tester.posts(
            "gm /gm next\ngm /gm next",
            "Owl has a part for the GM to rule on: “sees in the dark”",
        );
        let channel = tester.posted_in(super::fights::TABLE);
        assert_eq!(channel.matches("has a part").count(), 1, "{channel}");
    }
}

#[test]
fn crossroads_sf_has_passive_abilities_and_weapons_with_modifiers() {
    let gear = "ann /character ability name:Keen text:Advantage on attacks; +1 Brawn speed:passive
        ann /character ability name:Slow text:d1 on Avoidance Rolls speed:passive
        ann /character weapon name:Sabre stats:Brawn, 1 Minor, a1";
    let mut tester = crossroads_sf("Combat", gear, "Players");
    tester.refused("ann /declare action:Activate Ability with:Keen");
    tester.play("ann /declare action:Attack with:Sabre\ndice 1 1 4 4 4");
    tester.posts("ann /roll", "🎲 13");
    tester.play("gm /roll\ngm /declare action:Attack\ndice 3 3 3\ngm /roll\ndice 6 2 2 2");
    tester.posts("ann /defend action:Dodge", "against Dodge 6");
}

#[test]
fn a_modifier_on_attacks_is_for_no_other_roll() {
    let mut tester = crossroads_sf("Combat", "", "Players");
    tester.play("gm /gm effect character:Elf effect:b5 on attacks");
    tester.play(
        "ann /declare action:Jump with:Agility\nann /declare action:Quick Attack\ndice 2 ...",
    );
    tester.posts("ann /roll", "🎲 6");
    tester.has_posted("🎲 11");
}

#[test]
fn evasion_is_rolled_as_what_it_is() {
    let mut tester = yzyrra("gm /settings set name:evasion-base value:9", "Players");
    tester.shows("ann /roll stat:Melee Evasion", "Melee Evasion (10)");
    tester.shows("ann /roll stat:Ranged Evasion", "Ranged Evasion (12)");
}

#[test]
fn a_time_out_of_action_shows_its_end_and_decides_nothing() {
    let mut tester = crossroads_sf("Combat", "", "Players");
    tester.play("gm /gm effect character:Orc effect:Out of Action rounds:2");
    tester.shows("ann /standing", "Out of Action until round 3");
    tester.posts("ann /done\nann /done", "back In Action");

    tester.play("gm /gm effect character:everyone effect:Out of Action rounds:3");
    tester.has_not_posted("is over");
    tester.posts("gm /gm effect character:Orc effect:Out of Action", "is over");
}

#[test]
fn a_round_out_of_action_costs_one_turn() {
    let mut tester = yzyrra("", "Opponents");
    tester.play("gm /gm effect character:Wight effect:Out of Action rounds:1\nann /done");
    tester.shows("bo /done", "Next: Round 2 · Wight");
}
