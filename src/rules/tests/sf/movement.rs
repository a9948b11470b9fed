//! Combat on a map: moving, running, charging, leaping and climbing.

use super::{Play, faces};
use crate::rules::model::fact::Summary;
use crate::rules::model::map::{MapView, Terrain};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::Opening;
use crate::rules::play::view::summary::scoreboard;
use crate::rules::play::view::tokens::whole_map;

/// Terrain that is in nobody's way.
const FAR_WALL: (&str, Terrain) = ("Z1", Terrain::Wall);

/// Elf at A5, Dwarf at A9 and Orc at AN9, on a map of 40 × 9 with this terrain. Elf's turn is
/// first.
fn field(elfs_stats: &str, terrain: &[(&str, Terrain)]) -> Play {
    let elf = format!("Elf, A, {elfs_stats}");
    let mut play = Play::gather(ModeId::Combat, &[&elf, "Dwarf, A", "Orc, B"], &[]);
    play.create_map(40, 9);
    play.place("Dwarf", "A9");
    play.place("Orc", "AN9");
    play.place("Elf", "A5");
    for &(squares, terrain) in terrain {
        play.paint(squares, terrain);
    }
    play.begin(Opening { first: Some("A".into()), ..Opening::default() });
    play
}

fn map_in(summary: Summary) -> MapView {
    summary.map.unwrap().0
}

impl Play {
    fn square(&self, who: &str) -> String {
        self.actor(who).condition.place.unwrap().square.to_string()
    }

    fn next_round(&mut self) {
        self.end_turn();
        self.end_turn();
    }

    /// What is said of an action, or else why it is refused.
    fn answer_to(&mut self, who: &str, action: &str) -> String {
        match self.try_declare(who, action) {
            Ok(()) => self.said.clone(),
            Err(refusal) => refusal.to_string(),
        }
    }
}

#[test]
fn a_move_takes_the_cheapest_way_or_says_what_it_would_cost() {
    for (terrain, action, said) in [
        (FAR_WALL, "Move; to:E1", "(8 m of 10)"),
        (FAR_WALL, "Move; to:G5", "costs 12 m, and this Move allows 10 m"),
        (FAR_WALL, "Walk; to:D5", "costs 6 m, and this Walk allows 5 m"),
        (FAR_WALL, "Crawl; to:C5", "(4 m of 5)"),
        (FAR_WALL, "Move; to:B5; via:A3", "(8 m of 10)"),
        (("B5", Terrain::Difficult), "Move; to:C5", "(4 m of 10)"),
        (("B1:B9", Terrain::Difficult), "Move; to:C5", "(6 m of 10)"),
        (("B4:B6", Terrain::Wall), "Move; to:C5", "(8 m of 10)"),
        (("B1:B9", Terrain::Gap), "Move; to:C5", "no way to C5"),
        (("B1:B5, C6:C9", Terrain::Wall), "Move; to:C5", "no way to C5"),
        (("B1:B9", Terrain::Wall), "Climb; to:C5", "(6 m of 10)"),
        (("C1:C9", Terrain::Difficult), "Run; to:D5", "Difficult ground stops a Run"),
        (("C1:C9", Terrain::Difficult), "Run; to:C5", "where difficult ground stops it"),
        (FAR_WALL, "Move; to:A9", "Someone is at A9"),
        (FAR_WALL, "Move; to:A10", "off the map"),
        (("C3:C9", Terrain::Wall), "Move; to:toward Orc", "to E4"),
    ] {
        let mut play = field("B0", &[terrain]);
        let told = play.answer_to("Elf", action);
        assert!(told.contains(said), "{action}: {told}");
    }
}

#[test]
fn a_large_creature_needs_room() {
    let walls = [("D1:D4, D6:D9", Terrain::Wall)];
    assert!(field("B0", &walls).try_declare("Elf", "Move; to:E5").is_ok());
    field("Size 2", &walls).assert_refused("Elf", "Move; to:E5", "no way");
}

#[test]
fn allies_cannot_claim_one_square() {
    let mut play = field("B0", &[]);
    play.declare("Elf", "Move; to:B7");
    play.assert_refused("Dwarf", "Move; to:B7", "has declared a move to it");
}

#[test]
fn a_run_builds_to_three_times_and_a_pause_resets_it() {
    let mut play = field("B0", &[]);
    for (to, allowance) in [("B5", 20), ("C5", 25), ("D5", 30), ("E5", 30)] {
        play.declare("Elf", &format!("Run; to:{to}"));
        play.assert_said(&format!("(2 m of {allowance})"));
        play.next_round();
    }
    play.next_round();
    play.declare("Elf", "Run; to:F5");
    play.assert_said("(2 m of 20)");
}

#[test]
fn range_is_measured_from_where_the_move_ends_and_walls_block_it() {
    let mut play = field("B0", &[]);
    play.place("Orc", "G5");
    play.assert_refused("Elf", "Quick Attack", "Medium range");
    play.declare("Elf", "Move; to:F4");
    play.declare("Elf", "Quick Attack");
    let mut walled = field("B0", &[("D1:D9", Terrain::Wall)]);
    walled.place("Orc", "G5");
    walled.arm("Elf", "Long");
    walled.assert_refused("Elf", "Attack", "A wall stands between");
}

#[test]
fn a_charge_is_a_straight_line_within_one_move() {
    for (wall, orcs_square, said) in [
        ("Z1", "G5", "to F5 (10 m of 10)"),
        ("Z1", "H5", "costs 12 m"),
        ("D3:D7", "G5", "No straight, clear line"),
        ("Z1", "B4", "already Adjacent"),
    ] {
        let mut play = field("B0", &[(wall, Terrain::Wall)]);
        play.place("Orc", orcs_square);
        let told = play.answer_to("Elf", "Charge");
        assert!(told.contains(said), "{orcs_square}: {told}");
    }
}

#[test]
fn leaps() {
    // The stats, the leap, the total rolled if one is needed, where it ends, and any effects.
    for (stats, leap, total, end, effects) in [
        ("A0", "to:C5", None, "C5", ""),
        ("A2", "to:D5", None, "D5", ""),
        ("A0", "aim:Run; via:B5; to:E5", None, "E5", ""),
        ("A1", "to:D5", Some(11), "D5", ""),
        ("A1", "to:D5", Some(9), "D5", "Prone"),
        ("A1", "to:D5", Some(3), "A5", ""),
        ("A0", "to:D5", Some(12), "A5", ""),
        ("A0", "to:D5", Some(16), "D5", ""),
        ("A0", "via:A5, C5; to:E5", Some(12), "E5", ""),
        ("A0", "via:A5, C5; to:E5", Some(3), "C5", ""),
    ] {
        let mut play = field(stats, &[("B4", Terrain::Gap)]);
        play.declare("Elf", &format!("Leap; {leap}"));
        play.declare("Dwarf", "Pass");
        play.try_declare("Elf", "Pass").ok();
        if let Some(total) = total {
            play.roll("Elf", &faces(total));
        }
        assert_eq!(play.square("Elf"), end, "{stats} {leap} {total:?}");
        assert_eq!(play.effects("Elf"), effects, "{stats} {leap} {total:?}");
    }
    field("A0", &[]).assert_refused("Elf", "Leap; to:E5", "That leap is 6 m");
    field("A0", &[]).assert_refused("Elf", "Leap; aim:Run; to:D5", "needs a run-up");
}

#[test]
fn a_failed_climb_hands_back_the_attack_that_counted_on_it() {
    let mut play = field("B0", &[("B1:B9", Terrain::Wall)]);
    play.place("Orc", "D5");
    play.declare("Elf", "Climb; to:C5");
    play.declare("Elf", "Quick Attack");
    play.declare("Dwarf", "Pass");
    play.roll("Elf", &faces(3));
    play.assert_said("Quick Attack is handed back");
    assert_eq!(play.square("Elf"), "A5");
}

#[test]
fn a_summary_shows_the_part_of_a_large_map_that_is_in_use() {
    let mut play = field("B0", &[]);
    play.place("Orc", "E5");
    let width = |summary: Summary| map_in(summary).rows[0].len();
    assert_eq!(width(scoreboard(&play.situation())), 20);
    assert_eq!(width(whole_map(&play.situation()).unwrap()), 40);
}

#[test]
fn a_leap_comes_in_range_when_it_lands() {
    let mut play = field("A1", &[]);
    play.place("Orc", "E5");
    play.end_turn();
    play.declare("Orc", "Quick Attack; when:someone comes in range");
    play.declare("Elf", "Leap; to:D5");
    play.declare("Elf", "Pass");
    play.declare("Dwarf", "Pass");
    assert!(!play.said.contains("interrupts"));
    play.roll("Elf", &faces(12));
    play.assert_said("held action interrupts Elf");
}

#[test]
fn tokens_of_one_kind_share_their_letters() {
    let cast = [
        "Orc 1, A",
        "Ogre 1, A",
        "Orc 2, A",
        "Ogre 2, A",
        "Orca, B",
        "The Elf, B",
        "龍 1, B",
        "龍 2, B",
    ];
    let mut play = Play::gather(ModeId::Combat, &cast, &[]);
    play.create_map(9, 9);
    let map = map_in(whole_map(&play.situation()).unwrap());
    let labels: Vec<_> = map.tokens.iter().map(|token| &token.label).collect();
    assert_eq!(labels, ["O·1", "Og·1", "O·2", "Og·2", "Or", "El", "Za·1", "Za·2"]);
}
