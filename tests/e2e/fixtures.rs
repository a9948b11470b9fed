//! Databases as the bot stored them, which every later version must open and play on from.

use crate::process::Process;

async fn open(fixture: &str) -> Process {
    let mut process = Process::prepare().await;
    std::fs::copy(
        format!("tests/fixtures/{fixture}.db"),
        process.home.path().join("crossroads.db"),
    )
    .unwrap();
    process.boot().await;
    process
}

#[tokio::test]
async fn a_social_conflict_in_mid_turn() {
    let mut process = open("social").await;
    // Dwarf's defence was committed and never sent.
    process.until_said("Keeps calm.").await;
    insta::assert_snapshot!(process.play("bo /conflict status").await);
    assert!(process.play("ann press Waive").await.contains("**Elf** waives defence against Noble"));
    process.until_said("turn ends").await;
    assert!(process.play("gm /gm undo\ngm /gm undo").await.contains("Roll #2 undone"));
    assert!(process.play("gm /settings show").await.contains("`difficulty`: **11**"));
    assert!(process.play("ann /character show").await.contains("Cognisance +2"));
    process.finish().await;
}

#[tokio::test]
async fn a_combat_on_a_map_with_a_charge_interrupted() {
    let mut process = open("combat").await;
    process.until_said("held action interrupts Troll").await;
    let status = process.reply_to(process.send("gm /conflict status")).await;
    assert!(status.files["map.png"].starts_with(b"\x89PNG"));
    insta::assert_snapshot!(status.text());
    assert!(process.play("ann press Roll Elf").await.contains("called by the GM"));
    process.play("gm /gm next").await;
    assert_eq!(process.until_said("Opponents: turn ends").await.files.len(), 1);
    assert!(process.play("gm /conflict end\nann /character show").await.contains("Minor wounds: "));
    process.finish().await;
}

/// Each is in mid-turn on a map, with orders, a filed action, a deadline, an encounter, an absence,
/// steps to undo and a summary that was never sent.
#[tokio::test]
async fn each_game_as_format_1_stores_it() {
    for game in ["1-crossroads-sf", "1-l-con", "1-yzyrra"] {
        let mut process = open(game).await;
        assert_eq!(process.until_said("turn ends").await.files.len(), 1);
        let mut shown = Vec::new();
        for line in [
            "gm /conflict status",
            "gm press Status",
            "ann /orders show",
            "bo /orders show",
            "ann /character show",
            "gm /log round:1",
        ] {
            shown.push(process.play(line).await);
        }
        // A deadline's time moves by however long the bot has been down.
        let timeless =
            shown.iter().flat_map(|text| text.lines()).filter(|line| !line.contains("<t:"));
        insta::assert_snapshot!(game, timeless.collect::<Vec<_>>().join("\n"));

        assert!(process.play("cy /away back:True").await.contains("is back"));
        assert!(
            process
                .play_in("elsewhere", "gm /conflict start encounter:Ford")
                .await
                .contains("**Ford** is open")
        );
        assert!(process.play("gm /gm next").await.contains("The GM calls the end of the turn"));
        for _ in 0..5 {
            assert!(process.play("gm /gm undo").await.contains("takes back the last step"));
        }
        process.finish().await;
    }
}
