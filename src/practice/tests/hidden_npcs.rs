//! The players learn nothing of a hidden NPC until it acts or is found.

use rand::RngExt;

use super::fights::{self, TABLE};
use super::games::{FIGHT_THREAD, SampleGame, in_every_game};
use super::random_user::{RandomUser, runs};
use super::tester::Tester;

/// Any of these would give a hidden NPC away.
const SIGNS: [&str; 5] = ["Unseen", "Sniper", "Lookout", "Ambushers", "only the GM can see"];
const MOVES: usize = 90;

/// None of these is a hidden NPC's acting on anyone, or its being found.
const GM_LINES: [&str; 12] = [
    "gm /gm next",
    "gm /gm next",
    "gm /gm next",
    "gm /gm damage who:everyone amount:1",
    "gm /gm effect character:Sniper effect:Wet rounds:1",
    "gm /declare as:Lookout action:Move to:F5",
    "gm /roll as:Sniper dice:1d6",
    "gm /conflict order character:Duke position:1",
    "gm /conflict status",
    "gm /gm undo anyway:True",
    "gm /conflict add name:Sniper x2 hidden:True",
    "clock 25 hours",
];

in_every_game!(no_player_hears_of_a_hidden_npc);

fn weight_for_a_curious_player(command: &str) -> u32 {
    match command {
        "/declare" | "/odds" | "/log" | "/recap" | "/conflict order" | "/whisper" => 8,
        "/privacy delete" => 0,
        _ if command.starts_with("/gm") => 0,
        _ => 1,
    }
}

fn no_player_hears_of_a_hidden_npc(game: SampleGame) {
    for run in 0..runs() {
        let mut random_user = RandomUser::new(run);
        let mut tester = game.campaign();
        tester.play(&format!(
            "{}
            gm /settings set name:deadline value:1 day
            gm /conflict add name:Sniper hidden:True
            gm /conflict add name:Lookout team:Ambushers hidden:True
            gm /conflict ally team:Ambushers with:Opponents
            gm /conflict goal eliminate:Sniper",
            random_user.dice()
        ));
        tester.attempt("gm /map create width:6 height:5");
        tester.play("gm /conflict begin");
        for _ in 0..MOVES {
            let line = match random_user.random.random_range(0..3) {
                0 => GM_LINES[random_user.random.random_range(0..GM_LINES.len())].to_owned(),
                1 => random_user.any_press(&tester, "ann").unwrap_or_default(),
                _ => random_user.command(&tester, "ann", weight_for_a_curious_player),
            };
            tester.attempt(&line);
        }
        for line in [
            "/log",
            "/log character:zzz",
            "/log file:JSON secrets:True",
            "/campaign export",
            "/todo",
            "/standing",
        ] {
            tester.attempt(&format!("ann {line}"));
        }
        assert!(tester.told_to("gm").contains("Sniper"), "the search must be able to find it");
        let known = tester.posted_in(FIGHT_THREAD) + &tester.told_to("ann");
        for sign in SIGNS {
            tester.assert_absent(sign, &known);
        }
    }
}

const SNIPER: &str = "gm /conflict add name:Sniper stats:AGI -5 hidden:True";

#[test]
fn a_hidden_npcs_turn_calls_nobody_and_it_strikes_when_the_gm_has_filed_that() {
    let mut tester = fights::yzyrra(SNIPER, "Players");
    tester.shows("ann /done\nbo /done\ngm /done", "Waiting on Imre to declare");
    tester.play("gm /declare as:Sniper action:Attack target:Imre done:True");
    tester.has_not_posted("Unseen");
    tester.posts(
        "ann /done\nbo /done\ngm /done as:Wight",
        "Unseen 1 comes into sight: it is **Sniper**",
    );
}

#[test]
fn an_ambush_can_open_the_fight() {
    let mut tester = fights::yzyrra(SNIPER, "Opponents");
    tester.shows("gm /done as:Wight", "Waiting on Unseen 1 to declare");
    tester.has_not_posted("Unseen");
    tester.posts("gm /declare action:Attack target:Imre", "**Sniper**");
}

#[test]
fn a_hidden_npc_keeps_its_action_held_from_round_to_round() {
    let mut tester =
        fights::l_con("gm /conflict add name:Sniper stats:PERC -5 hidden:True", "Opponents");
    tester
        .play("gm /done as:Beast\ngm /declare action:Attack target:Wren when:she opens the chest");
    for _ in 0..2 {
        tester.play("ann /done\nbo /done\ngm /done");
    }
    tester.has_not_posted("Unseen");
    tester.posts("gm /gm trigger character:Sniper", "**Sniper**");
}

#[test]
fn one_who_is_found_is_named_without_an_alias() {
    let mut tester = fights::yzyrra(SNIPER, "Players");
    tester.posts(
        "gm /gm effect character:Sniper effect:Hidden remove:True",
        "**Sniper** comes into sight.",
    );
    tester.has_not_posted("Unseen");
}

#[test]
fn a_player_can_take_its_name_and_learn_nothing() {
    let mut tester = fights::yzyrra(
        &format!("{SNIPER}\nbo /character edit name:Sable rename:Sniper"),
        "Players",
    );
    tester
        .posts("gm /gm effect character:Unseen 1 effect:Hidden remove:True", "**Sniper 1** comes");
}

#[test]
fn a_player_who_takes_its_alias_stays_in_sight() {
    let renamed = "bo /character edit name:Sable rename:Unseen 1";
    let joined = "cy /character create name:Unseen 1\ncy /conflict join";
    for taking in [renamed, joined] {
        let mut tester = fights::yzyrra(&format!("{SNIPER}\n{taking}"), "Players");
        tester.shows("ann /conflict status", "Unseen 1");
        tester.has_not_posted("Unseen 2");
        tester.shows("gm /gm damage who:Sniper amount:1", "Unseen 2");
    }
}

#[test]
fn an_undo_gives_back_the_alias_that_a_player_took() {
    let mut tester = fights::yzyrra(SNIPER, "Players");
    tester.play("cy /character create name:Unseen 1\ncy /conflict join\ngm /gm undo");
    tester.shows("gm /gm damage who:Sniper amount:1", "Unseen 1");
    tester.has_not_posted("Unseen 2");
}

#[test]
fn its_team_can_have_a_characters_name_and_hide_nothing_of_theirs() {
    for system in ["Crossroads SF", "Yzyrra", "L-Con"] {
        let channel_with_it_in = |team: &str| {
            let sniper = format!("gm /conflict add name:Sniper team:{team} hidden:True");
            channel_after_two_rounds(system, &sniper)
        };
        let namesake = channel_with_it_in("Kes");
        let other = channel_with_it_in("Ambushers");
        assert_eq!(comparable_lines(&namesake), comparable_lines(&other));
    }
}

#[test]
fn an_offensive_action_gives_its_maker_away() {
    let mut tester =
        fights::crossroads_sf("Social", "gm /conflict add name:Heckler hidden:True", "Opponents");
    tester.play(
        "gm /declare as:Heckler action:Offensive with:Social description:Boo!\ngm /done\ngm /roll",
    );
    assert!(!tester.posted_in(TABLE).contains("Heckler"));
    tester.posts("ann /defend with:Social description:Who said that?", "it is **Heckler**");
}

#[test]
fn the_channel_reads_the_same_with_a_hidden_npc_as_without() {
    let sniper = "gm /conflict add name:Sniper hidden:True\ngm /map place character:Sniper at:D2";
    for system in ["Crossroads SF", "Yzyrra", "L-Con"] {
        let with = channel_after_two_rounds(system, sniper);
        let without = channel_after_two_rounds(system, "");
        assert_eq!(comparable_lines(&with), comparable_lines(&without));
        assert_eq!(with.matches("Reveal").count(), without.matches("Reveal").count());
    }
}

/// `more` is sent before the fight begins.
fn channel_after_two_rounds(system: &str, more: &str) -> String {
    let tester = Tester::after(&format!(
        "gm /conflict start system:{system} kind:Combat
        gm /conflict add name:Thug
        ann /character create name:Kes
        ann /conflict join
        gm /map create width:5 height:3
        gm /map place character:Thug at:B2
        gm /map place character:Kes at:C2
        {more}
        dice 3 4 ...
        gm /conflict begin first:Players
        ann /done
        gm /done as:Thug
        ann /done
        gm /done as:Thug
        ann /standing"
    ));
    tester.posted_in(TABLE)
}

/// Leaves out links, and the footers, which have the options of the GM's commands after them.
fn comparable_lines(channel: &str) -> Vec<&str> {
    channel.lines().filter(|line| !line.starts_with("Post ") && !line.contains("https")).collect()
}
